//! Floats: comparisons with NaN, and the functions that a target lacks or gets wrong.

use spvx_ir::{Op, Path, Scalar, Type, Value};

use super::{convert_operand, convert_result, operands};
use crate::builder::Builder;
use crate::{Abilities, Api};

/// What every target needs. Its `==` and `<` are ordered, and its `!=` is unordered.
pub(super) fn lower(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let negated = |b: &mut Builder<'_>, opposite: Op| {
        let ordered = b.compare(opposite, b.arg(inst, 0), b.arg(inst, 1));
        b.unary(Op::LogicalNot, ordered)
    };
    // Mesa turns `!(a >= b)` into `a < b`, and `a < b || a > b` into `a != b`.
    let unordered = |b: &mut Builder<'_>, ordered: Op, opposite: Op| {
        if b.profile.api != Api::OpenGl {
            return negated(b, opposite);
        }
        let (holds, is_unordered) = (b.compare(ordered, b.arg(inst, 0), b.arg(inst, 1)), is_unordered(b, inst));
        b.binary(Op::LogicalOr, holds, is_unordered)
    };
    Some(match op {
        Op::FUnordLessThan => unordered(b, Op::FOrdLessThan, Op::FOrdGreaterThanEqual),
        Op::FUnordLessThanEqual => unordered(b, Op::FOrdLessThanEqual, Op::FOrdGreaterThan),
        Op::FUnordGreaterThan => unordered(b, Op::FOrdGreaterThan, Op::FOrdLessThanEqual),
        Op::FUnordGreaterThanEqual => unordered(b, Op::FOrdGreaterThanEqual, Op::FOrdLessThan),
        Op::FUnordEqual => unordered(b, Op::FOrdEqual, Op::FOrdNotEqual),
        Op::FOrdNotEqual if b.profile.api == Api::OpenGl => {
            let (differs, is_unordered) =
                (b.compare(Op::FUnordNotEqual, b.arg(inst, 0), b.arg(inst, 1)), is_unordered(b, inst));
            let is_ordered = b.not(is_unordered);
            b.binary(Op::LogicalAnd, differs, is_ordered)
        }
        Op::FOrdNotEqual => {
            let [less, greater] =
                [Op::FOrdLessThan, Op::FOrdGreaterThan].map(|op| b.compare(op, b.arg(inst, 0), b.arg(inst, 1)));
            b.binary(Op::LogicalOr, less, greater)
        }
        // Compilers fold `x != x` to false.
        Op::FUnordNotEqual | Op::FOrdEqual if is_self_comparison(b, inst) => {
            let is_nan = b.emit(Op::IsNan, ty, &[b.arg(inst, 0)]);
            if op == Op::FOrdEqual { b.not(is_nan) } else { is_nan }
        }
        // DXC's `!=` is ordered when it writes SPIR-V, and unordered when it writes DXIL.
        Op::FUnordNotEqual if b.profile.api == Api::Direct3D => negated(b, Op::FOrdEqual),
        Op::ModfStruct | Op::FrexpStruct => {
            let (x, second) = (b.arg(inst, 0), b.temporary(b.types.members(ty)[1].ty));
            let first = b.emit(if op == Op::ModfStruct { Op::Modf } else { Op::Frexp }, b.ty(x), &[x, second]);
            let second = b.load(second);
            b.emit(Op::CompositeConstruct, ty, &[first, second])
        }
        Op::Frexp if b.pointee(b.arg(inst, 1)).scalar() != Scalar::I32 => {
            let ([x, target], exponent) = (operands(b, inst), b.temporary(ty.with_scalar(Scalar::I32)));
            let mantissa = b.emit(op, ty, &[x, exponent]);
            let exponent = b.load(exponent);
            store_converted(b, target, exponent);
            mantissa
        }
        Op::Ldexp | Op::InterpolateAtSample | Op::InterpolateAtOffset | Op::Refract => {
            let scalar = match op {
                Op::Refract => ty.scalar(),
                Op::InterpolateAtOffset => Scalar::F32,
                _ => Scalar::I32,
            };
            convert_operand(b, inst, b.args(inst).len() - 1, scalar);
            return (op == Op::Refract && ty.is_scalar()).then(|| on_plane(b, inst));
        }
        Op::ConvertSToF | Op::ConvertUToF
            if ty == Type::FLOAT
                && let Some(small @ ..0x100_0000) =
                    b.bits(b.arg(inst, 0)).filter(|_| b.ty(b.arg(inst, 0)).bits() == 32) =>
        {
            b.operand(ty, small as f64)
        }
        Op::Reflect if ty.is_scalar() => on_plane(b, inst),
        Op::Normalize if ty.is_scalar() => b.unary(Op::FSign, b.arg(inst, 0)),
        Op::Length if b.ty(b.arg(inst, 0)).is_scalar() => b.unary(Op::FAbs, b.arg(inst, 0)),
        // FXC rounds a literal otherwise than a variable.
        Op::RoundEven | Op::Trunc if ty.scalar() == Scalar::F32 && b.op(b.arg(inst, 0)).is_constant() => {
            let round = if op == Op::Trunc { f64::trunc } else { f64::round_ties_even };
            let folded = |lane| {
                b.operand(Type::FLOAT, round(Scalar::F32.float_value(b.lane_bits(b.arg(inst, 0), lane).unwrap_or(0))))
            };
            let lanes: Path = (0..ty.lanes()).map(folded).collect();
            b.vector(&lanes)
        }
        _ => return None,
    })
}

