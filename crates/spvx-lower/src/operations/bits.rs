//! Counting and reversing bits, and 16-bit floats, for targets that have only the operators on bits.

use spvx_ir::{Op, Scalar, Value};

use crate::builder::Builder;
use crate::narrow::round_to_half;

pub(super) fn emulate(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty, operand) = (b.op(inst), b.ty(inst), *b.args(inst).first()?);
    let (name, body): (_, fn(&mut Builder<'_>, Value) -> Value) = match op {
        Op::BitCount => ("bit_count", count),
        Op::BitReverse => ("bit_reverse", reverse),
        Op::FindILsb => ("find_lsb", lowest),
        Op::FindUMsb => ("find_msb", highest),
        Op::FindSMsb => ("find_signed_msb", highest_unlike_sign),
        Op::HalfBits if b.profile.emulated.contains(Op::PackHalf2x16) => {
            return Some(b.support("half_bits", ["x"], [operand], |b, [x]| half_bits(b, x)));
        }
        Op::HalfValue if b.profile.emulated.contains(Op::UnpackHalf2x16) => ("half_value", half_value),
        _ => return None,
    };
    let word = (b.ty(operand).bits() == 32).then(|| b.with_sign(operand, false))?;
    let result = b.support(name, ["x"], [word], |b, [x]| body(b, x));
    Some(b.convert(result, ty.scalar()))
}

/// Of fields of 1, 2, 4, 8 and 16 bits, every other one.
const FIELDS: [(i64, i64); 5] = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF)];

fn field_pairs(b: &mut Builder<'_>, x: Value, (width, mask): (i64, i64)) -> (Value, Value) {
    let moved = b.binary(Op::ShiftRightLogical, x, width);
    (b.binary(Op::BitwiseAnd, x, mask), b.binary(Op::BitwiseAnd, moved, mask))
}

fn count(b: &mut Builder<'_>, x: Value) -> Value {
    FIELDS.into_iter().fold(x, |x, field| {
        let (low, high) = field_pairs(b, x, field);
        b.binary(Op::IAdd, low, high)
    })
}

fn reverse(b: &mut Builder<'_>, x: Value) -> Value {
    FIELDS.into_iter().fold(x, |x, field| {
        let (low, high) = field_pairs(b, x, field);
        let raised = b.binary(Op::ShiftLeftLogical, low, field.0);
        b.binary(Op::BitwiseOr, raised, high)
    })
}

fn lowest(b: &mut Builder<'_>, x: Value) -> Value {
    let negated = b.unary(Op::SNegate, x);
    let bit = b.binary(Op::BitwiseAnd, x, negated);
    b.unary(Op::FindUMsb, bit)
}

fn highest(b: &mut Builder<'_>, x: Value) -> Value {
    let filled = FIELDS.into_iter().fold(x, |x, (width, _)| {
        let moved = b.binary(Op::ShiftRightLogical, x, width);
        b.binary(Op::BitwiseOr, x, moved)
    });
    let count = b.unary(Op::BitCount, filled);
    b.binary(Op::ISub, count, 1)
}

fn highest_unlike_sign(b: &mut Builder<'_>, x: Value) -> Value {
    let sign = b.binary(Op::ShiftRightArithmetic, x, 31);
    let magnitude = b.binary(Op::BitwiseXor, x, sign);
    b.unary(Op::FindUMsb, magnitude)
}

/// The difference between the exponent biases of a float and a half, in a float's place.
const REBIAS: i64 = 0x3800_0000;

fn half_bits(b: &mut Builder<'_>, x: Value) -> Value {
    let rounded = round_to_half(b, x);
    let (bits, size) = (b.with_sign(rounded, false), b.unary(Op::FAbs, rounded));
    let (magnitude, high, steps) = (
        b.binary(Op::BitwiseAnd, bits, 0x7FFF_FFFF),
        b.binary(Op::ShiftRightLogical, bits, 16),
        b.binary(Op::FMul, size, 2f64.powi(24)),
    );
    let (rebiased, subnormal) = (b.binary(Op::ISub, magnitude, REBIAS), b.convert(steps, Scalar::U32));
    let (normal, infinity, nan) =
        (b.binary(Op::ShiftRightLogical, rebiased, 13), b.operand(b.ty(bits), 0x7C00), b.operand(b.ty(bits), 0x7E00));
    let unsigned =
        by_range(b, magnitude, nan, &[(0x7F80_0001, infinity), (0x7F80_0000, normal), (0x3880_0000, subnormal)]);
    let sign = b.binary(Op::BitwiseAnd, high, 0x8000);
    b.binary(Op::BitwiseOr, sign, unsigned)
}

fn half_value(b: &mut Builder<'_>, half: Value) -> Value {
    let (magnitude, sign) = (b.binary(Op::BitwiseAnd, half, 0x7FFF), b.binary(Op::BitwiseAnd, half, 0x8000));
    let (moved, steps) = (b.binary(Op::ShiftLeftLogical, magnitude, 13), b.convert(magnitude, Scalar::F32));
    let (normal, special, small) = (
        b.binary(Op::IAdd, moved, REBIAS),
        b.binary(Op::BitwiseOr, moved, 0x7F80_0000),
        b.binary(Op::FMul, steps, 2f64.powi(-24)),
    );
    let subnormal = b.with_sign(small, false);
    let (unsigned, sign) = (
        by_range(b, magnitude, special, &[(0x7C00, normal), (0x400, subnormal)]),
        b.binary(Op::ShiftLeftLogical, sign, 16),
    );
    let bits = b.binary(Op::BitwiseOr, sign, unsigned);
    b.bitcast(bits, b.ty(steps))
}

/// The value of the last of `ranges` that ends above `key`, or else `above`.
fn by_range(b: &mut Builder<'_>, key: Value, above: Value, ranges: &[(i64, Value)]) -> Value {
    ranges.iter().fold(above, |above, &(end, value)| {
        let is_below = b.compare(Op::ULessThan, key, end);
        b.select(is_below, value, above)
    })
}
