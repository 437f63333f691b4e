//! FXC drops a barrier that orders none of the memory around it, and the wait goes with it. So a barrier that waits has
//! to order what the module orders with separate fences. Test: `fxc-drops-wait-after-fence.comp`.
//!
//! ```text
//! before:  buffer[i] = x;  DeviceMemoryBarrier();  GroupMemoryBarrierWithGroupSync();  y = buffer[j];
//! after:   buffer[i] = x;  AllMemoryBarrierWithGroupSync();  y = buffer[j];
//! ```

use spirv::MemorySemantics;
use spvx_analysis::uniformity::{waits_for_workgroup, workgroup_variable};
use spvx_ir::{Op, Result, Stage};

use super::super::barrier::{DEVICE_MEMORY, fenced_memory, is_fence, ordered_memory};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_DROPPED_WAITS) || c.entry.stage != Stage::Compute || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    let mut added = fenced_memory(c);
    // Without workgroup memory, the invocations can be waiting only for each other's accesses to buffers and images.
    if c.instructions().all(|inst| workgroup_variable(c, inst).is_none()) {
        added |= DEVICE_MEMORY;
    }
    c.rewrite_all_where(&|c, inst| waits_for_workgroup(c, inst), |c, barrier| {
        while c.out.last().is_some_and(|&last| is_fence(c, last)) {
            c.out.pop();
        }
        // Naming buffers is enough for both, and a barrier that names images needs shader model 5.
        let named = (ordered_memory(c, barrier) | added) - MemorySemantics::IMAGE_MEMORY;
        let semantics = c.literal(barrier, 2) | named.bits();
        c.statement(Op::Barrier, &[], &[c.literal(barrier, 0), c.literal(barrier, 1), semantics]);
        Ok(Step::Remove)
    })
}
