//! FXC drops a loop inside two others, if the test in its header fails in their first trip. It keeps a loop that has the test
//! in its body. Test: `pass-deep-loops.frag`.
//!
//! ```text
//! before:  for (i..) for (j..) for (k = 0; k < j; k++) x();
//! after:   for (i..) for (j..) for (k = 0;; k++) { if (k >= j) break;  x(); }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_analysis::loops;
use spvx_ir::{Op, Result, Value};

use super::comparisons::order;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DEEP_LOOPS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let tests = endangered_tests(c);
    c.rewrite_all_where(&|_, inst| tests.contains(&inst), |c, test| {
        let ends = c.not(c.arg(test, 0));
        c.when(ends, |c| c.statement(Op::Exit, &[], &[c.literal(test, 0)]));
        Ok(Step::Remove)
    })
}

/// The first test of each loop that is inside two others once calls are inlined, unless its trips are always the same.
fn endangered_tests(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut call_depths) = (FxHashSet::default(), FxHashMap::default());
    for &function in c.functions.iter().rev() {
        let body = &c.module.functions[function].body;
        let (shapes, outside) = (loops::find(c, body), call_depths.get(&function).copied().unwrap_or(0));
        let fixed = if shapes.is_empty() { FxHashSet::default() } else { fixed_values(c, body) };
        let (mut upcoming, mut ends) = (shapes.iter().peekable(), Vec::new());
        for (position, &inst) in body.iter().enumerate() {
            ends.pop_if(|&mut end| end == position);
            let depth = outside + ends.len();
            if let Some(shape) = upcoming.next_if(|shape| shape.start == position) {
                let varies = || shape.constant_trips(c, body).is_none() && !has_fixed_limits(c, body, shape, &fixed);
                let guard = shape.guard.filter(|_| depth >= 2 && varies());
                found.extend(guard.map(|guard| body[guard]).filter(|&test| !c.is_unplaced(c.arg(test, 0))));
                ends.push(shape.end);
            } else if c.op(inst) == Op::Call {
                let deepest = call_depths.entry(c.callee(inst)).or_default();
                *deepest = depth.max(*deepest);
            }
        }
    }
    found
}

/// Whether a loop compares its counter with one of the `fixed` values, and starts it at another.
fn has_fixed_limits(c: &Cursor<'_>, body: &[Value], shape: &loops::Loop, fixed: &FxHashSet<Value>) -> bool {
    let (Some(guard), Some(counter), Some(first)) = (shape.guard, shape.counter, shape.first_store(c, body)) else {
        return false;
    };
    let is_fixed = |value: Value| c.op(value).is_constant() || fixed.contains(&value);
    let is_counter = |value: Value| c.op(value) == Op::Load && c.arg(value, 0) == counter.variable;
    let test = c.arg(body[guard], 0);
    order(c, test).is_some()
        && is_fixed(c.arg(first, 1))
        && c.args(test).iter().all(|&side| is_fixed(side) || is_counter(side))
}

/// The values that are computed only from constants, and from local variables whose one store gives them such a value.
fn fixed_values(c: &Cursor<'_>, body: &[Value]) -> FxHashSet<Value> {
    let (mut changes, mut fixed) = (FxHashMap::<Value, u32>::default(), FxHashSet::default());
    for &inst in body.iter().filter(|&&inst| c.op(inst) != Op::Load) {
        for &variable in c.args(inst).iter().filter(|&&arg| c.op(arg) == Op::Local) {
            *changes.entry(variable).or_default() += 1;
        }
    }
    for &inst in body {
        let is_fixed = |value: &Value| c.op(*value).is_constant() || fixed.contains(value);
        match (c.op(inst), c.args(inst)) {
            (Op::Store, [variable, value]) if changes.get(variable) == Some(&1) && is_fixed(value) => {
                fixed.insert(*variable)
            }
            (op, args) if (op.is_arithmetic() || op == Op::Load) && args.iter().all(is_fixed) => fixed.insert(inst),
            _ => continue,
        };
    }
    fixed
}
