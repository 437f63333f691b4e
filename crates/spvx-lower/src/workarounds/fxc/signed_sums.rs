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
use super::negations::Negations;
use super::opaque;
use super::spread::{Spread, has_lane};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// FXC drops these where the ranges that it finds show which operand they give.
const CHOICES: [Op; 7] = [Op::Select, Op::SMin, Op::SMax, Op::SClamp, Op::FMin, Op::FMax, Op::FClamp];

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
    let converts = |inst| matches!(c.op(inst), Op::ConvertSToF | Op::ConvertUToF);
    let (sums, negations) = (Spread::of(c, &|value| is_sum(c, value), &converts), Negations::new(c));
    let changes_sign = |value| matches!(c.op(value), Op::FAbs | Op::SAbs) || negations.include(c, value);
    let is_signed_sum = |value| changes_sign(value) && c.args(value).iter().any(|&arg| sums.has(arg));
    let signed = Spread::of(c, &is_signed_sum, &|inst| converts(inst) || CHOICES.contains(&c.op(inst)));
    let (mut choices, mut stores) = (ConstantChoices::new(c), FxHashSet::default());
    for function in ConstantChoices::order(c) {
        choices.begin(function);
        for &inst in &c.module.functions[function].body {
            if matches!(c.op(inst), Op::Store | Op::StoreLanes)
                && choices.loops > 0
                && signed.has(c.arg(inst, 1))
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
        FMul | IMul => c.args(inst).iter().any(|&factor| has_lane(c, factor, |lane| lane.abs() == 2.0)),
        op => matches!(op, FAdd | FSub | IAdd | ISub | FRem | Floor | Ceil | Trunc | Round | RoundEven),
    }
}
