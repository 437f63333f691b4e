//! FXC rewrites comparisons in two wrong ways. It leaves one alone whose result is compared with `false`.
//!
//! - It turns `!(a < b)` into `a >= b`, which differs on NaN, also through a variable and where it negates a loop's
//!   condition itself. Tests: `negated-comparison-with-nan.comp` and `loop-condition-with-nan-limit.frag`.
//! - It takes `a >= b` and `a > b` for one test where they meet. Test: `nested-boolean-selects.comp`.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spvx_ir::{Effects, Flags, Op, Result, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// How deeply a loop's condition is looked into.
const MAX_DEPTH: u32 = 4;

/// A comparison as the test of whether one operand is less than the other, or as the opposite of that.
struct Order {
    lesser: Value,
    greater: Value,
    is_negated: bool,
    /// The `<` of the same kind of number.
    less_than: Op,
}

fn order(b: &Builder<'_>, inst: Value) -> Option<Order> {
    use Op::*;
    let kinds = [
        [SLessThan, SGreaterThanEqual, SGreaterThan, SLessThanEqual],
        [ULessThan, UGreaterThanEqual, UGreaterThan, ULessThanEqual],
        [FOrdLessThan, FOrdGreaterThanEqual, FOrdGreaterThan, FOrdLessThanEqual],
    ];
    let (kind, form) = kinds.iter().find_map(|kind| Some((kind, kind.iter().position(|&op| op == b.op(inst))?)))?;
    let (lesser, greater) = (b.arg(inst, form / 2), b.arg(inst, 1 - form / 2));
    Some(Order { lesser, greater, is_negated: form % 2 == 1, less_than: kind[0] })
}

fn is_float_order(b: &Builder<'_>, inst: Value) -> bool {
    order(b, inst).is_some_and(|order| order.less_than == Op::FOrdLessThan)
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::EXACT_COMPARISONS) {
        return Ok(());
    }
    let (rivals, mut negated) = (rivals(b), FxHashSet::default());
    let float_tests = if b.is_direct3d9() { FxHashSet::default() } else { made_of_float_tests(b) };
    for inst in b.instructions() {
        match (b.op(inst), b.args(inst)) {
            (Op::LogicalNot, &[test]) if is_float_order(b, test) || float_tests.contains(&test) => {
                negated.insert(inst);
            }
            // Shader model 3 has no NaN, and needs to recognise its counted loops.
            (Op::While, &[condition]) if !b.is_direct3d9() => find_float_tests(b, condition, 0, &mut negated),
            _ => {}
        }
    }
    b.rewrite_all_where(&|_, inst| rivals.contains(&inst) || negated.contains(&inst), |b, inst| {
        let no = b.splat_bits(b.ty(inst), 0);
        b.inherited = b[inst].flags & Flags::GUARDED;
        let replacement = match order(b, inst) {
            None => b.binary(Op::LogicalEqual, b.arg(inst, 0), no),
            Some(Order { lesser, greater, is_negated: true, less_than }) if rivals.contains(&inst) => {
                if less_than == Op::FOrdLessThan {
                    let (is_more, is_same) =
                        (b.compare(less_than, greater, lesser), b.compare(Op::FOrdEqual, lesser, greater));
                    b.binary(Op::LogicalNotEqual, is_more, is_same)
                } else {
                    let is_less = b.compare(less_than, lesser, greater);
                    b.binary(Op::LogicalEqual, is_less, no)
                }
            }
            Some(Order { less_than: Op::SLessThan | Op::ULessThan, .. }) => {
                let test = b.reissue(inst, b.ty(inst));
                let opposite = b.binary(Op::LogicalEqual, test, no);
                b.binary(Op::LogicalEqual, opposite, no)
            }
            Some(_) => {
                let test = b.reissue(inst, b.ty(inst));
                b.binary(Op::LogicalNotEqual, test, no)
            }
        };
        b.inherited = Flags::empty();
        Ok(Step::Replace(replacement))
    })
}