fn is_unordered(b: &mut Builder<'_>, comparison: Value) -> Value {
    b.support("is_unordered", ["x", "y"], operands(b, comparison), |b, both| {
        let [x_is_nan, y_is_nan] = both.map(|operand| {
            if b.can(Abilities::BIT_CASTS) {
                classify(b, Op::IsNan, operand)
            } else {
                b.emit(Op::IsNan, b.ty(comparison), &[operand])
            }
        });
        b.binary(Op::LogicalOr, x_is_nan, y_is_nan)
    })
}

fn is_self_comparison(b: &Builder<'_>, inst: Value) -> bool {
    let [x, y] = operands(b, inst);
    let are_loads = b.op(x) == Op::Load && b.op(y) == Op::Load;
    x == y
        || are_loads
            && b.same_place(b.arg(x, 0), b.arg(y, 0), |_, _| false)
            && [x, y].iter().all(|&load| super::composites::is_fresh(b, load))
}

fn store_converted(b: &mut Builder<'_>, pointer: Value, value: Value) {
    let value = b.convert(value, b.pointee(pointer).scalar());
    b.store(pointer, value);
}

/// `reflect` or `refract` of scalars, which HLSL has only for vectors.
fn on_plane(b: &mut Builder<'_>, inst: Value) -> Value {
    let mut args: Path = b.args(inst).into();
    args[..2].iter_mut().for_each(|arg| *arg = b.resize(*arg, 2));
    let result = b.emit(b.op(inst), b.ty(args[0]), &args);
    b.extract(result, 0)
}

fn sum_of_products(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let products = b.binary(Op::FMul, x, y);
    let lanes = b.lanes(products);
    lanes[1..].iter().fold(lanes[0], |sum, &lane| b.binary(Op::FAdd, sum, lane))
}

/// `log(x + sqrt(x * x + addend))`
fn log_of_root(b: &mut Builder<'_>, x: Value, addend: f64) -> Value {
    let square = b.binary(Op::FMul, x, x);
    let sum = b.binary(Op::FAdd, square, addend);
    let root = b.unary(Op::Sqrt, sum);
    let argument = b.binary(Op::FAdd, x, root);
    b.unary(Op::Log, argument)
}

