//! Makes the two functions of a hull shader out of a tessellation control shader.
//!
//! A hull shader has no barrier, and its functions share nothing. So the shader is cut at its barriers into *phases*,
//! and each function runs the invocations that it depends on by itself, one phase after another: the patch function
//! all of them, and the control-point function usually just its own. The compiler drops what a function does not need.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::calls::{Behaviour, CallGraph};
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{Effects, Error, Flags, Function, Length, Memory, Op, Qualifiers, Result, Traits, Type, Value};

use super::builtins;
use super::copies::Copies;
use crate::builder::{Builder, Step};
use crate::entry_only;
use crate::specialize::copy_body;

struct Patch {
    points: u32,
    /// The variables that hold the number of the invocation being run. The first is an `int`.
    ids: Vec<Value>,
}

pub(super) fn wrap(b: &mut Builder<'_>, mut inputs: Copies, outputs: &Copies) -> Result<()> {
    b.origin = b.entry.offset;
    let Some(points) = b.entry.mode_operand(ExecutionMode::OutputVertices) else {
        return Err(b.unsupported("a hull shader has to say how many control points it writes"));
    };
    let is_id =
        |shadow: &Value| b.global(*shadow).is_some_and(|port| port.attributes.builtin == Some(BuiltIn::InvocationId));
    let mut ids: Vec<Value> = inputs.computed.iter().copied().filter(is_id).collect();
    inputs.computed.retain(|shadow| !ids.contains(shadow));
    let privates = b.variables.iter().copied().filter(|&variable| !b.has(variable, Flags::TABLE)).collect();
    if ids.first().is_none_or(|&id| b.pointee(id) != Type::INT) {
        ids.insert(0, b.new_variable("invocation", StorageClass::Private, Type::INT));
    }
    let patch = Patch { points, ids };
    let writer = patch.write_memory_once(b)?;
    entry_only::bring_to_top_level(b)?;
    let phases = patch.cut_at_barriers(b, privates)?;
    let last_needed = phases.iter().rposition(|&phase| concerns_points(b, phase, outputs)).unwrap_or(0);

    b.origin = b.entry.offset;
    b.patch_function = Some(b.add_procedure("patch_main", |b| {
        inputs.copy_all(b)?;
        phases.iter().try_for_each(|&phase| patch.run_all(b, phase))?;
        outputs.copy_plain(b)
    })?);
    b.entry.function = b.add_procedure("", |b| {
        inputs.copy_all(b)?;
        let own = b.builtin_input(BuiltIn::InvocationId, Type::UINT);
        let own = b.with_sign(own, true);
        writer.inspect(|&writer| b.store(writer, own));
        phases[..last_needed].iter().try_for_each(|&phase| patch.run_all(b, phase))?;
        patch.run(b, phases[last_needed], own)?;
        outputs.copy_vertex(b, own, |_| true)
    })?;
    b.summarize_calls()
}

/// Whether a phase does something that is up to the control-point function.
fn concerns_points(b: &Builder<'_>, phase: Function, outputs: &Copies) -> bool {
    let Ok(calls) = CallGraph::compute(b, phase) else { return true };
    let interface = Interface::compute(b, calls.order());
    let mut points = outputs.leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::ARRAYED));
    calls.behaviour(phase).contains(Behaviour::WRITES_SHARED)
        || points
            .any(|leaf| b.global_index(leaf.shadow).is_some_and(|index| interface.usage(index).has(Access::WRITTEN)))
}

impl Patch {
    fn run(&self, b: &mut Builder<'_>, phase: Function, invocation: Value) -> Result<()> {
        for &id in &self.ids {
            let value = builtins::conform(b, invocation, b.pointee(id))?;
            b.store(id, value);
        }
        b.call(phase, &[]);
        Ok(())
    }

    fn run_all(&self, b: &mut Builder<'_>, phase: Function) -> Result<()> {
        let count = b.int(self.points);
        b.repeat(count, |b, invocation| self.run(b, phase, invocation))
    }

