//! What a caller may choose about the source. The defaults change nothing.

use spirv::ExecutionMode;
use spvx_ir::Stage;

use super::{
    AddressMode, Attachment, Fixups, Neighbours, PixelLocal, Policies, Precision, TexelKind, Topology, UniformBlocks,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `None` leaves the choice to the target.
    pub allowed_extensions: Option<Vec<String>>,
    pub next_stage: Option<Stage>,
    pub uniform_blocks: UniformBlocks,
    pub io_blocks: bool,
    pub flattened_arrays: bool,
    pub separate_shader_objects: bool,
    pub zeroed_variables: bool,
    pub line_directives: bool,
    pub header_lines: Vec<String>,
    pub float_precision: Precision,
    pub int_precision: Precision,
    /// Sets and bindings.
    pub external_samplers: Vec<(u32, u32)>,
    /// By input attachment index.
    pub attachments: Vec<(u32, Attachment)>,
    pub pixel_local: Vec<PixelLocal>,
    pub view_count: Option<u32>,
    pub compact: bool,
    /// For the kinds of mode that a tessellation stage lacks.
    pub tessellation_modes: Vec<ExecutionMode>,
    /// How many control points a tessellation stage reads.
    pub patch_size: Option<u32>,
    /// What reaches the rasteriser, where the stage itself does not say.
    pub topology: Option<Topology>,
    /// The bytes of the payload of a ray-tracing shader that declares none.
    pub payload_size: Option<u32>,
    /// What the storage images of floats hold that have no format.
    pub image_format: Option<TexelKind>,
    /// How the samplers of integer textures address them.
    pub address_mode: Option<AddressMode>,
    pub export_name: Option<String>,
    /// Varyings keep their types on Direct3D, and so may share registers.
    pub packed_varyings: bool,
    pub structured_buffers: bool,
    pub read_only_buffer_uavs: bool,
    pub read_only_image_srvs: bool,
    /// By location.
    pub vertex_semantics: Vec<(u32, String)>,
    pub module_semantics: bool,
    pub fixups: Fixups,
    pub policies: Policies,
    /// Each by the name that the source has for the variable.
    pub variable_types: Vec<(String, String)>,
    pub substitutes: Vec<(String, String)>,
    /// The set and the binding that stand for the descriptor heaps.
    pub heap_binding: Option<(u32, u32)>,
    /// Only in a linked program, where the linker also chooses every name that stages share.
    pub neighbours: Option<Neighbours>,
}

impl Options {
    #[inline]
    pub fn follows(&self, policy: Policies) -> bool {
        self.policies.contains(policy)
    }

    /// Where the subpass input with this attachment index is read from, if not from a texture.
    pub fn attachment(&self, index: u32) -> Option<&Attachment> {
        self.attachments.iter().rfind(|&&(own, _)| own == index).map(|(_, source)| source)
    }

    /// Whether a fix-up changes the position that `stage` writes.
    pub fn fixes_position(&self, stage: Stage) -> bool {
        self.fixups.intersects(Fixups::FLIP_Y | Fixups::SIGNED_DEPTH | Fixups::UNSIGNED_DEPTH)
            && self.places_vertices(stage)
    }

    /// What the macro of a specialisation constant has before its id.
    pub fn macro_prefix(&self) -> &'static str {
        if self.follows(Policies::CROSS_NAMES) { "SPIRV_CROSS_CONSTANT_ID_" } else { "SPVX_CONSTANT_" }
    }

    /// Whether `stage` is the last one that works on vertices.
    pub fn feeds_rasterizer(&self, stage: Stage) -> bool {
        match stage {
            Stage::Vertex | Stage::TessellationEvaluation => self.next_stage.is_none_or(|next| next == Stage::Fragment),
            Stage::Geometry | Stage::Mesh => true,
            _ => false,
        }
    }

    /// Whether the position that `stage` writes is the one that the rasteriser gets.
    pub fn places_vertices(&self, stage: Stage) -> bool {
        self.feeds_rasterizer(stage) || self.neighbours.as_ref().is_some_and(|all| all.position_passes_through)
    }
}
