//! GLSL ES 1.00 has only counted loops. One whose trips nothing bounds goes inside another, which starts it again whenever
//! it has run out. The two make four billion trips, which no GPU finishes.

use rustc_hash::FxHashMap;
use spvx_analysis::loops;
use spvx_ir::{Op, Result};

use super::loops::Spans;
use crate::Abilities;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::GENERAL_LOOPS) || b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    for function in b.functions.clone() {
        let body = b.module.functions[function].body.clone();
        let spans = Spans::of(b, &body);
        // By the label and by the end of each such loop, the label of the outer one.
        let (mut outer, mut ends) = (FxHashMap::default(), FxHashMap::default());
        for shape in loops::find(b, &body) {
            if !b.loop_repeats.contains_key(&body[shape.start]) && spans.index(b, &body, &shape).is_none() {
                let label = b.new_labels(1);
                outer.insert(b.literal(body[shape.start], 0), label);
                ends.insert(body[shape.end], label);
            }
        }
        b.rewrite(function, |b, inst| {
            let op = b.op(inst);
            match b.literals(inst).first().and_then(|label| outer.get(label)) {
                Some(&label) if op == Op::Loop => drop(b.statement(op, &[], &[label])),
                Some(&label) if op == Op::Exit => return Ok(Step::Replace(b.statement(op, &[], &[label]))),
                Some(&label) if op == Op::While => {
                    let ends = b.not(b.arg(inst, 0));
                    b.when(ends, |b| b.statement(Op::Exit, &[], &[label]));
                    return Ok(Step::Remove);
                }
                _ if ends.contains_key(&inst) => b.mark(Op::End),
                _ => {}
            }
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}
