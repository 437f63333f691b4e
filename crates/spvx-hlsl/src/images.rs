//! Sampling, fetching, reading, writing and querying images.

use spirv::Dim;
use spvx_emit::{Precedence, Symbol};
use spvx_ir::{ImageAccess, ImageType, Op, Value};
use spvx_lower::target::SPARSE_KINDS;

use crate::features::{Feature, has, require};
use crate::support::{self, Function};
use crate::{Printer, device, types};

pub(crate) fn write(p: &mut Printer<'_>, value: Value, result: Option<Symbol>) {
    let module = p.module;
    let (op, args) = (module.op(value), module.args(value));
    let Some(image) = module.types.image(module.ty(args[0])) else { return };
    match op {
        _ if !has(p, Feature::SeparateSamplers) => sample_combined(p, value, image),
        Op::ImageQuerySize if image.multisampled => {
            p.symbol(result.unwrap_or_default());
            p.put(" = ");
            support::call(p, Function::Size(image), args);
        }
        Op::ImageQuerySize => {
            if image.dim == Dim::DimBuffer {
                require(p, Feature::BufferSizes);
            }
            p.template("#0.GetDimensions(", args);
            p.list(&[".x", ".y", ".z"][..image.size_lanes() as usize], |p, lane| {
                p.symbol(result.unwrap_or_default());
                p.put(if image.size_lanes() > 1 { lane } else { "" });
            });
            p.put(")");
        }
        Op::ImageQuerySizeLod => support::call(p, Function::Size(image), args),
        Op::ImageQueryLevels | Op::ImageQuerySamples => support::call(p, Function::Count(image), args),
        Op::ImageQueryLod => {
            let handles = module.args(args[0]);
            require(p, if image.depth { Feature::ComparisonLevelQueries } else { Feature::LevelQueries });
            support::call(p, Function::Level(image), &[handles[0], handles[1], args[1]]);
        }
        _ if op.samples() => sample(p, op, image, ImageAccess::of(module, value), None),
        _ => {
            let access = ImageAccess::of(module, value);
            device::note_image_access(p, &access);
            let operands = [access.image, access.coordinate, access.sample.unwrap_or(value)];
            let text = match (image.storage, access.sample.is_some()) {
                (false, false) => "#0.Load($1)",
                (false, true) => "#0.Load($1, $2)",
                (true, false) => "#0[$1]",
                (true, true) => "#0.sample[$2][$1]",
            };
            p.template(text, &operands);
            access.texel.inspect(|&texel| p.template(" = $0", &[texel]));
        }
    }
}

/// Writes a sparse access. HLSL's status is good only for `CheckAccessFullyMapped`, so `result` gets that function's
/// answer in place of a residency code.
pub(crate) fn sparse(p: &mut Printer<'_>, value: Value, result: Symbol) {
    let module = p.module;
    let (mut access, op) = (ImageAccess::of(module, value), SPARSE_KINDS[module.literal(value, 1) as usize]);
    let Some((image, texel)) = module.types.image(module.ty(access.image)).zip(access.texel.take()) else { return };
    require(p, Feature::Sparse);
    if !has(p, Feature::Sparse) {
        return;
    }
    device::note_image_access(p, &access);
    p.template("$0 = ", &[texel]);
    if op.samples() {
        sample(p, op, image, access, Some(result));
    } else {
        p.template("#0.Load($1, ", &[access.image, access.coordinate]);
        access.sample.inspect(|&sample| p.template("$0, ", &[sample]));
        if !image.storage && image.dim != Dim::DimBuffer {
            offset(p, op, image, None);
            p.put(", ");
        }
        p.symbol(result);
        p.put(")");
    }
    p.next_line();
    p.symbol(result);
    p.put(" = CheckAccessFullyMapped(");
    p.symbol(result);
    p.put(")");
}

/// Writes a call of shader model 3's `tex2D` family. Lowering has put any reference, level or bias in the coordinate.
fn sample_combined(p: &mut Printer<'_>, value: Value, image: ImageType) {
    let op = p.module.op(value);
    if !matches!(op, Op::ImageSampleImplicit | Op::ImageSampleExplicit) {
        require(p, if op == Op::ImageGather { Feature::Gather } else { Feature::LevelQueries });
        return;
    }
    let access = ImageAccess::of(p.module, value);
    if access.offset.is_some() {
        require(p, Feature::SamplingOffsets);
    } else if access.min_level.is_some() {
        require(p, Feature::Sparse);
    } else if access.reference.is_some() && (image.dim != Dim::Dim2D || access.gradient_x.is_some()) {
        require(p, if access.gradient_x.is_some() { Feature::ComparisonGradients } else { Feature::ImageKinds });
    }
    let suffix = match () {
        _ if access.level.is_some() => "lod",
        _ if access.bias.is_some() => "bias",
        _ if access.gradient_x.is_some() => "grad",
        _ if access.reference.is_some() => "proj",
        _ => "",
    };
    p.put_all(&["tex", types::legacy_dimension(image), suffix]);
    let operands = [Some(access.image), Some(access.coordinate), access.gradient_x, access.gradient_y];
    p.arguments(&operands.into_iter().flatten().collect::<spvx_ir::Path>());
    p.put_if(access.reference.is_some(), ".x");
}

