//! The oldest targets have no unsigned integers, and may hold the signed ones in floats. Nothing wraps there, and only
//! magnitudes below 2^24 are exact.
//!
//! This pass finds the greatest limit on the host's values under which every integer of the shader stays that small, for
//! the manifest. A shader that leaves the range by design has no such limit. An unsigned integer that wraps below zero
//! is held as a negative one, so what reads it as unsigned is rewritten.

use spvx_analysis::ranges::{Interval, Ranges};
use spvx_ir::{Op, Result, Scalar, Sign, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

const EXACT: Interval = Interval::new(-16_777_216.0, 16_777_215.0);
/// Leaves room for the sum of two of the host's values.
const MAX_LIMIT: u32 = 1 << 23;
/// Below this, the limit would not cover the coordinates of a screen.
const MIN_LIMIT: u32 = 1 << 11;
/// Below this, a host may well pass the limit by accident.
const QUIET_LIMIT: u32 = 1 << 16;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::TRUE_INTEGERS) {
        return Ok(());
    }
    b.facts.integer_limit = Some(MAX_LIMIT);
    let computes = |inst: &Value| b.op(*inst).sign() != Sign::None || b.op(*inst) == Op::Loop;
    let Some(first) = b.instructions().chain(b.specialized.iter().copied()).find(computes) else { return Ok(()) };
    let ranges = Ranges::compute(b, b.entry.function, MAX_LIMIT);
    match &ranges {
        Some(ranges) => {
            let loops = b.instructions().filter(|&inst| b.op(inst) == Op::Loop);
            b.loop_repeats = loops.filter_map(|start| Some((start, ranges.repeats(start)?))).collect();
            find_limit(b, ranges);
        }
        None => approximate(
            b,
            first,
            "the shader is too involved to show that its integers stay within what the target holds",
        ),
    }
    let may_wrap = |b: &Builder<'_>, inst: Value| {
        (b.op(inst).sign() == Sign::Unsigned && b.op(inst).is_arithmetic())
            && ranges
                .as_ref()
                .is_some_and(|ranges| unsigned_operands(b, inst).any(|arg| ranges.of(arg).may_be_negative()))
    };
    let mut visit = |b: &mut Builder<'_>, inst| {
        Ok(may_wrap(b, inst).then(|| with_wrapped_operands(b, inst)).flatten().map_or(Step::Keep, Step::Replace))
    };
    b.rewrite_specialized(&mut visit)?;
    b.rewrite_all(&mut visit)
}

fn approximate(b: &mut Builder<'_>, inst: Value, message: &'static str) {
    let is_unsigned = b.args(inst).iter().chain([&inst]).any(|&value| b.ty(value).scalar() == Scalar::U32);
    b.origin = b[inst].offset;
    b.approximate(if is_unsigned { "unsigned-as-signed" } else { "integer-range" }, message, b.newer_target());
}

fn find_limit(b: &mut Builder<'_>, widest: &Ranges) {
    let Some(mut culprit) = first_excess(b, widest) else { return };
    // The exponents of a limit that is known to work, or to be too small to use, and of one that is known not to.
    let (mut good, mut bad) = (MIN_LIMIT.ilog2() - 1, MAX_LIMIT.ilog2());
    while good + 1 < bad {
        let middle = good.midpoint(bad);
        match Ranges::compute(b, b.entry.function, 1 << middle).map_or(Some(culprit), |ranges| first_excess(b, &ranges))
        {
            Some(excess) => (bad, culprit) = (middle, excess),
            None => good = middle,
        }
    }
    let limit = 1 << good;
    if limit < MIN_LIMIT {
        b.facts.integer_limit = None;
        return approximate(
            b,
            culprit,
            "this integer may wrap or pass 2^24, and the target holds no more than that exactly",
        );
    }
    b.facts.integer_limit = Some(limit);
    if limit < QUIET_LIMIT {
        b.origin = b[culprit].offset;
        b.note(
            "integer-limit",
            format!("this is exact as long as integer inputs, converted floats and the trips of open loops stay within ±{limit}"),
        );
    }
}

