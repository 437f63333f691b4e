//! Integers. Signedness belongs to the operation in SPIR-V and to the type in both languages, so casts bridge the two.

use spvx_ir::{Flags, Op, Path, Rule, Scalar, Sign, Type, Value};

use super::{convert_operand, convert_result, operands};
use crate::builder::Builder;
use crate::{Abilities, Api};

/// Casts the operands in place, and gives the cast result if it needs one.
pub(super) fn match_signs(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let may_overflow = matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::SNegate | Op::ShiftLeftLogical)
        && !b.has(inst, Flags::NO_SIGNED_WRAP | Flags::SPECIALIZED);
    let signed = match op.sign() {
        Sign::None => return None,
        Sign::Signed => true,
        Sign::Unsigned => false,
        Sign::Either if may_overflow && !b.can(Abilities::SIGNED_WRAP) => false,
        Sign::Either if ty.is_int() => ty.is_signed(),
        Sign::Either => b.ty(b.arg(inst, usize::from(b.op(b.arg(inst, 0)).is_constant()))).is_signed(),
    };
    for (index, rule) in op.operands().iter().enumerate() {
        if matches!(rule, Rule::IntSame | Rule::IntFirst | Rule::IntLanes | Rule::Bits(_)) {
            b.args_mut(inst)[index] = b.with_sign(b.arg(inst, index), signed);
        }
    }
    // A conversion between integers gives the same bits in either result type.
    let has_result_sign = ty.is_int() && !matches!(op, Op::SConvert | Op::UConvert);
    convert_result(b, inst, if has_result_sign { ty.with_sign(signed).scalar() } else { ty.scalar() })
}

/// What every target needs.
pub(super) fn lower(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let is_direct3d = b.profile.api == Api::Direct3D;
    match op {
        Op::SConvert | Op::UConvert if b.ty(b.arg(inst, 0)).bits() == ty.bits() => {
            return Some(b.bitcast(b.arg(inst, 0), ty));
        }
        Op::ShiftLeftLogical | Op::ShiftRightArithmetic | Op::ShiftRightLogical
            if b.bits(b.arg(inst, 1)) == Some(0) =>
        {
            return Some(b.arg(inst, 0));
        }
        Op::ArrayLength => return convert_result(b, inst, Scalar::I32),
        Op::ShiftLeftLogical | Op::ShiftRightArithmetic | Op::ShiftRightLogical
            if b.ty(b.arg(inst, 1)).bits() != ty.bits() =>
        {
            convert_operand(b, inst, 1, ty.scalar());
        }
        // Undefined in SPIR-V, and an error in HLSL.
        Op::SDiv | Op::UDiv | Op::SRem | Op::SMod | Op::UMod => {
            let divisor = b.arg(inst, 1);
            let lanes: Option<arrayvec::ArrayVec<u64, 4>> =
                (0..ty.lanes()).map(|lane| b.lane_bits(divisor, lane)).collect();
            let parts: Path = lanes
                .filter(|lanes| lanes.contains(&0))?
                .iter()
                .map(|&bits| b.splat_bits(ty.component(), bits.max(1)))
                .collect();
            b.args_mut(inst)[1] = b.vector(&parts);
        }
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract if ty.bits() != 32 => return emulate(b, inst),
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => {
            let count = b.args(inst).len();
            (count - 2..count).for_each(|index| convert_operand(b, inst, index, Scalar::I32));
            // Only the base gives the result its precision, and Mesa takes one made of constants for `mediump`.
            if !b.can(Abilities::FULL_PRECISION) && !has_variable(b, b.arg(inst, 0)) {
                let variable = b.spill(b.arg(inst, 0));
                b.args_mut(inst)[0] = b.load(variable);
            }
        }
        Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => {
            let operand = b.arg(inst, 0);
            if op != Op::FindILsb && op != Op::BitCount || is_direct3d {
                b.args_mut(inst)[0] = b.with_sign(operand, op == Op::FindSMsb);
            }
            if b.ty(operand).bits() < 32 {
                convert_operand(b, inst, 0, Scalar::int(32, op == Op::FindSMsb));
            }
            return convert_result(b, inst, Scalar::int(32, !is_direct3d || op == Op::FindSMsb));
        }
        Op::LogicalAnd | Op::LogicalOr if ty.is_vector() && !b.can(Abilities::VECTOR_LOGIC) => {
            let (left, right) = (b.lanes(b.arg(inst, 0)), b.lanes(b.arg(inst, 1)));
            let lanes: Path = left.into_iter().zip(right).map(|(left, right)| b.binary(op, left, right)).collect();
            return Some(b.vector(&lanes));
        }
        _ => return expand_wide(b, inst),
    }
    None
}

