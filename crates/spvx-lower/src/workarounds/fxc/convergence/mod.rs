//! FXC rejects a barrier that it cannot prove every invocation to reach (X3663, X4026). So every invocation is led
//! through each construct that has a barrier, and one that should not be there is *inactive*: its variable `skip` holds
//! the number of the place where it joins in again, and it passes by all else. A loop whose condition varies goes on
//! while any invocation is active in it, which a vote through workgroup memory tells. Test: `barriers-in-varying-flow.comp`.
//!
//! ```text
//! before:  if (id >= count) return;  for (i < n) { tile[id] = x;  barrier(); }
//! after:   if (id >= count) skip = 1;  for (i < n) { if (skip == 0) tile[id] = x;  barrier(); }
//! ```

mod plan;

use rustc_hash::FxHashSet;
use spirv::StorageClass;
use spvx_analysis::dependence::{Affected, Dependence};
use spvx_analysis::uniformity::waits_for_workgroup;
use spvx_ir::{Op, Result, Stage, Type, Value};

use self::plan::{Plan, Role};
use crate::rewrite::Cursor;
use crate::target::Workarounds;

/// The value of `skip` in an invocation that has returned.
const RETURNED: u32 = 1;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_VARYING_BARRIERS) || c.entry.stage != Stage::Compute || !c.ops.contains(Op::Barrier) {
        return Ok(());
    }
    if varying_at_a_barrier(c)?.is_none() {
        return Ok(());
    }
    c.inline_functions_with(|c, inst| waits_for_workgroup(c, inst))?;
    let Some(varying) = varying_at_a_barrier(c)? else { return Ok(()) };
    let body = c.module.functions[c.entry.function].body.clone();
    let plan = plan::make(c, &body, &varying);
    let skip = c.temporary(Type::UINT);
    c[skip].name = c.add_name("skip");
    let mut writer = Writer {
        body: &body,
        plan,
        skip,
        ballot: None,
        open: Vec::new(),
        places: RETURNED,
        is_guarded: false,
        has_returned: false,
    };
    c.module.functions[c.entry.function].body = c.aside(|c| writer.write(c))?;
    c.prologue(|c| {
        for variable in [skip].into_iter().chain(writer.ballot.into_iter().flatten()) {
            let zero = c.uint(0);
            c.store(variable, zero);
        }
        writer.ballot.inspect(|_| c.wait_for_workgroup());
        Ok(())
    })?;
    c.summarize_calls()
}

/// What varies, if that decides whether some barrier is reached.
fn varying_at_a_barrier(c: &mut Cursor<'_>) -> Result<Option<Affected>> {
    c.summarize_calls()?;
    let varying = plan::varying(c, &Dependence::compute(c, &c.calls), &FxHashSet::default());
    Ok(c.instructions().any(|inst| waits_for_workgroup(c, inst) && varying.contains(inst)).then_some(varying))
}

/// An open construct that is not inside a piece.
struct Region {
    marker: Value,
    is_flattened: bool,
    /// The value of `skip` that leads to its end. The next values lead to its `Else`, its `Continuing` or its cases.
    end: u32,
    /// Which of those values have been given to `skip`.
    targets: FxHashSet<u32>,
    /// How many of its dividers have been passed.
    arms: u32,
    needs_vote: bool,
}

struct Writer<'a> {
    body: &'a [Value],
    plan: Plan,
    skip: Value,
    /// The number of the latest vote, and the workgroup variable to which the active invocations write it.
    ballot: Option<[Value; 2]>,
    open: Vec<Region>,
    /// The highest value of `skip` that has a meaning so far.
    places: u32,
    /// Whether an `if (skip == 0)` is open.
    is_guarded: bool,
    /// Whether an invocation may have returned since the last test that some are left.
    has_returned: bool,
}

