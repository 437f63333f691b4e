//! One dispatch or draw with all its data, in terms that Vulkan and OpenGL share.

use serde::{Deserialize, Serialize};

use crate::stage::Stage;
use crate::version::GlVersion;

/// The height of every render target, and the width of most.
pub const TARGET_SIZE: u32 = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub pipeline: Pipeline,
    pub memories: Vec<Memory>,
    pub bindings: Vec<Binding>,
    pub addresses: Vec<Address>,
    pub work: Work,
}

/// The bytes of each of a job's memories once it has run; none for a depth buffer that the API cannot read.
pub type Outcome = Vec<Vec<u8>>;

#[derive(Clone, Serialize, Deserialize)]
pub enum Pipeline {
    Vulkan(Vec<Spirv>),
    OpenGl(Program),
}

/// GLSL sources, and what the host sets or binds in them by name.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub version: GlVersion,
    pub sources: Vec<(Stage, String)>,
    pub uniforms: Vec<Uniform>,
    pub blocks: Vec<(Kind, String, u32)>,
    pub attributes: Vec<(String, u32)>,
    /// Each with its location and its blend source.
    pub fragment_outputs: Vec<(String, u32, u32)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Uniform {
    pub name: String,
    /// The end of the name of the `glUniform` function, such as `Matrix3fv`.
    pub setter: String,
    pub count: u32,
    pub words: Vec<u32>,
}

/// A place in one memory that receives the device address of a place in another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Address {
    pub memory: usize,
    pub offset: usize,
    pub target: usize,
    pub target_offset: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spirv {
    pub stage: Stage,
    pub entry: String,
    pub words: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    /// For an image, level after level, each with all its layers.
    pub bytes: Vec<u8>,
    pub view: View,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum View {
    Buffer,
    TexelBuffer(Format),
    Image(Image),
}

impl View {
    pub fn render_target(format: Format, width: u32) -> Self {
        let extent = [width, TARGET_SIZE, 1];
        Self::Image(Image { shape: Shape::Plane, arrayed: false, format, extent, layers: 1, levels: 1, writable: true })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Image {
    pub shape: Shape,
    pub arrayed: bool,
    pub format: Format,
    pub extent: [u32; 3],
    /// Counts each face of a cube.
    pub layers: u32,
    pub levels: u32,
    /// Whether it is read back. It then has a single level.
    pub writable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Line,
    Plane,
    Volume,
    Cube,
}

pub struct Level {
    pub index: u32,
    pub extent: [u32; 3],
    pub offset: usize,
    pub size: usize,
}

impl Image {
    pub fn mip_levels(self) -> impl Iterator<Item = Level> {
        (0..self.levels).scan(0, move |end, index| {
            let extent = self.extent.map(|length| (length >> index).max(1));
            let size = (extent.iter().product::<u32>() * self.layers) as usize * self.format.texel_size();
            *end += size;
            Some(Level { index, extent, offset: *end - size, size })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Rgba32(Numeric),
    R32(Numeric),
    Rg32Float,
    Rgba8Unorm,
    Rgba8Snorm,
    Depth32,
}

impl Format {
    pub fn texel_size(self) -> usize {
        match self {
            Self::Rgba32(_) => 16,
            Self::Rg32Float => 8,
            Self::R32(_) | Self::Rgba8Unorm | Self::Rgba8Snorm | Self::Depth32 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Numeric {
    Float,
    Signed,
    Unsigned,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Binding {
    pub kind: Kind,
    pub set: u32,
    /// On OpenGL, the elements of an array take this slot and the following ones.
    pub slot: u32,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    UniformBuffer,
    StorageBuffer,
    PushConstants,
    Texture,
    Sampler,
    CombinedSampler,
    StorageImage,
    SubpassInput,
    /// On OpenGL, one storage buffer with a bindless handle for each element.
    Handles,
    /// Has no memory: the driver builds the same geometry for every job.
    AccelerationStructure,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Element {
    pub memory: Option<usize>,
    pub sampler: Option<Sampler>,
}

/// Takes the nearest texel of the nearest level, which every format allows and the drivers agree on.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Sampler {
    pub wrap: Wrap,
    /// Whether it compares, by "less or equal".
    pub compares: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Work {
    Dispatch([u32; 3]),
    Draw(Draw),
    DrawMeshes([u32; 3], Option<Framebuffer>),
    /// One ray for each pixel of a render target.
    TraceRays,
}

/// An indexed draw. Indices count up from zero.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draw {
    pub topology: Topology,
    pub indices: usize,
    pub vertices: u32,
    pub instances: u32,
    pub base_vertex: i32,
    pub base_instance: u32,
    pub attributes: Vec<Attachment>,
    /// Without one, nothing is rasterised.
    pub framebuffer: Option<Framebuffer>,
    pub feedback: Option<Feedback>,
}

/// The vertices in each patch that is drawn.
pub const PATCH_VERTICES: u32 = 3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Topology {
    Points,
    Lines,
    LinesAdjacency,
    Triangles,
    TrianglesAdjacency,
    Patches,
}

/// Transform feedback.
#[derive(Clone, Serialize, Deserialize)]
pub struct Feedback {
    /// What the last stage makes.
    pub topology: Topology,
    /// The memory of each buffer from 0 up.
    pub buffers: Vec<usize>,
}

/// A memory with four 32-bit numbers for each vertex, instance or pixel.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attachment {
    pub location: u32,
    pub numeric: Numeric,
    pub memory: usize,
    /// Only for the attributes of OpenGL jobs.
    pub per_instance: bool,
}

impl Attachment {
    pub fn new(location: u32, numeric: Numeric, memory: usize) -> Self {
        Self { location, numeric, memory, per_instance: false }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Framebuffer {
    pub width: u32,
    /// This and the next two are only for Vulkan jobs.
    pub height: u32,
    /// Whether the viewport is Direct3D's, which puts clip space's +Y in the first row.
    pub is_y_up: bool,
    /// Whether patches are drawn to it with Vulkan's own domain, and not OpenGL's, in which `cw` and `ccw` trade places.
    pub has_upper_left_domain: bool,
    /// One for each location from 0 up.
    pub colors: Vec<Attachment>,
    pub depth: Option<usize>,
    /// With more than one, drawing goes to zeroed images that are then averaged into `colors`.
    pub samples: u32,
    /// Whether location 0 receives the product of its two sources.
    pub dual_source: bool,
}

impl Framebuffer {
    /// A square one, with a single sample and no depth.
    pub const fn new(colors: Vec<Attachment>) -> Self {
        Self {
            width: TARGET_SIZE,
            height: TARGET_SIZE,
            is_y_up: false,
            has_upper_left_domain: false,
            colors,
            depth: None,
            samples: 1,
            dual_source: false,
        }
    }
}
