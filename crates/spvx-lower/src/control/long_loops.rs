//! GLSL ES 1.00 has only counted loops. A loop with no known bound goes inside a second loop, which restarts it
//! whenever its count runs out. Together they make four billion trips, which no GPU finishes.
//!
//! ```text
//! before:  while (c) { x(); }
//! after:   for (i < 65535) { for (j < 65535) { if (!c) { leaves = true; break; }  x(); }  if (leaves) break; }
//! ```

use rustc_hash::FxHashMap;
use spvx_analysis::loops;
use spvx_ir::{Op, Result};

use super::counters::Spans;
use crate::rewrite::{Cursor, LoopBounds, Step};
use crate::target::{Capabilities, Workarounds};

pub(super) fn run(c: &mut Cursor<'_>, bounds: &LoopBounds) -> Result<()> {
    if c.can(Capabilities::GENERAL_LOOPS) || c.avoids(Workarounds::FXC_MODEL3_JUMPS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    for function in c.functions.clone() {
        let body = c.module.functions[function].body.clone();
        let spans = Spans::of(c, &body);
        // Both maps give the label of the new outer loop: `outer` by the inner loop's label, and `ends` by its `End`.
        let (mut outer, mut ends) = (FxHashMap::default(), FxHashMap::default());
        for shape in loops::find(c, &body) {
            if !bounds.contains_key(&body[shape.start]) && spans.index(c, &body, &shape).is_none() {
                let label = c.new_labels(1);
                outer.insert(c.literal(body[shape.start], 0), label);
                ends.insert(body[shape.end], label);
            }
        }
        c.rewrite(function, |c, inst| {
            let op = c.op(inst);
            match c.literals(inst).first().and_then(|label| outer.get(label)) {
                Some(&label) if op == Op::Loop => drop(c.statement(op, &[], &[label])),
                Some(&label) if op == Op::Exit => return Ok(Step::Replace(c.statement(op, &[], &[label]))),
                Some(&label) if op == Op::While => {
                    let ends = c.not(c.arg(inst, 0));
                    c.when(ends, |c| c.statement(Op::Exit, &[], &[label]));
                    return Ok(Step::Remove);
                }
                _ if ends.contains_key(&inst) => c.mark(Op::End),
                _ => {}
            }
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}
