//! FXC takes `-a < -b` for `a < b` if the numbers are signed integers, also through products, variables and calls.
//! Test: `pass-negated-sides.comp`.
//!
//! ```text
//! before:  -a < -b
//! after:   -a < opaque(-b)
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Sign, Value};

use super::comparisons::order;
use super::opaque;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_NEGATED_SIDES) || !c.instructions().any(|inst| is_negation(c, inst)) {
        return Ok(());
    }
    let negated = negated_values(c);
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

fn is_negation(c: &Cursor<'_>, inst: Value) -> bool {
    let numbers = |value: Value| (0..c.ty(value).lanes()).filter_map(move |lane| c.lane_number(value, lane));
    match c.op(inst) {
        Op::SNegate => true,
        Op::ISub => numbers(c.arg(inst, 0)).any(|number| number == 0.0),
        Op::IMul | Op::SDiv => c.args(inst).iter().flat_map(|&operand| numbers(operand)).any(|number| number < 0.0),
        _ => false,
    }
}

/// The values and variables that may be a negation, or a multiple of one.
fn negated_values(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut negated, mut returning) = (FxHashSet::default(), FxHashSet::default());
    // Results reach callers in the first round, and arguments reach callees in the second.
    for &function in c.functions.iter().chain(c.functions.iter().rev()) {
        for &inst in &c.module.functions[function].body {
            let (op, args) = (c.op(inst), c.args(inst));
            let has_negated = args.iter().any(|&arg| negated.contains(&c.root(arg)));
            let keeps_sign =
                op.only_moves_parts() || matches!(op, Op::Load | Op::IMul | Op::SDiv | Op::ShiftLeftLogical);
            match op {
                Op::Store | Op::StoreLanes if has_negated => _ = negated.insert(c.root(args[0])),
                Op::ReturnValue if has_negated => _ = returning.insert(function),
                Op::Call => {
                    for (&parameter, &arg) in c.module.functions[c.callee(inst)].parameters.iter().zip(args) {
                        if negated.contains(&c.root(arg)) || (c.is_pointer(arg) && negated.contains(&parameter)) {
                            negated.extend([parameter, c.root(arg)]);
                        }
                    }
                    negated.extend(returning.contains(&c.callee(inst)).then_some(inst));
                }
                _ if is_negation(c, inst) || (has_negated && keeps_sign) => {
                    negated.insert(inst);
                }
                _ => {}
            }
        }
    }
    negated
}
