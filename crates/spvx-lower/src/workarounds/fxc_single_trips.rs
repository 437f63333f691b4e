//! FXC drops stores from a loop that can never go round, or fails to compile it. It is right about `do { } while (false)`,
//! so such a loop becomes a `Once`. Test: `fxc-drops-buffer-store-before-exit.comp`.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::STORES_BEFORE_BREAKS) || b.is_direct3d9() || !b.ops.contains(Op::Loop) {
        return Ok(());
    }
    let labels = loops_that_never_repeat(b);
    let is_affected =
        |b: &Builder<'_>, inst| matches!(b.op(inst), Op::Loop | Op::While) && labels.contains(&b.literal(inst, 0));
    b.rewrite_all_where(&is_affected, |b, inst| {
        let label = b.literal(inst, 0);
        if b.op(inst) == Op::Loop {
            b.statement(Op::Once, &[], &[label]);
        } else {
            let ends = b.not(b.arg(inst, 0));
            b.when(ends, |b| b.statement(Op::Exit, &[], &[label]));
        }
        Ok(Step::Remove)
    })
}

/// What has been seen of an open construct.
struct Open {
    marker: Value,
    /// Control can get past the construct otherwise than from the end of the code in hand.
    is_passed: bool,
    /// The construct is a loop with a `continue` or a continuing section.
    continues: bool,
}

fn loops_that_never_repeat(b: &Builder<'_>) -> FxHashSet<u32> {
    // The code at the start of each arm counts as reached, which can only hide a loop.
    let (mut labels, mut open, mut is_reached) = (FxHashSet::default(), Vec::<Open>::new(), true);
    for inst in b.instructions() {
        match b.op(inst) {
            op if op.opens_construct() => {
                open.push(Open { marker: inst, is_passed: matches!(op, Op::If | Op::Switch), continues: false });
                is_reached = true;
            }
            op @ (Op::Exit | Op::While | Op::Continue) => {
                let target = open.iter_mut().rfind(|own| b.literal(own.marker, 0) == b.literal(inst, 0));
                let target = target.expect("a jump leads to an open construct");
                *if op == Op::Continue { &mut target.continues } else { &mut target.is_passed } = true;
                is_reached &= op == Op::While;
            }
            Op::Return | Op::ReturnValue => is_reached = false,
            op @ (Op::Else | Op::Case | Op::Continuing) => {
                let own = open.last_mut().expect("a divider stands in a construct");
                own.is_passed = if op == Op::Else { is_reached } else { own.is_passed };
                own.continues |= op == Op::Continuing;
                is_reached = true;
            }
            Op::End => {
                let own = open.pop().expect("an end closes a construct");
                let is_loop = b.op(own.marker) == Op::Loop;
                labels.extend((is_loop && !is_reached && !own.continues).then(|| b.literal(own.marker, 0)));
                is_reached = own.is_passed || (is_reached && !is_loop);
            }
            _ => {}
        }
    }
    labels
}