    /// An invocation may be run many times, but writes resources only for its own control point. Gives the variable
    /// that says which that is.
    fn write_memory_once(&self, b: &mut Builder<'_>) -> Result<Option<Value>> {
        let target = |b: &Builder<'_>, inst: Value, effect: Effects| {
            let is_access = b.op(inst).has(effect) && b.memory(b.arg(inst, 0)) == Memory::Shared;
            is_access.then(|| b.root(b.handle_sources(b.arg(inst, 0)).0))
        };
        let instructions = || b.functions.iter().flat_map(|&function| &b.module.functions[function].body);
        let written: FxHashSet<Value> = instructions().filter_map(|&inst| target(b, inst, Effects::WRITE)).collect();
        if written.is_empty() {
            return Ok(None);
        }
        let reads_written =
            |&&value: &&Value| target(b, value, Effects::READ).is_some_and(|root| written.contains(&root));
        if let Some(&read) = instructions().flat_map(|&inst| b.args(inst)).find(reads_written) {
            let message =
                "a hull shader runs each invocation again for the patch, so it cannot read a resource that it writes";
            return Err(Error::unsupported(b[read].offset, message));
        }
        let writer = b.new_variable("writer", StorageClass::Private, Type::INT);
        b.declaration(writer).initializer = Some(b.operand(Type::INT, -1));
        b.rewrite_all(|b, inst| {
            if target(b, inst, Effects::WRITE).is_none() {
                return Ok(Step::Keep);
            }
            let (running, writing) = (b.load(self.ids[0]), b.load(writer));
            let is_own = b.compare(Op::IEqual, running, writing);
            b.when(is_own, |b| b.out.push(inst));
            Ok(Step::Remove)
        })?;
        Ok(Some(writer))
    }

    /// What outlives a phase waits for the next one in an array, with an element for each invocation.
    fn cut_at_barriers(&self, b: &mut Builder<'_>, privates: Vec<Value>) -> Result<Vec<Function>> {
        let body = b.module.functions[b.entry.function].body.clone();
        body.iter().for_each(|&inst| b.resolve_args(inst));
        let sections: Vec<&[Value]> = body.split(|&inst| entry_only::is_entry_only(b, inst)).collect();
        if sections.len() == 1 {
            b.module.functions[b.entry.function].name = b.add_name("control_main");
            return Ok(vec![b.entry.function]);
        }
        let mut lives = Lives::of(b, &sections);
        lives.carried.extend(privates);
        let mut saved = FxHashMap::default();
        for &value in &lives.carried {
            let ty = b.types.pointee(b.ty(value)).unwrap_or(b.ty(value));
            if b.types.traits(ty).contains(Traits::QUERY) {
                return Err(Error::unsupported(
                    b[value].offset,
                    "a hull shader cannot keep a ray query past a barrier",
                ));
            }
            let (ty, name) =
                (b.types.array(ty, Length::Fixed(self.points)), format!("saved_{}", b.text(b[value].name)));
            saved.insert(value, b.new_variable(name.trim_end_matches('_'), StorageClass::Private, ty));
        }
        let phase = |(number, section): (usize, &&[Value])| {
            b.add_procedure(&format!("control_phase{number}"), |b| {
                let (invocation, mut copies) = (b.load(self.ids[0]), FxHashMap::default());
                let slot = |b: &mut Builder<'_>, value: Value| b.chain(saved[&value], &[invocation]);
                for &value in lives.carried.iter().filter(|value| lives.first_phase(**value) < number) {
                    let slot = slot(b, value);
                    let kept = b.load(slot);
                    let own = match b.op(value) {
                        Op::Local => b.duplicate(value),
                        Op::Global => value,
                        _ => kept,
                    };
                    if own != kept {
                        b.store(own, kept);
                    }
                    copies.insert(value, own);
                }
                let earlier: Vec<Value> =
                    lives.repeated.iter().copied().filter(|&value| lives.first_phase(value) < number).collect();
                copy_body(b, &earlier, &mut copies);
                for &inst in *section {
                    copy_body(b, &[inst], &mut copies);
                    if saved.contains_key(&inst) {
                        let slot = slot(b, inst);
                        b.store(slot, copies[&inst]);
                    }
                }
                for &variable in lives.carried.iter().filter(|_| number + 1 < sections.len()) {
                    if b.is_pointer(variable) && lives.first_phase(variable) <= number {
                        let (slot, own) = (slot(b, variable), copies.get(&variable).copied().unwrap_or(variable));
                        b.copy_memory(slot, own)?;
                    }
                }
                b.check_growth()
            })
        };
        sections.iter().enumerate().map(phase).collect()
    }
}

/// The values and the variables that a phase takes over from an earlier one.
#[derive(Default)]
struct Lives {
    first_phases: FxHashMap<Value, usize>,
    carried: IndexSet<Value, FxBuildHasher>,
    /// Pointers and handles, which no variable can hold. They are formed again, each after its operands.
    repeated: IndexSet<Value, FxBuildHasher>,
}

impl Lives {
    fn of(b: &Builder<'_>, sections: &[&[Value]]) -> Self {
        let mut this = Self::default();
        for (phase, section) in sections.iter().enumerate() {
            for &inst in *section {
                b.args(inst).iter().for_each(|&arg| this.note_use(b, arg, phase));
                this.first_phases.insert(inst, phase);
            }
        }
        this
    }

    fn first_phase(&self, value: Value) -> usize {
        self.first_phases.get(&value).copied().unwrap_or(0)
    }

    fn note_use(&mut self, b: &Builder<'_>, value: Value, phase: usize) {
        if b.op(value) == Op::Local {
            self.first_phases.entry(value).or_insert(phase);
        }
        if self.first_phases.get(&value).is_none_or(|&first| first == phase) || self.repeated.contains(&value) {
            return;
        }
        if b.op(value) != Op::Local && b.types.traits(b.ty(value)).intersects(Traits::REFERENCE) {
            b.args(value).iter().for_each(|&arg| self.note_use(b, arg, phase));
            self.repeated.insert(value);
        } else {
            self.carried.insert(value);
        }
    }
}
