//! Shader model 3 holds integers in floats. Its division multiplies by a reciprocal, which is inexact, and its loops are
//! too few to spend on bits. These rules are exact for the magnitudes that `legacy::integers` lets through.

use spvx_ir::{Flags, Memory, Op, Path, Scalar, Type, Value};

use crate::builder::Builder;

/// A float holds this many bits of an integer, apart from its sign.
const BITS: i32 = 24;

/// `x` and `y` are the operands as signed integers, and `constant` is what all lanes of `y` are.
pub(super) fn emulate(b: &mut Builder<'_>, op: Op, [x, y]: [Value; 2], constant: Option<u64>) -> Option<Value> {
    let is_power = constant.is_some_and(|bits| bits.is_power_of_two() && bits >> 31 == 0);
    Some(match op {
        Op::SDiv if is_power => return None,
        Op::UDiv if is_power => b.binary(Op::SDiv, x, y),
        Op::SDiv | Op::UDiv => b.support("quotient", ["a", "b"], [x, y], quotient),
        Op::BitwiseAnd => b.by_lane([x, y], |b, pair| b.support("bit_and", ["a", "b"], pair, common_bits)),
        Op::ShiftLeftLogical if constant.is_none() => {
            let power = b.support("power_of_two", ["count"], [y], |b, [count]| power(b, count, 2.0));
            let power = b.convert(power, Scalar::I32);
            b.binary(Op::IMul, x, power)
        }
        Op::ShiftRightArithmetic | Op::ShiftRightLogical => {
            let number = b.convert(x, Scalar::F32);
            let factor = match constant {
                Some(count) => b.operand(b.ty(number), 0.5f64.powi(count.min(31) as i32)),
                None => b.support("power_of_half", ["count"], [y], |b, [count]| power(b, count, 0.5)),
            };
            let scaled = b.binary(Op::FMul, number, factor);
            let whole = floor(b, scaled);
            to_integer(b, whole)
        }
        _ => return None,
    })
}

/// `x` modulo a power of two.
pub(super) fn low_part(b: &mut Builder<'_>, x: Value, modulus: i64) -> Value {
    let high = b.binary(Op::ShiftRightArithmetic, x, i64::from(modulus.ilog2()));
    let multiple = b.binary(Op::IMul, high, modulus);
    b.binary(Op::ISub, x, multiple)
}

/// Marks an operation whose operand FXC cannot mistake, so that [`keep_whole`] leaves it alone.
fn settled(b: &mut Builder<'_>, inst: Value) -> Value {
    b[inst].flags |= Flags::SETTLED;
    inst
}

fn floor(b: &mut Builder<'_>, product: Value) -> Value {
    let whole = b.unary(Op::Floor, product);
    settled(b, whole)
}

fn to_integer(b: &mut Builder<'_>, whole: Value) -> Value {
    let integer = b.convert(whole, Scalar::I32);
    settled(b, integer)
}

fn quotient(b: &mut Builder<'_>, operands: [Value; 2]) -> Value {
    let [x, y] = operands.map(|operand| b.convert(operand, Scalar::F32));
    let [dividend, divisor] = [x, y].map(|number| b.unary(Op::FAbs, number));
    let ratio = b.binary(Op::FDiv, dividend, divisor);
    let guess = floor(b, ratio);
    let multiple = b.binary(Op::FMul, guess, divisor);
    let rest = b.binary(Op::FSub, dividend, multiple);
    let [too_small, too_large] =
        [b.compare(Op::FOrdGreaterThanEqual, rest, divisor), b.compare(Op::FOrdLessThan, rest, 0.0)];
    let (raised, lowered) = (b.binary(Op::FAdd, guess, 1.0), b.binary(Op::FSub, guess, 1.0));
    let magnitude = b.select(too_small, raised, guess);
    let magnitude = b.select(too_large, lowered, magnitude);
    let (signs, negated) = (b.binary(Op::FMul, x, y), b.unary(Op::FNegate, magnitude));
    let is_negative = b.compare(Op::FOrdLessThan, signs, 0.0);
    let signed = b.select(is_negative, negated, magnitude);
    to_integer(b, signed)
}

/// `base` to the power of a count below 32, as a float. `exp2` is not exact.
fn power(b: &mut Builder<'_>, mut count: Value, base: f64) -> Value {
    let mut product = b.operand(b.ty(count).with_scalar(Scalar::F32), 1.0);
    for step in [16, 8, 4, 2, 1] {
        let has_step = b.compare(Op::SGreaterThanEqual, count, i64::from(step));
        let (scaled, rest) = (b.binary(Op::FMul, product, base.powi(step)), b.binary(Op::ISub, count, i64::from(step)));
        (product, count) = (b.select(has_step, scaled, product), b.select(has_step, rest, count));
    }
    product
}

/// Four bits at a time. A bit is set if the fraction of the number over twice its weight is a half or more, which holds for
/// a negative number too.
fn common_bits(b: &mut Builder<'_>, pair: [Value; 2]) -> Value {
    let float4 = Type::FLOAT.with_lanes(4);
    let [x, y] = pair.map(|operand| b.convert(operand, Scalar::F32));
    let (greater, sign_weight) = (b.binary(Op::FMax, x, y), b.operand(Type::FLOAT, -(2f64.powi(BITS))));
    let are_negative = b.compare(Op::FOrdLessThan, greater, 0.0);
    let mut sum = b.select(are_negative, sign_weight, 0.0);
    for first in (0..BITS).step_by(4) {
        let [scales, weights] = [|bit: i32| 0.5f64.powi(bit + 1), |bit: i32| 2f64.powi(bit)].map(|number| {
            let lanes: Path = (first..first + 4).map(|bit| b.operand(Type::FLOAT, number(bit))).collect();
            b.constant_composite(float4, &lanes)
        });
        let [of_x, of_y] = [x, y].map(|number| {
            let scaled = b.emit(Op::VectorTimesScalar, float4, &[scales, number]);
            b.unary(Op::Fract, scaled)
        });
        let (lesser, half) = (b.binary(Op::FMin, of_x, of_y), b.operand(float4, 0.5));
        let bits = b.binary(Op::Step, half, lesser);
        let worth = b.emit(Op::Dot, Type::FLOAT, &[bits, weights]);
        sum = b.binary(Op::FAdd, sum, worth);
    }
    to_integer(b, sum)
}

/// FXC rounds down by subtracting the fraction, and takes the fraction of `x + 4` from `x`. The sum has been rounded, so
/// the difference is not whole. Halving and doubling the operand, precisely, hides that it is a sum.
pub(super) fn keep_whole(b: &mut Builder<'_>, inst: Value) {
    let operand = b.arg(inst, 0);
    let is_given = b.op(operand) == Op::Load && b.memory(b.arg(operand, 0)) == Memory::Constant;
    let is_whole = matches!(b.op(operand), Op::Floor | Op::Ceil | Op::Trunc);
    if is_given || is_whole || b.floats(operand) || b.has(inst, Flags::SETTLED | Flags::SPECIALIZED) {
        return;
    }
    b.args_mut(inst)[0] = b.support("opaque", ["x"], [operand], |b, [x]| {
        b.inherited = Flags::PRECISE;
        let half = b.binary(Op::FMul, x, 0.5);
        b.binary(Op::FAdd, half, half)
    });
    settled(b, inst);
}
