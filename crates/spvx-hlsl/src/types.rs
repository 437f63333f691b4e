//! The names of types, and literals.

use spirv::{Dim, ImageFormat};
use spvx_emit::Precedence;
use spvx_ir::{ImageType, Scalar, Type, Value};

use crate::Printer;
use crate::features::{Feature, require};

pub(crate) fn numeric(p: &mut Printer<'_>, ty: Type) {
    let (name, feature) = match ty.scalar() {
        Scalar::F32 => ("float", None),
        Scalar::I32 | Scalar::I8 => ("int", None),
        Scalar::U32 | Scalar::U8 => ("uint", None),
        Scalar::Bool => ("bool", None),
        Scalar::F64 => ("double", None),
        Scalar::I16 => ("int16_t", Some(Feature::Types16)),
        Scalar::U16 => ("uint16_t", Some(Feature::Types16)),
        Scalar::F16 => ("float16_t", Some(Feature::Types16)),
        Scalar::I64 => ("int64_t", Some(Feature::Int64)),
        Scalar::U64 => ("uint64_t", Some(Feature::Int64)),
        Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => return p.refuse("HLSL has no such floats", None),
    };
    feature.inspect(|&feature| require(p, feature));
    p.put(name);
    if ty.is_matrix() {
        p.put(["2x", "3x", "4x"][ty.columns() as usize - 2]);
    }
    p.put(["", "2", "3", "4"][ty.lanes() as usize - 1]);
}

pub(crate) fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
    match scalar {
        // Both compilers read a negative zero as a subtraction from zero.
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
        _ => {
            numeric(p, Type::of(scalar));
            p.put("(");
            if scalar.is_float() {
                literal(p, Scalar::F32, (scalar.float_value(bits) as f32).to_bits().into(), Precedence::Any);
            } else {
                p.integer(scalar, bits, "", Precedence::Any);
            }
            p.put(")");
        }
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

pub(crate) fn image(p: &mut Printer<'_>, image: ImageType) {
    use ImageFormat::*;
    if image.texel.bits() == 64 {
        p.refuse("spvx cannot write images of 64-bit integers in HLSL yet", None);
    }
    if image.storage && image.multisampled {
        require(p, Feature::MultisampleStorage);
    }
    p.put(if image.storage { "RW" } else { "" });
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
        Rgba8 | Rgba16 | Rgb10A2 | Rg16 | Rg8 | R16 | R8 => "unorm ",
        Rgba8Snorm | Rgba16Snorm | Rg16Snorm | Rg8Snorm | R16Snorm | R8Snorm => "snorm ",
        _ => "",
    });
    numeric(p, Type::vector(image.texel, if image.storage { image.channels() } else { 4 }));
    p.put(">");
}
