//! FXC takes `-a < -b` for `a < b` if the numbers are signed integers, also through products, variables and calls.
//! Test: `pass-negated-sides.comp`.
//!
//! ```text
//! before:  -a < -b
//! after:   -a < opaque(-b)
//! ```

use spvx_ir::{Op, Result, Sign, Value};

use super::comparisons::order;
use super::{opaque, spread};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_NEGATED_SIDES) || !c.instructions().any(|inst| is_integer_negation(c, inst)) {
        return Ok(());
    }
    let negated = spread::from(c, &|inst| is_integer_negation(c, inst), &[Op::IMul, Op::SDiv, Op::ShiftLeftLogical]);
    let is_endangered = |c: &Cursor<'_>, inst| {
        order(c, inst).is_some()
            && c.op(inst).sign() == Sign::Signed
            && c.args(inst).iter().all(|side| negated.contains(side))
    };
    c.rewrite_all_where(&is_endangered, |c, comparison| {
        c.args_mut(comparison)[1] = opaque::hide(c, c.arg(comparison, 1))?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

fn is_integer_negation(c: &Cursor<'_>, inst: Value) -> bool {
    c.ty(inst).is_int() && is_negation(c, inst)
}

/// Whether `inst` gives the negation of an operand, or a multiple of that.
pub(super) fn is_negation(c: &Cursor<'_>, inst: Value) -> bool {
    let numbers = |value: Value| (0..c.ty(value).lanes()).filter_map(move |lane| c.lane_number(value, lane));
    match c.op(inst) {
        Op::SNegate | Op::FNegate => true,
        Op::ISub | Op::FSub => numbers(c.arg(inst, 0)).any(|number| number == 0.0),
        Op::IMul | Op::SDiv | Op::FMul | Op::FDiv => {
            c.args(inst).iter().flat_map(|&operand| numbers(operand)).any(|number| number < 0.0)
        }
        _ => false,
    }
}
