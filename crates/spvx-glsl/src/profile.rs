//! What lowering may leave in a module, going by the features that the target has.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::Packing;
use spvx_ir::{Global, Module, Op, OpSet, ResourceKind, Traits, Type};
use spvx_lower::{Abilities, Api, Options, Profile, Subgroups, UniformBlocks};

use crate::features::Feature;
use crate::{Version, builtins};

const EVERY_VERSION: Abilities = Abilities::WITHOUT_FXC_FAULTS
    .union(Abilities::SHORT_CIRCUIT)
    .union(Abilities::ENDLESS_LOOPS)
    .union(Abilities::GRADIENTS_OF_STORAGE)
    .union(Abilities::SHIFTED_DIVISORS)
    .union(Abilities::SIGNED_WRAP);

const ABILITIES: &[(Feature, Abilities)] = &[
    (Feature::Switch, Abilities::SWITCH.union(Abilities::SWITCH_FALLTHROUGH)),
    (Feature::GeneralLoops, Abilities::GENERAL_LOOPS),
    (Feature::ArrayValues, Abilities::ARRAY_VALUES.union(Abilities::ARRAY_RESULTS)),
    (Feature::NestedArrays, Abilities::NESTED_ARRAYS),
    (Feature::NonSquareMatrices, Abilities::NON_SQUARE_MATRICES),
    (Feature::TrueIntegers, Abilities::TRUE_INTEGERS),
    (Feature::BitCasts, Abilities::BIT_CASTS),
    (Feature::CommonFunctions, Abilities::FLOAT_SELECT),
    (Feature::IntegerMix, Abilities::INTEGER_SELECT),
    (Feature::VertexIndex, Abilities::VERTEX_INDEX),
    (Feature::InstanceIndex, Abilities::INSTANCE_INDEX),
    (Feature::DrawParameters, Abilities::DRAW_PARAMETERS),
    (Feature::TexelFetch, Abilities::TEXEL_FETCH),
    (Feature::Images1D, Abilities::IMAGES_1D),
    (Feature::IoBlocks, Abilities::IO_BLOCKS),
    (
        Feature::Components,
        Abilities::PACKED_INTERFACE.union(Abilities::NESTED_INTERFACE).union(Abilities::NESTED_VARYINGS),
    ),
    (Feature::MemberOffsets, Abilities::MEMBER_OFFSETS),
    (Feature::Demote, Abilities::DEMOTE),
    (Feature::NonUniform, Abilities::NON_UNIFORM_INDICES.union(Abilities::UNBOUNDED_ARRAYS)),
    (Feature::Precise, Abilities::PRECISE),
    (Feature::ShadowArrayOffset, Abilities::SHADOW_ARRAY_OFFSETS),
    (Feature::Printf, Abilities::PRINTF),
    (Feature::SpirvIntrinsics, Abilities::SPIRV_INTRINSICS),
    (Feature::InvariantVaryings, Abilities::INVARIANT_VARYINGS),
];

/// `%` is undefined for negative operands.
const EMULATED: OpSet = {
    use Op::*;
    OpSet::of(&[SRem, SMod, FRem, NMin, NMax, NClamp, QuantizeToF16, HalfBits, HalfValue])
};

/// The operations that are built from others where a feature is missing, if the second feature is there to build on.
const EMULATIONS: &[(Feature, Option<Feature>, &[Op])] = {
    use Op::*;
    &[
        (Feature::CoarseDerivatives, None, &[DPdxCoarse, DPdyCoarse, FwidthCoarse]),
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
            Some(Feature::BitOperators),
            &[BitFieldInsert, BitFieldSExtract, BitFieldUExtract, MulExtended],
        ),
        (Feature::BitFunctions, Some(Feature::BitOperators), &[BitCount, BitReverse, FindILsb, FindUMsb, FindSMsb]),
        (
            Feature::BitFunctions,
            Some(Feature::BitOperators),
            &[PackSnorm4x8, PackUnorm4x8, UnpackSnorm4x8, UnpackUnorm4x8],
        ),
        (
            Feature::Packing16,
            Some(Feature::BitOperators),
            &[PackSnorm2x16, PackUnorm2x16, UnpackSnorm2x16, UnpackUnorm2x16],
        ),
        (Feature::Packing16, Some(Feature::BitCasts), &[PackHalf2x16, UnpackHalf2x16]),
    ]
};

/// The least number of texture units that OpenGL 4 guarantees.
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

/// Flattening changes the names that a host sees. Only that is worth an extension.
pub(crate) fn for_nested_arrays(module: &Module, version: Version, options: &Options) -> Abilities {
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
        true if options.follows_cross() => Abilities::NESTED_ARRAYS | Abilities::NESTED_VARYINGS,
        true => Abilities::NESTED_ARRAYS,
        false => Abilities::empty(),
    }
}

pub(crate) fn of(version: Version, options: &Options) -> Profile {
    use ResourceKind::*;
    let has = |feature| version.has(feature, options);
    let mut abilities =
        ABILITIES.iter().filter(|&&(feature, _)| has(feature)).fold(EVERY_VERSION, |all, &(_, more)| all | more);
    abilities.set(Abilities::FULL_PRECISION, !version.is_es());
    let emulations = EMULATIONS.iter().filter(|&&(feature, basis, _)| !has(feature) && basis.is_none_or(has));
    let narrow = [(Feature::Int8, Traits::INT8), (Feature::Int16, Traits::INT16), (Feature::Float16, Traits::FLOAT16)];
    let builtin_type: fn(BuiltIn) -> Option<Type> = |builtin| Some(builtins::describe(builtin)?.ty);
    let opengl = Profile {
        api: Api::OpenGl,
        abilities: abilities | Abilities::SPECIALIZED_COPIES,
        subgroups: subgroups(version, options),
        uniform_blocks: match options.uniform_blocks {
            UniformBlocks::Blocks if !has(Feature::UniformBlocks) => UniformBlocks::Loose,
            chosen => chosen,
        },
        emulated: emulations.fold(EMULATED, |all, (_, _, more)| all.with(more)),
        emulated_for_doubles: OpSet::default(),
        widened: narrow.into_iter().filter(|&(feature, _)| !has(feature)).map(|(_, traits)| traits).collect(),
        lacking: Traits::COOPERATIVE | Traits::QUERY | Traits::OPAQUE,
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
        slot_limits: [u32::MAX, TEXTURE_UNITS, u32::MAX, u32::MAX, u32::MAX],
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
        abilities: abilities | Abilities::TERMINATING_DISCARD | Abilities::SPACES,
        lacking: Traits::empty(),
        uniform_blocks: UniformBlocks::Blocks,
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
