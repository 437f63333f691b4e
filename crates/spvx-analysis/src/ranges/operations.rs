//! The range of an operation's result, from those of its operands. An unsigned integer counts as the signed one with
//! the same bits, and nothing wraps.

use spirv::BuiltIn;
use spvx_ir::{Module, Op, Value};

use super::Interval;

pub(super) const WORD: f64 = 4_294_967_296.0;

/// The range of an integer operation's result, or `None` if nothing is known of the operation.
pub(super) fn integer(op: Op, operand: impl Fn(usize) -> Interval) -> Option<Interval> {
    let (x, y) = (operand(0), || operand(1));
    let power = || y().within(Interval::new(0.0, 31.0)).map(f64::exp2);
    let are_natural = |count| (0..count).all(|index| !operand(index).may_be_negative());
    Some(match op {
        Op::IAdd => x.plus(y()),
        Op::ISub => x.plus(y().negated()),
        Op::IMul => x.times(y()),
        Op::SNegate => x.negated(),
        Op::Not => x.negated().plus(Interval::exactly(-1.0)),
        Op::SAbs => x.absolute(),
        Op::SSign => x.map(|end| end.clamp(-1.0, 1.0)),
        Op::SDiv => quotient(x, y()),
        Op::UDiv => quotient(unsigned(x), unsigned(y())),
        Op::SRem => {
            let most = (y().magnitude() - 1.0).max(0.0);
            x.hull(Interval::exactly(0.0)).within(Interval::new(-most, most))
        }
        Op::UMod => Interval::new(0.0, (unsigned(y()).high - 1.0).min(unsigned(x).high).max(0.0)),
        Op::SMod if are_natural(2) => Interval::new(0.0, (y().high - 1.0).min(x.high).max(0.0)),
        Op::SMod => Interval::new((y().low + 1.0).min(0.0), (y().high - 1.0).max(0.0)),
        Op::ShiftLeftLogical => x.times(power()),
        Op::ShiftRightArithmetic => x.combine(power(), |x, power| (x / power).floor()),
        Op::ShiftRightLogical => unsigned(x).combine(power(), |x, power| (x / power).floor()),
        Op::BitwiseAnd => {
            match [x, y()].into_iter().filter(|range| !range.may_be_negative()).map(|range| range.high).reduce(f64::min)
            {
                Some(most) => Interval::new(0.0, most),
                None => Interval::new(same_width(x, y()).low, x.high.max(y().high)),
            }
        }
        Op::BitwiseOr | Op::BitwiseXor => same_width(x, y()),
        Op::SMin => x.least(y()),
        Op::SMax => x.greatest(y()),
        Op::SClamp => x.greatest(y()).least(operand(2)),
        Op::UMin if are_natural(2) => x.least(y()),
        Op::UMin if let Some(bound) = [x, y()].into_iter().find(|range| !range.may_be_negative()) => {
            Interval::new(0.0, bound.high)
        }
        Op::UMax if are_natural(2) => x.greatest(y()),
        Op::UMin | Op::UMax => x.hull(y()),
        Op::UClamp if !y().may_be_negative() && !operand(2).may_be_negative() => y().hull(operand(2)),
        Op::UClamp => x.hull(y()).hull(operand(2)),
        Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => Interval::new(-1.0, 32.0),
        _ => return None,
    })
}

/// The range of the same bits, read as unsigned.
pub(super) fn unsigned(range: Interval) -> Interval {
    match range {
        _ if !range.may_be_negative() => range,
        Interval { high: ..0.0, .. } => range.plus(Interval::exactly(WORD)).greatest(Interval::exactly(0.0)),
        _ => Interval::new(0.0, range.high.max(WORD - 1.0)),
    }
}

/// The range of a truncating division. Dividing by zero is undefined, so a divisor of zero is left out.
fn quotient(dividend: Interval, divisor: Interval) -> Interval {
    let signs = [Interval::new(f64::NEG_INFINITY, -1.0), Interval::new(1.0, f64::INFINITY)];
    let parts = signs.map(|sign| dividend.combine(divisor.within(sign), |x, y| (x / y).trunc()));
    parts[0].hull(parts[1])
}

/// The range of all the numbers that need no more bits than those in `x` and `y` do.
fn same_width(x: Interval, y: Interval) -> Interval {
    let both = x.hull(y);
    let size = (both.high + 1.0).max(-both.low).max(1.0).log2().ceil().exp2();
    Interval::new(if both.may_be_negative() { -size } else { 0.0 }, size - 1.0)
}

/// What `left` and `right` can be if `left < right`, or with `or_equal`, if `left <= right`.
pub(super) fn ordered(left: Interval, right: Interval, or_equal: bool) -> [Interval; 2] {
    let gap = if or_equal { 0.0 } else { 1.0 };
    [
        left.within(Interval::new(f64::NEG_INFINITY, right.high - gap)),
        right.within(Interval::new(left.low + gap, f64::INFINITY)),
    ]
}

/// What `range` can be if it differs from `other`.
pub(super) fn apart_from(range: Interval, other: Interval) -> Interval {
    let step = |end: f64| f64::from(u8::from(other.single() == Some(end)));
    range.within(Interval::new(range.low + step(range.low), range.high - step(range.high)))
}

/// Whether a load gives an index or a position that is never negative.
pub(super) fn counts_from_zero(module: &Module, load: Value) -> bool {
    let builtin = module.global(module.root(module.arg(load, 0))).and_then(|global| global.attributes.builtin);
    matches!(builtin, Some(BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::FragCoord))
}
