//! What is known of every profile in a build without the feature `hlsl`.
//!
//! The questions that passes ask of a [`Target`](super::Target) go through these constants. Without the feature, those
//! that concern only Direct3D have a constant answer, and the compiler drops the code behind them.

use super::{Api, Capabilities, ImageCalls, Policies, Profile, Workarounds};

pub(super) const HAS_HLSL: bool = cfg!(feature = "hlsl");

pub(super) const SURE_CAPABILITIES: Capabilities =
    if HAS_HLSL { Capabilities::empty() } else { Capabilities::OF_EVERY_GLSL };
pub(super) const POSSIBLE_WORKAROUNDS: Workarounds = if HAS_HLSL { Workarounds::all() } else { OF_MESA };
pub(super) const POSSIBLE_POLICIES: Policies = if HAS_HLSL { Policies::all() } else { OF_DIRECT3D.complement() };

const OF_MESA: Workarounds = Workarounds::of(&[
    Workarounds::MESA_CONTINUE_IN_SWITCHES,
    Workarounds::MESA_COMPARISONS,
    Workarounds::MESA_ALIASED_LOADS,
    Workarounds::MESA_SUNK_LOADS,
    Workarounds::MESA_STALE_COPIES,
    Workarounds::MESA_LATE_BREAKS,
    Workarounds::MESA_WIDE_PRODUCTS,
    Workarounds::MESA_SHIFT_PRECISION,
    Workarounds::MESA_BIT_FIELD_PRECISION,
    Workarounds::MESA_RUNTIME_ARRAY_OFFSET,
]);

/// No option sets these.
const OF_DIRECT3D: Policies = Policies::of(&[
    Policies::PORTS_IN_SIGNATURE,
    Policies::LINK_BY_REGISTER,
    Policies::MODEL3_PORTS,
    Policies::VIEWS,
    Policies::BYTE_BUFFERS,
    Policies::UNIFORM_SHADER_RECORDS,
    Policies::DRAW_UNIFORM_INDICES,
    Policies::UNSIGNED_BIT_COUNTS,
    Policies::FLOAT_INTEGERS,
]);

impl Capabilities {
    pub const OF_EVERY_GLSL: Self = Self::of(&[
        Self::SHORT_CIRCUIT,
        Self::ENDLESS_LOOPS,
        Self::SIGNED_WRAP,
        Self::FLOAT_ATOMICS,
        Self::HELPER_LANE_ATOMICS,
        Self::INTERLOCKS,
        Self::STORAGE_CUBES,
        Self::FRAMEBUFFER_READS,
        Self::FORMATLESS_READS,
        Self::POINT_SIZE,
    ]);
}

impl Profile {
    /// Whether a build without the feature would give a wrong answer about this profile.
    pub fn needs_hlsl_feature(&self) -> bool {
        self.api == Api::Direct3D
            || self.image_calls != ImageCalls::Functions
            || !self.capabilities.contains(Capabilities::OF_EVERY_GLSL)
            || !OF_MESA.contains(self.workarounds)
            || self.policies.intersects(OF_DIRECT3D)
    }
}
