//! What lowering may leave in a module, for each shader model.

use spvx_analysis::layout::Packing;
use spvx_ir::{Op, OpSet, ResourceKind, Traits};
use spvx_lower::target::{
    Api, Capabilities, ImageCalls, Options, Policies, Profile, Samplers, Subgroups, UniformBlocks, Workarounds,
};

use crate::features::Feature;
use crate::system_values;

const EMULATED: OpSet = {
    use Op::*;
    OpSet::of(&[
        SMod,
        FMod,
        FRem,
        Asinh,
        Acosh,
        Atanh,
        Ldexp,
        Frexp,
        FaceForward,
        OuterProduct,
        MatrixInverse,
        QuantizeToF16,
    ])
    // FXC and DXC both assume that the most negative integer is never negated, so their `abs` is not used.
    .with(&[SAbs])
    .with(&[BitFieldInsert, BitFieldSExtract, BitFieldUExtract, MulExtended, FwidthFine, FwidthCoarse, NClamp])
    .with(&[PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16])
    .with(&[UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16])
};

/// The operations that are built from others for doubles, since their intrinsics would narrow a double to a float.
const EMULATED_FOR_DOUBLES: OpSet =
    OpSet::of(&[Op::IsNan, Op::IsInf, Op::Trunc, Op::Floor, Op::Ceil, Op::Fract, Op::Round, Op::RoundEven, Op::Dot])
        .with(&[Op::Cross, Op::Determinant, Op::Reflect, Op::Refract, Op::SmoothStep, Op::Modf])
        .with(&[Op::Sqrt, Op::InverseSqrt, Op::Length, Op::Distance, Op::Normalize, Op::FMix, Op::Step]);

const EVERY_MODEL: Capabilities = Capabilities::of(&[
    Capabilities::CONTROL_HINTS,
    Capabilities::OWN_ARRAY_READS,
    Capabilities::MASKED_SHIFTS,
    Capabilities::DEMOTE,
    Capabilities::IMAGES_1D,
    Capabilities::BUFFER_IMAGES,
    Capabilities::STORAGE_IMAGES,
    Capabilities::EXTENDED_FORMATS,
    Capabilities::VARIABLE_GATHER_OFFSETS,
    Capabilities::FRAGMENT_LEVELS,
    Capabilities::MEMBER_OFFSETS,
    Capabilities::INNER_MATRIX_ORDER,
    Capabilities::VECTOR_LOGIC,
    Capabilities::FULL_PRECISION,
    Capabilities::SPECIALIZED_COPIES,
    Capabilities::ARRAY_VALUES,
    Capabilities::NESTED_ARRAYS,
    Capabilities::NON_SQUARE_MATRICES,
    Capabilities::FLOAT_SELECT,
    Capabilities::INTEGER_SELECT,
    Capabilities::INVARIANT_VARYINGS,
    Capabilities::PRECISE,
    Capabilities::FUSED_DOUBLES,
]);

const OF_DIRECT3D: Policies = Policies::of(&[
    Policies::PORTS_IN_SIGNATURE,
    Policies::VIEWS,
    Policies::BYTE_BUFFERS,
    Policies::UNIFORM_SHADER_RECORDS,
    Policies::DRAW_UNIFORM_INDICES,
    Policies::UNSIGNED_BIT_COUNTS,
]);

/// The workarounds that every model gets. They are for DXC, which can also compile source meant for an older model.
const OF_EITHER_COMPILER: Workarounds = Workarounds::of(&[
    Workarounds::HLSL_FOLDED_UNDEFINED,
    Workarounds::HLSL_BINDING_UNROLL,
    Workarounds::DXC_ORDERED_NOT_EQUAL,
    Workarounds::DXC_TRANSPOSED_INDEX,
    Workarounds::DXC_UNEMITTED_POSITION,
    Workarounds::DXC_MERGED_INTERPOLATIONS,
    Workarounds::DXC_FOLDED_NON_UNIFORM,
]);

/// The workarounds for the models that only DXC compiles. Its output may also run on Mesa, through Vulkan.
const OF_DXC: Workarounds =
    Workarounds::of(&[Workarounds::DXC_SHIFTED_DIVISORS, Workarounds::MESA_CONTINUE_IN_SWITCHES]);

const OF_FXC: Workarounds = Workarounds::of(&[
    Workarounds::FXC_BINDING_HINTS,
    Workarounds::FXC_CONTINUE_IN_SWITCH,
    Workarounds::FXC_NESTED_SWITCHES,
    Workarounds::FXC_ODD_SWITCHES,
    Workarounds::FXC_NESTED_RETURNS,
    Workarounds::FXC_UNROLLED_DERIVATIVES,
    Workarounds::FXC_DYNAMIC_STORES,
    Workarounds::FXC_DYNAMIC_LOADS,
    Workarounds::FXC_NARROW_ATTRIBUTES,
    Workarounds::FXC_COMPARISONS,
    Workarounds::FXC_SELF_COMPARISONS,
    Workarounds::FXC_NEGATIVE_ZERO,
    Workarounds::FXC_SELECT_IN_LENGTH,
    Workarounds::FXC_UNWRITTEN_SHARED_MEMORY,
    Workarounds::FXC_FRACTION_RANGE,
    Workarounds::FXC_NESTED_DISCARDS,
]);

