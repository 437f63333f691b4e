//! The functions that an entry point reaches, and what calling each one can do. Each is summarised once.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use spvx_ir::{Effects, Error, Flags, Function, Memory, Merge, Module, Op, Result, Value};

use crate::Table;

bitflags::bitflags! {
    /// What an instruction, or a function with all that it calls, can do besides giving a result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Behaviour: u16 {
        const READS_PRIVATE = 1 << 0;
        const READS_SHARED = 1 << 1;
        const WRITES_PRIVATE = 1 << 2;
        /// Writes shared memory, or orders accesses to it.
        const WRITES_SHARED = 1 << 3;
        const WRITES_ARGUMENTS = 1 << 4;
        /// Depends on which neighbouring lanes are active.
        const LANES = 1 << 5;
        const DERIVATIVES = 1 << 6;
        const KILLS = 1 << 7;
        const DEMOTES = 1 << 8;
        const LOOPS = 1 << 9;

        const ACCESSES = Self::READS_PRIVATE.bits() | Self::READS_SHARED.bits() | Self::WRITES_PRIVATE.bits()
            | Self::WRITES_SHARED.bits();
        const SIDE_EFFECTS = Self::WRITES_PRIVATE.bits() | Self::WRITES_SHARED.bits() | Self::WRITES_ARGUMENTS.bits()
            | Self::KILLS.bits() | Self::DEMOTES.bits();
    }
}

impl Behaviour {
    pub fn is_pure(self) -> bool {
        !self.intersects(Self::SIDE_EFFECTS)
    }
}

/// The order of [`CallGraph::compute`] for a module as it was decoded. It takes no time for the functions that are not
/// reached, which matters where there are many entry points.
pub fn reached(module: &Module, entry: Function) -> Vec<Function> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::from_iter([entry]));
    let mut stack = vec![(entry, module.uncommon(entry).iter())];
    while let Some((function, code)) = stack.last_mut() {
        let mut callees = code.filter(|&&inst| module.op(inst) == Op::Call).map(|&call| module.callee(call));
        match callees.find(|&callee| seen.insert(callee)) {
            Some(callee) => stack.push((callee, module.uncommon(callee).iter())),
            None => {
                order.push(*function);
                stack.pop();
            }
        }
    }
    order
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unseen,
    Open,
    Done,
}

#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    order: SmallVec<[Function; 4]>,
    /// The behaviour of each function, by its number. A function that lowering has added since may have no entry.
    behaviours: SmallVec<[Behaviour; 8]>,
}

impl CallGraph {
    pub fn compute(module: &Module, entry: Function) -> Result<Self> {
        Self::of_roots(module, [entry].into_iter())
    }

    /// Like `compute`, but quicker, and only for a module as it was decoded. It assumes that the entry point reads and
    /// writes all memory, so as to skip the entry function's loads and stores.
    pub fn of_entry(module: &Module, entry: Function) -> Result<Self> {
        Self::summarize(module, [entry].into_iter(), Some(entry))
    }

    /// The graph of all the functions that any of `roots` reaches.
    pub fn of_roots(module: &Module, roots: impl DoubleEndedIterator<Item = Function>) -> Result<Self> {
        Self::summarize(module, roots, None)
    }

