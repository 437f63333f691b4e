//! Atomics and barriers. The targets' atomics are relaxed, so an ordered atomic gets separate barriers.

use spirv::{MemorySemantics as Semantics, Scope};
use spvx_ir::{Flags, Op, Qualifiers, Result, Sign, Value};

use crate::rewrite::{Cursor, Step, float_combination};
use crate::target::Capabilities;

const STORAGE: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::WORKGROUP_MEMORY).union(Semantics::IMAGE_MEMORY);

pub(super) fn barrier(c: &mut Cursor<'_>, inst: Value) -> Step {
    let storage = |c: &Cursor<'_>, barrier| Semantics::from_bits_retain(c.literal(barrier, 2)) & STORAGE;
    let waits = |c: &Cursor<'_>, barrier, scope: Scope| c.literal(barrier, 0) == scope as u32;
    // GLSL's `memoryBarrierShared(); barrier();` says the same thing twice.
    let is_implied = |&last: &Value| {
        c.op(last) == Op::Barrier
            && waits(c, last, Scope::Invocation)
            && storage(c, last) == Semantics::WORKGROUP_MEMORY
    };
    if waits(c, inst, Scope::Workgroup)
        && storage(c, inst).contains(Semantics::WORKGROUP_MEMORY)
        && c.out.last().is_some_and(is_implied)
    {
        c.out.pop();
    }
    if waits(c, inst, Scope::Invocation) && storage(c, inst).is_empty() { Step::Remove } else { Step::Keep }
}

pub(super) fn lower(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let (op, pointer) = (c.op(inst), c.arg(inst, 0));
    let (ty, semantics) = (c.pointee(pointer), Semantics::from_bits_retain(c.literal(inst, 0)));
    let both = Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    if semantics.intersects(STORAGE) && semantics.intersects(both | Semantics::ACQUIRE | Semantics::RELEASE) {
        let fence = |c: &mut Cursor<'_>, side: Semantics| {
            if semantics.intersects(both | side) {
                c.statement(Op::Barrier, &[], &[Scope::Invocation as u32, Scope::Device as u32, semantics.bits()]);
            }
        };
        fence(c, Semantics::RELEASE);
        let args: spvx_ir::Path = c.args(inst).into();
        let relaxed = c.emit_with(op, c.ty(inst), &args, &[0]);
        fence(c, Semantics::ACQUIRE);
        return Ok(Step::Replace(relaxed));
    }
    let with = |c: &mut Cursor<'_>, op: Op, operand: Value| c.emit_with(op, ty, &[pointer, operand], &[0]);
    let is_read_only = c.global(c.root(pointer)).is_some_and(|global| global.attributes.has(Qualifiers::NON_WRITABLE));
    Ok(Step::Replace(match op {
        Op::AtomicLoad if is_read_only || (ty.is_float() && c.op(pointer) != Op::ImageTexelPointer) => {
            let load = c.load(pointer);
            c[load].flags |= Flags::VOLATILE;
            load
        }
        Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement => {
            let amount = c.operand(ty, i64::from(op == Op::AtomicIIncrement) - i64::from(op == Op::AtomicIDecrement));
            with(c, if ty.is_float() { Op::AtomicFAdd } else { Op::AtomicIAdd }, amount)
        }
        Op::AtomicStore => with(c, Op::AtomicExchange, c.arg(inst, 1)),
        Op::AtomicISub => {
            let negated = c.unary(Op::SNegate, c.arg(inst, 1));
            with(c, Op::AtomicIAdd, negated)
        }
        _ if let Some(combine) = float_combination(op).filter(|_| !c.can(Capabilities::FLOAT_ATOMICS)) => {
            c.update_atomically(pointer, 0, |c, old| c.binary(combine, old, c.arg(inst, 1)))
        }
        _ if op.sign() != Sign::None && (op.sign() == Sign::Signed) != ty.is_signed() => {
            let plain = match op {
                Op::AtomicSMin => Op::SMin,
                Op::AtomicSMax => Op::SMax,
                Op::AtomicUMin => Op::UMin,
                _ => Op::UMax,
            };
            c.update_atomically(pointer, 0, |c, old| c.binary(plain, old, c.arg(inst, 1)))
        }
        _ => return Ok(Step::Keep),
    }))
}
