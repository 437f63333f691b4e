//! Which operations FXC may find to be negations, once it has folded the constants that reach them.

use spvx_ir::{Op, Value};

use super::spread::{Spread, has_lane};
use crate::rewrite::Cursor;

pub(super) struct Negations {
    zeros: Spread,
    negatives: Spread,
}

impl Negations {
    pub fn new(c: &Cursor<'_>) -> Self {
        let cancels =
            |value| c.op(value) == Op::ISub && c.loaded_from(c.arg(value, 0)) == c.loaded_from(c.arg(value, 1));
        let is_zero = |value| has_lane(c, value, |lane| lane == 0.0) || cancels(value);
        let is_negative = |value| has_lane(c, value, |lane| lane < 0.0);
        let selects = |inst| c.op(inst) == Op::Select;
        Self { zeros: Spread::of(c, &is_zero, &selects), negatives: Spread::of(c, &is_negative, &selects) }
    }

    /// Whether `inst` may give the negation of an operand, or a multiple of that.
    pub fn include(&self, c: &Cursor<'_>, inst: Value) -> bool {
        match c.op(inst) {
            Op::SNegate | Op::FNegate => true,
            Op::ISub | Op::FSub => self.zeros.has(c.arg(inst, 0)),
            Op::IMul | Op::SDiv | Op::FMul | Op::FDiv => c.args(inst).iter().any(|&arg| self.negatives.has(arg)),
            _ => false,
        }
    }

    /// Whether FXC may reduce `inst` to one of its operands, or to a multiple of that.
    pub fn survive(&self, c: &Cursor<'_>, inst: Value) -> bool {
        match c.op(inst) {
            Op::IAdd | Op::ISub | Op::BitwiseOr => c.args(inst).iter().any(|&arg| self.zeros.has(arg)),
            op => matches!(op, Op::IMul | Op::SDiv | Op::ShiftLeftLogical | Op::Select),
        }
    }
}
