//! An index out of range, or a division by zero, is harmless in SPIR-V as long as it is never reached. A compiler rejects
//! it wherever it can tell: GLSL's in a constant expression, and HLSL's after inlining and unrolling too. So an operand
//! that may turn out to be such a constant is brought into range. Test: `undefined-but-never-reached.frag`.
//!
//! ```text
//! before:  if (CHANNEL >= 0) x = tint[CHANNEL];
//! after:   if (CHANNEL >= 0) x = tint[clamp(CHANNEL, 0, 3)];
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::folding::Folding;
use spvx_analysis::loops;
use spvx_analysis::ranges::Interval;
use spvx_ir::{Flags, Length, Op, OpSet, Result, Scalar, Traits, Type, TypeDef, Value};

use super::{assumptions, endless_loops};
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

const DIVISIONS: [Op; 5] = [Op::SDiv, Op::SRem, Op::SMod, Op::UDiv, Op::UMod];

/// An operand that may be undefined: its position, and for an index the type that it leads into.
type Suspect = (usize, Option<Type>);

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let folds_all = c.avoids(Workarounds::HLSL_FOLDED_UNDEFINED);
    let has_table = || c.interface.variables.iter().any(|&variable| c.has(variable, Flags::TABLE));
    if !folds_all && c.specialized.is_empty() && !has_table() {
        return Ok(());
    }
    if c.traits.contains(Traits::SPECIALIZED) {
        c.rewrite_all_where(&has_doubtful_literal, |c, inst| Ok(Step::Replace(through_variable(c, inst))))?;
    }
    let mut suspects = Vec::new();
    c.instructions().filter(|&inst| is_suspicious(c, inst)).for_each(|inst| {
        note_suspects(c, inst, |suspect| suspects.push((inst, suspect)));
    });
    let followed = if folds_all { &c.functions[..] } else { &[] };
    let loops = loops::find_all(c, followed);
    if !suspects.is_empty() || !loops.is_empty() {
        let mut folding = Folding::new(c, followed, &loops);
        let mut undefined = FxHashMap::<Value, SmallVec<[Suspect; 1]>>::default();
        let mut bounds = (c.avoids(Workarounds::FXC_BOUNDED_UNDEFINED) && !suspects.is_empty())
            .then(|| Folding::new(c, followed, &loops).at_run_time(&c.entry));
        let mut assumed = FxHashMap::default();
        if folds_all && !suspects.is_empty() {
            assumed = assumptions::find(c, |inst| is_suspicious(c, inst));
        }
        suspects.retain(|&(inst, own @ (position, indexed))| {
            let excludes_valid = |range| is_always_undefined(c, range, indexed);
            may_be_undefined(c, &mut folding, inst, own)
                || bounds.as_mut().is_some_and(|bounds| excludes_valid(bounds.constants(c.arg(inst, position))))
                || assumed.get(&(inst, position)).is_some_and(|ranges| ranges.iter().copied().any(excludes_valid))
        });
        for (inst, suspect) in suspects {
            undefined.entry(inst).or_default().push(suspect);
        }
        let endless = endless_loops::find(c, &mut folding, &loops);
        endless_loops::bound(c, &endless)?;
        if !undefined.is_empty() {
            c.rewrite_all_where(&|_, inst| undefined.contains_key(&inst), |c, inst| {
                undefined[&inst].iter().for_each(|&suspect| define(c, inst, suspect));
                Ok(Step::Keep)
            })?;
        }
    }
    c.rewrite_specialized(|c, inst| {
        if folds_all && DIVISIONS.contains(&c.op(inst)) && c.common_bits(c.arg(inst, 1)).is_none_or(|bits| bits == 0) {
            define(c, inst, (1, None));
        }
        Ok(Step::Keep)
    })
}

/// Whether `inst` takes or replaces an element, by a literal, of an array that specialisation may make too short.
fn has_doubtful_literal(c: &Cursor<'_>, inst: Value) -> bool {
    let (Op::CompositeExtract | Op::CompositeInsert, &[.., whole]) = (c.op(inst), c.args(inst)) else { return false };
    let mut ty = c.ty(whole);
    let is_doubtful = |&index: &u32| {
        let part = c.types.part(ty, index).unwrap_or(ty);
        matches!(length(c, std::mem::replace(&mut ty, part)), Length::Specialized(count) if index >= surely_there(c, count))
    };
    (c.op(inst) == Op::CompositeInsert || !c.is_unplaced(whole)) && c.literals(inst).iter().any(is_doubtful)
}

/// How many elements a compiler takes an array of this specialised length to have. glslang goes by the default of a
/// specialisation constant, and takes an expression for 1.
fn surely_there(c: &Cursor<'_>, count: Value) -> u32 {
    let has_default = c.can(Capabilities::SPECIALIZATION) && c.op(count) == Op::SpecConstant;
    c.default_bits(count).filter(|_| has_default).map_or(1, |bits| bits as u32)
}

