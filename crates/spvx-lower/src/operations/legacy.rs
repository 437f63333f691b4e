//! What GLSL 1.10, 1.20 and ES 1.00 lack: integer operations beyond the four of arithmetic, and some functions.
//!
//! An unsigned integer is held in a signed one there, so these work on signed values, as two's complement has them.
//! `legacy::integers` has seen to the unsigned ones that wrap.

use spvx_ir::{Op, Path, Type, Value};

use super::{float_integers, operands};
use crate::Abilities;
use crate::builder::Builder;

pub(super) fn emulate(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    match op {
        Op::Transpose => Some(b.support("transposed", ["m"], operands(b, inst), |b, [matrix]| {
            let columns: Path = (0..ty.lanes()).map(|index| b.extract(matrix, index)).collect();
            let row = |index| {
                let lanes: Path = columns.iter().map(|&column| b.extract(column, index)).collect();
                b.vector(&lanes)
            };
            let rows: Path = (0..ty.columns()).map(row).collect();
            b.emit(Op::CompositeConstruct, ty, &rows)
        })),
        Op::Ldexp if !b.can(Abilities::BIT_CASTS) => float(b, inst),
        _ if b.can(Abilities::TRUE_INTEGERS) || b.args(inst).iter().any(|&arg| b.ty(arg).bits() == 64) => None,
        _ if ty.is_int() => {
            let result = integer(b, inst)?;
            Some(b.bitcast(result, ty))
        }
        _ => float(b, inst),
    }
}

fn integer(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let op = b.op(inst);
    let args: Path = Path::from(b.args(inst)).into_iter().map(|arg| b.with_sign(arg, true)).collect();
    let (x, y) = (args[0], *args.last()?);
    let constant = b.common_bits(b.arg(inst, args.len() - 1));
    let is_run_of_bits =
        |mask: u64| (1..0x4000_0000).contains(&mask) && (mask + (1 << mask.trailing_zeros())).is_power_of_two();
    let is_mask = op == Op::BitwiseAnd && constant.is_some_and(is_run_of_bits);
    if let Some(result) =
        (b.is_direct3d() && !is_mask).then(|| float_integers::emulate(b, op, [x, y], constant)).flatten()
    {
        return Some(result);
    }
    let mut pick = |name, test: Op| {
        b.support(name, ["a", "b"], [x, y], |b, [x, y]| {
            let holds = b.compare(test, x, y);
            b.select(holds, x, y)
        })
    };
    Some(match (op, constant) {
        (Op::SMin | Op::UMin, _) => pick("int_min", Op::SLessThan),
        (Op::SMax | Op::UMax, _) => pick("int_max", Op::SGreaterThan),
        (Op::SClamp | Op::UClamp, _) => {
            let raised = b.binary(Op::SMax, x, args[1]);
            b.binary(Op::SMin, raised, y)
        }
        (Op::SAbs, _) => {
            let negated = b.unary(Op::SNegate, x);
            b.binary(Op::SMax, x, negated)
        }
        (Op::SSign, _) => b.ternary(Op::SClamp, x, -1, 1),
        (Op::SMod | Op::UMod, Some(modulus @ ..0x4000_0000))
            if modulus.is_power_of_two() && (op == Op::SMod || b.is_direct3d()) =>
        {
            low_part(b, x, modulus as i64)
        }
        (Op::UMod, _) => b.binary(Op::SRem, x, y),
        (Op::SMod, _) => b.support("signed_mod", ["a", "b"], [x, y], |b, [x, y]| {
            let (remainder, sign) = (b.binary(Op::SRem, x, y), b.unary(Op::SSign, y));
            let (agreement, corrected) = (b.binary(Op::IMul, remainder, sign), b.binary(Op::IAdd, remainder, y));
            let is_off = b.compare(Op::SLessThan, agreement, 0);
            b.select(is_off, corrected, remainder)
        }),
        (Op::Not, _) => {
            let ones = b.operand(b.ty(x), -1);
            b.binary(Op::ISub, ones, x)
        }
        (Op::BitwiseAnd, Some(mask)) if is_mask => {
            let up_to_top = low_part(b, x, 1 << (mask.ilog2() + 1));
            if mask & 1 != 0 {
                return Some(up_to_top);
            }
            let below = low_part(b, x, 1 << mask.trailing_zeros());
            b.binary(Op::ISub, up_to_top, below)
        }
        (Op::BitwiseAnd, _) => b.by_lane([x, y], |b, pair| b.support("bit_and", ["a", "b"], pair, common_bits)),
        (Op::BitwiseOr | Op::BitwiseXor, _) => {
            // The sum of the operands could leave the exact range, so the common bits go first.
            let common = b.binary(Op::BitwiseAnd, x, y);
            let only_x = b.binary(Op::ISub, x, common);
            let rest = if op == Op::BitwiseXor { b.binary(Op::ISub, y, common) } else { y };
            b.binary(Op::IAdd, only_x, rest)
        }
        (Op::ShiftLeftLogical, Some(count @ ..31)) => b.binary(Op::IMul, x, 1i64 << count),
        (Op::ShiftLeftLogical, _) => b.by_lane([x, y], |b, pair| {
            b.support("shift_left", ["x", "count"], pair, |b, pair| shift(b, pair, Op::ShiftLeftLogical))
        }),
        (Op::ShiftRightLogical, Some(count @ ..31)) => b.binary(Op::SDiv, x, 1i64 << count),
        (Op::ShiftRightArithmetic, Some(count @ ..31)) => {
            let dropped = low_part(b, x, 1 << count);
            let kept = b.binary(Op::ISub, x, dropped);
            b.binary(Op::SDiv, kept, 1i64 << count)
        }
        (Op::ShiftRightLogical | Op::ShiftRightArithmetic, _) => b.by_lane([x, y], |b, pair| {
            b.support("shift_right", ["x", "count"], pair, |b, pair| shift(b, pair, Op::ShiftRightArithmetic))
        }),
        _ => return None,
    })
}

