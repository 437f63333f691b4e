//! Removes the checks that cannot fail, such as Rust's for overflow and for an array's bounds: those that a loop's counter
//! passes in every trip, and those that repeat an earlier one.
//!
//! ```text
//! before:  for (i = 0; i < 4; i++) { if (i >= 4) return;  if (k >= n) return;  x();  if (k >= n) return; }
//! after:   for (i = 0; i < 4; i++) { if (k >= n) return;  x(); }
//! ```

use spvx_analysis::loops::{self, Loop};
use spvx_ir::{Effects, Flags, Function, Memory, Op, Result, Value};

use crate::rewrite::Cursor;

/// The most instructions in the arm of a check.
const MAX_ARM: usize = 16;
/// How many earlier checks one is compared with.
const MAX_REFUTED: usize = 8;

/// A loop whose counter has only natural values in its body, from `first` to `last`.
struct Counted {
    shape: Loop,
    variable: Value,
    ends: [i64; 2],
    /// Its loads of the counter.
    loads: Vec<Value>,
}

pub(super) fn run(c: &mut Cursor<'_>, function: Function) -> Result<()> {
    let body = &c.module.functions[function].body;
    if !c.ops.contains(Op::If) {
        return Ok(());
    }
    let mut upcoming =
        loops::find_all(c, &[function]).into_iter().filter_map(|(_, shape)| counted(c, body, shape)).peekable();
    let (mut open, mut kept, mut position) = (Vec::<Counted>::new(), Vec::with_capacity(body.len()), 0);
    // The conditions that are known to be false here, and how many of them there were where each open construct began.
    let (mut refuted, mut outer) = (Vec::new(), Vec::new());
    while let Some(&inst) = body.get(position) {
        open.pop_if(|own| own.shape.continuing <= position);
        open.extend(upcoming.next_if(|own| own.shape.start == position));
        match (c.op(inst), open.last_mut()) {
            (Op::Load, Some(own)) if c.arg(inst, 0) == own.variable && own.loads.len() < MAX_ARM => {
                own.loads.push(inst)
            }
            (Op::If, own) if let Some(length) = arm_length(c, &body[position + 1..]) => {
                let condition = c.arg(inst, 0);
                let cannot_hold = refuted.iter().rev().take(MAX_REFUTED).any(|&known| is_same(c, known, condition, 0))
                    || own.is_some_and(|own| Some(position) > own.shape.guard && never_holds(c, own, condition));
                if !cannot_hold {
                    kept.extend(&body[position..position + length + 2]);
                    refuted.push(condition);
                }
                position += length + 2;
                continue;
            }
            (op, _) if op.opens_construct() => outer.push(refuted.len()),
            (Op::Else | Op::Case | Op::Continuing, _) => refuted.truncate(outer.last().copied().unwrap_or(0)),
            (Op::End, _) => refuted.truncate(outer.pop().unwrap_or(0)),
            _ => {}
        }
        kept.push(inst);
        position += 1;
    }
    c.module.functions[function].body = kept;
    Ok(())
}

fn counted(c: &Cursor<'_>, body: &[Value], shape: Loop) -> Option<Counted> {
    let (counter, (first, last)) = shape.counter.zip(shape.counted_values(c, body))?;
    let is_fixed = shape.has_fixed_trips(c, body) && c.ty(counter.step).is_int() && c.ty(counter.step).bits() == 32;
    let is_natural = [first, last].iter().all(|end| (0.0..f64::from(i32::MAX)).contains(end));
    (is_fixed && is_natural).then(|| Counted {
        shape,
        variable: counter.variable,
        ends: [first as i64, last as i64],
        loads: Vec::new(),
    })
}

/// How many instructions there are before the `End` of an `If`, if they are straight code that ends in a jump. No value
/// of such an arm can be used after it.
fn arm_length(c: &Cursor<'_>, code: &[Value]) -> Option<usize> {
    let jump = code.iter().take(MAX_ARM).position(|&inst| c.op(inst).has(Effects::CONTROL))?;
    (c.op(code[jump]).is_jump() && c.op(*code.get(jump + 1)?) == Op::End).then_some(jump + 1)
}

/// Whether two values are computed alike from the same operands.
fn is_same(c: &Cursor<'_>, a: Value, b: Value, depth: u32) -> bool {
    let is_repeatable = match c.op(a) {
        Op::Load | Op::AccessChain => c.memory(c.arg(a, 0)) == Memory::Constant && !c.has(a, Flags::VOLATILE),
        // The length of a buffer does not change.
        op => op.is_arithmetic() || matches!(op, Op::Constant | Op::ArrayLength),
    };
    let has_same_operands = || {
        let mut pairs = c.args(a).iter().zip(c.args(b));
        c.args(a).len() == c.args(b).len() && c.args(a).len() <= 3 && pairs.all(|(&a, &b)| is_same(c, a, b, depth + 1))
    };
    let outline = |value: Value| (c.op(value), c.ty(value), c.literals(value));
    a == b || (depth < 4 && is_repeatable && outline(a) == outline(b) && has_same_operands())
}

/// Both sides of such a comparison change evenly with the counter, so it is enough to try the first and the last trip.
fn never_holds(c: &Cursor<'_>, counted: &Counted, condition: Value) -> bool {
    use Op::*;
    let is_ordering = matches!(c.op(condition), SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual)
        || matches!(c.op(condition), ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual);
    let at =
        |counter: i64| c.evaluate_with(condition, |index| value_at(c, counted, c.arg(condition, index), counter, 0));
    is_ordering && counted.ends.iter().all(|&counter| at(counter) == Some(0))
}

/// What `value` is in the trip with this `counter`, if it is a constant or the counter plus one, and does not wrap.
fn value_at(c: &Cursor<'_>, counted: &Counted, value: Value, counter: i64, depth: u32) -> Option<u64> {
    let operand = |index: usize| value_at(c, counted, c.arg(value, index), counter, depth + 1);
    let number = match c.op(value) {
        _ if depth > 3 || !c.ty(value).is_int() || c.ty(value).bits() != 32 => None,
        Op::Constant => c.bits(value),
        Op::Load => counted.loads.contains(&value).then_some(counter as u64),
        Op::Bitcast => operand(0),
        Op::IAdd => Some(operand(0)? + operand(1)?),
        _ => None,
    };
    number.filter(|&number| number <= i32::MAX as u64)
}
