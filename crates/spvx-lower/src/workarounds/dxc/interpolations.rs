//! DXC merges two interpolations that differ only in their input, as in the arms of an `if` or of `?:`, and then rejects
//! the merged one. So each goes in a variable. One at a fixed point is moved to the start of the shader, and any other gets
//! an operand that looks different from the rest. Test: `interpolate-in-two-branches.frag`.
//!
//! ```text
//! before:  if (c) o = interpolateAtCentroid(a);  else o = interpolateAtCentroid(b);
//! after:   x = interpolateAtCentroid(a);  y = interpolateAtCentroid(b);  if (c) o = x;  else o = y;
//! ```

use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

const PULLED: [Op; 3] = [Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset];

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::DXC_MERGED_INTERPOLATIONS) || !c.ops.contains_any(&PULLED) {
        return Ok(());
    }
    let is_pulled = |c: &Cursor<'_>, inst: Value| PULLED.contains(&c.op(inst));
    let inputs: Vec<Value> = c.instructions().filter(|&inst| is_pulled(c, inst)).map(|inst| c.arg(inst, 0)).collect();
    if inputs.iter().all(|&input| input == inputs[0]) {
        return Ok(());
    }
    let (mut moved, mut count) = (Vec::new(), 0);
    c.rewrite_where(c.entry.function, &is_pulled, |c, inst| {
        let pinned = |c: &mut Cursor<'_>| {
            let copy = c.reissue(inst, c.ty(inst));
            c.unary(Op::Pin, copy)
        };
        if c.args(inst).iter().all(|&arg| c.is_unplaced(arg)) {
            moved.extend(c.aside(|c| Ok(_ = pinned(c)))?);
            return Ok(Step::Replace(moved[moved.len() - 1]));
        }
        let &[_, operand] = c.args(inst) else { return Ok(Step::Keep) };
        count += 1;
        // No sample's number has such high bits, and no offset is that far.
        c.args_mut(inst)[1] = match c.op(inst) {
            Op::InterpolateAtSample => c.binary(Op::BitwiseAnd, operand, count << 8 | 0xFF),
            _ => c.binary(Op::FMin, operand, 8.0 + count as f64),
        };
        Ok(Step::Replace(pinned(c)))
    })?;
    c.module.functions[c.entry.function].body.splice(..0, moved);
    Ok(())
}
