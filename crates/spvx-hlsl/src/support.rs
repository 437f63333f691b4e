//! Functions that wrap HLSL's `out` arguments and methods. Arithmetic that it lacks is built in the IR instead.

use spirv::Dim;
use spvx_ir::{ImageType, Type, Value};

use crate::{Printer, types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    Size(ImageType),
    /// Gives an image's number of levels, or of samples if it is multisampled.
    Count(ImageType),
    Level(ImageType),
    PackDouble,
    UnpackDouble,
    Ray,
}

impl Function {
    fn name(self) -> &'static str {
        match self {
            Self::Size(_) => "spvx_size",
            Self::Count(image) if image.multisampled => "spvx_samples",
            Self::Count(_) => "spvx_levels",
            Self::Level(_) => "spvx_level_of_detail",
            Self::PackDouble => "spvx_pack_double",
            Self::UnpackDouble => "spvx_unpack_double",
            Self::Ray => "spvx_ray",
        }
    }
}

/// Writes the name of `functions[index]`. Each gets its own name, since overloads cannot tell all image types apart.
fn write_name(p: &mut Printer<'_>, functions: &[Function], index: usize) {
    p.put(functions[index].name());
    let earlier = functions[..index].iter().filter(|other| other.name() == functions[index].name()).count();
    if earlier > 0 {
        p.put("_");
        p.number(earlier);
    }
}

pub(crate) fn call(p: &mut Printer<'_>, function: Function, args: &[Value]) {
    let mut functions = std::mem::take(&mut p.dialect.support);
    let index = functions.iter().position(|&known| known == function).unwrap_or_else(|| {
        functions.push(function);
        functions.len() - 1
    });
    write_name(p, &functions, index);
    p.dialect.support = functions;
    p.arguments(args);
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let functions = std::mem::take(&mut p.dialect.support);
    p.put_if(p.dialect.asks_for_strides, "static uint spvx_stride;\n\n");
    for (index, &function) in functions.iter().enumerate() {
        let result = match function {
            Function::Size(image) => Type::INT.with_lanes(image.size_lanes()),
            Function::Count(_) => Type::INT,
            Function::Level(_) => Type::FLOAT.with_lanes(2),
            Function::PackDouble => Type::of(spvx_ir::Scalar::F64),
            Function::UnpackDouble => Type::UINT.with_lanes(2),
            Function::Ray => Type::VOID,
        };
        if function == Function::Ray {
            p.put("RayDesc")
        } else {
            types::numeric(p, result)
        }
        p.put(" ");
        write_name(p, &functions, index);
        p.put("(");
        match function {
            Function::Size(image) => dimensions(p, image, Some(result)),
            Function::Count(image) => dimensions(p, image, None),
            Function::Level(image) => {
                types::image(p, image);
                p.put(if image.depth {
                    " image, SamplerComparisonState state, "
                } else {
                    " image, SamplerState state, "
                });
                types::numeric(p, Type::FLOAT.with_lanes(image.spatial_lanes()));
                p.put(" at) {\n    return float2(image.CalculateLevelOfDetail(state, at), ");
                p.put("image.CalculateLevelOfDetailUnclamped(state, at));");
            }
            Function::Ray => p.put(
                "float3 origin, float near, float3 direction, float far) {\n    \
                 RayDesc ray = { origin, near, direction, far };\n    return ray;",
            ),
            Function::PackDouble => p.put("uint2 words) {\n    return asdouble(words.x, words.y);"),
            Function::UnpackDouble => {
                p.put("double x) {\n    uint2 words;\n    asuint(x, words.x, words.y);\n    return words;")
            }
        }
        p.put("\n}\n\n");
    }
}

/// Writes the parameters and body of a function around `GetDimensions`. It returns the size if `size` gives a type for
/// that, and otherwise the number of levels or samples.
fn dimensions(p: &mut Printer<'_>, image: ImageType, size: Option<Type>) {
    let lanes = image.size_lanes() as usize;
    types::image(p, image);
    p.put(if size.is_some() && image.has_levels() { " image, int level) {\n" } else { " image) {\n" });
    p.put("    uint4 size;\n    image.GetDimensions(");
    if image.has_levels() {
        p.put(if size.is_some() { "uint(level), " } else { "0u, " });
    }
    p.list(&["size.x", "size.y", "size.z"][..lanes], |p, lane| p.put(lane));
    let has_count = image.dim != Dim::DimBuffer && (image.has_levels() || image.multisampled);
    p.put(if has_count { ", size.w);\n    return " } else { ");\n    return " });
    types::numeric(p, size.unwrap_or(Type::INT));
    p.put("(size.");
    p.put(if size.is_some() { &"xyz"[..lanes] } else { "w" });
    p.put(");");
}
