//! A resource that the source declares, and what a host has to know to bind it.

use spvx_analysis::layout::Packing;
use spvx_ir::{ImageType, Name, ResourceKind, Type, Value};

use crate::target::SlotClass;

/// How a buffer is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferForm {
    Block {
        packing: Packing,
        explicit_offsets: bool,
    },
    /// Each member is a uniform of its own.
    Loose,
    /// An array of bytes, which is reached only through `Op::Words` and `Op::ByteLength`.
    Bytes,
    /// The block's only member is an array, which Direct3D declares as a structured buffer.
    Structured {
        stride: u32,
    },
}

/// A value that the target's API does not give to shaders, so that the host has to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Supplied {
    /// Two 32-bit integers: the base vertex, then the base instance.
    DrawParameters,
    BaseVertex,
    BaseInstance,
    DrawIndex,
    WorkgroupCount,
    /// The size of an image's first level.
    ImageSize,
    FramebufferHeight,
    /// The offset that moves a position by half a pixel, to make up for Direct3D 9's pixel centres.
    HalfPixel,
    /// The width and the height of the viewport in pixels, as floats.
    ViewportSize,
    /// The buffers that addresses lead into.
    AddressedMemory,
    /// The plain data that lies among the descriptors of the resource heap.
    HeapData,
    /// The size of a buffer that has a stand-in: in bytes, or in texels for a texel buffer.
    BufferSize,
    LevelCount,
    SampleCount,
    ViewIndex,
    /// A zero that the compiler cannot fold. A uniform starts as zero, so the host leaves it alone.
    Zero,
}

/// What is declared in place of a resource that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    /// A storage buffer with a bindless handle for each image of an array.
    Handles,
    /// Nothing: the elements of an array come from Direct3D's descriptor heaps.
    Heap,
    /// A buffer texture, for a storage buffer.
    StorageTexels,
    /// A 2D texture, for a storage buffer.
    StorageRows,
    /// A uniform block, for a storage buffer.
    StorageBlock,
    /// A 2D texture, for a texel buffer.
    TexelRows,
    /// A layered 2D image, for an array of cubes.
    CubeFaces,
}

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub variable: Value,
    pub kind: ResourceKind,
    /// The module's own variable, which `variable` stands for.
    pub origin: Value,
    /// The name of a buffer's block.
    pub block_name: Name,
    pub supplied: Option<Supplied>,
    /// The set and binding on Vulkan.
    pub descriptor: Option<(u32, u32)>,
    /// The separate sampler that this image is combined with, and the element if that sampler is an array.
    pub sampler: Option<(Value, Option<u32>)>,
    /// Whether this is a second or later declaration of its descriptor. The first declaration has first claim on the
    /// slot.
    pub is_further: bool,
    /// Whether the shader does not use the resource, which is declared only because an option asks for that.
    pub is_unused: bool,
    /// Only dead code of a linked stage uses it. It keeps its slot and its place in the manifest, but is not declared.
    pub is_trimmed: bool,
    pub form: Option<BufferForm>,
    pub stand_in: Option<StandIn>,
    /// The length that an array has been given in place of its own.
    pub length: Option<u32>,
    /// Where the first element of an array lies in a descriptor heap.
    pub heap_index: Option<u32>,
    /// The bytes that each element takes in a heap that is laid out in bytes.
    pub heap_stride: Option<u32>,
    /// The type of a buffer as the host lays it out, before `legalize` replaces the types that the target lacks.
    pub contents: Type,
    pub class: Option<SlotClass>,
    /// How many slots the resource takes, or 0 for an unbounded array.
    pub count: u32,
    /// The word offset of `origin`.
    pub offset: u32,
    pub image: Option<ImageType>,
    /// Whether the resource is used for depth comparisons.
    pub compares: bool,
    /// The descriptor of `sampler`.
    pub pairing: Option<Pairing>,
    /// The bytes that a uniform buffer declares.
    pub size: u64,
    /// The result ids of `origin` and of `sampler`, where the module declares them.
    pub result_ids: (Option<u32>, Option<u32>),
    /// The binding that an option gives this combination of an image and a sampler.
    pub pair_binding: Option<u32>,
    pub slot: Option<u32>,
    pub space: u32,
    /// The first constant register of a uniform outside any block, in shader model 3.
    pub constant_register: Option<u32>,
    /// Whether spvx chose the slot, rather than taking it from the module or from a binding map.
    pub is_assigned: bool,
}

impl Resource {
    pub(crate) fn new(variable: Value, kind: ResourceKind) -> Self {
        Self {
            variable,
            kind,
            origin: variable,
            block_name: Name::NONE,
            supplied: None,
            descriptor: None,
            sampler: None,
            is_further: false,
            is_unused: false,
            is_trimmed: false,
            form: None,
            stand_in: None,
            length: None,
            heap_index: None,
            heap_stride: None,
            contents: Type::VOID,
            class: None,
            count: 1,
            offset: 0,
            image: None,
            compares: false,
            pairing: None,
            size: 0,
            result_ids: (None, None),
            pair_binding: None,
            slot: None,
            space: 0,
            constant_register: None,
            is_assigned: false,
        }
    }
}

/// The separate sampler that an image is combined with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    pub set: u32,
    pub binding: u32,
    pub element: Option<u32>,
}
