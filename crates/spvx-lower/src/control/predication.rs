//! Removes every jump for shader model 3, where FXC miscompiles `break`, `continue` and early `return` in many shapes.
//!
//! A jump sets the function's `skip` variable to the number of its target, and the code between the jump and its target
//! runs only if `skip` is below 1. At the target, `skip` is cleared. A short loop makes all its trips, and those after an
//! exit do nothing. A long loop tests `skip` in its header, which FXC gets right.
//! `tests/shaders/compiler-faults/fxc-*.frag` have the shapes that fail otherwise.
//!
//! ```text
//! before:  if (c) return;  o = v;
//! after:   if (c) skip = 1;  if (skip < 1) { o = v; }
//! ```

use smallvec::SmallVec;
use spvx_ir::{ControlHint, Flags, Function, Op, Result, Type, Value};

use super::counters::{begin_indexed, step_counter};
use super::loop_levels::{self, MAX_TRIPS, Plan, Plans};
use crate::rewrite::{Cursor, LoopBounds, Step};
use crate::target::Workarounds;

/// What `skip` holds while no jump is under way. FXC would lose a 0. Test: `fxc-loses-cleared-jump.frag`.
const CLEAR: i64 = -1;

/// The function's body, or a construct in it. As a target for `skip`, its end has the number `2 * depth + 1`, and a
/// loop's continuing section has `2 * depth + 2`.
struct Region {
    marker: Option<Value>,
    /// The targets of the jumps in the arm in hand. `earlier_jumps` holds those of an `If`'s first arm, once `Else` is
    /// reached.
    jumps: SmallVec<[u32; 4]>,
    earlier_jumps: SmallVec<[u32; 4]>,
    /// Whether the next instruction needs a new `if (skip < 1)`. `is_guarded` says that such a guard is open.
    needs_guard: bool,
    is_guarded: bool,
    /// The counters of the nested loops that are written for this loop.
    counters: SmallVec<[Value; 4]>,
    /// The position of the loop's own test, if the header has replaced it.
    test: Option<usize>,
}

struct Predicator<'a> {
    plans: &'a Plans,
    bounds: &'a LoopBounds,
    body: Vec<Value>,
    skip: Value,
    result: Option<Value>,
    open: Vec<Region>,
}

pub(super) fn run(c: &mut Cursor<'_>, bounds: &LoopBounds) -> Result<()> {
    if !c.avoids(Workarounds::FXC_MODEL3_JUMPS) {
        return Ok(());
    }
    c.summarize_calls()?;
    let plans = loop_levels::plan(c, bounds)?;
    c.functions.clone().into_iter().try_for_each(|function| predicate(c, function, &plans, bounds))
}

fn is_jump(op: Op) -> bool {
    matches!(op, Op::Exit | Op::Continue | Op::While | Op::Return | Op::ReturnValue)
}

fn predicate(c: &mut Cursor<'_>, function: Function, plans: &Plans, bounds: &LoopBounds) -> Result<()> {
    let def = &c.module.functions[function];
    let (body, ty) = (def.body.clone(), def.result);
    let Some((_, before_last)) = body.split_last() else { return Ok(()) };
    if !before_last.iter().any(|&inst| is_jump(c.op(inst)) || matches!(c.op(inst), Op::Loop | Op::Once)) {
        return Ok(());
    }
    let returns_early = before_last.iter().any(|&inst| c.op(inst) == Op::ReturnValue);
    let (skip, result) = (c.temporary(Type::INT), returns_early.then(|| c.temporary(ty)));
    c[skip].name = c.add_name("skip");
    let mut predicator = Predicator { plans, bounds, body, skip, result, open: vec![Region::new(None)] };
    c.rewrite(function, |c, inst| Ok(predicator.visit(c, inst)))?;

    let inner = std::mem::take(&mut c.module.functions[function].body);
    let is_used = inner.iter().any(|&inst| c.args(inst).contains(&skip));
    c.module.functions[function].body = c.aside(|c| {
        if is_used {
            predicator.set_skip(c, CLEAR);
        }
        if let Some(result) = result {
            let zero = c.zero(ty);
            c.store(result, zero);
        }
        c.out.extend(inner);
        predicator.close_guard(c);
        if let Some(value) = result.map(|result| c.load(result)) {
            c.statement(Op::ReturnValue, &[value], &[]);
        }
        Ok(())
    })?;
    Ok(())
}

