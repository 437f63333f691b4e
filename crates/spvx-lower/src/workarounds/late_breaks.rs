//! Mesa counts a loop's trips by one side of `a || b`, if a `break` or a `return` is in the `else`. It may then end the
//! loop whatever the other side is. Test: `pass-late-breaks.frag`.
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
    // Each open construct has its `Else`, once that has come, and whether it is a loop or lies in one.
    let (mut open, mut branches) = (Vec::<(Value, Option<Value>, bool)>::new(), FxHashMap::default());
    for inst in c.markers() {
        match (c.op(inst), open.last_mut()) {
            (op, outer) if op.opens_construct() => {
                let is_in_loop = op == Op::Loop || outer.is_some_and(|outer| outer.2);
                open.push((inst, None, is_in_loop));
            }
            (Op::Else, Some((_, divider, _))) => *divider = Some(inst),
            (Op::End, _) => _ = open.pop(),
            (Op::Exit | Op::Return | Op::ReturnValue, Some(&mut (branch, Some(divider), true)))
                if !compares_numbers(c, c.arg(branch, 0)) =>
            {
                branches.insert(divider, branch);
            }
            _ => {}
        }
    }
    arms::separate(c, &branches)
}

/// Such a condition has no other side for Mesa to miss.
fn compares_numbers(c: &Cursor<'_>, condition: Value) -> bool {
    c.op(condition).is_arithmetic() && c.args(condition).iter().all(|&side| !c.ty(side).is_bool())
}
