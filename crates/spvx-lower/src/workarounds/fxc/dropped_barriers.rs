//! FXC drops a barrier if the code just before it and the code just after it share no memory. It may drop two in a row,
//! although the code before the first and the code after the second do. It also drops one that waits if a fence for the
//! same memory comes next. It keeps a barrier that is alone in a loop that it may not unroll. Tests:
//! `fxc-drops-barriers-in-a-row.comp`, `fxc-drops-barriers-between-buffers.comp` and `fxc-drops-wait-before-fence.comp`.
//!
//! ```text
//! before:  barrier;
//! after:   barrier;  [loop] while (true) { barrier; break; }
//! ```
//!
//! Without the plain barrier, FXC takes what is read after the loop for varying (X3663). It has to come first, since FXC
//! keeps only the later of the two. Test: `uniform-exit-after-kept-barrier.comp`.

use spirv::MemorySemantics;
use spvx_analysis::uniformity::waits_for_workgroup;
use spvx_ir::{Flags, Op, Result, Value};

use super::super::barrier::{DEVICE_MEMORY, fenced_memory, ordered_memory};
use super::stretches::{IN_WORKGROUP, ON_DEVICE, Stretches};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DROPPED_BARRIERS) || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    let ordered: MemorySemantics =
        c.instructions().filter(|&inst| may_be_dropped(c, inst)).map(|barrier| ordered_memory(c, barrier)).collect();
    if ordered.is_empty() {
        return Ok(());
    }
    c.update_calls()?;
    // An access that would keep a barrier may be one that FXC optimises away. So the barriers between two accesses to one
    // memory stay plain only if no stretch between two of them touches another memory that barriers order.
    let (stretches, fenced) = (Stretches::of(c), fenced_memory(c));
    let interrupted =
        stretches.interrupted(IN_WORKGROUP | if ordered.intersects(DEVICE_MEMORY) { ON_DEVICE } else { 0 });
    let needs_loop = |c: &Cursor<'_>, inst: Value| {
        (may_be_dropped(c, inst) && stretches.across(inst) & interrupted != 0)
            || (waits_for_workgroup(c, inst) && ordered_memory(c, inst).intersects(fenced))
    };
    c.rewrite_all_where(&needs_loop, |c, barrier| {
        c.has_control_wishes = true;
        c.out.push(barrier);
        let (start, label) = (c.out.len(), c.open(Op::Loop, &[]));
        let marker = c.out[start];
        c[marker].flags |= Flags::WISHES_KEPT;
        c.statement(Op::Barrier, &[], &[0, 1, 2].map(|position| c.literal(barrier, position)));
        c.statement(Op::Exit, &[], &[label]);
        c.mark(Op::Continuing);
        c.mark(Op::End);
        Ok(Step::Remove)
    })
}

/// FXC keeps a fence that orders only buffers and images.
fn may_be_dropped(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::Barrier && (waits_for_workgroup(c, inst) || ordered_memory(c, inst) != DEVICE_MEMORY)
}
