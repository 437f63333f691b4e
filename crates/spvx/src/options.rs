//! What the caller chooses about a translation.

mod approximations;
mod choices;
mod coordinates;
mod cross;
mod direct3d;

use spvx_lower::target::{Attachment, PixelLocal};

pub use self::approximations::Approximation;
pub use self::choices::{
    AddressMode, Fixup, PixelLocalFormat, Precision, SlotClass, Surface, TessellationMode, TexelKind, Topology,
    UniformBlocks, View,
};
pub use self::cross::CrossOption;
use crate::{BindingMap, Stage, Target};

/// How to translate. Naming a target is enough, unless the module has several entry points.
///
/// ```
/// # let bytes = std::fs::read("samples/textured.vert.spv")?;
/// let options = spvx::Options::new("hlsl50".parse()?).with_vertex_semantic(0, "POSITION").with_header_line("// Generated");
/// let source = spvx::translate(&bytes, &options)?.into_source();
/// assert!(source.starts_with("// Generated") && source.contains("POSITION"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) entry_point: Option<String>,
    pub(crate) stage: Option<Stage>,
    pub(crate) bindings: BindingMap,
    allowed: Vec<Approximation>,
    pub(crate) source: spvx_lower::target::Options,
}

impl Options {
    /// The defaults for `target`.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            entry_point: None,
            stage: None,
            bindings: BindingMap::new(),
            allowed: Vec::new(),
            source: spvx_lower::target::Options::default(),
        }
    }

    /// Translates the entry point of this name. In the output it is called `main`.
    pub fn with_entry_point(mut self, name: impl Into<String>) -> Self {
        self.entry_point = Some(name.into());
        self
    }

    /// Translates the entry point of this stage.
    pub fn with_stage(mut self, stage: Stage) -> Self {
        self.stage = Some(stage);
        self
    }

    /// Takes slots from `map`.
    pub fn with_binding_map(mut self, map: BindingMap) -> Self {
        self.bindings = map;
        self
    }

    /// Lets GLSL use these extensions and no others; an empty list forbids all. What needs another is emulated where
    /// that is possible, and refused where not. By default `glsl410` uses none, and the other targets any that they need.
    pub fn with_allowed_extensions(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.source.allowed_extensions = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Says which stage reads the outputs of a vertex or tessellation evaluation shader; by default the fragment stage.
    /// It matters where GLSL links stages by name: below `glsl410` and `essl310`. And only the stage before the fragment
    /// stage has its position [fixed up](Self::with_fixup).
    pub fn with_next_stage(mut self, stage: Stage) -> Self {
        self.source.next_stage = Some(choices::ir_stage(stage));
        self
    }

    /// How OpenGL gets uniform buffers and push constants. See [`Resource::uniforms`](crate::Resource::uniforms).
    pub fn with_uniform_blocks(mut self, form: UniformBlocks) -> Self {
        self.source.uniform_blocks = form.lowered();
        self
    }

    /// Keeps blocks of varyings as blocks where GLSL has them. By default each member is a variable of its own, which
    /// links with any stage that has the same locations.
    pub fn with_io_blocks(mut self, enabled: bool) -> Self {
        self.source.io_blocks = enabled;
        self
    }

    /// Gives arrays of arrays one dimension, also where the target has them.
    pub fn with_flattened_arrays(mut self, enabled: bool) -> Self {
        self.source.flattened_arrays = enabled;
        self
    }

    /// Writes GLSL for a separable program: `gl_PerVertex` is redeclared, and varyings have locations.
    pub fn with_separate_shader_objects(mut self, enabled: bool) -> Self {
        self.source.separate_shader_objects = enabled;
        self
    }

    /// Starts local and private variables at zero, if they could be read before they are assigned.
    pub fn with_zeroed_variables(mut self, enabled: bool) -> Self {
        self.source.zeroed_variables = enabled;
        self
    }

    /// Writes `#line` directives, if the module carries source lines.
    pub fn with_line_directives(mut self, enabled: bool) -> Self {
        self.source.line_directives = enabled;
        self
    }

    /// Adds a line after `#version` and the extensions, or at the top of HLSL. It is written as it is.
    pub fn with_header_line(mut self, line: impl Into<String>) -> Self {
        self.source.header_lines.push(line.into());
        self
    }

    /// The default precision of floats in GLSL ES. A declaration that needs the other one says so.
    pub fn with_default_float_precision(mut self, precision: Precision) -> Self {
        self.source.float_precision = precision.lowered();
        self
    }

    /// The default precision of integers in GLSL ES.
    pub fn with_default_int_precision(mut self, precision: Precision) -> Self {
        self.source.int_precision = precision.lowered();
        self
    }

    /// Declares a 2D image as `samplerExternalOES`, for video frames in GLSL ES.
    pub fn with_external_sampler(mut self, set: u32, binding: u32) -> Self {
        self.source.external_samplers.push((set, binding));
        self
    }

    /// Reads the subpass input with this attachment index from the colour output at `location`, through
    /// `GL_EXT_shader_framebuffer_fetch`.
    pub fn with_framebuffer_fetch(mut self, attachment: u32, location: u32) -> Self {
        self.source.attachments.push((attachment, Attachment::Framebuffer { location }));
        self
    }

    /// Reads the subpass input with this attachment index from a GLSL variable of 1 to 4 components, which the driver or
    /// a header line declares.
    pub fn with_subpass_variable(mut self, attachment: u32, name: impl Into<String>, components: u32) -> Self {
        self.source.attachments.push((attachment, Attachment::Variable { name: name.into(), components }));
        self
    }

    /// Reads the fragment input at `location` from pixel local storage, in GLSL ES.
    pub fn with_pixel_local_input(mut self, location: u32, format: PixelLocalFormat) -> Self {
        self.source.pixel_local.push(PixelLocal { is_output: false, ..format.at(location) });
        self
    }

    /// Writes the fragment output at `location` to pixel local storage, in GLSL ES.
    pub fn with_pixel_local_output(mut self, location: u32, format: PixelLocalFormat) -> Self {
        self.source.pixel_local.push(PixelLocal { is_output: true, ..format.at(location) });
        self
    }

    /// Says what kind of primitive reaches the rasteriser. The size of a point and the coordinate within it matter only
    /// for points, and flat varyings only for the others. For points on Direct3D, [`link`](crate::link()) adds a geometry
    /// shader that makes sprites.
    pub fn with_topology(mut self, topology: Topology) -> Self {
        self.source.topology = Some(topology.lowered());
        self
    }

    /// Makes a vertex shader draw this many views on OpenGL, through `GL_OVR_multiview2`. On OpenGL and Direct3D, a
    /// fragment shader then reads the view's own layer of each subpass input.
    pub fn with_view_count(mut self, count: u32) -> Self {
        self.source.view_count = Some(count);
        self
    }

    /// Leaves out indentation and line breaks, and shortens every name that no host and no other stage refers to.
    pub fn with_compact_output(mut self, enabled: bool) -> Self {
        self.source.compact = enabled;
        self
    }
}