/// The booleans that may come from an ordering of floats. Once such a boolean is stored, passed or returned, that is all
/// those that are loaded, received or taken from an aggregate.
fn made_of_float_tests(b: &Builder<'_>) -> FxHashSet<Value> {
    let direct = booleans_from(b, |value| is_float_order(b, value));
    let is_followed = |inst: Value| {
        matches!(b.op(inst), Op::If | Op::While | Op::Select) || (b.op(inst).is_arithmetic() && b.ty(inst).is_bool())
    };
    if b.instructions().all(|inst| is_followed(inst) || !b.args(inst).iter().any(|arg| direct.contains(arg))) {
        return direct;
    }
    let is_unknown = |value: Value| matches!(b.op(value), Op::Load | Op::Call | Op::Parameter | Op::CompositeExtract);
    booleans_from(b, |value| is_float_order(b, value) || is_unknown(value))
}

/// The booleans that are sources, and those that are computed from them.
fn booleans_from(b: &Builder<'_>, is_source: impl Fn(Value) -> bool) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    for inst in b.instructions() {
        found.extend(b.args(inst).iter().filter(|&&arg| b.ty(arg).is_bool() && is_source(arg)));
        if b.ty(inst).is_bool() && b.args(inst).iter().any(|arg| found.contains(arg)) {
            found.insert(inst);
        }
    }
    found
}

fn find_float_tests(b: &Builder<'_>, condition: Value, depth: u32, found: &mut FxHashSet<Value>) {
    if matches!(b.op(condition), Op::LogicalAnd | Op::LogicalOr) && depth < MAX_DEPTH {
        b.args(condition).iter().for_each(|&side| find_float_tests(b, side, depth + 1, found));
    } else if is_float_order(b, condition) {
        found.insert(condition);
    }
}

/// The comparisons whose operands another has in the opposite order. A loop's own test never meets another.
fn rivals(b: &Builder<'_>) -> FxHashSet<Value> {
    let tests_loop = |inst: Value| (b.op(inst) == Op::While).then(|| b.arg(inst, 0));
    let mut comparisons = b.instructions().filter(|&inst| b.ty(inst).is_bool() && order(b, inst).is_some());
    if comparisons.nth(1).is_none() {
        return FxHashSet::default();
    }
    let of_loops: FxHashSet<Value> = b.instructions().filter_map(tests_loop).collect();
    // Two values with one fingerprint may be the same to FXC. A variable has that of what was last stored in it.
    let mut fingerprints = vec![0; b.value_count()];
    let mut by_operands = FxHashMap::<(u64, u64), Vec<Value>>::default();
    for inst in b.instructions() {
        let of = |value: Value| match (fingerprints[value.as_u32() as usize], b.common_bits(value)) {
            (_, Some(bits)) => FxBuildHasher.hash_one(bits),
            (0, _) => FxBuildHasher.hash_one((value, 1)),
            (known, _) => known,
        };
        let (op, args) = (b.op(inst), b.args(inst));
        if let Some(Order { lesser, greater, .. }) = order(b, inst).filter(|_| !of_loops.contains(&inst)) {
            by_operands.entry((of(lesser), of(greater))).or_default().push(inst);
        }
        let (subject, fingerprint) = match op {
            Op::Store if b.floats(args[0]) => (args[0], of(args[1])),
            Op::Load | Op::Bitcast => (inst, of(args[0])),
            _ if op.has(Effects::CONTROL | Effects::WRITE) => continue,
            _ => (
                inst,
                args.iter().fold(FxBuildHasher.hash_one((op, b.literals(inst))), |all, &arg| {
                    FxBuildHasher.hash_one((all, of(arg)))
                }),
            ),
        };
        fingerprints[subject.as_u32() as usize] = fingerprint;
    }
    let has_rival = |(lesser, greater): (u64, u64)| lesser != greater && by_operands.contains_key(&(greater, lesser));
    by_operands.iter().filter(|&(&operands, _)| has_rival(operands)).flat_map(|(_, all)| all).copied().collect()
}
