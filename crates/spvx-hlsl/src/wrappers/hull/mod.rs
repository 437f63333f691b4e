//! Makes the two functions of a hull shader out of a tessellation control shader.
//!
//! A hull shader has no barrier, and its functions share nothing. So the shader is cut at its barriers into *phases*,
//! and each function runs for itself the invocations that it depends on, one phase after another. The patch function
//! runs all of them, and the control-point function usually just its own. The compiler drops what is not needed.

mod lives;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::calls::{Behaviour, CallGraph};
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{Effects, Error, Flags, Function, Length, Memory, Op, Qualifiers, Result, Traits, Type, Value};
use spvx_lower::rewrite::{Cursor, Step, entry_only};
use spvx_lower::stage_io::{Copies, conform};

use self::lives::{Lives, Needs};

struct Patch {
    points: u32,
    /// The variables that hold the number of the invocation being run. The first is an `int`.
    ids: Vec<Value>,
}

pub(super) fn wrap(c: &mut Cursor<'_>, inputs: &mut Copies, outputs: &Copies) -> Result<()> {
    c.origin = c.entry.offset;
    let Some(points) = c.entry.mode_operand(ExecutionMode::OutputVertices) else {
        return Err(c.unsupported("a hull shader has to say how many control points it writes"));
    };
    let is_id =
        |shadow: &Value| c.global(*shadow).is_some_and(|port| port.attributes.builtin == Some(BuiltIn::InvocationId));
    let mut ids: Vec<Value> = inputs.computed.iter().copied().filter(is_id).collect();
    inputs.computed.retain(|shadow| !ids.contains(shadow));
    let privates = c.interface.variables.iter().copied().filter(|&variable| !c.has(variable, Flags::TABLE)).collect();
    if ids.first().is_none_or(|&id| c.pointee(id) != Type::INT) {
        ids.insert(0, c.new_variable("invocation", StorageClass::Private, Type::INT));
    }
    let patch = Patch { points, ids };
    let writer = patch.write_memory_once(c)?;
    entry_only::bring_to_top_level(c)?;
    let phases = patch.cut_at_barriers(c, privates)?;
    let last_needed = last_concerning_points(c, &phases, outputs)?;

    c.origin = c.entry.offset;
    c.interface.patch_function = Some(c.add_procedure("patch_main", |c| {
        inputs.copy_all(c)?;
        phases.iter().try_for_each(|&phase| patch.run_all(c, phase))?;
        outputs.copy_plain(c)
    })?);
    c.entry.function = c.add_procedure("", |c| {
        inputs.copy_all(c)?;
        let own = c.builtin_input(BuiltIn::InvocationId, Type::UINT);
        let own = c.with_sign(own, true);
        writer.inspect(|&writer| c.store(writer, own));
        phases[..last_needed].iter().try_for_each(|&phase| patch.run_all(c, phase))?;
        patch.run(c, phases[last_needed], own)?;
        outputs.copy_vertex(c, own, |_| true)
    })?;
    c.summarize_calls()
}

/// The last phase that writes a control point's outputs or a resource, which only the control-point function does.
/// If none does, it gives the first.
fn last_concerning_points(c: &Cursor<'_>, phases: &[Function], outputs: &Copies) -> Result<usize> {
    let calls = CallGraph::of_roots(c, phases.iter().rev().copied())?;
    let points = outputs.leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::ARRAYED));
    let points: Vec<usize> = points.filter_map(|leaf| c.global_index(leaf.shadow)).collect();
    // The order has the last phase first, and each phase after the functions that no later phase calls.
    let (mut interface, mut number) = (Interface::default(), phases.len() - 1);
    for &function in calls.order() {
        interface.add(c, &c.module.functions[function].body);
        if function == phases[number] {
            let writes_point = points.iter().any(|&index| interface.usage(index).has(Access::WRITTEN));
            if number == 0 || writes_point || calls.behaviour(function).contains(Behaviour::WRITES_SHARED) {
                break;
            }
            number -= 1;
        }
    }
    Ok(number)
}

impl Patch {
    fn run(&self, c: &mut Cursor<'_>, phase: Function, invocation: Value) -> Result<()> {
        for &id in &self.ids {
            let value = conform(c, invocation, c.pointee(id))?;
            c.store(id, value);
        }
        c.call(phase, &[]);
        Ok(())
    }

    fn run_all(&self, c: &mut Cursor<'_>, phase: Function) -> Result<()> {
        let count = c.int(self.points);
        c.repeat(count, |c, invocation| self.run(c, phase, invocation))
    }

