//! What lowering may leave in a module, going by the features that the target has.

use std::sync::OnceLock;

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::Packing;
use spvx_ir::{Global, Module, Op, OpSet, ResourceKind, Traits, Type};
use spvx_lower::target::{
    Api, Capabilities, ImageCalls, Options, Policies, Profile, Samplers, Subgroups, UniformBlocks, Workarounds,
};

use crate::features::Feature;
use crate::target::PerVersion;
use crate::{Version, builtins};

const ONLY_OPENGL: Capabilities = Capabilities::of(&[Capabilities::SPECIALIZED_COPIES, Capabilities::PLAIN_UNIFORMS]);

const ONLY_VULKAN: Capabilities = Capabilities::of(&[
    Capabilities::TERMINATING_DISCARD,
    Capabilities::SPECIALIZATION,
    Capabilities::SPACES,
    Capabilities::SUBPASS_INPUTS,
    Capabilities::DESCRIPTOR_HEAPS,
    Capabilities::BUFFER_ADDRESSES,
    Capabilities::FIXED_OFFSETS,
    Capabilities::BASED_INSTANCE_INDEX,
]);

/// The workarounds for Mesa. Any GLSL may end up there, and its Vulkan and OpenGL drivers share their optimiser.
const OF_MESA: Workarounds =
    Workarounds::of(&[Workarounds::MESA_CONTINUE_IN_SWITCHES, Workarounds::MESA_RUNTIME_ARRAY_OFFSET]);
const OF_MESA_ES: Workarounds =
    Workarounds::of(&[Workarounds::MESA_SHIFT_PRECISION, Workarounds::MESA_BIT_FIELD_PRECISION]);

const CAPABILITIES: &[(Feature, Capabilities)] = &[
    (Feature::Switch, Capabilities::SWITCH.union(Capabilities::SWITCH_FALLTHROUGH)),
    (Feature::GeneralLoops, Capabilities::GENERAL_LOOPS),
    (Feature::ArrayValues, Capabilities::ARRAY_VALUES.union(Capabilities::ARRAY_RESULTS)),
    (Feature::NestedArrays, Capabilities::NESTED_ARRAYS),
    (Feature::NonSquareMatrices, Capabilities::NON_SQUARE_MATRICES),
    (Feature::TrueIntegers, Capabilities::TRUE_INTEGERS.union(Capabilities::INTEGER_PORTS)),
    (Feature::BitOperators, Capabilities::FULL_SIGNED_INTEGERS),
    (Feature::BitCasts, Capabilities::BIT_CASTS),
    (Feature::CommonFunctions, Capabilities::FLOAT_SELECT),
    (Feature::IntegerMix, Capabilities::INTEGER_SELECT),
    (Feature::VertexIndex, Capabilities::VERTEX_INDEX),
    (Feature::InstanceIndex, Capabilities::INSTANCE_INDEX),
    (Feature::DrawParameters, Capabilities::DRAW_PARAMETERS),
    (Feature::TexelFetch, Capabilities::TEXEL_FETCH),
    (Feature::Images1D, Capabilities::IMAGES_1D),
    (Feature::BufferImages, Capabilities::BUFFER_IMAGES),
    (Feature::CubeArrays, Capabilities::CUBE_ARRAYS),
    (Feature::StorageImages, Capabilities::STORAGE_IMAGES),
    (Feature::ExtendedFormats, Capabilities::EXTENDED_FORMATS),
    (Feature::Gather, Capabilities::GATHERS),
    (Feature::VariableGatherOffset, Capabilities::VARIABLE_GATHER_OFFSETS),
    (Feature::Offsets, Capabilities::SAMPLING_OFFSETS),
    (Feature::FragmentLevels, Capabilities::FRAGMENT_LEVELS),
    (Feature::LevelCount, Capabilities::LEVEL_COUNTS),
    (Feature::SampleCount, Capabilities::SAMPLE_COUNTS),
    (Feature::NonUniformSamplers, Capabilities::NON_UNIFORM_SAMPLERS),
    (Feature::Bindless, Capabilities::BINDLESS_HANDLES),
    (Feature::SubgroupBallot, Capabilities::FIRST_LANE),
    (Feature::ClipDistance, Capabilities::CLIP_DISTANCES),
    (Feature::Multiview, Capabilities::MULTIVIEW),
    (Feature::IoBlocks, Capabilities::IO_BLOCKS),
    (
        Feature::Components,
        Capabilities::PACKED_INTERFACE.union(Capabilities::NESTED_INTERFACE).union(Capabilities::NESTED_VARYINGS),
    ),
    (Feature::MemberOffsets, Capabilities::MEMBER_OFFSETS),
    (Feature::SubgroupPartitions, Capabilities::PARTITIONS),
    (Feature::TransformFeedback, Capabilities::DECLARED_CAPTURE),
    (Feature::Capture, Capabilities::CAPTURE),
    (Feature::AttributeArrays, Capabilities::ATTRIBUTE_ARRAYS),
    (Feature::Demote, Capabilities::DEMOTE),
    (Feature::NonUniform, Capabilities::NON_UNIFORM_INDICES.union(Capabilities::UNBOUNDED_ARRAYS)),
    (Feature::Precise, Capabilities::PRECISE),
    (Feature::ShadowArrayOffset, Capabilities::SHADOW_ARRAY_OFFSETS),
    (Feature::ControlHints, Capabilities::CONTROL_HINTS),
    (Feature::Printf, Capabilities::PRINTF),
    (Feature::MeshNv, Capabilities::NV_MESHES),
    (Feature::SpirvIntrinsics, Capabilities::SPIRV_INTRINSICS),
    (Feature::InvariantVaryings, Capabilities::INVARIANT_VARYINGS),
];

