//! The options that change coordinate conventions.

use spvx_lower::target::Fixups;

use super::{Fixup, Options, Surface};

impl Options {
    /// Adds one change of coordinates. [`with_vulkan_coordinates`](Self::with_vulkan_coordinates) picks those that
    /// belong together.
    pub fn with_fixup(mut self, fixup: Fixup) -> Self {
        self.source.fixups |= match fixup {
            Fixup::FlipY => Fixups::FLIP_Y,
            Fixup::SignedDepth => Fixups::SIGNED_DEPTH,
            Fixup::UnsignedDepth => Fixups::UNSIGNED_DEPTH,
            Fixup::FlipFragmentY => Fixups::FLIP_FRAGMENT_Y,
            Fixup::FlipPointCoord => Fixups::FLIP_POINT_COORD,
            Fixup::FlipFacing => Fixups::FLIP_FACING,
            Fixup::FlipTessellation => Fixups::FLIP_TESSELLATION,
        };
        self
    }

    /// Adds the fix-ups with which the target draws to `surface` what Vulkan draws, once the host has set the
    /// manifest's [`HostState`](crate::HostState).
    pub fn with_vulkan_coordinates(mut self, surface: Surface) -> Self {
        // Taking depth to -1..1 loses the small values that reversed depth relies on. With `glClipControl` it can stay.
        let depth = if self.target.has_clip_control() { Fixups::empty() } else { Fixups::SIGNED_DEPTH };
        let opengl = depth | Fixups::FLIP_TESSELLATION;
        self.source.fixups |= match surface {
            _ if self.target.is_vulkan() => Fixups::empty(),
            _ if self.target.is_hlsl() => Fixups::FLIP_Y,
            Surface::Window => opengl | Fixups::FLIP_Y | Fixups::FLIP_FRAGMENT_Y,
            Surface::Texture => opengl | Fixups::FLIP_POINT_COORD,
        };
        self
    }
}
