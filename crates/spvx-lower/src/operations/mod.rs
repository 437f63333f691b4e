//! Makes each operation one that the target has, with operands of the types that it wants. All in one walk.
//!
//! What a rule emits is looked at again, so a rule may use any operation, and must leave legal code alone.

mod atomics;
mod bits;
mod composites;
mod conversions;
mod float_integers;
mod floats;
mod integers;
mod legacy;
mod saturating;
mod specialized;
mod stores;
mod subgroups;

use spvx_analysis::loops;
use spvx_ir::{Effects, Flags, Op, OpSet, Result, Scalar, Sign, Traits, Type, Value};

pub(crate) use self::atomics::float_combination;
pub(crate) use self::conversions::regroup;
pub(crate) use self::integers::expand_wide;
use crate::Abilities;
use crate::builder::{Builder, Step};

/// Common operations that no rule changes on floats, unless the target's profile has them emulated.
const PLAIN_ON_FLOATS: OpSet = {
    use Op::*;
    OpSet::of(&[FAdd, FSub, FMul, FDiv, FNegate, FMin, FMax, FClamp, FMix, FAbs, Floor, Fract])
        .with(&[Sqrt, InverseSqrt, Pow, Exp2, Log2, Sin, Cos, ImageSampleImplicit, ImageSampleExplicit])
        .with(&[Dot, Cross, VectorTimesScalar, MatrixTimesVector, VectorTimesMatrix, MatrixTimesMatrix])
};

/// The same on `uint`.
const PLAIN_ON_UINTS: OpSet = {
    use Op::*;
    OpSet::of(&[IAdd, ISub, IMul, IEqual, INotEqual, ULessThan, UGreaterThan]).with(&[
        BitwiseAnd,
        BitwiseOr,
        ShiftLeftLogical,
        ShiftRightLogical,
    ])
};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.can(Abilities::SIGNED_WRAP) && b.ops.contains(Op::Loop) {
        mark_bounded_counters(b);
    }
    specialized::move_into_functions(b)?;
    let mut rule = |b: &mut Builder<'_>, inst| match specialized::simplify(b, inst) {
        Some(simpler) => Ok(Step::Replace(simpler)),
        None => visit(b, inst, &mut None),
    };
    b.rewrite_specialized(|b, inst| b.until_legal(inst, &|_, _| true, &mut rule))?;
    for index in 0..b.specialized.len() {
        // It is refused if it is used: a constant can be nothing but an expression.
        let value = b.specialized[index];
        if b.op(value) != Op::SpecConstant && !b.op(value).effects().is_empty() {
            b.redefine(value, Op::Unknown, &[], &[]);
        }
    }
    let mut last_insert = None;
    let mut rule = |b: &mut Builder<'_>, inst| match b.op(inst) {
        Op::CompositeInsert => visit(b, inst, &mut last_insert),
        _ => b.in_place(inst, |b| visit(b, inst, &mut last_insert)),
    };
    let mut on_floats = PLAIN_ON_FLOATS.without(&b.profile.emulated);
    if b.is_direct3d9() {
        on_floats = on_floats.without(&OpSet::of(&[Op::Floor]));
    }
    if !composites::may_select_parts(b) {
        on_floats.insert(Op::Load);
    }
    let concerns = |b: &Builder<'_>, inst| {
        let is_plain_float = on_floats.contains(b.op(inst)) & (b.ty(inst).component() == Type::FLOAT);
        b.has(inst, Flags::PRECISE) || !(is_plain_float || is_plainly_legal(b, inst))
    };
    b.rewrite_all_where(&concerns, |b, inst| {
        b.inherited = b[inst].flags & Flags::PRECISE;
        // Floats are put together from pieces that need no second look. A lane of integers may still pass a cast.
        if matches!(b.op(inst), Op::VectorShuffle | Op::CompositeConstruct) && b.ty(inst).is_float() {
            return rule(b, inst);
        }
        b.until_legal(inst, &concerns, &mut rule)
    })?;
    b.inherited = Flags::empty();
    Ok(())
}

