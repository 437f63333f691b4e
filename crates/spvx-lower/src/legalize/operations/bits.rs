//! Counting and reversing bits, and 16-bit floats, for targets that have only the operators on bits.

use spvx_ir::{Op, Scalar, Value};

use crate::rewrite::Cursor;

pub(super) fn emulate(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty, operand) = (c.op(inst), c.ty(inst), *c.args(inst).first()?);
    let (name, body): (_, fn(&mut Cursor<'_>, Value) -> Value) = match op {
        Op::BitCount => ("bit_count", count),
        Op::BitReverse => ("bit_reverse", reverse),
        Op::FindILsb => ("find_lsb", lowest),
        Op::FindUMsb => ("find_msb", highest),
        Op::FindSMsb => ("find_signed_msb", highest_unlike_sign),
        Op::HalfBits if c.target.profile.emulated.contains(Op::PackHalf2x16) => {
            return Some(c.support("half_bits", ["x"], [operand], |c, [x]| half_bits(c, x)));
        }
        Op::HalfValue if c.target.profile.emulated.contains(Op::UnpackHalf2x16) => ("half_value", half_value),
        _ => return None,
    };
    let word = (c.ty(operand).bits() == 32).then(|| c.with_sign(operand, false))?;
    let result = c.support(name, ["x"], [word], |c, [x]| body(c, x));
    Some(c.convert(result, ty.scalar()))
}

/// Pairs of a width and a mask. Each mask selects every other field of that many bits.
const FIELDS: [(i64, i64); 5] = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF)];

fn field_pairs(c: &mut Cursor<'_>, x: Value, (width, mask): (i64, i64)) -> (Value, Value) {
    let moved = c.binary(Op::ShiftRightLogical, x, width);
    (c.binary(Op::BitwiseAnd, x, mask), c.binary(Op::BitwiseAnd, moved, mask))
}

fn count(c: &mut Cursor<'_>, x: Value) -> Value {
    FIELDS.into_iter().fold(x, |x, field| {
        let (low, high) = field_pairs(c, x, field);
        c.binary(Op::IAdd, low, high)
    })
}

fn reverse(c: &mut Cursor<'_>, x: Value) -> Value {
    FIELDS.into_iter().fold(x, |x, field| {
        let (low, high) = field_pairs(c, x, field);
        let raised = c.binary(Op::ShiftLeftLogical, low, field.0);
        c.binary(Op::BitwiseOr, raised, high)
    })
}

fn lowest(c: &mut Cursor<'_>, x: Value) -> Value {
    let negated = c.unary(Op::SNegate, x);
    let bit = c.binary(Op::BitwiseAnd, x, negated);
    c.unary(Op::FindUMsb, bit)
}

fn highest(c: &mut Cursor<'_>, x: Value) -> Value {
    let filled = FIELDS.into_iter().fold(x, |x, (width, _)| {
        let moved = c.binary(Op::ShiftRightLogical, x, width);
        c.binary(Op::BitwiseOr, x, moved)
    });
    let count = c.unary(Op::BitCount, filled);
    c.binary(Op::ISub, count, 1)
}

fn highest_unlike_sign(c: &mut Cursor<'_>, x: Value) -> Value {
    let sign = c.binary(Op::ShiftRightArithmetic, x, 31);
    let magnitude = c.binary(Op::BitwiseXor, x, sign);
    c.unary(Op::FindUMsb, magnitude)
}

/// The difference between the exponent biases of a float and a half, shifted to a float's exponent field.
const REBIAS: i64 = 0x3800_0000;

