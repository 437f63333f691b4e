//! Where a function loads and stores each of its local variables, and which of those accesses can reach each other.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use spvx_ir::{Effects, Flags, Function, Module, Name, Op, Traits, Value};

/// How many stores, and how many levels of nesting, one question may look at. This keeps the passes linear.
const MAX_SEARCH: usize = 32;

/// Whether a producer made `variable` up, so that no reader would miss it.
pub(super) fn is_temporary(module: &Module, variable: Value) -> bool {
    module.op(variable) == Op::Local && (module[variable].name == Name::NONE || module.has(variable, Flags::TEMPORARY))
}

/// Whether a variable holds only numbers, alone or in arrays and structs.
pub(super) fn is_plain(module: &Module, variable: Value) -> bool {
    let unusual = Traits::REFERENCE | Traits::COOPERATIVE | Traits::VERBATIM | Traits::SPECIALIZED;
    !module.types.traits(module.pointee(variable)).intersects(unusual)
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub inst: Value,
    pub position: u32,
    /// The number of its run of straight code.
    pub stretch: u32,
    arm: u32,
    /// Whether it names the variable itself, rather than a part.
    pub is_whole: bool,
}

#[derive(Default)]
pub(super) struct Variable {
    pub loads: SmallVec<[Access; 2]>,
    pub stores: SmallVec<[Access; 2]>,
    /// Whether it holds more than numbers, or something other than a plain load or store uses it.
    escapes: bool,
}

/// The accesses in `list` from position `start` up to `end`.
pub(super) fn between(list: &[Access], start: u32, end: u32) -> &[Access] {
    let rest = &list[list.partition_point(|access| access.position < start)..];
    &rest[..rest.partition_point(|access| access.position < end)]
}

#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub op: Op,
    pub start: u32,
    /// The position of `Continuing`, or else of `End`.
    pub continuing: u32,
    pub end: u32,
    /// The arm that it stands in.
    arm: u32,
    depth: u32,
    /// The index of the loop that it is or that is nearest around it, or else 0.
    innermost_loop: u32,
    has_continue: bool,
}

impl Construct {
    pub fn holds(&self, position: u32) -> bool {
        self.start <= position && position < self.end
    }
}

/// A part of a construct that is entered only at its start.
#[derive(Clone, Copy)]
struct Arm {
    start: u32,
    end: u32,
    construct: u32,
}

/// A run of straight code.
#[derive(Clone, Copy)]
struct Stretch {
    start: u32,
    arm: u32,
    /// How many jumps come before it.
    jumps: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Jump {
    pub op: Op,
    pub position: u32,
    stretch: u32,
    target: u32,
}

/// The accesses of one function at a time. Its memory serves for the next.
#[derive(Default)]
pub(super) struct Accesses {
    /// In the order of their first uses.
    variables: Vec<(Value, Variable)>,
    /// For each of `variables`, one more than its index there.
    places: SecondaryMap<Value, u32>,
    /// The first construct and the first arm stand for the whole function.
    constructs: Vec<Construct>,
    arms: Vec<Arm>,
    jumps: Vec<Jump>,
    stretches: Vec<Stretch>,
}

impl Accesses {
    pub fn find(&mut self, module: &Module, function: Function) -> &mut Self {
        let whole = Construct {
            op: Op::Once,
            start: 0,
            continuing: u32::MAX,
            end: u32::MAX,
            arm: 0,
            depth: 0,
            innermost_loop: 0,
            has_continue: false,
        };
        self.clear(module);
        self.constructs.push(whole);
        self.arms.push(Arm { start: 0, end: u32::MAX, construct: 0 });
        self.stretches.push(Stretch { start: 0, arm: 0, jumps: 0 });
        let (mut arm, mut stretch, mut open) = (0, 0, SmallVec::new());
        for (position, &inst) in (0..).zip(&module.functions[function].body) {
            match module.op(inst) {
                op @ (Op::Load | Op::Store) => {
                    let (pointer, root) = (module.arg(inst, 0), module.root(module.arg(inst, 0)));
                    if module.op(root) == Op::Local {
                        let variable = self.entry(module, root);
                        variable.escapes |= module.has(inst, Flags::VOLATILE);
                        let list = if op == Op::Load { &mut variable.loads } else { &mut variable.stores };
                        list.push(Access { inst, position, stretch, arm, is_whole: pointer == root });
                    }
                }
                op if op == Op::AccessChain || op.is_arithmetic() => {}
                op if op.has(Effects::CONTROL) => {
                    arm = self.note_control(module, inst, (position, stretch), arm, &mut open);
                    stretch += 1;
                    self.stretches.push(Stretch { start: position + 1, arm, jumps: self.jumps.len() as u32 });
                }
                _ => {
                    let roots = module.args(inst).iter().map(|&arg| module.root(arg));
                    for root in roots.filter(|&root| module.op(root) == Op::Local) {
                        self.entry(module, root).escapes = true;
                    }
                }
            }
        }
        self
    }

