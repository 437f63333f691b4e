//! A loop of shader model 3 makes at most 255 trips. One that is known to need more goes inside another, which starts
//! it again whenever it has run out.

use rustc_hash::FxHashMap;
use spvx_analysis::loops;
use spvx_ir::{Op, Result};

use super::loops::Spans;
use crate::builder::{Builder, Step};

pub(super) const MAX_TRIPS: i64 = 255;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    for function in b.functions.clone() {
        let body = b.module.functions[function].body.clone();
        let spans = Spans::of(b, &body);
        // By the label of each long loop: the outer loop's, and the end of the inner one.
        let mut outer = FxHashMap::default();
        for shape in loops::find(b, &body) {
            let trips = spans.trips(b, &body, &shape).unwrap_or(0.0);
            if trips > (MAX_TRIPS * MAX_TRIPS) as f64 {
                b.origin = b[body[shape.start]].offset;
                return Err(b.too_old("the loop makes more trips than the target can count"));
            } else if trips > MAX_TRIPS as f64 {
                outer.insert(b.literal(body[shape.start], 0), (b.new_labels(1), body[shape.end]));
                b.long_loops.push(b[body[shape.start]].offset);
            }
        }
        b.rewrite(function, |b, inst| {
            let op = b.op(inst);
            match b.literals(inst).first().and_then(|label| outer.get(label)) {
                Some(&(label, _)) if op == Op::Loop => drop(b.statement(op, &[], &[label])),
                Some(&(label, _)) if op == Op::Exit => return Ok(Step::Replace(b.statement(op, &[], &[label]))),
                Some(&(label, _)) if op == Op::While => {
                    let ends = b.not(b.arg(inst, 0));
                    b.when(ends, |b| b.statement(Op::Exit, &[], &[label]));
                    return Ok(Step::Remove);
                }
                _ if op == Op::End && outer.values().any(|&(_, end)| end == inst) => b.mark(Op::End),
                _ => {}
            }
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}
