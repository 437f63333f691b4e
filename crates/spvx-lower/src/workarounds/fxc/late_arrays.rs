//! In a shader with loops, FXC may fail with an internal error on an array that an `if` assigns as a whole, if the array is
//! declared under another condition or after a return. A store at the function's start moves the declaration there.
//! Test: `pass-late-arrays.frag`.
//!
//! ```text
//! before:  if (c) return;  int a[2];  if (d) a = b;
//! after:   int a[2] = 0;  if (c) return;  if (d) a = b;
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use spvx_ir::{Op, Result, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_ARRAY_COPIES) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    for index in 0..c.functions.len() {
        let function = c.functions[index];
        let arrays = find(c, &c.module.functions[function].body);
        c.zero_at_start(function, arrays)?;
    }
    Ok(())
}

/// The arrays that an `If` assigns under another `If` or after a return, and that are used after its end.
fn find(c: &Cursor<'_>, body: &[Value]) -> IndexSet<Value, FxBuildHasher> {
    // `chosen` has the arrays of each `If` that has ended. A later use moves one into `found`.
    let (mut found, mut chosen) = (IndexSet::default(), FxHashSet::default());
    // `assigned` has the arrays of each open `If`.
    let (mut open, mut assigned, mut has_returned) = (Vec::new(), Vec::<Vec<Value>>::new(), false);
    for &inst in body {
        if !chosen.is_empty() {
            found.extend(c.args(inst).iter().map(|&arg| c.root(arg)).filter(|root| chosen.contains(root)));
        }
        let is_late = has_returned || assigned.len() > 1;
        match c.op(inst) {
            op if op.opens_construct() => {
                open.push(op);
                assigned.extend((op == Op::If).then(Vec::new));
            }
            Op::End if open.pop() == Some(Op::If) => chosen.extend(assigned.pop().unwrap_or_default()),
            Op::Return | Op::ReturnValue => has_returned = true,
            Op::Store if is_late && is_local_array(c, c.arg(inst, 0)) => {
                assigned.last_mut().into_iter().for_each(|arrays| arrays.push(c.arg(inst, 0)))
            }
            _ => {}
        }
    }
    found
}

fn is_local_array(c: &Cursor<'_>, pointer: Value) -> bool {
    c.op(pointer) == Op::Local && c.types.is_array(c.pointee(pointer)) && !c.types.has_handle(c.pointee(pointer))
}