    fn clear(&mut self, module: &Module) {
        if self.constructs.is_empty() {
            self.places.resize(module.value_count());
            self.variables.reserve(16);
            self.stretches.reserve(32);
        }
        self.variables.drain(..).for_each(|(variable, _)| self.places[variable] = 0);
        self.constructs.clear();
        self.arms.clear();
        self.jumps.clear();
        self.stretches.clear();
    }

    #[inline]
    fn entry(&mut self, module: &Module, variable: Value) -> &mut Variable {
        let place = &mut self.places[variable];
        if *place == 0 {
            self.variables.push((variable, Variable { escapes: !is_plain(module, variable), ..Variable::default() }));
            *place = self.variables.len() as u32;
        }
        &mut self.variables[*place as usize - 1].1
    }

    /// The variables that hold only numbers, and that only plain loads and stores use.
    pub fn variables(&self) -> impl Iterator<Item = (Value, &Variable)> {
        self.variables.iter().filter(|(_, own)| !own.escapes).map(|(variable, own)| (*variable, own))
    }

    /// The accesses of one of [`Self::variables`].
    pub fn of(&self, variable: Value) -> Option<&Variable> {
        let (_, own) = &self.variables[self.places[variable].checked_sub(1)? as usize];
        (!own.escapes).then_some(own)
    }

    /// Makes the accesses of `source` those of `target`, and forgets the store at `copy`.
    pub fn join(&mut self, source: Value, target: Value, copy: Access) {
        let from = std::mem::take(&mut self.variables[self.places[source] as usize - 1].1);
        let to = &mut self.variables[self.places[target] as usize - 1].1;
        to.stores.retain(|store| store.inst != copy.inst);
        for (list, mut more) in [(&mut to.loads, from.loads), (&mut to.stores, from.stores)] {
            if more.len() > list.len() {
                std::mem::swap(list, &mut more);
            }
            for access in more {
                list.insert(list.partition_point(|own| own.position < access.position), access);
            }
        }
    }

    /// Gives the arm that the code after `inst` is in. `open` has the label and the index of each open construct.
    fn note_control(
        &mut self,
        module: &Module,
        inst: Value,
        (position, stretch): (u32, u32),
        arm: u32,
        open: &mut SmallVec<[(u32, u32); 16]>,
    ) -> u32 {
        let (op, mut construct) = (module.op(inst), self.arms[arm as usize].construct);
        let own = &mut self.constructs[construct as usize];
        match op {
            _ if op.opens_construct() => {
                let Construct { depth, innermost_loop, .. } = *own;
                construct = self.constructs.len() as u32;
                self.constructs.push(Construct {
                    op,
                    start: position,
                    continuing: u32::MAX,
                    end: u32::MAX,
                    arm,
                    depth: depth + 1,
                    innermost_loop: if op == Op::Loop { construct } else { innermost_loop },
                    has_continue: false,
                });
                open.push((module.literal(inst, 0), construct));
            }
            Op::End => {
                (own.continuing, own.end, self.arms[arm as usize].end) =
                    (own.continuing.min(position), position, position);
                open.pop();
                return own.arm;
            }
            // Without a `continue`, the continuing section is just the end of the body.
            Op::Continuing if !own.has_continue => {
                own.continuing = position;
                return arm;
            }
            Op::Else | Op::Case | Op::Continuing => {
                own.continuing = position;
                self.arms[arm as usize].end = position;
            }
            _ => {
                let is_local = matches!(op, Op::Exit | Op::Continue | Op::While);
                let target = open.iter().rfind(|&&(label, _)| is_local && label == module.literal(inst, 0));
                let target = target.map_or(0, |&(_, index)| index);
                self.constructs[target as usize].has_continue |= op == Op::Continue;
                self.jumps.push(Jump { op, position, stretch, target });
                return arm;
            }
        }
        self.arms.push(Arm { start: position, end: u32::MAX, construct });
        self.arms.len() as u32 - 1
    }

