//! The state in which a target differs from Vulkan, and that no source can set.

use spirv::{BuiltIn, Dim, StorageClass};
use spvx_ir::{Module, Qualifiers, Stage};
use spvx_lower::interface::Program;
use spvx_lower::target::{Api, Fixups, Options};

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
    /// The shader clips by distances, which takes `glEnable(GL_CLIP_DISTANCE0 + i)` for each of the
    /// [manifest's](crate::Manifest::clip_distances).
    ClipDistances,
    /// The shader reads the coordinate within a point, which takes `glEnable(GL_POINT_SPRITE)`.
    PointSprites,
    /// Points are drawn as triangles, which have to be filled, with no culling and no depth bias.
    SpriteRasterization,
}

/// A set of [`HostState`] that needs no allocation.
#[derive(Clone, Copy)]
pub(crate) struct HostStates {
    all: [Option<HostState>; 9],
    pub clip_distances: u32,
}

impl HostStates {
    pub fn of(module: &Module, program: &Program, target: Target, options: &Options) -> Self {
        let (api, stage, fixups) = (program.slots.api, program.entry.stage, options.fixups);
        let (is_opengl, is_desktop) = (api == Api::OpenGl, target.is_desktop_glsl());
        let places_vertices = options.places_vertices(stage);
        let is_mirrored = fixups.contains(Fixups::FLIP_Y) != (api == Api::Direct3D);
        let depth = fixups & (Fixups::SIGNED_DEPTH | Fixups::UNSIGNED_DEPTH);
        let ports = |class| {
            let all = program.ports.iter().filter_map(|&port| module.global(port));
            all.filter(move |port| port.class == class)
        };
        let has_flat_input = || {
            let mut varyings = ports(StorageClass::Input).filter(|port| port.attributes.builtin.is_none());
            varyings.any(|port| {
                let members =
                    module.types.members(module.types.innermost(port.ty)).iter().map(|member| member.attributes);
                members.chain([port.attributes]).any(|own| own.has(Qualifiers::FLAT))
            })
        };
        let builtin = |class, builtin| ports(class).find(|port| port.attributes.builtin == Some(builtin));
        let sets_size = || builtin(StorageClass::Output, BuiltIn::PointSize).is_some();
        let distances = builtin(StorageClass::Output, BuiltIn::ClipDistance).filter(|_| is_opengl && places_vertices);
        let length = distances.and_then(|port| module.default_length(module.types.lengths(port.ty).last()?));
        let clip_distances = length.unwrap_or(0);
        let needs_sprites =
            target.predates_core_profile() && builtin(StorageClass::Input, BuiltIn::PointCoord).is_some();
        let mut images = program.resources.iter().filter_map(|resource| resource.image);
        let all = [
            // OpenGL takes row 0 for the bottom one when it decides which way a triangle winds.
            (places_vertices && is_mirrored != is_opengl).then_some(HostState::OppositeFrontFace),
            (places_vertices && is_mirrored).then_some(HostState::MirroredRows),
            (places_vertices && is_opengl && depth != Fixups::SIGNED_DEPTH).then_some(HostState::ZeroToOneDepth),
            (is_opengl && stage == Stage::Fragment && has_flat_input()).then_some(HostState::FirstProvokingVertex),
            (is_desktop && places_vertices && sets_size()).then_some(HostState::ProgramPointSize),
            (is_desktop && images.any(|image| image.dim == Dim::DimCube && !image.storage))
                .then_some(HostState::SeamlessCubeMaps),
            (clip_distances > 0).then_some(HostState::ClipDistances),
            needs_sprites.then_some(HostState::PointSprites),
            program.facts.makes_sprites.then_some(HostState::SpriteRasterization),
        ];
        Self { all, clip_distances }
    }

    pub fn to_vec(self) -> Vec<HostState> {
        self.all.into_iter().flatten().collect()
    }
}
