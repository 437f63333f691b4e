//! FXC drops a barrier that orders none of the memory around it, and the wait goes with it. So a barrier that waits has
//! to order what the module orders with separate fences, and the buffers around it if no workgroup variable keeps it.
//! Tests: `fxc-drops-wait-after-fence.comp` and `fxc-drops-wait-between-atomics.comp`.
//!
//! ```text
//! before:  buffer[i] = x;  DeviceMemoryBarrier();  GroupMemoryBarrierWithGroupSync();  y = buffer[j];
//! after:   buffer[i] = x;  DeviceMemoryBarrier();  AllMemoryBarrierWithGroupSync();  y = buffer[j];
//! ```

use spirv::{MemorySemantics, Scope};
use spvx_analysis::uniformity::waits_for_workgroup;
use spvx_ir::{Op, Result, Stage, Value};

use super::super::barrier::{DEVICE_MEMORY, fenced_memory, order_buffer_accesses, ordered_memory};
use super::stretches::{IN_WORKGROUP, ON_DEVICE, Stretches};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DROPPED_WAITS) || c.entry.stage != Stage::Compute || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    c.update_calls()?;
    let (stretches, fenced) = (Stretches::of(c), fenced_memory(c));
    let spanned = stretches.across_any() & ON_DEVICE;
    c.rewrite_all_where(&|c, inst| waits_for_workgroup(c, inst), |c, barrier| {
        let mut ordered = ordered_memory(c, barrier) | fenced;
        // Many shaders rely on the wait alone between two accesses to a buffer, such as a load and a later store.
        if stretches.across(barrier) & spanned != 0 && stretches.beside(barrier) & IN_WORKGROUP == 0 {
            ordered |= DEVICE_MEMORY;
        }
        // FXC looks only within the workgroup for a reason to keep a wait, so other workgroups need a fence of their own.
        if orders_for_device(c, barrier) && !c.out.last().is_some_and(|&last| orders_for_device(c, last)) {
            order_buffer_accesses(c);
        }
        // Naming buffers is enough for both, and a barrier that names images needs shader model 5.
        let semantics = c.literal(barrier, 2) | (ordered - MemorySemantics::IMAGE_MEMORY).bits();
        c.statement(Op::Barrier, &[], &[c.literal(barrier, 0), c.literal(barrier, 1), semantics]);
        Ok(Step::Remove)
    })
}

/// Whether `inst` is a barrier that orders buffers or images for invocations beyond the workgroup.
fn orders_for_device(c: &Cursor<'_>, inst: Value) -> bool {
    let is_narrow = |scope| matches!(scope, Scope::Workgroup | Scope::Subgroup | Scope::Invocation);
    c.op(inst) == Op::Barrier
        && ordered_memory(c, inst).intersects(DEVICE_MEMORY)
        && !Scope::from_u32(c.literal(inst, 1)).is_some_and(is_narrow)
}
