//! The one table of what not every version has: from which version it is core, and which extension gives it earlier.

use crate::{Printer, Version};

/// How one family of targets has a feature.
#[derive(Clone, Copy)]
struct Support {
    core: Option<u16>,
    extension: Option<&'static str>,
    /// The least version that the extension works in.
    extension_from: u16,
}

const NEVER: Support = Support { core: None, extension: None, extension_from: 0 };
const ALWAYS: Support = core(0);

const fn core(version: u16) -> Support {
    Support { core: Some(version), extension: None, extension_from: 0 }
}

const fn extension(name: &'static str) -> Support {
    Support { core: None, extension: Some(name), extension_from: 0 }
}

const fn either(version: u16, name: &'static str) -> Support {
    Support { core: Some(version), extension: Some(name), extension_from: 0 }
}

macro_rules! features {
    ($($name:ident $description:literal: $vulkan:expr, $desktop:expr, $es:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Feature { $($name),* }

        /// The description, then the support on Vulkan, on the desktop and on ES.
        const TABLE: &[(&str, [Support; 3])] = &[$(($description, [$vulkan, $desktop, $es])),*];
    };
}

const INT64: Support = extension("GL_EXT_shader_explicit_arithmetic_types_int64");
const INTERLOCK: Support = extension("GL_ARB_fragment_shader_interlock");
const SHADOW_LOD: Support = extension("GL_EXT_texture_shadow_lod");
const ES_SHADOW_LOD: Support = Support { extension_from: 320, ..SHADOW_LOD };
const UNFORMATTED: Support = extension("GL_EXT_shader_image_load_formatted");
const STENCIL: Support = extension("GL_ARB_shader_stencil_export");
const LAYER: Support = extension("GL_ARB_shader_viewport_layer_array");
const BARYCENTRIC: Support = extension("GL_EXT_fragment_shader_barycentric");
const CLAMP: Support = extension("GL_ARB_sparse_texture_clamp");
const COVERAGE: Support = extension("GL_ARB_post_depth_coverage");
const DERIVATIVES: Support = extension("GL_NV_compute_shader_derivatives");
const BASIC: Support = extension("GL_KHR_shader_subgroup_basic");
const VOTE: Support = extension("GL_KHR_shader_subgroup_vote");
const BALLOT: Support = extension("GL_KHR_shader_subgroup_ballot");
const SHUFFLE: Support = extension("GL_KHR_shader_subgroup_shuffle");
const RELATIVE: Support = extension("GL_KHR_shader_subgroup_shuffle_relative");
const ARITHMETIC: Support = extension("GL_KHR_shader_subgroup_arithmetic");
const CLUSTERED: Support = extension("GL_KHR_shader_subgroup_clustered");
const QUAD: Support = extension("GL_KHR_shader_subgroup_quad");

features! {
    Int8 "8-bit integers": extension("GL_EXT_shader_explicit_arithmetic_types_int8"), NEVER, NEVER;
    Int16 "16-bit integers": extension("GL_EXT_shader_explicit_arithmetic_types_int16"), NEVER, NEVER;
    Float16 "16-bit floats": extension("GL_EXT_shader_explicit_arithmetic_types_float16"), NEVER, NEVER;
    Int64 "64-bit integers": INT64, extension("GL_ARB_gpu_shader_int64"), NEVER;
    Float64 "64-bit floats": ALWAYS, core(400), NEVER;
    Precise "`precise`": ALWAYS, core(400), either(320, "GL_EXT_gpu_shader5");
    ScalarLayout "scalar block layout": extension("GL_EXT_scalar_block_layout"), NEVER, NEVER;
    NonUniform "non-uniform indices": extension("GL_EXT_nonuniform_qualifier"), NEVER, NEVER;
    Printf "`printf`": extension("GL_EXT_debug_printf"), NEVER, NEVER;

    Atomics64 "64-bit atomics": extension("GL_EXT_shader_atomic_int64"), extension("GL_NV_shader_atomic_int64"), NEVER;
    FloatAtomics "float atomics": extension("GL_EXT_shader_atomic_float"), NEVER, NEVER;
    ImageAtomics "image atomics": ALWAYS, core(420), either(320, "GL_OES_shader_image_atomic");

    Samplerless "images with no sampler": extension("GL_EXT_samplerless_texture_functions"), NEVER, NEVER;
    RectangleImages "rectangle images": ALWAYS, core(140), NEVER;
    BufferImages "buffer images": ALWAYS, core(140), either(320, "GL_EXT_texture_buffer");
    CubeArrays "cube arrays": ALWAYS, core(400), either(320, "GL_EXT_texture_cube_map_array");
    MultisampleArrays "multisampled arrays": ALWAYS, core(150), either(320, "GL_OES_texture_storage_multisample_2d_array");
    MultisampleStorage "multisampled storage images": ALWAYS, core(420), NEVER;
    ExtendedFormats "this image format": ALWAYS, core(420), NEVER;
    UnformattedWrites "storage images with no format": ALWAYS, core(420), NEVER;
    UnformattedReads "reads from images with no format": UNFORMATTED, UNFORMATTED, NEVER;
    ReadWriteImages "images that are read and written, other than of one 32-bit channel": ALWAYS, core(420), NEVER;
    ImageQueries "queries of levels or samples": ALWAYS, core(450), NEVER;
    ShadowLod "this comparison with a level or a bias": SHADOW_LOD, SHADOW_LOD, ES_SHADOW_LOD;
    ShadowArrayOffset "offsets on shadow arrays": ALWAYS, core(430), ES_SHADOW_LOD;
    LodClamp "a least level of detail": CLAMP, CLAMP, NEVER;
    VariableGatherOffset "gather offsets that are not constant": ALWAYS, core(400), either(320, "GL_EXT_gpu_shader5");

    FineDerivatives "fine derivatives": ALWAYS, core(450), NEVER;
    ComputeDerivatives "derivatives in compute shaders": DERIVATIVES, DERIVATIVES, NEVER;
    Demote "demotion": extension("GL_EXT_demote_to_helper_invocation"), NEVER, NEVER;
    Interlock "fragment interlocks": INTERLOCK, INTERLOCK, NEVER;
    NoPerspective "`noperspective`": ALWAYS, core(130), extension("GL_NV_shader_noperspective_interpolation");
    SampleInterpolation "interpolation at samples": ALWAYS, core(400), either(320, "GL_OES_shader_multisample_interpolation");
    SampleVariables "sample built-ins": ALWAYS, core(400), either(320, "GL_OES_sample_variables");
    DualSource "dual-source blending": ALWAYS, core(330), extension("GL_EXT_blend_func_extended");
    ConservativeDepth "conservative depth": ALWAYS, core(420), NEVER;
    PostDepthCoverage "post-depth coverage": COVERAGE, COVERAGE, NEVER;
    ClipDistance "clip and cull distances": ALWAYS, core(450), NEVER;
    DrawParameters "draw parameters": ALWAYS, either(460, "GL_ARB_shader_draw_parameters"), NEVER;
    PrimitiveInputs "the primitive and the layer of a fragment": ALWAYS, core(430), either(320, "GL_EXT_geometry_shader");
    ViewportInput "the viewport of a fragment": ALWAYS, core(430), NEVER;
    LayerOutput "choosing the layer or viewport in a vertex shader": LAYER, LAYER, NEVER;
    StencilExport "stencil export": STENCIL, STENCIL, NEVER;
    Multiview "multiview": extension("GL_EXT_multiview"), NEVER, NEVER;
    DeviceGroup "device groups": extension("GL_EXT_device_group"), NEVER, NEVER;
    ShadingRate "shading rates": extension("GL_EXT_fragment_shading_rate"), NEVER, NEVER;
    Barycentric "barycentrics": BARYCENTRIC, BARYCENTRIC, NEVER;

    Subgroups "subgroups": BASIC, BASIC, BASIC;
    SubgroupVote "subgroup votes": VOTE, VOTE, VOTE;
    SubgroupBallot "subgroup ballots": BALLOT, BALLOT, BALLOT;
    SubgroupShuffle "subgroup shuffles": SHUFFLE, SHUFFLE, SHUFFLE;
    SubgroupShuffleRelative "subgroup shuffles": RELATIVE, RELATIVE, RELATIVE;
    SubgroupArithmetic "subgroup arithmetic": ARITHMETIC, ARITHMETIC, ARITHMETIC;
    SubgroupClustered "subgroup clusters": CLUSTERED, CLUSTERED, CLUSTERED;
    SubgroupQuad "quad operations": QUAD, QUAD, QUAD;
    SubgroupInt8 "subgroup operations on 8-bit integers": extension("GL_EXT_shader_subgroup_extended_types_int8"), NEVER, NEVER;
    SubgroupInt16 "subgroup operations on 16-bit integers": extension("GL_EXT_shader_subgroup_extended_types_int16"), NEVER, NEVER;
    SubgroupInt64 "subgroup operations on 64-bit integers": extension("GL_EXT_shader_subgroup_extended_types_int64"), NEVER, NEVER;
    SubgroupFloat16 "subgroup operations on 16-bit floats": extension("GL_EXT_shader_subgroup_extended_types_float16"), NEVER, NEVER;
}

/// How the target has a feature: `Ok(None)` in its core, or `Ok` with an extension.
fn lookup(version: Version, feature: Feature) -> Result<Option<&'static str>, ()> {
    let [vulkan, desktop, es] = TABLE[feature as usize].1;
    let (support, number) = match version {
        Version::Vulkan => (vulkan, 460),
        Version::Desktop(number) => (desktop, number),
        Version::Es(number) => (es, number),
    };
    if support.core.is_some_and(|core| core <= number) {
        Ok(None)
    } else {
        support.extension.filter(|_| support.extension_from <= number).map(Some).ok_or(())
    }
}

pub(crate) fn is_available(p: &Printer<'_>, feature: Feature) -> bool {
    lookup(p.dialect.version, feature).is_ok()
}

/// Asks for the feature's extension if it needs one, or refuses the instruction in hand.
pub(crate) fn require(p: &mut Printer<'_>, feature: Feature) {
    match lookup(p.dialect.version, feature) {
        Ok(Some(extension)) if !p.dialect.extensions.contains(&extension) => p.dialect.extensions.push(extension),
        Ok(_) => {}
        Err(()) => {
            let has_desktop = lookup(Version::Desktop(450), feature).is_ok();
            let help = match (lookup(Version::Es(320), feature).is_ok(), has_desktop) {
                (true, _) => "needs essl320, glsl450 or vulkan",
                (false, true) => "needs glsl450 or later, or vulkan",
                (false, false) => "needs vulkan",
            };
            p.refuse(format!("the target lacks {}", TABLE[feature as usize].0), Some(help.into()));
        }
    }
}
