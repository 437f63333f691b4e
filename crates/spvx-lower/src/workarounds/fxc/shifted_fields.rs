//! FXC makes one instruction of the shifts and masks that move a field of bits, and gets three cases wrong. An operation that
//! changes nothing hides the field, or in the third case the amounts. Tests: `fxc-shifts-bit-field.comp` and
//! `fxc-narrows-inserted-field.comp`.
//!
//! - A field that is shifted right by a small amount, known only at run time, gains the bits above it.
//! - A field whose width and place are both known only at run time may lose its top bit, when `|` joins it to others.
//! - A vector that is shifted by `amounts & 31` gets zero in a lane whose amount is a constant above 31.
//!
//! ```text
//! before:  field = (x >> 8) & 255;  y = field >> n;            z = high | ((x & mask) << n);
//! after:   field = (x >> 8) & 255;  y = (field ^ n ^ n) >> n;  z = high | (((x & mask) << n) ^ n ^ n);
//! ```

use spvx_ir::{Op, Result, Value};

use super::opaque;
use super::spread::{Spread, has_lane};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SHIFTED_FIELDS) {
        return Ok(());
    }
    hide_extracted(c)?;
    hide_amounts(c)?;
    hide_inserted(c)
}

fn hide_extracted(c: &mut Cursor<'_>) -> Result<()> {
    if !has_variable_shift(c, Op::ShiftRightLogical) {
        return Ok(());
    }
    let cuts_low_bits = |inst: Value| matches!(c.op(inst), Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv);
    let cuts_high_bits =
        |inst: Value| matches!(c.op(inst), Op::BitwiseAnd | Op::UMod | Op::ShiftLeftLogical | Op::IMul);
    let cuts = [Spread::of(c, &cuts_low_bits, &cuts_high_bits), Spread::of(c, &cuts_high_bits, &cuts_low_bits)];
    let shifts_field = |c: &Cursor<'_>, inst| {
        is_variable_shift(c, inst, Op::ShiftRightLogical) && cuts.iter().all(|cut| cut.has(c.arg(inst, 0)))
    };
    c.rewrite_all_where(&shifts_field, |c, shift| {
        c.args_mut(shift)[0] = hide(c, c.arg(shift, 0), c.arg(shift, 1));
        Ok(Step::Keep)
    })
}

fn hide_inserted(c: &mut Cursor<'_>) -> Result<()> {
    if !c.ops.contains(Op::BitwiseOr) || !has_variable_shift(c, Op::ShiftLeftLogical) {
        return Ok(());
    }
    let sets_width = |inst| {
        is_variable_shift(c, inst, Op::ShiftRightLogical)
            || (is_variable_shift(c, inst, Op::ShiftLeftLogical) && c.op(c.arg(inst, 0)).is_constant())
    };
    let fields =
        Spread::of(c, &sets_width, &|inst| matches!(c.op(inst), Op::BitwiseAnd | Op::ISub | Op::IAdd | Op::Select));
    let shifts_field =
        |c: &Cursor<'_>, inst| is_variable_shift(c, inst, Op::ShiftLeftLogical) && fields.has(c.arg(inst, 0));
    c.rewrite_all_where(&shifts_field, |c, shift| {
        let moved = c.binary(Op::ShiftLeftLogical, c.arg(shift, 0), c.arg(shift, 1));
        Ok(Step::Replace(hide(c, moved, c.arg(shift, 1))))
    })
}

fn hide_amounts(c: &mut Cursor<'_>) -> Result<()> {
    const SHIFTS: [Op; 3] = [Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic];
    let shifts_lanes = |c: &Cursor<'_>, inst| {
        SHIFTS.iter().any(|&shift| is_variable_shift(c, inst, shift)) && c.ty(c.arg(inst, 1)).is_vector()
    };
    if !c.ops.contains_any(&SHIFTS) || !c.instructions().any(|inst| shifts_lanes(c, inst)) {
        return Ok(());
    }
    let is_large = |value| c.ty(value).is_int() && has_lane(c, value, |amount| !(0.0..32.0).contains(&amount));
    let large = Spread::of(c, &is_large, &|inst| c.op(inst) == Op::BitwiseAnd);
    c.rewrite_all_where(&|c, inst| shifts_lanes(c, inst) && large.has(c.arg(inst, 1)), |c, shift| {
        c.args_mut(shift)[1] = opaque::hide(c, c.arg(shift, 1))?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

fn has_variable_shift(c: &Cursor<'_>, shift: Op) -> bool {
    c.ops.contains(shift) && c.instructions().any(|inst| is_variable_shift(c, inst, shift))
}

fn is_variable_shift(c: &Cursor<'_>, inst: Value, shift: Op) -> bool {
    c.op(inst) == shift && !c.op(c.arg(inst, 1)).is_constant()
}

/// Gives `field ^ amount ^ amount`, which FXC folds where inlining makes the amount a constant, and no cure is needed.
fn hide(c: &mut Cursor<'_>, field: Value, amount: Value) -> Value {
    let noise = c.convert(amount, c.ty(field).scalar());
    let mixed = c.binary(Op::BitwiseXor, field, noise);
    c.binary(Op::BitwiseXor, mixed, noise)
}
