//! What a source needs of the device beyond its shader model: a feature level, and optional features.
//!
//! A feature has the name of the member that `CheckFeatureSupport` fills, followed by the least tier if it has tiers.

use spirv::{BuiltIn, ImageFormat, StorageClass};
use spvx_ir::{ImageAccess, Module, Op, Scalar, Sorting, Stage, Value};
use spvx_lower::interface::{Resource, StandIn};
use spvx_lower::target::SlotClass;

use crate::Printer;
use crate::features::{Feature, has, is_required};

/// The features of the language that not every device of their shader model has.
const OF_LANGUAGE: &[(Feature, &str)] = &[
    (Feature::Doubles, "DoublePrecisionFloatShaderOps"),
    (Feature::Sparse, "TiledResourcesTier2"),
    (Feature::StencilExport, "PSSpecifiedStencilRefSupported"),
    (Feature::Int64, "Int64ShaderOps"),
    (Feature::Waves, "WaveOps"),
    (Feature::Multiview, "ViewInstancingTier1"),
    (Feature::Barycentrics, "BarycentricsSupported"),
    (Feature::RayQueries, "RaytracingTier1_1"),
    (Feature::ShadingRate, "VariableShadingRateTier2"),
    (Feature::ComparisonLevel, "AdvancedTextureOpsSupported"),
    (Feature::VariableOffsets, "AdvancedTextureOpsSupported"),
    (Feature::IntegerSampling, "AdvancedTextureOpsSupported"),
    (Feature::MultisampleStorage, "AdvancedTextureOpsSupported"),
    (Feature::MultisampleStorage, "WriteableMSAATexturesSupported"),
    (Feature::ComparisonGradients, "SampleCmpGradientAndBiasSupported"),
    (Feature::StartLocations, "ExtendedCommandInfoSupported"),
];

/// How many descriptors of a class the resources take, and how many registers of the first space they reach.
fn extent(resources: &[Resource], class: SlotClass) -> (u32, u32) {
    let own = resources.iter().filter(|resource| resource.class == Some(class) && !resource.is_trimmed);
    own.fold((0, 0), |(count, end): (u32, u32), resource| {
        let length = if resource.count == 0 { u32::MAX } else { resource.count };
        (count.saturating_add(length), end.max(resource.slot.unwrap_or(0).saturating_add(length)))
    })
}

/// The least feature level that runs a stage, such as `11_0`. Direct3D 9 has none.
pub fn feature_level(stage: Stage, model: u8, resources: &[Resource]) -> Option<&'static str> {
    let (views, last_view) = extent(resources, SlotClass::Storage);
    let has_many_views = if crate::is_fxc(model) { last_view > 8 } else { views > 8 };
    Some(match model {
        ..40 => return None,
        40 => "10_0",
        41 => "10_1",
        _ if has_many_views || (views > 0 && !matches!(stage, Stage::Fragment | Stage::Compute)) => "11_1",
        _ => "11_0",
    })
}

/// Notes what an instruction needs for the image that it accesses. Every device loads only single 32-bit channels
/// through an unordered-access view.
pub(crate) fn note_image_access(p: &mut Printer<'_>, access: &ImageAccess) {
    let Some(image) = p.module.types.image(p.module.ty(access.image)) else { return };
    let is_word = matches!(image.format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
    if image.storage && access.texel.is_none() && !is_word {
        add(p, "TypedUAVLoadAdditionalFormats");
    }
}

/// Notes what an atomic operation on 64 bits needs for the memory that `pointer` points at.
pub(crate) fn note_long_atomic(p: &mut Printer<'_>, pointer: Value) {
    match p.module.op(pointer) {
        Op::ImageTexelPointer => add(p, "AtomicInt64OnTypedResourceSupported"),
        Op::Words => {}
        _ if p.module.types.storage_class(p.module.ty(pointer)) == Some(StorageClass::StorageBuffer) => {}
        _ => add(p, "AtomicInt64OnGroupSharedSupported"),
    }
    if uses_heaps(p) {
        add(p, "AtomicInt64OnDescriptorHeapResourceSupported");
    }
}

fn uses_heaps(p: &Printer<'_>) -> bool {
    p.program.resources.iter().any(|resource| resource.stand_in == Some(StandIn::Heap))
}

pub(crate) fn add(p: &mut Printer<'_>, feature: &'static str) {
    if !p.optional_features.contains(&feature) {
        p.optional_features.push(feature);
    }
}

/// Completes the list of optional features, once the whole source has been printed.
pub(crate) fn finish(p: &mut Printer<'_>) {
    for &(feature, name) in OF_LANGUAGE {
        if is_required(p, feature) {
            add(p, name);
        }
    }
    let stage = p.program.entry.stage;
    let uses_model_5_early = || stage == Stage::Compute || is_required(p, Feature::StorageBuffers);
    let needs = [
        (
            !has(p, Feature::FullCompute) && uses_model_5_early(),
            "ComputeShaders_Plus_RawAndStructuredBuffers_Via_Shader_4_x",
        ),
        (is_required(p, Feature::Doubles) && has_extended_doubles(p), "ExtendedDoublesShaderInstructions"),
        (p.dialect.has_16_bit_types, "Native16BitShaderOpsSupported"),
        (stage.traces_rays(), "RaytracingTier1_0"),
        (matches!(stage, Stage::Task | Stage::Mesh), "MeshShaderTier1"),
        (
            matches!(stage, Stage::Task | Stage::Mesh) && is_required(p, Feature::ComputeDerivatives),
            "DerivativesInMeshAndAmplificationShadersSupported",
        ),
    ];
    let tier = has(p, Feature::Spaces).then(|| binding_tier(p)).flatten();
    needs
        .into_iter()
        .filter(|&(is_needed, _)| is_needed)
        .map(|(_, name)| name)
        .chain(tier)
        .for_each(|name| add(p, name));
    p.optional_features.order();
}

/// Notes what a system value needs in this stage.
pub(crate) fn note_builtin(p: &mut Printer<'_>, builtin: BuiltIn) {
    let is_before_geometry =
        matches!(p.program.entry.stage, Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation);
    match builtin {
        BuiltIn::FullyCoveredEXT => add(p, "ConservativeRasterizationTier3"),
        BuiltIn::Layer | BuiltIn::ViewportIndex if is_before_geometry => {
            add(p, "VPAndRTArrayIndexFromAnyShaderFeedingRasterizer")
        }
        _ => {}
    }
}

fn binding_tier(p: &Printer<'_>) -> Option<&'static str> {
    let count = |class| extent(&p.program.resources, class).0;
    if uses_heaps(p) || count(SlotClass::Uniform) > 14 || count(SlotClass::Storage) > 64 {
        Some("ResourceBindingTier3")
    } else {
        (count(SlotClass::Texture) > 128 || count(SlotClass::Sampler) > 16).then_some("ResourceBindingTier2")
    }
}

/// Whether a double is divided, fused, or converted to or from an integer.
#[cold]
fn has_extended_doubles(p: &Printer<'_>) -> bool {
    use Op::*;
    let module: &Module = p.module;
    let is_double = |value: Value| module.ty(value).scalar() == Scalar::F64;
    let mut code = p.program.calls.order().iter().flat_map(|&function| &module.functions[function].body);
    code.any(|&inst| match module.op(inst) {
        FDiv | Fma | ConvertSToF | ConvertUToF | BoolToNumber | FSign => is_double(inst),
        ConvertFToS | ConvertFToU => is_double(module.arg(inst, 0)),
        _ => false,
    })
}
