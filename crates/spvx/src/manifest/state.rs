//! The state in which a target differs from Vulkan, and that no source can set.

use spirv::{BuiltIn, Dim, StorageClass};
use spvx_ir::{Module, Qualifiers, Stage};
use spvx_lower::{Api, Fixups, Options, Program};

use crate::Target;

/// Something that the host has to set, besides the state that the pipeline has on Vulkan, to draw what Vulkan draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum HostState {
    /// Triangles wind the other way: the front face is clockwise where it is counter-clockwise on Vulkan.
    OppositeFrontFace,
    /// Row `y` of Vulkan's framebuffer is row `height - 1 - y` of this one, for viewports, scissors and reading back.
    MirroredRows,
    /// Depth is clipped to 0..1, which takes `glClipControl` with `GL_ZERO_TO_ONE`.
    ZeroToOneDepth,
    /// A flat varying comes from the first vertex, which takes `glProvokingVertex` or indices in another order.
    FirstProvokingVertex,
    /// The shader sets the size of points, which takes `glEnable(GL_PROGRAM_POINT_SIZE)`.
    ProgramPointSize,
    /// Cube maps are filtered across faces, which takes `glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS)`.
    SeamlessCubeMaps,
}

/// A set of [`HostState`] that needs no allocation.
#[derive(Clone, Copy)]
pub(crate) struct HostStates([Option<HostState>; 6]);

impl HostStates {
    pub fn of(module: &Module, program: &Program, target: Target, options: &Options) -> Self {
        let (api, stage, fixups) = (program.slots.api, program.entry.stage, options.fixups);
        let (is_opengl, is_desktop) = (api == Api::OpenGl, target.is_desktop_glsl());
        let places_vertices = options.feeds_rasterizer(stage);
        let is_mirrored = fixups.contains(Fixups::FLIP_Y) != (api == Api::Direct3D);
        let depth = fixups & (Fixups::SIGNED_DEPTH | Fixups::UNSIGNED_DEPTH);
        let ports = |class| {
            let all = program.ports.iter().filter_map(|&port| module.global(port));
            all.filter(move |port| port.class == class)
        };
        let has_flat_input = || {
            let mut varyings = ports(StorageClass::Input).filter(|port| port.attributes.builtin.is_none());
            varyings.any(|port| port.attributes.has(Qualifiers::FLAT))
        };
        let sets_size = || ports(StorageClass::Output).any(|port| port.attributes.builtin == Some(BuiltIn::PointSize));
        let mut images = program.resources.iter().filter_map(|resource| resource.image);
        Self([
            // OpenGL takes row 0 for the bottom one when it decides which way a triangle winds.
            (places_vertices && is_mirrored != is_opengl).then_some(HostState::OppositeFrontFace),
            (places_vertices && is_mirrored).then_some(HostState::MirroredRows),
            (places_vertices && is_opengl && depth != Fixups::SIGNED_DEPTH).then_some(HostState::ZeroToOneDepth),
            (is_opengl && stage == Stage::Fragment && has_flat_input()).then_some(HostState::FirstProvokingVertex),
            (is_desktop && places_vertices && sets_size()).then_some(HostState::ProgramPointSize),
            (is_desktop && images.any(|image| image.dim == Dim::DimCube && !image.storage))
                .then_some(HostState::SeamlessCubeMaps),
        ])
    }

    pub fn to_vec(self) -> Vec<HostState> {
        self.0.into_iter().flatten().collect()
    }
}
