//! In shader model 3, FXC crashes where a loop either keeps a variable or gives it the negation or the absolute value of a
//! sum. Test: `pass-signed-sums.frag`.
//!
//! ```text
//! before:  if (c) gap = abs(a - b);
//! after:   if (c) gap = opaque(abs(a - b));
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use super::constant_choices::{Choices, ConstantChoices};
use super::negated_sides::is_negation;
use super::{opaque, spread};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SIGNED_SUMS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let stores = endangered_stores(c);
    if stores.is_empty() {
        return Ok(());
    }
    c.rewrite_all_where(&|_, inst| stores.contains(&inst), |c, store| {
        c.args_mut(store)[1] = opaque::hide_without_bits(c, c.arg(store, 1))?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

fn endangered_stores(c: &Cursor<'_>) -> FxHashSet<Value> {
    let sums = spread::from(c, &|inst| is_sum(c, inst), &[Op::ConvertSToF, Op::ConvertUToF]);
    let changes_sign = |inst| matches!(c.op(inst), Op::FAbs | Op::SAbs) || is_negation(c, inst);
    let is_signed_sum = |inst| changes_sign(inst) && c.args(inst).iter().any(|arg| sums.contains(arg));
    let signed = spread::from(c, &is_signed_sum, &[Op::Select, Op::SMax, Op::ConvertSToF]);
    let (mut choices, mut stores) = (ConstantChoices::new(c), FxHashSet::default());
    for &function in c.functions.iter().rev().cycle().take(2 * c.functions.len()) {
        choices.begin(c, function);
        for &inst in &c.module.functions[function].body {
            if matches!(c.op(inst), Op::Store | Op::StoreLanes)
                && choices.loops > 0
                && signed.contains(&c.arg(inst, 1))
                && choices.at(c, c.arg(inst, 0)).contains(Choices::CHANGING)
            {
                stores.insert(inst);
            }
            choices.record(c, function, inst);
        }
    }
    stores
}

/// Whether FXC computes `inst` with an addition. It doubles and rounds with one too.
fn is_sum(c: &Cursor<'_>, inst: Value) -> bool {
    use Op::*;
    match c.op(inst) {
        FMul | IMul => c.args(inst).iter().any(|&factor| c.lane_number(factor, 0).map(f64::abs) == Some(2.0)),
        op => matches!(op, FAdd | FSub | IAdd | ISub | FRem | Floor | Ceil | Trunc | Round | RoundEven),
    }
}
