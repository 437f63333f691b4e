//! Makes each operation one that the target has, with operands of the types that it wants.
//!
//! The other files here are *rules*, which one walk applies. What a rule emits is shown to the rules again, so a rule
//! may use any operation, and has to leave legal code alone.
//!
//! ```text
//! before:  x = OpSMod a, b
//! after:   int signed_mod(int a, int b) { r = signed_rem(a, b);  return r != 0 && (r ^ b) < 0 ? r + b : r; }
//!          x = signed_mod(a, b);
//! ```

mod atomics;
mod bits;
mod composites;
mod conversions;
mod doubles;
mod float_integers;
mod floats;
mod integers;
mod legacy;
mod saturating;
mod specialized;
mod stores;
pub(super) mod subgroups;

use spvx_analysis::loops;
use spvx_ir::{Effects, Flags, Op, OpSet, Result, Scalar, Sign, Traits, Type, Value};

pub(super) use self::bits::round_to_half;
pub(super) use self::conversions::regroup;
pub(super) use self::integers::{emulate as emulate_on_integers, expand_wide};
pub(super) use self::specialized::move_into_functions;
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

/// The operations that no rule changes on floats, whatever the target.
const BASIC: OpSet = OpSet::of(&[Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::VectorTimesScalar]);

/// Common operations that no rule changes on floats, unless the target's profile has them emulated.
const PLAIN_ON_FLOATS: OpSet = {
    use Op::*;
    BASIC
        .with(&[FNegate, FMin, FMax, FClamp, FMix, FAbs, Floor, Fract])
        .with(&[Sqrt, InverseSqrt, Pow, Exp2, Log2, Sin, Cos, ImageSampleImplicit, ImageSampleExplicit])
        .with(&[Dot, Cross, MatrixTimesVector, VectorTimesMatrix, MatrixTimesMatrix])
};

/// Common operations that no rule changes on `uint`, under the conditions in `is_plainly_legal`.
const PLAIN_ON_UINTS: OpSet = {
    use Op::*;
    OpSet::of(&[IAdd, ISub, IMul, IEqual, INotEqual, ULessThan, UGreaterThan]).with(&[
        BitwiseAnd,
        BitwiseOr,
        ShiftLeftLogical,
        ShiftRightLogical,
    ])
};

/// What the rules remember of the instructions before.
#[derive(Default)]
struct History {
    last_insert: composites::LastInsert,
    /// How many large variables have been zeroed.
    zeroings: u32,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.can(Capabilities::SIGNED_WRAP) {
        mark_bounded_counters(c);
    }
    move_into_functions(c, |c, value| matches!(c.op(value), Op::QuantizeToF16 | Op::CooperativeMatrixLength))?;
    let mut rule = |c: &mut Cursor<'_>, inst| match specialized::simplify(c, inst) {
        Some(simpler) => Ok(Step::Replace(simpler)),
        None => visit(c, inst, &mut History::default()),
    };
    c.rewrite_specialized(|c, inst| c.until_legal(inst, &|_, _| true, &mut rule))?;
    for index in 0..c.specialized.len() {
        // A constant has to be a pure expression. One that needs a statement becomes `Unknown`, and is refused if it is
        // used.
        let value = c.specialized[index];
        if c.op(value) != Op::SpecConstant && !c.op(value).effects().is_empty() {
            c.redefine(value, Op::Unknown, &[], &[]);
        }
    }
    let mut history = History::default();
    let mut rule = |c: &mut Cursor<'_>, inst| match c.op(inst) {
        Op::CompositeInsert => visit(c, inst, &mut history),
        _ => c.in_place(inst, |c| visit(c, inst, &mut history)),
    };
    let has_plain_floats = !c.target.profile.emulated.intersects(&PLAIN_ON_FLOATS) && !c.avoids(Workarounds::FXC_FLOOR);
    let on_floats = if has_plain_floats { const { &PLAIN_ON_FLOATS.table() } } else { const { &BASIC.table() } };
    let has_plain_loads = !composites::may_select_parts(c) && c.binary.has_fast_paths();
    let concerns = |c: &Cursor<'_>, inst| {
        // Loads are the commonest instructions of all.
        if c.op(inst) == Op::Load && c.ty(inst).is_numeric() && has_plain_loads {
            return false;
        }
        let is_plain_float = || on_floats.contains(c.op(inst)) && c.ty(inst).is_of(Scalar::F32);
        c.has(inst, Flags::PRECISE) || !c.binary.has_fast_paths() || !(is_plain_float() || is_plainly_legal(c, inst))
    };
    c.rewrite_all_where(&concerns, |c, inst| {
        c.inherited = c[inst].flags & Flags::PRECISE;
        // For floats, what these rules emit is legal already. For integers, a lane of a cast still has to be
        // simplified.
        if matches!(c.op(inst), Op::VectorShuffle | Op::CompositeConstruct) && c.ty(inst).is_float() {
            return rule(c, inst);
        }
        c.until_legal(inst, &concerns, &mut rule)
    })?;
    c.inherited = Flags::empty();
    Ok(())
}

