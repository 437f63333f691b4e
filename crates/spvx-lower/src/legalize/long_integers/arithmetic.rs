//! Operations on one 64-bit integer. Each is built from operations on its words, or from simpler 64-bit operations.

use spvx_ir::{Op, Path, Scalar, Sign, Type, Value};

use super::super::operations::emulate_on_integers;
use super::{PAIR, is_long, words};
use crate::rewrite::{Cursor, high_product};

const WORD_RANGE: f64 = (1u64 << 32) as f64;

pub(super) fn lower(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    use Op::*;
    let (op, ty, mut args) = (c.op(inst), c.ty(inst), Path::from(c.args(inst)));
    if !is_long(c.ty(*args.first()?)) {
        return from_other_type(c, inst);
    }
    if let Some(simpler) = through_simpler(c, op, ty, &args) {
        return Some(c.bitcast(simpler, ty));
    }
    if matches!(op, SRem | SMod | BitFieldInsert | BitFieldSExtract | BitFieldUExtract) {
        let count = if matches!(op, SRem | SMod) { 2 } else { 1 };
        (0..count).for_each(|index| c.args_mut(inst)[index] = c.with_sign(args[index], op.sign() == Sign::Signed));
        return emulate_on_integers(c, inst).map(|result| c.bitcast(result, ty));
    }
    let is_shift = matches!(op, ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic);
    args.iter_mut().take(if is_shift { 1 } else { 2 }).for_each(|arg| *arg = words(c, *arg));
    let (a, b) = (args[0], args[args.len() - 1]);
    let pair = match op {
        Not | BitwiseAnd | BitwiseOr | BitwiseXor => c.emit(op, PAIR, &args),
        IAdd => add(c, a, b),
        ISub => subtract(c, a, b),
        IMul => multiply(c, a, b),
        UDiv | UMod => {
            let both = divide(c, a, b);
            c.emit_with(Swizzle, PAIR, &[both], if op == UDiv { &[0, 1] } else { &[2, 3] })
        }
        _ if is_shift => {
            let count = c.index(b).map(|count| c.uint(count)).unwrap_or_else(|| c.convert(b, Scalar::U32));
            shift(c, op, a, count)
        }
        BitReverse => {
            let reversed = c.unary(BitReverse, a);
            c.emit_with(Swizzle, PAIR, &[reversed], &[1, 0])
        }
        _ => return to_other_type(c, op, ty, a, b),
    };
    Some(c.bitcast(pair, ty))
}

fn through_simpler(c: &mut Cursor<'_>, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
    use Op::*;
    let (a, b, is_signed) = (args[0], args[args.len().min(2) - 1], op.sign() == Sign::Signed);
    let less = if is_signed { SLessThan } else { ULessThan };
    let negate_if = |c: &mut Cursor<'_>, decider: Value, value: Value| {
        let (is_negative, negated) = (c.compare(SLessThan, decider, 0), c.unary(SNegate, value));
        c.select(is_negative, negated, value)
    };
    Some(match op {
        SNegate => {
            let zero = c.splat_bits(ty, 0);
            c.binary(ISub, zero, a)
        }
        SAbs => negate_if(c, a, a),
        SSign => c.ternary(SClamp, a, -1, 1),
        SDiv => {
            let (dividend, divisor, signs) = (c.unary(SAbs, a), c.unary(SAbs, b), c.binary(BitwiseXor, a, b));
            let quotient = c.binary(UDiv, dividend, divisor);
            negate_if(c, signs, quotient)
        }
        SMin | UMin | SMax | UMax => {
            let (is_less, b) = (c.compare(less, a, b), c.bitcast(b, c.ty(a)));
            if matches!(op, SMin | UMin) { c.select(is_less, a, b) } else { c.select(is_less, b, a) }
        }
        SClamp | UClamp => {
            let raised = c.binary(if is_signed { SMax } else { UMax }, a, b);
            c.binary(if is_signed { SMin } else { UMin }, raised, args[2])
        }
        SGreaterThan | UGreaterThan => c.compare(less, b, a),
        SLessThanEqual | ULessThanEqual | SGreaterThanEqual | UGreaterThanEqual => {
            let (left, right) = if matches!(op, SLessThanEqual | ULessThanEqual) { (b, a) } else { (a, b) };
            let opposite = c.compare(less, left, right);
            c.unary(LogicalNot, opposite)
        }
        ConvertSToF => {
            let magnitude = c.unary(SAbs, a);
            let number = c.emit(ConvertUToF, Type::of(for_arithmetic(ty)), &[magnitude]);
            let (is_negative, negated) = (c.compare(SLessThan, a, 0), c.unary(FNegate, number));
            let signed = c.select(is_negative, negated, number);
            c.convert(signed, ty.scalar())
        }
        FindSMsb => {
            let sign = c.binary(ShiftRightArithmetic, a, 63);
            let bits = c.binary(BitwiseXor, a, sign);
            c.emit(FindUMsb, ty, &[bits])
        }
        _ => return None,
    })
}