/// `x` modulo a positive number, whichever way division rounds.
fn low_part(b: &mut Builder<'_>, x: Value, modulus: i64) -> Value {
    if b.is_direct3d() {
        return float_integers::low_part(b, x, modulus);
    }
    let modulus = b.operand(b.ty(x), modulus);
    b.support("low_part", ["x", "modulus"], [x, modulus], |b, [x, modulus]| {
        let remainder = b.binary(Op::SRem, x, modulus);
        let (is_negative, raised) = (b.compare(Op::SLessThan, remainder, 0), b.binary(Op::IAdd, remainder, modulus));
        b.select(is_negative, raised, remainder)
    })
}

/// One place at a time. No shift is longer than 31.
fn shift(b: &mut Builder<'_>, [x, count]: [Value; 2], op: Op) -> Value {
    let (result, places) = (b.spill(x), b.int(31));
    b.repeat(places, |b, place| {
        let is_done = b.compare(Op::SGreaterThanEqual, place, count);
        b.break_if(is_done);
        let so_far = b.load(result);
        let moved = b.binary(op, so_far, 1);
        b.store(result, moved);
    });
    b.load(result)
}

/// Halves both numbers until one has only sign bits left.
fn common_bits(b: &mut Builder<'_>, pair: [Value; 2]) -> Value {
    let (zero, one, places) = (b.int(0), b.int(1), b.int(32));
    let ([x, y], sum, weight) = (pair.map(|value| b.spill(value)), b.spill(zero), b.spill(one));
    b.repeat(places, |b, _| {
        let rests = [x, y].map(|variable| b.load(variable));
        let [x_ends, y_ends] = rests.map(|rest| {
            let (is_empty, is_full) = (b.compare(Op::IEqual, rest, 0), b.compare(Op::IEqual, rest, -1));
            b.binary(Op::LogicalOr, is_empty, is_full)
        });
        let ends = b.binary(Op::LogicalOr, x_ends, y_ends);
        b.break_if(ends);
        let [x_bit, y_bit] = rests.map(|rest| b.binary(Op::BitwiseAnd, rest, 1));
        let (both, place, so_far) = (b.binary(Op::IMul, x_bit, y_bit), b.load(weight), b.load(sum));
        let worth = b.binary(Op::IMul, both, place);
        let (total, next) = (b.binary(Op::IAdd, so_far, worth), b.binary(Op::IMul, place, 2));
        b.store(sum, total);
        b.store(weight, next);
        for (variable, rest, bit) in [(x, rests[0], x_bit), (y, rests[1], y_bit)] {
            let even = b.binary(Op::ISub, rest, bit);
            let half = b.binary(Op::SDiv, even, 2);
            b.store(variable, half);
        }
    });
    // With one of them 0 or -1, the rest is minus their product.
    let [x, y, sum, weight] = [x, y, sum, weight].map(|variable| b.load(variable));
    let product = b.binary(Op::IMul, x, y);
    let rest = b.binary(Op::IMul, product, weight);
    b.binary(Op::ISub, sum, rest)
}

