//! Sampling, fetching, reading, writing and querying images.

use spirv::Dim;
use spvx_emit::Precedence;
use spvx_ir::{Flags, ImageAccess, ImageType, Op, Qualifiers, Stage, TypeDef, Value};

use crate::features::Feature;
use crate::target::{is_available, require};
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
    let (name, feature) = match op {
        Op::SampledImage => {
            let diverges = module.has(value, Flags::NON_UNIFORM);
            p.put(if diverges { "nonuniformEXT(" } else { "" });
            types::image(p, image, "sampler");
            p.arguments(args);
            return p.put(if diverges { ")" } else { "" });
        }
        Op::ImageQuerySize if image.storage => ("imageSize", Feature::ImageSize),
        Op::ImageQuerySize | Op::ImageQuerySizeLod => ("textureSize", Feature::TexelFetch),
        Op::ImageQueryLevels => ("textureQueryLevels", Feature::LevelCount),
        Op::ImageQueryLod if !p.dialect.version.has_in_core(Feature::LevelQuery) => {
            ("textureQueryLOD", Feature::LevelQuery)
        }
        Op::ImageQueryLod => ("textureQueryLod", Feature::LevelQuery),
        Op::ImageQuerySamples if image.storage => ("imageSamples", Feature::SampleCount),
        Op::ImageQuerySamples => ("textureSamples", Feature::SampleCount),
        Op::ImageSparse => {
            return access(
                p,
                spvx_lower::target::SPARSE_KINDS[module.literal(value, 1) as usize],
                image,
                ImageAccess { sparse: true, ..ImageAccess::of(module, value) },
            );
        }
        _ => return access(p, op, image, ImageAccess::of(module, value)),
    };
    require(p, feature);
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
    let is_external = || {
        p.module
            .global(p.module.root(p.module.handle_sources(access.image).0))
            .is_some_and(|global| global.attributes.has(Qualifiers::EXTERNAL))
    };
    if !p.options.external_samplers.is_empty()
        && is_external()
        && op != Op::ImageFetch
        && (op != Op::ImageSampleImplicit || bias.or(offset).is_some())
    {
        p.refuse("an external sampler takes no level, bias, gradient or offset, and cannot be gathered from", None);
    }
    if op == Op::ImageGather {
        require(p, Feature::Gather);
    }
    if offset.is_some() {
        require(p, Feature::Offsets);
    }
    let is_legacy = !is_available(p, Feature::Sampling130) && op.samples();
    let name = match op {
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
    };
    if is_legacy {
        legacy_name(p, image, access);
    } else if access.sparse {
        require(p, Feature::Sparse);
        if matches!(image.dim, Dim::Dim1D | Dim::DimBuffer | Dim::DimSubpassData) {
            p.refuse("GLSL has no sparse images of this kind", None);
        }
        p.put(&format!("sparse{}{}", name[..1].to_ascii_uppercase(), &name[1..]));
    } else {
        p.put(name);
    }
    p.put(if access.offsets.is_some() {
        "Offsets"
    } else if offset.is_some() {
        "Offset"
    } else {
        ""
    });
    if min_level.is_some() {
        require(p, Feature::LodClamp);
        p.put("Clamp");
    }
    p.put(if min_level.is_some() || access.sparse { "ARB" } else { "" });
    let (level, component) = (
        level.filter(|_| image.dim != Dim::DimRect),
        component.filter(|&component| p.module.bits(component) != Some(0)),
    );
    let operands = [
        Some(access.image),
        coordinate,
        reference,
        sample,
        level,
        gradient_x,
        gradient_y,
        offset.or(access.offsets),
        min_level,
        texel,
        bias,
        component,
    ];
    // A compiler rejects an offset that is out of range, even where the host has switched the call off. Only some versions
    // name that range.
    let is_macro =
        |&own: &Value| op != Op::ImageGather && !p.dialect.is_vulkan() && p.module.has(own, Flags::SPECIALIZED);
    let clamped = offset.filter(|own| is_macro(own) && is_available(p, Feature::OffsetRange));
    p.put("(");
    p.list(operands.into_iter().flatten(), |p, operand| match Some(operand) == clamped {
        true => p.template("clamp($0, gl_MinProgramTexelOffset, gl_MaxProgramTexelOffset)", &[operand]),
        false => p.expression(operand, Precedence::Any),
    });
    p.put(")");
    // The desktop's `shadow2D` gives a vector.
    p.put(if is_legacy && image.depth && !p.dialect.version.is_es() { ".x" } else { "" });
}

/// Writes the name of a sampling function before 130 and ES 300, where the kind of image is part of the name.
fn legacy_name(p: &mut Printer<'_>, image: ImageType, access: ImageAccess) {
    let (is_es, is_fragment) = (p.dialect.version.is_es100(), p.program.entry.stage == Stage::Fragment);
    let (has_level, has_gradients) = (access.level.is_some(), access.gradient_x.is_some());
    let needs_extension = has_gradients || (has_level && is_fragment);
    let is_missing = match () {
        _ if image.arrayed => needs_extension,
        _ if is_es && image.depth => has_level || has_gradients || access.bias.is_some(),
        _ => is_es && ((has_gradients && !is_fragment) || (image.dim == Dim::Dim3D && needs_extension)),
    };
    if is_missing {
        p.refuse("the target cannot sample this kind of image in this way", None);
    }
    if needs_extension || (has_level && is_available(p, Feature::FragmentLevels) && !is_es) {
        require(p, Feature::FragmentLevels);
    }
    p.put(if image.depth { "shadow" } else { "texture" });
    p.put(match image.dim {
        Dim::Dim1D => "1D",
        Dim::Dim3D => "3D",
        Dim::DimCube => "Cube",
        _ => "2D",
    });
    p.put(if image.arrayed { "Array" } else { "" });
    p.put(if has_gradients {
        "Grad"
    } else if has_level {
        "Lod"
    } else {
        ""
    });
    p.put(if is_es && (needs_extension || image.depth) {
        "EXT"
    } else if has_gradients && access.offset.is_none() {
        "ARB"
    } else {
        ""
    });
}

/// Refuses a comparison that GLSL's shadow samplers have no overload for, or asks for the extension that adds it.
fn check_comparison(p: &mut Printer<'_>, image: ImageType, access: ImageAccess) {
    let (is_cube, is_2d_array) = (image.dim == Dim::DimCube, image.dim == Dim::Dim2D && image.arrayed);
    if is_cube && image.arrayed && access.gradient_x.is_some() {
        p.refuse("GLSL cannot compare with gradients on a cube array", None);
    }
    let lacks_bias = is_2d_array || (is_cube && image.arrayed);
    if (access.level.is_some() && (is_cube || is_2d_array)) || (access.bias.is_some() && lacks_bias) {
        require(p, Feature::ShadowLod);
    }
}
