//! FXC drops stores from a loop that can never go round, or fails to compile it. It compiles `do { } while (false)`
//! correctly, so such a loop becomes a `Once`. Test: `fxc-drops-buffer-store-before-exit.comp`.
//!
//! ```text
//! before:  while (c) { x();  break; }
//! after:   do { if (!c) break;  x();  break; } while (false);
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SINGLE_TRIPS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let labels = loops_that_never_repeat(c);
    let is_affected =
        |c: &Cursor<'_>, inst| matches!(c.op(inst), Op::Loop | Op::While) && labels.contains(&c.literal(inst, 0));
    c.rewrite_all_where(&is_affected, |c, inst| {
        let label = c.literal(inst, 0);
        if c.op(inst) == Op::Loop {
            c.statement(Op::Once, &[], &[label]);
        } else if c.bits(c.arg(inst, 0)) != Some(1) {
            let ends = c.not(c.arg(inst, 0));
            c.when(ends, |c| c.statement(Op::Exit, &[], &[label]));
        }
        Ok(Step::Remove)
    })
}

/// What has been seen of an open construct.
struct Open {
    marker: Value,
    /// Whether control can reach the code after the construct by a way other than the end of the arm in hand.
    is_passed: bool,
    /// The construct is a loop with a `continue` or a continuing section.
    continues: bool,
    has_default: bool,
}

fn loops_that_never_repeat(c: &Cursor<'_>) -> FxHashSet<u32> {
    // The start of each arm counts as reached. At worst, that makes this search miss a loop.
    let (mut labels, mut open, mut is_reached) = (FxHashSet::default(), Vec::<Open>::new(), true);
    for inst in c.instructions() {
        match c.op(inst) {
            op if op.opens_construct() => {
                open.push(Open { marker: inst, is_passed: op == Op::If, continues: false, has_default: false });
                is_reached = true;
            }
            op @ (Op::Exit | Op::While | Op::Continue) => {
                let target = open.iter_mut().rfind(|own| c.literal(own.marker, 0) == c.literal(inst, 0));
                let target = target.expect("a jump leads to an open construct");
                *if op == Op::Continue { &mut target.continues } else { &mut target.is_passed } = true;
                is_reached &= op == Op::While;
            }
            Op::Return | Op::ReturnValue => is_reached = false,
            op @ (Op::Else | Op::Case | Op::Continuing) => {
                let own = open.last_mut().expect("a divider stands in a construct");
                own.is_passed = if op == Op::Else { is_reached } else { own.is_passed };
                own.continues |= op == Op::Continuing;
                own.has_default |= op == Op::Case && c.literal(inst, 0) == 1;
                is_reached = true;
            }
            Op::End => {
                let own = open.pop().expect("an end closes a construct");
                let is_loop = c.op(own.marker) == Op::Loop;
                labels.extend((is_loop && !is_reached && !own.continues).then(|| c.literal(own.marker, 0)));
                let may_match_nothing = c.op(own.marker) == Op::Switch && !own.has_default;
                is_reached = own.is_passed || may_match_nothing || (is_reached && !is_loop);
            }
            _ => {}
        }
    }
    labels
}
