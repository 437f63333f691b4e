//! FXC makes one instruction of a shift and a mask that pick a field of bits. If the field is then shifted by a small
//! amount that is known only at run time, FXC moves the field instead, which brings in the bits above it. An operation
//! that changes nothing hides the field. Test: `fxc-shifts-bit-field.comp`.
//!
//! ```text
//! before:  field = (x >> 8) & 255;  y = field >> n;
//! after:   field = (x >> 8) & 255;  y = (field ^ n ^ n) >> n;
//! ```

use spvx_ir::{Op, Result, Value};

use super::spread::Spread;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_variable_shift =
        |c: &Cursor<'_>, inst| c.op(inst) == Op::ShiftRightLogical && !c.op(c.arg(inst, 1)).is_constant();
    if !c.avoids(Workarounds::FXC_SHIFTED_FIELDS)
        || !c.ops.contains(Op::ShiftRightLogical)
        || !c.instructions().any(|inst| is_variable_shift(c, inst))
    {
        return Ok(());
    }
    let cuts_low_bits = |inst: Value| matches!(c.op(inst), Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv);
    let cuts_high_bits =
        |inst: Value| matches!(c.op(inst), Op::BitwiseAnd | Op::UMod | Op::ShiftLeftLogical | Op::IMul);
    let cuts = [Spread::of(c, &cuts_low_bits, &cuts_high_bits), Spread::of(c, &cuts_high_bits, &cuts_low_bits)];
    let shifts_field =
        |c: &Cursor<'_>, inst| is_variable_shift(c, inst) && cuts.iter().all(|cut| cut.has(c.arg(inst, 0)));
    c.rewrite_all_where(&shifts_field, |c, shift| {
        let field = c.arg(shift, 0);
        let noise = c.convert(c.arg(shift, 1), c.ty(field).scalar());
        let mixed = c.binary(Op::BitwiseXor, field, noise);
        c.args_mut(shift)[0] = c.binary(Op::BitwiseXor, mixed, noise);
        Ok(Step::Keep)
    })
}