impl Region {
    fn new(marker: Option<Value>) -> Self {
        let (jumps, earlier_jumps, counters) = Default::default();
        Self { marker, jumps, earlier_jumps, needs_guard: false, is_guarded: false, counters, test: None }
    }

    fn note_jumps(&mut self, targets: impl IntoIterator<Item = u32>) {
        for target in targets {
            self.jumps.extend((!self.jumps.contains(&target)).then_some(target));
        }
    }
}

impl Predicator<'_> {
    fn region(&mut self) -> &mut Region {
        self.open.last_mut().expect("the function's body stays open")
    }

    /// The number that `skip` gets for a jump to the end of the region in hand.
    fn own_end(&self) -> u32 {
        2 * self.open.len() as u32 - 1
    }

    fn plan(&self, c: &Cursor<'_>) -> Option<Plan> {
        self.plans.get(&self.open.last()?.marker.filter(|&marker| c.op(marker) == Op::Loop)?).copied()
    }

    fn skip_is(&self, c: &mut Cursor<'_>, number: impl Into<i64>) -> Value {
        let skip = c.load(self.skip);
        c.compare(Op::IEqual, skip, number.into())
    }

    fn set_skip(&self, c: &mut Cursor<'_>, number: impl Into<i64>) {
        let number = c.operand(Type::INT, number.into());
        c.store(self.skip, number);
    }

    fn open_guard(&mut self, c: &mut Cursor<'_>) {
        if self.region().needs_guard {
            // Guards follow each other and do not nest, since `if` nests only 24 deep.
            self.close_guard(c);
            // FXC would take `skip == -1` for a negation, and get it wrong. Test: `fxc-merges-equal-guards.frag`.
            // It may crash on `skip < 0`.
            let skip = c.load(self.skip);
            let runs = c.compare(Op::SLessThan, skip, 1);
            c[runs].flags |= Flags::SETTLED;
            c.open(Op::If, &[runs]);
            (self.region().needs_guard, self.region().is_guarded) = (false, true);
        }
    }

    fn close_guard(&mut self, c: &mut Cursor<'_>) {
        if std::mem::take(&mut self.region().is_guarded) {
            c.mark(Op::End);
        }
    }

    /// Clears `skip` if it holds `target`, and removes `target` from `jumps`, which lists every value that `skip` may
    /// hold.
    fn land(&self, c: &mut Cursor<'_>, jumps: &mut SmallVec<[u32; 4]>, target: u32) {
        match jumps[..] {
            _ if !jumps.contains(&target) => {}
            [_] => self.set_skip(c, CLEAR),
            _ => {
                let has_arrived = self.skip_is(c, target);
                c.when(has_arrived, |c| self.set_skip(c, CLEAR));
            }
        }
        jumps.retain(|&mut other| other != target);
    }

    fn visit(&mut self, c: &mut Cursor<'_>, inst: Value) -> Step {
        let (op, position, plan) = (c.op(inst), c.position, self.plan(c));
        let is_last = position + 1 == self.body.len();
        match op {
            Op::Else => {
                self.close_guard(c);
                let region = self.region();
                (region.earlier_jumps, region.needs_guard) = (std::mem::take(&mut region.jumps), false);
                return Step::Keep;
            }
            Op::Continuing => self.begin_continuing(c),
            Op::End => self.end(c, plan),
            Op::While if self.region().test == Some(position) => {}
            Op::Return if is_last => {}
            Op::ReturnValue if self.result.is_none() => {
                self.close_guard(c);
                return Step::Keep;
            }
            _ if plan.and_then(|plan| plan.index).is_some_and(|index| index.store == position) => {}
            _ => {
                self.open_guard(c);
                match op {
                    Op::Loop => self.begin_loop(c, inst),
                    Op::Once => self.open.push(Region::new(Some(inst))),
                    _ if is_jump(op) => self.jump(c, inst, is_last),
                    _ => {
                        self.open.extend(op.opens_construct().then(|| Region::new(Some(inst))));
                        return Step::Keep;
                    }
                }
            }
        }
        Step::Remove
    }

    fn jump(&mut self, c: &mut Cursor<'_>, inst: Value, is_last: bool) {
        let op = c.op(inst);
        if let (Op::ReturnValue, Some(result)) = (op, self.result) {
            c.store(result, c.arg(inst, 0));
        }
        let is_target = |region: &Region| {
            region.marker.is_some_and(|marker| c.literals(marker).first() == c.literals(inst).first())
        };
        // A return has no label, and leaves the outermost region.
        let depth = self.open.iter().rposition(is_target).unwrap_or(0) as u32;
        let target = 2 * depth + 1 + u32::from(op == Op::Continue);
        match op {
            _ if is_last => return,
            Op::While => {
                let ends = c.not(c.arg(inst, 0));
                c.when(ends, |c| self.set_skip(c, target));
            }
            _ => self.set_skip(c, target),
        }
        self.region().note_jumps([target]);
        self.region().needs_guard = true;
    }

    fn begin_loop(&mut self, c: &mut Cursor<'_>, marker: Value) {
        let (plan, mut region) = (self.plans[&marker], Region::new(Some(marker)));
        if let Some(index) = plan.index {
            region.test = begin_indexed(c, &self.body, &plan.shape, index, self.bounds);
        }
        let is_long = plan.trips.is_none_or(|trips| trips > MAX_TRIPS);
        for _ in 0..if plan.index.is_some() { 0 } else { plan.levels } {
            let (count, label) = (c.int(plan.trips.map_or(MAX_TRIPS, |trips| trips.min(MAX_TRIPS))), c.new_labels(1));
            let (counter, _) = c.begin_repeat(count, label);
            c[counter].name = c.add_name("trip");
            region.counters.push(counter);
            if is_long {
                let test = c.out.pop().expect("a counted loop starts with its test");
                let runs = self.skip_is(c, CLEAR);
                c.args_mut(test)[0] = c.binary(Op::LogicalAnd, c.arg(test, 0), runs);
                c.out.push(test);
                let start = latest_loop(c);
                c.set_control_hint(start, ControlHint::Keep);
            }
        }
        if plan.is_unrolled {
            let start = latest_loop(c);
            c.set_control_hint(start, ControlHint::Unroll);
        }
        region.needs_guard = !is_long && self.may_be_left(c, &plan, region.test);
        self.open.push(region);
    }

    /// Whether a jump leads out of the loop, apart from the test at position `test`.
    fn may_be_left(&self, c: &Cursor<'_>, plan: &Plan, test: Option<usize>) -> bool {
        let mut inner = SmallVec::<[u32; 8]>::new();
        (plan.shape.start + 1..plan.shape.end).filter(|&position| Some(position) != test).any(|position| {
            let (op, label) = (c.op(self.body[position]), c.literals(self.body[position]).first());
            inner.extend(label.copied().filter(|_| op.opens_construct()));
            let is_own_continue = op == Op::Continue && label == c.literals(self.body[plan.shape.start]).first();
            is_jump(op) && !is_own_continue && label.is_none_or(|label| !inner.contains(label))
        })
    }

    fn begin_continuing(&mut self, c: &mut Cursor<'_>) {
        let (mut jumps, target) = (std::mem::take(&mut self.region().jumps), self.own_end() + 1);
        if jumps.contains(&target) {
            self.close_guard(c);
            // In a trip after an exit, `skip` still holds the target of that exit, and must not be cleared.
            let is_idle_possible =
                self.plan(c).is_some_and(|plan| self.may_be_left(c, &plan, self.open[self.open.len() - 1].test));
            let mut all: SmallVec<[u32; 4]> = jumps.iter().copied().chain(is_idle_possible.then_some(0)).collect();
            self.land(c, &mut all, target);
            jumps.retain(|&mut other| other != target);
            self.region().needs_guard = is_idle_possible;
        }
        self.region().jumps = jumps;
    }

    fn end(&mut self, c: &mut Cursor<'_>, plan: Option<Plan>) {
        if plan.is_some() {
            self.begin_continuing(c);
        }
        self.close_guard(c);
        let own_end = self.own_end();
        let mut region = self.open.pop().expect("a construct is open");
        if let Some(index) = plan.and_then(|plan| plan.index) {
            step_counter(c, index);
            c.mark(Op::End);
        }
        region.counters.iter().rev().for_each(|&counter| c.end_repeat(counter));
        if region.marker.is_some_and(|marker| c.op(marker) == Op::If) {
            c.mark(Op::End);
        }
        let earlier = std::mem::take(&mut region.earlier_jumps);
        region.note_jumps(earlier);
        self.land(c, &mut region.jumps, own_end);
        self.region().needs_guard |= !region.jumps.is_empty();
        self.region().note_jumps(region.jumps);
    }
}

fn latest_loop(c: &Cursor<'_>) -> Value {
    *c.out.iter().rfind(|&&inst| c.op(inst) == Op::Loop).expect("a loop has just been started")
}
