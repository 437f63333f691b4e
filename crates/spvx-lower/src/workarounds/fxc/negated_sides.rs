//! FXC takes `-a < -b` for `a < b` if the numbers are signed integers, also through products, variables and calls.
//! Test: `pass-negated-sides.comp`.
//!
//! ```text
//! before:  -a < -b
//! after:   -a < opaque(-b)
//! ```

use spvx_ir::{Result, Sign};

use super::comparisons::order;
use super::negations::Negations;
use super::opaque;
use super::spread::Spread;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let orders_two = |c: &Cursor<'_>, inst| {
        c.op(inst).sign() == Sign::Signed
            && order(c, inst).is_some()
            && !c.args(inst).iter().any(|&side| c.op(side).is_constant())
    };
    if !c.avoids(Workarounds::FXC_NEGATED_SIDES) || !c.instructions().any(|inst| orders_two(c, inst)) {
        return Ok(());
    }
    let negations = Negations::new(c);
    let is_negation = |value| c.ty(value).is_int() && negations.include(c, value);
    let negated = Spread::of(c, &is_negation, &|inst| negations.survive(c, inst));
    let is_endangered =
        |c: &Cursor<'_>, inst| orders_two(c, inst) && c.args(inst).iter().all(|&side| negated.has(side));
    c.rewrite_all_where(&is_endangered, |c, comparison| {
        c.args_mut(comparison)[1] = opaque::hide(c, c.arg(comparison, 1))?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}
