//! Gives every loop the one form of GLSL ES 1.00's Appendix A, which WebGL 1 enforces:
//! `for (int i = constant; i < constant; i += constant)`, where nothing else writes `i`.
//!
//! A loop that has no such index gets one that only bounds it, and its own condition becomes a `break`.

use rustc_hash::FxHashMap;
use spvx_analysis::loops::{self, Counter, Loop, MAX_PREAMBLE};
use spvx_ir::{Effects, Flags, Op, Result, Scalar, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// Of each of the two loops that `long_loops` makes of one.
const NESTED_TRIPS: u32 = 65535;
/// No index is exact beyond this, so `integers` lets none get there.
const MAX_INDEX: i64 = 1 << 24;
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
        let is_bounded =
            || shape.constant_test(b, body).is_some() || bound(b, b.arg(store, 1), counter, None).is_some();
        let is_private = last < shape.end && preamble.len() <= MAX_PREAMBLE && preamble.iter().all(is_idle);
        let fits_header = b.ty(counter.step).is_scalar() && crate::exits::steps_last(b, body, shape, counter);
        (starts_constant && is_private && fits_header && is_bounded()).then_some(counter)
    }
}

fn is_constant(b: &Builder<'_>, value: Value) -> bool {
    b.op(value).is_constant() || b.has(value, Flags::SPECIALIZED)
}

/// A comparison that lets an integer counter make all the trips of a loop that goes round `repeats` times, or any number.
fn bound(b: &Builder<'_>, start: Value, counter: Counter, repeats: Option<u32>) -> Option<(Op, i64)> {
    let signed =
        |value: Value| b.bits(value).filter(|_| b.ty(value).is_int()).map(|bits| Scalar::I32.sign_extend(bits));
    let amount = signed(b.arg(counter.step, 1))? * if b.op(counter.step) == Op::ISub { -1 } else { 1 };
    let end = signed(start)? + amount * repeats.map_or(2 * MAX_INDEX, |repeats| i64::from(repeats).min(MAX_INDEX) + 1);
    (amount != 0)
        .then_some((if amount > 0 { Op::SLessThan } else { Op::SGreaterThan }, end.clamp(-MAX_INDEX, MAX_INDEX)))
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
    if b.can(Abilities::GENERAL_LOOPS) || b.is_direct3d9() {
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
                    Some((shape, counter)) => {
                        let guard = begin_indexed(b, &body, shape, counter);
                        open.push(Open::Indexed { counter, guard });
                    }
                    None => {
                        let repeats = b.loop_repeats.get(&inst).copied();
                        open.push(begin_bounded(
                            b,
                            inst,
                            repeats.map_or(NESTED_TRIPS, |repeats| repeats.min(MAX_INDEX as u32 - 1) + 1),
                        ))
                    }
                },
                (Op::Once, _) => open.push(begin_bounded(b, inst, 1)),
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

fn begin_bounded(b: &mut Builder<'_>, marker: Value, trips: u32) -> Open {
    let (count, label) = (b.int(trips), b.literal(marker, 0));
    let (counter, _) = b.begin_repeat(count, label);
    b[counter].name = b.add_name(if trips > 1 { "trip" } else { "once" });
    Open::Bounded(counter)
}

/// Emits the header of a loop that has an index. Gives the position of the loop's own test, if the header stands for it.
pub(super) fn begin_indexed(b: &mut Builder<'_>, body: &[Value], shape: &Loop, counter: Counter) -> Option<usize> {
    let (marker, variable) = (body[shape.start], counter.variable);
    let at = b.out.iter().rposition(|&inst| b.op(inst) == Op::Store && b.arg(inst, 0) == variable);
    let store = b.out.remove(at.expect("an index is initialised before its loop"));
    b.out.extend([store, marker]);
    b[variable].flags |= Flags::LOOP_INDEX;
    let (current, test) = (b.load(variable), shape.constant_test(b, body));
    let goes_on = match (test, bound(b, b.arg(store, 1), counter, b.loop_repeats.get(&marker).copied())) {
        (Some(test), _) => b.compare(b.op(test), current, b.arg(test, 1)),
        (None, bound) => {
            let (op, limit) = bound.expect("an index has a test or a bound");
            b.compare(op, current, limit)
        }
    };
    b.statement(Op::While, &[goes_on], &[b.literal(marker, 0)]);
    test.and(shape.guard)
}
