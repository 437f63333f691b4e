//! What lowering hands to a printer, beside the rewritten module.

use spvx_analysis::calls::CallGraph;
use spvx_analysis::layout::Packing;
use spvx_ir::{EntryPoint, ImageType, Name, ResourceKind, Type, Value, Warning};

use crate::{Pairing, SlotClass, Slots};

#[derive(Clone, Debug)]
pub struct Program {
    pub entry: EntryPoint,
    pub calls: CallGraph,
    pub resources: Vec<Resource>,
    /// Stage inputs and outputs, built-ins included. None is a struct, unless an option keeps blocks.
    pub ports: Vec<Value>,
    /// The other module-scope variables: workgroup memory, and whatever belongs to one invocation.
    pub variables: Vec<Value>,
    pub warnings: Vec<Warning>,
    pub slots: Slots,
}

/// How a buffer is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferForm {
    Block {
        packing: Packing,
        explicit_offsets: bool,
    },
    /// Each member is a uniform of its own.
    Loose,
    /// Reached only through `Words` and `ByteLength`.
    Bytes,
}

/// A value that the target's API does not give to shaders, so that the host has to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    pub variable: Value,
    pub kind: ResourceKind,
    /// The variable of the module that it stands for.
    pub origin: Value,
    /// The name of a buffer's block.
    pub block_name: Name,
    pub supplied: Option<Supplied>,
    /// The set and binding on Vulkan.
    pub descriptor: Option<(u32, u32)>,
    /// The separate sampler that has been combined with it, and which element of that if it is an array.
    pub sampler: Option<(Value, Option<u32>)>,
    /// Another declaration of the same descriptor has first claim on the slot.
    pub is_further: bool,
    pub form: Option<BufferForm>,
    /// The type of a buffer as the host lays it out, before any older target's types replace those in it.
    pub contents: Type,
    pub class: Option<SlotClass>,
    /// How many slots it takes, or 0 for an unbounded array.
    pub count: u32,
    /// The word offset of `origin`.
    pub offset: u32,
    pub image: Option<ImageType>,
    /// Whether its sampler compares.
    pub compares: bool,
    /// The descriptor of `sampler`.
    pub pairing: Option<Pairing>,
    /// The bytes that a uniform buffer declares.
    pub size: u64,
    pub slot: Option<u32>,
    pub space: u32,
    /// Whether spvx chose the slot, and neither the module nor a binding map.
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
            form: None,
            contents: Type::VOID,
            class: None,
            count: 1,
            offset: 0,
            image: None,
            compares: false,
            pairing: None,
            size: 0,
            slot: None,
            space: 0,
            is_assigned: false,
        }
    }
}