const OF_FXC_FROM_MODEL_4: Workarounds = Workarounds::of(&[
    Workarounds::FXC_FOLDING,
    Workarounds::FXC_LOAD_ORDER,
    Workarounds::FXC_LOST_ZEROS,
    Workarounds::FXC_NEGATED_SIDES,
    Workarounds::FXC_SHIFTED_MASKS,
    Workarounds::FXC_FOUND_ELEMENTS,
    Workarounds::FXC_OVERWRITES,
    Workarounds::FXC_STORE_RUNS,
    Workarounds::FXC_SHIFTED_FIELDS,
    Workarounds::FXC_STORE_BEFORE_EXIT,
    Workarounds::FXC_STORES_AROUND_JUMPS,
    Workarounds::FXC_VARYING_BARRIERS,
    Workarounds::FXC_DROPPED_BARRIERS,
    Workarounds::FXC_DROPPED_WAITS,
    Workarounds::FXC_COMMON_STORES,
    Workarounds::FXC_BOUNDED_UNDEFINED,
    Workarounds::FXC_NORMALIZED_TEXELS,
    Workarounds::FXC_ARRAY_COPIES,
    Workarounds::FXC_GUARDED_WRITES,
    Workarounds::FXC_DEEP_LOOPS,
    Workarounds::FXC_MIRRORED_COPIES,
    Workarounds::FXC_SELECTED_BITS,
    Workarounds::FXC_CERTAIN_JUMPS,
    Workarounds::FXC_TRUE_CONDITIONS,
]);

const OF_FXC_IN_MODEL_3: Workarounds = Workarounds::of(&[
    Workarounds::FXC_MODEL3_JUMPS,
    Workarounds::FXC_LOOP_BOOLEANS,
    Workarounds::FXC_PAIRS,
    Workarounds::FXC_FLOOR,
    Workarounds::FXC_NO_NAN,
    Workarounds::FXC_NEGATED_CONDITIONS,
    Workarounds::FXC_SATURATED_FRACTION,
    Workarounds::FXC_SIGNED_SUMS,
]);

const MAX_CBUFFER_BYTES: u64 = 1 << 16;

const CAPABILITIES: &[(Feature, Capabilities)] = &[
    (Feature::TrueIntegers, Capabilities::TRUE_INTEGERS.union(Capabilities::INTEGER_PORTS)),
    (Feature::Geometry, Capabilities::CAPTURE),
    (Feature::TexelFetch, Capabilities::LEVEL_COUNTS.union(Capabilities::SAMPLE_COUNTS)),
    (Feature::SystemValues, Capabilities::CLIP_DISTANCES),
    (Feature::SamplingOffsets, Capabilities::SAMPLING_OFFSETS),
    (Feature::Gather, Capabilities::GATHERS),
    (Feature::CubeArrays, Capabilities::CUBE_ARRAYS),
    (Feature::Multiview, Capabilities::MULTIVIEW),
    (Feature::Heaps, Capabilities::INDEXED_HEAPS),
    (Feature::BitCasts, Capabilities::BIT_CASTS),
    (Feature::GeneralLoops, Capabilities::GENERAL_LOOPS),
    (Feature::Switch, Capabilities::SWITCH),
    (Feature::TexelFetch, Capabilities::TEXEL_FETCH),
    (Feature::VertexIndex, Capabilities::VERTEX_INDEX.union(Capabilities::INSTANCE_INDEX)),
    (Feature::LargeSignatures, Capabilities::LARGE_SIGNATURES),
    (Feature::HelperLanes, Capabilities::HELPER_LANE_TEST),
    (Feature::Subnormals, Capabilities::SUBNORMAL_FLAG),
    (Feature::StartLocations, Capabilities::START_LOCATIONS),
    (Feature::ChannelGathers, Capabilities::CHANNEL_GATHERS),
    (Feature::ComparisonLevel, Capabilities::COMPARISON_LEVELS),
    (Feature::ComparisonGradients, Capabilities::COMPARISON_GRADIENTS),
    (Feature::Spaces, Capabilities::SPACES),
    (Feature::UnboundedArrays, Capabilities::UNBOUNDED_ARRAYS),
    (Feature::ResourceIndices, Capabilities::NON_UNIFORM_INDICES),
    (Feature::WaveMatch, Capabilities::PARTITIONS),
    (Feature::FloatExchange, Capabilities::FLOAT_EXCHANGE),
    (Feature::IntegerSampling, Capabilities::INTEGER_SAMPLING),
];

/// Each row is a feature, another that emulation builds on if it needs one, and the operations that are emulated where
/// the first feature is missing.
const EMULATIONS: &[(Feature, Option<Feature>, &[Op])] = {
    use Op::*;
    &[
        (Feature::TrueIntegers, None, &[Not, BitwiseAnd, BitwiseOr, BitwiseXor, Round, RoundEven]),
        (Feature::TrueIntegers, None, &[ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic]),
        (Feature::TrueIntegers, None, &[SDiv, UDiv, SRem, UMod]),
        (Feature::FineDerivatives, None, &[DPdxFine, DPdyFine]),
        (Feature::CoarseDerivatives, None, &[DPdxCoarse, DPdyCoarse]),
        (Feature::BitFunctions, Some(Feature::TrueIntegers), &[BitCount, BitReverse, FindILsb, FindUMsb, FindSMsb]),
    ]
};