/// The operations that every version builds from others. They include the signed remainders, since GLSL's `%` is
/// undefined for negative operands.
const EMULATED: OpSet = {
    use Op::*;
    OpSet::of(&[SRem, SMod, FRem, NMin, NMax, NClamp, QuantizeToF16, HalfBits, HalfValue])
};

/// Each row is a feature, another that emulation builds on if it needs one, and the operations that are emulated where
/// the first feature is missing.
const EMULATIONS: &[(Feature, Option<Feature>, &[Op])] = {
    use Op::*;
    &[
        (Feature::CoarseDerivatives, None, &[DPdxCoarse, DPdyCoarse, FwidthCoarse]),
        (Feature::FineDerivatives, None, &[DPdxFine, DPdyFine, FwidthFine]),
        (Feature::Fma, None, &[Fma]),
        (Feature::Inverse, None, &[MatrixInverse, Determinant]),
        (Feature::Transpose, None, &[Transpose, OuterProduct]),
        (
            Feature::CommonFunctions,
            None,
            &[Trunc, Round, RoundEven, Modf, IsNan, IsInf, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh],
        ),
        (Feature::BitOperators, None, &[Not, BitwiseAnd, BitwiseOr, BitwiseXor, UMod, SAbs, SSign]),
        (Feature::BitOperators, None, &[ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic]),
        (Feature::BitOperators, None, &[SMin, SMax, SClamp, UMin, UMax, UClamp]),
        (Feature::BitFunctions, None, &[Ldexp]),
        (Feature::BitFunctions, Some(Feature::BitCasts), &[Frexp]),
        (
            Feature::BitFunctions,
            Some(Feature::TrueIntegers),
            &[BitFieldInsert, BitFieldSExtract, BitFieldUExtract, MulExtended],
        ),
        (Feature::BitFunctions, Some(Feature::TrueIntegers), &[BitCount, BitReverse, FindILsb, FindUMsb, FindSMsb]),
        (
            Feature::BitFunctions,
            Some(Feature::TrueIntegers),
            &[PackSnorm4x8, PackUnorm4x8, UnpackSnorm4x8, UnpackUnorm4x8],
        ),
        (
            Feature::Packing16,
            Some(Feature::TrueIntegers),
            &[PackSnorm2x16, PackUnorm2x16, UnpackSnorm2x16, UnpackUnorm2x16],
        ),
        (Feature::Packing16, Some(Feature::BitCasts), &[PackHalf2x16, UnpackHalf2x16]),
    ]
};