/// Whether a variable is sure to give `value` its precision.
fn has_variable(b: &Builder<'_>, value: Value) -> bool {
    let mut first_operands = std::iter::successors(Some(value), |&value| b.args(value).first().copied()).take(8);
    first_operands
        .find(|&value| !b.ty(value).is_int() || b.op(value) == Op::Load)
        .is_some_and(|found| b.ty(found).is_int())
}

/// Carries, wide products and dot products, which no target has in SPIR-V's shape.
pub(crate) fn expand_wide(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let op = b.op(inst);
    if matches!(op, Op::SDot | Op::UDot | Op::SUDot) {
        return Some(dot(b, inst));
    }
    if !matches!(op, Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended) {
        return None;
    }
    let declared = b.ty(b.arg(inst, 0));
    let [x, y] = operands(b, inst).map(|operand| b.with_sign(operand, op == Op::SMulExtended));
    let (low, high) = match op {
        Op::IAddCarry | Op::ISubBorrow => {
            let low = b.binary(if op == Op::IAddCarry { Op::IAdd } else { Op::ISub }, x, y);
            let wrapped =
                if op == Op::IAddCarry { b.compare(Op::ULessThan, low, x) } else { b.compare(Op::ULessThan, x, y) };
            let one = b.operand(b.ty(x), 1);
            (low, b.select(wrapped, one, 0))
        }
        _ if declared.bits() == 32 && !b.profile.emulated.contains(Op::MulExtended) => {
            let (high, low) = (b.temporary(b.ty(x)), b.temporary(b.ty(x)));
            b.statement(Op::MulExtended, &[x, y, high, low], &[]);
            (b.load(low), b.load(high))
        }
        _ => (b.binary(Op::IMul, x, y), b.high_product(x, y)),
    };
    let parts = [low, high].map(|part| b.bitcast(part, declared));
    Some(b.emit(Op::CompositeConstruct, b.ty(inst), &parts))
}

impl Builder<'_> {
    /// The upper half of a product, by the signedness of the type.
    pub(crate) fn high_product(&mut self, x: Value, y: Value) -> Value {
        high_product(self, x, y)
    }
}

fn high_product(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let (ty, name) = (b.ty(x), if b.ty(x).is_signed() { "signed_mul_high" } else { "mul_high" });
    b.support(name, ["a", "b"], [x, y], |b, [x, y]| {
        if ty.is_signed() {
            // Reading a negative factor as unsigned adds the other factor to the high half.
            let (unsigned_x, unsigned_y) = (b.with_sign(x, false), b.with_sign(y, false));
            let mut high = high_product(b, unsigned_x, unsigned_y);
            for (factor, other) in [(x, unsigned_y), (y, unsigned_x)] {
                let is_negative = b.compare(Op::SLessThan, factor, 0);
                let excess = b.select(is_negative, other, 0);
                high = b.binary(Op::ISub, high, excess);
            }
            return b.with_sign(high, true);
        }
        let (half, mask) = (i64::from(ty.bits() / 2), (1i64 << (ty.bits() / 2)) - 1);
        let halves = |b: &mut Builder<'_>, value| {
            (b.binary(Op::BitwiseAnd, value, mask), b.binary(Op::ShiftRightLogical, value, half))
        };
        let multiply_add = |b: &mut Builder<'_>, left, right: Value, addend: Value| {
            let product = b.binary(Op::IMul, left, right);
            b.binary(Op::IAdd, product, addend)
        };
        let ((x0, x1), (y0, y1)) = (halves(b, x), halves(b, y));
        let lowest = b.binary(Op::IMul, x0, y0);
        let carry = halves(b, lowest).1;
        let first = multiply_add(b, x1, y0, carry);
        let (first_low, first_high) = halves(b, first);
        let second = multiply_add(b, x0, y1, first_low);
        let (high, second_high) = (multiply_add(b, x1, y1, first_high), halves(b, second).1);
        b.binary(Op::IAdd, high, second_high)
    })
}

