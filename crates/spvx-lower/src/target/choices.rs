//! The types of the options that are more than a switch or a number.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    Float,
    Unorm,
    Snorm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressMode {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UniformBlocks {
    #[default]
    Blocks,
    Loose,
    Flat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageBuffers {
    Blocks,
    BufferTextures,
    Textures2d,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    Medium,
    #[default]
    High,
}

/// Where a subpass input is read from, in place of a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attachment {
    Framebuffer { location: u32 },
    Variable { name: String, components: u32 },
    PixelLocal { location: u32, ty: spvx_ir::Type },
}

/// A fragment input or output that lives in pixel local storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelLocal {
    pub is_output: bool,
    pub location: u32,
    pub format: &'static str,
    /// What a variable of that format holds.
    pub ty: spvx_ir::Type,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Fixups: u8 {
        const FLIP_Y = 1 << 0;
        /// Converts depth from the range 0..1 to -1..1.
        const SIGNED_DEPTH = 1 << 1;
        /// Converts depth from the range -1..1 to 0..1.
        const UNSIGNED_DEPTH = 1 << 2;
        const FLIP_FRAGMENT_Y = 1 << 3;
        const FLIP_POINT_COORD = 1 << 4;
        const FLIP_FACING = 1 << 5;
        const FLIP_TESSELLATION = 1 << 6;
    }
}
