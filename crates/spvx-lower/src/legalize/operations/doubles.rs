//! The functions on doubles that HLSL would compute in single precision.

use spvx_ir::{Op, Path, Scalar, Type, Value};

use super::floats::{store_converted, sum_of_products, words};
use super::{convert_operand, operands};
use crate::rewrite::Cursor;

pub(super) fn emulate(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    Some(match op {
        Op::Sqrt => c.support("sqrt_double", ["x"], operands(c, inst), |c, [x]| square_root(c, x)),
        Op::Trunc | Op::Floor | Op::Ceil | Op::Fract | Op::Round | Op::RoundEven => round_double(c, op, c.arg(inst, 0)),
        _ if ty.scalar() != Scalar::F64 => return None,
        Op::Cross => c.support("cross_product", ["x", "y"], operands(c, inst), |c, [x, y]| {
            let [first, second] = [(x, y), (y, x)].map(|(left, right)| {
                let left = c.emit_with(Op::Swizzle, ty, &[left], &[1, 2, 0]);
                let right = c.emit_with(Op::Swizzle, ty, &[right], &[2, 0, 1]);
                c.binary(Op::FMul, left, right)
            });
            c.binary(Op::FSub, first, second)
        }),
        Op::Reflect => c.support("reflection", ["i", "n"], operands(c, inst), |c, [i, n]| {
            let cosine = sum_of_products(c, n, i);
            let twice = c.binary(Op::FMul, cosine, 2.0);
            let along = scaled(c, n, twice);
            c.binary(Op::FSub, i, along)
        }),
        Op::Refract => {
            convert_operand(c, inst, 2, Scalar::F64);
            c.support("refraction", ["i", "n", "eta"], operands(c, inst), |c, [i, n, eta]| refract(c, i, n, eta))
        }
        Op::SmoothStep => c.support("smooth_step", ["from", "to", "x"], operands(c, inst), |c, [from, to, x]| {
            let (way, whole) = (c.binary(Op::FSub, x, from), c.binary(Op::FSub, to, from));
            let ratio = c.binary(Op::FDiv, way, whole);
            let t = c.ternary(Op::FClamp, ratio, 0.0, 1.0);
            let (square, falling) = (c.binary(Op::FMul, t, t), c.binary(Op::FMul, t, -2.0));
            let rest = c.binary(Op::FAdd, falling, 3.0);
            c.binary(Op::FMul, square, rest)
        }),
        Op::Modf => {
            let [x, target] = operands(c, inst);
            let whole = c.unary(Op::Trunc, x);
            c.store(target, whole);
            c.binary(Op::FSub, x, whole)
        }
        Op::Ldexp => {
            convert_operand(c, inst, 1, Scalar::I32);
            c.support("scale_by_exponent", ["x", "exponent"], operands(c, inst), |c, [x, exponent]| {
                ldexp(c, x, exponent)
            })
        }
        Op::Frexp => frexp(c, inst),
        _ => return None,
    })
}

fn scaled(c: &mut Cursor<'_>, vector: Value, factor: Value) -> Value {
    let factors = c.splat(factor, c.ty(vector).lanes());
    c.binary(Op::FMul, vector, factors)
}

fn refract(c: &mut Cursor<'_>, i: Value, n: Value, eta: Value) -> Value {
    let (cosine, one) = (sum_of_products(c, n, i), c.operand(c.ty(eta), 1.0));
    let (cosine_squared, eta_squared) = (c.binary(Op::FMul, cosine, cosine), c.binary(Op::FMul, eta, eta));
    let sine_squared = c.binary(Op::FSub, one, cosine_squared);
    let bent = c.binary(Op::FMul, eta_squared, sine_squared);
    let k = c.binary(Op::FSub, one, bent);
    let (root, along) = (c.unary(Op::Sqrt, k), c.binary(Op::FMul, eta, cosine));
    let factor = c.binary(Op::FAdd, along, root);
    let (first, second) = (scaled(c, i, eta), scaled(c, n, factor));
    let (refracted, is_reflected, zero) =
        (c.binary(Op::FSub, first, second), c.compare(Op::FOrdLessThan, k, 0.0), c.zero(c.ty(i)));
    c.select(is_reflected, zero, refracted)
}

fn from_words(c: &mut Cursor<'_>, low: Value, high: Value) -> Value {
    c.by_lane([low, high], |c, words| {
        let pair = c.vector(&words);
        c.bitcast(pair, Type::of(Scalar::F64))
    })
}

/// Multiplies in three steps, since no two powers of two span the range of doubles with their subnormals.
fn ldexp(c: &mut Cursor<'_>, x: Value, exponent: Value) -> Value {
    let exponent = c.ternary(Op::SClamp, exponent, -2100, 2100);
    let third = c.binary(Op::SDiv, exponent, 3);
    let two_thirds = c.binary(Op::IAdd, third, third);
    let rest = c.binary(Op::ISub, exponent, two_thirds);
    [third, third, rest].into_iter().fold(x, |x, exponent| {
        let biased = c.binary(Op::IAdd, exponent, 1023);
        let high = c.binary(Op::ShiftLeftLogical, biased, 20);
        let high = c.with_sign(high, false);
        let low = c.zero(c.ty(high));
        let power = from_words(c, low, high);
        let product = c.binary(Op::FMul, x, power);
        c[product].flags |= spvx_ir::Flags::PRECISE;
        product
    })
}

