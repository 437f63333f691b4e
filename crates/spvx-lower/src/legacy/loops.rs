//! Gives every loop the one form of GLSL ES 1.00's Appendix A, which WebGL 1 enforces:
//! `for (int i = constant; i < constant; i += constant)`, where nothing else writes `i`.
//!
//! A loop that has no such index gets one that only bounds it, and its own condition becomes a `break`.

use rustc_hash::FxHashMap;
use spvx_analysis::loops::{self, Counter, Loop};
use spvx_ir::{Effects, Flags, Op, Result, Scalar, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// The greatest number that `highp int` is sure to hold.
const MAX_TRIPS: i64 = 65535;
/// How far before its loop an index may be initialised.
const MAX_PREAMBLE: usize = 64;

/// The first and the last position where each local variable, or a load of it, is used.
pub(crate) struct Spans(FxHashMap<Value, (usize, usize)>);

impl Spans {
    pub fn of(b: &Builder<'_>, body: &[Value]) -> Self {
        let mut spans = FxHashMap::default();
        for (position, &inst) in body.iter().enumerate() {
            let variables = b.args(inst).iter().map(|&arg| if b.op(arg) == Op::Load { b.arg(arg, 0) } else { arg });
            for variable in variables.filter(|&variable| b.op(variable) == Op::Local) {
                spans.entry(variable).or_insert((position, position)).1 = position;
            }
        }
        Self(spans)
    }

    /// The loop's counter, if it can be the index.
    pub fn index(&self, b: &Builder<'_>, body: &[Value], shape: &Loop) -> Option<Counter> {
        let counter = shape.counter?;
        let &(first, last) = self.0.get(&counter.variable)?;
        let (store, preamble) = (body[first], body.get(first + 1..shape.start)?);
        let is_idle = |&inst: &Value| !b.op(inst).has(Effects::CONTROL) && !b.args(inst).contains(&counter.variable);
        let starts_constant =
            b.op(store) == Op::Store && b.arg(store, 0) == counter.variable && is_constant(b, b.arg(store, 1));
        let is_bounded = test(b, body, shape, counter).is_some() || bound(b, b.arg(store, 1), counter).is_some();
        let is_private = last < shape.end && preamble.len() <= MAX_PREAMBLE && preamble.iter().all(is_idle);
        (starts_constant && is_private && is_bounded && b.ty(counter.step).is_scalar()).then_some(counter)
    }

    /// How many trips a loop makes, to within one, if its counter goes from one constant to another.
    pub fn trips(&self, b: &Builder<'_>, body: &[Value], shape: &Loop) -> Option<f64> {
        let counter = shape.counter?;
        let number = |value: Value| {
            let (scalar, bits) = (b.ty(value).scalar(), b.default_bits(value)?);
            Some(if scalar.is_float() { scalar.float_value(bits) } else { Scalar::I32.sign_extend(bits) as f64 })
        };
        let (store, test) = (body[self.0.get(&counter.variable)?.0], test(b, body, shape, counter)?);
        let distance = number(b.arg(test, 1))? - number(*b.args(store).get(1).filter(|_| b.op(store) == Op::Store)?)?;
        Some((distance / number(b.arg(counter.step, 1))?).abs() + 1.0)
    }
}

fn is_constant(b: &Builder<'_>, value: Value) -> bool {
    b.op(value).is_constant() || b.has(value, Flags::SPECIALIZED)
}

/// The loop's condition, if it compares the counter with a constant and nothing happens before it.
fn test(b: &Builder<'_>, body: &[Value], shape: &Loop, counter: Counter) -> Option<Value> {
    let guard = shape.guard?;
    let condition = b.arg(body[guard], 0);
    let &[current, limit] = b.args(condition) else { return None };
    let compares = (Op::IEqual as u16..=Op::FOrdGreaterThanEqual as u16).contains(&(b.op(condition) as u16));
    let is_quiet = body[shape.start + 1..guard]
        .iter()
        .all(|&inst| b.op(inst) != Op::Call && (b.op(inst).effects() - Effects::READ).is_empty());
    (compares
        && is_quiet
        && b.op(current) == Op::Load
        && b.arg(current, 0) == counter.variable
        && is_constant(b, limit))
    .then_some(condition)
}

/// A comparison that stops an integer counter at the end of the guaranteed range.
fn bound(b: &Builder<'_>, start: Value, counter: Counter) -> Option<(Op, i64)> {
    let signed =
        |value: Value| b.bits(value).filter(|_| b.ty(value).is_int()).map(|bits| Scalar::I32.sign_extend(bits));
    let amount = signed(b.arg(counter.step, 1))? * if b.op(counter.step) == Op::ISub { -1 } else { 1 };
    let is_modest = amount.abs() == 1 && signed(start)?.abs() < 256;
    let end = amount * max_trips(b) + if b.is_direct3d9() { signed(start)? } else { 0 };
    is_modest.then_some((if amount > 0 { Op::SLessThan } else { Op::SGreaterThan }, end))
}

/// What ends a construct.
#[derive(Clone, Copy)]
enum Open {
    Other,
    /// A counter that only bounds the loop.
    Bounded(Value),
    Indexed {
        counter: Counter,
        guard: Option<usize>,
    },
}

/// Runs after `exits`, which has left a continuing section only where it steps an index.
pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::GENERAL_LOOPS) {
        return Ok(());
    }
    for function in b.functions.clone() {
        let body = b.module.functions[function].body.clone();
        let (shapes, mut open, mut positions) = (loops::find(b, &body), Vec::new(), 0..);
        let (mut shapes, mut is_stepping) = (shapes.iter(), false);
        b.rewrite(function, |b, inst| {
            let position = positions.next();
            match (b.op(inst), open.last().copied()) {
                (Op::Loop, _) => match shapes.next().and_then(|shape| Some((shape, shape.counter?))) {
                    Some((shape, counter)) => open.push(begin_indexed(b, &body, shape, counter)?),
                    None => open.push(begin_bounded(b, inst, max_trips(b))?),
                },
                (Op::Once, _) => open.push(begin_bounded(b, inst, 1)?),
                (Op::While, Some(Open::Indexed { guard, .. })) if guard == position => {}
                (Op::Continuing, _) => is_stepping = true,
                (Op::End, closing) => {
                    (is_stepping, _) = (false, open.pop());
                    match closing {
                        Some(Open::Bounded(counter)) => b.end_repeat(counter),
                        Some(Open::Indexed { counter, .. }) => {
                            crate::exits::step_counter(b, counter);
                            b.mark(Op::End);
                        }
                        _ => return Ok(Step::Keep),
                    }
                }
                _ if is_stepping => {}
                (op, _) => {
                    open.extend(op.opens_construct().then_some(Open::Other));
                    return Ok(Step::Keep);
                }
            }
            Ok(Step::Remove)
        })?;
    }
    Ok(())
}

