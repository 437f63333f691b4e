//! Within straight code, Mesa moves a load down to its one use, even past `barrier()`. A fence or a loop stops that.
//! Tests: `mesa-moves-load-past-barrier.comp` and `mesa-moves-output-past-barrier.tesc`.
//!
//! ```text
//! before:  old = values[j];  barrier();  result = old;
//! after:   old = values[j];  memoryBarrierShared();  barrier();  result = old;
//! ```

use spirv::{MemorySemantics, Scope};
use spvx_analysis::uniformity::waits_for_workgroup;
use spvx_ir::{Effects, Memory, Op, Result};

use super::barrier::{DEVICE_MEMORY, ordered_memory};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::MESA_SUNK_LOADS) || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    for function in c.functions.clone() {
        // Mesa inlines every call, so a caller's loads and a callee's count too.
        let (mut has_loaded, mut open) = (function != c.entry.function, Vec::new());
        c.rewrite(function, |c, inst| {
            let op = c.op(inst);
            // A barrier for buffers or images is written with a fence anyway.
            if has_loaded && waits_for_workgroup(c, inst) && !ordered_memory(c, inst).intersects(DEVICE_MEMORY) {
                end_straight_code(c);
            }
            open.extend(op.opens_construct().then_some(has_loaded));
            has_loaded = match op {
                // Mesa may find that a condition is constant, and keep only one side of the branch.
                Op::Else | Op::Case => {
                    let outer = open.pop() == Some(true);
                    open.push(outer || has_loaded);
                    outer
                }
                Op::End => open.pop() == Some(true) || has_loaded,
                Op::Load if c.memory(c.arg(inst, 0)) == Memory::Shared => true,
                Op::Call => true,
                _ => has_loaded && !op.has(Effects::FENCE),
            };
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}

fn end_straight_code(c: &mut Cursor<'_>) {
    if c.entry.stage.has_workgroups() {
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        c.statement(Op::Barrier, &[], &[Scope::Invocation as u32, Scope::Workgroup as u32, semantics.bits()]);
    } else {
        // A tessellation control shader has no fence for its outputs.
        c.open(Op::Once, &[]);
        c.mark(Op::End);
    }
}
