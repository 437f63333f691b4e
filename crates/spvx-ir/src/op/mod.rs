//! What an operation takes, gives and does.

mod set;
mod table;

pub use self::set::{OpSet, OpTable};
pub use self::table::Op;
use self::table::{ALL, ROWS};
use crate::Type;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u16 {
        /// Reads the memory or the image that the first operand refers to.
        const READ = 1 << 0;
        /// Writes the memory or the image that the first operand refers to.
        const WRITE = 1 << 1;
        /// Writes through its pointer operands after the first.
        const OUTPUTS = 1 << 2;
        /// Orders accesses to the memory that invocations share.
        const FENCE = 1 << 3;
        /// The result depends on which neighbouring lanes are active.
        const LANES = 1 << 4;
        /// Takes derivatives across a quad.
        const DERIVATIVE = 1 << 5;
        /// Ends the invocation, or makes it a helper.
        const DISCARD = 1 << 6;
        /// Ends a block, or opens, divides or closes a construct.
        const CONTROL = 1 << 7;
        /// Has a module or a function as its scope, and so stands in no block.
        const UNPLACED = 1 << 8;
    }
}

/// How an operation reads integers, whatever the signedness of their types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// It has no integer operands, or each has its own rule.
    None,
    /// The bits of the result are the same either way.
    Either,
    Signed,
    Unsigned,
}

/// The types that an operand or a result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// There is no result.
    Nothing,
    /// Any type but void, subject to what `check` knows of the operation.
    Any,
    Is(Type),
    /// Integers of this shape, of either sign.
    Bits(Type),
    /// A float scalar or vector.
    Float,
    FloatScalar,
    /// An integer scalar or vector.
    Int,
    IntScalar,
    /// A boolean scalar or vector.
    Bool,
    /// Any scalar or vector.
    Lanes,
    Matrix,
    Pointer,
    /// The result's type.
    Same,
    /// The result's component type.
    Component,
    /// The first operand's type.
    First,
    /// Integers with the result's lanes and width.
    IntSame,
    /// Integers with the first operand's lanes and width.
    IntFirst,
    /// Integers with the result's lanes.
    IntLanes,
    /// Like `IntLanes`, for a count whose sign does not matter.
    Count,
    /// Floats with the result's lanes.
    FloatLanes,
    /// A scalar or vector of the result's component type.
    Components,
}

/// What follows the fixed operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    None,
    Values,
    Literals,
}

#[derive(Clone, Copy)]
enum Code {
    Core(u32),
    Glsl(u32),
    Amd(AmdSet, u32),
    Own,
}

/// The instruction sets of AMD's extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AmdSet {
    Gcn,
    Ballot,
    Vertex,
    Trinary,
}

struct Row {
    code: Code,
    operands: &'static [Rule],
    tail: Tail,
    result: Rule,
    effects: Effects,
    sign: Sign,
}

/// Opcodes below this are looked up directly, and the few above by search.
const DENSE_CODES: usize = 512;

const fn by_code(glsl: bool) -> [Option<Op>; DENSE_CODES] {
    let mut table = [None; DENSE_CODES];
    let mut index = 0;
    while index < ALL.len() {
        if let (Code::Core(code), false) | (Code::Glsl(code), true) = (ROWS[index].code, glsl)
            && (code as usize) < DENSE_CODES
        {
            table[code as usize] = Some(ALL[index]);
        }
        index += 1;
    }
    table
}

static CORE: [Option<Op>; DENSE_CODES] = by_code(false);
static GLSL: [Option<Op>; DENSE_CODES] = by_code(true);

/// The effects of each operation. Every walk reads them, so they have a compact table apart from `ROWS`.
const EFFECTS: &[Effects; ALL.len()] = &{
    let mut effects = [Effects::empty(); ALL.len()];
    let mut index = 0;
    while index < ALL.len() {
        effects[index] = ROWS[index].effects;
        index += 1;
    }
    effects
};

impl Op {
    #[inline]
    pub(crate) fn from_core(opcode: u32) -> Option<Self> {
        let search = || ALL.iter().copied().find(|op| matches!(op.row().code, Code::Core(code) if code == opcode));
        CORE.get(opcode as usize).copied().unwrap_or_else(search)
    }

    pub(crate) fn from_amd(set: AmdSet, number: u32) -> Option<Self> {
        ALL.iter().copied().find(|op| matches!(op.row().code, Code::Amd(own, code) if (own, code) == (set, number)))
    }

    /// A number for the operation, which `from_number` turns back.
    pub fn number(self) -> u32 {
        self as u32
    }

    pub fn from_number(number: u32) -> Option<Self> {
        ALL.get(number as usize).copied()
    }