pub(super) fn emulate(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let scalar = b.ty(*b.args(inst).first()?).scalar();
    if scalar == Scalar::F16 && matches!(op, Op::IsNan | Op::IsInf | Op::Ldexp | Op::Frexp) {
        convert_operand(b, inst, 0, Scalar::F32);
        return convert_result(b, inst, if ty.is_float() { Scalar::F32 } else { Scalar::Bool })
            .or_else(|| emulate(b, inst));
    }
    Some(match op {
        Op::FMod | Op::FRem => {
            let (name, round) = if op == Op::FMod { ("floor_mod", Op::Floor) } else { ("trunc_mod", Op::Trunc) };
            b.support(name, ["x", "y"], operands(b, inst), |b, [x, y]| {
                let ratio = b.binary(Op::FDiv, x, y);
                let quotient = b.unary(round, ratio);
                let whole = b.binary(Op::FMul, y, quotient);
                b.binary(Op::FSub, x, whole)
            })
        }
        Op::NMin | Op::NMax => {
            let (name, plain) = if op == Op::NMin { ("min_number", Op::FMin) } else { ("max_number", Op::FMax) };
            b.support(name, ["x", "y"], operands(b, inst), |b, [x, y]| {
                let chosen = b.binary(plain, x, y);
                [(y, x), (x, y)].into_iter().fold(chosen, |chosen, (tested, other)| {
                    let is_nan = b.emit(Op::IsNan, ty.with_scalar(Scalar::Bool), &[tested]);
                    b.select(is_nan, other, chosen)
                })
            })
        }
        Op::NClamp => {
            let raised = b.binary(Op::NMax, b.arg(inst, 0), b.arg(inst, 1));
            b.binary(Op::NMin, raised, b.arg(inst, 2))
        }
        Op::Fma => {
            let product = b.binary(Op::FMul, b.arg(inst, 0), b.arg(inst, 1));
            b.binary(Op::FAdd, product, b.arg(inst, 2))
        }
        Op::Dot => b.support("dot_product", ["x", "y"], operands(b, inst), |b, [x, y]| sum_of_products(b, x, y)),
        Op::Asinh => b.support("arsinh", ["x"], operands(b, inst), |b, [x]| {
            let (magnitude, sign) = (b.unary(Op::FAbs, x), b.unary(Op::FSign, x));
            let positive = log_of_root(b, magnitude, 1.0);
            b.binary(Op::FMul, sign, positive)
        }),
        Op::Acosh => b.support("arcosh", ["x"], operands(b, inst), |b, [x]| log_of_root(b, x, -1.0)),
        Op::Atanh => b.support("artanh", ["x"], operands(b, inst), |b, [x]| {
            let one = b.operand(ty, 1.0);
            let (above, below) = (b.binary(Op::FAdd, one, x), b.binary(Op::FSub, one, x));
            let ratio = b.binary(Op::FDiv, above, below);
            let logarithm = b.unary(Op::Log, ratio);
            b.binary(Op::FMul, logarithm, 0.5)
        }),
        // HLSL's gives zero where the dot product is.
        Op::FaceForward => {
            b.support("face_forward", ["n", "i", "reference"], operands(b, inst), |b, [n, i, reference]| {
                let dot = if ty.is_scalar() {
                    b.binary(Op::FMul, reference, i)
                } else {
                    b.emit(Op::Dot, ty.component(), &[reference, i])
                };
                let (faces, flipped) = (b.compare(Op::FOrdLessThan, dot, 0.0), b.unary(Op::FNegate, n));
                b.select(faces, n, flipped)
            })
        }
        Op::FwidthFine | Op::FwidthCoarse => {
            let derivatives =
                if op == Op::FwidthFine { [Op::DPdxFine, Op::DPdyFine] } else { [Op::DPdxCoarse, Op::DPdyCoarse] };
            let [x, y] = derivatives.map(|op| b.unary(op, b.arg(inst, 0))).map(|slope| b.unary(Op::FAbs, slope));
            b.binary(Op::FAdd, x, y)
        }
        // A coarse derivative may be any difference within the quad.
        Op::DPdxCoarse => b.unary(Op::DPdx, b.arg(inst, 0)),
        Op::DPdyCoarse => b.unary(Op::DPdy, b.arg(inst, 0)),
        Op::OuterProduct => {
            let (column, factors) = (b.arg(inst, 0), b.lanes(b.arg(inst, 1)));
            let columns: Path = factors
                .into_iter()
                .map(|factor| b.emit(Op::VectorTimesScalar, ty.column(), &[column, factor]))
                .collect();
            b.emit(Op::CompositeConstruct, ty, &columns)
        }
        Op::Determinant => b.support("determinant_of", ["m"], operands(b, inst), |b, [matrix]| {
            let (first, size) = (b.extract(matrix, 0), b.ty(matrix).lanes());
            let cofactors: Path = (0..size).map(|row| cofactor(b, matrix, 0, row)).collect();
            let cofactors = b.vector(&cofactors);
            b.emit(Op::Dot, ty, &[first, cofactors])
        }),
        Op::MatrixInverse => b.support("inverse", ["m"], operands(b, inst), |b, [matrix]| inverse(b, matrix)),
        Op::IsNan | Op::IsInf => {
            b.support(if op == Op::IsNan { "is_nan" } else { "is_inf" }, ["x"], operands(b, inst), |b, [x]| {
                classify(b, op, x)
            })
        }
        Op::Ldexp if scalar == Scalar::F32 => {
            convert_operand(b, inst, 1, Scalar::I32);
            b.support("scale_by_exponent", ["x", "exponent"], operands(b, inst), |b, [x, exponent]| {
                ldexp(b, x, exponent)
            })
        }
        Op::Frexp if scalar == Scalar::F32 && b.can(Abilities::BIT_CASTS) => frexp(b, inst),
        Op::Sqrt => b.support("sqrt_double", ["x"], operands(b, inst), |b, [x]| square_root(b, x)),
        Op::InverseSqrt => {
            let (one, root) = (b.operand(ty, 1.0), b.unary(Op::Sqrt, b.arg(inst, 0)));
            b.binary(Op::FDiv, one, root)
        }
        Op::Length => {
            let square = sum_of_products(b, b.arg(inst, 0), b.arg(inst, 0));
            b.unary(Op::Sqrt, square)
        }
        Op::Distance => {
            let difference = b.binary(Op::FSub, b.arg(inst, 0), b.arg(inst, 1));
            b.emit(Op::Length, ty, &[difference])
        }
        Op::Normalize => {
            let length = b.emit(Op::Length, ty.component(), &[b.arg(inst, 0)]);
            let lengths = b.splat(length, ty.lanes());
            b.binary(Op::FDiv, b.arg(inst, 0), lengths)
        }
        Op::FMix => {
            let ([x, y, weight], one) = (operands(b, inst), b.operand(ty, 1.0));
            let rest = b.binary(Op::FSub, one, weight);
            let (from, to) = (b.binary(Op::FMul, x, rest), b.binary(Op::FMul, y, weight));
            b.binary(Op::FAdd, from, to)
        }
        Op::Step => {
            let (is_below, zero) = (b.compare(Op::FOrdLessThan, b.arg(inst, 1), b.arg(inst, 0)), b.operand(ty, 0.0));
            b.select(is_below, zero, 1.0)
        }
        Op::Trunc | Op::Floor | Op::Ceil | Op::Fract | Op::Round | Op::RoundEven => round_double(b, op, b.arg(inst, 0)),
        _ => return None,
    })
}

