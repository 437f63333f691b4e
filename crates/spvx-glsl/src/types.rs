//! The names of types, and literals.

use spirv::{Dim, Op as Spv};
use spvx_emit::Precedence;
use spvx_ir::{ImageType, OrFault, Scalar, Type, Value};

use crate::features::Feature;
use crate::target::{is_available, require};
use crate::{Printer, rays};

/// The name of the scalar, the prefix of its vectors, and the feature that it needs.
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
        Scalar::BF16 => ("bfloat16_t", "bf16", Some(Feature::BFloat16)),
        Scalar::E4M3 => ("floate4m3_t", "fe4m3", Some(Feature::FloatE4M3)),
        Scalar::E5M2 => ("floate5m2_t", "fe5m2", Some(Feature::FloatE5M2)),
    }
}

pub(crate) fn require_scalar(p: &mut Printer<'_>, scalar: Scalar) {
    describe(scalar).2.inspect(|&feature| require(p, feature));
}

pub(crate) fn numeric(p: &mut Printer<'_>, ty: Type) {
    // Most types are floats and their vectors, which are quicker to write without the table.
    match ty.lanes() {
        1 if ty == Type::FLOAT => return p.put("float"),
        lanes if ty.is_vector() && ty.is_of(Scalar::F32) => {
            p.put("vec");
            return p.digit(lanes);
        }
        _ => require_scalar(p, ty.scalar()),
    }
    for piece in spelling(ty, p.dialect.has_unsigned) {
        if !piece.is_empty() {
            p.put(piece);
        }
    }
}

/// The pieces of a numeric type's name.
#[inline]
pub(crate) fn spelling(ty: Type, has_unsigned: bool) -> [&'static str; 3] {
    let (name, prefix, _) =
        describe(if ty.scalar() == Scalar::U32 && !has_unsigned { Scalar::I32 } else { ty.scalar() });
    let (lanes, columns) = (ty.lanes() as usize, ty.columns() as usize);
    match (lanes, columns) {
        (..2, _) => [name, "", ""],
        (_, 1) => [prefix, ["vec2", "vec3", "vec4"][lanes - 2], ""],
        _ => [
            prefix,
            ["mat2", "mat3", "mat4"][columns - 2],
            if lanes == columns { "" } else { ["x2", "x3", "x4"][lanes - 2] },
        ],
    }
}

pub(crate) fn extension(p: &mut Printer<'_>, ty: Type) {
    let Some(def) = p.module.types.extension(ty) else { return };
    if let Some(offset) = def.verbatim_at {
        return crate::spirv_intrinsics::type_name(p, offset, def.component, &def.parameters);
    }
    let (name, feature) = match def.op {
        Spv::TypeHitObjectEXT => ("hitObjectEXT", Feature::HitObjectsExt),
        Spv::TypeAccelerationStructureKHR => {
            rays::require_acceleration_structures(p);
            return p.put(&rays::in_own_extension(p, "accelerationStructureEXT"));
        }
        Spv::TypeRayQueryKHR => ("rayQueryEXT", Feature::RayQuery),
        Spv::TypeHitObjectNV => ("hitObjectNV", Feature::HitObjects),
        Spv::TypeCooperativeMatrixKHR => ("coopmat", Feature::CooperativeMatrix),
        Spv::TypeCooperativeMatrixNV if def.component.is_float() => ("fcoopmatNV", Feature::NvMatrices),
        Spv::TypeCooperativeMatrixNV if def.component.scalar().is_signed() => {
            ("icoopmatNV", Feature::NvIntegerMatrices)
        }
        Spv::TypeCooperativeMatrixNV => ("ucoopmatNV", Feature::NvIntegerMatrices),
        Spv::TypeTensorARM => ("tensorARM", Feature::Tensors),
        _ => ("coopvecNV", Feature::CooperativeVector),
    };
    require(p, feature);
    match def.component.scalar() {
        _ if feature != Feature::Tensors => {}
        Scalar::BF16 => require(p, Feature::TensorsBFloat16),
        Scalar::E4M3 => require(p, Feature::TensorsE4M3),
        Scalar::E5M2 => require(p, Feature::TensorsE5M2),
        _ => {}
    }
    p.put(name);
    if def.component != Type::VOID {
        p.put("<");
        if def.op == Spv::TypeCooperativeMatrixNV {
            require_scalar(p, def.component.scalar());
            p.number(def.component.bits());
        } else {
            numeric(p, def.component);
        }
        for &parameter in &def.parameters {
            p.put(", ");
            p.index(p.module.resolve(parameter));
        }
        p.put(">");
    }
}

