//! The range of every integer in a structured shader, and how often each loop goes round.
//!
//! The shader is interpreted over intervals, with each call followed into its function. A vector or an aggregate has
//! one range for all its integers. The results hold as long as no integer wraps, and as long as three things stay
//! within a given *limit*: each integer from the host, each float of unknown range where it is converted to one, and
//! the trips of each loop that nothing else bounds.

mod floats;
mod interval;
mod operations;
mod repetition;
mod sharing;
mod state;
mod values;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_ir::{Effects, Flags, Function, Memory, Module, Op, Type, Value};

use self::floats::FloatUses;
pub use self::floats::{MAX_FLOAT_DEPTH, range as float_range};
pub use self::interval::Interval;
use self::state::{Fact, State};

/// How deeply loops and calls together may nest before the analysis gives up.
const MAX_DEPTH: u32 = 48;
/// The budget of steps: `BASE_STEPS` for any shader, and `STEPS_PER_VALUE` more for each of its instructions. Nested
/// loops and calls multiply the work, so it has to be capped.
const BASE_STEPS: usize = 8 << 20;
const STEPS_PER_VALUE: usize = 64;
/// Up to this many local variables, sharing their slots costs more than it saves.
const FEW_VARIABLES: usize = 64;

#[derive(Default)]
pub struct Ranges {
    ranges: Vec<Interval>,
    repeats: FxHashMap<Value, f64>,
}

impl Ranges {
    /// The ranges in `entry` and all that it calls, or `None` if finding them would take too long.
    pub fn compute(module: &Module, entry: Function, limit: u32) -> Option<Self> {
        let mut interpreter = Interpreter {
            module,
            limit: limit.into(),
            found: Self { ranges: vec![Interval::EMPTY; module.value_count()], ..Self::default() },
            is_recording: true,
            facts: vec![Fact::UNDEFINED; module.value_count()],
            constants: FxHashMap::default(),
            floats: FloatUses::of(module),
            slots: FxHashMap::default(),
            cleared: FxHashMap::default(),
            targets: FxHashMap::default(),
            identities: 0,
            steps_left: BASE_STEPS + STEPS_PER_VALUE * module.value_count(),
            depth: 0,
        };
        let state = interpreter.initial_state();
        interpreter.run_function(entry, state);
        (!interpreter.has_given_up()).then_some(interpreter.found)
    }

    /// The range of all that an instruction can give. It is empty if the instruction is never reached.
    pub fn of(&self, value: Value) -> Interval {
        self.ranges.get(value.as_u32() as usize).copied().unwrap_or(Interval::ANY)
    }

    /// How often control can get from the end of a loop back to its start, in one run of the loop, if that is bounded.
    pub fn repeats(&self, start: Value) -> Option<u32> {
        Some(self.repeats.get(&start).copied().unwrap_or(0.0))
            .filter(|&count| count < f64::from(u32::MAX))
            .map(|count| count as u32)
    }
}

/// Where a jump goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target {
    End(u32),
    Continuing(u32),
    Return,
}

/// An open construct other than a loop.
struct Open {
    marker: Value,
    /// The state that the remaining arms start from: that of an `If`'s false side, or that before a `Switch`.
    undecided: Option<State>,
}

struct Interpreter<'a> {
    module: &'a Module,
    limit: f64,
    found: Ranges,
    /// Whether ranges go into `found`. They do not during the trial trips of a loop.
    is_recording: bool,
    /// What is known of each value, as of the last time that it was computed.
    facts: Vec<Fact>,
    constants: FxHashMap<Value, Interval>,
    floats: FloatUses,
    /// The index of each variable in `State::variables`. A function's own variables are added when it is called.
    slots: FxHashMap<Value, usize>,
    /// The slots that go to another variable just before an instruction.
    cleared: FxHashMap<Value, SmallVec<[usize; 2]>>,
    /// For each target that lies ahead, the joined state of all the jumps to it so far.
    targets: FxHashMap<Target, State>,
    identities: u32,
    steps_left: usize,
    depth: u32,
}

