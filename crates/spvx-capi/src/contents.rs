//! A reflection's entry points, variables and constants as C structs.

use std::ffi::c_char;

use spvx::reflect::{
    BufferPointer, BuiltIn, ByteRange, Constant, ConstantValue, EntryPoint, MemberId, Reflection, SamplerPair,
    Variable, VariableId,
};

use crate::arena::Arena;
use crate::enums::{spvx_scalar, spvx_stage, spvx_variable_kind};
use crate::or_none;
use crate::types::{self, annotation, count, spvx_annotation, spvx_count, spvx_type};

/// What a module declares, as docs/reflection.md describes it. Things refer to each other by their result ids. Names
/// are as the module has them: they may be empty, and may hold control characters.
#[repr(C)]
pub struct spvx_contents {
    spirv_major_version: u32,
    spirv_minor_version: u32,
    capability_count: usize,
    capabilities: *const *const c_char,
    extension_count: usize,
    extensions: *const *const c_char,
    entry_point_count: usize,
    entry_points: *const *const spvx_entry_point,
    variable_count: usize,
    variables: *const *const spvx_variable,
    built_in_count: usize,
    built_ins: *const *const spvx_built_in,
    specialization_constant_count: usize,
    specialization_constants: *const *const spvx_constant,
    buffer_pointer_count: usize,
    buffer_pointers: *const *const spvx_buffer_pointer,
    type_count: usize,
    types: *const *const spvx_type,
    other_type_count: usize,
    /// The further structs, arrays and physical pointers, which only code uses. One entry point has none.
    other_types: *const *const spvx_type,
    /// Such as "GLSL" or "HLSL", or NULL.
    source_language: *const c_char,
    /// The version of that language, or SPVX_NONE.
    source_version: u32,
}

impl spvx_contents {
    pub(crate) unsafe fn variable(&self, index: usize) -> *const spvx_variable {
        // SAFETY: the caller has the index from the reflection that this was built from.
        unsafe { *self.variables.add(index) }
    }

    /// The indices of `other_types` follow those of `types`.
    pub(crate) unsafe fn ty(&self, index: usize) -> *const spvx_type {
        let (list, index) =
            index.checked_sub(self.type_count).map_or((self.types, index), |index| (self.other_types, index));
        // SAFETY: likewise.
        unsafe { *list.add(index) }
    }
}

/// `first_entry` is the module's index of the reflection's first entry point.
pub(crate) fn contents(arena: &Arena, from: &Reflection, first_entry: u32) -> spvx_contents {
    let entries: Vec<_> = from.entry_points().iter().zip(first_entry..).collect();
    spvx_contents {
        spirv_major_version: from.spirv_version().0.into(),
        spirv_minor_version: from.spirv_version().1.into(),
        capability_count: from.capabilities().len(),
        capabilities: arena.texts(from.capabilities()),
        extension_count: from.extensions().len(),
        extensions: arena.texts(from.extensions()),
        entry_point_count: entries.len(),
        entry_points: arena.pointers(&entries, |arena, &(entry, index)| entry_point(arena, entry, index)),
        variable_count: from.variables().len(),
        variables: arena.pointers(from.variables(), variable),
        built_in_count: from.built_ins().len(),
        built_ins: arena.pointers(from.built_ins(), built_in),
        specialization_constant_count: from.specialization_constants().len(),
        specialization_constants: arena.pointers(from.specialization_constants(), constant),
        buffer_pointer_count: from.buffer_pointers().len(),
        buffer_pointers: arena.pointers(from.buffer_pointers(), buffer_pointer),
        type_count: from.types().len(),
        types: arena.pointers(from.types(), types::ty),
        other_type_count: from.other_types().len(),
        other_types: arena.pointers(from.other_types(), types::ty),
        source_language: arena.optional(from.source_language()),
        source_version: or_none(from.source_version()),
    }
}

