//! Refuses an instruction that belongs to another stage, since only that stage's passes know how to lower it.

use spvx_ir::{Error, Op, Result, Stage};

use crate::rewrite::Cursor;

const OWNED: [(Stage, &[Op]); 3] = [
    (Stage::Geometry, &[Op::EmitVertex, Op::EmitStreamVertex, Op::EndPrimitive, Op::EndStreamPrimitive]),
    (Stage::Task, &[Op::EmitMeshTasksEXT]),
    (Stage::Mesh, &[Op::SetMeshOutputsEXT, Op::WritePackedPrimitiveIndices4x8NV]),
];

pub(super) fn check(c: &mut Cursor<'_>) -> Result<()> {
    for (_, ops) in OWNED.iter().filter(|&&(stage, ops)| stage != c.entry.stage && c.ops.contains_any(ops)) {
        if let Some(inst) = c.instructions().find(|&inst| ops.contains(&c.op(inst))) {
            return Err(Error::invalid(c[inst].offset, "this stage has no such instruction"));
        }
    }
    Ok(())
}