/// Does the same through an access chain, whose indices can be brought into range.
fn through_variable(c: &mut Cursor<'_>, inst: Value) -> Value {
    let variable = c.spill(c.arg(inst, c.args(inst).len() - 1));
    let path: spvx_ir::Path = c.literals(inst).to_vec().into_iter().map(|index| c.int(index)).collect();
    let part = c.chain(variable, &path);
    if c.op(inst) == Op::CompositeExtract {
        return c.load(part);
    }
    c.store(part, c.arg(inst, 0));
    c.load(variable)
}

/// A quick test that rules out most instructions, such as the access chains whose indices are all literals.
#[inline(always)]
fn is_suspicious(c: &Cursor<'_>, inst: Value) -> bool {
    const OTHERS: OpSet = OpSet::of(&DIVISIONS).with(&[Op::VectorExtractDynamic, Op::VectorInsertDynamic]);
    match c.op(inst) {
        Op::AccessChain => {
            c.traits.contains(Traits::SPECIALIZED) || c.args(inst)[1..].iter().any(|&index| c.op(index) != Op::Constant)
        }
        op => const { &OTHERS.table() }.contains(op),
    }
}

#[inline(never)]
fn note_suspects(c: &Cursor<'_>, inst: Value, mut note: impl FnMut(Suspect)) {
    let is_literal = |value: Value| c.op(value) == Op::Constant;
    match (c.op(inst), c.args(inst)) {
        (Op::AccessChain, &[base, ref indices @ ..]) => {
            let mut ty = c.pointee(base);
            for (position, &index) in (1..).zip(indices) {
                let is_address = position == 1 && c.is_indexed_by_address(base);
                if !is_address && (!is_literal(index) || matches!(length(c, ty), Length::Specialized(_))) {
                    note((position, Some(ty)));
                }
                ty = c.part_type(ty, index);
            }
        }
        (Op::VectorExtractDynamic | Op::VectorInsertDynamic, &[vector, .., index]) if !is_literal(index) => {
            note((c.args(inst).len() - 1, Some(c.ty(vector))));
        }
        (Op::SDiv | Op::SRem | Op::SMod | Op::UDiv | Op::UMod, _) if c.avoids(Workarounds::HLSL_FOLDED_UNDEFINED) => {
            note((1, None));
        }
        _ => {}
    }
}

fn length(c: &Cursor<'_>, ty: Type) -> Length {
    match c.types.get(ty) {
        TypeDef::Array { length, .. } => length,
        _ => c.types.part_count(ty).map_or(Length::Runtime, Length::Fixed),
    }
}

fn may_be_undefined(c: &Cursor<'_>, folding: &mut Folding<'_>, inst: Value, (position, indexed): Suspect) -> bool {
    let operand = c.arg(inst, position);
    let constants = folding.constants(operand);
    let Some(indexed) = indexed else {
        let has_zero_lane =
            (0..c.ty(operand).lanes()).any(|lane| c.lane_bits(operand, lane).is_none_or(|bits| bits == 0));
        return has_zero_lane && constants.contains(Interval::exactly(0.0));
    };
    match length(c, indexed) {
        Length::Specialized(count) if c.can(Capabilities::SPECIALIZATION) => {
            c.bits(operand).is_some_and(|index| index >= surely_there(c, count).into())
        }
        // glslang does not fold a specialisation constant.
        _ if c.can(Capabilities::SPECIALIZATION) && constants == Interval::ANY => false,
        Length::Fixed(count) => !Interval::new(0.0, f64::from(count - 1)).contains(constants),
        Length::Specialized(count) => {
            !Interval::exactly(0.0).contains(constants) && !folding.counts_up_to(operand, count)
        }
        Length::Runtime => constants.may_be_negative() && !c.avoids(Workarounds::HLSL_FOLDED_UNDEFINED),
    }
}

fn is_always_undefined(c: &Cursor<'_>, range: Interval, indexed: Option<Type>) -> bool {
    match indexed.map(|ty| length(c, ty)) {
        Some(Length::Fixed(count)) => range.within(Interval::new(0.0, f64::from(count - 1))).is_empty(),
        Some(_) => false,
        None => range == Interval::exactly(0.0),
    }
}

fn define(c: &mut Cursor<'_>, inst: Value, (position, indexed): Suspect) {
    let operand = c.arg(inst, position);
    let Some(indexed) = indexed else {
        let (is_zero, one) = (c.compare(Op::IEqual, operand, 0), c.operand(c.ty(operand), 1));
        c.args_mut(inst)[position] = c.select(is_zero, one, operand);
        return;
    };
    let index = c.convert(operand, Scalar::I32);
    let clamped = match length(c, indexed) {
        Length::Fixed(count) => c.ternary(Op::SClamp, index, 0, i64::from(count - 1)),
        Length::Specialized(count) => {
            let count = c.convert(c.resolve(count), Scalar::I32);
            let last = c.binary(Op::ISub, count, 1);
            if c.bits(operand).is_some() {
                c.binary(Op::SMin, index, last)
            } else {
                c.ternary(Op::SClamp, index, 0, last)
            }
        }
        Length::Runtime => c.binary(Op::SMax, index, 0),
    };
    c[clamped].flags = c[operand].flags & Flags::NON_UNIFORM;
    c.args_mut(inst)[position] = clamped;
}
