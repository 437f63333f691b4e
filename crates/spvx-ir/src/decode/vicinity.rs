//! Tells, by the order in which values are made, which operands plainly dominate their use. Only an instruction with
//! others, or one that may stand for another value, has to be looked at once the dominators are known.

use std::ops::Range;

use crate::{Module, Op, OpSet, Traits, Value};

/// All its numbers are those of values.
pub(super) struct Vicinity {
    /// Below it, all are at module scope.
    globals_end: u32,
    /// Those of the function in hand that are early in its entry block. Open while that block goes on.
    settled: Range<u32>,
    /// From here on, all are in the block in hand.
    recent_start: u32,
    /// Whether the instruction in hand is one for `FunctionDef::notable`.
    pub is_notable: bool,
}

impl Vicinity {
    pub const fn new() -> Self {
        Self { globals_end: u32::MAX, settled: 0..0, recent_start: 0, is_notable: false }
    }

    pub fn begin_function(&mut self, module: &Module) {
        let first = module.value_count() as u32;
        (self.globals_end, self.settled, self.recent_start) = (self.globals_end.min(first), first..u32::MAX, first);
    }

    /// No later instruction can take the values so far for granted, except those that are settled, which the
    /// `unsettled` newest are not.
    pub fn draw_line(&mut self, module: &Module, unsettled: u32) {
        self.recent_start = module.value_count() as u32;
        self.settled.end = self.settled.end.min(self.recent_start - unsettled);
    }

    #[inline(always)]
    pub fn note_operand(&mut self, value: Value) {
        let number = value.as_u32();
        if number < self.recent_start && number >= self.globals_end && !self.settled.contains(&number) {
            self.is_notable = true;
        }
    }

    /// For the newest value, unless it is of the commonest kinds.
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
