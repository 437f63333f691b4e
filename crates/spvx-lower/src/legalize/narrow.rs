//! Holds 8- and 16-bit values in 32 bits, on targets that lack those types.
//!
//! A narrow integer is kept extended to 32 bits by the signedness of its type, and a half as the 32-bit float that
//! equals it. Each operation is done in 32 bits, and its result is brought back to that form.
//!
//! ```text
//! before:  int16_t y = x + 1s;
//! after:   int y = ((x + 1) << 16) >> 16;
//! ```

use spvx_ir::{Effects, Op, OrFault, Result, Rule, Scalar, Sign, Traits, Type, Value};

use super::operations::{expand_wide, move_into_functions, regroup, round_to_half};
use crate::rewrite::{Cursor, Retyper, Step};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.traits.intersects(widened(c)) {
        return Ok(());
    }
    // Rounding to a half takes bit casts, which a specialisation constant cannot have.
    move_into_functions(c, |c, value| {
        c.can(Capabilities::SPECIALIZATION) && c.op(value) == Op::FConvert && is_narrow(c, c.ty(value))
    })?;
    // Regrouping bit casts, carries, wide products and dot products depend on the width, so they are expanded while the
    // types still give it.
    let mut expand = |c: &mut Cursor<'_>, inst| {
        let is_unusual = |&side: &Value| c.ty(side).scalar().is_unusual_float();
        if c.op(inst) == Op::Bitcast && c.args(inst).iter().chain([&inst]).any(is_unusual) {
            return Err(c.unsupported("the target lacks this kind of float"));
        }
        let expanded = match c.op(inst) {
            Op::Bitcast => regroup(c, inst).or_else(|| cast_through_words(c, inst)),
            _ => expand_wide(c, inst),
        };
        Ok(expanded.map_or(Step::Keep, Step::Replace))
    };
    c.rewrite_all(|c, inst| c.until_legal(inst, &|_, _| true, &mut expand))?;

    widen_constants(c);
    let widen = |_: &mut Cursor<'_>, ty: Type| match ty.scalar() {
        _ if !ty.is_numeric() => ty,
        scalar if scalar.is_float() => ty.with_scalar(Scalar::F32),
        scalar => ty.with_scalar(Scalar::int(32, scalar.is_signed())),
    };
    let originals = Retyper::new(widened(c), widen).apply(c, |_, _| false);
    let mut visit = |c: &mut Cursor<'_>, inst: Value| {
        // Each instruction is changed in place, since `originals` would not know the narrow type of a replacement.
        widen_instruction(c, inst, &|value| originals.of(value));
        Ok(Step::Keep)
    };
    c.rewrite_specialized(&mut visit)?;
    c.rewrite_all(&mut visit)
}

fn widened(c: &Cursor<'_>) -> Traits {
    c.target.profile.widened - Traits::INT64
}

fn is_narrow(c: &Cursor<'_>, ty: Type) -> bool {
    ty.is_numeric() && c.types.traits(ty).intersects(widened(c))
}

/// A bit cast between halves and 16-bit integers, where the target has just one of the two types.
fn cast_through_words(c: &mut Cursor<'_>, cast: Value) -> Option<Value> {
    let (source, ty) = (c.arg(cast, 0), c.ty(cast));
    if is_narrow(c, c.ty(source)) == is_narrow(c, ty) {
        return None;
    }
    let wide = if ty.is_float() {
        let unsigned = c.with_sign(source, false);
        let bits = c.convert(unsigned, Scalar::U32);
        c.emit(Op::HalfValue, ty.with_scalar(Scalar::F32), &[bits])
    } else {
        let single = c.convert(source, Scalar::F32);
        c.emit(Op::HalfBits, ty.with_scalar(Scalar::U32), &[single])
    };
    Some(c.convert(wide, ty.scalar()))
}

fn widen_constants(c: &mut Cursor<'_>) {
    for value in c.values() {
        let ty = c.ty(value);
        if matches!(c.op(value), Op::Constant | Op::SpecConstant) && is_narrow(c, ty) {
            let (scalar, bits) = (ty.scalar(), c.default_bits(value).or_fault(c));
            let mut literals = c.literals(value).to_vec();
            literals[0] = match scalar {
                Scalar::F16 => (scalar.float_value(bits) as f32).to_bits(),
                _ if scalar.is_signed() => scalar.sign_extend(bits) as u32,
                _ => bits as u32,
            };
            c.module.redefine(value, c.module.op(value), &[], &literals);
        }
    }
}

/// Extends the low `bits` of an integer again, by their sign or with zeros.
fn extend(c: &mut Cursor<'_>, value: Value, bits: u32, signed: bool) -> Value {
    if !signed {
        return c.binary(Op::BitwiseAnd, value, (1i64 << bits) - 1);
    }
    let at_top = c.binary(Op::ShiftLeftLogical, value, i64::from(32 - bits));
    c.binary(Op::ShiftRightArithmetic, at_top, i64::from(32 - bits))
}

fn widen_instruction(c: &mut Cursor<'_>, inst: Value, original: &dyn Fn(Value) -> Type) {
    let (op, ty, narrow) = (c.op(inst), c.ty(inst), original(inst));
    let Some(&first) = c.args(inst).first() else { return };
    let signed = match op {
        Op::BitCount | Op::FindUMsb | Op::BitReverse => Some(false),
        Op::FindSMsb => Some(true),
        Op::IEqual | Op::INotEqual => Some(original(first).is_signed()),
        _ => matches!(op.sign(), Sign::Signed | Sign::Unsigned).then(|| op.sign() == Sign::Signed),
    };
    for (index, rule) in op.operands().iter().enumerate() {
        let (arg, from) = (c.arg(inst, index), original(c.arg(inst, index)));
        let follows_sign = matches!(rule, Rule::IntSame | Rule::IntFirst | Rule::IntLanes);
        if let Some(signed) = signed.filter(|&signed| follows_sign && is_narrow(c, from) && from.is_signed() != signed)
        {
            c.args_mut(inst)[index] = extend(c, arg, from.bits(), signed);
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
        Op::FConvert if c.ty(first) == ty && !is_narrow(c, narrow) => first,
        _ if only_moves || !is_narrow(c, narrow) => return,
        Op::Bitcast if narrow.is_float() => {
            let bits = c.with_sign(first, false);
            c.emit(Op::HalfValue, ty, &[bits])
        }
        Op::FConvert if c.ty(first) == ty => round_to_half(c, first),
        _ if ty.scalar().is_float() => {
            let exact = c.reissue(inst, ty);
            round_to_half(c, exact)
        }
        _ => {
            let mut bits = if op == Op::Bitcast && original(first).is_float() {
                let bits = c.emit(Op::HalfBits, ty.with_sign(false), &[first]);
                c.bitcast(bits, ty)
            } else {
                c.reissue(inst, ty)
            };
            if op == Op::BitReverse {
                bits = c.binary(Op::ShiftRightLogical, bits, i64::from(32 - narrow.bits()));
            }
            // The first lane of an exclusive scan gets the least or the greatest 32-bit integer, which has to become
            // the narrow one.
            let highest = (narrow.scalar().mask() >> 1) as i64;
            if matches!(op, Op::GroupSMin | Op::GroupSMax) {
                bits = c.ternary(Op::SClamp, bits, !highest, highest);
            }
            extend(c, bits, narrow.bits(), narrow.is_signed())
        }
    };
    c.redefine(inst, Op::CopyObject, &[result], &[]);
}