/// The least number of texture units that OpenGL 4 guarantees. glslang holds image units to it too.
const TEXTURE_UNITS: u32 = 80;

pub(crate) fn subgroups(version: Version, options: &Options) -> Subgroups {
    let has = |feature| version.has(feature, options);
    match () {
        _ if has(Feature::Subgroups) => Subgroups::All,
        _ if has(Feature::NvBallot) && has(Feature::NvShuffle) => Subgroups::Ballots { shuffles: true, sums: false },
        _ if has(Feature::ArbBallot) => Subgroups::Ballots { shuffles: false, sums: has(Feature::AmdBallot) },
        _ => Subgroups::All,
    }
}

/// The capabilities for keeping arrays of arrays through an extension. The extension is worth using only where
/// flattening would change a name that a host sees.
fn for_nested_arrays(module: &Module, version: Version, options: &Options) -> Capabilities {
    let shows_one = |global: &Global| {
        !matches!(global.class, StorageClass::Private | StorageClass::Workgroup)
            && global.attributes.builtin.is_none()
            && module.types.traits(global.ty).contains(Traits::NESTED_ARRAY)
    };
    let keeps_them = module.traits.contains(Traits::NESTED_ARRAY)
        && !options.flattened_arrays
        && !version.is_es()
        && version.has(Feature::NestedInterfaceArrays, options)
        && module.globals.iter().any(shows_one);
    match keeps_them {
        true if options.follows(Policies::AGGREGATE_VARYINGS) => {
            Capabilities::NESTED_ARRAYS | Capabilities::NESTED_VARYINGS
        }
        true => Capabilities::NESTED_ARRAYS,
        false => Capabilities::empty(),
    }
}

static FROM_TABLES: PerVersion<(Capabilities, OpSet)> = [const { [const { OnceLock::new() }; _] }; _];

/// The capabilities and the emulated operations that the tables above give.
fn from_tables(has: impl Fn(Feature) -> bool) -> (Capabilities, OpSet) {
    let capabilities = CAPABILITIES.iter().filter(|&&(feature, _)| has(feature));
    let emulations = EMULATIONS.iter().filter(|&&(feature, basis, _)| !has(feature) && basis.is_none_or(&has));
    (
        capabilities.fold(Capabilities::OF_EVERY_GLSL, |all, &(_, more)| all | more),
        emulations.fold(EMULATED, |all, (_, _, more)| all.with(more)),
    )
}

