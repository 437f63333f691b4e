//! Swaps the sides of a choice whose condition is only negated. Most such negations stand for an unordered comparison.
//!
//! ```text
//! before:  !(a >= 1) || !(b == 0) ? x : y
//! after:   a >= 1 && b == 0 ? y : x
//! ```

use spvx_ir::{Function, Name, Op, Result, Value};

use crate::rewrite::{Cursor, Step};

/// How many levels of `&&` and `||` are turned round.
const MAX_DEPTH: u32 = 2;

pub(super) fn run(c: &mut Cursor<'_>, function: Function) -> Result<()> {
    if !c.ops.contains(Op::LogicalNot) || !c.ops.contains(Op::Select) {
        return Ok(());
    }
    let is_negative = |c: &Cursor<'_>, inst| c.op(inst) == Op::Select && is_negation(c, c.arg(inst, 0), MAX_DEPTH);
    c.rewrite_where(function, &is_negative, |c, choice| {
        let condition = opposite(c, c.arg(choice, 0));
        Ok(Step::Replace(c.select(condition, c.arg(choice, 2), c.arg(choice, 1))))
    })
}

/// Whether `condition` is a negation, or joins only negations.
fn is_negation(c: &Cursor<'_>, condition: Value, depth: u32) -> bool {
    let are_negations = || depth > 0 && c.args(condition).iter().all(|&side| is_negation(c, side, depth - 1));
    let op = c.op(condition);
    c[condition].name == Name::NONE
        && (op == Op::LogicalNot || (matches!(op, Op::LogicalAnd | Op::LogicalOr) && are_negations()))
}

fn opposite(c: &mut Cursor<'_>, negation: Value) -> Value {
    let dual = match c.op(negation) {
        Op::LogicalAnd => Op::LogicalOr,
        Op::LogicalOr => Op::LogicalAnd,
        _ => return c.arg(negation, 0),
    };
    let [left, right] = [0, 1].map(|side| opposite(c, c.arg(negation, side)));
    c.binary(dual, left, right)
}