fn cofactor(b: &mut Builder<'_>, matrix: Value, column: u32, row: u32) -> Value {
    let (ty, size) = (b.ty(matrix), b.ty(matrix).lanes());
    let others = |skipped: u32| (0..size).filter(move |&index| index != skipped);
    let columns = others(column).map(|kept| {
        let whole = b.extract(matrix, kept);
        let lanes: Path = others(row).map(|lane| b.extract(whole, lane)).collect();
        b.vector(&lanes)
    });
    let columns: Path = columns.collect();
    let mut minor = columns[0];
    if size > 2 {
        minor = b.emit(Op::CompositeConstruct, Type::matrix(ty.with_lanes(size - 1), size - 1), &columns);
        minor = b.emit(Op::Determinant, ty.component(), &[minor]);
    }
    if (column + row).is_multiple_of(2) { minor } else { b.unary(Op::FNegate, minor) }
}

fn inverse(b: &mut Builder<'_>, matrix: Value) -> Value {
    let (ty, size) = (b.ty(matrix), b.ty(matrix).lanes());
    let columns = (0..size).map(|column| {
        let lanes: Path = (0..size).map(|row| cofactor(b, matrix, row, column)).collect();
        b.vector(&lanes)
    });
    let columns: Path = columns.collect();
    let (adjugate, determinant) =
        (b.emit(Op::CompositeConstruct, ty, &columns), b.emit(Op::Determinant, ty.component(), &[matrix]));
    let one = b.operand(ty.component(), 1.0);
    let scale = b.binary(Op::FDiv, one, determinant);
    b.emit(Op::MatrixTimesScalar, ty, &[adjugate, scale])
}

