//! The flags that only HLSL has, and those of tessellation.

use spvx::{AddressMode, Options, TessellationMode, TexelKind, View};

use super::pair;

/// The facts that HLSL has to state, and that a module may leave to the pipeline.
#[derive(clap::Args)]
pub struct FactFlags {
    /// Modes that the other tessellation stage has: triangles, quads or isolines; equal, fractional-even or
    /// fractional-odd; cw or ccw; points
    #[arg(long, value_name = "MODE,...", value_delimiter = ',')]
    tessellation: Vec<TessellationMode>,

    /// How many control points a hull or a domain shader reads
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=32))]
    patch_size: Option<u32>,

    /// How many bytes the caller's payload has, for a ray-tracing shader that declares none
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1..=65536))]
    payload_size: Option<u32>,

    /// What storage images of floats with no format hold: float, unorm or snorm
    #[arg(long, value_name = "KIND")]
    image_format: Option<TexelKind>,

    /// How samplers address integer textures: repeat, mirror or clamp
    #[arg(long, value_name = "MODE")]
    address_mode: Option<AddressMode>,
}

impl FactFlags {
    pub fn apply(&self, mut options: Options) -> Options {
        options = self.tessellation.iter().copied().fold(options, Options::with_tessellation_mode);
        options = self.patch_size.into_iter().fold(options, Options::with_patch_size);
        options = self.payload_size.into_iter().fold(options, Options::with_payload_size);
        options = self.image_format.into_iter().fold(options, Options::with_image_format);
        self.address_mode.into_iter().fold(options, Options::with_address_mode)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of HLSL")]
pub struct HlslFlags {
    #[command(flatten)]
    facts: FactFlags,

    /// Name the entry function, as a ray-tracing library exports it
    #[arg(long, value_name = "NAME")]
    export_name: Option<String>,

    /// Declare varyings with their own types, and not as a register for each location
    #[arg(long)]
    packed_varyings: bool,

    /// Use structured buffers in place of byte-address ones, where the layout allows
    #[arg(long)]
    structured_buffers: bool,

    /// Bind read-only storage buffers as `srv` or as `uav`
    #[arg(long, value_name = "VIEW", default_value = "srv")]
    read_only_buffers: View,

    /// Bind storage images that are not written as `srv` or as `uav`
    #[arg(long, value_name = "VIEW", default_value = "uav")]
    read_only_images: View,

    /// Give this vertex attribute that semantic
    #[arg(long, value_name = "LOCATION:SEMANTIC", value_parser = pair::<u32, String>)]
    vertex_semantic: Vec<(u32, String)>,

    /// Give vertex attributes the semantics that the module carries
    #[arg(long)]
    module_semantics: bool,
}

impl HlslFlags {
    pub fn apply(&self, options: Options) -> Options {
        let mut options = (self.facts.apply(options))
            .with_packed_varyings(self.packed_varyings)
            .with_structured_buffers(self.structured_buffers)
            .with_read_only_buffers(self.read_only_buffers)
            .with_read_only_images(self.read_only_images)
            .with_module_semantics(self.module_semantics);
        options = self.export_name.iter().fold(options, Options::with_export_name);
        self.vertex_semantic
            .iter()
            .fold(options, |options, (location, semantic)| options.with_vertex_semantic(*location, semantic))
    }
}
