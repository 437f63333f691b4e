//! In a shader with loops, FXC may drop the second assignment where both arms of an `if` assign one array as a whole. So
//! each arm gets an `if` of its own, and `hints` then keeps FXC from flattening those. Test: `pass-array-copies.frag`.
//!
//! ```text
//! before:  if (c) { a = b; } else { a = d; }
//! after:   if (c) { a = b; }  if (!c) { a = d; }
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Path, Result, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;
use crate::workarounds::arms;

struct Open {
    marker: Value,
    divider: Option<Value>,
    /// The arrays that are assigned directly in its first arm.
    first_arm: Path,
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_ARRAY_COPIES) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let (mut open, mut split) = (Vec::<Open>::new(), FxHashMap::default());
    for inst in c.instructions() {
        match (c.op(inst), open.last_mut()) {
            (op, _) if op.opens_construct() => open.push(Open { marker: inst, divider: None, first_arm: Path::new() }),
            (Op::Else, Some(own)) => own.divider = Some(inst),
            (Op::End, _) => _ = open.pop(),
            (Op::Store, Some(own)) if c.types.is_array(c.ty(c.arg(inst, 1))) => {
                let array = c.root(c.arg(inst, 0));
                match own.divider {
                    None => own.first_arm.push(array),
                    Some(divider) => split.extend(own.first_arm.contains(&array).then_some((divider, own.marker))),
                }
            }
            _ => {}
        }
    }
    arms::separate(c, &split)
}