/// The low and the high words of the lanes of a double.
fn words(b: &mut Builder<'_>, x: Value) -> [Value; 2] {
    let pairs: Path = b.lanes(x).into_iter().map(|lane| b.bitcast(lane, Type::UINT.with_lanes(2))).collect();
    [0, 1].map(|word| {
        let lanes: Path = pairs.iter().map(|&pair| b.extract(pair, word)).collect();
        b.vector(&lanes)
    })
}

/// By bits, which no compiler folds away.
fn classify(b: &mut Builder<'_>, op: Op, x: Value) -> Value {
    let (bits, infinity) = if b.ty(x).bits() == 64 {
        let [low, high] = words(b, x);
        let any_low = b.binary(Op::UMin, low, 1);
        (b.binary(Op::BitwiseOr, high, any_low), 0x7FF0_0000)
    } else {
        (b.with_sign(x, false), 0x7F80_0000)
    };
    let magnitude = b.binary(Op::BitwiseAnd, bits, 0x7FFF_FFFF);
    b.compare(if op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual }, magnitude, infinity)
}

/// In two steps, since one power of two cannot span the range between the least and the greatest float.
fn ldexp(b: &mut Builder<'_>, x: Value, exponent: Value) -> Value {
    let exponent = b.ternary(Op::SClamp, exponent, -252, 254);
    let first = b.binary(Op::ShiftRightArithmetic, exponent, 1);
    let second = b.binary(Op::ISub, exponent, first);
    [first, second].into_iter().fold(x, |x, exponent| {
        let biased = b.binary(Op::IAdd, exponent, 127);
        let bits = b.binary(Op::ShiftLeftLogical, biased, 23);
        let power = b.bitcast(bits, b.ty(x));
        let product = b.binary(Op::FMul, x, power);
        let can_say_so = b.can(Abilities::PRECISE);
        b[product].flags.set(spvx_ir::Flags::PRECISE, can_say_so);
        product
    })
}

fn frexp(b: &mut Builder<'_>, inst: Value) -> Value {
    let [x, target] = operands(b, inst);
    let bits = b.with_sign(x, false);
    let (moved, fraction) = (b.binary(Op::ShiftRightLogical, bits, 23), b.binary(Op::BitwiseAnd, bits, 0x807F_FFFF));
    let (biased, mantissa) = (b.binary(Op::BitwiseAnd, moved, 0xFF), b.binary(Op::BitwiseOr, fraction, 0x3F00_0000));
    let (is_normal, exponent) = (b.compare(Op::INotEqual, biased, 0), b.binary(Op::ISub, biased, 126));
    let (exponent, mantissa) = (b.select(is_normal, exponent, 0), b.select(is_normal, mantissa, bits));
    let exponent = b.with_sign(exponent, true);
    store_converted(b, target, exponent);
    b.bitcast(mantissa, b.ty(x))
}

