//! Atomics and barriers. The targets' atomics are relaxed, so ordering becomes barriers of its own.

use spirv::{MemorySemantics as Semantics, Scope};
use spvx_ir::{Flags, Op, Qualifiers, Result, Scalar, Sign, Type, Value};

use crate::builder::{Builder, Step};

const STORAGE: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::WORKGROUP_MEMORY).union(Semantics::IMAGE_MEMORY);

pub(super) fn barrier(b: &mut Builder<'_>, inst: Value) -> Step {
    let storage = |b: &Builder<'_>, barrier| Semantics::from_bits_retain(b.literal(barrier, 2)) & STORAGE;
    let waits = |b: &Builder<'_>, barrier, scope: Scope| b.literal(barrier, 0) == scope as u32;
    // GLSL's `memoryBarrierShared(); barrier();` says the same thing twice.
    let is_implied = |&last: &Value| {
        b.op(last) == Op::Barrier
            && waits(b, last, Scope::Invocation)
            && storage(b, last) == Semantics::WORKGROUP_MEMORY
    };
    if waits(b, inst, Scope::Workgroup)
        && storage(b, inst).contains(Semantics::WORKGROUP_MEMORY)
        && b.out.last().is_some_and(is_implied)
    {
        b.out.pop();
    }
    if waits(b, inst, Scope::Invocation) && storage(b, inst).is_empty() { Step::Remove } else { Step::Keep }
}

pub(super) fn lower(b: &mut Builder<'_>, inst: Value) -> Result<Step> {
    let (op, pointer) = (b.op(inst), b.arg(inst, 0));
    let (ty, semantics) = (b.pointee(pointer), Semantics::from_bits_retain(b.literal(inst, 0)));
    let both = Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    if semantics.intersects(STORAGE) && semantics.intersects(both | Semantics::ACQUIRE | Semantics::RELEASE) {
        let fence = |b: &mut Builder<'_>, side: Semantics| {
            if semantics.intersects(both | side) {
                b.statement(Op::Barrier, &[], &[Scope::Invocation as u32, Scope::Device as u32, semantics.bits()]);
            }
        };
        fence(b, Semantics::RELEASE);
        let args: spvx_ir::Path = b.args(inst).into();
        let relaxed = b.emit_with(op, b.ty(inst), &args, &[0]);
        fence(b, Semantics::ACQUIRE);
        return Ok(Step::Replace(relaxed));
    }
    let with = |b: &mut Builder<'_>, op: Op, operand: Value| b.emit_with(op, ty, &[pointer, operand], &[0]);
    let is_read_only = b.global(b.root(pointer)).is_some_and(|global| global.attributes.has(Qualifiers::NON_WRITABLE));
    Ok(Step::Replace(match op {
        Op::AtomicLoad if is_read_only || (ty.is_float() && b.op(pointer) != Op::ImageTexelPointer) => {
            let load = b.load(pointer);
            b[load].flags |= Flags::VOLATILE;
            load
        }
        Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            let amount = b.operand(ty, i64::from(op == Op::AtomicIIncrement) - i64::from(op == Op::AtomicIDecrement));
            with(b, if ty.is_float() { Op::AtomicFAdd } else { Op::AtomicIAdd }, amount)
        }
        Op::AtomicStore => with(b, Op::AtomicExchange, b.arg(inst, 1)),
        Op::AtomicISub => {
            let negated = b.unary(Op::SNegate, b.arg(inst, 1));
            with(b, Op::AtomicIAdd, negated)
        }
        _ if let Some(combine) = float_combination(op).filter(|_| b.is_direct3d()) => {
            b.update_atomically(pointer, 0, |b, old| b.binary(combine, old, b.arg(inst, 1)))
        }
        _ if op.sign() != Sign::None && (op.sign() == Sign::Signed) != ty.is_signed() => {
            let plain = match op {
                Op::AtomicSMin => Op::SMin,
                Op::AtomicSMax => Op::SMax,
                Op::AtomicUMin => Op::UMin,
                _ => Op::UMax,
            };
            b.update_atomically(pointer, 0, |b, old| b.binary(plain, old, b.arg(inst, 1)))
        }
        _ => return Ok(Step::Keep),
    }))
}

/// What an atomic on floats does to them.
pub(crate) fn float_combination(op: Op) -> Option<Op> {
    match op {
        Op::AtomicFAdd => Some(Op::FAdd),
        Op::AtomicFMin => Some(Op::NMin),
        Op::AtomicFMax => Some(Op::NMax),
        _ => None,
    }
}

impl Builder<'_> {
    /// Combines `operand` with the float whose bits `pointer` points at, and gives what they were.
    pub(crate) fn update_bits_atomically(
        &mut self,
        pointer: Value,
        semantics: u32,
        combine: Op,
        operand: Value,
    ) -> Value {
        self.update_atomically(pointer, semantics, |b, bits| {
            let number = b.bitcast(bits, b.ty(operand));
            let combined = b.binary(combine, number, operand);
            b.bitcast(combined, b.ty(bits))
        })
    }

    /// Replaces a number with `update` of it in a compare-exchange loop, and gives what it was.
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
}
