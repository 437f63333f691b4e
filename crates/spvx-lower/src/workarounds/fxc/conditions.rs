//! In shader model 3, FXC takes the wrong arm of an `if` whose condition is a negation, if another `if` tests the same
//! thing. It also sees a negation in an equality of booleans, and in one of numbers that are 0 or 1. It also takes the
//! wrong arm where a loop's range makes the sides of `!=` equal, as in `i != clamp(i, 1, 2)`. So each such condition becomes
//! an ordering. Tests: `pass-conditions.frag` and `fxc-finds-sides-equal.frag`.
//!
//! ```text
//! before:  if (!(x < 3)) ..  if (is_dark) ..
//! after:   if (x >= 3) ..    if (float(is_dark) > 0) ..
//! ```

use spvx_ir::{Memory, Op, Result, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_NEGATED_CONDITIONS) {
        return Ok(());
    }
    let is_misread = |c: &Cursor<'_>, condition| may_be_negation(c, condition) || may_cancel(c, condition);
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::If && is_misread(c, c.arg(inst, 0)), |c, branch| {
        let condition = c.arg(branch, 0);
        let negated = (c.op(condition) == Op::LogicalNot).then(|| c.arg(condition, 0));
        let reversed = negated.and_then(|test| Some((reverse(c.op(test))?, c.arg(test, 0), c.arg(test, 1))));
        c.args_mut(branch)[0] = match reversed {
            Some((op, left, right)) => c.compare(op, left, right),
            None => {
                let one = c.operand(Type::FLOAT, 1.0);
                // FXC finds a `!=` again in a choice between 1 and 0.
                let number = c.select(condition, one, if may_cancel(c, condition) { -1.0 } else { 0.0 });
                c.compare(Op::FOrdGreaterThan, number, 0.0)
            }
        };
        Ok(Step::Keep)
    })
}

/// The comparison that holds where `op` does not. Shader model 3 has no NaN.
fn reverse(op: Op) -> Option<Op> {
    use Op::*;
    let pairs = [[FOrdLessThan, FOrdGreaterThanEqual], [FOrdGreaterThan, FOrdLessThanEqual]];
    pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&own| own == op)?]))
}

fn may_be_negation(c: &Cursor<'_>, condition: Value) -> bool {
    match c.op(condition) {
        Op::IEqual | Op::FOrdEqual | Op::FUnordEqual => c.args(condition).iter().all(|&side| may_be_bit(c, side)),
        Op::Load => may_be_bit(c, condition),
        op => matches!(
            op,
            Op::LogicalNot | Op::LogicalEqual | Op::Select | Op::Call | Op::Parameter | Op::CompositeExtract | Op::Pin
        ),
    }
}

/// Whether `condition` is a `!=` of two computed numbers, or of their difference, in a shader with loops.
fn may_cancel(c: &Cursor<'_>, condition: Value) -> bool {
    let is_computed = |side: &Value| match c.op(*side) {
        Op::Load => c.memory(c.arg(*side, 0)) != Memory::Constant,
        op => !op.is_constant(),
    };
    let is_difference = |side: &Value| matches!(c.op(*side), Op::ISub | Op::FSub);
    let sides = c.args(condition);
    matches!(c.op(condition), Op::INotEqual | Op::FOrdNotEqual | Op::FUnordNotEqual)
        && c.ops.contains(Op::Loop)
        && (sides.iter().all(is_computed) || sides.iter().any(is_difference))
}

/// Whether FXC might find that `number` is only ever 0 or 1.
fn may_be_bit(c: &Cursor<'_>, number: Value) -> bool {
    match c.op(number) {
        Op::Load => c.memory(c.arg(number, 0)) != Memory::Constant,
        Op::CompositeExtract => may_be_bit(c, c.arg(number, 0)),
        _ => c.lane_number(number, 0).is_none_or(|number| number == 0.0 || number == 1.0),
    }
}