fn max_trips(b: &Builder<'_>) -> i64 {
    if b.is_direct3d9() { super::long_loops::MAX_TRIPS } else { MAX_TRIPS }
}

/// For a loop whose own condition is not known to end it in time.
fn note_bound(b: &mut Builder<'_>, marker: Value) -> Result<()> {
    if !b.is_direct3d9() {
        b.warn_once("loop-bound", "the target has only counted loops, so this one stops after 65535 iterations");
    } else if b.has(marker, Flags::DERIVATIVES) {
        return Err(b.too_old("the target takes derivatives only in a loop that it can unroll"));
    } else if !b.long_loops.contains(&b[marker].offset) {
        b.warn_once("loop-bound", "the target has only counted loops, so this one stops after 255 iterations");
    }
    Ok(())
}

fn begin_bounded(b: &mut Builder<'_>, marker: Value, trips: i64) -> Result<Open> {
    if trips > 1 {
        note_bound(b, marker)?;
    }
    let (count, label) = (b.int(trips as u32), b.literal(marker, 0));
    let (counter, _) = b.begin_repeat(count, label);
    b[counter].name = b.add_name(if trips > 1 { "trip" } else { "once" });
    Ok(Open::Bounded(counter))
}

fn begin_indexed(b: &mut Builder<'_>, body: &[Value], shape: &Loop, counter: Counter) -> Result<Open> {
    let (marker, variable) = (body[shape.start], counter.variable);
    let at = b.out.iter().rposition(|&inst| b.op(inst) == Op::Store && b.arg(inst, 0) == variable);
    let store = b.out.remove(at.expect("an index is initialised before its loop"));
    b.out.extend([store, marker]);
    b[variable].flags |= Flags::LOOP_INDEX;
    let (current, test) = (b.load(variable), test(b, body, shape, counter));
    let goes_on = match (test, bound(b, b.arg(store, 1), counter)) {
        (Some(test), _) => b.compare(b.op(test), current, b.arg(test, 1)),
        (None, bound) => {
            let (op, limit) = bound.expect("an index has a test or a bound");
            note_bound(b, marker)?;
            b.compare(op, current, limit)
        }
    };
    b.statement(Op::While, &[goes_on], &[b.literal(marker, 0)]);
    Ok(Open::Indexed { counter, guard: test.and(shape.guard) })
}
