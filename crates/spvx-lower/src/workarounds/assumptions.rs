//! In the arm of a comparison with a constant, FXC and DXC narrow the range of what was compared. They then reject an
//! index or a divisor that this makes invalid, although the arm may never be reached. Test:
//! `undefined-by-comparison.comp`.

use rustc_hash::FxHashMap;
use spvx_analysis::ranges::Interval;
use spvx_ir::{Effects, Op, Value};

use super::fxc::comparisons::{Order, order};
use crate::rewrite::Cursor;

/// How many of the innermost constructs are searched, which keeps the walk linear.
const MAX_DEPTH: usize = 16;

/// A value, or the variable that it is loaded from, and the range that the compiler takes it to have.
type Assumption = (Value, Interval);

/// The ranges that the compiler takes an operand to have, by the instruction and the operand's position. An access chain gets those
/// that hold where it is used.
pub(super) fn find(c: &Cursor<'_>, concerns: impl Fn(Value) -> bool) -> FxHashMap<(Value, usize), Vec<Interval>> {
    // Each open construct, with what its current part assumes.
    let (mut open, mut found) = (Vec::<(Value, Option<Assumption>)>::new(), FxHashMap::<_, Vec<_>>::default());
    let mut has_assumed = false;
    for inst in c.instructions() {
        let is_marker = c.op(inst).has(Effects::CONTROL);
        if !is_marker && !has_assumed {
            continue;
        }
        match (c.op(inst), open.last_mut()) {
            (op, _) if op.opens_construct() => open.push((inst, in_arm(c, inst, true))),
            (Op::Else, Some((marker, assumed))) => *assumed = in_arm(c, *marker, false),
            (Op::Case, Some((marker, assumed))) => {
                let label = if let &[only] = c.args(inst) { c.lane_number(only, 0) } else { None };
                *assumed = label.map(|label| (source(c, c.arg(*marker, 0)), Interval::exactly(label)));
            }
            (Op::End, _) => _ = open.pop(),
            (op, Some(_)) => {
                let user = if matches!(op, Op::Load | Op::Store) { c.arg(inst, 0) } else { inst };
                if !concerns(user) {
                    continue;
                }
                for (subject, range) in open.iter().rev().take(MAX_DEPTH).filter_map(|&(_, assumed)| assumed) {
                    let positions = (0..c.args(user).len()).filter(|&at| source(c, c.arg(user, at)) == subject);
                    positions.for_each(|at| found.entry((user, at)).or_default().push(range));
                }
            }
            _ => {}
        }
        if is_marker {
            has_assumed = open.iter().rev().take(MAX_DEPTH).any(|(_, assumed)| assumed.is_some());
        }
    }
    found
}

fn source(c: &Cursor<'_>, value: Value) -> Value {
    if c.op(value) == Op::Load { c.arg(value, 0) } else { value }
}

/// What is assumed in the arm of an `if` that is taken if its condition is `holds`.
fn in_arm(c: &Cursor<'_>, marker: Value, mut holds: bool) -> Option<Assumption> {
    let mut test = (c.op(marker) == Op::If).then(|| c.arg(marker, 0))?;
    if c.op(test) == Op::LogicalNot {
        (test, holds) = (c.arg(test, 0), !holds);
    }
    if c.op(test) == if holds { Op::IEqual } else { Op::INotEqual } {
        let equals =
            |side| Some((source(c, c.arg(test, side)), Interval::exactly(c.lane_number(c.arg(test, 1 - side), 0)?)));
        return equals(0).or(equals(1));
    }
    let Order { lesser, greater, is_negated, .. } = order(c, test).filter(|order| c.ty(order.lesser).is_int())?;
    let (low, high, gap) = if holds != is_negated { (lesser, greater, 1.0) } else { (greater, lesser, 0.0) };
    let above = c.lane_number(low, 0).map(|low| (source(c, high), Interval::new(low + gap, f64::INFINITY)));
    above.or_else(|| Some((source(c, low), Interval::new(f64::NEG_INFINITY, c.lane_number(high, 0)? - gap))))
}