fn mark_bounded_counters(c: &mut Cursor<'_>) {
    let counters = loops::find_all(c, &c.functions).into_iter().filter_map(|(_, shape)| shape.counter);
    counters.filter(|counter| counter.is_bounded).for_each(|counter| c[counter.step].flags |= Flags::NO_SIGNED_WRAP);
}

/// A quick test of whether `inst` is sure to be legal, so that the commonest instructions skip the rules.
#[inline(always)]
fn is_plainly_legal(c: &Cursor<'_>, inst: Value) -> bool {
    let (op, ty, operand) = (c.op(inst), c.ty(inst), |index: usize| c.op(c.arg(inst, index)));
    match op {
        Op::Load => {
            (ty.is_numeric() || c.can_copy(ty)) && !(composites::may_select_parts(c) && operand(0) == Op::AccessChain)
        }
        Op::StoreLanes | Op::SampledImage | Op::Words => true,
        Op::Call => c.can(Capabilities::ARRAY_VALUES),
        Op::Store => {
            c.ty(c.arg(inst, 1)).is_numeric()
                && match operand(0) {
                    Op::AccessChain => {
                        !c.avoids(Workarounds::FXC_DYNAMIC_STORES)
                            && !matches!(operand(1), Op::CompositeExtract | Op::CompositeConstruct)
                    }
                    _ => operand(1) != Op::CompositeConstruct,
                }
        }
        Op::AccessChain => composites::has_legal_indices(c, inst),
        Op::Swizzle | Op::CompositeExtract => {
            ty.is_numeric() && (composites::is_whole(operand(0)) || operand(0) == Op::CompositeExtract)
        }
        Op::Bitcast => {
            let from = c.ty(c.arg(inst, 0));
            ty.bits() == 32 && from != ty && from.lanes() == ty.lanes() && composites::is_whole(operand(0))
        }
        Op::FOrdLessThan | Op::FOrdLessThanEqual | Op::FOrdGreaterThan | Op::FOrdGreaterThanEqual => {
            !operand(0).is_constant()
        }
        Op::Normalize | Op::Reflect => {
            ty.is_vector() && ty.component() == Type::FLOAT && !c.target.profile.emulated.contains(op)
        }
        // The rules need to see control flow only because it ends a run of insertions.
        _ if !PLAIN_ON_UINTS.contains(op) => op.has(Effects::CONTROL) && !c.ops.contains(Op::CompositeInsert),
        _ => {
            let [left, right] = operands(c, inst);
            c.ty(left) == Type::UINT
                && c.ty(right) == Type::UINT
                && ty != Type::INT
                && !operand(0).is_constant()
                && c.bits(right) != Some(0)
                && c.can(Capabilities::TRUE_INTEGERS)
                && !c.target.profile.emulated.contains(op)
        }
    }
}

#[inline(never)]
fn visit(c: &mut Cursor<'_>, inst: Value, history: &mut History) -> Result<Step> {
    let op = c.op(inst);
    if c.traits.contains(Traits::COOPERATIVE) && c.is_cooperative_arithmetic(inst) {
        return check_cooperative_signs(c, inst).map(|()| Step::Keep);
    }
    let replacement = match op {
        Op::Load if !c.can_copy(c.ty(inst)) => stores::snapshot(c, inst)?,
        Op::Load if composites::may_select_parts(c) => composites::select_part(c, inst),
        _ if op == Op::Load || BASIC.contains(op) => None,
        Op::Store => return stores::lower(c, inst, &mut history.zeroings),
        Op::Call if !c.can(Capabilities::ARRAY_VALUES) => stores::pass_arrays(c, inst),
        Op::AccessChain => composites::legalize_indices(c, inst),
        Op::CompositeExtract => {
            // An array that cannot be assigned cannot have a name either.
            if !c.can_copy(c.ty(inst)) {
                c[inst].name = spvx_ir::Name::NONE;
            }
            composites::extract(c, inst)
        }
        Op::CompositeInsert => Some(composites::insert(c, inst, &mut history.last_insert)),
        Op::CompositeConstruct => composites::construct(c, inst),
        Op::VectorShuffle | Op::Swizzle => composites::shuffle(c, inst),
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => composites::dynamic_lane(c, inst),
        Op::Select => composites::select(c, inst),
        Op::CopyLogical
            if c.ty(c.arg(inst, 0)) != c.ty(inst) && composites::reads_alike(c, c.ty(c.arg(inst, 0)), c.ty(inst)) =>
        {
            None
        }
        Op::CopyLogical => Some(c.copy_logical(c.arg(inst, 0), c.ty(inst))?),
        Op::CopyObject => Some(c.arg(inst, 0)),
        Op::Bitcast => conversions::bitcast(c, inst),
        Op::Barrier => return Ok(atomics::barrier(c, inst)),
        Op::DebugPrintf if !c.can(Capabilities::PRINTF) => {
            c.note("printf-dropped", "the target has no `printf`, so this one is left out");
            return Ok(Step::Remove);
        }
        _ if op.has(Effects::CONTROL) => {
            history.last_insert = None;
            None
        }
        _ if op.is_atomic() => return atomics::lower(c, inst),
        _ if op.is_subgroup() => subgroups::lower(c, inst).or_else(|| integers::match_signs(c, inst)),
        _ => arithmetic(c, inst)?,
    };
    Ok(replacement.map_or(Step::Keep, Step::Replace))
}

