//! FXC rewrites comparisons in three wrong ways. It leaves a comparison alone if the result is compared with `false`.
//!
//! - It turns `!(a < b)` into `a >= b`, which differs on NaN. It does so through a variable too, and where it negates a
//!   loop's condition itself. Tests: `negated-comparison-with-nan.comp` and `loop-condition-with-nan-limit.frag`.
//! - It treats `a >= b` and `a > b` as the same test where they meet, and `a >= a && a < b` as true. Tests:
//!   `nested-boolean-selects.comp` and `lane-compared-with-itself.comp`.
//! - It merges a signed and an unsigned comparison of one number, or of a number and a selection that keeps it. It may
//!   do so in spite of `== false`, so the signed one becomes unsigned. Tests: `fxc-mixes-signed-and-unsigned-tests.comp` and
//!   `fxc-mixes-opposed-signs-in-selects.comp`. A `!` undoes the cure, so that becomes `== false` too. Test:
//!   `fxc-mixes-signs-under-negation.comp`.
//!
//! ```text
//! before:  !(a < b)
//! after:   (a < b) == false
//! ```

use arrayvec::ArrayVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spvx_ir::{Flags, Op, Result, Value};

use super::fingerprints::{CONSTANT, Fingerprint, Fingerprints};
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

/// How many levels of `&&` and `||` in a loop's condition are searched for comparisons.
const MAX_DEPTH: u32 = 4;

/// A comparison in the form `lesser < greater`, or the negation of that.
pub(crate) struct Order {
    pub lesser: Value,
    pub greater: Value,
    pub is_negated: bool,
    /// The `<` of the same kind of number.
    less_than: Op,
}

pub(crate) fn order(c: &Cursor<'_>, inst: Value) -> Option<Order> {
    use Op::*;
    let (less_than, is_swapped, is_negated) = match c.op(inst) {
        op @ (SLessThan | ULessThan | FOrdLessThan) => (op, false, false),
        SGreaterThanEqual => (SLessThan, false, true),
        UGreaterThanEqual => (ULessThan, false, true),
        FOrdGreaterThanEqual => (FOrdLessThan, false, true),
        SGreaterThan => (SLessThan, true, false),
        UGreaterThan => (ULessThan, true, false),
        FOrdGreaterThan => (FOrdLessThan, true, false),
        SLessThanEqual => (SLessThan, true, true),
        ULessThanEqual => (ULessThan, true, true),
        FOrdLessThanEqual => (FOrdLessThan, true, true),
        _ => return None,
    };
    let (lesser, greater) = (c.arg(inst, usize::from(is_swapped)), c.arg(inst, usize::from(!is_swapped)));
    Some(Order { lesser, greater, is_negated, less_than })
}

pub(crate) fn is_float_order(c: &Cursor<'_>, inst: Value) -> bool {
    order(c, inst).is_some_and(|order| order.less_than == Op::FOrdLessThan)
}

pub(crate) fn run(c: &mut Cursor<'_>, fingerprints: &mut Fingerprints) -> Result<()> {
    if !c.avoids(Workarounds::FXC_COMPARISONS) {
        return Ok(());
    }
    let code = &with_booleans(c);
    let (Suspects { rivals, twins }, mut negated) = (suspects(c, code, fingerprints), FxHashSet::default());
    let needs_float_tests = !c.avoids(Workarounds::FXC_NO_NAN) && code.iter().any(|&inst| c.op(inst) == Op::LogicalNot);
    let float_tests = if needs_float_tests { made_of_float_tests(c, code) } else { FxHashSet::default() };
    for &inst in code {
        match (c.op(inst), c.args(inst)) {
            (Op::LogicalNot, &[test])
                if is_float_order(c, test) || float_tests.contains(&test) || rivals.contains(&test) =>
            {
                negated.insert(inst);
            }
            // Shader model 3 has no NaN, and needs to recognise its counted loops.
            (Op::While, &[condition]) if !c.avoids(Workarounds::FXC_NO_NAN) => {
                find_float_tests(c, condition, 0, &mut negated)
            }
            _ => {}
        }
    }
    if rivals.is_empty() && negated.is_empty() {
        return Ok(());
    }
    c.rewrite_all_where(&|_, inst| rivals.contains(&inst) || negated.contains(&inst), |c, inst| {
        let no = c.splat_bits(c.ty(inst), 0);
        if twins.contains(&inst) {
            make_unsigned(c, inst);
        }
        let replacement = match order(c, inst) {
            None => c.binary(Op::LogicalEqual, c.arg(inst, 0), no),
            Some(Order { lesser, greater, is_negated: true, less_than }) if rivals.contains(&inst) => {
                if less_than == Op::FOrdLessThan {
                    let (is_more, is_same) =
                        (c.compare(less_than, greater, lesser), c.compare(Op::FOrdEqual, lesser, greater));
                    c.binary(Op::LogicalNotEqual, is_more, is_same)
                } else {
                    let is_less = c.compare(less_than, lesser, greater);
                    c.binary(Op::LogicalEqual, is_less, no)
                }
            }
            Some(Order { less_than: Op::SLessThan | Op::ULessThan, .. }) => {
                let test = c.reissue(inst, c.ty(inst));
                let opposite = c.binary(Op::LogicalEqual, test, no);
                c.binary(Op::LogicalEqual, opposite, no)
            }
            Some(_) => {
                let test = c.reissue(inst, c.ty(inst));
                c.binary(Op::LogicalNotEqual, test, no)
            }
        };
        Ok(Step::Replace(replacement))
    })
}

