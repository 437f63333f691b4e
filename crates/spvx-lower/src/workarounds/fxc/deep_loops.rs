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

/// The first test of each loop that is inside two others once calls are inlined, unless its trips are constant.
fn endangered_tests(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut call_depths) = (FxHashSet::default(), FxHashMap::default());
    for &function in c.functions.iter().rev() {
        let body = &c.module.functions[function].body;
        let (shapes, outside) = (loops::find(c, body), call_depths.get(&function).copied().unwrap_or(0));
        let (mut upcoming, mut ends) = (shapes.iter().peekable(), Vec::new());
        for (position, &inst) in body.iter().enumerate() {
            ends.pop_if(|&mut end| end == position);
            let depth = outside + ends.len();
            if let Some(shape) = upcoming.next_if(|shape| shape.start == position) {
                let guard = shape.guard.filter(|_| depth >= 2 && shape.constant_trips(c, body).is_none());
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
