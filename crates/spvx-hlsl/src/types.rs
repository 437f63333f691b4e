//! The names of types, and literals.

use spirv::{Dim, ImageFormat};
use spvx_emit::Precedence;
use spvx_ir::{ImageType, Scalar, Type, Value};

use crate::Printer;
use crate::features::{Feature, has, require};

pub(crate) fn numeric(p: &mut Printer<'_>, ty: Type) {
    match ty.scalar() {
        Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::Bool | Scalar::I8 | Scalar::U8 => {}
        Scalar::F64 => require(p, Feature::Doubles),
        Scalar::I16 | Scalar::U16 | Scalar::F16 => p.dialect.has_16_bit_types = true,
        Scalar::I64 | Scalar::U64 => require(p, Feature::Int64),
        Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => p.refuse("HLSL has no such floats", None),
    }
    match ty.scalar() {
        Scalar::F32 => p.put("float"),
        _ => p.put(type_name(ty, p.dialect.model)[0]),
    }
    if ty.is_matrix() {
        p.digit(ty.columns());
        p.put("x");
    }
    if ty.lanes() > 1 {
        p.digit(ty.lanes());
    }
}

/// The pieces of the name of a scalar, vector or matrix type.
#[inline]
pub fn type_name(ty: Type, model: u8) -> [&'static str; 3] {
    let scalar = match ty.scalar() {
        Scalar::U32 | Scalar::U8 if Feature::TrueIntegers.is_in(model) => "uint",
        Scalar::I32 | Scalar::I8 | Scalar::U32 | Scalar::U8 => "int",
        Scalar::Bool => "bool",
        Scalar::F64 => "double",
        Scalar::I16 => "int16_t",
        Scalar::U16 => "uint16_t",
        Scalar::F16 => "float16_t",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        _ => "float",
    };
    [scalar, ["", "2x", "3x", "4x"][ty.columns() as usize - 1], ["", "2", "3", "4"][ty.lanes() as usize - 1]]
}

pub(crate) fn extension(p: &mut Printer<'_>, ty: Type) {
    match p.module.types.extension(ty).map(|extension| extension.op) {
        Some(spirv::Op::TypeAccelerationStructureKHR) => {
            require(p, if p.program.entry.stage.traces_rays() { Feature::RayTracing } else { Feature::RayQueries });
            p.put("RaytracingAccelerationStructure");
        }
        Some(spirv::Op::TypeRayQueryKHR) => {
            require(p, Feature::RayQueries);
            p.put("RayQuery<RAY_FLAG_NONE>");
        }
        _ => p.refuse("HLSL has nothing like this type", None),
    }
}

pub(crate) fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
    match scalar {
        Scalar::F32 if !has(p, Feature::BitCasts) => {
            if !p.float(scalar, bits, "f", outer) {
                p.approximate("non-finite", "shader model 3 need not have an infinity or a NaN", None);
                // FXC rejects a literal that is not finite (X4579).
                let number = scalar.float_value(bits) as f32;
                let nearest = if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) };
                p.float(scalar, nearest.to_bits().into(), "f", outer);
            }
        }
        Scalar::I32 | Scalar::U32 if !has(p, Feature::TrueIntegers) => {
            if Scalar::I32.sign_extend(bits).abs() > 1 << 24 {
                let message = "the target holds integers in floats, and this one is too large for that";
                p.refuse(message, None);
            }
            p.integer(Scalar::I32, bits, "", outer)
        }
        Scalar::F64 if !has(p, Feature::Doubles) => require(p, Feature::Doubles),
        // FXC and DXC read `-0.0` as `0.0 - 0.0`, which loses the sign, so a negative zero is written by its bits.
        Scalar::F32 if bits != 1 << 31 && p.float(scalar, bits, "f", outer) => {}
        Scalar::F64 if bits != 1 << 63 && p.float(scalar, bits, "L", outer) => {}
        Scalar::F32 => p.bits_between("asfloat(", bits, ")"),
        Scalar::F64 => {
            p.bits_between("asdouble(", bits & 0xFFFF_FFFF, ", ");
            p.bits_between("", bits >> 32, ")");
        }
        Scalar::Bool => p.put(if bits == 0 { "false" } else { "true" }),
        Scalar::I32 => p.integer(scalar, bits, "", outer),
        Scalar::U32 => p.integer(scalar, bits, "u", outer),
        Scalar::I64 | Scalar::U64 => {
            require(p, Feature::Int64);
            p.integer(scalar, bits, if scalar.is_signed() { "ll" } else { "ull" }, outer);
        }
        _ => p.narrow_literal(scalar, bits),
    }
}

