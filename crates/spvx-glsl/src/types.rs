//! The names of types, and literals.

use spirv::Dim;
use spvx_emit::Precedence;
use spvx_ir::{ImageType, Scalar, Type, Value};

use crate::Printer;
use crate::features::{Feature, require};

/// The name of the scalar, the prefix of its vectors, and what it needs.
#[inline]
fn describe(scalar: Scalar) -> (&'static str, &'static str, Option<Feature>) {
    match scalar {
        Scalar::F32 => ("float", "", None),
        Scalar::I32 => ("int", "i", None),
        Scalar::U32 => ("uint", "u", None),
        Scalar::Bool => ("bool", "b", None),
        Scalar::I8 => ("int8_t", "i8", Some(Feature::Int8)),
        Scalar::U8 => ("uint8_t", "u8", Some(Feature::Int8)),
        Scalar::I16 => ("int16_t", "i16", Some(Feature::Int16)),
        Scalar::U16 => ("uint16_t", "u16", Some(Feature::Int16)),
        Scalar::I64 => ("int64_t", "i64", Some(Feature::Int64)),
        Scalar::U64 => ("uint64_t", "u64", Some(Feature::Int64)),
        Scalar::F16 => ("float16_t", "f16", Some(Feature::Float16)),
        Scalar::F64 => ("double", "d", Some(Feature::Float64)),
    }
}

pub(crate) fn require_scalar(p: &mut Printer<'_>, scalar: Scalar) {
    describe(scalar).2.inspect(|&feature| require(p, feature));
}

pub(crate) fn numeric(p: &mut Printer<'_>, ty: Type) {
    let (name, prefix, _) = describe(ty.scalar());
    require_scalar(p, ty.scalar());
    if ty.is_scalar() {
        return p.put(name);
    }
    p.put(prefix);
    if ty.is_vector() {
        return p.put(["vec2", "vec3", "vec4"][ty.lanes() as usize - 2]);
    }
    p.put(["mat2", "mat3", "mat4"][ty.columns() as usize - 2]);
    if ty.lanes() != ty.columns() {
        p.put(["x2", "x3", "x4"][ty.lanes() as usize - 2]);
    }
}

pub(crate) fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
    require_scalar(p, scalar);
    let from_bits = |p: &mut Printer<'_>, before: &str, bits: u64, after: &str| {
        p.put(before);
        p.hexadecimal(bits);
        p.put(after);
    };
    match scalar {
        Scalar::F32 if p.float(scalar, bits, "", outer) => {}
        Scalar::F64 if p.float(scalar, bits, "lf", outer) => {}
        Scalar::F16 if p.float(scalar, bits, "hf", outer) => {}
        Scalar::F32 => from_bits(p, "uintBitsToFloat(", bits, "u)"),
        Scalar::F16 => {
            from_bits(p, "float16_t(uintBitsToFloat(", (scalar.float_value(bits) as f32).to_bits().into(), "u))")
        }
        Scalar::F64 => {
            from_bits(p, "packDouble2x32(uvec2(", bits & 0xFFFF_FFFF, "u, ");
            from_bits(p, "", bits >> 32, "u))");
        }
        Scalar::Bool => p.put(if bits == 0 { "false" } else { "true" }),
        Scalar::I32 => p.integer(scalar, bits, "", outer),
        Scalar::U32 => p.integer(scalar, bits, "u", outer),
        Scalar::I64 => p.integer(scalar, bits, "l", outer),
        Scalar::U64 => p.integer(scalar, bits, "ul", outer),
        Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => {
            p.put(describe(scalar).0);
            p.put("(");
            p.integer(scalar, bits, "", Precedence::Any);
            p.put(")");
        }
    }
}

pub(crate) fn filled(p: &mut Printer<'_>, ty: Type, scalar: Option<Value>) {
    let types = &p.module.types;
    p.type_name(ty);
    p.put("(");
    match (scalar, types.part_count(ty)) {
        (Some(scalar), _) => p.expression(scalar, Precedence::Any),
        _ if ty.is_numeric() => p.zero(ty.component()),
        (_, None) => p.refuse("GLSL cannot construct an array whose length is a specialisation constant", None),
        (_, Some(0)) => p.put("0"),
        (_, Some(count)) => {
            for index in 0..count {
                if p.is_too_long() {
                    break;
                }
                p.put(if index == 0 { "" } else { ", " });
                p.zero(types.part(ty, index).unwrap_or(Type::INT));
            }
        }
    }
    p.put(")");
}

/// `kind` is `sampler`, `texture` or `image`.
pub(crate) fn image(p: &mut Printer<'_>, image: ImageType, kind: &str) {
    p.put(describe(image.texel).1);
    if image.dim == Dim::DimSubpassData {
        return p.put(if image.multisampled { "subpassInputMS" } else { "subpassInput" });
    }
    let (dimensions, feature) = match image.dim {
        Dim::Dim1D => ("1D", None),
        Dim::Dim3D => ("3D", None),
        Dim::DimCube => ("Cube", image.arrayed.then_some(Feature::CubeArrays)),
        Dim::DimRect => ("2DRect", Some(Feature::RectangleImages)),
        Dim::DimBuffer => ("Buffer", Some(Feature::BufferImages)),
        _ if image.multisampled && image.storage => ("2DMS", Some(Feature::MultisampleStorage)),
        _ if image.multisampled => ("2DMS", image.arrayed.then_some(Feature::MultisampleArrays)),
        _ => ("2D", None),
    };
    feature.inspect(|&feature| require(p, feature));
    if image.depth
        && (image.texel != Scalar::F32 || image.multisampled || matches!(image.dim, Dim::Dim3D | Dim::DimBuffer))
    {
        p.refuse("GLSL cannot compare with this kind of image", None);
    }
    p.put(kind);
    p.put(dimensions);
    p.put(if image.arrayed { "Array" } else { "" });
    p.put(if image.depth { "Shadow" } else { "" });
}