fn sample(p: &mut Printer<'_>, op: Op, image: ImageType, mut access: ImageAccess, status: Option<Symbol>) {
    let module = p.module;
    let handles = module.args(access.image);
    let compares = access.reference.is_some();
    let (method, feature) = match op {
        Op::ImageGather if compares => ("GatherCmp", Some(Feature::ChannelGathers)),
        Op::ImageGather => match access.component.take().and_then(|component| module.bits(component)) {
            Some(0) if !has(p, Feature::ChannelGathers) => ("Gather", Some(Feature::Gather)),
            Some(component @ 0..4) => (
                ["GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"][component as usize],
                Some(Feature::ChannelGathers),
            ),
            _ => return p.refuse("HLSL can gather only a constant channel", None),
        },
        _ if compares && access.level.take_if(|level| module.bits(*level) == Some(0)).is_some() => {
            ("SampleCmpLevelZero", None)
        }
        _ if compares && access.level.is_some() => ("SampleCmpLevel", Some(Feature::ComparisonLevel)),
        _ if compares && access.gradient_x.is_some() => ("SampleCmpGrad", Some(Feature::ComparisonGradients)),
        _ if compares && access.bias.is_some() => ("SampleCmpBias", Some(Feature::ComparisonGradients)),
        _ if compares => ("SampleCmp", None),
        _ if access.level.is_some() => ("SampleLevel", None),
        _ if access.gradient_x.is_some() => ("SampleGrad", None),
        _ if access.bias.is_some() => ("SampleBias", None),
        _ => ("Sample", None),
    };
    feature.inspect(|&feature| require(p, feature));
    if compares && image.arrayed {
        require(p, Feature::LayeredComparison);
    }
    if op == Op::ImageGather {
        if access.bias.or(access.level).is_some() || !matches!(image.dim, Dim::Dim2D | Dim::DimCube) {
            p.refuse("HLSL cannot gather with these operands", None);
        }
    } else if !image.texel.is_float() {
        require(p, Feature::IntegerSampling);
    }
    p.expression(handles[0], Precedence::Postfix);
    p.put(".");
    p.put(method);
    p.template("($0, $1", &[handles[1], access.coordinate]);
    for operand in
        [access.reference, access.level, access.bias, access.gradient_x, access.gradient_y].into_iter().flatten()
    {
        p.template(", $0", &[operand]);
    }
    let clamps = op != Op::ImageGather && !method.contains("Level") && (access.min_level.is_some() || status.is_some());
    if let Some(offsets) = access.offsets {
        (0..4).for_each(|index| p.template([", #0[0]", ", #0[1]", ", #0[2]", ", #0[3]"][index], &[offsets]));
    } else if (access.offset.is_some() || clamps || status.is_some()) && image.dim != Dim::DimCube {
        p.put(", ");
        offset(p, op, image, access.offset);
    }
    if clamps {
        require(p, Feature::Sparse);
        p.template(if access.min_level.is_some() { ", $0" } else { ", 0.0f" }, access.min_level.as_slice());
    }
    if let Some(status) = status {
        p.put(", ");
        p.symbol(status);
    }
    p.put(")");
}

/// Writes a texel offset, or zero if there is none. DXC's validation wants a constant offset spelled as a constructor.
fn offset(p: &mut Printer<'_>, op: Op, image: ImageType, offset: Option<Value>) {
    let (module, ty) = (p.module, spvx_ir::Type::INT.with_lanes(image.spatial_lanes()));
    if let Some(offset) = offset.filter(|&offset| !module.op(offset).is_constant()) {
        if !module.has(offset, spvx_ir::Flags::SPECIALIZED) {
            require(p, if op == Op::ImageGather { Feature::ChannelGathers } else { Feature::VariableOffsets });
        }
        return p.expression(offset, Precedence::Any);
    }
    types::numeric(p, ty);
    p.put("(");
    p.list(0..ty.lanes(), |p, lane| {
        let texels = ty.scalar().sign_extend(offset.and_then(|offset| module.lane_bits(offset, lane)).unwrap_or(0));
        if !(-8..8).contains(&texels) && (op != Op::ImageGather || !has(p, Feature::ChannelGathers)) {
            p.refuse("HLSL takes sampling offsets from -8 to 7 only", None);
        }
        p.number(texels);
    });
    p.put(")");
}