fn mark_bounded_counters(b: &mut Builder<'_>) {
    for index in 0..b.functions.len() {
        let shapes = loops::find(b, &b.module.functions[b.functions[index]].body);
        for counter in shapes.iter().filter_map(|shape| shape.counter).filter(|counter| counter.is_bounded) {
            b[counter.step].flags |= Flags::NO_SIGNED_WRAP;
        }
    }
}

/// Passes the commonest instructions without a look at the rules.
#[inline(always)]
fn is_plainly_legal(b: &Builder<'_>, inst: Value) -> bool {
    let (op, ty, operand) = (b.op(inst), b.ty(inst), |index: usize| b.op(b.arg(inst, index)));
    match op {
        Op::Load => b.can_copy(ty) && !(composites::may_select_parts(b) && operand(0) == Op::AccessChain),
        Op::StoreLanes | Op::SampledImage | Op::Words => true,
        Op::Call => b.can(Abilities::ARRAY_VALUES),
        Op::Store => {
            b.ty(b.arg(inst, 1)).is_numeric()
                && match operand(0) {
                    Op::AccessChain => {
                        b.can(Abilities::DYNAMIC_PART_STORES)
                            && !matches!(operand(1), Op::CompositeExtract | Op::CompositeConstruct)
                    }
                    _ => operand(1) != Op::CompositeConstruct,
                }
        }
        Op::AccessChain => composites::has_legal_indices(b, inst),
        Op::Swizzle | Op::CompositeExtract => {
            ty.is_numeric() && (composites::is_whole(operand(0)) || operand(0) == Op::CompositeExtract)
        }
        Op::Bitcast => {
            let from = b.ty(b.arg(inst, 0));
            ty.bits() == 32 && from != ty && from.lanes() == ty.lanes() && composites::is_whole(operand(0))
        }
        Op::FOrdLessThan | Op::FOrdLessThanEqual | Op::FOrdGreaterThan | Op::FOrdGreaterThanEqual => {
            !operand(0).is_constant()
        }
        Op::Normalize | Op::Reflect => {
            ty.is_vector() && ty.component() == Type::FLOAT && !b.profile.emulated.contains(op)
        }
        // All that control flow does is to end a run of insertions.
        _ if !PLAIN_ON_UINTS.contains(op) => op.has(Effects::CONTROL) && !b.ops.contains(Op::CompositeInsert),
        _ => {
            let [left, right] = operands(b, inst);
            b.ty(left) == Type::UINT
                && b.ty(right) == Type::UINT
                && ty != Type::INT
                && !operand(0).is_constant()
                && b.bits(right) != Some(0)
                && b.can(Abilities::TRUE_INTEGERS)
                && !b.profile.emulated.contains(op)
        }
    }
}

#[inline(never)]
fn visit(b: &mut Builder<'_>, inst: Value, last_insert: &mut composites::LastInsert) -> Result<Step> {
    let op = b.op(inst);
    if b.traits.contains(Traits::COOPERATIVE) && b.is_cooperative_arithmetic(inst) {
        return check_cooperative_signs(b, inst).map(|()| Step::Keep);
    }
    let replacement = match op {
        Op::Load if !b.can_copy(b.ty(inst)) => stores::snapshot(b, inst)?,
        Op::Load if composites::may_select_parts(b) => composites::select_part(b, inst),
        Op::Load | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::VectorTimesScalar => None,
        Op::Store => return stores::lower(b, inst),
        Op::Call if !b.can(Abilities::ARRAY_VALUES) => stores::pass_arrays(b, inst),
        Op::AccessChain => composites::legalize_indices(b, inst),
        Op::CompositeExtract => {
            // An array that cannot be assigned cannot have a name either.
            if !b.can_copy(b.ty(inst)) {
                b[inst].name = spvx_ir::Name::NONE;
            }
            composites::extract(b, inst)
        }
        Op::CompositeInsert => Some(composites::insert(b, inst, last_insert)),
        Op::CompositeConstruct => composites::construct(b, inst),
        Op::VectorShuffle | Op::Swizzle => composites::shuffle(b, inst),
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => composites::dynamic_lane(b, inst),
        Op::Select => composites::select(b, inst),
        Op::CopyLogical
            if b.ty(b.arg(inst, 0)) != b.ty(inst) && composites::reads_alike(b, b.ty(b.arg(inst, 0)), b.ty(inst)) =>
        {
            None
        }
        Op::CopyLogical => Some(b.copy_logical(b.arg(inst, 0), b.ty(inst))?),
        Op::CopyObject => Some(b.arg(inst, 0)),
        Op::Bitcast => conversions::bitcast(b, inst),
        Op::Barrier => return Ok(atomics::barrier(b, inst)),
        Op::DebugPrintf if !b.can(Abilities::PRINTF) => {
            b.note("printf-dropped", "the target has no `printf`, so this one is left out");
            return Ok(Step::Remove);
        }
        _ if op.has(Effects::CONTROL) => {
            *last_insert = None;
            None
        }
        _ if op.is_atomic() => return atomics::lower(b, inst),
        _ if op.is_subgroup() => subgroups::lower(b, inst).or_else(|| integers::match_signs(b, inst)),
        _ => arithmetic(b, inst)?,
    };
    Ok(replacement.map_or(Step::Keep, Step::Replace))
}

