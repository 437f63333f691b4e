//! Removes every jump for shader model 3, where FXC miscompiles `break`, `continue` and early `return` in many shapes.
//!
//! A jump sets the function's `skip` variable to the number of its target, and whatever lies between the two runs only if
//! `skip` is zero. The target clears it. A short loop makes all its trips, the last ones idle. A long one tests `skip` in
//! its header, which FXC gets right. `tests/run/fxc-*.frag` have the shapes that fail otherwise.

use smallvec::SmallVec;
use spvx_ir::{ControlHint, Function, Op, Result, Type, Value};

use super::loop_levels::{self, MAX_TRIPS, Plan, Plans};
use super::loops::begin_indexed;
use crate::builder::{Builder, Step};
use crate::exits::step_counter;

/// The function's body, or a construct in it. The number of its end is twice its depth plus one, and that of a loop's
/// continuing section is the next.
struct Region {
    marker: Option<Value>,
    /// The numbers of the targets that jumps have been made for, in the arm in hand and in the earlier arms.
    jumps: SmallVec<[u32; 4]>,
    earlier_jumps: SmallVec<[u32; 4]>,
    /// Whether what comes next has to be guarded, and whether a guard is open.
    needs_guard: bool,
    is_guarded: bool,
    /// For a loop: the counters of those that stand for it, and the position of the test that its header has taken over.
    counters: SmallVec<[Value; 4]>,
    test: Option<usize>,
}

struct Predicator<'a> {
    plans: &'a Plans,
    body: Vec<Value>,
    skip: Value,
    result: Option<Value>,
    open: Vec<Region>,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d9() {
        return Ok(());
    }
    b.summarize_calls()?;
    let plans = loop_levels::plan(b)?;
    b.functions.clone().into_iter().try_for_each(|function| predicate(b, function, &plans))
}

fn is_jump(op: Op) -> bool {
    matches!(op, Op::Exit | Op::Continue | Op::While | Op::Return | Op::ReturnValue)
}

