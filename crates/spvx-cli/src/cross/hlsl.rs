//! The flags for HLSL.

use spvx::reflect::VariableKind;
use spvx::{Approximation, Binding, BindingMap, CrossOption, Options, ResourceKind, View};

use super::arguments::{chosen, parsed, uses};
use super::edits::Shader;
use crate::messages::{Failure, misuse};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Registers {
    Push,
    Cbv,
    Srv,
    Uav,
    Sampler,
    All,
}

#[derive(clap::Args)]
#[command(next_help_heading = "HLSL")]
pub struct HlslFlags {
    /// The shader model, such as 50 for 5.0
    #[arg(long, value_name = "NUMBER", default_value = "30")]
    shader_model: u32,

    /// Drop PointSize, and take PointCoord for the centre, instead of refusing them
    #[arg(long)]
    hlsl_enable_compat: bool,

    /// Add the base vertex and the base instance, from the constant buffer SPIRV_Cross_VertexInfo
    #[arg(long)]
    hlsl_support_nonzero_basevertex_baseinstance: bool,

    /// Put that constant buffer here
    #[arg(long, num_args = 2, value_names = ["REGISTER", "SPACE"])]
    hlsl_basevertex_baseinstance_binding: Vec<u32>,

    /// Leave these registers to the compiler
    #[arg(long, value_name = "KIND")]
    hlsl_auto_binding: Vec<Registers>,

    /// Give a read-only storage buffer an unordered-access view too
    #[arg(long)]
    hlsl_force_storage_buffer_as_uav: bool,

    /// Give a NonWritable storage image a shader resource view
    #[arg(long)]
    hlsl_nonwritable_uav_texture_as_srv: bool,

    /// Give the attribute at a location this semantic
    #[arg(long, num_args = 2, value_names = ["LOCATION", "SEMANTIC"])]
    set_hlsl_vertex_input_semantic: Vec<String>,

    /// Give the attribute of a name this semantic
    #[arg(long, num_args = 2, value_names = ["NAME", "SEMANTIC"])]
    set_hlsl_named_vertex_input_semantic: Vec<String>,

    /// Use 16-bit types, from shader model 62
    #[arg(long = "hlsl-enable-16bit-types")]
    hlsl_enable_16bit_types: bool,

    /// Give each column of a matrix attribute the semantic of its own location
    #[arg(long)]
    hlsl_flatten_matrix_vertex_input_semantics: bool,

    /// Declare as a StructuredBuffer what the module says was one
    #[arg(long)]
    hlsl_preserve_structured_buffers: bool,

    /// Use the semantics that the module carries
    #[arg(long)]
    hlsl_user_semantic: bool,
}

impl HlslFlags {
    pub fn options(&self, shader: &Shader) -> Result<Options, Failure> {
        let model = self.shader_model;
        let target = format!("hlsl{model}").parse().map_err(|_| {
            misuse(&format!("there is no shader model {model}")).with_help("give 30, 40, 41, 50, 51, or 60 to 68")
        })?;
        if self.hlsl_enable_16bit_types && model < 62 {
            return Err(misuse("--hlsl-enable-16bit-types needs --shader-model 62 or later"));
        }
        let is_automatic = |kind| self.hlsl_auto_binding.iter().any(|&given| given == kind || given == Registers::All);
        let switches = chosen([
            (is_automatic(Registers::Push), CrossOption::AutoPush),
            (is_automatic(Registers::Cbv), CrossOption::AutoCbv),
            (is_automatic(Registers::Srv), CrossOption::AutoSrv),
            (is_automatic(Registers::Uav), CrossOption::AutoUav),
            (is_automatic(Registers::Sampler), CrossOption::AutoSampler),
            (!self.hlsl_support_nonzero_basevertex_baseinstance, CrossOption::ZeroBases),
            (!self.hlsl_enable_16bit_types, CrossOption::No16BitTypes),
            (self.hlsl_flatten_matrix_vertex_input_semantics, CrossOption::ColumnSemantics),
            (self.hlsl_nonwritable_uav_texture_as_srv, CrossOption::DeclaredImageAccess),
        ]);
        let mut options = (switches.fold(Options::new(target), Options::with_cross_option))
            .with_packed_varyings(true)
            .with_structured_buffers(self.hlsl_preserve_structured_buffers)
            .with_module_semantics(self.hlsl_user_semantic);
        if self.hlsl_enable_compat {
            options = options.with_allowed(Approximation::PointSize).with_allowed(Approximation::PointCoord);
        }
        if self.hlsl_force_storage_buffer_as_uav {
            options = options.with_read_only_buffers(View::UnorderedAccess);
        }
        if self.hlsl_nonwritable_uav_texture_as_srv {
            options = options.with_read_only_images(View::ShaderResource);
        }
        if let Some(&[register, space]) = uses(&self.hlsl_basevertex_baseinstance_binding).last() {
            let binding = Binding::of_kind(ResourceKind::DrawParameters, register).map(|own| own.in_space(space));
            options = options.with_binding_map(binding.into_iter().fold(BindingMap::new(), BindingMap::with_binding));
        }
        for [name, semantic] in uses(&self.set_hlsl_named_vertex_input_semantic) {
            if let Some(location) = shader.find(VariableKind::Input, name).and_then(|input| input.location()) {
                options = options.with_vertex_semantic(location, semantic);
            }
        }
        for [location, semantic] in uses(&self.set_hlsl_vertex_input_semantic) {
            options = options.with_vertex_semantic(parsed("--set-hlsl-vertex-input-semantic", location)?, semantic);
        }
        Ok(options)
    }
}
