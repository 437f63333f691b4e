//! Sampling, fetching, reading, writing and querying images.

use smallvec::SmallVec;
use spirv::Dim;
use spvx_ir::{Flags, ImageAccess, ImageType, Op, TypeDef, Value};

use crate::features::{Feature, require};
use crate::{Printer, types};

pub(crate) fn write(p: &mut Printer<'_>, value: Value) {
    let module = p.module;
    let (op, args) = (module.op(value), module.args(value));
    let handle = if op == Op::SampledImage { value } else { args[0] };
    let Some(image) = module.types.image(module.ty(handle)) else { return };
    let is_bare = matches!(module.types.get(module.ty(handle)), TypeDef::Image(_));
    if is_bare && !image.storage && (image.dim != Dim::DimBuffer || op != Op::ImageFetch) {
        require(p, Feature::Samplerless);
    }
    let name = match op {
        Op::SampledImage => {
            let diverges = module.has(value, Flags::NON_UNIFORM);
            p.put(if diverges { "nonuniformEXT(" } else { "" });
            types::image(p, image, "sampler");
            p.arguments(args);
            return p.put(if diverges { ")" } else { "" });
        }
        Op::ImageQuerySize if image.storage => "imageSize",
        Op::ImageQuerySize | Op::ImageQuerySizeLod => "textureSize",
        Op::ImageQueryLevels => "textureQueryLevels",
        Op::ImageQueryLod => "textureQueryLod",
        Op::ImageQuerySamples if image.storage => "imageSamples",
        Op::ImageQuerySamples => "textureSamples",
        _ => return access(p, op, image, ImageAccess::of(module, value)),
    };
    if !matches!(op, Op::ImageQuerySize | Op::ImageQuerySizeLod) {
        require(p, Feature::ImageQueries);
    }
    p.call(name, args);
}

fn access(p: &mut Printer<'_>, op: Op, image: ImageType, access: ImageAccess) {
    let ImageAccess {
        texel, reference, component, bias, level, gradient_x, gradient_y, offset, sample, min_level, ..
    } = access;
    let mut coordinate = Some(access.coordinate);
    let is_variable = |operand: Option<Value>| {
        operand.is_some_and(|value| !p.module.op(value).is_constant() && !p.module.has(value, Flags::SPECIALIZED))
    };
    let (has_variable_offset, has_variable_component) = (is_variable(offset), is_variable(component));
    if op == Op::ImageGather && has_variable_offset {
        require(p, Feature::VariableGatherOffset);
    } else if has_variable_offset
        || has_variable_component
        || (op == Op::ImageGather && (bias.is_some() || level.is_some()))
    {
        p.refuse("GLSL cannot sample with these operands", None);
    }
    if image.depth && op != Op::ImageGather {
        check_comparison(p, image, access);
    }
    p.put(match op {
        Op::ImageFetch => "texelFetch",
        Op::ImageRead if image.dim == Dim::DimSubpassData => {
            coordinate = None;
            "subpassLoad"
        }
        Op::ImageRead => "imageLoad",
        Op::ImageWrite => "imageStore",
        Op::ImageGather => "textureGather",
        _ if gradient_x.is_some() => "textureGrad",
        _ if level.is_some() && image.dim != Dim::DimRect => "textureLod",
        _ => "texture",
    });
    p.put(if offset.is_some() { "Offset" } else { "" });
    if min_level.is_some() {
        require(p, Feature::LodClamp);
        p.put("ClampARB");
    }
    let (level, component) = (
        level.filter(|_| image.dim != Dim::DimRect),
        component.filter(|&component| p.module.bits(component) != Some(0)),
    );
    let operands = [
        Some(access.image),
        coordinate,
        reference,
        sample,
        texel,
        level,
        gradient_x,
        gradient_y,
        offset,
        min_level,
        bias,
        component,
    ];
    p.arguments(&operands.into_iter().flatten().collect::<SmallVec<[Value; 8]>>());
}

/// The overloads for shadow samplers have gaps.
fn check_comparison(p: &mut Printer<'_>, image: ImageType, access: ImageAccess) {
    let (is_cube, is_2d_array) = (image.dim == Dim::DimCube, image.dim == Dim::Dim2D && image.arrayed);
    if is_cube && image.arrayed && access.gradient_x.is_some() {
        p.refuse("GLSL cannot compare with gradients on a cube array", None);
    }
    let lacks_bias = is_2d_array || (is_cube && image.arrayed);
    if (access.level.is_some() && (is_cube || is_2d_array)) || (access.bias.is_some() && lacks_bias) {
        require(p, Feature::ShadowLod);
    } else if is_2d_array && access.offset.is_some() && access.gradient_x.is_none() {
        require(p, Feature::ShadowArrayOffset);
    }
}
