//! A reflection's types, decorations and counts as C structs.

use std::ffi::c_char;
use std::ptr::null;

use spvx::reflect::{Annotation, ConstantId, Count, Member, Operand, Type, TypeKind};

use crate::arena::Arena;
use crate::enums::{spvx_scalar, spvx_type_kind};
use crate::{SPVX_NONE, or_none};

/// An operand of a decoration or of an execution mode: `{3}`, or `{.text = "Position"}`. Fixed.
#[repr(C)]
pub struct spvx_operand {
    pub(crate) number: u32,
    /// Whether `number` is a result id.
    pub(crate) is_id: bool,
    /// Unless it is NULL, the operand is this string or enumerant.
    pub(crate) text: *const c_char,
}

/// A decoration or an execution mode.
#[repr(C)]
pub struct spvx_annotation {
    /// As in the SPIR-V specification, such as "Binding".
    name: *const c_char,
    operand_count: usize,
    operands: *const spvx_operand,
    /// The word of the module that holds its first operand, or SPVX_NONE.
    word_offset: u32,
}

pub(crate) fn annotation(arena: &Arena, from: &Annotation) -> spvx_annotation {
    let operand = |operand: &Operand| match *operand {
        Operand::Number(number) => spvx_operand { number, is_id: false, text: null() },
        Operand::Id { id } => spvx_operand { number: id, is_id: true, text: null() },
        _ => spvx_operand { number: 0, is_id: false, text: arena.text(&operand.to_string()) },
    };
    spvx_annotation {
        name: arena.text(from.name()),
        operand_count: from.operands().len(),
        operands: arena.array(from.operands(), operand),
        word_offset: or_none(from.word_offset()),
    }
}

/// The length of an array, or one dimension of a workgroup. Fixed.
#[repr(C)]
pub struct spvx_count {
    /// With every specialisation constant at its default. SPVX_NONE for a runtime array.
    value: u32,
    /// The result id of the specialisation constant, if it is just that, or SPVX_NONE.
    constant: u32,
    /// The result id of the constant or the expression that gives it, if it is specialised, or SPVX_NONE.
    expression: u32,
    /// Whether it depends on specialisation constants.
    is_specialized: bool,
}

pub(crate) fn count(from: &Count) -> spvx_count {
    let constant = or_none(from.constant().map(ConstantId::number));
    let expression = or_none(from.expression());
    spvx_count { value: or_none(from.value()), constant, expression, is_specialized: from.is_specialized() }
}

/// A type of the module. The fields that its kind does not have are 0, NULL or SPVX_NONE.
#[repr(C)]
pub struct spvx_type {
    id: u32,
    name: *const c_char,
    kind: spvx_type_kind,
    /// Its declared size in bytes, or 0 without an explicit layout.
    size: u64,
    /// With `rows` and `columns`, describes a scalar, a vector or a matrix.
    scalar: spvx_scalar,
    rows: u32,
    columns: u32,
    /// The id of the type of an element, a pointee or a texel, or that of a sampled image's image.
    inner_type: u32,
    /// Of an array.
    length: spvx_count,
    /// Of an array or a pointer.
    stride: u32,
    /// Of a tensor.
    rank: u32,
    /// Whether a pointer is a buffer address.
    is_physical: bool,
    /// Of an image: "1D", "2D", "3D", "Cube", "Rect", "Buffer" or "SubpassData".
    dimension: *const c_char,
    /// Of an image, such as "Rgba8" or "Unknown".
    format: *const c_char,
    is_depth: bool,
    is_arrayed: bool,
    is_multisampled: bool,
    is_storage: bool,
    /// What declares a type of another kind, such as "OpTypeRayQueryKHR".
    instruction: *const c_char,
    member_count: usize,
    members: *const *const spvx_member,
    decoration_count: usize,
    decorations: *const *const spvx_annotation,
}