/// The first instruction that the target may get wrong.
fn first_excess(b: &Builder<'_>, ranges: &Ranges) -> Option<Value> {
    b.specialized.iter().copied().chain(b.instructions()).find(|&inst| {
        let (op, args) = (b.op(inst), b.args(inst));
        if b.ty(inst).is_int() && !EXACT.contains(ranges.of(inst)) {
            return true;
        }
        let is_large = |&arg: &Value| b.op(arg).is_constant() && !EXACT.contains(ranges.of(arg));
        match op {
            // A constant that is rounded still compares rightly with anything that is held exactly.
            _ if b.ty(inst).is_bool() && op.sign() != Sign::None => false,
            _ if op.sign() != Sign::None && args.iter().any(is_large) => true,
            Op::Store | Op::StoreLanes => args[1..].iter().any(is_large),
            Op::UDiv | Op::UMod | Op::ShiftRightLogical
                if unsigned_operands(b, inst).any(|arg| ranges.of(arg).may_be_negative()) =>
            {
                op == Op::UDiv || b.common_bits(args[1]).is_none_or(|bits| bits >> 31 != 0)
            }
            // Shader model 3 divides floats, and the quotient can be corrected only if it is at most one off.
            Op::SDiv | Op::UDiv | Op::SRem | Op::SMod | Op::UMod if b.is_direct3d() => {
                ranges.of(args[0]).magnitude() > MAX_LIMIT.into()
                    && !b.common_bits(args[1]).is_some_and(u64::is_power_of_two)
            }
            _ => false,
        }
    })
}

fn unsigned_operands<'a>(b: &'a Builder<'_>, inst: Value) -> impl Iterator<Item = Value> + 'a {
    let count = if b.op(inst) == Op::ShiftRightLogical { 1 } else { usize::MAX };
    b.args(inst).iter().copied().take(count).filter(|&arg| b.ty(arg).is_int())
}

/// An unsigned operation in signed ones, where a negative operand stands for itself plus 2^32.
fn with_wrapped_operands(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty, constant) = (b.op(inst), b.ty(inst), b.args(inst).get(1).and_then(|&right| b.common_bits(right)));
    let args: spvx_ir::Path = spvx_ir::Path::from(b.args(inst)).into_iter().map(|arg| b.with_sign(arg, true)).collect();
    let (x, y) = (args[0], args[args.len() - 1]);
    let if_wrapped = |b: &mut Builder<'_>, ty: Type, amount: crate::builder::Operand| {
        let (is_wrapped, amount, zero) = (b.compare(Op::SLessThan, x, 0), b.operand(ty, amount), b.zero(ty));
        b.select(is_wrapped, amount, zero)
    };
    let result = match (op, constant) {
        (Op::ULessThan, _) => is_below(b, x, y),
        (Op::UGreaterThan, _) => is_below(b, y, x),
        (Op::UGreaterThanEqual | Op::ULessThanEqual, _) => {
            let opposite = if op == Op::UGreaterThanEqual { is_below(b, x, y) } else { is_below(b, y, x) };
            b.unary(Op::LogicalNot, opposite)
        }
        (Op::UMin, _) => choose(b, [x, y], [x, y]),
        (Op::UMax, _) => choose(b, [x, y], [y, x]),
        (Op::UClamp, _) => {
            let raised = choose(b, [x, args[1]], [args[1], x]);
            choose(b, [raised, y], [raised, y])
        }
        (Op::ConvertUToF, _) => {
            let (signed, word) = (b.convert(x, ty.scalar()), if_wrapped(b, ty, 4_294_967_296.0.into()));
            b.binary(Op::FAdd, signed, word)
        }
        (Op::UMod, Some(modulus @ 1..0x8000_0000)) => {
            let excess = if_wrapped(b, b.ty(x), ((1 << 32) % modulus as i64).into());
            let congruent = b.binary(Op::IAdd, x, excess);
            b.binary(Op::SMod, congruent, y)
        }
        (Op::ShiftRightLogical, Some(count @ 2..32)) => {
            let (shifted, word) =
                (b.binary(Op::ShiftRightArithmetic, x, y), if_wrapped(b, b.ty(x), (1i64 << (32 - count)).into()));
            b.binary(Op::IAdd, shifted, word)
        }
        _ => return None,
    };
    Some(b.bitcast(result, ty))
}

fn is_below(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    b.support("unsigned_less", ["a", "b"], [x, y], |b, [x, y]| {
        let [x_wraps, y_wraps] = [x, y].map(|operand| b.compare(Op::SLessThan, operand, 0));
        let (is_less, is_turned) = (b.compare(Op::SLessThan, x, y), b.binary(Op::LogicalNotEqual, x_wraps, y_wraps));
        b.binary(Op::LogicalNotEqual, is_less, is_turned)
    })
}

/// The first of `choices` if the first operand is the lesser, and otherwise the second.
fn choose(b: &mut Builder<'_>, [x, y]: [Value; 2], choices: [Value; 2]) -> Value {
    let is_less = is_below(b, x, y);
    b.select(is_less, choices[0], choices[1])
}