    fn summarize(
        module: &Module,
        roots: impl DoubleEndedIterator<Item = Function>,
        assumed: Option<Function>,
    ) -> Result<Self> {
        let mut graph = Self {
            order: SmallVec::with_capacity(module.functions.len() + 1),
            behaviours: smallvec![Behaviour::empty(); module.functions.len()],
        };
        let mut progress: Table<Progress> = smallvec![Progress::Unseen; module.functions.len()];
        let mut stack: Table<(Function, usize)> = roots.rev().map(|root| (root, 0)).collect();
        'functions: while let Some((function, start)) = stack.pop() {
            match &mut progress[function.as_u32() as usize] {
                Progress::Done => continue,
                state => *state = Progress::Open,
            }
            let def = &module.functions[function];
            let (mut code, mut behaviour) = (&def.body[..], graph.behaviour(function));
            if assumed == Some(function) {
                (code, behaviour) = (module.uncommon(function), behaviour | Behaviour::ACCESSES);
            }
            for (position, &inst) in (start..).zip(&code[start..]) {
                if module.op(inst) == Op::Call {
                    let callee = module.callee(inst);
                    match progress[callee.as_u32() as usize] {
                        Progress::Done => {}
                        Progress::Open => {
                            return Err(Error::invalid(
                                module[inst].offset,
                                "the call is recursive, which no shader may be",
                            ));
                        }
                        Progress::Unseen => {
                            graph.behaviours[function.as_u32() as usize] = behaviour;
                            stack.extend([(function, position), (callee, 0)]);
                            continue 'functions;
                        }
                    }
                }
                behaviour |= graph.of_instruction(module, inst);
            }
            if def.blocks.values().any(|block| matches!(block.merge, Merge::Loop { .. })) {
                behaviour |= Behaviour::LOOPS;
            }
            graph.behaviours[function.as_u32() as usize] = behaviour;
            graph.order.push(function);
            progress[function.as_u32() as usize] = Progress::Done;
        }
        Ok(graph)
    }

    /// Adds a function that calls only known ones, as the new entry point.
    pub fn add_entry(&mut self, module: &Module, entry: Function) {
        // The old entry function may have gained stores of initialisers since it was summarised.
        if let Some(&old) = self.order.last() {
            self.behaviours[old.as_u32() as usize] |= Behaviour::WRITES_PRIVATE;
        }
        self.behaviours.resize(module.functions.len(), Behaviour::empty());
        self.behaviours[entry.as_u32() as usize] =
            module.functions[entry].body.iter().map(|&inst| self.of_instruction(module, inst)).collect();
        self.order.push(entry);
    }

    /// Adds functions that call only each other, and do nothing that their callers did not do before.
    pub fn add_helpers(&mut self, module: &Module, helpers: &[Function]) -> Result<()> {
        let added = Self::of_roots(module, helpers.iter().copied())?;
        self.behaviours.resize(module.functions.len(), Behaviour::empty());
        helpers.iter().for_each(|&helper| self.behaviours[helper.as_u32() as usize] = added.behaviour(helper));
        self.order.insert_from_slice(0, &added.order);
        Ok(())
    }

    /// Every function that is reached, each after all that it calls. The entry point is last.
    pub fn order(&self) -> &[Function] {
        &self.order
    }

    pub fn behaviour(&self, function: Function) -> Behaviour {
        self.behaviours.get(function.as_u32() as usize).copied().unwrap_or_default()
    }

    /// What `inst` does that is visible outside its function.
    #[inline(always)]
    pub fn of_instruction(&self, module: &Module, inst: Value) -> Behaviour {
        // The commonest instructions are handled here, so that they skip the general code.
        match module.op(inst) {
            Op::Load if !module.has(inst, Flags::VOLATILE) => of_read(module, module.arg(inst, 0)),
            Op::Store => of_write(module, module.arg(inst, 0)),
            op if (op.effects() - Effects::CONTROL).is_empty() && !matches!(op, Op::Call | Op::Loop) => {
                Behaviour::empty()
            }
            op => self.of_effects(module, inst, op),
        }
    }

    fn of_effects(&self, module: &Module, inst: Value, op: Op) -> Behaviour {
        let written = |pointer: Value| of_write(module, pointer);
        let pointers = || module.args(inst).iter().copied().filter(|&arg| module.is_pointer(arg));
        let mut all = match op {
            Op::Call => {
                let mut callee = self.behaviour(module.callee(inst));
                if callee.contains(Behaviour::WRITES_ARGUMENTS) {
                    callee.remove(Behaviour::WRITES_ARGUMENTS);
                    callee.extend(pointers().filter(|&arg| module.memory(arg) == Memory::Local).map(written));
                }
                return callee;
            }
            Op::Kill => Behaviour::KILLS,
            Op::DemoteToHelperInvocation => Behaviour::DEMOTES,
            Op::Loop => Behaviour::LOOPS,
            _ if op.has(Effects::OUTPUTS) && op.has(Effects::FENCE) => {
                pointers().map(written).chain([Behaviour::WRITES_SHARED]).collect()
            }
            _ if op.has(Effects::FENCE) || (op.has(Effects::READ) && module.has(inst, Flags::VOLATILE)) => {
                Behaviour::WRITES_SHARED
            }
            _ if op.has(Effects::OUTPUTS) => pointers().map(written).collect(),
            _ => Behaviour::empty(),
        };
        if op.has(Effects::WRITE) {
            all |= written(module.arg(inst, 0));
        }
        if op.has(Effects::READ) {
            all |= of_read(module, module.arg(inst, 0));
        }
        all.set(Behaviour::LANES, op.has(Effects::LANES));
        all.set(Behaviour::DERIVATIVES, op.has(Effects::DERIVATIVE));
        all
    }
}

#[inline]
fn of_read(module: &Module, pointer: Value) -> Behaviour {
    match module.memory(pointer) {
        Memory::Private => Behaviour::READS_PRIVATE,
        Memory::Shared => Behaviour::READS_SHARED,
        Memory::Local | Memory::Constant => Behaviour::empty(),
    }
}

#[inline]
fn of_write(module: &Module, pointer: Value) -> Behaviour {
    match module.memory(pointer) {
        Memory::Local if module.op(module.root(pointer)) == Op::Local => Behaviour::empty(),
        Memory::Local => Behaviour::WRITES_ARGUMENTS,
        Memory::Private => Behaviour::WRITES_PRIVATE,
        Memory::Shared | Memory::Constant => Behaviour::WRITES_SHARED,
    }
}

#[cfg(test)]
mod tests;