fn float(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, x) = (b.op(inst), *b.args(inst).first()?);
    let hyperbolic = |b: &mut Builder<'_>, name, combine: Op| {
        b.support(name, ["x"], [x], |b, [x]| {
            let negated = b.unary(Op::FNegate, x);
            let (growing, shrinking) = (b.unary(Op::Exp, x), b.unary(Op::Exp, negated));
            let both = b.binary(combine, growing, shrinking);
            b.binary(Op::FMul, both, 0.5)
        })
    };
    Some(match op {
        Op::Trunc => b.support("truncated", ["x"], [x], |b, [x]| {
            let (sign, magnitude) = (b.unary(Op::FSign, x), b.unary(Op::FAbs, x));
            let whole = b.unary(Op::Floor, magnitude);
            b.binary(Op::FMul, sign, whole)
        }),
        Op::Modf => {
            let whole = b.unary(Op::Trunc, x);
            b.store(b.arg(inst, 1), whole);
            b.binary(Op::FSub, x, whole)
        }
        Op::Sinh => hyperbolic(b, "sine_hyperbolic", Op::FSub),
        Op::Cosh => hyperbolic(b, "cosine_hyperbolic", Op::FAdd),
        Op::Tanh => {
            // Beyond this it is 1 to the last bit, and the two parts would overflow.
            let near = b.ternary(Op::FClamp, x, -10.0, 10.0);
            let (sine, cosine) = (b.unary(Op::Sinh, near), b.unary(Op::Cosh, near));
            b.binary(Op::FDiv, sine, cosine)
        }
        Op::IsInf => {
            let magnitude = b.unary(Op::FAbs, x);
            b.compare(Op::FOrdGreaterThan, magnitude, f64::from(f32::MAX))
        }
        Op::IsNan => {
            if b.is_direct3d() {
                b.approximate("nan-test", "FXC assumes that shader model 3 has no NaN", b.newer_target());
            }
            // A compiler may rewrite either test into one that NaN fails, but Mesa and ANGLE each leave one alone.
            b.support("is_nan", ["x", "same"], [x, x], |b, [x, same]| {
                let (differs, magnitude) = (b.compare(Op::FUnordNotEqual, x, same), b.unary(Op::FAbs, x));
                let is_number = b.compare(Op::FOrdGreaterThanEqual, magnitude, 0.0);
                let is_no_number = b.unary(Op::LogicalNot, is_number);
                b.binary(Op::LogicalOr, differs, is_no_number)
            })
        }
        Op::Ldexp => {
            let exponent = b.convert(b.arg(inst, 1), Type::FLOAT.scalar());
            let power = b.unary(Op::Exp2, exponent);
            b.binary(Op::FMul, x, power)
        }
        _ => return None,
    })
}
