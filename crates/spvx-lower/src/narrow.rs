//! Holds 8- and 16-bit values in 32 bits, on targets that lack those types.
//!
//! An integer is kept extended by the signedness of its type, and a float as the single that equals it. Each
//! operation is done in 32 bits, and its result is brought back to that form.

use spvx_ir::{Effects, Op, Result, Rule, Scalar, Sign, Type, Value};

use crate::builder::{Builder, Retyper, Step};
use crate::operations::{expand_wide, regroup};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.traits.intersects(b.profile.widened) {
        return Ok(());
    }
    // These depend on the width in ways that are simplest to spell out while the types still say it.
    let mut expand = |b: &mut Builder<'_>, inst| {
        let expanded = if b.op(inst) == Op::Bitcast { regroup(b, inst) } else { expand_wide(b, inst) };
        Ok(expanded.map_or(Step::Keep, Step::Replace))
    };
    b.rewrite_all(|b, inst| b.until_legal(inst, &|_, _| true, &mut expand))?;

    widen_constants(b);
    let widen = |_: &mut Builder<'_>, ty: Type| match ty.scalar() {
        _ if !ty.is_numeric() => ty,
        scalar if scalar.is_float() => ty.with_scalar(Scalar::F32),
        scalar => ty.with_scalar(Scalar::int(32, scalar.is_signed())),
    };
    let originals = Retyper::new(b.profile.widened, widen).apply(b, |_, _| false);
    let mut visit = |b: &mut Builder<'_>, inst: Value| {
        // A value that replaces another is in 32 bits from the start, so each instruction is changed in place.
        widen_instruction(b, inst, &|value| originals.of(value));
        Ok(Step::Keep)
    };
    b.rewrite_specialized(&mut visit)?;
    b.rewrite_all(&mut visit)
}

fn is_narrow(b: &Builder<'_>, ty: Type) -> bool {
    ty.is_numeric() && b.types.traits(ty).intersects(b.profile.widened)
}

fn widen_constants(b: &mut Builder<'_>) {
    for value in b.values() {
        let ty = b.ty(value);
        if matches!(b.op(value), Op::Constant | Op::SpecConstant) && is_narrow(b, ty) {
            let (scalar, bits) = (ty.scalar(), b.default_bits(value).unwrap_or(0));
            let mut literals = b.literals(value).to_vec();
            literals[0] = match scalar {
                Scalar::F16 => (scalar.float_value(bits) as f32).to_bits(),
                _ if scalar.is_signed() => scalar.sign_extend(bits) as u32,
                _ => bits as u32,
            };
            b.module.redefine(value, b.module.op(value), &[], &literals);
        }
    }
}

/// Extends the low `bits` of an integer again, by their sign or with zeros.
fn extend(b: &mut Builder<'_>, value: Value, bits: u32, signed: bool) -> Value {
    if !signed {
        return b.binary(Op::BitwiseAnd, value, (1i64 << bits) - 1);
    }
    let at_top = b.binary(Op::ShiftLeftLogical, value, i64::from(32 - bits));
    b.binary(Op::ShiftRightArithmetic, at_top, i64::from(32 - bits))
}

