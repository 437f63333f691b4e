//! What several workarounds need to know of barriers, and the one with which they keep an optimiser away from a buffer.

use spirv::{MemorySemantics, Scope};
use spvx_analysis::uniformity::waits_for_workgroup;
use spvx_ir::{Op, Value};

use crate::rewrite::Cursor;

pub(super) const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

/// The kinds of memory that `barrier` orders. As in HLSL, a barrier for buffers or for images orders both, and one that
/// names no memory orders that of the workgroup.
pub(super) fn ordered_memory(c: &Cursor<'_>, barrier: Value) -> MemorySemantics {
    let named = MemorySemantics::from_bits_retain(c.literal(barrier, 2));
    let mut ordered = MemorySemantics::empty();
    ordered.set(DEVICE_MEMORY, named.intersects(DEVICE_MEMORY));
    ordered.set(
        MemorySemantics::WORKGROUP_MEMORY,
        ordered.is_empty() || named.contains(MemorySemantics::WORKGROUP_MEMORY),
    );
    ordered
}

/// The kinds of memory that the shader orders with fences, which are the barriers at which the workgroup does not wait.
pub(super) fn fenced_memory(c: &Cursor<'_>) -> MemorySemantics {
    let is_fence = |&inst: &Value| c.op(inst) == Op::Barrier && !waits_for_workgroup(c, inst);
    c.instructions().filter(is_fence).map(|fence| ordered_memory(c, fence)).collect()
}

/// Emits a memory barrier. Compilers do not move or merge accesses to a buffer across one.
pub(super) fn order_buffer_accesses(c: &mut Cursor<'_>) {
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::UNIFORM_MEMORY;
    c.statement(Op::Barrier, &[], &[Scope::Invocation as u32, Scope::Device as u32, semantics.bits()]);
}
