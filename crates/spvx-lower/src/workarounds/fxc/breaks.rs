//! FXC drops a store to an array or to shared memory that stands before the first exit of a loop, if another exit
//! follows. Such a loop gets a first exit at its head, which is never taken. Tests:
//! `fxc-drops-array-store-before-break.comp` and `fxc-drops-buffer-store-before-exit.comp`.
//!
//! ```text
//! before:  for (;;) { a[i] = x;  if (c) break;  if (d) break; }
//! after:   while (trip != 0xffffffff) { trip++;  a[i] = x;  if (c) break;  if (d) break; }
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// What has been seen of an open construct that `break` can leave.
struct Open {
    marker: Value,
    stores_before_exit: bool,
    exits: u32,
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_STORE_BEFORE_EXIT) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let endangered = endangered_loops(c);
    let labels: FxHashSet<u32> = endangered.iter().map(|&start| c.literal(start, 0)).collect();
    let is_idle_test = |c: &Cursor<'_>, inst| {
        c.op(inst) == Op::While && c.bits(c.arg(inst, 0)) == Some(1) && labels.contains(&c.literal(inst, 0))
    };
    c.rewrite_all_where(&|c, inst| endangered.contains(&inst) || is_idle_test(c, inst), |c, start| {
        if c.op(start) == Op::While {
            return Ok(Step::Remove);
        }
        let zero = c.uint(0);
        let counter = c.spill(zero);
        c[counter].name = c.add_name("trip");
        c.out.push(start);
        let trip = c.load(counter);
        let goes_on = c.compare(Op::INotEqual, trip, -1);
        c.statement(Op::While, &[goes_on], &[c.literal(start, 0)]);
        let trip = c.load(counter);
        let next = c.binary(Op::IAdd, trip, 1);
        c.store(counter, next);
        Ok(Step::Remove)
    })
}

fn endangered_loops(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut open, mut is_loop) = (FxHashSet::default(), Vec::<Open>::new(), Vec::new());
    for inst in c.instructions() {
        match c.op(inst) {
            op if op.opens_construct() => {
                is_loop.push(op == Op::Loop);
                open.extend((op == Op::Loop).then_some(Open { marker: inst, stores_before_exit: false, exits: 0 }));
            }
            Op::End if is_loop.pop() == Some(true) => {
                found.extend(open.pop().filter(|own| own.stores_before_exit && own.exits > 1).map(|own| own.marker));
            }
            // FXC folds a constant condition, so `while (true)` has no exit at its head.
            Op::While if c.is_unplaced(c.arg(inst, 0)) => {}
            Op::Exit | Op::While => {
                let left = open.last_mut().filter(|own| c.literal(own.marker, 0) == c.literal(inst, 0));
                left.into_iter().for_each(|own| own.exits += 1);
            }
            Op::Return | Op::ReturnValue => open.iter_mut().for_each(|own| own.exits += 1),
            _ if !open.is_empty() && c.may_store_to_memory(inst) => {
                open.iter_mut().for_each(|own| own.stores_before_exit |= own.exits == 0);
            }
            _ => {}
        }
    }
    found
}
