//! Builds an atomic that the target lacks from a loop around a compare-exchange.

use spvx_ir::{Op, Scalar, Stage, Type, Value};

use super::Cursor;
use crate::target::Capabilities;

/// The plain operation that an atomic on floats applies to the old value and the operand.
pub(crate) fn float_combination(op: Op) -> Option<Op> {
    match op {
        Op::AtomicFAdd => Some(Op::FAdd),
        Op::AtomicFMin => Some(Op::NMin),
        Op::AtomicFMax => Some(Op::NMax),
        _ => None,
    }
}

impl Cursor<'_> {
    /// Atomically combines `operand` with the float whose bits `pointer` points at, and gives the old bits.
    pub(crate) fn update_bits_atomically(
        &mut self,
        pointer: Value,
        semantics: u32,
        combine: Op,
        operand: Value,
    ) -> Value {
        self.update_atomically(pointer, semantics, |c, bits| {
            let number = c.bitcast(bits, c.ty(operand));
            let combined = c.binary(combine, number, operand);
            c.bitcast(combined, c.ty(bits))
        })
    }

    /// Atomically replaces the number at `pointer` with what `update` makes of it, and gives the old number.
    pub(crate) fn update_atomically(
        &mut self,
        pointer: Value,
        semantics: u32,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let ty: Type = self.pointee(pointer);
        let guess = self.zero(ty);
        let seen = self.spill(guess);
        let is_live = self.is_live_lane();
        is_live.inspect(|&is_live| _ = self.open(Op::If, &[is_live]));
        let label = self.open(Op::Loop, &[]);
        let expected = self.load(seen);
        let new = update(self, expected);
        let found = self.emit_with(Op::AtomicCompareExchange, ty, &[pointer, expected, new], &[semantics]);
        let bits = if ty.is_float() { Type::of(Scalar::int(ty.bits(), false)) } else { ty };
        let [found_bits, expected_bits] = [found, expected].map(|value| self.bitcast(value, bits));
        let has_failed = self.compare(Op::INotEqual, found_bits, expected_bits);
        self.statement(Op::While, &[has_failed], &[label]);
        self.store(seen, found);
        self.mark(Op::End);
        is_live.inspect(|_| self.mark(Op::End));
        self.load(seen)
    }

    /// Emits a test that this is not a helper lane, in which a compare-exchange might never succeed. Gives `None` if
    /// the target or the stage needs no such test.
    fn is_live_lane(&mut self) -> Option<Value> {
        if self.can(Capabilities::HELPER_LANE_ATOMICS) || self.entry.stage != Stage::Fragment {
            return None;
        }
        let is_helper = if self.can(Capabilities::HELPER_LANE_TEST) {
            self.emit(Op::IsHelperInvocationEXT, Type::BOOL, &[])
        } else {
            let flag = self.interface.helper_flag.unwrap_or_else(|| self.new_state("is_helper", Type::BOOL));
            self.interface.helper_flag = Some(flag);
            self.load(flag)
        };
        Some(self.not(is_helper))
    }
}