fn frexp(c: &mut Cursor<'_>, inst: Value) -> Value {
    const SCALE: i64 = 54;
    let [x, target] = operands(c, inst);
    // A subnormal number is made normal first.
    let magnitude = c.unary(Op::FAbs, x);
    let (is_tiny, raised) =
        (c.compare(Op::FOrdLessThan, magnitude, f64::MIN_POSITIVE), c.binary(Op::FMul, x, (1u64 << SCALE) as f64));
    let normal = c.select(is_tiny, raised, x);
    let [low, high] = words(c, normal);
    let (moved, fraction) = (c.binary(Op::ShiftRightLogical, high, 20), c.binary(Op::BitwiseAnd, high, 0x800F_FFFF));
    let (biased, mantissa) = (c.binary(Op::BitwiseAnd, moved, 0x7FF), c.binary(Op::BitwiseOr, fraction, 0x3FE0_0000));
    let tiny_bias = c.operand(c.ty(high), 1022 + SCALE);
    let bias = c.select(is_tiny, tiny_bias, 1022);
    let (is_nonzero, exponent) = (c.compare(Op::INotEqual, biased, 0), c.binary(Op::ISub, biased, bias));
    let (exponent, high) = (c.select(is_nonzero, exponent, 0), c.select(is_nonzero, mantissa, high));
    let exponent = c.with_sign(exponent, true);
    store_converted(c, target, exponent);
    from_words(c, low, high)
}

/// The square root of a double, by Newton's method. The first guess halves the exponent, and so is within 7%.
fn square_root(c: &mut Cursor<'_>, x: Value) -> Value {
    let ([_, high], zero) = (words(c, x), c.uint(0));
    let halved = c.binary(Op::ShiftRightLogical, high, 1);
    let guess = c.binary(Op::IAdd, halved, 0x1FF8_0000);
    let to_double = |c: &mut Cursor<'_>, word| {
        let pair = c.vector(&[zero, word]);
        c.bitcast(pair, c.ty(x).component())
    };
    let lanes: Path = c.lanes(guess).into_iter().map(|word| to_double(c, word)).collect();
    let root = (0..4).fold(c.vector(&lanes), |root, _| {
        let other = c.binary(Op::FDiv, x, root);
        let sum = c.binary(Op::FAdd, root, other);
        c.binary(Op::FMul, sum, 0.5)
    });
    let (is_positive, is_finite) =
        (c.compare(Op::FOrdGreaterThan, x, 0.0), c.compare(Op::FOrdLessThanEqual, x, f64::MAX));
    let is_regular = c.binary(Op::LogicalAnd, is_positive, is_finite);
    c.select(is_regular, root, x)
}

/// Emulates a rounding operation, or `Fract`. HLSL would round a double as a float, and the oldest GLSL cannot round
/// even a float to nearest.
fn round_double(c: &mut Cursor<'_>, op: Op, x: Value) -> Value {
    let step_if = |c: &mut Cursor<'_>, x: Value, test: Op, step: f64| {
        let whole = c.unary(Op::Trunc, x);
        let (is_off, stepped) = (c.compare(test, x, whole), c.binary(Op::FAdd, whole, step));
        c.select(is_off, stepped, whole)
    };
    match op {
        Op::Floor => c.support("floor_double", ["x"], [x], |c, [x]| step_if(c, x, Op::FOrdLessThan, -1.0)),
        Op::Ceil => c.support("ceil_double", ["x"], [x], |c, [x]| step_if(c, x, Op::FOrdGreaterThan, 1.0)),
        Op::Fract => {
            let whole = c.unary(Op::Floor, x);
            c.binary(Op::FSub, x, whole)
        }
        Op::Trunc if c.ty(x).is_vector() => {
            let lanes: Path = c.lanes(x).into_iter().map(|lane| c.unary(op, lane)).collect();
            c.vector(&lanes)
        }
        Op::Trunc => c.support("trunc_double", ["x"], [x], |c, [x]| {
            let [low, high] = words(c, x);
            let exponent = c.ternary(Op::BitFieldUExtract, high, 20, 11);
            let (exponent, units) = (c.with_sign(exponent, true), c.int(1075));
            let fraction_bits = c.binary(Op::ISub, units, exponent);
            let (beyond_low, is_below_one) =
                (c.binary(Op::ISub, fraction_bits, 32), c.compare(Op::SGreaterThan, fraction_bits, 52));
            let (all_but_sign, beyond_low) = (c.int(31), c.binary(Op::SMax, beyond_low, 0));
            let counts =
                [c.ternary(Op::SClamp, fraction_bits, 0, 32), c.select(is_below_one, all_but_sign, beyond_low)];
            let cleared = [(low, counts[0]), (high, counts[1])].map(|(word, count)| {
                let zero = c.uint(0);
                c.emit(Op::BitFieldInsert, Type::UINT, &[word, zero, zero, count])
            });
            let pair = c.vector(&cleared);
            c.bitcast(pair, c.ty(x))
        }),
        _ => c.support("round_even", ["x"], [x], |c, [x]| {
            let below = c.unary(Op::Floor, x);
            let (excess, above, half) =
                (c.binary(Op::FSub, x, below), c.binary(Op::FAdd, below, 1.0), c.binary(Op::FMul, below, 0.5));
            let whole_half = c.unary(Op::Floor, half);
            let is_even = c.compare(Op::FOrdEqual, half, whole_half);
            let (on_tie, is_tie, rounds_up) = (
                c.select(is_even, below, above),
                c.compare(Op::FOrdEqual, excess, 0.5),
                c.compare(Op::FOrdGreaterThan, excess, 0.5),
            );
            let nearest = c.select(rounds_up, above, below);
            c.select(is_tie, on_tie, nearest)
        }),
    }
}