    /// Any instruction as an access, so that the questions below can be asked of it.
    pub fn at(&self, inst: Value, position: u32) -> Access {
        let stretch = self.stretches.partition_point(|own| own.start <= position) - 1;
        Access { inst, position, stretch: stretch as u32, arm: self.stretches[stretch].arm, is_whole: true }
    }

    /// The start and the end of the outermost loop around `access` that does not hold `position`. Without such a loop,
    /// the span is empty, and lies at the access.
    pub fn loop_apart_from(&self, access: Access, position: u32) -> (u32, u32) {
        let nearest = &self.constructs[self.arms[access.arm as usize].construct as usize];
        if nearest.depth as usize >= MAX_SEARCH {
            return (0, u32::MAX);
        }
        let as_loop = |index: u32| (index != 0).then(|| &self.constructs[index as usize]);
        let outer = |inner: &&Construct| {
            as_loop(self.constructs[self.arms[inner.arm as usize].construct as usize].innermost_loop)
        };
        let loops = std::iter::successors(as_loop(nearest.innermost_loop), outer);
        let outermost = loops.take_while(|own| !own.holds(position)).last();
        outermost.map_or((access.position, access.position), |own| (own.start, own.end))
    }

    pub fn outermost_loop(&self, access: Access) -> (u32, u32) {
        self.loop_apart_from(access, u32::MAX)
    }

    pub fn is_in_loop(&self, access: Access) -> bool {
        self.outermost_loop(access).0 != access.position
    }

    /// The first position from which control surely comes to `access`, unless it takes a jump on the way.
    pub fn start_of_way_to(&self, access: Access) -> u32 {
        let arm = self.arms[access.arm as usize];
        let construct = self.constructs[arm.construct as usize];
        if construct.op == Op::Loop { construct.start } else { arm.start }
    }

    pub fn jumps_between(&self, start: u32, end: u32) -> Option<&[Jump]> {
        let rest = &self.jumps[self.jumps.partition_point(|jump| jump.position < start)..];
        Some(&rest[..rest.partition_point(|jump| jump.position < end)]).filter(|found| found.len() <= MAX_SEARCH)
    }

    pub fn target(&self, jump: Jump) -> &Construct {
        &self.constructs[jump.target as usize]
    }

    /// Whether `jump` goes past `position`, which comes after it.
    pub fn skips(&self, jump: Jump, position: u32) -> bool {
        position < if jump.op == Op::Continue { self.target(jump).continuing } else { self.target(jump).end }
    }

    /// Whether control can go from `store` on to `later` without going round a loop.
    pub fn may_reach(&self, store: Access, later: Access) -> bool {
        let next = self.jumps.get(self.stretches[store.stretch as usize].jumps as usize);
        if next.filter(|jump| jump.stretch == store.stretch).is_some_and(|&jump| {
            jump.op != Op::While && jump.position < later.position && self.skips(jump, later.position)
        }) {
            return false;
        }
        let mut arm = self.arms[store.arm as usize];
        for _ in 0..MAX_SEARCH {
            let construct = self.constructs[arm.construct as usize];
            if construct.holds(later.position) {
                return construct.op != Op::If || later.position < arm.end;
            }
            arm = self.arms[construct.arm as usize];
        }
        true
    }

    /// The last of `stores` before `load` that may reach it.
    pub fn last_store(&self, stores: &[Access], load: Access) -> Option<Access> {
        between(stores, 0, load.position)
            .iter()
            .rev()
            .take(MAX_SEARCH)
            .copied()
            .find(|&store| self.may_reach(store, load))
    }

    /// Whether every path to `later` passes `earlier`, and meets none of `stores` after that.
    pub fn is_unchanged(&self, stores: &[Access], earlier: Access, later: Access) -> bool {
        let passed = between(stores, earlier.position + 1, later.position);
        let is_spared_by_loops = || {
            let (start, end) = self.loop_apart_from(later, earlier.position);
            between(stores, start, end).is_empty()
        };
        (earlier.position..self.arms[earlier.arm as usize].end).contains(&later.position)
            && passed.len() <= MAX_SEARCH
            && !passed.iter().any(|&store| self.may_reach(store, later))
            && (earlier.arm == later.arm || is_spared_by_loops())
    }
}