pub(crate) fn ty(arena: &Arena, from: &Type) -> spvx_type {
    use spvx_type_kind::*;
    let blank = spvx_type {
        id: from.id().number(),
        name: arena.text(from.name()),
        kind: SPVX_TYPE_OTHER,
        size: from.size().unwrap_or(0),
        scalar: spvx_scalar::SPVX_SCALAR_NONE,
        rows: 0,
        columns: 0,
        inner_type: SPVX_NONE,
        length: count(&Count::default()),
        stride: SPVX_NONE,
        rank: SPVX_NONE,
        is_physical: false,
        dimension: null(),
        format: null(),
        is_depth: false,
        is_arrayed: false,
        is_multisampled: false,
        is_storage: false,
        instruction: null(),
        member_count: from.members().len(),
        members: arena.pointers(from.members(), member),
        decoration_count: from.decorations().len(),
        decorations: arena.pointers(from.decorations(), annotation),
    };
    match *from.kind() {
        TypeKind::Numeric { scalar, rows, columns, .. } => {
            spvx_type { kind: SPVX_TYPE_NUMERIC, scalar: scalar.into(), rows, columns, ..blank }
        }
        TypeKind::Array { element, length, stride, .. } => {
            let (inner_type, length, stride) = (element.number(), count(&length), or_none(stride));
            spvx_type { kind: SPVX_TYPE_ARRAY, inner_type, length, stride, ..blank }
        }
        TypeKind::Struct { .. } => spvx_type { kind: SPVX_TYPE_STRUCT, ..blank },
        TypeKind::Pointer { pointee, is_physical, stride, .. } => {
            let (inner_type, stride) = (pointee.number(), or_none(stride));
            spvx_type { kind: SPVX_TYPE_POINTER, inner_type, is_physical, stride, ..blank }
        }
        TypeKind::Image {
            texel, ref dimension, is_depth, is_arrayed, is_multisampled, is_storage, ref format, ..
        } => {
            let (kind, inner_type) = (SPVX_TYPE_IMAGE, texel.number());
            let (dimension, format) = (arena.text(dimension), arena.text(format));
            spvx_type {
                kind,
                inner_type,
                dimension,
                format,
                is_depth,
                is_arrayed,
                is_multisampled,
                is_storage,
                ..blank
            }
        }
        TypeKind::SampledImage { image, .. } => {
            spvx_type { kind: SPVX_TYPE_SAMPLED_IMAGE, inner_type: image.number(), ..blank }
        }
        TypeKind::Sampler => spvx_type { kind: SPVX_TYPE_SAMPLER, ..blank },
        TypeKind::AccelerationStructure => spvx_type { kind: SPVX_TYPE_ACCELERATION_STRUCTURE, ..blank },
        TypeKind::Tensor { element, rank, .. } => {
            spvx_type { kind: SPVX_TYPE_TENSOR, inner_type: element.number(), rank: or_none(rank), ..blank }
        }
        TypeKind::Other { ref instruction, .. } => spvx_type { instruction: arena.text(instruction), ..blank },
        _ => blank,
    }
}

/// A member of a struct or a block.
#[repr(C)]
pub struct spvx_member {
    name: *const c_char,
    type_id: u32,
    /// In bytes, or SPVX_NONE without an explicit layout.
    offset: u32,
    /// In bytes, or 0 without one.
    size: u64,
    matrix_stride: u32,
    is_row_major: bool,
    /// Its own location, or SPVX_NONE.
    location: u32,
    /// The HLSL semantic that it had, or NULL.
    user_semantic: *const c_char,
    decoration_count: usize,
    decorations: *const *const spvx_annotation,
}

fn member(arena: &Arena, from: &Member) -> spvx_member {
    spvx_member {
        name: arena.text(from.name()),
        type_id: from.ty().number(),
        offset: or_none(from.offset()),
        size: from.size().unwrap_or(0),
        matrix_stride: or_none(from.matrix_stride()),
        is_row_major: from.is_row_major(),
        location: or_none(from.location()),
        user_semantic: arena.optional(from.user_semantic()),
        decoration_count: from.decorations().len(),
        decorations: arena.pointers(from.decorations(), annotation),
    }
}
