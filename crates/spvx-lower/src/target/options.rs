//! What a caller may choose about the source. The defaults change nothing.

use spirv::{ExecutionMode, ImageFormat};
use spvx_ir::Stage;

use super::{
    AddressMode, Attachment, Fixups, Neighbours, PixelLocal, Policies, Precision, StorageBuffers, TexelKind, Topology,
    UniformBlocks,
};

macro_rules! fields {
    ($(
        $(#[$doc:meta])* $method:ident $parameters:tt {
            named: $named:tt, help: $help:literal, $(field: $field:ident: $ty:ty,)? set: $set:expr,
        }
    )*) => {
        /// The table in `spvx-options` declares and describes the fields.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct Options {
            $($(pub $field: $ty,)?)*
            /// What the other stages ask of this one. It is set only in a linked program, where the linker also chooses
            /// every name that stages share.
            pub neighbours: Option<Neighbours>,
            /// What a binding map says: the lengths of arrays, and how many slots each class has.
            pub mapped_lengths: Vec<((u32, u32), u32)>,
            pub slot_limits: [Option<u32>; 5],
        }
    };
}

spvx_options::each_option!(fields);

impl Options {
    #[inline]
    pub fn follows(&self, policy: Policies) -> bool {
        self.policies.contains(policy)
    }

    /// Where the subpass input with this attachment index is read from, if not from a texture.
    pub fn attachment(&self, index: u32) -> Option<&Attachment> {
        self.attachments.iter().rfind(|&&(own, _)| own == index).map(|(_, source)| source)
    }

    /// The last of `choices` that is for `descriptor`.
    pub fn for_descriptor<T: Copy>(&self, choices: &[((u32, u32), T)], descriptor: Option<(u32, u32)>) -> Option<T> {
        choices.iter().rfind(|&&(own, _)| Some(own) == descriptor).map(|&(_, choice)| choice)
    }

    /// The length that the host gives an array of resources.
    pub fn array_length(&self, descriptor: Option<(u32, u32)>, is_unbounded: bool) -> Option<u32> {
        let own = [&self.array_lengths, &self.mapped_lengths]
            .into_iter()
            .find_map(|all| self.for_descriptor(all, descriptor));
        own.or(self.unbounded_length.filter(|_| is_unbounded)).map(|length| length.max(1))
    }

    /// Whether a fix-up changes the position that `stage` writes.
    pub fn fixes_position(&self, stage: Stage) -> bool {
        self.fixups.intersects(Fixups::FLIP_Y | Fixups::SIGNED_DEPTH | Fixups::UNSIGNED_DEPTH)
            && self.places_vertices(stage)
    }

    /// The prefix of the macro that sets a specialisation constant. The constant's id follows the prefix.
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
