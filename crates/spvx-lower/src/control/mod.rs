//! Replaces the control flow that the target lacks.
//!
//! **Leaves** only the target's statements. A jump is one that `break` or `continue` can make. A target with only
//! counted loops gets no `Once`, and shader model 3 gets no jump at all.

mod constant_indices;
mod counted_loops;
mod counters;
mod exits;
mod guarded_jumps;
mod guarded_writes;
mod headers;
mod hints;
mod jumps;
mod long_loops;
mod loop_levels;
mod mirrored_copies;
mod nesting;
mod predication;
mod returns;
mod switches;
mod top_level;

use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Breach, Cursor, LoopBounds, ensure};
use crate::target::{Capabilities, Workarounds};

pub(crate) fn run(c: &mut Cursor<'_>, bounds: &LoopBounds) -> Result<()> {
    c.pass("switches", switches::run)?;
    c.pass("top-level", top_level::run)?;
    c.pass("long-loops", |c| long_loops::run(c, bounds))?;
    c.pass("predication", |c| predication::run(c, bounds))?;
    c.pass("exits", exits::run)?;
    c.pass("guarded-jumps", guarded_jumps::run)?;
    c.pass("counted-loops", |c| counted_loops::run(c, bounds))?;
    c.pass("constant-indices", constant_indices::run)?;
    c.pass("nesting", nesting::run)?;
    c.pass("hints", hints::run)?;
    c.end_phase("control", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    let mut open = Vec::new();
    for inst in c.instructions() {
        let op = c.op(inst);
        match op {
            Op::Switch => ensure(c.can(Capabilities::SWITCH), inst, "the target has no switch")?,
            Op::Once => ensure(c.can(Capabilities::GENERAL_LOOPS), inst, "the target has only counted loops")?,
            Op::Exit | Op::Continue | Op::While => {
                let is_passed =
                    |marker: Value| c.op(marker) == Op::If || (op == Op::Continue && c.op(marker) == Op::Switch);
                let innermost = open.iter().rfind(|&&marker| !is_passed(marker));
                let is_direct = innermost.is_some_and(|&marker| c.literal(marker, 0) == c.literal(inst, 0));
                ensure(is_direct, inst, "it crosses a construct that `break` or `continue` would stop at")?;
                ensure(op == Op::While || !c.avoids(Workarounds::FXC_MODEL3_JUMPS), inst, "the target takes no jump")?;
            }
            Op::End => _ = open.pop(),
            _ => {}
        }
        open.extend(op.opens_construct().then_some(inst));
    }
    Ok(())
}