/// GLSL takes the sign of a cooperative matrix or vector from its type, and cannot cast one in passing.
fn check_cooperative_signs(c: &Cursor<'_>, inst: Value) -> Result<()> {
    let sign = c.op(inst).sign();
    let differs = |&value: &Value| {
        c.types
            .cooperative(c.ty(value))
            .is_some_and(|component| component.is_int() && component.is_signed() != (sign == Sign::Signed))
    };
    let result = Some(&inst).filter(|_| !matches!(c.op(inst), Op::SConvert | Op::UConvert));
    if matches!(sign, Sign::Signed | Sign::Unsigned) && c.args(inst).iter().chain(result).any(differs) {
        return Err(c.unsupported("the operation has another sign than its cooperative operands"));
    }
    Ok(())
}

fn arithmetic(c: &mut Cursor<'_>, inst: Value) -> Result<Option<Value>> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    if c.has(inst, Flags::ROUND_TO_ZERO) && op == Op::FConvert {
        c.refuse(c.unsupported("the target cannot choose how a conversion rounds"));
    }
    if ty.is_scalar()
        && !ty.is_float()
        && c.args(inst).iter().all(|&arg| c.bits(arg).is_some())
        && let Some(bits) = c.evaluate(inst)
    {
        return Ok(Some(c.splat_bits(ty, bits)));
    }
    if c.avoids(Workarounds::FXC_FLOOR)
        && matches!(op, Op::Floor | Op::Ceil | Op::Trunc | Op::ConvertFToS | Op::ConvertFToU)
    {
        float_integers::keep_whole(c, inst);
    }
    if op.sign() != Sign::None
        && let Some(converted) = integers::match_signs(c, inst)
    {
        return Ok(Some(converted));
    }
    let is_double = c.args(inst).first().is_some_and(|&first| c.ty(first).scalar() == Scalar::F64);
    if c.target.profile.emulated.contains(op) || (is_double && c.target.profile.emulated_for_doubles.contains(op)) {
        let rules = [
            legacy::emulate,
            bits::emulate,
            integers::emulate,
            conversions::emulate,
            floats::emulate,
            doubles::emulate,
        ];
        let emulated = rules.into_iter().find_map(|rule| rule(c, inst));
        if emulated.is_some() {
            return Ok(emulated);
        }
    }
    Ok(integers::lower(c, inst).or_else(|| floats::lower(c, inst)).or_else(|| saturating::lower(c, inst)))
}

/// The operands of an instruction that has at least `N`.
fn operands<const N: usize>(c: &Cursor<'_>, inst: Value) -> [Value; N] {
    std::array::from_fn(|index| c.arg(inst, index))
}

/// Converts an operand in place.
fn convert_operand(c: &mut Cursor<'_>, inst: Value, index: usize, scalar: Scalar) {
    let (flags, converted) = (c[c.arg(inst, index)].flags, c.convert(c.arg(inst, index), scalar));
    c[converted].flags |= flags & Flags::NON_UNIFORM;
    c.args_mut(inst)[index] = converted;
}

/// Computes the result as `scalar`, and converts it to what the module asks for.
fn convert_result(c: &mut Cursor<'_>, inst: Value, scalar: Scalar) -> Option<Value> {
    let ty = c.ty(inst);
    (ty.scalar() != scalar).then(|| {
        let native = c.reissue(inst, ty.with_scalar(scalar));
        c.convert(native, ty.scalar())
    })
}