/// GLSL takes the sign of a cooperative matrix or vector from its type, and cannot cast one in passing.
fn check_cooperative_signs(b: &Builder<'_>, inst: Value) -> Result<()> {
    let sign = b.op(inst).sign();
    let differs = |&value: &Value| {
        b.types
            .cooperative(b.ty(value))
            .is_some_and(|component| component.is_int() && component.is_signed() != (sign == Sign::Signed))
    };
    let result = Some(&inst).filter(|_| !matches!(b.op(inst), Op::SConvert | Op::UConvert));
    if matches!(sign, Sign::Signed | Sign::Unsigned) && b.args(inst).iter().chain(result).any(differs) {
        return Err(b.unsupported("the operation has another sign than its cooperative operands"));
    }
    Ok(())
}

fn arithmetic(b: &mut Builder<'_>, inst: Value) -> Result<Option<Value>> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    if b.has(inst, Flags::ROUND_TO_ZERO) && op == Op::FConvert {
        return Err(b.unsupported("the target cannot choose how a conversion rounds"));
    }
    if ty.is_scalar()
        && !ty.is_float()
        && b.args(inst).iter().all(|&arg| b.bits(arg).is_some())
        && let Some(bits) = b.evaluate(inst)
    {
        return Ok(Some(b.splat_bits(ty, bits)));
    }
    if b.is_direct3d9() && matches!(op, Op::Floor | Op::Ceil | Op::Trunc | Op::ConvertFToS | Op::ConvertFToU) {
        float_integers::keep_whole(b, inst);
    }
    if op.sign() != Sign::None
        && let Some(converted) = integers::match_signs(b, inst)
    {
        return Ok(Some(converted));
    }
    let is_double = b.args(inst).first().is_some_and(|&first| b.ty(first).scalar() == Scalar::F64);
    if b.profile.emulated.contains(op) || (is_double && b.profile.emulated_for_doubles.contains(op)) {
        let rules = [legacy::emulate, bits::emulate, integers::emulate, conversions::emulate, floats::emulate];
        let emulated = rules.into_iter().find_map(|rule| rule(b, inst));
        if emulated.is_some() {
            return Ok(emulated);
        }
    }
    Ok(integers::lower(b, inst).or_else(|| floats::lower(b, inst)).or_else(|| saturating::lower(b, inst)))
}

/// The operands of an instruction that has at least `N`.
fn operands<const N: usize>(b: &Builder<'_>, inst: Value) -> [Value; N] {
    std::array::from_fn(|index| b.arg(inst, index))
}

/// Converts an operand in place.
fn convert_operand(b: &mut Builder<'_>, inst: Value, index: usize, scalar: Scalar) {
    let (flags, converted) = (b[b.arg(inst, index)].flags, b.convert(b.arg(inst, index), scalar));
    b[converted].flags |= flags & Flags::NON_UNIFORM;
    b.args_mut(inst)[index] = converted;
}

/// Computes the result as `scalar`, and converts it to what the module asks for.
fn convert_result(b: &mut Builder<'_>, inst: Value, scalar: Scalar) -> Option<Value> {
    let ty = b.ty(inst);
    (ty.scalar() != scalar).then(|| {
        let native = b.reissue(inst, ty.with_scalar(scalar));
        b.convert(native, ty.scalar())
    })
}