fn half_bits(c: &mut Cursor<'_>, x: Value) -> Value {
    let rounded = round_to_half(c, x);
    let (bits, size) = (c.with_sign(rounded, false), c.unary(Op::FAbs, rounded));
    let (magnitude, high, steps) = (
        c.binary(Op::BitwiseAnd, bits, 0x7FFF_FFFF),
        c.binary(Op::ShiftRightLogical, bits, 16),
        c.binary(Op::FMul, size, 2f64.powi(24)),
    );
    let (rebiased, subnormal) = (c.binary(Op::ISub, magnitude, REBIAS), c.convert(steps, Scalar::U32));
    let (normal, infinity, nan) =
        (c.binary(Op::ShiftRightLogical, rebiased, 13), c.operand(c.ty(bits), 0x7C00), c.operand(c.ty(bits), 0x7E00));
    let unsigned =
        by_range(c, magnitude, nan, &[(0x7F80_0001, infinity), (0x7F80_0000, normal), (0x3880_0000, subnormal)]);
    let sign = c.binary(Op::BitwiseAnd, high, 0x8000);
    c.binary(Op::BitwiseOr, sign, unsigned)
}

fn half_value(c: &mut Cursor<'_>, half: Value) -> Value {
    let (magnitude, sign) = (c.binary(Op::BitwiseAnd, half, 0x7FFF), c.binary(Op::BitwiseAnd, half, 0x8000));
    let (moved, steps) = (c.binary(Op::ShiftLeftLogical, magnitude, 13), c.convert(magnitude, Scalar::F32));
    let (normal, special, small) = (
        c.binary(Op::IAdd, moved, REBIAS),
        c.binary(Op::BitwiseOr, moved, 0x7F80_0000),
        c.binary(Op::FMul, steps, 2f64.powi(-24)),
    );
    let subnormal = c.with_sign(small, false);
    let (unsigned, sign) = (
        by_range(c, magnitude, special, &[(0x7C00, normal), (0x400, subnormal)]),
        c.binary(Op::ShiftLeftLogical, sign, 16),
    );
    let bits = c.binary(Op::BitwiseOr, sign, unsigned);
    c.bitcast(bits, c.ty(steps))
}

/// The value of the last of `ranges` that ends above `key`, or else `above`.
fn by_range(c: &mut Cursor<'_>, key: Value, above: Value, ranges: &[(i64, Value)]) -> Value {
    ranges.iter().fold(above, |above, &(end, value)| {
        let is_below = c.compare(Op::ULessThan, key, end);
        c.select(is_below, value, above)
    })
}

pub(crate) fn round_to_half(c: &mut Cursor<'_>, value: Value) -> Value {
    let ty = c.ty(value);
    c.support("to_half", ["x"], [value], |c, [x]| {
        if ty.is_matrix() {
            let columns = (0..ty.columns()).map(|index| c.extract(x, index)).collect::<Vec<_>>();
            let columns = columns.into_iter().map(|column| round_to_half(c, column)).collect::<Vec<_>>();
            return c.emit(Op::CompositeConstruct, ty, &columns);
        }
        // This rounds the bits itself. Drivers fold away a round trip through a packed half, and Direct3D's packing
        // rounds towards zero.
        let bits = c.with_sign(x, false);
        let (magnitude, kept) =
            (c.binary(Op::BitwiseAnd, bits, 0x7FFF_FFFF), c.binary(Op::ShiftRightLogical, bits, 13));
        let (to_even, raised) = (c.binary(Op::BitwiseAnd, kept, 1), c.binary(Op::IAdd, bits, 0xFFF));
        let raised = c.binary(Op::IAdd, raised, to_even);
        let (normal, sign) = (c.binary(Op::BitwiseAnd, raised, !0x1FFF), c.binary(Op::BitwiseAnd, bits, 0x8000_0000));
        let (infinity, steps) = (c.binary(Op::BitwiseOr, sign, 0x7F80_0000), c.binary(Op::FMul, x, 2f64.powi(24)));
        let steps = c.unary(Op::RoundEven, steps);
        let subnormal = c.binary(Op::FMul, steps, 2f64.powi(-24));
        let ranges = [(0x7F80_0001, infinity), (0x477F_F000, normal), (0x3880_0000, subnormal)];
        ranges.into_iter().fold(x, |above, (end, rounded)| {
            let (is_below, rounded) = (c.compare(Op::ULessThan, magnitude, end), c.bitcast(rounded, ty));
            c.select(is_below, rounded, above)
        })
    })
}