fn predicate(b: &mut Builder<'_>, function: Function, plans: &Plans) -> Result<()> {
    let def = &b.module.functions[function];
    let (body, ty) = (def.body.clone(), def.result);
    let Some((_, before_last)) = body.split_last() else { return Ok(()) };
    if !before_last.iter().any(|&inst| is_jump(b.op(inst)) || matches!(b.op(inst), Op::Loop | Op::Once)) {
        return Ok(());
    }
    let returns_early = before_last.iter().any(|&inst| b.op(inst) == Op::ReturnValue);
    let (skip, result) = (b.temporary(Type::INT), returns_early.then(|| b.temporary(ty)));
    b[skip].name = b.add_name("skip");
    let mut predicator = Predicator { plans, body, skip, result, open: vec![Region::new(None)] };
    b.rewrite(function, |b, inst| Ok(predicator.visit(b, inst)))?;

    let inner = std::mem::take(&mut b.module.functions[function].body);
    let is_used = inner.iter().any(|&inst| b.args(inst).contains(&skip));
    b.module.functions[function].body = b.aside(|b| {
        for variable in is_used.then_some(skip).into_iter().chain(result) {
            let zero = b.zero(b.pointee(variable));
            b.store(variable, zero);
        }
        b.out.extend(inner);
        predicator.close_guard(b);
        if let Some(value) = result.map(|result| b.load(result)) {
            b.statement(Op::ReturnValue, &[value], &[]);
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

    /// The number of the end of the region in hand.
    fn own_end(&self) -> u32 {
        2 * self.open.len() as u32 - 1
    }

    fn plan(&self, b: &Builder<'_>) -> Option<Plan> {
        self.plans.get(&self.open.last()?.marker.filter(|&marker| b.op(marker) == Op::Loop)?).copied()
    }

    fn skip_is(&self, b: &mut Builder<'_>, number: u32) -> Value {
        let skip = b.load(self.skip);
        b.compare(Op::IEqual, skip, i64::from(number))
    }

    fn set_skip(&self, b: &mut Builder<'_>, number: u32) {
        let number = b.int(number);
        b.store(self.skip, number);
    }

    fn open_guard(&mut self, b: &mut Builder<'_>) {
        if self.region().needs_guard {
            // Guards follow each other and do not nest, since `if` nests only 24 deep.
            self.close_guard(b);
            let runs = self.skip_is(b, 0);
            b.open(Op::If, &[runs]);
            (self.region().needs_guard, self.region().is_guarded) = (false, true);
        }
    }

    fn close_guard(&mut self, b: &mut Builder<'_>) {
        if std::mem::take(&mut self.region().is_guarded) {
            b.mark(Op::End);
        }
    }

    /// Ends the jumps to `target`. `jumps` are all that may be under way.
    fn land(&self, b: &mut Builder<'_>, jumps: &mut SmallVec<[u32; 4]>, target: u32) {
        match jumps[..] {
            _ if !jumps.contains(&target) => {}
            [_] => self.set_skip(b, 0),
            _ => {
                let has_arrived = self.skip_is(b, target);
                b.when(has_arrived, |b| self.set_skip(b, 0));
            }
        }
        jumps.retain(|&mut other| other != target);
    }

    fn visit(&mut self, b: &mut Builder<'_>, inst: Value) -> Step {
        let (op, position, plan) = (b.op(inst), b.position, self.plan(b));
        let is_last = position + 1 == self.body.len();
        match op {
            Op::Else => {
                self.close_guard(b);
                let region = self.region();
                (region.earlier_jumps, region.needs_guard) = (std::mem::take(&mut region.jumps), false);
                return Step::Keep;
            }
            Op::Continuing => self.begin_continuing(b),
            Op::End => self.end(b, plan),
            Op::While if self.region().test == Some(position) => {}
            Op::Return if is_last => {}
            Op::ReturnValue if self.result.is_none() => {
                self.close_guard(b);
                return Step::Keep;
            }
            _ if plan.and_then(|plan| plan.index).is_some_and(|index| index.store == position) => {}
            _ => {
                self.open_guard(b);
                match op {
                    Op::Loop => self.begin_loop(b, inst),
                    Op::Once => self.open.push(Region::new(Some(inst))),
                    _ if is_jump(op) => self.jump(b, inst, is_last),
                    _ => {
                        self.open.extend(op.opens_construct().then(|| Region::new(Some(inst))));
                        return Step::Keep;
                    }
                }
            }
        }
        Step::Remove
    }

    fn jump(&mut self, b: &mut Builder<'_>, inst: Value, is_last: bool) {
        let op = b.op(inst);
        if let (Op::ReturnValue, Some(result)) = (op, self.result) {
            b.store(result, b.arg(inst, 0));
        }
        let is_target = |region: &Region| {
            region.marker.is_some_and(|marker| b.literals(marker).first() == b.literals(inst).first())
        };
        let depth = self.open.iter().rposition(is_target).unwrap_or(0) as u32;
        let target = 2 * depth + 1 + u32::from(op == Op::Continue);
        match op {
            _ if is_last => return,
            Op::While => {
                let ends = b.not(b.arg(inst, 0));
                b.when(ends, |b| self.set_skip(b, target));
            }
            _ => self.set_skip(b, target),
        }
        self.region().note_jumps([target]);
        self.region().needs_guard = true;
    }

    fn begin_loop(&mut self, b: &mut Builder<'_>, marker: Value) {
        let (plan, mut region) = (self.plans[&marker], Region::new(Some(marker)));
        if let Some(index) = plan.index {
            region.test = begin_indexed(b, &self.body, &plan.shape, index);
        }
        let is_long = plan.trips.is_none_or(|trips| trips > MAX_TRIPS);
        for _ in 0..if plan.index.is_some() { 0 } else { plan.levels } {
            let (count, label) = (b.int(plan.trips.map_or(MAX_TRIPS, |trips| trips.min(MAX_TRIPS))), b.new_labels(1));
            let (counter, _) = b.begin_repeat(count, label);
            b[counter].name = b.add_name("trip");
            region.counters.push(counter);
            if is_long {
                let test = b.out.pop().expect("a counted loop starts with its test");
                let runs = self.skip_is(b, 0);
                b.args_mut(test)[0] = b.binary(Op::LogicalAnd, b.arg(test, 0), runs);
                b.out.push(test);
                let start = latest_loop(b);
                b.set_control_hint(start, ControlHint::Keep);
            }
        }
        if plan.is_unrolled {
            let start = latest_loop(b);
            b.set_control_hint(start, ControlHint::Unroll);
        }
        region.needs_guard = !is_long && self.may_be_left(b, &plan, region.test);
        self.open.push(region);
    }

    /// Whether a jump leads out of the loop, apart from the test at position `test`.
    fn may_be_left(&self, b: &Builder<'_>, plan: &Plan, test: Option<usize>) -> bool {
        let mut inner = SmallVec::<[u32; 8]>::new();
        (plan.shape.start + 1..plan.shape.end).filter(|&position| Some(position) != test).any(|position| {
            let (op, label) = (b.op(self.body[position]), b.literals(self.body[position]).first());
            inner.extend(label.copied().filter(|_| op.opens_construct()));
            let is_own_continue = op == Op::Continue && label == b.literals(self.body[plan.shape.start]).first();
            is_jump(op) && !is_own_continue && label.is_none_or(|label| !inner.contains(label))
        })
    }

    fn begin_continuing(&mut self, b: &mut Builder<'_>) {
        let (mut jumps, target) = (std::mem::take(&mut self.region().jumps), self.own_end() + 1);
        if jumps.contains(&target) {
            self.close_guard(b);
            // In an idle trip, an earlier trip's jump is still under way.
            let is_idle_possible =
                self.plan(b).is_some_and(|plan| self.may_be_left(b, &plan, self.open[self.open.len() - 1].test));
            let mut all: SmallVec<[u32; 4]> = jumps.iter().copied().chain(is_idle_possible.then_some(0)).collect();
            self.land(b, &mut all, target);
            jumps.retain(|&mut other| other != target);
            self.region().needs_guard = is_idle_possible;
        }
        self.region().jumps = jumps;
    }

    fn end(&mut self, b: &mut Builder<'_>, plan: Option<Plan>) {
        if plan.is_some() {
            self.begin_continuing(b);
        }
        self.close_guard(b);
        let own_end = self.own_end();
        let mut region = self.open.pop().expect("a construct is open");
        if let Some(index) = plan.and_then(|plan| plan.index) {
            step_counter(b, index);
            b.mark(Op::End);
        }
        region.counters.iter().rev().for_each(|&counter| b.end_repeat(counter));
        if region.marker.is_some_and(|marker| b.op(marker) == Op::If) {
            b.mark(Op::End);
        }
        let earlier = std::mem::take(&mut region.earlier_jumps);
        region.note_jumps(earlier);
        self.land(b, &mut region.jumps, own_end);
        self.region().needs_guard |= !region.jumps.is_empty();
        self.region().note_jumps(region.jumps);
    }
}

fn latest_loop(b: &Builder<'_>) -> Value {
    *b.out.iter().rfind(|&&inst| b.op(inst) == Op::Loop).expect("a loop has just been started")
}
