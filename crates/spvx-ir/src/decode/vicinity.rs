//! Finds the instructions for `FunctionDef::notable`, so that lowering has to look closely at only those.
//!
//! Values are numbered in the order in which they are made, so a number alone often shows that an operand dominates its
//! use. An instruction is notable if it has any other operand, or if it may stand for another value.

use std::ops::Range;

use crate::{Module, Op, OpSet, Traits, Value};

/// The values that plainly dominate the instruction in hand, as three ranges of value numbers.
pub(super) struct Vicinity {
    /// The values below this number are at module scope.
    globals_end: u32,
    /// The first values of the open function's entry block, which dominate the rest of the function. The range has no
    /// end until `draw_line` gives it one.
    settled: Range<u32>,
    /// How many values lie between those at module scope and those of the block in hand.
    earlier: u32,
    /// Whether the instruction in hand belongs in `FunctionDef::notable`.
    pub is_notable: bool,
}

impl Vicinity {
    pub const fn new() -> Self {
        Self { globals_end: u32::MAX, settled: 0..0, earlier: 0, is_notable: false }
    }

    pub fn begin_function(&mut self, module: &Module) {
        let first = module.value_count() as u32;
        (self.globals_end, self.settled) = (self.globals_end.min(first), first..u32::MAX);
        self.earlier = first - self.globals_end;
    }

    /// Makes any later use of the values so far notable, unless they are global or settled. Also ends the settled range
    /// if it is still open, leaving out the `unsettled` newest values.
    pub fn draw_line(&mut self, module: &Module, unsettled: u32) {
        let next = module.value_count() as u32;
        self.earlier = next.saturating_sub(self.globals_end);
        self.settled.end = self.settled.end.min(next - unsettled);
    }

    #[inline(always)]
    pub fn note_operand(&mut self, value: Value) {
        let number = value.as_u32();
        if number.wrapping_sub(self.globals_end) < self.earlier && !self.settled.contains(&number) {
            self.is_notable = true;
        }
    }

    /// Takes note of the newest value. The decoder does not call this for the commonest instructions.
    pub fn note_result(&mut self, module: &Module, value: Value) {
        const STAND_INS: OpSet = OpSet::of(&[Op::Pending, Op::Phi, Op::CopyObject, Op::Unknown]);
        const OTHERS: OpSet =
            OpSet::of(&[Op::Unreachable, Op::Modf, Op::Frexp, Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff]);
        let (op, ty) = (module.op(value), module.ty(value));
        let is_pointer = !ty.is_numeric()
            && op != Op::Parameter
            && module.types.traits(ty).intersects(Traits::POINTER | Traits::ADDRESS);
        if STAND_INS.contains(op) || is_pointer {
            self.draw_line(module, 1);
            self.is_notable = true;
        }
        self.is_notable |= OTHERS.contains(op);
    }
}