impl Interpreter<'_> {
    fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    fn has_given_up(&self) -> bool {
        self.steps_left == 0
    }

    fn initial_state(&mut self) -> State {
        let (module, mut state) = (self.module, State::default());
        module.specialized.iter().for_each(|&value| self.compute(value, &mut state));
        for global in &module.globals {
            if matches!(module.memory(global.value), Memory::Local | Memory::Private) && self.is_tracked(global.ty) {
                let fact = global.initializer.map_or(Fact::UNDEFINED, |value| self.fact(value, &state));
                self.add_variable(&mut state, global.value, fact);
            }
        }
        state
    }

    fn add_variable(&mut self, state: &mut State, variable: Value, fact: Fact) {
        self.slots.insert(variable, state.variables.len());
        state.variables.push(fact);
    }

    fn join(&mut self, one: Option<State>, other: Option<State>) -> Option<State> {
        let (mut one, other) = match (one, other) {
            (Some(one), Some(other)) => (one, other),
            (one, other) => return one.or(other),
        };
        self.spend(one.variables.len());
        one.join(&other, || self.fresh(Interval::EMPTY).identity);
        Some(one)
    }

    fn jump(&mut self, state: Option<State>, target: Target) {
        let waiting = self.targets.remove(&target);
        let all = self.join(waiting, state);
        self.targets.extend(all.map(|all| (target, all)));
    }

    fn arrive(&mut self, state: Option<State>, target: Target) -> Option<State> {
        let waiting = self.targets.remove(&target);
        self.join(state, waiting)
    }

    /// Interprets a function whose parameters are already defined. Gives the state at its end, in which the last
    /// variable is its result.
    fn run_function(&mut self, function: Function, mut state: State) -> Option<State> {
        let (module, first) = (self.module, state.variables.len());
        let body = &module.functions[function].body;
        self.spend(body.len());
        let locals = body.iter().flat_map(|&inst| module.args(inst)).filter(|&&arg| module.op(arg) == Op::Local);
        let mut own = Vec::new();
        for &local in locals {
            if !self.slots.contains_key(&local) && self.is_tracked(module.pointee(local)) {
                self.add_variable(&mut state, local, Fact::UNDEFINED);
                own.push(local);
            }
        }
        let starts = if own.len() > FEW_VARIABLES { self.share_slots(body, &own, &mut state) } else { Vec::new() };
        let own_slots = first..state.variables.len();
        state.variables.push(Fact::UNDEFINED);
        let outer = std::mem::take(&mut self.targets);
        let end = self.run(body, Some(state));
        let mut end = self.arrive(end, Target::Return);
        self.targets = outer;
        own.iter().for_each(|local| _ = self.slots.remove(local));
        starts.iter().for_each(|start| _ = self.cleared.remove(start));
        end.iter_mut().for_each(|end| _ = end.variables.drain(own_slots.clone()));
        end
    }

    /// Moves `variables`, which are the last of `state`, into fewer slots. Gives the keys that it adds to `cleared`.
    #[cold]
    fn share_slots(&mut self, body: &[Value], variables: &[Value], state: &mut State) -> Vec<Value> {
        let first = state.variables.len() - variables.len();
        let (stays, count) = sharing::share_slots(self.module, body, variables);
        state.variables.truncate(first + count);
        for stay in &stays {
            self.slots.insert(stay.variable, first + stay.slot);
            self.cleared.entry(stay.start).or_default().push(first + stay.slot);
        }
        stays.iter().map(|stay| stay.start).collect()
    }

    fn call(&mut self, call: Value, mut state: State) -> Option<State> {
        let (module, first) = (self.module, state.variables.len());
        let pairs =
            || module.functions[module.callee(call)].parameters.iter().copied().zip(module.args(call).iter().copied());
        for (parameter, arg) in pairs() {
            if !module.is_pointer(parameter) {
                let fact = self.fact(arg, &state);
                self.define(parameter, fact);
            } else if let Some(&slot) = self.slots.get(&module.root(arg)) {
                let whole = state.variables[slot];
                let part = Fact { drift: whole.drift, ..self.fresh(whole.range) };
                let is_boolean_part = module.pointee(arg).is_bool() && arg != module.root(arg);
                let fact = if is_boolean_part { self.fresh(Interval::BOOLEAN) } else { part };
                self.add_variable(&mut state, parameter, fact);
            }
        }
        let mut end = self.run_function(module.callee(call), state);
        for (parameter, arg) in pairs() {
            if let (Some(slot), Some(end)) = (self.slots.remove(&parameter), &mut end)
                && module.has(parameter, Flags::COPY_OUT)
            {
                self.store(arg, end.variables[slot], end);
            }
        }
        let mut end = end?;
        self.define(call, end.variables.pop()?);
        end.variables.truncate(first);
        Some(end)
    }

    fn store(&mut self, pointer: Value, fact: Fact, state: &mut State) {
        let (root, ty) = (self.module.root(pointer), self.module.pointee(pointer));
        match self.slots.get(&root) {
            Some(&slot) if pointer == root => state.variables[slot] = fact,
            Some(&slot) if self.is_tracked(ty) && ty != Type::BOOL => {
                state.variables[slot] = self.either(state.variables[slot], fact);
            }
            _ => {}
        }
    }

    fn define(&mut self, value: Value, fact: Fact) {
        let index = value.as_u32() as usize;
        self.facts[index] = fact;
        if self.is_recording {
            self.found.ranges[index] = self.found.ranges[index].hull(fact.range);
        }
    }

    /// Interprets an instruction that is neither a call nor control flow.
    fn compute(&mut self, inst: Value, state: &mut State) {
        let (module, op, args) = (self.module, self.module.op(inst), self.module.args(inst));
        if self.is_recording {
            for &constant in args.iter().filter(|&&arg| module.op(arg).is_constant()) {
                self.found.ranges[constant.as_u32() as usize] = self.constant(constant);
            }
        }
        match op {
            Op::Store => {
                let fact = self.fact(args[1], state);
                self.store(args[0], fact, state);
            }
            Op::StoreLanes if let Some(&slot) = self.slots.get(&module.root(args[0])) => {
                let lanes = self.fact(args[1], state);
                state.variables[slot] = self.either(state.variables[slot], lanes);
            }
            _ if op.has(Effects::OUTPUTS) => {
                for &pointer in args.iter().filter(|&&arg| module.is_pointer(arg)) {
                    let fact = self.fresh(self.given(module.pointee(pointer)));
                    self.store(pointer, fact, state);
                }
            }
            _ => {}
        }
        if self.is_tracked(module.ty(inst)) {
            let fact = self.evaluate(inst, state);
            self.define(inst, fact);
        }
    }

    /// Interprets one trip of the loop `code`. Gives the state at the end of the trip, and the state after the loop.
    fn trip(&mut self, code: &[Value], start: State) -> (Option<State>, Option<State>) {
        let label = self.module.literal(code[0], 0);
        let mut depth = 0;
        let continuing = code.iter().position(|&inst| {
            depth += self.nesting(inst);
            depth == 1 && self.module.op(inst) == Op::Continuing
        });
        let end = code.len() - 1;
        let state = self.run(&code[1..continuing.unwrap_or(end)], Some(start));
        let state = self.arrive(state, Target::Continuing(label));
        let state = self.run(&code[continuing.map_or(end, |marker| marker + 1)..end], state);
        (state, self.arrive(None, Target::End(label)))
    }

    fn nesting(&self, inst: Value) -> i32 {
        i32::from(self.module.op(inst).opens_construct()) - i32::from(self.module.op(inst) == Op::End)
    }

    /// Interprets `code`, which holds only whole constructs, and gives the state at its end. A state of `None` means
    /// that control does not get there.
    fn run(&mut self, code: &[Value], mut state: Option<State>) -> Option<State> {
        self.depth += 1;
        self.spend(if self.depth > MAX_DEPTH { usize::MAX } else { code.len() });
        let (mut open, mut position) = (Vec::new(), 0);
        while let Some(&inst) = code.get(position).filter(|_| !self.has_given_up()) {
            if let (Some(slots), Some(state)) = (self.cleared.get(&inst), &mut state) {
                slots.iter().for_each(|&slot| state.variables[slot] = Fact::UNDEFINED);
            }
            match self.module.op(inst) {
                Op::Loop => {
                    let mut depth = 0;
                    let length = code[position..].iter().position(|&inst| {
                        depth += self.nesting(inst);
                        depth == 0
                    });
                    let whole = &code[position..=position + length.unwrap_or(0)];
                    state = state.and_then(|entry| {
                        let start = self.settle_loop(whole, entry);
                        self.trip(whole, start).1
                    });
                    position += whole.len() - 1;
                }
                Op::Call => state = state.and_then(|state| self.call(inst, state)),
                op if op.has(Effects::CONTROL) => state = self.control(inst, state, &mut open),
                _ => state.iter_mut().for_each(|state| self.compute(inst, state)),
            }
            position += 1;
        }
        self.depth -= 1;
        state.filter(|_| !self.has_given_up())
    }

    fn control(&mut self, inst: Value, mut state: Option<State>, open: &mut Vec<Open>) -> Option<State> {
        let (module, args) = (self.module, self.module.args(inst));
        let label = |inst| module.literal(inst, 0);
        match module.op(inst) {
            Op::If => {
                open.push(Open { marker: inst, undecided: self.assume(state.clone(), args[0], false) });
                return self.assume(state, args[0], true);
            }
            Op::Else => {
                let construct = open.last_mut()?;
                self.jump(state, Target::End(label(construct.marker)));
                return construct.undecided.take();
            }
            Op::Switch => open.push(Open { marker: inst, undecided: state }),
            Op::Case => {
                let Open { marker, undecided } = open.last()?;
                let labels = args.iter().fold(Interval::EMPTY, |all, &constant| all.hull(self.constant(constant)));
                let matching = if label(inst) == 0 { labels } else { Interval::ANY };
                let mut chosen = undecided.clone();
                let is_possible =
                    chosen.as_mut().and_then(|chosen| self.narrow(chosen, module.arg(*marker, 0), matching));
                return self.join(state, is_possible.and(chosen));
            }
            Op::Once => {
                open.push(Open { marker: inst, undecided: None });
                return state;
            }
            Op::End => {
                // Control is taken to be able to skip every case, even with a default. That only widens the ranges.
                let Open { marker, undecided } = open.pop()?;
                let state = self.join(state, undecided);
                return self.arrive(state, Target::End(label(marker)));
            }
            Op::While => {
                let ending = self.assume(state.clone(), args[0], false);
                self.jump(ending, Target::End(label(inst)));
                return self.assume(state, args[0], true);
            }
            Op::Exit => self.jump(state, Target::End(label(inst))),
            Op::Continue => self.jump(state, Target::Continuing(label(inst))),
            Op::Return | Op::ReturnValue => {
                if let (Some(state), Some(&result)) = (&mut state, args.first()) {
                    let fact = self.fact(result, state);
                    *state.variables.last_mut()? = fact;
                }
                self.jump(state, Target::Return);
            }
            // A discard ends the path: what the fragment goes on to compute does not matter.
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests;
