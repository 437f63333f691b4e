//! What lowering may leave in a module, for each version.

use spirv::BuiltIn;
use spvx_analysis::layout::Packing;
use spvx_ir::{Op, OpSet, ResourceKind, Traits, Type};
use spvx_lower::{Abilities, Api, Profile};

use crate::{Version, builtins};

const ABILITIES: Abilities = Abilities::SWITCH_FALLTHROUGH
    .union(Abilities::CONTINUE_IN_SWITCH)
    .union(Abilities::SHORT_CIRCUIT)
    .union(Abilities::ENDLESS_LOOPS)
    .union(Abilities::ARRAY_RESULTS)
    .union(Abilities::DYNAMIC_PART_STORES)
    .union(Abilities::SIGNED_WRAP)
    .union(Abilities::NEGATED_COMPARISONS)
    .union(Abilities::SUBGROUP_LIBRARY)
    .union(Abilities::LENIENT)
    .union(Abilities::SPECIALIZED_COPIES)
    .union(Abilities::UNIFORM_BUFFER_ARRAYS);

const DESKTOP: Abilities = Abilities::IMAGES_1D
    .union(Abilities::FULL_PRECISION)
    .union(Abilities::PACKED_INTERFACE)
    .union(Abilities::DRAW_PARAMETERS)
    .union(Abilities::MEMBER_OFFSETS);

/// `%` is undefined for negative operands.
const EMULATED: OpSet = OpSet::of(&[
    Op::SRem,
    Op::SMod,
    Op::FRem,
    Op::NMin,
    Op::NMax,
    Op::NClamp,
    Op::QuantizeToF16,
    Op::HalfBits,
    Op::HalfValue,
]);

/// The least number of texture units that OpenGL 4 guarantees.
const TEXTURE_UNITS: u32 = 80;

pub(crate) fn of(version: Version) -> Profile {
    let builtin_type: fn(BuiltIn) -> Option<Type> = |builtin| Some(builtins::describe(builtin, false)?.ty);
    let opengl = Profile {
        api: Api::OpenGl,
        abilities: ABILITIES | DESKTOP,
        emulated: EMULATED,
        emulated_for_doubles: OpSet::default(),
        widened: Traits::INT8 | Traits::INT16 | Traits::FLOAT16,
        uniform_packings: &[Packing::Std140],
        storage_packings: &[Packing::Std430, Packing::Std140],
        push_packings: &[Packing::Std140],
        constant_indexed: &[],
        slot_limits: [u32::MAX, TEXTURE_UNITS, u32::MAX, u32::MAX, u32::MAX],
        builtin_type,
    };
    use ResourceKind::*;
    match version {
        Version::Desktop(_) => opengl,
        Version::Es(number) => Profile {
            abilities: ABILITIES,
            emulated: EMULATED.with(&[Op::DPdxCoarse, Op::DPdyCoarse, Op::FwidthCoarse]).with(if number < 320 {
                &[Op::Fma]
            } else {
                &[]
            }),
            constant_indexed: if number < 320 {
                &[StorageBuffer, StorageImage, UniformBuffer, Texture, Sampler, CombinedSampler, SubpassInput]
            } else {
                &[StorageBuffer, StorageImage]
            },
            ..opengl
        },
        Version::Vulkan => Profile {
            api: Api::Vulkan,
            abilities: (opengl.abilities - Abilities::SPECIALIZED_COPIES)
                | Abilities::TERMINATING_DISCARD
                | Abilities::DEMOTE
                | Abilities::NON_UNIFORM_INDICES
                | Abilities::UNBOUNDED_ARRAYS
                | Abilities::SPACES,
            widened: Traits::empty(),
            uniform_packings: &[Packing::Std140, Packing::Std430, Packing::Scalar],
            storage_packings: &[Packing::Std430, Packing::Std140, Packing::Scalar],
            push_packings: &[Packing::Std430, Packing::Std140, Packing::Scalar],
            ..opengl
        },
    }
}
