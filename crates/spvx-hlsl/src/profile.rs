//! What lowering may leave in a module, for each shader model.

use spvx_analysis::layout::Packing;
use spvx_ir::{Op, OpSet, ResourceKind, Traits};
use spvx_lower::{Abilities, Api, Profile, Subgroups, UniformBlocks};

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
    // Both compilers assume that the least integer is never negated.
    .with(&[SAbs])
    .with(&[BitFieldInsert, BitFieldSExtract, BitFieldUExtract, MulExtended, FwidthFine, FwidthCoarse, NClamp])
    .with(&[PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16])
    .with(&[UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16])
};

/// The intrinsics would narrow a double to a float.
const EMULATED_FOR_DOUBLES: OpSet =
    OpSet::of(&[Op::IsNan, Op::IsInf, Op::Trunc, Op::Floor, Op::Ceil, Op::Fract, Op::Round, Op::RoundEven, Op::Dot])
        .with(&[Op::Sqrt, Op::InverseSqrt, Op::Length, Op::Distance, Op::Normalize, Op::FMix, Op::Step]);

const EVERY_MODEL: Abilities = Abilities::DEMOTE
    .union(Abilities::IMAGES_1D)
    .union(Abilities::MEMBER_OFFSETS)
    .union(Abilities::VECTOR_LOGIC)
    .union(Abilities::FULL_PRECISION)
    .union(Abilities::SPECIALIZED_COPIES)
    .union(Abilities::ARRAY_VALUES)
    .union(Abilities::NESTED_ARRAYS)
    .union(Abilities::NON_SQUARE_MATRICES)
    .union(Abilities::FLOAT_SELECT)
    .union(Abilities::INTEGER_SELECT)
    .union(Abilities::INVARIANT_VARYINGS)
    .union(Abilities::PRECISE);

const OF_DXC: Abilities = Abilities::WITHOUT_FXC_FAULTS.union(Abilities::SWITCH_FALLTHROUGH);

const ABILITIES: &[(Feature, Abilities)] = &[
    (Feature::TrueIntegers, Abilities::TRUE_INTEGERS),
    (Feature::StorageGradients, Abilities::GRADIENTS_OF_STORAGE),
    (Feature::BitCasts, Abilities::BIT_CASTS),
    (Feature::GeneralLoops, Abilities::GENERAL_LOOPS),
    (Feature::Switch, Abilities::SWITCH),
    (Feature::TexelFetch, Abilities::TEXEL_FETCH),
    (Feature::VertexIndex, Abilities::VERTEX_INDEX.union(Abilities::INSTANCE_INDEX)),
    (Feature::LargeSignatures, Abilities::LARGE_SIGNATURES),
    (Feature::HelperLanes, Abilities::HELPER_LANE_TEST),
    (Feature::Subnormals, Abilities::SUBNORMAL_FLAG),
    (Feature::StartLocations, Abilities::START_LOCATIONS),
    (Feature::ChannelGathers, Abilities::CHANNEL_GATHERS),
    (Feature::Spaces, Abilities::SPACES),
    (Feature::UnboundedArrays, Abilities::UNBOUNDED_ARRAYS),
    (Feature::ResourceIndices, Abilities::NON_UNIFORM_INDICES),
    (Feature::FloatExchange, Abilities::FLOAT_EXCHANGE),
    (Feature::IntegerSampling, Abilities::INTEGER_SAMPLING),
];

/// The operations that are built from others where a feature is missing, if the second feature is there to build on.
const EMULATIONS: &[(Feature, Option<Feature>, &[Op])] = {
    use Op::*;
    &[
        (Feature::TrueIntegers, None, &[Not, BitwiseAnd, BitwiseOr, BitwiseXor, Round, RoundEven]),
        (Feature::TrueIntegers, None, &[ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic]),
        (Feature::TrueIntegers, None, &[SDiv, UDiv, SRem, UMod]),
        (Feature::CoarseDerivatives, None, &[DPdxCoarse, DPdyCoarse]),
        (Feature::BitFunctions, Some(Feature::TrueIntegers), &[BitCount, BitReverse, FindILsb, FindUMsb, FindSMsb]),
    ]
};

pub(crate) fn of(model: u8) -> Profile {
    use ResourceKind::*;
    let has = |feature: Feature| feature.is_in(model);
    let (of_compiler, emulated) = if crate::is_fxc(model) {
        // FXC folds these to false on inputs and uniforms.
        (Abilities::SIGNED_WRAP | Abilities::SHIFTED_DIVISORS, EMULATED.with(&[Op::IsNan, Op::IsInf]))
    } else {
        (OF_DXC, EMULATED)
    };
    let abilities = ABILITIES.iter().filter(|&&(feature, _)| has(feature));
    let emulations = EMULATIONS.iter().filter(|&&(feature, basis, _)| !has(feature) && basis.is_none_or(has));
    Profile {
        api: Api::Direct3D,
        abilities: abilities.fold(EVERY_MODEL | of_compiler, |all, &(_, more)| all | more),
        subgroups: Subgroups::Waves,
        uniform_blocks: if has(Feature::ConstantBuffers) { UniformBlocks::Blocks } else { UniformBlocks::Loose },
        emulated: emulations.fold(emulated, |all, (_, _, more)| all.with(more)),
        emulated_for_doubles: EMULATED_FOR_DOUBLES,
        widened: if has(Feature::Types16) { Traits::INT8 } else { Traits::INT8 | Traits::INT16 | Traits::FLOAT16 },
        lacking: Traits::COOPERATIVE,
        uniform_packings: &[Packing::Cbuffer],
        storage_packings: &[],
        push_packings: &[Packing::Cbuffer],
        constant_indexed: if has(Feature::ResourceIndices) {
            &[]
        } else {
            &[StorageBuffer, StorageImage, Texture, Sampler, CombinedSampler, SubpassInput]
        },
        slot_limits: match () {
            _ if has(Feature::Spaces) => [u32::MAX; 5],
            _ if has(Feature::SeparateSamplers) => [14, 128, 16, 64, 0],
            _ => [0, 0, 16, 64, 0],
        },
        builtin_type: if has(Feature::SystemValues) {
            |builtin| Some(system_values::modern(builtin)?.ty)
        } else {
            |builtin| Some(system_values::legacy(builtin)?.ty)
        },
    }
}
