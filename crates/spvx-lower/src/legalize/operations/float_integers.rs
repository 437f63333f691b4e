//! Shader model 3 holds integers in floats. Its division multiplies by a reciprocal, which is inexact, and its loops
//! are too few to spend on bits. These rules are exact for the magnitudes that `integer_ranges` lets through.

use spvx_ir::{Flags, Memory, Op, Path, Scalar, Type, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

/// A float holds this many bits of an integer, apart from its sign.
const BITS: i32 = 24;

/// Emulates `op` with floats, or gives `None` to leave it to `legacy`. `x` and `y` are the operands as signed integers,
/// and `constant` is the value of `y` if that is the same constant in every lane.
pub(super) fn emulate(c: &mut Cursor<'_>, op: Op, [x, y]: [Value; 2], constant: Option<u64>) -> Option<Value> {
    let is_power = constant.is_some_and(|bits| bits.is_power_of_two() && bits >> 31 == 0);
    Some(match op {
        Op::SDiv if is_power => return None,
        Op::UDiv if is_power => c.binary(Op::SDiv, x, y),
        Op::SDiv | Op::UDiv => c.support("quotient", ["a", "b"], [x, y], quotient),
        Op::BitwiseAnd if x == y => x,
        Op::BitwiseAnd => c.by_lane([x, y], |c, pair| c.support("bit_and", ["a", "b"], pair, common_bits)),
        Op::ShiftLeftLogical if constant.is_none() => {
            let power = c.support("power_of_two", ["count"], [y], |c, [count]| power(c, count, 2.0));
            let power = c.convert(power, Scalar::I32);
            c.binary(Op::IMul, x, power)
        }
        Op::ShiftRightArithmetic | Op::ShiftRightLogical => {
            let number = c.convert(x, Scalar::F32);
            let factor = match constant {
                Some(count) => c.operand(c.ty(number), 0.5f64.powi(count.min(31) as i32)),
                None => c.support("power_of_half", ["count"], [y], |c, [count]| power(c, count, 0.5)),
            };
            let scaled = c.binary(Op::FMul, number, factor);
            let whole = floor(c, scaled);
            to_integer(c, whole)
        }
        _ => return None,
    })
}

/// `x` modulo a power of two.
pub(super) fn low_part(c: &mut Cursor<'_>, x: Value, modulus: i64) -> Value {
    let high = c.binary(Op::ShiftRightArithmetic, x, i64::from(modulus.ilog2()));
    let multiple = c.binary(Op::IMul, high, modulus);
    c.binary(Op::ISub, x, multiple)
}

/// Marks an operation whose operand FXC cannot mistake, so that [`keep_whole`] leaves it alone.
fn settled(c: &mut Cursor<'_>, inst: Value) -> Value {
    c[inst].flags |= Flags::SETTLED;
    inst
}

fn floor(c: &mut Cursor<'_>, product: Value) -> Value {
    let whole = c.unary(Op::Floor, product);
    settled(c, whole)
}

fn to_integer(c: &mut Cursor<'_>, whole: Value) -> Value {
    let integer = c.convert(whole, Scalar::I32);
    settled(c, integer)
}

fn quotient(c: &mut Cursor<'_>, operands: [Value; 2]) -> Value {
    let [x, y] = operands.map(|operand| c.convert(operand, Scalar::F32));
    let [dividend, divisor] = [x, y].map(|number| c.unary(Op::FAbs, number));
    let ratio = c.binary(Op::FDiv, dividend, divisor);
    let guess = floor(c, ratio);
    let multiple = c.binary(Op::FMul, guess, divisor);
    let rest = c.binary(Op::FSub, dividend, multiple);
    let [too_small, too_large] =
        [c.compare(Op::FOrdGreaterThanEqual, rest, divisor), c.compare(Op::FOrdLessThan, rest, 0.0)];
    let (raised, lowered) = (c.binary(Op::FAdd, guess, 1.0), c.binary(Op::FSub, guess, 1.0));
    let magnitude = c.select(too_small, raised, guess);
    let magnitude = c.select(too_large, lowered, magnitude);
    let (signs, negated) = (c.binary(Op::FMul, x, y), c.unary(Op::FNegate, magnitude));
    let is_negative = c.compare(Op::FOrdLessThan, signs, 0.0);
    let signed = c.select(is_negative, negated, magnitude);
    to_integer(c, signed)
}

/// `base` to the power of a count below 32, as a float. `exp2` is not exact.
fn power(c: &mut Cursor<'_>, mut count: Value, base: f64) -> Value {
    let mut product = c.operand(c.ty(count).with_scalar(Scalar::F32), 1.0);
    for step in [16, 8, 4, 2, 1] {
        let has_step = c.compare(Op::SGreaterThanEqual, count, i64::from(step));
        let (scaled, rest) = (c.binary(Op::FMul, product, base.powi(step)), c.binary(Op::ISub, count, i64::from(step)));
        (product, count) = (c.select(has_step, scaled, product), c.select(has_step, rest, count));
    }
    product
}

/// Computes `a & b`, four bits at a time. Bit `n` of `x` is set if `fract(x / 2^(n + 1)) >= 0.5`, which holds for a
/// negative number too.
fn common_bits(c: &mut Cursor<'_>, pair: [Value; 2]) -> Value {
    let float4 = Type::FLOAT.with_lanes(4);
    let [x, y] = pair.map(|operand| c.convert(operand, Scalar::F32));
    let (greater, sign_weight) = (c.binary(Op::FMax, x, y), c.operand(Type::FLOAT, -(2f64.powi(BITS))));
    let are_negative = c.compare(Op::FOrdLessThan, greater, 0.0);
    let mut sum = c.select(are_negative, sign_weight, 0.0);
    // A quarter more changes no bit, and keeps the range of each product from ending on a whole number.
    let is_shifted = c.avoids(Workarounds::FXC_FRACTION_RANGE);
    let [x, y] = [x, y].map(|number| if is_shifted { c.binary(Op::FAdd, number, 0.25) } else { number });
    for first in (0..BITS).step_by(4) {
        let [scales, weights] = [|bit: i32| 0.5f64.powi(bit + 1), |bit: i32| 2f64.powi(bit)].map(|number| {
            let lanes: Path = (first..first + 4).map(|bit| c.operand(Type::FLOAT, number(bit))).collect();
            c.constant_composite(float4, &lanes)
        });
        let [of_x, of_y] = [x, y].map(|number| {
            let scaled = c.emit(Op::VectorTimesScalar, float4, &[scales, number]);
            c.unary(Op::Fract, scaled)
        });
        let (lesser, half) = (c.binary(Op::FMin, of_x, of_y), c.operand(float4, 0.5));
        let bits = c.binary(Op::Step, half, lesser);
        let worth = c.emit(Op::Dot, Type::FLOAT, &[bits, weights]);
        sum = c.binary(Op::FAdd, sum, worth);
    }
    to_integer(c, sum)
}

/// Makes sure that FXC rounds the operand of `inst` to a whole number. FXC computes `floor(y)` as `y - frac(y)`, and
/// simplifies `frac(x + 4)` to `frac(x)`. But the sum has been rounded, so the difference is not whole.
pub(super) fn keep_whole(c: &mut Cursor<'_>, inst: Value) {
    let operand = c.arg(inst, 0);
    let is_given = c.op(operand) == Op::Load && c.memory(c.arg(operand, 0)) == Memory::Constant;
    let is_whole = matches!(c.op(operand), Op::Floor | Op::Ceil | Op::Trunc);
    if is_given || is_whole || c.is_unplaced(operand) || c.has(inst, Flags::SETTLED | Flags::SPECIALIZED) {
        return;
    }
    c.args_mut(inst)[0] = c.opaque_float(operand);
    settled(c, inst);
}
