//! FXC goes wrong in two ways where a masked number is shifted right or divided. Test: `pass-shifted-masks.comp`.
//!
//! - If only the highest bit of the mask is left, FXC takes that bit to be set: `(x & 9) / 4` becomes 2.
//! - If the mask is `(1 << n) - 1`, FXC shifts first, and so keeps `n` bits.
//!
//! ```text
//! before:  flags = x & 9;  y = flags >> 2;
//! after:   flags = x & 9;  y = in_place_of(flags, flags * 3) >> 2;
//! ```

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use spvx_ir::{Memory, Op, Result, Value};

use super::opaque;
use super::spread::{Spread, has_lane};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

const DROP_BITS: [Op; 4] = [Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::UDiv, Op::SDiv];

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SHIFTED_MASKS) || !c.ops.contains_any(&DROP_BITS) {
        return Ok(());
    }
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::UDiv, shift_instead)?;
    let endangered = endangered(c);
    c.rewrite_all_where(&|_, inst| endangered.contains(&inst), |c, inst| {
        let operand = c.arg(inst, 0);
        // FXC would merge the `^ 0` of `in_place_of` with a `^` that ends the operand. A product never ends in one,
        // and an odd factor keeps it from being zero.
        let product = c.binary(Op::IMul, operand, 3);
        c.args_mut(inst)[0] = opaque::in_place_of(c, operand, product)?;
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

/// The shifts and the divisions that may get a masked number.
fn endangered(c: &Cursor<'_>) -> FxHashSet<Value> {
    let drops: Vec<Value> = c.instructions().filter(|&inst| DROP_BITS.contains(&c.op(inst))).collect();
    if drops.is_empty() {
        return FxHashSet::default();
    }
    let powers =
        Spread::of(c, &|value| c.op(value) == Op::ShiftLeftLogical && !c.op(c.arg(value, 1)).is_constant(), &|_| false);
    let is_lone = |value| c.ty(value).is_int() && has_lane(c, value, has_lone_top_bit);
    let is_mask = |value| match c.op(value) {
        Op::ISub | Op::IAdd => powers.has(c.arg(value, 0)) && has_lane(c, c.arg(value, 1), is_one_or_all_ones),
        _ => is_lone(value),
    };
    let masks = Spread::of(c, &is_mask, &|inst| c.op(inst) == Op::Select);
    let applies_mask = |value| match c.op(value) {
        // An operation on specialisation constants is only a constant to FXC.
        _ if c.is_unplaced(value) => false,
        Op::BitwiseAnd => c.args(value).iter().any(|&arg| masks.has(arg)),
        op => op == Op::Select && c.args(value).iter().any(|&arm| is_lone(arm)),
    };
    // FXC follows the cleared bits through most arithmetic, and folds away much of the rest.
    let computes = |inst| c.op(inst).is_arithmetic() && !c.ty(inst).is_bool();
    let spare_bits = c.instructions().filter(|&inst| applies_mask(inst)).map(|inst| spare_bits(c, inst)).min();
    let Some(spare_bits) = spare_bits else { return FxHashSet::default() };
    let masked = Spread::of(c, &applies_mask, &computes);
    let unmixed = LazyCell::new(|| before_sums(c, &applies_mask, &computes));
    // A sum may keep a lone bit too, but a short shift then leaves more than that bit.
    let is_short = |inst| {
        matches!(c.op(inst), Op::ShiftRightLogical | Op::ShiftRightArithmetic)
            && c.common_bits(c.arg(inst, 1)).is_some_and(|amount| amount <= spare_bits)
    };
    let is_endangered = |&inst: &Value| masked.has(c.arg(inst, 0)) && (!is_short(inst) || unmixed.has(c.arg(inst, 0)));
    drops.into_iter().filter(is_endangered).collect()
}

/// Where masked numbers go, up to any sum of two numbers from buffers.
fn before_sums(c: &Cursor<'_>, applies_mask: &dyn Fn(Value) -> bool, computes: &dyn Fn(Value) -> bool) -> Spread {
    let loads = |inst| c.op(inst) == Op::Load && matches!(c.memory(c.arg(inst, 0)), Memory::Constant | Memory::Shared);
    let loaded = Spread::of(c, &loads, computes);
    let mixes = |inst| c.op(inst) == Op::IAdd && c.args(inst).iter().all(|&term| loaded.has(term));
    Spread::of(c, applies_mask, &|inst| computes(inst) && !mixes(inst))
}

/// How far the result of `masking` can be shifted right and still have two bits of its mask. This is 0 unless the mask is a
/// constant.
fn spare_bits(c: &Cursor<'_>, masking: Value) -> u64 {
    let mask = c.args(masking).iter().find_map(|&arg| c.common_bits(arg)).filter(|_| c.op(masking) == Op::BitwiseAnd);
    let below_top = mask.and_then(|mask| (mask ^ 1 << mask.checked_ilog2()?).checked_ilog2());
    below_top.map_or(0, u64::from)
}

/// FXC goes wrong for many more masks in a division than in a shift, such as those that it has computed.
fn shift_instead(c: &mut Cursor<'_>, division: Value) -> Result<Step> {
    let Some(divisor) = c.common_bits(c.arg(division, 1)).filter(|divisor| divisor.is_power_of_two()) else {
        return Ok(Step::Keep);
    };
    Ok(Step::Replace(c.binary(Op::ShiftRightLogical, c.arg(division, 0), i64::from(divisor.ilog2()))))
}

/// Whether the highest bit of `number` has two zeros below it, and then some further bit.
fn has_lone_top_bit(number: f64) -> bool {
    let bits = number as i64 as u32;
    bits.count_ones() > 1 && (bits << bits.leading_zeros()) >> 29 == 0b100
}

fn is_one_or_all_ones(number: f64) -> bool {
    (number as i64 as i32).unsigned_abs() == 1
}
