//! FXC tracks which bits of a number may be set. If a shift or a division leaves only the highest of them, and drops lower
//! ones, FXC takes that bit to be set: `(x & 9) / 4` becomes 2. Test: `pass-lone-bits.comp`.
//!
//! ```text
//! before:  flags = x & 9;  y = flags >> 2;
//! after:   flags = x & 9;  y = in_place_of(flags, flags) >> 2;
//! ```

use spvx_ir::{Op, Result, Value};

use super::opaque;
use super::spread::{Spread, has_lane};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

const DROP_BITS: [Op; 4] = [Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::UDiv, Op::SDiv];

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_LONE_BITS) || !c.ops.contains_any(&DROP_BITS) {
        return Ok(());
    }
    let masks = Spread::of(c, &|value| c.ty(value).is_int() && has_lane(c, value, has_lone_top_bit), &|_| false);
    let applies_mask =
        |value| matches!(c.op(value), Op::BitwiseAnd | Op::Select) && c.args(value).iter().any(|&arg| masks.has(arg));
    let keeps_gaps = |inst| {
        matches!(c.op(inst), Op::BitwiseAnd | Op::Select | Op::ShiftLeftLogical) || DROP_BITS.contains(&c.op(inst))
    };
    let masked = Spread::of(c, &applies_mask, &keeps_gaps);
    let is_endangered = |c: &Cursor<'_>, inst: Value| DROP_BITS.contains(&c.op(inst)) && masked.has(c.arg(inst, 0));
    c.rewrite_all_where(&is_endangered, |c, inst| {
        let operand = c.arg(inst, 0);
        c.args_mut(inst)[0] = opaque::in_place_of(c, operand, operand)?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

/// Whether the highest bit of `number` has two zeros below it, and then some further bit.
fn has_lone_top_bit(number: f64) -> bool {
    let bits = number as i64 as u32;
    bits.count_ones() > 1 && (bits << bits.leading_zeros()) >> 29 == 0b100
}
