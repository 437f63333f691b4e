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
    pub struct Abilities: u64 {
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
        /// Rewrites no comparison into one that differs for NaN or for equal operands.
        const EXACT_COMPARISONS = 1 << 9;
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
        const SWITCH = 1 << 16;
        /// Source can spell out any execution mode or instruction of SPIR-V.
        const SPIRV_INTRINSICS = 1 << 17;
        const UNBOUNDED_ARRAYS = 1 << 18;
        /// Descriptor sets are kept, as sets or as register spaces.
        const SPACES = 1 << 19;
        /// An array whose length is a specialisation constant can be assigned.
        const SPECIALIZED_COPIES = 1 << 20;
        /// No operation takes its precision from its operands.
        const FULL_PRECISION = 1 << 21;
        /// Accepts what only FXC rejects: workgroup memory that no plain store writes, run-time indices into narrow
        /// attributes, `?:` in the length of an array, and any switch.
        const LENIENT = 1 << 22;
        /// Takes more loops and indices than the few that GLSL ES 1.00 guarantees.
        const GENERAL_LOOPS = 1 << 23;
        /// Arrays can be constructed and assigned.
        const ARRAY_VALUES = 1 << 24;
        const NESTED_ARRAYS = 1 << 25;
        const NON_SQUARE_MATRICES = 1 << 26;
        /// Has unsigned integers, and integers and flat values in its stage interface.
        const TRUE_INTEGERS = 1 << 27;
        const BIT_CASTS = 1 << 28;
        /// A vector of booleans selects between vectors of floats, or between other vectors.
        const FLOAT_SELECT = 1 << 29;
        const INTEGER_SELECT = 1 << 30;
        const VERTEX_INDEX = 1 << 31;
        const INSTANCE_INDEX = 1 << 32;
        /// Fetches texels, and tells the size of an image.
        const TEXEL_FETCH = 1 << 33;
        const IO_BLOCKS = 1 << 34;
        /// Stage variables that are not attributes or colours may be arrays of arrays or of structs.
        const NESTED_INTERFACE = 1 << 35;
        const PRECISE = 1 << 36;
        const PRINTF = 1 << 37;
        /// A comparison on a layered image takes an offset without gradients.
        const SHADOW_ARRAY_OFFSETS = 1 << 38;

        /// Reads a lane or a column by a run-time index. FXC masks the other lanes wrongly, or multiplies them by zero.
        const DYNAMIC_PART_LOADS = 1 << 39;
        /// FXC drops a `return` from a switch, or from a `do` that runs once, if that is in a loop.
        const NESTED_RETURNS = 1 << 40;
        /// A load from a buffer of bytes stays before a store to it.
        const ORDERED_LOADS = 1 << 41;
        /// A derivative may depend on what is read from a writable resource.
        const GRADIENTS_OF_STORAGE = 1 << 42;
        /// A switch may have a loop or a switch in it.
        const LOOPS_IN_SWITCH = 1 << 43;
        /// A varying may be invariant on one side alone.
        const INVARIANT_VARYINGS = 1 << 44;
        /// A constant -0 stays negative.
        const NEGATIVE_ZEROS = 1 << 45;
        /// A constant expression gives what the same operations give at run time.
        const EXACT_FOLDING = 1 << 46;
        /// A store to an array before a loop's first exit takes effect.
        const STORES_BEFORE_BREAKS = 1 << 47;
        /// Divides rightly by the result of a signed shift.
        const SHIFTED_DIVISORS = 1 << 52;

        // Only Direct3D asks about the rest.
        /// 32 registers between two stages, and not 16.
        const LARGE_SIGNATURES = 1 << 48;
        const INTEGER_SAMPLING = 1 << 49;
        /// A gather takes any channel.
        const CHANNEL_GATHERS = 1 << 50;
        /// A compare-exchange takes the bits of a float.
        const FLOAT_EXCHANGE = 1 << 51;
        /// Varyings may be arrays of arrays of numbers, which is less than `NESTED_INTERFACE`.
        const NESTED_VARYINGS = 1 << 53;
        /// A flag of the compiler keeps subnormal 32-bit floats.
        const SUBNORMAL_FLAG = 1 << 54;
        const HELPER_LANE_TEST = 1 << 55;
        /// The base vertex and instance are system values.
        const START_LOCATIONS = 1 << 56;
    }
}

impl Abilities {
    /// What every compiler but FXC has.
    pub const WITHOUT_FXC_FAULTS: Self = Self::LENIENT
        .union(Self::CONTINUE_IN_SWITCH)
        .union(Self::DYNAMIC_PART_STORES)
        .union(Self::DYNAMIC_PART_LOADS)
        .union(Self::NESTED_RETURNS)
        .union(Self::ORDERED_LOADS)
        .union(Self::LOOPS_IN_SWITCH)
        .union(Self::NEGATIVE_ZEROS)
        .union(Self::EXACT_FOLDING)
        .union(Self::STORES_BEFORE_BREAKS)
        .union(Self::EXACT_COMPARISONS);
}

/// Which subgroup operations a target has. The rest are built from those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subgroups {
    All,
    /// Direct3D's wave and quad intrinsics.
    Waves,
    /// A ballot, and a read from a lane that all lanes agree on. Some also have shuffles, and some sums and extrema.
    Ballots {
        shuffles: bool,
        sums: bool,
    },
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

impl SlotClass {
    pub fn name(self) -> &'static str {
        ["uniform", "texture", "sampler", "storage", "image"][self as usize]
    }
}

/// How many slots each [`SlotClass`] has.
pub type SlotLimits = [u32; 5];

#[derive(Clone, Debug)]
pub struct Profile {
    pub api: Api,
    pub abilities: Abilities,
    pub subgroups: Subgroups,
    pub uniform_blocks: crate::UniformBlocks,
    /// Operations that are built from others.
    pub emulated: OpSet,
    /// The same for further operations, on doubles only.
    pub emulated_for_doubles: OpSet,
    /// Which of `INT8`, `INT16` and `FLOAT16` are held in 32 bits.
    pub widened: Traits,
    /// Which of `COOPERATIVE`, `QUERY` and `OPAQUE` are refused.
    pub lacking: Traits,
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
