//! Turns the branch and the phi that a producer made of `a && b` or `a || b` back into that expression.

use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Flags, Name, Op, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step, opposite};

/// The right side becomes one expression, so it has to be short.
const MAX_ARM: usize = 48;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.ops.contains(Op::Phi) {
        return Ok(());
    }
    let is_phi = |b: &Builder<'_>, inst| {
        b.ty(inst) == Type::BOOL && b.op(inst) == Op::Load && b.has(b.arg(inst, 0), Flags::TEMPORARY)
    };
    b.rewrite_all_where(&is_phi, |b, inst| Ok(recover(b, b.arg(inst, 0)).map_or(Step::Keep, Step::Replace)))
}

/// Looks for `variable = skipped; if (condition) { ...; variable = right; }` at the end of what has been built.
fn recover(b: &mut Builder<'_>, variable: Value) -> Option<Value> {
    let stored = |inst: Value| (b.op(inst) == Op::Store && b.arg(inst, 0) == variable).then(|| b.arg(inst, 1));
    let [ref before @ .., store, end] = b.out[..] else { return None };
    let right = stored(store).filter(|_| b.op(end) == Op::End)?;
    let length = before.iter().rev().take(MAX_ARM).position(|&inst| b.op(inst).has(Effects::CONTROL))?;
    let (branch, arm) = (before.len() - length - 1, &before[before.len() - length..]);
    let condition = (b.op(before[branch]) == Op::If).then(|| b.arg(before[branch], 0))?;
    let first_store =
        (branch.saturating_sub(2)..branch).rfind(|&position| b.op(before[position]).effects() != Effects::empty())?;
    let skipped = stored(before[first_store])?;
    if !arm.iter().all(|&inst| can_be_guarded(b, inst, arm)) || b[variable].name != Name::NONE {
        return None;
    }
    let is_negation = |of: Value, value: Value| match b.op(value) {
        Op::LogicalNot => b.arg(value, 0) == of,
        op => opposite(op) == Some(b.op(of)) && b.args(value) == b.args(of),
    };
    let is_or = match b.bits(skipped) {
        _ if skipped == condition => false,
        Some(bits) => bits != 0,
        None if is_negation(skipped, condition) || is_negation(condition, skipped) => true,
        None => return None,
    };
    b.out.truncate(b.out.len() - 2);
    for position in branch + 1..b.out.len() {
        let inst = b.out[position];
        b[inst].flags |= Flags::GUARDED;
    }
    let arm: Vec<_> = b.out.drain(branch..).skip(1).collect();
    b.out.remove(first_store);
    let left = match (is_or, b.bits(skipped)) {
        (false, _) => condition,
        (true, None) => skipped,
        (true, Some(_)) => b.not(condition),
    };
    b.out.extend(arm);
    let result = b.binary(if is_or { Op::LogicalOr } else { Op::LogicalAnd }, left, right);
    b[result].flags |= Flags::SHORT_CIRCUIT;
    Some(result)
}

/// Whether `inst` can be printed inside an expression, once, with nothing lost if it is evaluated or if it is not.
fn can_be_guarded(b: &Builder<'_>, inst: Value, arm: &[Value]) -> bool {
    let op = b.op(inst);
    let behaviour = b.calls.of_instruction(b, inst);
    let may_misbehave = match op {
        Op::AccessChain => b.args(inst)[1..].iter().any(|&index| b.bits(index).is_none()),
        Op::Call | Op::Words | Op::SDiv | Op::UDiv | Op::SRem | Op::UMod => true,
        _ => false,
    };
    let is_repeatable = matches!(op, Op::Load | Op::AccessChain | Op::CompositeExtract | Op::Swizzle);
    (op.effects() - Effects::READ).is_empty()
        && behaviour.is_pure()
        && !behaviour.contains(Behaviour::LANES)
        && !b.has(inst, Flags::PRECISE)
        && !crate::has_out_argument(op)
        && !crate::has_low_precision(
            b,
            inst,
            !b.profile.abilities.intersects(Abilities::FULL_PRECISION | Abilities::TRUE_INTEGERS),
        )
        && (op == Op::Load || !b.types.is_aggregate(b.ty(inst)))
        && (!may_misbehave || b.can(Abilities::SHORT_CIRCUIT))
        && (!may_misbehave || op != Op::AccessChain || b.can(Abilities::GENERAL_LOOPS))
        && (is_repeatable || arm.iter().flat_map(|&user| b.args(user)).filter(|&&arg| arg == inst).count() <= 1)
}
