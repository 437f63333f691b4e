//! What a target can do. Each back end fills this in for each of its versions.

use spirv::BuiltIn;
use spvx_analysis::layout::Packing;
use spvx_ir::{OpSet, ResourceKind, Traits, Type};

/// Decides the conventions for resources, images and stage I/O, which all versions of a target share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Vulkan,
    OpenGl,
    Direct3D,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Abilities: u32 {
        const SWITCH_FALLTHROUGH = 1 << 0;
        /// In one switch, that is. Mesa miscompiles a `continue` inside two, so no target gets that.
        const CONTINUE_IN_SWITCH = 1 << 1;
        /// `&&` and `||` leave their right side unevaluated.
        const SHORT_CIRCUIT = 1 << 2;
        /// Accepts a loop with no exit, and a function that has no `return` at its end.
        const ENDLESS_LOOPS = 1 << 3;
        /// `discard` ends the invocation.
        const TERMINATING_DISCARD = 1 << 4;
        const DEMOTE = 1 << 5;
        const ARRAY_RESULTS = 1 << 6;
        /// Stores by a run-time index into a local vector, a matrix, or an array in a struct.
        const DYNAMIC_PART_STORES = 1 << 7;
        /// Signed arithmetic wraps.
        const SIGNED_WRAP = 1 << 8;
        /// Leaves `!(a < b)` alone, which differs from `a >= b` on NaN.
        const NEGATED_COMPARISONS = 1 << 9;
        /// `&&` and `||` on vectors.
        const VECTOR_LOGIC = 1 << 10;
        const IMAGES_1D = 1 << 11;
        /// Stage variables may share a location, and attributes may be arrays.
        const PACKED_INTERFACE = 1 << 12;
        /// The base vertex and instance are built-ins.
        const DRAW_PARAMETERS = 1 << 13;
        /// An index into an array of resources may differ between lanes.
        const NON_UNIFORM_INDICES = 1 << 14;
        /// The members of a block can be given offsets.
        const MEMBER_OFFSETS = 1 << 15;
        /// Every subgroup scan, shuffle and ballot operation.
        const SUBGROUP_LIBRARY = 1 << 16;
        const UNIFORM_BUFFER_ARRAYS = 1 << 17;
        const UNBOUNDED_ARRAYS = 1 << 18;
        /// Descriptor sets are kept, as sets or as register spaces.
        const SPACES = 1 << 19;
        /// An array whose length is a specialisation constant can be assigned.
        const SPECIALIZED_COPIES = 1 << 20;
        /// No operation takes its precision from its operands.
        const FULL_PRECISION = 1 << 21;
        /// Accepts what only FXC rejects: workgroup memory that no plain store writes, run-time indices into narrow
        /// attributes, and `?:` in the length of an array.
        const LENIENT = 1 << 22;
    }
}

/// Resources of one class compete for the same slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotClass {
    /// Uniform buffer bindings, or `b` registers.
    Uniform,
    /// Texture units, or `t` registers.
    Texture,
    /// `s` registers.
    Sampler,
    /// Storage buffer bindings, or `u` registers.
    Storage,
    /// Image units.
    Image,
}

/// How many slots each [`SlotClass`] has.
pub type SlotLimits = [u32; 5];

#[derive(Clone, Debug)]
pub struct Profile {
    pub api: Api,
    pub abilities: Abilities,
    /// Operations that are built from others.
    pub emulated: OpSet,
    /// The same for further operations, on doubles only.
    pub emulated_for_doubles: OpSet,
    /// Which of `INT8`, `INT16` and `FLOAT16` are held in 32 bits.
    pub widened: Traits,
    /// The packings to try for a block, best first. Without any, its words are addressed directly.
    pub uniform_packings: &'static [Packing],
    pub storage_packings: &'static [Packing],
    pub push_packings: &'static [Packing],
    /// The resources whose arrays take only constant indices.
    pub constant_indexed: &'static [ResourceKind],
    pub slot_limits: SlotLimits,
    /// The type of a built-in, where it is a scalar or a vector.
    pub builtin_type: fn(BuiltIn) -> Option<Type>,
}