pub(crate) fn of(module: &Module, version: Version, options: &Options) -> Profile {
    use ResourceKind::*;
    let has = |feature| version.has(feature, options);
    let (mut capabilities, emulated) = version.remember(&FROM_TABLES, options, || from_tables(has));
    capabilities.set(Capabilities::FULL_PRECISION, !version.is_es());
    if has(Feature::ArbBallot) && has(Feature::Int64) {
        capabilities |= Capabilities::FIRST_LANE;
    }
    capabilities |= for_nested_arrays(module, version, options);
    let narrow = [(Feature::Int8, Traits::INT8), (Feature::Int16, Traits::INT16), (Feature::Float16, Traits::FLOAT16)];
    let mut widened: Traits =
        narrow.into_iter().filter(|&(feature, _)| !has(feature)).map(|(_, traits)| traits).collect();
    widened.set(Traits::INT64, !has(Feature::Int64) && has(Feature::TrueIntegers));
    // An extension for storage buffers is relied on only where an option lists it, or where no texture would do.
    let has_blocks = version.has_in_core(Feature::StorageBuffers)
        || (has(Feature::StorageBuffers) && options.allowed_extensions.is_some());
    let mut policies = Policies::BOTTOM_UP_ROWS | Policies::INDEXED_BASE_VERTEX | Policies::IMPLICIT_VERTEX_BLOCK;
    policies.set(Policies::STORAGE_IN_TEXTURES, !has_blocks);
    let builtin_type: fn(BuiltIn) -> Option<Type> = |builtin| Some(builtins::describe(builtin)?.ty);
    let possible = |form| match form {
        UniformBlocks::Blocks if !has(Feature::UniformBlocks) => UniformBlocks::Loose,
        chosen => chosen,
    };
    let uniform_blocks = possible(options.uniform_blocks);
    let push_constants = match uniform_blocks {
        _ if let Some(chosen) = options.push_constants => possible(chosen),
        chosen if chosen == UniformBlocks::Flat || !options.follows(Policies::LOOSE_PUSH_CONSTANTS) => chosen,
        _ if options.follows(Policies::PUSH_CONSTANT_BLOCK) && has(Feature::UniformBlocks) => UniformBlocks::Blocks,
        _ => UniformBlocks::Loose,
    };
    let opengl = Profile {
        api: Api::OpenGl,
        capabilities: capabilities | ONLY_OPENGL,
        workarounds: OF_MESA
            | Workarounds::MESA_COMPARISONS
            | Workarounds::MESA_ALIASED_LOADS
            | Workarounds::MESA_SUNK_LOADS
            | Workarounds::MESA_STALE_COPIES
            | Workarounds::MESA_LATE_BREAKS
            | Workarounds::MESA_WIDE_PRODUCTS
            | if version.is_es() { OF_MESA_ES } else { Workarounds::empty() },
        policies,
        samplers: Samplers::Combined,
        image_calls: ImageCalls::Functions,
        subgroups: subgroups(version, options),
        uniform_blocks,
        push_constants,
        max_uniform_bytes: u64::MAX,
        // Browsers take a syntax tree of 256 levels, in which an `if` has two.
        max_nesting: if version.is_web() { 90 } else { u32::MAX },
        emulated,
        emulated_for_doubles: OpSet::default(),
        widened,
        lacking: Traits::COOPERATIVE | Traits::QUERY | Traits::OPAQUE | Traits::VERBATIM,
        uniform_packings: &[Packing::Std140],
        storage_packings: &[Packing::Std430, Packing::Std140],
        push_packings: if has(Feature::UniformBlocks) { &[Packing::Std140] } else { &[] },
        constant_indexed: match (has(Feature::ResourceIndices), version.is_es()) {
            (false, _) => {
                &[StorageBuffer, StorageImage, UniformBuffer, Texture, Sampler, CombinedSampler, SubpassInput]
            }
            (true, true) => &[StorageBuffer, StorageImage],
            (true, false) => &[],
        },
        slot_limits: [u32::MAX, TEXTURE_UNITS, u32::MAX, u32::MAX, TEXTURE_UNITS],
        sure_slots: if version.is_es() { [12, 16, 16, 4, 4] } else { [12, 16, 16, 8, 8] },
        vertex_samplers: u32::MAX,
        builtin_type,
    };
    if version != Version::Vulkan {
        return opengl;
    }
    let has_scalar = has(Feature::ScalarLayout);
    let storage_packings: &[Packing] =
        if has_scalar { &[Packing::Std430, Packing::Std140, Packing::Scalar] } else { opengl.storage_packings };
    Profile {
        api: Api::Vulkan,
        capabilities: capabilities | ONLY_VULKAN,
        workarounds: OF_MESA,
        policies: Policies::empty(),
        samplers: Samplers::AsDeclared,
        lacking: Traits::empty(),
        uniform_blocks: UniformBlocks::Blocks,
        push_constants: UniformBlocks::Blocks,
        uniform_packings: if has_scalar {
            &[Packing::Std140, Packing::Std430, Packing::Scalar]
        } else {
            opengl.uniform_packings
        },
        storage_packings,
        push_packings: storage_packings,
        ..opengl
    }
}
