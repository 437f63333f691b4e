//! Mesa counts a loop's trips by one side of `a || b`, if the `break` is in the `else`. It may then end the loop whatever the
//! other side is. Test: `pass-late-breaks.frag`.
//!
//! ```text
//! before:  if (a || i > 13) { x(); } else { break; }
//! after:   goes_on = a || i > 13;  if (goes_on) { x(); }  if (!goes_on) { break; }
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Result, Value};

use super::arms;
use crate::rewrite::Cursor;
use crate::target::Workarounds;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::MESA_LATE_BREAKS) || !c.ops.contains(Op::Loop) || !c.ops.contains(Op::Else) {
        return Ok(());
    }
    // Each open construct has its `Else`, once that has come.
    let (mut open, mut branches) = (Vec::<(Value, Option<Value>)>::new(), FxHashMap::default());
    for inst in c.instructions() {
        match (c.op(inst), open.last_mut()) {
            (op, _) if op.opens_construct() => open.push((inst, None)),
            (Op::Else, Some((_, divider))) => *divider = Some(inst),
            (Op::End, _) => _ = open.pop(),
            (Op::Exit, Some(&mut (branch, Some(divider)))) if !compares_numbers(c, c.arg(branch, 0)) => {
                branches.insert(divider, branch);
            }
            _ => {}
        }
    }
    arms::separate(c, &branches)
}

fn compares_numbers(c: &Cursor<'_>, condition: Value) -> bool {
    c.op(condition).is_arithmetic() && c.args(condition).iter().all(|&side| !c.ty(side).is_bool())
}
