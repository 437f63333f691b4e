//! Recognises and emits the counter that a loop has in its header.

use rustc_hash::FxHashMap;
use spvx_analysis::loops::{Counter, Loop, MAX_PREAMBLE};
use spvx_ir::{Effects, Flags, Op, Scalar, Value};

use crate::rewrite::{Cursor, LoopBounds};

/// The first and the last position where each value is used. The use of a load counts as one of its variable too.
pub(super) struct Spans(FxHashMap<Value, (usize, usize)>);

impl Spans {
    pub fn of(c: &Cursor<'_>, body: &[Value]) -> Self {
        let mut spans = FxHashMap::default();
        for (position, &inst) in body.iter().enumerate() {
            for value in c.args(inst).iter().flat_map(|&arg| [arg, c.loaded_from(arg)]) {
                spans.entry(value).or_insert((position, position)).1 = position;
            }
        }
        Self(spans)
    }

    /// The loop's counter, if it can be the index of a loop in the form of GLSL ES 1.00's Appendix A.
    pub fn index(&self, c: &Cursor<'_>, body: &[Value], shape: &Loop) -> Option<Counter> {
        let counter = shape.counter?;
        let &(first, last) = self.0.get(&counter.variable)?;
        let (store, preamble) = (body[first], body.get(first + 1..shape.start)?);
        let is_idle = |&inst: &Value| !c.op(inst).has(Effects::CONTROL) && !c.args(inst).contains(&counter.variable);
        let starts_constant =
            c.op(store) == Op::Store && c.arg(store, 0) == counter.variable && is_constant(c, c.arg(store, 1));
        let is_bounded =
            || shape.constant_test(c, body).is_some() || bound(c, c.arg(store, 1), counter, None).is_some();
        let is_private = last < shape.end && preamble.len() <= MAX_PREAMBLE && preamble.iter().all(is_idle);
        let fits_header = c.ty(counter.step).is_scalar() && steps_last(c, body, shape, counter);
        (starts_constant && is_private && fits_header && is_bounded() && !self.needs_last_visit(c, body, shape))
            .then_some(counter)
    }

    /// Whether a value that is computed before the loop's constant test is used after the loop. With the test in the header,
    /// that code would not run when the test fails.
    fn needs_last_visit(&self, c: &Cursor<'_>, body: &[Value], shape: &Loop) -> bool {
        let outlives_loop = |inst| self.0.get(inst).is_some_and(|&(_, last)| last > shape.end);
        let guard = shape.guard.filter(|_| shape.constant_test(c, body).is_some());
        guard.is_some_and(|guard| body[shape.start + 1..guard].iter().any(outlives_loop))
    }
}

fn is_constant(c: &Cursor<'_>, value: Value) -> bool {
    c.op(value).is_constant() || c.has(value, Flags::SPECIALIZED)
}

/// The comparison and the limit for a header that lets an integer counter run through a loop which goes round `repeats`
/// times. `None` for `repeats` means any number of times.
fn bound(c: &Cursor<'_>, start: Value, counter: Counter, repeats: Option<u32>) -> Option<(Op, i64)> {
    let signed =
        |value: Value| c.bits(value).filter(|_| c.ty(value).is_int()).map(|bits| Scalar::I32.sign_extend(bits));
    let amount = signed(c.arg(counter.step, 1))? * if c.op(counter.step) == Op::ISub { -1 } else { 1 };
    let end = signed(start)? + amount * repeats.map_or(2 * MAX_INDEX, |repeats| i64::from(repeats).min(MAX_INDEX) + 1);
    (amount != 0)
        .then_some((if amount > 0 { Op::SLessThan } else { Op::SGreaterThan }, end.clamp(-MAX_INDEX, MAX_INDEX)))
}

/// Emits the header of a loop that has an index. Gives the position of the loop's own test, if the header replaces that
/// test.
pub(super) fn begin_indexed(
    c: &mut Cursor<'_>,
    body: &[Value],
    shape: &Loop,
    counter: Counter,
    bounds: &LoopBounds,
) -> Option<usize> {
    let (marker, variable) = (body[shape.start], counter.variable);
    let at = c.out.iter().rposition(|&inst| c.op(inst) == Op::Store && c.arg(inst, 0) == variable);
    let store = c.out.remove(at.expect("an index is initialised before its loop"));
    c.out.extend([store, marker]);
    c[variable].flags |= Flags::LOOP_INDEX;
    let (current, test) = (c.load(variable), shape.constant_test(c, body));
    let goes_on = match (test, bound(c, c.arg(store, 1), counter, bounds.get(&marker).copied())) {
        (Some(test), _) => c.compare(c.op(test), current, c.arg(test, 1)),
        (None, bound) => {
            let (op, limit) = bound.expect("an index has a test or a bound");
            c.compare(op, current, limit)
        }
    };
    c.statement(Op::While, &[goes_on], &[c.literal(marker, 0)]);
    test.and(shape.guard)
}

/// Beyond this, a float no longer holds every integer. `integer_ranges` keeps each index within it.
pub(super) const MAX_INDEX: i64 = 1 << 24;

/// Whether nothing in the loop looks at the counter after its step.
pub(super) fn steps_last(c: &Cursor<'_>, body: &[Value], shape: &Loop, counter: Counter) -> bool {
    !body[counter.store + 1..shape.end]
        .iter()
        .any(|&inst| c.op(inst) == Op::While || c.args(inst).contains(&counter.variable))
}

/// Emits a continuing section that does nothing but step the counter.
pub(super) fn step_counter(c: &mut Cursor<'_>, counter: Counter) {
    c.mark(Op::Continuing);
    let current = c.load(counter.variable);
    let step = c.reissue(counter.step, c.ty(counter.step));
    c.args_mut(step)[0] = current;
    c.store(counter.variable, step);
}
