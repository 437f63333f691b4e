//! Direct3D has no interlock. What is written or read inside one is declared as a rasteriser-ordered view instead.
//!
//! ```text
//! before:  buffer Data { .. };  beginInvocationInterlock();  a = 7;  endInvocationInterlock();
//! after:   RasterizerOrderedByteAddressBuffer Data;  a = 7;
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Qualifiers, ResourceKind, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

/// The interlock is in the entry function by now, and each access names its resource right where it stands.
pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::INTERLOCKS) || !c.ops.contains(Op::BeginInvocationInterlockEXT) {
        return Ok(());
    }
    let body = &c.module.functions[c.entry.function].body;
    let first = body.iter().position(|&inst| c.op(inst) == Op::BeginInvocationInterlockEXT).unwrap_or(body.len());
    let last = body.iter().rposition(|&inst| c.op(inst) == Op::EndInvocationInterlockEXT).unwrap_or(body.len());
    let (mut pending, mut called) = (vec![body.get(first..last).unwrap_or(body)], FxHashSet::default());
    let mut touched = FxHashSet::<Value>::default();
    while let Some(code) = pending.pop() {
        for &inst in code {
            touched.extend(c.args(inst).iter().map(|&arg| c.root(arg)));
            if c.op(inst) == Op::Call && called.insert(c.callee(inst)) {
                pending.push(&c.module.functions[c.callee(inst)].body);
            }
        }
    }
    for index in 0..c.interface.resources.len() {
        let resource = c.interface.resources[index];
        if matches!(resource.kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage)
            && touched.contains(&resource.variable)
        {
            c.declaration(resource.variable).attributes.qualifiers |= Qualifiers::ORDERED;
        }
    }
    c.rewrite_all(|c, inst| {
        let is_marker = matches!(c.op(inst), Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT);
        Ok(if is_marker { Step::Remove } else { Step::Keep })
    })
}
