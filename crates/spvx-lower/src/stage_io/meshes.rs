//! Mesh and amplification shaders on Direct3D, which allows one call of `SetMeshOutputCounts` or of `DispatchMesh`.
//!
//! The shader only notes the counts, and a mesh's outputs wait in workgroup memory. The wrapper makes the one call.

use spirv::{BuiltIn, MemorySemantics, Scope, StorageClass};
use spvx_ir::{Attributes, Op, Qualifiers, Result, Type, Value};

use super::copies::Copies;
use super::rays;
use crate::builder::{Builder, Step};
use crate::entry_only;

/// Gives the variable that gets the operands of each `op`.
fn note_counts(b: &mut Builder<'_>, op: Op, name: &str, lanes: u32) -> Result<Value> {
    let counts = b.new_state(name, Type::UINT.with_lanes(lanes));
    b.rewrite_all(|b, inst| {
        if b.op(inst) != op {
            return Ok(Step::Keep);
        }
        let operands: spvx_ir::Path = (0..lanes as usize).map(|index| b.with_sign(b.arg(inst, index), false)).collect();
        let value = b.vector(&operands);
        b.store(counts, value);
        if op.ends_invocation() {
            b.mark(Op::Return);
        }
        Ok(Step::Remove)
    })?;
    Ok(counts)
}

pub(super) fn wrap_task(b: &mut Builder<'_>, inputs: &Copies) -> Result<()> {
    let counts = note_counts(b, Op::EmitMeshTasksEXT, "mesh_groups", 3)?;
    let class = StorageClass::TaskPayloadWorkgroupEXT;
    let payload = rays::take_payload(b, class).unwrap_or_else(|| {
        let name = b.add_name("payload");
        b.new_port(name, class, Type::UINT, Attributes::default())
    });
    b.wrap_entry("task_main", |b, inner| {
        inputs.copy_all(b)?;
        b.call(inner, &[]);
        let counts = b.load(counts);
        let operands: spvx_ir::Path = b.lanes(counts).into_iter().chain([payload]).collect();
        b.statement(Op::EmitMeshTasksEXT, &operands, &[]);
        Ok(())
    })?;
    b.summarize_calls()
}

pub(super) fn wrap_mesh(b: &mut Builder<'_>, inputs: &Copies, outputs: &Copies) -> Result<()> {
    let own_counts = note_counts(b, Op::SetMeshOutputsEXT, "own_counts", 2)?;
    let counts = b.new_variable("mesh_counts", StorageClass::Workgroup, Type::UINT.with_lanes(2));
    let has_payload = rays::take_payload(b, StorageClass::TaskPayloadWorkgroupEXT).is_some();
    b.wrap_entry("mesh_main", |b, inner| {
        inputs.copy_all(b)?;
        if has_payload {
            entry_only::inline_entry(b, inner, |_, _| Ok(Step::Keep))?;
        } else {
            b.call(inner, &[]);
        }
        b.origin = b.entry.offset;
        let invocation = b.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        let is_first = b.compare(Op::IEqual, invocation, 0);
        b.when(is_first, |b| b.copy_memory(counts, own_counts))?;
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        b.statement(Op::Barrier, &[], &[Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]);
        let counts = b.load(counts);
        let counts = b.lanes(counts);
        b.statement(Op::SetMeshOutputsEXT, &counts, &[]);
        for (count, of_primitives) in counts.into_iter().zip([false, true]) {
            share_out(b, invocation, count, |b, index| {
                outputs.copy_vertex(b, index, |leaf| leaf.attributes.has(Qualifiers::PER_PRIMITIVE) == of_primitives)
            })?;
        }
        outputs.copy_plain(b)
    })?;
    b.summarize_calls()
}

/// A loop in which the invocations of the workgroup take turns at the indices below `count`.
fn share_out(
    b: &mut Builder<'_>,
    invocation: Value,
    count: Value,
    body: impl FnOnce(&mut Builder<'_>, Value) -> Result<()>,
) -> Result<()> {
    let (stride, counter) = (b.workgroup_invocations(), b.spill(invocation));
    b[counter].name = b.add_name("i");
    let label = b.open(Op::Loop, &[]);
    let index = b.load(counter);
    let goes_on = b.compare(Op::ULessThan, index, count);
    b.statement(Op::While, &[goes_on], &[label]);
    body(b, index)?;
    b.mark(Op::Continuing);
    let index = b.load(counter);
    let next = b.binary(Op::IAdd, index, stride);
    b.store(counter, next);
    b.mark(Op::End);
    Ok(())
}