pub(crate) fn round_to_half(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.ty(value);
    b.support("to_half", ["x"], [value], |b, [x]| {
        if ty.is_matrix() {
            let columns = (0..ty.columns()).map(|index| b.extract(x, index)).collect::<Vec<_>>();
            let columns = columns.into_iter().map(|column| round_to_half(b, column)).collect::<Vec<_>>();
            return b.emit(Op::CompositeConstruct, ty, &columns);
        }
        // By bits: drivers fold a round trip through the packed form away, and Direct3D's rounds towards zero.
        let bits = b.with_sign(x, false);
        let (magnitude, kept) =
            (b.binary(Op::BitwiseAnd, bits, 0x7FFF_FFFF), b.binary(Op::ShiftRightLogical, bits, 13));
        let (to_even, raised) = (b.binary(Op::BitwiseAnd, kept, 1), b.binary(Op::IAdd, bits, 0xFFF));
        let raised = b.binary(Op::IAdd, raised, to_even);
        let (normal, sign) = (b.binary(Op::BitwiseAnd, raised, !0x1FFF), b.binary(Op::BitwiseAnd, bits, 0x8000_0000));
        let (infinity, steps) = (b.binary(Op::BitwiseOr, sign, 0x7F80_0000), b.binary(Op::FMul, x, 2f64.powi(24)));
        let steps = b.unary(Op::RoundEven, steps);
        let subnormal = b.binary(Op::FMul, steps, 2f64.powi(-24));
        let ranges = [(0x7F80_0001, infinity), (0x477F_F000, normal), (0x3880_0000, subnormal)];
        ranges.into_iter().fold(x, |above, (end, rounded)| {
            let (is_below, rounded) = (b.compare(Op::ULessThan, magnitude, end), b.bitcast(rounded, ty));
            b.select(is_below, rounded, above)
        })
    })
}

fn widen_instruction(b: &mut Builder<'_>, inst: Value, original: &dyn Fn(Value) -> Type) {
    let (op, ty, narrow) = (b.op(inst), b.ty(inst), original(inst));
    let Some(&first) = b.args(inst).first() else { return };
    let signed = match op {
        Op::BitCount | Op::FindUMsb | Op::BitReverse => Some(false),
        Op::FindSMsb => Some(true),
        Op::IEqual | Op::INotEqual => Some(original(first).is_signed()),
        _ => matches!(op.sign(), Sign::Signed | Sign::Unsigned).then(|| op.sign() == Sign::Signed),
    };
    for (index, rule) in op.operands().iter().enumerate() {
        let (arg, from) = (b.arg(inst, index), original(b.arg(inst, index)));
        let follows_sign = matches!(rule, Rule::IntSame | Rule::IntFirst | Rule::IntLanes);
        if let Some(signed) = signed.filter(|&signed| follows_sign && is_narrow(b, from) && from.is_signed() != signed)
        {
            b.args_mut(inst)[index] = extend(b, arg, from.bits(), signed);
        }
    }
    let only_moves = matches!(
        op,
        Op::Load
            | Op::Call
            | Op::Select
            | Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::VectorShuffle
            | Op::Swizzle
            | Op::VectorExtractDynamic
            | Op::VectorInsertDynamic
            | Op::Transpose
            | Op::FNegate
            | Op::FAbs
            | Op::FMin
            | Op::FMax
    ) || (op.has(Effects::LANES)
        && op.operands().first() == Some(&Rule::Same)
        && op.result() == Rule::Lanes
        && !op.is_subgroup_arithmetic());
    let result = match op {
        Op::FConvert if b.ty(first) == ty && !is_narrow(b, narrow) => first,
        _ if only_moves || !is_narrow(b, narrow) => return,
        Op::Bitcast if narrow.is_float() => {
            let bits = b.with_sign(first, false);
            b.emit(Op::HalfValue, ty, &[bits])
        }
        Op::FConvert if b.ty(first) == ty => round_to_half(b, first),
        _ if ty.scalar().is_float() => {
            let exact = b.reissue(inst, ty);
            round_to_half(b, exact)
        }
        _ => {
            let mut bits = if op == Op::Bitcast && original(first).is_float() {
                let bits = b.emit(Op::HalfBits, ty.with_sign(false), &[first]);
                b.bitcast(bits, ty)
            } else {
                b.reissue(inst, ty)
            };
            if op == Op::BitReverse {
                bits = b.binary(Op::ShiftRightLogical, bits, i64::from(32 - narrow.bits()));
            }
            // The first lane of an exclusive scan gets the end of the 32-bit range.
            let highest = (narrow.scalar().mask() >> 1) as i64;
            if matches!(op, Op::GroupSMin | Op::GroupSMax) {
                bits = b.ternary(Op::SClamp, bits, !highest, highest);
            }
            extend(b, bits, narrow.bits(), narrow.is_signed())
        }
    };
    b.redefine(inst, Op::CopyObject, &[result], &[]);
}