    pub(crate) fn from_glsl(number: u32) -> Option<Self> {
        GLSL.get(number as usize).copied().flatten()
    }

    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    #[inline]
    pub fn operands(self) -> &'static [Rule] {
        self.row().operands
    }

    /// Whether the operand at `position` is one that the operation reaches memory through, if it is a pointer.
    pub fn takes_pointer_at(self, position: usize) -> bool {
        self == Self::Verbatim || self.operands().get(position) == Some(&Rule::Pointer)
    }

    #[inline]
    pub(crate) fn tail(self) -> Tail {
        self.row().tail
    }

    #[inline]
    pub fn result(self) -> Rule {
        self.row().result
    }

    #[inline]
    pub const fn effects(self) -> Effects {
        EFFECTS[self as usize]
    }

    #[inline]
    pub fn has(self, effects: Effects) -> bool {
        self.effects().intersects(effects)
    }

    #[inline]
    pub fn sign(self) -> Sign {
        self.row().sign
    }

    const fn between(self, first: Self, last: Self) -> bool {
        first as u16 <= self as u16 && self as u16 <= last as u16
    }

    /// Whether the value is known without specialising or running the shader.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::ConstantComposite | Self::Null | Self::Undef)
    }

    /// Whether it is one of the operations that only make numbers or composites from others, without any effect.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        const ARITHMETIC: &OpTable = &{
            let (mut set, mut index) = (OpSet::of(&[]), 0);
            while index < ALL.len() {
                let op = ALL[index];
                let makes_numbers =
                    op.between(Op::CompositeConstruct, Op::VectorInsertDynamic) || op.between(Op::Swizzle, Op::All);
                if makes_numbers && op.effects().is_empty() {
                    set.insert(op);
                }
                index += 1;
            }
            set.table()
        };
        ARITHMETIC.contains(self)
    }

    /// Whether the result has only bits of the operands, in some order.
    pub fn only_moves_parts(self) -> bool {
        use Op::*;
        matches!(
            self,
            CompositeConstruct | CompositeExtract | CompositeInsert | Swizzle | Splat | Bitcast | Pin | AtUse
        )
    }

    /// Whether it computes a float from floats.
    pub fn is_float_arithmetic(self) -> bool {
        self.between(Self::FNegate, Self::MatrixInverse)
    }

    pub fn is_float_comparison(self) -> bool {
        self.between(Self::FOrdEqual, Self::IsInf)
    }

    pub fn is_atomic(self) -> bool {
        self.between(Self::AtomicLoad, Self::AtomicCompareExchange)
    }

    /// Whether the operands are those of an [`crate::ImageAccess`].
    pub fn is_image_access(self) -> bool {
        self.between(Self::ImageSampleImplicit, Self::ImageWrite)
    }

    /// Whether it is one of the operations on images or on their coordinates.
    pub fn is_about_images(self) -> bool {
        self.between(Self::ImageSampleImplicit, Self::ImageQueryLod)
    }

    pub fn is_image_query(self) -> bool {
        self.between(Self::ImageQuerySizeLod, Self::ImageQueryLod)
    }

    /// Whether it needs a sampler.
    pub fn samples(self) -> bool {
        self.between(Self::ImageSampleImplicit, Self::ImageGather) || self == Self::ImageQueryLod
    }

    pub fn is_subgroup(self) -> bool {
        self.between(Self::GroupElect, Self::GroupUMax)
    }

    /// Whether it combines a value from each lane, as a reduction or a scan.
    pub fn is_subgroup_arithmetic(self) -> bool {
        self.between(Self::GroupIAdd, Self::GroupUMax)
    }

    /// Whether it works on a ray query or a hit object, which its first operand points at.
    pub fn is_ray_query(self) -> bool {
        self.between(Self::RayQueryInitializeKHR, Self::HitObjectGetShaderRecordBufferHandleNV)
    }

    /// Whether its second operand picks the candidate or the committed intersection of a ray query.
    pub fn picks_intersection(self) -> bool {
        self.between(Self::RayQueryGetIntersectionTypeKHR, Self::RayQueryGetIntersectionTriangleVertexPositionsKHR)
    }

    /// Whether it takes images, in a way of its own that a vendor's extension gives.
    pub fn is_vendor_image_access(self) -> bool {
        self.between(Self::ImageSampleWeightedQCOM, Self::FragmentFetchAMD)
    }

    /// Whether it ends the invocation, and its block with it.
    pub fn ends_invocation(self) -> bool {
        matches!(self, Self::IgnoreIntersectionKHR | Self::TerminateRayKHR | Self::EmitMeshTasksEXT)
    }

    pub fn opens_construct(self) -> bool {
        matches!(self, Self::If | Self::Switch | Self::Loop | Self::Once)
    }

    /// Whether control never reaches the next instruction.
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Exit | Self::Continue | Self::Return | Self::ReturnValue | Self::Kill | Self::Unreachable)
    }
}