pub(crate) fn literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64, outer: Precedence) {
    require_scalar(p, scalar);

    match scalar {
        Scalar::F32 if p.float(scalar, bits, "", outer) => {}
        Scalar::F64 if p.float(scalar, bits, "lf", outer) => {}
        Scalar::F16 if p.float(scalar, bits, "hf", outer) => {}
        Scalar::F32 if !is_available(p, Feature::BitCasts) => p.put(&match scalar.float_value(bits) {
            number if number.is_nan() => "(0.0 / 0.0)".into(),
            number if number.is_infinite() => format!("({:.1} / 0.0)", number.signum()),
            number => format!("({number:e})"),
        }),
        Scalar::BF16 | Scalar::E4M3 | Scalar::E5M2 => p.narrow_literal(scalar, bits),
        Scalar::F32 => {
            require(p, Feature::BitCasts);
            p.bits_between("uintBitsToFloat(", bits, ")")
        }
        Scalar::F16 => {
            p.bits_between("float16_t(uintBitsToFloat(", (scalar.float_value(bits) as f32).to_bits().into(), "))")
        }
        Scalar::F64 => {
            p.bits_between("packDouble2x32(uvec2(", bits & 0xFFFF_FFFF, ", ");
            p.bits_between("", bits >> 32, "))");
        }
        Scalar::Bool => p.put(if bits == 0 { "false" } else { "true" }),
        Scalar::I32 => p.integer(scalar, bits, "", outer),
        Scalar::U32 if !p.dialect.has_unsigned => p.integer(Scalar::I32, bits, "", outer),
        Scalar::U32 => p.integer(scalar, bits, "u", outer),
        Scalar::I64 => p.integer(scalar, bits, "l", outer),
        Scalar::U64 => p.integer(scalar, bits, "ul", outer),
        Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => p.narrow_literal(scalar, bits),
    }
}

pub(crate) fn filled(p: &mut Printer<'_>, ty: Type, scalar: Option<Value>) {
    let types = &p.module.types;
    p.type_name(ty);
    p.put("(");
    match (scalar, types.part_count(ty)) {
        (Some(scalar), _) => p.expression(scalar, Precedence::Any),
        _ if ty.is_numeric() => p.zero(ty.component()),
        _ if let Some(component) = types.cooperative(ty) => p.zero(component),
        (_, None) => p.refuse("GLSL cannot construct an array whose length is a specialisation constant", None),
        (_, Some(0)) => p.put("0"),
        _ if !p.can_spell_out(ty) => {}
        (_, Some(count)) => {
            for index in 0..count {
                p.put(if index == 0 { "" } else { ", " });
                p.zero(types.part(ty, index).or_fault(p.module));
            }
        }
    }
    p.put(")");
}

/// Writes the name of an image type. `kind` is `sampler`, `texture` or `image`.
pub(crate) fn image(p: &mut Printer<'_>, image: ImageType, kind: &str) {
    p.put(describe(image.texel).1);
    if image.dim == Dim::DimSubpassData {
        return p.put(if image.multisampled { "subpassInputMS" } else { "subpassInput" });
    }
    let (dimensions, feature) = match image.dim {
        Dim::Dim1D => ("1D", None),
        Dim::Dim3D => ("3D", Some(Feature::Images3D)),
        Dim::DimCube => ("Cube", image.arrayed.then_some(Feature::CubeArrays)),
        Dim::DimRect => ("2DRect", Some(Feature::RectangleImages)),
        Dim::DimBuffer => ("Buffer", Some(Feature::BufferImages)),
        _ if image.multisampled && image.storage => ("2DMS", Some(Feature::MultisampleStorage)),
        _ if image.multisampled => {
            ("2DMS", Some(if image.arrayed { Feature::MultisampleArrays } else { Feature::Multisample }))
        }
        _ => ("2D", None),
    };
    let is_newer = image.texel.is_int() || (image.depth && (image.arrayed || image.dim == Dim::DimCube));
    let further = [
        (image.arrayed, Feature::ImageArrays),
        (image.depth, Feature::Shadows),
        (is_newer, Feature::Sampling130),
        (image.texel.bits() == 64, Feature::Images64),
    ];
    for feature in
        feature.into_iter().chain(further.into_iter().filter_map(|(applies, feature)| applies.then_some(feature)))
    {
        require(p, feature);
    }
    if image.texel.bits() == 64 {
        require_scalar(p, image.texel);
    }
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
