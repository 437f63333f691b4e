//! FXC drops a barrier if the code just before it and the code just after it share no memory. It may drop two in a row,
//! although the code before the first and the code after the second do. It keeps a barrier in a loop that it may not
//! unroll. The plain barrier stays, since FXC otherwise takes what is read after it for varying (X3663). It has to come
//! first, since FXC keeps at most the later of the two. Test: `fxc-drops-barriers-in-a-row.comp`.
//!
//! ```text
//! before:  barrier;
//! after:   barrier;  [loop] for (once = 0; once < 1; once++) barrier;
//! ```

use spirv::Scope;
use spvx_ir::{Flags, Op, OrFault, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DROPPED_BARRIERS) || !c.ops.contains(Op::Barrier) || !may_wait_twice(c) {
        return Ok(());
    }
    c.has_control_wishes = true;
    c.rewrite_all_where(&waits, |c, barrier| {
        c.out.push(barrier);
        let (start, trips, label) = (c.out.len(), c.int(1), c.new_labels(1));
        let (counter, _) = c.begin_repeat(trips, label);
        c.module[counter].name = c.add_name("once");
        c.statement(Op::Barrier, &[], &[0, 1, 2].map(|position| c.literal(barrier, position)));
        c.end_repeat(counter);
        let opening = c.out[start..].iter().position(|&inst| c.op(inst) == Op::Loop).or_fault(c);
        let marker = c.out[start + opening];
        c[marker].flags |= Flags::WISHES_KEPT;
        Ok(Step::Remove)
    })
}

fn waits(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::Barrier && c.literal(inst, 0) == Scope::Workgroup as u32
}

/// FXC inlines every call and may unroll a loop, so either can turn one barrier into several.
fn may_wait_twice(c: &Cursor<'_>) -> bool {
    match c.instructions().filter(|&inst| waits(c, inst)).count() {
        0 => false,
        1 => c.instructions().any(|inst| matches!(c.op(inst), Op::Loop | Op::Call)),
        _ => true,
    }
}
