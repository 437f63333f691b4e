//! Turns the branch and the phi that a producer made of `a && b` or `a || b` back into that expression.
//!
//! ```text
//! before:  r = a > 1;  if (r) { r = b > 2; }
//! after:   r = a > 1 && b > 2;
//! ```

use rustc_hash::FxHashMap;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Flags, Name, Op, Result, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, has_low_precision, has_out_argument, opposite};

/// The most instructions in a right side, which has to fit in one expression.
const MAX_ARM: usize = 48;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.ops.contains(Op::Phi) {
        return Ok(());
    }
    let is_phi = |c: &Cursor<'_>, inst| {
        c.ty(inst) == Type::BOOL && c.op(inst) == Op::Load && c.has(c.arg(inst, 0), Flags::TEMPORARY)
    };
    let mut loads = FxHashMap::<Value, u32>::default();
    c.instructions().filter(|&inst| is_phi(c, inst)).for_each(|load| *loads.entry(c.arg(load, 0)).or_default() += 1);
    if loads.is_empty() {
        return Ok(());
    }
    c.rewrite_all_where(&is_phi, |c, load| {
        let variable = c.arg(load, 0);
        let Some(result) = recover(c, variable) else { return Ok(Step::Keep) };
        if loads[&variable] == 1 {
            return Ok(Step::Replace(result));
        }
        // `coalescing` has joined the variable with others, whose loads need the result too.
        c.store(variable, result);
        Ok(Step::Keep)
    })
}

/// Looks for `variable = skipped; if (condition) { ...; variable = right; }` at the end of what has been built.
fn recover(c: &mut Cursor<'_>, variable: Value) -> Option<Value> {
    let stored = |inst: Value| (c.op(inst) == Op::Store && c.arg(inst, 0) == variable).then(|| c.arg(inst, 1));
    let [ref before @ .., store, end] = c.out[..] else { return None };
    let right = stored(store).filter(|_| c.op(end) == Op::End)?;
    let length = before.iter().rev().take(MAX_ARM).position(|&inst| c.op(inst).has(Effects::CONTROL))?;
    let (branch, arm) = (before.len() - length - 1, &before[before.len() - length..]);
    let condition = (c.op(before[branch]) == Op::If).then(|| c.arg(before[branch], 0))?;
    let first_store =
        (branch.saturating_sub(2)..branch).rfind(|&position| c.op(before[position]).effects() != Effects::empty())?;
    let skipped = stored(before[first_store])?;
    let fits = |&inst: &Value| can_be_guarded(c, inst, arm) && !c.args(inst).contains(&variable);
    if !arm.iter().all(fits) || c[variable].name != Name::NONE {
        return None;
    }
    let is_negation = |of: Value, value: Value| match c.op(value) {
        Op::LogicalNot => c.arg(value, 0) == of,
        op => opposite(op) == Some(c.op(of)) && c.args(value) == c.args(of),
    };
    let is_or = match c.bits(skipped) {
        _ if skipped == condition => false,
        Some(bits) => bits != 0,
        None if is_negation(skipped, condition) || is_negation(condition, skipped) => true,
        None => return None,
    };
    c.out.truncate(c.out.len() - 2);

    let arm: Vec<_> = c.out.drain(branch..).skip(1).collect();
    c.out.remove(first_store);
    let left = match (is_or, c.bits(skipped)) {
        (false, _) => condition,
        (true, None) => skipped,
        (true, Some(_)) => c.not(condition),
    };
    c.mark(Op::RightSide);
    c.out.extend(arm);
    Some(c.binary(if is_or { Op::OrElse } else { Op::AndThen }, left, right))
}

/// Whether `inst` can be part of a right side. It has to print as one expression, have no effect that skipping would
/// lose, and be safe to evaluate on a target that does not skip it.
fn can_be_guarded(c: &Cursor<'_>, inst: Value, arm: &[Value]) -> bool {
    let op = c.op(inst);
    let behaviour = c.calls.of_instruction(c, inst);
    let has_run_time_index = |pointer: Value| c.place(pointer).path.iter().any(|&index| c.bits(index).is_none());
    let may_misbehave = match op {
        Op::AccessChain => has_run_time_index(inst),
        Op::Call | Op::Words | Op::SDiv | Op::UDiv | Op::SRem | Op::UMod => true,
        _ => false,
    };
    let is_repeatable = matches!(op, Op::Load | Op::AccessChain | Op::CompositeExtract | Op::Swizzle);
    (op.effects() - Effects::READ).is_empty()
        && behaviour.is_pure()
        && !behaviour.contains(Behaviour::LANES)
        && !c.has(inst, Flags::PRECISE)
        && op != Op::Pin
        && !has_out_argument(op)
        && !has_low_precision(c, inst, !c.can(Capabilities::FULL_PRECISION) && !c.can(Capabilities::TRUE_INTEGERS))
        && (op == Op::Load || !c.types.is_aggregate(c.ty(inst)))
        && (!may_misbehave || c.can(Capabilities::SHORT_CIRCUIT))
        // On the oldest targets, such a load becomes a search.
        && (c.can(Capabilities::GENERAL_LOOPS) || op != Op::Load || !has_run_time_index(c.arg(inst, 0)))
        && (is_repeatable || arm.iter().flat_map(|&user| c.args(user)).filter(|&&arg| arg == inst).count() <= 1)
}