/// An operation whose first operand is no 64-bit integer.
fn from_other_type(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty, source) = (c.op(inst), c.ty(inst), c.arg(inst, 0));
    let pair = match op {
        Op::SConvert | Op::UConvert => {
            let own = c.with_sign(source, op == Op::SConvert);
            let low = c.convert(own, Scalar::int(32, op == Op::SConvert));
            let high = if op == Op::SConvert { c.binary(Op::ShiftRightArithmetic, low, 31) } else { c.uint(0) };
            let both = c.vector(&[low, high]);
            c.with_sign(both, false)
        }
        Op::ConvertFToU => from_float(c, source),
        Op::ConvertFToS => {
            let source = c.convert(source, for_arithmetic(c.ty(source)));
            let (magnitude, is_negative) = (c.unary(Op::FAbs, source), c.compare(Op::FOrdLessThan, source, 0.0));
            let whole = c.emit(Op::ConvertFToU, ty, &[magnitude]);
            let negated = c.unary(Op::SNegate, whole);
            return Some(c.select(is_negative, negated, whole));
        }
        // Only a count, an offset or an exponent has 64 bits.
        _ if !is_long(ty) => {
            let mut args = Path::from(c.args(inst));
            args.iter_mut()
                .for_each(|arg| *arg = if is_long(c.ty(*arg)) { c.convert(*arg, Scalar::I32) } else { *arg });
            return Some(c.emit(op, ty, &args));
        }
        Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => {
            let count = c.reissue(inst, Type::INT);
            return Some(c.convert(count, ty.scalar()));
        }
        _ => return None,
    };
    Some(c.bitcast(pair, ty))
}

/// An operation on the pairs `a` and `b` that gives no pair.
fn to_other_type(c: &mut Cursor<'_>, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
    let number = match op {
        Op::IEqual | Op::INotEqual => {
            let each = c.compare(op, a, b);
            return Some(c.emit(if op == Op::IEqual { Op::All } else { Op::Any }, ty, &[each]));
        }
        Op::ULessThan | Op::SLessThan => return Some(is_less(c, op, a, b)),
        Op::ConvertUToF => return Some(to_float(c, a, ty)),
        Op::SConvert | Op::UConvert => c.extract(a, 0),
        Op::BitCount | Op::FindILsb | Op::FindUMsb => {
            let found = c.emit(op, PAIR, &[a]);
            let [low, high] = halves(c, found);
            // A word with no bit set gives all ones, which the `|` leaves unchanged.
            let high = if op == Op::BitCount { high } else { c.binary(Op::BitwiseOr, high, 32) };
            let combine = if op == Op::FindUMsb { Op::SMax } else { Op::UMin };
            let both = c.binary(if op == Op::BitCount { Op::IAdd } else { combine }, low, high);
            c.with_sign(both, true)
        }
        _ => return None,
    };
    Some(c.convert(number, ty.scalar()))
}

fn halves(c: &mut Cursor<'_>, pair: Value) -> [Value; 2] {
    [c.extract(pair, 0), c.extract(pair, 1)]
}