fn dot(b: &mut Builder<'_>, inst: Value) -> Value {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let [left, right] = [(0, op != Op::UDot), (1, op == Op::SDot)].map(|(index, signed)| {
        let operand = b.with_sign(b.arg(inst, index), signed);
        let lanes = if b.ty(operand).is_vector() {
            b.lanes(operand)
        } else {
            let extract = if signed { Op::BitFieldSExtract } else { Op::BitFieldUExtract };
            (0..4).map(|byte| b.ternary(extract, operand, 8 * byte, 8)).collect()
        };
        lanes.into_iter().map(|lane| b.convert(lane, ty.scalar())).collect::<Path>()
    });
    let products: Path = left.into_iter().zip(right).map(|(left, right)| b.binary(Op::IMul, left, right)).collect();
    products[1..].iter().fold(products[0], |sum, &product| b.binary(Op::IAdd, sum, product))
}

/// The low `count` bits set, for any count up to the width. A shift by the whole width would be undefined.
fn low_bits(b: &mut Builder<'_>, ty: Type, count: Value) -> Value {
    let one = b.operand(ty, 1);
    let bit = b.binary(Op::ShiftLeftLogical, one, count);
    let (mask, is_partial) = (b.binary(Op::ISub, bit, 1), b.compare(Op::ULessThan, count, i64::from(ty.bits())));
    b.select(is_partial, mask, -1)
}

pub(super) fn emulate(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let field = |b: &mut Builder<'_>, first: usize| {
        [first, first + 1].map(|index| b.convert(b.arg(inst, index), ty.with_sign(false).scalar()))
    };
    Some(match op {
        Op::SRem => b.support("signed_rem", ["a", "b"], operands(b, inst), |b, [x, y]| {
            let quotient = b.binary(Op::SDiv, x, y);
            let whole = b.binary(Op::IMul, y, quotient);
            b.binary(Op::ISub, x, whole)
        }),
        Op::SMod => b.support("signed_mod", ["a", "b"], operands(b, inst), |b, [x, y]| {
            let remainder = b.binary(Op::SRem, x, y);
            let signs = b.binary(Op::BitwiseXor, remainder, y);
            let (differs, is_inexact) = (b.compare(Op::SLessThan, signs, 0), b.compare(Op::INotEqual, remainder, 0));
            let (is_off, corrected) = (b.binary(Op::LogicalAnd, is_inexact, differs), b.binary(Op::IAdd, remainder, y));
            b.select(is_off, corrected, remainder)
        }),
        Op::SAbs => b.support("wrapping_abs", ["x"], operands(b, inst), |b, [x]| {
            let negated = b.unary(Op::SNegate, x);
            b.binary(Op::SMax, x, negated)
        }),
        Op::BitFieldInsert => {
            let ([base, insert], [offset, count]) =
                (operands(b, inst).map(|value| b.with_sign(value, false)), field(b, 2));
            let result = b.support(
                "bitfield_insert",
                ["base", "insert", "offset", "count"],
                [base, insert, offset, count],
                |b, [base, insert, offset, count]| {
                    let mask = low_bits(b, b.ty(count), count);
                    let mask = b.binary(Op::ShiftLeftLogical, mask, offset);
                    let (mask, offset) = (b.splat(mask, ty.lanes()), b.splat(offset, ty.lanes()));
                    let (others, moved) = (b.unary(Op::Not, mask), b.binary(Op::ShiftLeftLogical, insert, offset));
                    let (kept, inserted) =
                        (b.binary(Op::BitwiseAnd, base, others), b.binary(Op::BitwiseAnd, moved, mask));
                    b.binary(Op::BitwiseOr, kept, inserted)
                },
            );
            b.bitcast(result, ty)
        }
        Op::BitFieldSExtract | Op::BitFieldUExtract => {
            let [offset, count] = field(b, 1);
            b.support(
                "bitfield_extract",
                ["base", "offset", "count"],
                [b.arg(inst, 0), offset, count],
                |b, [base, offset, count]| {
                    let mask = low_bits(b, b.ty(count), count);
                    let (bits, offset, masks) =
                        (b.with_sign(base, false), b.splat(offset, ty.lanes()), b.splat(mask, ty.lanes()));
                    let moved = b.binary(Op::ShiftRightLogical, bits, offset);
                    let value = b.binary(Op::BitwiseAnd, moved, masks);
                    if !ty.is_signed() {
                        return value;
                    }
                    let below_sign = b.binary(Op::ShiftRightLogical, mask, 1);
                    let sign = b.binary(Op::BitwiseXor, mask, below_sign);
                    let sign = b.splat(sign, ty.lanes());
                    let flipped = b.binary(Op::BitwiseXor, value, sign);
                    let extended = b.binary(Op::ISub, flipped, sign);
                    b.bitcast(extended, ty)
                },
            )
        }
        _ => return None,
    })
}
