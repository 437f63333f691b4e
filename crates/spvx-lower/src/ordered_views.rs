//! Direct3D has no interlock. What is written or read inside one is declared as a rasteriser-ordered view instead.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Qualifiers, ResourceKind, Result, Value};

use crate::builder::{Builder, Step};

/// The interlock is in the entry function by now, and each access names its resource right where it stands.
pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d() || !b.ops.contains(Op::BeginInvocationInterlockEXT) {
        return Ok(());
    }
    let body = &b.module.functions[b.entry.function].body;
    let first = body.iter().position(|&inst| b.op(inst) == Op::BeginInvocationInterlockEXT).unwrap_or(body.len());
    let last = body.iter().rposition(|&inst| b.op(inst) == Op::EndInvocationInterlockEXT).unwrap_or(body.len());
    let (mut pending, mut called) = (vec![body.get(first..last).unwrap_or(body)], FxHashSet::default());
    let mut touched = FxHashSet::<Value>::default();
    while let Some(code) = pending.pop() {
        for &inst in code {
            touched.extend(b.args(inst).iter().map(|&arg| b.root(arg)));
            if b.op(inst) == Op::Call && called.insert(b.callee(inst)) {
                pending.push(&b.module.functions[b.callee(inst)].body);
            }
        }
    }
    for index in 0..b.resources.len() {
        let resource = b.resources[index];
        if matches!(resource.kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage)
            && touched.contains(&resource.variable)
        {
            b.declaration(resource.variable).attributes.qualifiers |= Qualifiers::ORDERED;
        }
    }
    b.rewrite_all(|b, inst| {
        let is_marker = matches!(b.op(inst), Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
        Ok(if is_marker { Step::Remove } else { Step::Keep })
    })
}
