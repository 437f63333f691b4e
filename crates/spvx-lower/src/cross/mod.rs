//! What a host that was written against SPIRV-Cross expects, and the switches of that tool, as running it shows them.

pub(crate) mod names;
pub(crate) mod rewrites;
mod words;

use spvx_ir::Traits;

use crate::{Api, Options, Profile, UniformBlocks};

bitflags::bitflags! {
    /// `spvx::CrossOption` describes each.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Cross: u32 {
        const INTERFACE = 1 << 0;
        const UNUSED_RESOURCES = 1 << 1;
        const PUSH_CONSTANT_BLOCK = 1 << 2;
        const INHERITED_BINDINGS = 1 << 3;
        const NO_420PACK = 1 << 4;
        const ZERO_BASES = 1 << 5;
        const DUMMY_SAMPLER = 1 << 6;
        const DECLARED_IMAGE_ACCESS = 1 << 7;
        const NONCOHERENT_FETCH = 1 << 8;
        const RELAXED_NAN = 1 << 9;
        const TEMPORARIES = 1 << 10;
        const NO_16_BIT_TYPES = 1 << 11;
        const COLUMN_SEMANTICS = 1 << 12;
        const AUTO_PUSH = 1 << 13;
        const AUTO_CBV = 1 << 14;
        const AUTO_SRV = 1 << 15;
        const AUTO_UAV = 1 << 16;
        const AUTO_SAMPLER = 1 << 17;
        const NO_POSITION = 1 << 18;
        const NO_POINT_SIZE = 1 << 19;
        const NO_CLIP_DISTANCE = 1 << 20;
        const NO_CULL_DISTANCE = 1 << 21;
    }
}

/// The profile that the options ask for, if it is not the target's own.
pub(crate) fn profile(own: &Profile, options: &Options) -> Option<Profile> {
    if options.cross.is_empty() || own.api != Api::Direct3D {
        return None;
    }
    let mut profile = own.clone();
    if options.cross.contains(Cross::NO_16_BIT_TYPES) {
        profile.widened |= Traits::INT16 | Traits::FLOAT16;
    }
    if options.follows_cross() && options.uniform_blocks == UniformBlocks::Flat {
        profile.uniform_blocks = UniformBlocks::Flat;
    }
    Some(profile)
}
