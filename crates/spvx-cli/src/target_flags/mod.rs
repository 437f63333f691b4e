//! The flags that say what source to write.

pub mod hlsl;

use std::fmt::Display;
use std::str::FromStr;

use spvx::{Approximation, Options, PixelLocalFormat, Precision, Stage, Target, Topology, UniformBlocks};

use self::hlsl::HlslFlags;

const SOURCE: &str = "Options of the source";
const GLSL: &str = "Options of GLSL";

#[derive(clap::Args)]
pub struct TargetFlags {
    /// vulkan, glsl110 to glsl460, essl100 to essl320, webgl1, webgl2, or hlsl30 to hlsl68
    #[arg(short, long)]
    pub target: Target,

    #[command(flatten)]
    source: SourceFlags,
}

/// All but the target itself.
#[derive(clap::Args)]
pub struct SourceFlags {
    /// Accept source that has these approximations, or `all`. `spvx explain` lists their codes
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', help_heading = SOURCE)]
    allow: Vec<Approximation>,

    /// What reaches the rasteriser: points, lines or triangles
    #[arg(long, value_name = "KIND", help_heading = SOURCE)]
    topology: Option<Topology>,

    /// Start variables at zero, if they could be read before they are assigned
    #[arg(long, help_heading = SOURCE)]
    zero_variables: bool,

    /// Give arrays of arrays one dimension
    #[arg(long, help_heading = SOURCE)]
    flatten_arrays: bool,

    /// Write #line directives, if the module carries source lines
    #[arg(long, help_heading = SOURCE)]
    line_directives: bool,

    /// Add LINE at the top, after #version and the extensions
    #[arg(long, value_name = "LINE", help_heading = SOURCE)]
    header_line: Vec<String>,

    /// Leave out white space, and shorten the names that no host needs
    #[arg(long, help_heading = SOURCE)]
    compact: bool,

    /// Use these extensions and no others
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = GLSL)]
    extensions: Option<Vec<String>>,

    /// Use no extension
    #[arg(long, conflicts_with = "extensions", help_heading = GLSL)]
    no_extensions: bool,

    /// The stage that reads the outputs, where stages link by name: tesc, geom or frag
    #[arg(long, value_name = "STAGE", help_heading = GLSL)]
    next_stage: Option<Stage>,

    /// Declare uniform buffers as `blocks`, as `loose` uniforms, or as one `flat` vec4 array
    #[arg(long, value_name = "FORM", default_value = "blocks", help_heading = GLSL)]
    uniform_blocks: UniformBlocks,

    /// Keep blocks of varyings, which are otherwise flattened
    #[arg(long, help_heading = GLSL)]
    io_blocks: bool,

    /// Write a stage of a separable program
    #[arg(long, help_heading = GLSL)]
    separate_shader_objects: bool,

    /// The default precision of floats in ES: mediump or highp
    #[arg(long, value_name = "PRECISION", default_value = "highp", help_heading = GLSL)]
    float_precision: Precision,

    /// The default precision of integers in ES
    #[arg(long, value_name = "PRECISION", default_value = "highp", help_heading = GLSL)]
    int_precision: Precision,

    /// Declare this image as samplerExternalOES
    #[arg(long, value_name = "SET:BINDING", value_parser = pair::<u32, u32>, help_heading = GLSL)]
    external_sampler: Vec<(u32, u32)>,

    /// Read this subpass input from that colour output
    #[arg(long, value_name = "ATTACHMENT:LOCATION", value_parser = pair::<u32, u32>, help_heading = GLSL)]
    framebuffer_fetch: Vec<(u32, u32)>,

    /// Read this subpass input from a variable that is declared elsewhere
    #[arg(long, value_name = "ATTACHMENT:NAME:COMPONENTS", value_parser = variable, help_heading = GLSL)]
    subpass_variable: Vec<(u32, (String, u32))>,

    /// Read this fragment input from pixel local storage
    #[arg(long, value_name = "LOCATION:FORMAT", value_parser = pair::<u32, PixelLocalFormat>, help_heading = GLSL)]
    pixel_local_input: Vec<(u32, PixelLocalFormat)>,

    /// Write this fragment output to pixel local storage
    #[arg(long, value_name = "LOCATION:FORMAT", value_parser = pair::<u32, PixelLocalFormat>, help_heading = GLSL)]
    pixel_local_output: Vec<(u32, PixelLocalFormat)>,

    /// Draw N views with OVR_multiview, and read subpass inputs at the view's layer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = GLSL)]
    view_count: Option<u32>,

    #[command(flatten)]
    hlsl: HlslFlags,
}

pub fn pair<A: FromStr<Err: Display>, B: FromStr<Err: Display>>(text: &str) -> Result<(A, B), String> {
    let (first, second) = text.split_once(':').ok_or("a colon is missing")?;
    Ok((first.parse().map_err(|error| format!("{error}"))?, second.parse().map_err(|error| format!("{error}"))?))
}

fn variable(text: &str) -> Result<(u32, (String, u32)), String> {
    let (attachment, rest): (u32, String) = pair(text)?;
    match pair(&rest)? {
        variable @ (_, 1..=4) => Ok((attachment, variable)),
        _ => Err("a variable has 1 to 4 components".into()),
    }
}

impl TargetFlags {
    pub fn options(&self) -> Options {
        self.source.options(self.target)
    }
}

impl SourceFlags {
    pub fn options(&self, target: Target) -> Options {
        let mut options = Options::new(target)
            .with_zeroed_variables(self.zero_variables)
            .with_flattened_arrays(self.flatten_arrays)
            .with_line_directives(self.line_directives)
            .with_compact_output(self.compact)
            .with_uniform_blocks(self.uniform_blocks)
            .with_io_blocks(self.io_blocks)
            .with_separate_shader_objects(self.separate_shader_objects)
            .with_default_float_precision(self.float_precision)
            .with_default_int_precision(self.int_precision);
        if self.no_extensions || self.extensions.is_some() {
            options = options.with_allowed_extensions(self.extensions.iter().flatten().map(|name| name.trim()));
        }
        options = self.allow.iter().copied().fold(options, Options::with_allowed);
        options = self.topology.into_iter().fold(options, Options::with_topology);
        options = self.next_stage.into_iter().fold(options, Options::with_next_stage);
        options = self.view_count.into_iter().fold(options, Options::with_view_count);
        options = self.header_line.iter().fold(options, Options::with_header_line);
        for &(set, binding) in &self.external_sampler {
            options = options.with_external_sampler(set, binding);
        }
        for &(attachment, location) in &self.framebuffer_fetch {
            options = options.with_framebuffer_fetch(attachment, location);
        }
        for (attachment, (name, components)) in &self.subpass_variable {
            options = options.with_subpass_variable(*attachment, name, *components);
        }
        for &(location, format) in &self.pixel_local_input {
            options = options.with_pixel_local_input(location, format);
        }
        for &(location, format) in &self.pixel_local_output {
            options = options.with_pixel_local_output(location, format);
        }
        self.hlsl.apply(options)
    }
}