/// Newton's method, from a guess that halves the exponent and so is within 7%.
fn square_root(b: &mut Builder<'_>, x: Value) -> Value {
    let ([_, high], zero) = (words(b, x), b.uint(0));
    let halved = b.binary(Op::ShiftRightLogical, high, 1);
    let guess = b.binary(Op::IAdd, halved, 0x1FF8_0000);
    let to_double = |b: &mut Builder<'_>, word| {
        let pair = b.vector(&[zero, word]);
        b.bitcast(pair, b.ty(x).component())
    };
    let lanes: Path = b.lanes(guess).into_iter().map(|word| to_double(b, word)).collect();
    let root = (0..4).fold(b.vector(&lanes), |root, _| {
        let other = b.binary(Op::FDiv, x, root);
        let sum = b.binary(Op::FAdd, root, other);
        b.binary(Op::FMul, sum, 0.5)
    });
    let (is_positive, is_finite) =
        (b.compare(Op::FOrdGreaterThan, x, 0.0), b.compare(Op::FOrdLessThanEqual, x, f64::MAX));
    let is_regular = b.binary(Op::LogicalAnd, is_positive, is_finite);
    b.select(is_regular, root, x)
}

/// HLSL would round a double as a float, and the oldest GLSL cannot round to nearest at all.
fn round_double(b: &mut Builder<'_>, op: Op, x: Value) -> Value {
    let step_if = |b: &mut Builder<'_>, x: Value, test: Op, step: f64| {
        let whole = b.unary(Op::Trunc, x);
        let (is_off, stepped) = (b.compare(test, x, whole), b.binary(Op::FAdd, whole, step));
        b.select(is_off, stepped, whole)
    };
    match op {
        Op::Floor => b.support("floor_double", ["x"], [x], |b, [x]| step_if(b, x, Op::FOrdLessThan, -1.0)),
        Op::Ceil => b.support("ceil_double", ["x"], [x], |b, [x]| step_if(b, x, Op::FOrdGreaterThan, 1.0)),
        Op::Fract => {
            let whole = b.unary(Op::Floor, x);
            b.binary(Op::FSub, x, whole)
        }
        Op::Trunc if b.ty(x).is_vector() => {
            let lanes: Path = b.lanes(x).into_iter().map(|lane| b.unary(op, lane)).collect();
            b.vector(&lanes)
        }
        Op::Trunc => b.support("trunc_double", ["x"], [x], |b, [x]| {
            let [low, high] = words(b, x);
            let exponent = b.ternary(Op::BitFieldUExtract, high, 20, 11);
            let (exponent, units) = (b.with_sign(exponent, true), b.int(1075));
            let fraction_bits = b.binary(Op::ISub, units, exponent);
            let (beyond_low, is_below_one) =
                (b.binary(Op::ISub, fraction_bits, 32), b.compare(Op::SGreaterThan, fraction_bits, 52));
            let (all_but_sign, beyond_low) = (b.int(31), b.binary(Op::SMax, beyond_low, 0));
            let counts =
                [b.ternary(Op::SClamp, fraction_bits, 0, 32), b.select(is_below_one, all_but_sign, beyond_low)];
            let cleared = [(low, counts[0]), (high, counts[1])].map(|(word, count)| {
                let zero = b.uint(0);
                b.emit(Op::BitFieldInsert, Type::UINT, &[word, zero, zero, count])
            });
            let pair = b.vector(&cleared);
            b.bitcast(pair, b.ty(x))
        }),
        _ => b.support("round_even", ["x"], [x], |b, [x]| {
            let below = b.unary(Op::Floor, x);
            let (excess, above, half) =
                (b.binary(Op::FSub, x, below), b.binary(Op::FAdd, below, 1.0), b.binary(Op::FMul, below, 0.5));
            let whole_half = b.unary(Op::Floor, half);
            let is_even = b.compare(Op::FOrdEqual, half, whole_half);
            let (on_tie, is_tie, is_low) = (
                b.select(is_even, below, above),
                b.compare(Op::FOrdEqual, excess, 0.5),
                b.compare(Op::FOrdGreaterThan, excess, 0.5),
            );
            let nearest = b.select(is_low, above, below);
            b.select(is_tie, on_tie, nearest)
        }),
    }
}
