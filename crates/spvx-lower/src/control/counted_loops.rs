//! Gives every loop the one form of GLSL ES 1.00's Appendix A, which WebGL 1 enforces: `for (int i = constant; i <
//! constant; i += constant)`, where nothing else writes `i`.
//!
//! A loop that has no such index gets one that only bounds it, and its own condition becomes a `break`.
//!
//! ```text
//! before:  for (int i = 0; i < min(a, 4); i++) { .. }
//! after:   for (int i = 0; i < 5; i++) { if (i >= min(a, 4)) break;  .. }
//! ```

use spvx_analysis::loops::{self, Counter};
use spvx_ir::{Op, Result, Value};

use super::counters::{MAX_INDEX, begin_indexed, step_counter};
use crate::rewrite::{Cursor, LoopBounds, Step};
use crate::target::{Capabilities, Workarounds};

/// The trips of each of the two nested loops that `long_loops` makes from an unbounded one.
const NESTED_TRIPS: u32 = 65535;

/// An open construct, with what has to be emitted at its end.
#[derive(Clone, Copy)]
enum Open {
    Other,
    /// A counter that only bounds the loop.
    Bounded(Value),
    Indexed {
        counter: Counter,
        guard: Option<usize>,
    },
}

/// Runs after `exits`, which has left a continuing section only where it steps an index.
pub(super) fn run(c: &mut Cursor<'_>, bounds: &LoopBounds) -> Result<()> {
    if c.can(Capabilities::GENERAL_LOOPS) || c.avoids(Workarounds::FXC_MODEL3_JUMPS) {
        return Ok(());
    }
    for function in c.functions.clone() {
        let body = c.module.functions[function].body.clone();
        let (shapes, mut open, mut positions) = (loops::find(c, &body), Vec::new(), 0..);
        let (mut shapes, mut is_stepping) = (shapes.iter(), false);
        c.rewrite(function, |c, inst| {
            let position = positions.next();
            match (c.op(inst), open.last().copied()) {
                (Op::Loop, _) => match shapes.next().and_then(|shape| Some((shape, shape.counter?))) {
                    Some((shape, counter)) => {
                        let guard = begin_indexed(c, &body, shape, counter, bounds);
                        open.push(Open::Indexed { counter, guard });
                    }
                    None => {
                        let repeats = bounds.get(&inst).copied();
                        open.push(begin_bounded(
                            c,
                            inst,
                            repeats.map_or(NESTED_TRIPS, |repeats| repeats.min(MAX_INDEX as u32 - 1) + 1),
                        ))
                    }
                },
                (Op::Once, _) => open.push(begin_bounded(c, inst, 1)),
                (Op::While, Some(Open::Indexed { guard, .. })) if guard == position => {}
                (Op::Continuing, _) => is_stepping = true,
                (Op::End, closing) => {
                    (is_stepping, _) = (false, open.pop());
                    match closing {
                        Some(Open::Bounded(counter)) => c.end_repeat(counter),
                        Some(Open::Indexed { counter, .. }) => {
                            step_counter(c, counter);
                            c.mark(Op::End);
                        }
                        _ => return Ok(Step::Keep),
                    }
                }
                _ if is_stepping => {}
                (op, _) => {
                    open.extend(op.opens_construct().then_some(Open::Other));
                    return Ok(Step::Keep);
                }
            }
            Ok(Step::Remove)
        })?;
    }
    Ok(())
}

fn begin_bounded(c: &mut Cursor<'_>, marker: Value, trips: u32) -> Open {
    let (count, label) = (c.int(trips), c.literal(marker, 0));
    let (counter, _) = c.begin_repeat(count, label);
    c[counter].name = c.add_name(if trips > 1 { "trip" } else { "once" });
    Open::Bounded(counter)
}
