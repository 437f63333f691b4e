//! Declares a storage buffer that is only read as a texture or a uniform block that takes the same bytes, 16 at a time.

use spirv::{Dim, ImageFormat, StorageClass};
use spvx_analysis::interface::{Access, Interface};
use spvx_analysis::layout::Packing;
use spvx_ir::{
    Attributes, ImageAccess, ImageType, Name, Op, ResourceKind, Result, Scalar, Stage, Type, TypeDef, Value,
};

use super::Buffer;
use super::raw::{self, Words};
use crate::interface::{Resource, StandIn};
use crate::resources::texel_rows;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Policies, StorageBuffers};

const TEXEL: Type = Type::vector(Scalar::U32, 4);

/// Replaces the resource at `index`, if it is a storage buffer for which the target or an option has a stand-in.
/// `texture` is what [`storage_texture`] gives.
pub(super) fn replace(
    c: &mut Cursor<'_>,
    interface: &Interface,
    texture: Option<Dim>,
    index: usize,
) -> Result<Option<Buffer>> {
    let Resource { variable, kind: ResourceKind::StorageBuffer, descriptor, block_name, .. } =
        c.interface.resources[index]
    else {
        return Ok(None);
    };
    if !has_stand_ins(c) {
        return Ok(None);
    }
    c.origin = c[variable].offset;
    let bytes = c.target.options.for_descriptor(&c.target.options.uniform_storage, descriptor);
    let logical = c.pointee(variable);
    let (element, class, kind, form, words, stand_in) = match (bytes, texture) {
        (Some(_), _) if is_written(c, interface, variable) => {
            return Err(c.unsupported("the shader writes this buffer, so `--uniform-storage` cannot apply to it"));
        }
        (Some(bytes), _) => {
            let (block, form, words) =
                raw::declare_rows(c, c.types.innermost(logical), bytes.into(), Some(Packing::Std140))?;
            (block, StorageClass::Uniform, ResourceKind::UniformBuffer, Some(form), words, StandIn::StorageBlock)
        }
        (None, Some(Dim::DimBuffer)) if !c.can(Capabilities::BUFFER_IMAGES) => {
            return Err(c
                .unsupported("the target lacks buffer textures")
                .with_help("use `--storage-buffers 2d-textures`"));
        }
        (None, Some(dim)) if !is_written(c, interface, variable) => {
            let (texel, format, [depth, arrayed, multisampled, storage]) =
                (Scalar::U32, ImageFormat::Unknown, [false; 4]);
            let image = ImageType { texel, dim, depth, arrayed, multisampled, storage, format };
            let stand_in = if dim == Dim::DimBuffer { StandIn::StorageTexels } else { StandIn::StorageRows };
            let ty = c.types.intern(TypeDef::SampledImage(image));
            (ty, StorageClass::UniformConstant, ResourceKind::CombinedSampler, None, Words::Texels, stand_in)
        }
        _ => return Ok(None),
    };
    let Attributes { set, binding, .. } = c.declaration(variable).attributes;
    let is_nameless = c[variable].name == Name::NONE && form.is_none();
    let (name, ty) =
        (if is_nameless { block_name } else { c[variable].name }, c.types.with_innermost(logical, element));
    let variable = c.new_global(name, class, ty, Attributes { set, binding, ..Attributes::default() });
    let resource = &mut c.interface.resources[index];
    *resource = Resource { variable, kind, form, contents: ty, stand_in: Some(stand_in), ..*resource };
    Ok(Some(Buffer { variable, logical, words: Some(words) }))
}

/// Only OpenGL has plain uniforms, in which the host can give the length.
fn has_stand_ins(c: &Cursor<'_>) -> bool {
    c.can(Capabilities::PLAIN_UNIFORMS | Capabilities::TEXEL_FETCH | Capabilities::TRUE_INTEGERS)
}

/// Whether a texture may stand for this storage buffer, if [`storage_texture`] gives one.
pub(in crate::resources) fn suits_texture(c: &Cursor<'_>, interface: &Interface, buffer: &Resource) -> bool {
    let is_block = c.target.options.for_descriptor(&c.target.options.uniform_storage, buffer.descriptor).is_some();
    has_stand_ins(c) && !is_block && !is_written(c, interface, buffer.variable)
}

pub(super) fn is_written(c: &Cursor<'_>, interface: &Interface, variable: Value) -> bool {
    c.global_index(variable).is_some_and(|index| interface.usage(index).has(Access::WRITTEN | Access::ATOMIC))
}

/// The kind of texture that stands for a buffer that is only read, if any does.
pub(in crate::resources) fn storage_texture(c: &Cursor<'_>, interface: &Interface) -> Option<Dim> {
    // Where storage buffers need an extension, a shader that has to use it anyway keeps them all.
    let can_do_without = || {
        let mut buffers = c.interface.resources.iter().filter(|resource| resource.kind == ResourceKind::StorageBuffer);
        c.entry.stage != Stage::Compute && !buffers.any(|resource| is_written(c, interface, resource.variable))
    };
    match c.target.options.storage_buffers {
        Some(StorageBuffers::Blocks) => None,
        Some(StorageBuffers::BufferTextures) => Some(Dim::DimBuffer),
        Some(StorageBuffers::Textures2d) => Some(Dim::Dim2D),
        None if !c.follows(Policies::STORAGE_IN_TEXTURES) || !c.target.reads_manifest() || !can_do_without() => None,
        None => Some(if c.can(Capabilities::BUFFER_IMAGES) { Dim::DimBuffer } else { Dim::Dim2D }),
    }
}

/// Fetches the 16 bytes at `index` from the texture that `pointer` points at.
pub(super) fn fetch(c: &mut Cursor<'_>, pointer: Value, index: Value) -> Value {
    let (texture, index) = (c.load(pointer), c.with_sign(index, true));
    let mut access = ImageAccess::new(texture, index);
    if c.types.image(c.ty(texture)).is_some_and(|image| image.dim == Dim::Dim2D) {
        (access.coordinate, access.level) = (texel_rows::position(c, texture, index), Some(c.int(0)));
    }
    let (args, present) = access.encode();
    c.emit_with(Op::ImageFetch, TEXEL, &args, &[present])
}

/// The floats that have these bits, for a target with no bit casts. Such a target need not have NaN.
pub(super) fn floats_from_bits(c: &mut Cursor<'_>, bits: Value) -> Value {
    c.support("float_from_bits", ["bits"], [bits], |c, [bits]| {
        let (top, fraction) = (c.binary(Op::ShiftRightLogical, bits, 23), c.binary(Op::BitwiseAnd, bits, 0x7F_FFFF));
        let (exponent, sign) = (c.binary(Op::BitwiseAnd, top, 255), c.binary(Op::ShiftRightLogical, bits, 31));
        let [exponent, fraction, sign] = [exponent, fraction, sign].map(|field| c.convert(field, Scalar::F32));
        // A subnormal number has no leading one, and the exponent of the least normal one.
        let (leading, scaled) = (c.binary(Op::FMin, exponent, 1.0), c.binary(Op::FMul, fraction, 0.5f64.powi(23)));
        let (significand, biased) = (c.binary(Op::FAdd, leading, scaled), c.binary(Op::FMax, exponent, 1.0));
        let power = c.binary(Op::FSub, biased, 127.0);
        let (scale, twice) = (c.unary(Op::Exp2, power), c.binary(Op::FMul, sign, -2.0));
        let (magnitude, factor) = (c.binary(Op::FMul, significand, scale), c.binary(Op::FAdd, twice, 1.0));
        c.binary(Op::FMul, magnitude, factor)
    })
}