/// The instructions that give or use a boolean. No other concerns this pass.
fn with_booleans(c: &Cursor<'_>) -> Vec<Value> {
    let is_bool = |&value: &Value| c.ty(value).is_bool();
    c.instructions().filter(|inst| is_bool(inst) || c.args(*inst).iter().any(is_bool)).collect()
}

/// Flipping the sign bits keeps the order of two signed numbers among the unsigned ones.
fn make_unsigned(c: &mut Cursor<'_>, comparison: Value) {
    let sides = [0, 1].map(|side| {
        let side = c.arg(comparison, side);
        let (ty, sign) = (c.ty(side).with_sign(false), 1 << (c.ty(side).bits() - 1));
        if let Some(bits) = c.common_bits(side) {
            return c.splat_bits(ty, bits ^ sign);
        }
        let was_unsigned = c.op(side) == Op::Bitcast && c.ty(c.arg(side, 0)) == ty;
        let unsigned = if was_unsigned { c.arg(side, 0) } else { c.bitcast(side, ty) };
        let sign = c.splat_bits(ty, sign);
        c.binary(Op::BitwiseXor, unsigned, sign)
    });
    let op = match c.op(comparison) {
        Op::SLessThan => Op::ULessThan,
        Op::SLessThanEqual => Op::ULessThanEqual,
        Op::SGreaterThan => Op::UGreaterThan,
        _ => Op::UGreaterThanEqual,
    };
    c.redefine(comparison, op, &sides, &[]);
}

/// The booleans that may come from an ordering of floats. If any such boolean is stored, passed or returned, the set
/// also includes every boolean that is loaded, received or taken from an aggregate.
fn made_of_float_tests(c: &Cursor<'_>, code: &[Value]) -> FxHashSet<Value> {
    let direct = booleans_from(c, code, |value| is_float_order(c, value));
    let is_followed = |inst: Value| {
        matches!(c.op(inst), Op::If | Op::While | Op::Select) || (c.op(inst).is_arithmetic() && c.ty(inst).is_bool())
    };
    if code.iter().all(|&inst| is_followed(inst) || !c.args(inst).iter().any(|arg| direct.contains(arg))) {
        return direct;
    }
    let is_unknown = |value: Value| matches!(c.op(value), Op::Load | Op::Call | Op::Parameter | Op::CompositeExtract);
    booleans_from(c, code, |value| is_float_order(c, value) || is_unknown(value))
}

/// The booleans that are sources, and those that are computed from them.
fn booleans_from(c: &Cursor<'_>, code: &[Value], is_source: impl Fn(Value) -> bool) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    for &inst in code {
        found.extend(c.args(inst).iter().filter(|&&arg| c.ty(arg).is_bool() && is_source(arg)));
        if c.ty(inst).is_bool() && c.args(inst).iter().any(|arg| found.contains(arg)) {
            found.insert(inst);
        }
    }
    found
}

fn find_float_tests(c: &Cursor<'_>, condition: Value, depth: u32, found: &mut FxHashSet<Value>) {
    if matches!(c.op(condition), Op::LogicalAnd | Op::LogicalOr | Op::AndThen | Op::OrElse) && depth < MAX_DEPTH {
        c.args(condition).iter().for_each(|&side| find_float_tests(c, side, depth + 1, found));
    } else if is_float_order(c, condition) {
        found.insert(condition);
    }
}

#[derive(Default)]
struct Suspects {
    /// The comparisons of a number with itself, those whose operands another comparison has in the opposite order, and the
    /// signed ones of a number that an unsigned one tests too.
    rivals: FxHashSet<Value>,
    /// Those signed ones, if the target can make them unsigned.
    twins: FxHashSet<Value>,
}