pub(crate) fn of(model: u8, options: &Options) -> Profile {
    use ResourceKind::*;
    let has = |feature: Feature| feature.is_in(model);
    let (is_fxc, is_direct3d9) = (crate::is_fxc(model), !has(Feature::SystemValues));
    let features = CAPABILITIES.iter().filter(|&&(feature, _)| has(feature));
    let mut capabilities = features.fold(EVERY_MODEL, |all, &(_, more)| all | more);
    capabilities |= if is_fxc { Capabilities::SIGNED_WRAP } else { Capabilities::SWITCH_FALLTHROUGH };
    capabilities |= if is_direct3d9 {
        Capabilities::POINT_SIZE | Capabilities::ANY_UNIFORM_INDEX
    } else {
        Capabilities::SPECIFIED_FLOATS
    };
    let mut of_compiler = match (is_fxc, is_direct3d9) {
        (true, true) => OF_FXC | OF_FXC_IN_MODEL_3,
        (true, false) => OF_FXC | OF_FXC_FROM_MODEL_4,
        (false, _) => OF_DXC,
    };
    of_compiler.set(Workarounds::FXC_STORAGE_GRADIENTS, !has(Feature::StorageGradients));
    let of_version =
        if is_direct3d9 { Policies::MODEL3_PORTS | Policies::FLOAT_INTEGERS } else { Policies::LINK_BY_REGISTER };
    // FXC folds `isnan` and `isinf` of an input or a uniform to false.
    let emulated = if is_fxc { EMULATED.with(&[Op::IsNan, Op::IsInf]) } else { EMULATED };
    let emulations = EMULATIONS.iter().filter(|&&(feature, basis, _)| !has(feature) && basis.is_none_or(has));
    let uniform_blocks = match options.uniform_blocks {
        UniformBlocks::Flat if options.follows(Policies::TYPED_FLAT_BLOCKS) => UniformBlocks::Flat,
        _ if has(Feature::ConstantBuffers) => UniformBlocks::Blocks,
        _ => UniformBlocks::Loose,
    };
    let has_16_bits = has(Feature::Types16) && !options.follows(Policies::NO_16_BIT_TYPES);
    let mut widened = if has_16_bits { Traits::INT8 } else { Traits::INT8 | Traits::INT16 | Traits::FLOAT16 };
    widened.set(Traits::INT64, !has(Feature::Int64) && has(Feature::TrueIntegers));
    Profile {
        api: Api::Direct3D,
        capabilities,
        workarounds: OF_EITHER_COMPILER | of_compiler,
        policies: OF_DIRECT3D | of_version,
        samplers: if has(Feature::SeparateSamplers) { Samplers::Separate } else { Samplers::Combined },
        image_calls: if is_direct3d9 { ImageCalls::Model3 } else { ImageCalls::Methods },
        subgroups: Subgroups::Waves,
        uniform_blocks,
        push_constants: uniform_blocks,
        max_uniform_bytes: if has(Feature::ConstantBuffers) { MAX_CBUFFER_BYTES } else { u64::MAX },
        // FXC takes 24 or 64 levels, and DXC 256.
        max_nesting: if is_direct3d9 {
            22
        } else if is_fxc {
            62
        } else {
            240
        },
        // Feature level 11.0 has 8 `u` registers, and 11.1 has 64.
        sure_slots: [14, 128, 16, 8, 0],
        vertex_samplers: if is_direct3d9 { 4 } else { u32::MAX },

        emulated: emulations.fold(emulated, |all, (_, _, more)| all.with(more)),
        emulated_for_doubles: EMULATED_FOR_DOUBLES,
        widened,
        lacking: Traits::COOPERATIVE | Traits::VERBATIM,
        uniform_packings: &[Packing::Cbuffer],
        storage_packings: &[],
        push_packings: &[Packing::Cbuffer],
        constant_indexed: if has(Feature::ResourceIndices) {
            &[]
        } else if has(Feature::ConstantBuffers) {
            &[UniformBuffer, StorageBuffer, StorageImage, Texture, Sampler, CombinedSampler, SubpassInput]
        } else {
            &[Texture, Sampler, CombinedSampler, SubpassInput]
        },
        slot_limits: match () {
            _ if has(Feature::Spaces) => [u32::MAX; 5],
            _ if has(Feature::SeparateSamplers) => [14, 128, 16, 64, 0],
            // A uniform buffer becomes plain uniforms, which take no slot.
            _ => [u32::MAX, 0, 16, 64, 0],
        },
        builtin_type: if has(Feature::SystemValues) {
            |builtin| Some(system_values::modern(builtin)?.ty)
        } else {
            |builtin| Some(system_values::legacy(builtin)?.ty)
        },
    }
}
