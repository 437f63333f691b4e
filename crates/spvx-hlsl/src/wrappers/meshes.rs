//! Mesh and amplification shaders on Direct3D, which allows one call of `SetMeshOutputCounts` or of `DispatchMesh`.
//!
//! The shader only notes the counts, and a mesh's outputs wait in workgroup memory. The wrapper makes the one call.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::captured_size;
use spvx_ir::{Attributes, Op, Qualifiers, Result, Type, Value};
use spvx_lower::rewrite::{Cursor, Step};
use spvx_lower::stage_io::Copies;

use super::rays;

/// Replaces each `op` with a store of its first `lanes` operands, and gives the variable that they are stored in.
fn note_counts(c: &mut Cursor<'_>, op: Op, name: &str, lanes: u32) -> Result<Value> {
    let counts = c.new_state(name, Type::UINT.with_lanes(lanes));
    c.rewrite_all(|c, inst| {
        if c.op(inst) != op {
            return Ok(Step::Keep);
        }
        let operands: spvx_ir::Path = (0..lanes as usize).map(|index| c.with_sign(c.arg(inst, index), false)).collect();
        let value = c.vector(&operands);
        c.store(counts, value);
        if op.ends_invocation() {
            c.mark(Op::Return);
        }
        Ok(Step::Remove)
    })?;
    Ok(counts)
}

pub(super) fn wrap_task(c: &mut Cursor<'_>, inputs: &Copies) -> Result<()> {
    let counts = note_counts(c, Op::EmitMeshTasksEXT, "mesh_groups", 3)?;
    let class = StorageClass::TaskPayloadWorkgroupEXT;
    let payload = rays::take_payload(c, class).unwrap_or_else(|| {
        let name = c.add_name("payload");
        c.new_port(name, class, Type::UINT, Attributes::default())
    });
    c.interface.facts.payload_size = Some(captured_size(c, c.pointee(payload)));
    c.wrap_entry("task_main", |c, inner| {
        inputs.copy_all(c)?;
        c.call(inner, &[]);
        let counts = c.load(counts);
        let operands: spvx_ir::Path = c.lanes(counts).into_iter().chain([payload]).collect();
        c.statement(Op::EmitMeshTasksEXT, &operands, &[]);
        Ok(())
    })?;
    c.summarize_calls()
}

pub(super) fn wrap_mesh(c: &mut Cursor<'_>, inputs: &Copies, outputs: &Copies) -> Result<()> {
    let has_payload = rays::take_payload(c, StorageClass::TaskPayloadWorkgroupEXT).is_some();
    // Direct3D wants the payload that the task shader sends to be declared, even if it is not read.
    if !has_payload && c.target.options.payload_size.is_some() {
        let (name, words) = (c.add_name("payload"), rays::assumed_payload(c));
        c.new_port(name, StorageClass::TaskPayloadWorkgroupEXT, words, Attributes::default());
    }
    if super::large_meshes::wrap(c, inputs, outputs)? {
        return Ok(());
    }
    let own_counts = note_counts(c, Op::SetMeshOutputsEXT, "own_counts", 2)?;
    let counts = c.new_variable("mesh_counts", StorageClass::Workgroup, Type::UINT.with_lanes(2));
    c.wrap_entry("mesh_main", |c, inner| {
        inputs.copy_all(c)?;
        if has_payload {
            c.inline_entry(inner, |_, _| Ok(Step::Keep))?;
        } else {
            c.call(inner, &[]);
        }
        c.origin = c.entry.offset;
        let invocation = c.builtin_input(BuiltIn::LocalInvocationIndex, Type::UINT);
        let is_first = c.compare(Op::IEqual, invocation, 0);
        c.when(is_first, |c| c.copy_memory(counts, own_counts))?;
        c.wait_for_workgroup();
        let counts = c.load(counts);
        let counts = c.lanes(counts);
        c.statement(Op::SetMeshOutputsEXT, &counts, &[]);
        for (count, of_primitives) in counts.into_iter().zip([false, true]) {
            c.share_out(invocation, count, |c, index| {
                // DXC wants the position to be written, though Vulkan does not.
                if !of_primitives
                    && outputs.leaves.iter().all(|leaf| leaf.attributes.builtin != Some(BuiltIn::Position))
                {
                    clear_position(c, index);
                }
                outputs.copy_vertex(c, index, |leaf| leaf.attributes.has(Qualifiers::PER_PRIMITIVE) == of_primitives)
            })?;
        }
        outputs.copy_plain(c)
    })?;
    c.summarize_calls()
}

fn clear_position(c: &mut Cursor<'_>, vertex: Value) {
    let is_position =
        |&&port: &&Value| c.global(port).is_some_and(|own| own.attributes.builtin == Some(BuiltIn::Position));
    if let Some(&port) = c.interface.ports.iter().find(is_position) {
        let position = c.pointee(port);
        let ty = c.types.array(position, spvx_ir::Length::Fixed(1));
        c.retype_global(port, ty);
        let (pointer, zero) = (c.chain(port, &[vertex]), c.zero(position));
        c.store(pointer, zero);
    }
}
