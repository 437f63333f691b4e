//! The flags for GLSL.

use spvx::reflect::VariableKind;
use spvx::{CrossOption, Options, Precision, Stage, UniformBlocks};

use super::arguments::{chosen, parsed, uses};
use super::edits::{Shader, number};
use super::language::{Language, LanguageFlags};
use crate::messages::{Failure, Message};

#[derive(clap::Args)]
#[command(next_help_heading = "GLSL")]
pub struct GlslFlags {
    #[command(flatten)]
    pub language: LanguageFlags,

    /// Require this extension too
    #[arg(long, value_name = "NAME")]
    extension: Vec<String>,

    /// Redeclare gl_PerVertex, and give varyings locations
    #[arg(long)]
    separate_shader_objects: bool,

    /// Declare the push constants as a uniform block, and not as a plain struct
    #[arg(long)]
    glsl_emit_push_constant_as_ubo: bool,

    /// Declare uniform buffers as plain structs
    #[arg(long)]
    glsl_emit_ubo_as_plain_uniforms: bool,

    /// Give each member of a block or a struct of varyings a variable of its own
    #[arg(long)]
    glsl_force_flattened_io_blocks: bool,

    /// Read a subpass input from a colour output, through GL_EXT_shader_framebuffer_fetch
    #[arg(long, num_args = 2, value_names = ["ATTACHMENT", "LOCATION"])]
    glsl_remap_ext_framebuffer_fetch: Vec<u32>,

    /// Make that fetch noncoherent
    #[arg(long)]
    glsl_ext_framebuffer_fetch_noncoherent: bool,

    /// Draw this many views, through GL_OVR_multiview2
    #[arg(long, value_name = "COUNT")]
    glsl_ovr_multiview_view_count: Option<u32>,

    /// Declare what lies in a descriptor heap at this set and binding
    #[arg(long, num_args = 2, value_names = ["SET", "BINDING"])]
    glsl_descriptor_heap_set_binding: Vec<u32>,

    /// In Vulkan GLSL, reach an image that has no sampler through a dummy one
    #[arg(long)]
    vulkan_glsl_disable_ext_samplerless_texture_functions: bool,

    /// Give an image that is combined with a sampler the image's binding
    #[arg(long)]
    combined_samplers_inherit_bindings: bool,

    /// Take the base instance for zero
    #[arg(long)]
    no_support_nonzero_baseinstance: bool,

    /// Write no binding where that needs GL_ARB_shading_language_420pack
    #[arg(long = "no-420pack-extension")]
    no_420pack_extension: bool,

    /// Make a storage image readonly or writeonly only if the module says so
    #[arg(long)]
    disable_storage_image_qualifier_deduction: bool,

    /// Read an input or a subpass input from pixel local storage
    #[arg(long, num_args = 2, value_names = ["FORMAT", "NAME"])]
    pls_in: Vec<String>,

    /// Write an output to pixel local storage
    #[arg(long, num_args = 2, value_names = ["FORMAT", "NAME"])]
    pls_out: Vec<String>,

    /// Write another name for a variable, and do not declare it
    #[arg(long, num_args = 3, value_names = ["NAME", "NEW", "COMPONENTS"])]
    remap: Vec<String>,

    /// Declare a variable with another type, such as samplerExternalOES
    #[arg(long, num_args = 2, value_names = ["NAME", "TYPE"])]
    remap_variable_type: Vec<String>,
}

impl GlslFlags {
    pub fn options(&self, shader: &Shader, language: Language) -> Result<Options, Failure> {
        let switches = chosen([
            (self.glsl_emit_push_constant_as_ubo, CrossOption::PushConstantBlock),
            (self.glsl_ext_framebuffer_fetch_noncoherent, CrossOption::NoncoherentFetch),
            (self.vulkan_glsl_disable_ext_samplerless_texture_functions, CrossOption::DummySampler),
            (self.combined_samplers_inherit_bindings, CrossOption::InheritedBindings),
            (self.no_support_nonzero_baseinstance, CrossOption::ZeroBases),
            (self.no_420pack_extension, CrossOption::No420Pack),
            (self.disable_storage_image_qualifier_deduction, CrossOption::DeclaredImageAccess),
        ]);
        let mut options = (switches.fold(Options::new(language.target()?), Options::with_cross_option))
            .with_separate_shader_objects(self.separate_shader_objects)
            .with_io_blocks(!self.glsl_force_flattened_io_blocks);
        if self.glsl_emit_ubo_as_plain_uniforms {
            options = options.with_uniform_blocks(UniformBlocks::Loose);
        }
        if shader.entry().stage() == Stage::Fragment {
            options = options.with_default_float_precision(Precision::Medium);
        }
        for name in &self.extension {
            options = options.with_header_line(format!("#extension {name} : require"));
        }
        for &[attachment, location] in uses(&self.glsl_remap_ext_framebuffer_fetch) {
            options = options.with_framebuffer_fetch(attachment, location);
        }
        for &[set, binding] in uses(&self.glsl_descriptor_heap_set_binding) {
            options = options.with_heap_binding(set, binding);
        }
        options = self.glsl_ovr_multiview_view_count.into_iter().fold(options, Options::with_view_count);
        self.with_named_variables(options, shader)
    }

    /// Applies the flags that name a variable. A script gives the same flags for many shaders, so a name that this
    /// shader lacks is no error.
    fn with_named_variables(&self, mut options: Options, shader: &Shader) -> Result<Options, Failure> {
        let location = |kind, name| shader.find(kind, name)?.location();
        let attachment = |name| Some(number(shader.find(VariableKind::SubpassInput, name)?, "InputAttachmentIndex"));
        for [format, name] in uses(&self.pls_in) {
            let format = parsed("--pls-in", format)?;
            options = match (location(VariableKind::Input, name), attachment(name)) {
                (Some(location), _) => options.with_pixel_local_input(location, format),
                (_, Some(attachment)) => options.with_pixel_local_attachment(attachment, format),
                _ => options,
            };
        }
        for [format, name] in uses(&self.pls_out) {
            let format = parsed("--pls-out", format)?;
            if let Some(location) = location(VariableKind::Output, name) {
                options = options.with_pixel_local_output(location, format);
            }
        }
        for [name, new, components] in uses(&self.remap) {
            let components = parsed("--remap", components)?;
            options = match attachment(name) {
                Some(attachment) => options.with_subpass_variable(attachment, new, components),
                None => options.with_substitute(name, new),
            };
        }
        Ok(uses(&self.remap_variable_type)
            .iter()
            .fold(options, |options, [name, ty]| options.with_variable_type(name, ty)))
    }

    pub fn version_note(&self, language: Language) -> Option<Message> {
        (self.language.is_version_given() && !language.is_written_as_asked()).then(|| {
            let message = format!("Vulkan GLSL is written for version 450 or 460, and not for {}", language.version);
            Message::note("vulkan-version", &message)
        })
    }
}