impl Writer<'_> {
    fn write(&mut self, c: &mut Cursor<'_>) -> Result<()> {
        for (position, &inst) in self.body.iter().enumerate() {
            let Some(&role) = self.plan.roles.get(&position) else { continue };
            c.origin = c[inst].offset;
            self.guard(c, matches!(role, Role::Piece { is_guarded: true, .. }));
            match (role, c.op(inst)) {
                (Role::Piece { end, .. }, _) => self.piece(c, position, end),
                (_, op) if op.opens_construct() => self.begin(c, position, role == Role::Flattened),
                (_, Op::Else | Op::Case | Op::Continuing) => self.divide(c, inst),
                (_, Op::End) => self.end(c),
                (_, Op::Barrier) => self.vote_if_needed(c, Some(inst)),
                _ => c.out.push(inst),
            }
        }
        self.guard(c, false);
        c.check_growth()
    }

    fn guard(&mut self, c: &mut Cursor<'_>, is_wanted: bool) {
        match (std::mem::replace(&mut self.is_guarded, is_wanted), is_wanted) {
            (true, false) => c.mark(Op::End),
            (false, true) => {
                let is_active = self.skip_is(c, 0);
                c.open(Op::If, &[is_active]);
            }
            _ => {}
        }
    }

    fn skip_is(&self, c: &mut Cursor<'_>, place: u32) -> Value {
        let skip = c.load(self.skip);
        c.compare(Op::IEqual, skip, i64::from(place))
    }

    fn go_to(&self, c: &mut Cursor<'_>, place: u32) {
        let place = c.uint(place);
        c.store(self.skip, place);
    }

    /// Makes the invocations whose `skip` is `from` go to `to`.
    fn redirect(&self, c: &mut Cursor<'_>, from: u32, to: u32) {
        let is_there = self.skip_is(c, from);
        c.when(is_there, |c| self.go_to(c, to));
    }

    fn piece(&mut self, c: &mut Cursor<'_>, start: usize, end: usize) {
        let jumps: Vec<usize> = (start..=end).filter(|position| self.plan.deferred.contains(position)).collect();
        // A jump with more of the piece after it has to leave the piece.
        let is_last = |&jump: &usize| jump == end || (jump + 1 == end && c.op(self.body[start]) == Op::If);
        let wrapper = (!jumps.iter().all(is_last)).then(|| c.open(Op::Once, &[]));
        for (position, &inst) in (start..).zip(&self.body[start..=end]) {
            if !self.plan.deferred.contains(&position) {
                c.out.push(inst);
                continue;
            }
            let place = self.destination(c, inst);
            let jump = |c: &mut Cursor<'_>| {
                self.go_to(c, place);
                wrapper.map(|label| c.statement(Op::Exit, &[], &[label]));
            };
            if c.op(inst) == Op::While {
                let ends = c.not(c.arg(inst, 0));
                c.when(ends, jump);
            } else {
                jump(c);
            }
        }
        wrapper.inspect(|_| c.mark(Op::End));
        if !jumps.is_empty() {
            self.guard(c, false);
        }
    }

    fn destination(&mut self, c: &Cursor<'_>, jump: Value) -> u32 {
        let is_target = |region: &&mut Region| c.literals(region.marker).first() == c.literals(jump).first();
        let Some(region) = self.open.iter_mut().rfind(is_target) else {
            self.has_returned = true;
            return RETURNED;
        };
        let place = region.end + u32::from(c.op(jump) == Op::Continue);
        region.targets.insert(place);
        place
    }

    fn begin(&mut self, c: &mut Cursor<'_>, position: usize, is_flattened: bool) {
        let (marker, end) = (self.body[position], self.places + 1);
        let op = c.op(marker);
        if self.plan.waiting.contains(&c.literal(marker, 0)) {
            self.vote_if_needed(c, None);
        }
        // A uniform loop may rely on the `return` before it to keep out a workgroup for which it would never end.
        if op == Op::Loop && !is_flattened && self.has_returned {
            let is_active = self.skip_is(c, 0);
            let is_any_left = self.vote(c, is_active, None);
            let is_over = c.not(is_any_left);
            c.when(is_over, |c| c.mark(Op::Return));
            self.has_returned = !self.open.is_empty();
        }
        let cases = self.cases(c, position);
        self.places = end + 1 + cases.len() as u32;
        let mut targets = FxHashSet::default();
        match op {
            _ if !is_flattened || op == Op::Loop => c.out.push(marker),
            Op::If | Op::Switch => {
                self.guard(c, true);
                if op == Op::If {
                    let fails = c.not(c.arg(marker, 0));
                    c.when(fails, |c| self.go_to(c, end + 1));
                } else {
                    self.choose_case(c, c.arg(marker, 0), &cases, end);
                }
                self.guard(c, false);
                targets.extend(end + u32::from(op == Op::If)..=self.places);
            }
            _ => {}
        }
        self.open.push(Region {
            marker,
            is_flattened,
            end,
            targets,
            arms: 0,
            needs_vote: is_flattened && op == Op::Loop,
        });
    }

    /// The `Case` markers of the switch at `position`.
    fn cases(&self, c: &Cursor<'_>, position: usize) -> Vec<Value> {
        let mut depth = 0;
        let inside = self.body[position..].iter().map_while(|&inst| {
            depth += i32::from(c.op(inst).opens_construct()) - i32::from(c.op(inst) == Op::End);
            (depth > 0 && c.op(self.body[position]) == Op::Switch).then_some((inst, depth))
        });
        inside.filter(|&(inst, depth)| depth == 1 && c.op(inst) == Op::Case).map(|(case, _)| case).collect()
    }

    fn choose_case(&self, c: &mut Cursor<'_>, selector: Value, cases: &[Value], end: u32) {
        let default = cases.iter().position(|&case| c.literal(case, 0) != 0);
        self.go_to(c, default.map_or(end, |position| end + 1 + position as u32));
        for (place, &case) in (end + 1..).zip(cases) {
            for constant in c.args(case).to_vec() {
                let matches = c.compare(Op::IEqual, selector, constant);
                c.when(matches, |c| self.go_to(c, place));
            }
        }
    }

    fn divide(&mut self, c: &mut Cursor<'_>, divider: Value) {
        let mut region = self.open.pop().expect("a divider stands in a construct");
        self.end_case(c, &region);
        region.arms += 1;
        let place = region.end + region.arms;
        if !region.is_flattened {
            c.out.push(divider);
        } else if c.op(divider) == Op::Else {
            self.redirect(c, 0, region.end);
            region.targets.insert(region.end);
        }
        if region.targets.remove(&place) {
            self.redirect(c, place, 0);
        }
        self.open.push(region);
    }

    /// Ends a case of a uniform switch, whose own `break` may have been deferred.
    fn end_case(&self, c: &mut Cursor<'_>, region: &Region) {
        let is_open = c.out.last().is_some_and(|&last| !c.op(last).is_jump());
        if c.op(region.marker) == Op::Switch && !region.is_flattened && region.arms > 0 && is_open {
            c.statement(Op::Exit, &[], &[c.literal(region.marker, 0)]);
        }
    }

    fn end(&mut self, c: &mut Cursor<'_>) {
        let region = self.open.pop().expect("an end closes a construct");
        self.end_case(c, &region);
        if region.targets.contains(&(region.end + 1)) {
            self.redirect(c, region.end + 1, 0);
        }
        if !region.is_flattened || c.op(region.marker) == Op::Loop {
            c.mark(Op::End);
        }
        if region.targets.contains(&region.end) {
            self.redirect(c, region.end, 0);
        }
    }

    /// Leaves a flattened loop, before its first barrier, if no invocation is active in it. Then emits `barrier`.
    fn vote_if_needed(&mut self, c: &mut Cursor<'_>, barrier: Option<Value>) {
        let Some(region) = self.open.last_mut().filter(|region| region.needs_vote) else {
            return c.out.extend(barrier);
        };
        region.needs_vote = false;
        let (label, continuing) = (c.literal(region.marker, 0), region.targets.get(&(region.end + 1)).copied());
        let mut is_active = self.skip_is(c, 0);
        if let Some(place) = continuing {
            let continues = self.skip_is(c, place);
            is_active = c.binary(Op::LogicalOr, is_active, continues);
        }
        let goes_on = self.vote(c, is_active, barrier);
        c.statement(Op::While, &[goes_on], &[label]);
    }

    /// Whether `holds` is true in any invocation. The vote ends with a barrier, for which `barrier` can serve.
    fn vote(&mut self, c: &mut Cursor<'_>, holds: Value, barrier: Option<Value>) -> Value {
        let [counter, shared] = *self.ballot.get_or_insert_with(|| {
            let counter = c.temporary(Type::UINT);
            c[counter].name = c.add_name("votes");
            [counter, c.new_variable("last_yes", StorageClass::Workgroup, Type::UINT)]
        });
        let earlier = c.load(counter);
        let number = c.binary(Op::IAdd, earlier, 1);
        c.store(counter, number);
        c.when(holds, |c| c.store(shared, number));
        c.wait_for_workgroup();
        let last = c.load(shared);
        let any = c.compare(Op::IEqual, last, number);
        let orders_memory =
            |&barrier: &Value| c.literal(barrier, 2) & spirv::MemorySemantics::WORKGROUP_MEMORY.bits() != 0;
        if !barrier.iter().any(orders_memory) {
            c.wait_for_workgroup();
        }
        c.out.extend(barrier);
        any
    }
}
