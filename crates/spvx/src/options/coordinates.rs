//! The changes of coordinates that the options stand for.

use spvx_lower::target::Fixups;

use super::choices::{Fixup, Surface};
use crate::target::Target;

impl Fixup {
    pub(super) fn lowered(self) -> Fixups {
        match self {
            Self::FlipY => Fixups::FLIP_Y,
            Self::SignedDepth => Fixups::SIGNED_DEPTH,
            Self::UnsignedDepth => Fixups::UNSIGNED_DEPTH,
            Self::FlipFragmentY => Fixups::FLIP_FRAGMENT_Y,
            Self::FlipPointCoord => Fixups::FLIP_POINT_COORD,
            Self::FlipFacing => Fixups::FLIP_FACING,
            Self::FlipTessellation => Fixups::FLIP_TESSELLATION,
        }
    }
}

impl Surface {
    /// The fix-ups with which `target` draws on this surface what Vulkan draws.
    pub(super) fn fixups(self, target: Target) -> Fixups {
        // Mapping depth to -1..1 loses the small values that reversed depth relies on, so it stays 0..1 where the host
        // has `glClipControl`.
        let depth = if target.has_clip_control() { Fixups::empty() } else { Fixups::SIGNED_DEPTH };
        let opengl = depth | Fixups::FLIP_TESSELLATION;
        match self {
            _ if target.is_vulkan() => Fixups::empty(),
            _ if target.is_hlsl() => Fixups::FLIP_Y,
            Self::Window => opengl | Fixups::FLIP_Y | Fixups::FLIP_FRAGMENT_Y,
            Self::Texture => opengl | Fixups::FLIP_POINT_COORD,
        }
    }
}