/// The pair that has 1 in its high word if `left < right`, and is otherwise zero.
fn carry(c: &mut Cursor<'_>, left: Value, right: Value) -> Value {
    let (left, right, zero, one) = (c.extract(left, 0), c.extract(right, 0), c.uint(0), c.uint(1));
    let wraps = c.compare(Op::ULessThan, left, right);
    let high = c.select(wraps, one, zero);
    c.vector(&[zero, high])
}

fn add(c: &mut Cursor<'_>, a: Value, b: Value) -> Value {
    c.support("long_add", ["a", "b"], [a, b], |c, [a, b]| {
        let sum = c.binary(Op::IAdd, a, b);
        let carry = carry(c, sum, a);
        c.binary(Op::IAdd, sum, carry)
    })
}

fn subtract(c: &mut Cursor<'_>, a: Value, b: Value) -> Value {
    c.support("long_subtract", ["a", "b"], [a, b], |c, [a, b]| {
        let (difference, borrow) = (c.binary(Op::ISub, a, b), carry(c, a, b));
        c.binary(Op::ISub, difference, borrow)
    })
}

fn multiply(c: &mut Cursor<'_>, a: Value, b: Value) -> Value {
    c.support("long_multiply", ["a", "b"], [a, b], |c, [a, b]| {
        let ([a0, a1], [b0, b1]) = (halves(c, a), halves(c, b));
        let [low, first, second] = [(a0, b0), (a0, b1), (a1, b0)].map(|(left, right)| c.binary(Op::IMul, left, right));
        let (carried, crossed) = (high_product(c, a0, b0), c.binary(Op::IAdd, first, second));
        let high = c.binary(Op::IAdd, carried, crossed);
        c.vector(&[low, high])
    })
}

fn is_less(c: &mut Cursor<'_>, op: Op, a: Value, b: Value) -> Value {
    c.support(if op == Op::SLessThan { "long_less" } else { "ulong_less" }, ["a", "b"], [a, b], |c, [a, b]| {
        let ([a0, a1], [b0, b1]) = (halves(c, a), halves(c, b));
        let (is_tied, by_low, by_high) =
            (c.compare(Op::IEqual, a1, b1), c.compare(Op::ULessThan, a0, b0), c.compare(op, a1, b1));
        c.select(is_tied, by_low, by_high)
    })
}

/// The quotient and then the remainder, by long division.
fn divide(c: &mut Cursor<'_>, a: Value, b: Value) -> Value {
    c.support("long_divide", ["a", "b"], [a, b], |c, [a, b]| {
        // The dividend leaves `quotient` at the top, a bit at a time, as the quotient enters it at the bottom.
        let (zero, one, top, trips) = (c.splat_bits(PAIR, 0), c.uint(1), c.uint(63), c.int(64));
        let (quotient, remainder) = (c.spill(a), c.spill(zero));
        c.repeat(trips, |c, _| {
            let (rest, so_far) = (c.load(quotient), c.load(remainder));
            let (doubled, next) =
                (shift(c, Op::ShiftLeftLogical, so_far, one), shift(c, Op::ShiftRightLogical, rest, top));
            let raised = c.binary(Op::BitwiseOr, doubled, next);
            let (stays, reduced) = (is_less(c, Op::ULessThan, raised, b), subtract(c, raised, b));
            let moved = shift(c, Op::ShiftLeftLogical, rest, one);
            let bit = c.resize(one, 2);
            let marked = c.binary(Op::BitwiseOr, moved, bit);
            for (variable, kept, changed) in [(remainder, raised, reduced), (quotient, moved, marked)] {
                let chosen = c.select(stays, kept, changed);
                c.store(variable, chosen);
            }
        });
        let both = [c.load(quotient), c.load(remainder)];
        c.vector(&both)
    })
}