    /// Guards each write to a resource. An invocation is run many times, but may write only when its own control point
    /// is being computed. Gives the variable that holds that point's number, or `None` if no resource is written.
    fn write_memory_once(&self, c: &mut Cursor<'_>) -> Result<Option<Value>> {
        let target = |c: &Cursor<'_>, inst: Value, effect: Effects| {
            let is_access = c.op(inst).has(effect) && c.memory(c.arg(inst, 0)) == Memory::Shared;
            is_access.then(|| c.root(c.handle_sources(c.arg(inst, 0)).0))
        };
        let instructions = || c.functions.iter().flat_map(|&function| &c.module.functions[function].body);
        let written: FxHashSet<Value> = instructions().filter_map(|&inst| target(c, inst, Effects::WRITE)).collect();
        if written.is_empty() {
            return Ok(None);
        }
        let reads_written =
            |&&value: &&Value| target(c, value, Effects::READ).is_some_and(|root| written.contains(&root));
        if let Some(&read) = instructions().flat_map(|&inst| c.args(inst)).find(reads_written) {
            let message =
                "a hull shader runs each invocation again for the patch, so it cannot read a resource that it writes";
            return Err(Error::unsupported(c[read].offset, message));
        }
        let writer = c.new_variable("writer", StorageClass::Private, Type::INT);
        c.declaration(writer).initializer = Some(c.operand(Type::INT, -1));
        c.rewrite_all(|c, inst| {
            if target(c, inst, Effects::WRITE).is_none() {
                return Ok(Step::Keep);
            }
            let (running, writing) = (c.load(self.ids[0]), c.load(writer));
            let is_own = c.compare(Op::IEqual, running, writing);
            c.when(is_own, |c| c.out.push(inst));
            Ok(Step::Remove)
        })?;
        Ok(Some(writer))
    }

    /// Cuts the entry function at its barriers, and gives a function for each phase. A value or variable that outlives
    /// its phase is saved in an array, with an element for each invocation.
    fn cut_at_barriers(&self, c: &mut Cursor<'_>, privates: FxHashSet<Value>) -> Result<Vec<Function>> {
        let body = c.module.functions[c.entry.function].body.clone();
        body.iter().for_each(|&inst| c.resolve_args(inst));
        let sections: Vec<&[Value]> = body.split(|&inst| entry_only::is_entry_only(c, inst)).collect();
        if sections.len() == 1 {
            c.module.functions[c.entry.function].name = c.add_name("control_main");
            return Ok(vec![c.entry.function]);
        }
        let lives = Lives::of(c, &sections, privates)?;
        let mut saved = FxHashMap::default();
        for value in lives.carried() {
            let ty = c.types.pointee(c.ty(value)).unwrap_or(c.ty(value));
            if c.types.traits(ty).contains(Traits::QUERY) {
                return Err(Error::unsupported(
                    c[value].offset,
                    "a hull shader cannot keep a ray query past a barrier",
                ));
            }
            let (ty, name) =
                (c.types.array(ty, Length::Fixed(self.points)), format!("saved_{}", c.text(c[value].name)));
            saved.insert(value, c.new_variable(name.trim_end_matches('_'), StorageClass::Private, ty));
        }
        let phase = |(number, (section, needs)): (usize, (&&[Value], &Needs))| {
            c.add_procedure(&format!("control_phase{number}"), |c| {
                let (invocation, mut copies) = (c.load(self.ids[0]), FxHashMap::default());
                let slot = |c: &mut Cursor<'_>, value: Value| c.chain(saved[&value], &[invocation]);
                for &value in needs.held.iter().filter(|&value| lives.spans[value].first < number) {
                    let slot = slot(c, value);
                    let kept = c.load(slot);
                    let own = match c.op(value) {
                        Op::Local => c.duplicate(value),
                        Op::Global => value,
                        _ => kept,
                    };
                    if own != kept {
                        c.store(own, kept);
                    }
                    copies.insert(value, own);
                }
                c.copy_body(&Vec::from_iter(needs.repeated.iter().copied()), &mut copies);
                for &inst in *section {
                    c.copy_body(&[inst], &mut copies);
                    if saved.contains_key(&inst) {
                        let slot = slot(c, inst);
                        c.store(slot, copies[&inst]);
                    }
                }
                for &variable in needs.held.iter().filter(|&value| lives.spans[value].last > number) {
                    if c.is_pointer(variable) {
                        let (slot, own) = (slot(c, variable), copies.get(&variable).copied().unwrap_or(variable));
                        c.copy_memory(slot, own)?;
                    }
                }
                c.check_growth()
            })
        };
        sections.iter().zip(&lives.needs).enumerate().map(phase).collect()
    }
}
