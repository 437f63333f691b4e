//! A mesh whose outputs are too large to wait in workgroup memory writes each of them straight to its port.
//!
//! Direct3D allows that only in `main`, after its one call of `SetMeshOutputCounts`, and never lets an output be read.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::captured_size;
use spvx_ir::{Op, Path, Qualifiers, Result, Value};
use spvx_lower::rewrite::{Cursor, Step};
use spvx_lower::stage_io::{Copies, Leaf, conform};

use crate::limits::MESH_WORKGROUP_BYTES;

fn is_output(c: &Cursor<'_>, pointer: Value) -> bool {
    c.types.storage_class(c.ty(pointer)) == Some(StorageClass::Output)
}

fn touches_outputs(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::SetMeshOutputsEXT || c.args(inst).iter().any(|&arg| is_output(c, arg))
}

/// Gives false, and adds no entry function, if the outputs fit or if the shader does not keep to those rules.
pub(super) fn wrap(c: &mut Cursor<'_>, inputs: &Copies, outputs: &Copies) -> Result<bool> {
    let mut shadows: Vec<_> = outputs.leaves.iter().map(|leaf| leaf.shadow).collect();
    shadows.dedup();
    let shared = c
        .interface
        .variables
        .iter()
        .filter(|&&own| c.global(own).is_some_and(|own| own.class == StorageClass::Workgroup));
    // The counts take two more words.
    let bytes =
        shadows.iter().chain(shared).fold(8, |sum: u32, &own| sum.saturating_add(captured_size(c, c.pointee(own))));
    let is_plain =
        |leaf: &Leaf| leaf.attributes.has(Qualifiers::ARRAYED) && leaf.count.is_none() && leaf.passed(c) == leaf.ty;
    let has_position = outputs.leaves.iter().any(|leaf| leaf.attributes.builtin == Some(BuiltIn::Position));
    if bytes <= MESH_WORKGROUP_BYTES || !has_position || !outputs.leaves.iter().all(is_plain) {
        return Ok(false);
    }
    c.inline_functions_with(touches_outputs)?;
    if !only_writes_after_counts(c) {
        return Ok(false);
    }
    c.wrap_entry("mesh_main", |c, inner| {
        inputs.copy_all(c)?;
        c.inline_entry(inner, |c, inst| match c.op(inst) {
            Op::AccessChain if is_output(c, inst) => Ok(Step::Remove),
            Op::Store if is_output(c, c.arg(inst, 0)) => {
                let place = c.place(c.arg(inst, 0));
                let mut leaves = outputs.leaves.iter().filter(|leaf| leaf.shadow == place.root);
                leaves.try_for_each(|leaf| write(c, leaf, &place.path, c.arg(inst, 1))).map(|()| Step::Remove)
            }
            _ => Ok(Step::Keep),
        })
    })?;
    c.summarize_calls().map(|()| true)
}

fn only_writes_after_counts(c: &Cursor<'_>) -> bool {
    let (mut depth, mut has_counts) = (0, false);
    c.module.functions[c.entry.function].body.iter().all(|&inst| {
        let op = c.op(inst);
        depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
        match op {
            Op::SetMeshOutputsEXT => depth == 0 && !std::mem::replace(&mut has_counts, true),
            Op::Store if touches_outputs(c, inst) => has_counts && c.op(c.arg(inst, 0)) == Op::AccessChain,
            _ => op == Op::AccessChain || !touches_outputs(c, inst),
        }
    }) && has_counts
}

/// Writes what a store of `value` at `path` in a shadow does to one of its leaves.
fn write(c: &mut Cursor<'_>, leaf: &Leaf, path: &[Value], value: Value) -> Result<()> {
    let (vertex, path) = (path[0], &path[1..]);
    let rest = leaf.path.iter().skip(path.len());
    let lanes = if path.len() > leaf.path.len() { (0..leaf.ty.lanes()).map(Some).collect() } else { vec![None] };
    for lane in lanes {
        let steps = path.iter().copied().zip(leaf.path.iter().copied().chain(lane));
        if steps.clone().any(|(index, own)| c.index(index).is_some_and(|index| index != own)) {
            continue;
        }
        let open: Vec<_> = steps.filter(|&(index, _)| c.index(index).is_none()).collect();
        let tests: Path = open.into_iter().map(|(index, own)| c.compare(Op::IEqual, index, i64::from(own))).collect();
        let store = |c: &mut Cursor<'_>| {
            let part = rest.clone().fold(value, |whole, &index| c.extract(whole, index));
            let (port, count) = (c.chain(leaf.port, &[vertex]), c.ty(part).lanes());
            let (ty, first) = (c.pointee(port), leaf.attributes.component + lane.unwrap_or(0));
            let part = conform(c, part, ty.with_lanes(count))?;
            if count == ty.lanes() {
                c.store(port, part);
            } else {
                c.statement(Op::StoreLanes, &[port, part], &Vec::from_iter(first..first + count));
            }
            Ok(())
        };
        match tests.into_iter().reduce(|all, one| c.binary(Op::LogicalAnd, all, one)) {
            Some(is_this_leaf) => c.when(is_this_leaf, store)?,
            None => store(c)?,
        }
    }
    c.check_growth()
}