/// One of the shaders in a module.
#[repr(C)]
pub struct spvx_entry_point {
    /// Its place among the module's entry points, by which edits name it.
    index: u32,
    name: *const c_char,
    stage: spvx_stage,
    /// Each value is SPVX_NONE in a stage that has no workgroups.
    workgroup_size: [spvx_count; 3],
    execution_mode_count: usize,
    execution_modes: *const *const spvx_annotation,
    interface_variable_count: usize,
    /// The ids of the variables that it lists.
    interface_variables: *const u32,
    used_variable_count: usize,
    /// The ids of the variables that it uses statically.
    used_variables: *const u32,
    sampler_pair_count: usize,
    sampler_pairs: *const *const spvx_sampler_pair,
    /// Whether the module has that built-in, which overrides the execution mode.
    has_workgroup_size_built_in: bool,
}

fn entry_point(arena: &Arena, from: &EntryPoint, index: u32) -> spvx_entry_point {
    spvx_entry_point {
        index,
        name: arena.text(from.name()),
        stage: from.stage().into(),
        workgroup_size: from.workgroup_size().unwrap_or_default().each_ref().map(count),
        execution_mode_count: from.execution_modes().len(),
        execution_modes: arena.pointers(from.execution_modes(), annotation),
        interface_variable_count: from.interface().len(),
        interface_variables: arena.array(from.interface(), |id| id.number()),
        used_variable_count: from.uses().len(),
        used_variables: arena.array(from.uses(), |id| id.number()),
        sampler_pair_count: from.sampler_pairs().len(),
        sampler_pairs: arena.pointers(from.sampler_pairs(), sampler_pair),
        has_workgroup_size_built_in: from.has_workgroup_size_built_in(),
    }
}

/// A separate image and the sampler that it is used with.
#[repr(C)]
pub struct spvx_sampler_pair {
    image: u32,
    sampler: u32,
    /// Which element of an array of samplers, if that is a constant, or SPVX_NONE.
    sampler_element: u32,
    is_comparison: bool,
}

fn sampler_pair(_: &Arena, from: &SamplerPair) -> spvx_sampler_pair {
    let (image, sampler, sampler_element) = (from.image(), from.sampler(), or_none(from.sampler_element()));
    let (image, sampler) = (image.number(), sampler.number());
    spvx_sampler_pair { image, sampler, sampler_element, is_comparison: from.is_comparison() }
}

/// A global variable.
#[repr(C)]
pub struct spvx_variable {
    id: u32,
    kind: spvx_variable_kind,
    /// Such as "Uniform" or "RayPayloadKHR".
    storage_class: *const c_char,
    /// For a block, the name of the instance.
    name: *const c_char,
    /// NULL if it is no block.
    block_name: *const c_char,
    type_id: u32,
    /// Its type without array dimensions.
    element_type_id: u32,
    array_size_count: usize,
    /// Outermost first.
    array_sizes: *const spvx_count,
    /// Like `binding` and `location`, SPVX_NONE if it has none.
    set: u32,
    binding: u32,
    location: u32,
    /// The bytes of a buffer, with any runtime array empty, or 0.
    block_size: u64,
    /// The stride of the runtime array that a buffer ends with, or SPVX_NONE.
    runtime_array_stride: u32,
    is_used: bool,
    is_read: bool,
    is_written: bool,
    is_compared: bool,
    is_interlocked: bool,
    read_range_count: usize,
    read_ranges: *const spvx_byte_range,
    written_range_count: usize,
    written_ranges: *const spvx_byte_range,
    /// The id of the buffer that holds the counter of this HLSL structured buffer, or SPVX_NONE.
    counter_buffer: u32,
    /// The HLSL semantic that it had, or NULL.
    user_semantic: *const c_char,
    decoration_count: usize,
    decorations: *const *const spvx_annotation,
    /// Where it is declared, in words from the start of the module.
    word_offset: u32,
}