fn shift(c: &mut Cursor<'_>, op: Op, pair: Value, count: Value) -> Value {
    if let Some(count) = c.index(count) {
        let bits = c.uint(count % 32);
        return shift_by(c, op, pair, bits, count % 64 >= 32);
    }
    let name = match op {
        Op::ShiftLeftLogical => "long_shift_left",
        Op::ShiftRightLogical => "ulong_shift_right",
        _ => "long_shift_right",
    };
    c.support(name, ["value", "count"], [pair, count], |c, [pair, count]| {
        let (bits, is_near) = (c.binary(Op::BitwiseAnd, count, 31), c.compare(Op::ULessThan, count, 32));
        let (near, far) = (shift_by(c, op, pair, bits, false), shift_by(c, op, pair, bits, true));
        c.select(is_near, near, far)
    })
}

/// Shifts by fewer than 32 `bits`, and by a whole word more if `is_far`.
fn shift_by(c: &mut Cursor<'_>, op: Op, pair: Value, bits: Value, is_far: bool) -> Value {
    let is_left = op == Op::ShiftLeftLogical;
    let (forwards, backwards) =
        if is_left { (op, Op::ShiftRightLogical) } else { (Op::ShiftRightLogical, Op::ShiftLeftLogical) };
    // Bits pass from the giver to the taker.
    let (giver, taker) = (c.extract(pair, u32::from(!is_left)), c.extract(pair, u32::from(is_left)));
    let moved = c.binary(op, giver, bits);
    let (gave, took) = if is_far {
        (if op == Op::ShiftRightArithmetic { c.binary(op, giver, 31) } else { c.uint(0) }, moved)
    } else {
        // Two shifts make one of `32 - bits`, which would be undefined for no bits.
        let (first, rest) = (c.binary(backwards, giver, 1), c.binary(Op::BitwiseXor, bits, 31));
        let passed = match c.index(bits) {
            Some(known @ 1..) => c.binary(backwards, giver, i64::from(32 - known)),
            _ => c.binary(backwards, first, rest),
        };
        let own = c.binary(forwards, taker, bits);
        (moved, c.binary(Op::BitwiseOr, own, passed))
    };
    c.vector(&if is_left { [gave, took] } else { [took, gave] })
}

fn to_float(c: &mut Cursor<'_>, pair: Value, ty: Type) -> Value {
    if ty.bits() == 64 {
        let numbers = c.convert(pair, Scalar::F64);
        let [low, high] = halves(c, numbers);
        let raised = c.binary(Op::FMul, high, WORD_RANGE);
        return c.binary(Op::FAdd, raised, low);
    }
    let single = c.support("long_to_float", ["value"], [pair], |c, [pair]| {
        // The top 32 bits decide the rounding, if the lowest of them stands for all that are shifted out.
        let high = c.extract(pair, 1);
        let highest = c.unary(Op::FindUMsb, high);
        let count = c.binary(Op::IAdd, highest, 1);
        let top = shift(c, Op::ShiftRightLogical, pair, count);
        let restored = shift(c, Op::ShiftLeftLogical, top, count);
        let differs = c.compare(Op::INotEqual, restored, pair);
        let (is_inexact, word) = (c.emit(Op::Any, Type::BOOL, &[differs]), c.extract(top, 0));
        let marked = c.binary(Op::BitwiseOr, word, 1);
        let word = c.select(is_inexact, marked, word);
        let number = c.convert(word, Scalar::F32);
        c.emit(Op::Ldexp, Type::FLOAT, &[number, count])
    });
    c.convert(single, ty.scalar())
}

/// The float to compute in for one of type `ty`. Some of the narrow floats can only be converted.
fn for_arithmetic(ty: Type) -> Scalar {
    if ty.bits() < 32 { Scalar::F32 } else { ty.scalar() }
}

fn from_float(c: &mut Cursor<'_>, number: Value) -> Value {
    let number = c.convert(number, for_arithmetic(c.ty(number)));
    c.support("float_to_long", ["x"], [number], |c, [number]| {
        let scaled = c.binary(Op::FMul, number, WORD_RANGE.recip());
        let high = c.convert(scaled, Scalar::U32);
        let whole = c.convert(high, c.ty(number).scalar());
        let taken = c.binary(Op::FMul, whole, WORD_RANGE);
        let rest = c.binary(Op::FSub, number, taken);
        let low = c.convert(rest, Scalar::U32);
        c.vector(&[low, high])
    })
}
