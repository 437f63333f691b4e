//! Under the policy `PINNED_RESULTS`, gives each result of the module a variable.
//!
//! ```text
//! before:  o = a * b + d;
//! after:   float _1 = a * b;  float _2 = _1 + d;  o = _2;
//! ```

use rustc_hash::FxHashSet;
use spvx_analysis::loops;
use spvx_ir::{Function, Op, Result};

use crate::rewrite::{Cursor, Step};
use crate::target::Policies;

/// Pins only the module's own values, which are numbered below `decoded`. What lowering has added may have to stay one
/// expression.
pub(crate) fn pin_results(c: &mut Cursor<'_>, decoded: usize) -> Result<()> {
    if !c.follows(Policies::PINNED_RESULTS) {
        return Ok(());
    }
    for function in c.functions.clone() {
        let headers = header_positions(c, function);
        let mut right_sides = 0;
        c.rewrite(function, |c, inst| {
            let (op, ty) = (c.op(inst), c.ty(inst));
            right_sides += i32::from(op == Op::RightSide) - i32::from(matches!(op, Op::AndThen | Op::OrElse));
            let is_result = (inst.as_u32() as usize) < decoded && ty.is_numeric() && op != Op::Load;
            if !is_result || right_sides > 0 || headers.contains(&c.position) {
                return Ok(Step::Keep);
            }
            let result = c.reissue(inst, ty);
            Ok(Step::Replace(c.unary(Op::Pin, result)))
        })?;
    }
    Ok(())
}

/// The instructions that may be written in the header of a loop, where no variable can be declared.
fn header_positions(c: &Cursor<'_>, function: Function) -> FxHashSet<usize> {
    let shapes = loops::find(c, &c.module.functions[function].body);
    shapes.iter().flat_map(|shape| (shape.start..shape.guard.unwrap_or(0)).chain(shape.continuing..shape.end)).collect()
}