/// Some bytes of a buffer. Fixed.
#[repr(C)]
pub struct spvx_byte_range {
    start: u64,
    /// The offset after the last, or UINT64_MAX if they go on to the end of a runtime array.
    end: u64,
}

fn variable(arena: &Arena, from: &Variable) -> spvx_variable {
    let range = |range: &ByteRange| spvx_byte_range { start: range.start(), end: range.end().unwrap_or(u64::MAX) };
    spvx_variable {
        id: from.id().number(),
        kind: from.kind().into(),
        storage_class: arena.text(from.storage_class()),
        name: arena.text(from.name()),
        block_name: arena.optional(from.block_name()),
        type_id: from.ty().number(),
        element_type_id: from.element_type().number(),
        array_size_count: from.array_sizes().len(),
        array_sizes: arena.array(from.array_sizes(), count),
        set: or_none(from.set()),
        binding: or_none(from.binding()),
        location: or_none(from.location()),
        block_size: from.block_size().unwrap_or(0),
        runtime_array_stride: or_none(from.runtime_array_stride()),
        is_used: from.is_used(),
        is_read: from.is_read(),
        is_written: from.is_written(),
        is_compared: from.is_compared(),
        is_interlocked: from.is_interlocked(),
        read_range_count: from.read_ranges().len(),
        read_ranges: arena.array(from.read_ranges(), range),
        written_range_count: from.written_ranges().len(),
        written_ranges: arena.array(from.written_ranges(), range),
        counter_buffer: or_none(from.counter_buffer().map(VariableId::number)),
        user_semantic: arena.optional(from.user_semantic()),
        decoration_count: from.decorations().len(),
        decorations: arena.pointers(from.decorations(), annotation),
        word_offset: from.word_offset(),
    }
}

/// A built-in: a variable, or a member of a block such as gl_PerVertex.
#[repr(C)]
pub struct spvx_built_in {
    /// Such as "Position".
    name: *const c_char,
    variable: u32,
    /// Its index in the variable's block, or SPVX_NONE.
    member: u32,
    type_id: u32,
    is_read: bool,
    is_written: bool,
}

fn built_in(arena: &Arena, from: &BuiltIn) -> spvx_built_in {
    spvx_built_in {
        name: arena.text(from.name()),
        variable: from.variable().number(),
        member: or_none(from.member().map(MemberId::index)),
        type_id: from.ty().number(),
        is_read: from.is_read(),
        is_written: from.is_written(),
    }
}

/// A specialisation constant.
#[repr(C)]
pub struct spvx_constant {
    /// Its result id, by which edits name it.
    id: u32,
    name: *const c_char,
    /// Its SpecId, by which Vulkan sets it.
    spec_id: u32,
    scalar: spvx_scalar,
    /// Its value unless it is set. A 64-bit integer may be rounded here.
    default_value: f64,
    /// The same as the bits of its own type.
    default_bits: u64,
}

fn constant(arena: &Arena, from: &Constant) -> spvx_constant {
    spvx_constant {
        id: from.id().number(),
        name: arena.text(from.name()),
        spec_id: from.spec_id(),
        scalar: from.scalar().into(),
        default_value: match from.default() {
            ConstantValue::Int(value) => value as f64,
            ConstantValue::Float(value) => value,
            _ => from.default_bits() as f64,
        },
        default_bits: from.default_bits(),
    }
}

/// A type of pointer that the shader gets as an address.
#[repr(C)]
pub struct spvx_buffer_pointer {
    type_id: u32,
    pointee_type_id: u32,
    /// The largest alignment that an access through it declares, or SPVX_NONE.
    alignment: u32,
}

fn buffer_pointer(_: &Arena, from: &BufferPointer) -> spvx_buffer_pointer {
    let (type_id, pointee_type_id) = (from.ty().number(), from.pointee().number());
    spvx_buffer_pointer { type_id, pointee_type_id, alignment: or_none(from.alignment()) }
}
