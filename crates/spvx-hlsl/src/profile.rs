//! What lowering may leave in a module, for each shader model.

use spvx_analysis::layout::Packing;
use spvx_ir::{Op, OpSet, ResourceKind, Traits};
use spvx_lower::{Abilities, Api, Profile, Subgroups, UniformBlocks};

use crate::signature;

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
    .with(&[BitFieldInsert, BitFieldSExtract, BitFieldUExtract, MulExtended, FwidthFine, FwidthCoarse, NClamp])
    .with(&[PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16])
    .with(&[UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16])
};

/// The intrinsics would narrow a double to a float.
const EMULATED_FOR_DOUBLES: OpSet =
    OpSet::of(&[Op::IsNan, Op::IsInf, Op::Trunc, Op::Floor, Op::Ceil, Op::Fract, Op::Round, Op::RoundEven, Op::Dot])
        .with(&[Op::Sqrt, Op::InverseSqrt, Op::Length, Op::Distance, Op::Normalize, Op::FMix, Op::Step]);

pub(crate) fn of(model: u8) -> Profile {
    use ResourceKind::*;
    let mut abilities = Abilities::MODERN
        | Abilities::DEMOTE
        | Abilities::IMAGES_1D
        | Abilities::MEMBER_OFFSETS
        | Abilities::VECTOR_LOGIC
        | Abilities::FULL_PRECISION
        | Abilities::SPECIALIZED_COPIES;
    let emulated = if model < 60 {
        abilities |= Abilities::SIGNED_WRAP;
        // FXC folds these to false on inputs and uniforms.
        EMULATED.with(&[Op::IsNan, Op::IsInf])
    } else {
        abilities |= Abilities::LENIENT
            | Abilities::SWITCH_FALLTHROUGH
            | Abilities::CONTINUE_IN_SWITCH
            | Abilities::DYNAMIC_PART_STORES
            | Abilities::NEGATED_COMPARISONS;
        // DXC assumes that the least integer is never negated.
        EMULATED.with(&[Op::SAbs])
    };
    if model >= 51 {
        abilities |= Abilities::SPACES
            | Abilities::UNBOUNDED_ARRAYS
            | Abilities::UNIFORM_BUFFER_ARRAYS
            | Abilities::NON_UNIFORM_INDICES;
    }
    Profile {
        api: Api::Direct3D,
        abilities,
        subgroups: Subgroups::Waves,
        uniform_blocks: UniformBlocks::Blocks,
        emulated,
        emulated_for_doubles: EMULATED_FOR_DOUBLES,
        widened: if model >= 62 { Traits::INT8 } else { Traits::INT8 | Traits::INT16 | Traits::FLOAT16 },
        lacking: Traits::COOPERATIVE | Traits::QUERY | Traits::OPAQUE,
        uniform_packings: &[Packing::Cbuffer],
        storage_packings: &[],
        push_packings: &[Packing::Cbuffer],
        constant_indexed: if model >= 51 {
            &[]
        } else {
            &[StorageBuffer, StorageImage, Texture, Sampler, CombinedSampler, SubpassInput]
        },
        slot_limits: if model >= 51 { [u32::MAX; 5] } else { [14, 128, 16, 64, 0] },
        builtin_type: |builtin| Some(signature::system_value(builtin)?.ty),
    }
}