pub(crate) fn filled(p: &mut Printer<'_>, ty: Type, scalar: Option<Value>, outer: Precedence) {
    p.parenthesized(Precedence::Prefix, outer, |p| {
        p.put("(");
        p.type_name(ty);
        p.put(")");
        match scalar {
            Some(scalar) => p.expression(scalar, Precedence::Prefix),
            None => p.put("0"),
        }
    });
}

pub(crate) fn legacy_dimension(image: ImageType) -> &'static str {
    match image.dim {
        Dim::Dim1D => "1D",
        Dim::Dim3D => "3D",
        Dim::DimCube => "CUBE",
        _ => "2D",
    }
}

/// Writes the type of an image with its sampler, as shader model 3 has it.
pub(crate) fn combined_sampler(p: &mut Printer<'_>, image: ImageType) {
    if image.arrayed
        || image.multisampled
        || matches!(image.dim, Dim::DimBuffer | Dim::DimRect)
        || !image.texel.is_float()
    {
        require(p, Feature::ImageKinds);
    }
    p.put_all(&["sampler", legacy_dimension(image)]);
}

pub(crate) fn image(p: &mut Printer<'_>, image: ImageType) {
    p.put_if(image.storage, "RW");
    bare_image(p, image);
}

/// Writes an image's type without the prefix of an unordered-access view, such as `RW`.
pub(crate) fn bare_image(p: &mut Printer<'_>, image: ImageType) {
    use ImageFormat::*;
    for (is_needed, feature) in [
        (image.texel.bits() == 64, Feature::Atomics64),
        (image.storage && image.multisampled, Feature::MultisampleStorage),
        (image.storage, Feature::UnorderedAccess),
        (image.multisampled, Feature::Multisampling),
        (image.arrayed && image.dim == Dim::DimCube, Feature::CubeArrays),
    ] {
        if is_needed {
            require(p, feature);
        }
    }
    if image.texel.bits() == 64 && (!image.storage || image.channels() != 1) {
        p.refuse("HLSL has 64-bit texels only in storage images of one channel", None);
    }
    p.put(match image.dim {
        Dim::Dim1D => "Texture1D",
        Dim::Dim3D => "Texture3D",
        Dim::DimCube => "TextureCube",
        Dim::DimBuffer => "Buffer",
        _ if image.multisampled => "Texture2DMS",
        _ => "Texture2D",
    });
    if image.dim == Dim::DimRect {
        p.refuse("HLSL has no rectangle images", None);
    }
    p.put(if image.arrayed { "Array<" } else { "<" });
    p.put(match image.format {
        _ if !image.storage => "",
        Unknown if image.texel.is_float() => match p.options.image_format {
            Some(spvx_lower::target::TexelKind::Unorm) => "unorm ",
            Some(spvx_lower::target::TexelKind::Snorm) => "snorm ",
            _ => "",
        },
        Rgba8 | Rgba16 | Rgb10A2 | Rg16 | Rg8 | R16 | R8 => "unorm ",
        Rgba8Snorm | Rgba16Snorm | Rg16Snorm | Rg8Snorm | R16Snorm | R8Snorm => "snorm ",
        _ => "",
    });
    numeric(p, Type::vector(image.texel, if image.storage { image.channels() } else { 4 }));
    p.put(">");
}
