//! The options that only HLSL has, and those of tessellation.

use super::{AddressMode, Options, TessellationMode, TexelKind, View};

impl Options {
    /// Gives a tessellation stage a mode that its module leaves to the other stage. A hull shader needs the domain, the
    /// spacing and the winding; a domain shader needs the domain; a GLSL evaluation shader needs all three.
    pub fn with_tessellation_mode(mut self, mode: TessellationMode) -> Self {
        self.source.tessellation_modes.push(mode.lowered());
        self
    }

    /// How many control points a hull or a domain shader reads, from 1 to 32. For a hull shader that is the pipeline's
    /// patch size, and for a domain shader what the hull shader writes.
    pub fn with_patch_size(mut self, points: u32) -> Self {
        self.source.patch_size = Some(points);
        self
    }

    /// How many bytes the caller's payload has, for a hit, miss or callable shader that declares none.
    pub fn with_payload_size(mut self, bytes: u32) -> Self {
        self.source.payload_size = Some(bytes);
        self
    }

    /// What the storage images of floats hold whose format the module leaves open.
    pub fn with_image_format(mut self, kind: TexelKind) -> Self {
        self.source.image_format = Some(kind.lowered());
        self
    }

    /// How the samplers of integer textures address them, below `hlsl67`. They are taken to have no bias and no limits
    /// on the level.
    pub fn with_address_mode(mut self, mode: AddressMode) -> Self {
        self.source.address_mode = Some(mode.lowered());
        self
    }

    /// Names the entry function in HLSL. Each shader of a ray-tracing pipeline needs a name of its own.
    pub fn with_export_name(mut self, name: impl Into<String>) -> Self {
        self.source.export_name = Some(name.into());
        self
    }

    /// Declares varyings in HLSL with their own types. They take fewer registers, but then link only with a stage that
    /// declares the same ones, as [`link`](crate::link()) sees to. By default each location fills a register.
    pub fn with_packed_varyings(mut self, enabled: bool) -> Self {
        self.source.packed_varyings = enabled;
        self
    }

    /// Declares a storage buffer as a `StructuredBuffer` where it is one array whose layout that gives. See
    /// [`Resource::stride`](crate::Resource::stride).
    pub fn with_structured_buffers(mut self, enabled: bool) -> Self {
        self.source.structured_buffers = enabled;
        self
    }

    /// The view that a read-only storage buffer gets in HLSL. By default it is a shader resource view.
    pub fn with_read_only_buffers(mut self, view: View) -> Self {
        self.source.read_only_buffer_uavs = view == View::UnorderedAccess;
        self
    }

    /// The view that a storage image gets in HLSL if the shader does not write it. By default it is an unordered-access
    /// view.
    pub fn with_read_only_images(mut self, view: View) -> Self {
        self.source.read_only_image_srvs = view == View::ShaderResource;
        self
    }

    /// Gives the vertex attribute at `location` a semantic such as `POSITION` or `COLOR1`, in place of `TEXCOORDn`. The
    /// further columns or elements of a variable get the following indices.
    pub fn with_vertex_semantic(mut self, location: u32, semantic: impl Into<String>) -> Self {
        self.source.vertex_semantics.push((location, semantic.into()));
        self
    }

    /// Gives vertex attributes the semantics that the module carries, as `dxc -fspv-reflect` writes them.
    pub fn with_module_semantics(mut self, enabled: bool) -> Self {
        self.source.module_semantics = enabled;
        self
    }
}