/// The comparisons that FXC may confuse. A loop's own test is left out, since it never meets another, and so is a guard
/// of `predication`.
fn suspects(c: &Cursor<'_>, code: &[Value], fingerprints: &mut Fingerprints) -> Suspects {
    let tests_loop = |&inst: &Value| (c.op(inst) == Op::While).then(|| c.arg(inst, 0));
    if code.iter().filter(|&&inst| order(c, inst).is_some()).nth(1).is_none() {
        return Suspects::default();
    }
    let of_loops: FxHashSet<Value> = code.iter().filter_map(tests_loop).collect();
    let is_left_out = |inst: Value| of_loops.contains(&inst) || c.has(inst, Flags::SETTLED);
    if code.iter().all(|&inst| order(c, inst).is_none() || is_left_out(inst)) {
        return Suspects::default();
    }
    let (used, fingerprints) = (used_lanes(c, code), fingerprints.update(c));
    let mut by_operands = FxHashMap::<(Fingerprint, Fingerprint), SmallVec<[Value; 2]>>::default();
    let (mut signed, mut unsigned) = (Vec::new(), FxHashSet::default());
    // A key is the fingerprint of a number, and that of what it is compared with, unless that is a constant.
    let mut note = |less_than, test, keys: ArrayVec<(Fingerprint, Option<Fingerprint>), 4>| match less_than {
        Op::SLessThan => signed.extend(keys.into_iter().map(|key| (key, test))),
        Op::ULessThan => unsigned.extend(keys),
        _ => {}
    };
    for &inst in code {
        if let Some(Order { lesser, greater, less_than, .. }) = order(c, inst).filter(|_| !is_left_out(inst)) {
            for lane in (0..c.ty(inst).lanes()).filter(|lane| used.get(&inst).is_some_and(|mask| mask >> lane & 1 == 1))
            {
                let operands = (fingerprints.of(c, lesser, lane), fingerprints.of(c, greater, lane));
                by_operands.entry(operands).or_default().push(inst);
                // A comparison of a number with a constant may meet any other of that number.
                let sides = [(lesser, operands.0, operands.1), (greater, operands.1, operands.0)].into_iter();
                let sides = sides.filter(|&(side, ..)| !c.op(side).is_constant());
                let keys = sides.map(|(_, own, other)| (own, (other & CONSTANT == 0).then_some(other)));
                note(less_than, inst, keys.collect());
            }
        }
        // FXC moves a comparison of a selection into its arms, where it meets the selection's own test.
        if let (Op::Select, &[test, first, second]) = (c.op(inst), c.args(inst))
            && let Some(Order { lesser, greater, less_than, .. }) = order(c, test).filter(|_| !is_left_out(test))
        {
            let of = |value, lane| fingerprints.of(c, value, lane);
            let keeps_tested = |&lane: &u32| {
                let mut kept = [first, second].into_iter().map(|arm| of(arm, lane)).filter(|arm| arm & CONSTANT == 0);
                kept.any(|arm| arm == of(lesser, lane) || arm == of(greater, lane))
            };
            let keys = (0..c.ty(inst).lanes()).filter(keeps_tested).map(|lane| (of(inst, lane), None));
            note(less_than, test, keys.collect());
        }
    }
    let has_rival = |(lesser, greater)| by_operands.contains_key(&(greater, lesser));
    let opposed = by_operands.iter().filter(|&(&operands, _)| has_rival(operands)).flat_map(|(_, all)| all).copied();
    let tested: FxHashSet<_> = unsigned.iter().map(|&(number, _)| number).collect();
    signed.retain(|&((number, other), _)| match other {
        Some(_) => unsigned.contains(&(number, other)) || unsigned.contains(&(number, None)),
        None => tested.contains(&number),
    });
    let mixed = signed.iter().map(|&(_, inst)| inst);
    Suspects {
        rivals: opposed.chain(mixed.clone()).collect(),
        // Shader model 3 has neither unsigned numbers nor bits.
        twins: mixed.filter(|_| c.can(Capabilities::TRUE_INTEGERS)).collect(),
    }
}

/// A bit for each lane of each boolean that something uses.
fn used_lanes(c: &Cursor<'_>, code: &[Value]) -> FxHashMap<Value, u32> {
    let mut used = FxHashMap::default();
    for &inst in code {
        let picks = matches!(c.op(inst), Op::Swizzle | Op::CompositeExtract);
        for &arg in c.args(inst).iter().filter(|&&arg| c.ty(arg).is_bool()) {
            let picked = c.literals(inst).iter().fold(0, |all, lane| all | 1 << (lane % 4));
            *used.entry(arg).or_default() |= if picks { picked } else { u32::MAX };
        }
    }
    used
}
