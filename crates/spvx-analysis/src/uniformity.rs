//! Which values may differ between invocations, and which instructions only some invocations may reach.
//!
//! A value *varies* if it depends on a *source*: an input, what other invocations write, or which lanes are active.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Scope, StorageClass};
use spvx_ir::{Effects, Function, Memory, Module, Op, Qualifiers, Value};

use crate::calls::CallGraph;
use crate::dependence::{Affected, Dependence, is_like_an_operation};

/// The invocations that are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All those of a draw or a dispatch.
    Draw,
    Workgroup,
}

/// Whether `value` may differ within `extent` even if its operands do not.
pub fn is_source(module: &Module, value: Value, extent: Extent) -> bool {
    match module.op(value) {
        Op::Global => module.global(value).is_some_and(|global| {
            let is_common = matches!(
                global.attributes.builtin,
                Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::WorkgroupSize)
            );
            global.class == StorageClass::Input && !(is_common && extent == Extent::Workgroup)
        }),
        Op::ImageRead | Op::Argument => true,
        op if op.has(Effects::READ) => {
            let pointer = module.arg(value, 0);
            let is_read_only =
                || module.global(module.root(pointer)).is_some_and(|own| own.attributes.has(Qualifiers::NON_WRITABLE));
            module.memory(pointer) == Memory::Shared && (extent == Extent::Draw || !is_read_only())
        }
        op => op.has(Effects::LANES) && op != Op::Barrier,
    }
}

/// All that varies, given which values are sources.
pub fn varying(
    module: &Module,
    calls: &CallGraph,
    dependence: &Dependence,
    is_source: impl Fn(Value) -> bool,
) -> Affected {
    // `Dependence` does not look into a function that is like an operation, although that may read an input.
    let (mut sources, mut tainted) = (Vec::new(), FxHashSet::default());
    for &function in calls.order() {
        let known = sources.len();
        for &inst in &module.functions[function].body {
            let is_hidden = module.op(inst) == Op::Call && tainted.contains(&module.callee(inst));
            sources.extend((is_hidden || is_source(inst)).then_some(inst));
            sources.extend(module.args(inst).iter().filter(|&&arg| module.op(arg) == Op::Global && is_source(arg)));
        }
        tainted.extend((sources.len() > known && is_like_an_operation(calls.behaviour(function))).then_some(function));
    }
    dependence.ahead(sources.into_iter())
}

/// Whether `inst` is a barrier at which the whole workgroup waits.
pub fn waits_for_workgroup(module: &Module, inst: Value) -> bool {
    module.op(inst) == Op::Barrier
        && ![Scope::Invocation as u32, Scope::Subgroup as u32].contains(&module.literal(inst, 0))
}

/// The workgroup variable that `inst` reads or writes, if any.
pub fn workgroup_variable(module: &Module, inst: Value) -> Option<Value> {
    let pointer = *module.args(inst).first().filter(|_| module.op(inst).has(Effects::READ | Effects::WRITE))?;
    (module.types.storage_class(module.ty(pointer)) == Some(StorageClass::Workgroup)).then(|| module.root(pointer))
}

/// The workgroup variables that may be written while they are read at a common address, with no barrier in between. Such
/// a read of any other variable gives every invocation the same value.
pub fn contended_variables(module: &Module, calls: &CallGraph, is_common: impl Fn(Value) -> bool) -> FxHashSet<Value> {
    let (mut bits, mut summaries, mut contended) =
        (FxHashMap::default(), FxHashMap::<Function, Accesses>::default(), 0);
    for &function in calls.order() {
        // The accesses that jumps carry to the start or the end of each construct. The second round sees those that go
        // back to the start of a loop.
        let (mut carried, mut all) = (FxHashMap::<u32, Accesses>::default(), Accesses::default());
        for _ in 0..2 {
            let (mut pending, mut open) = (Accesses::default(), Vec::<(Value, Accesses)>::new());
            for &inst in &module.functions[function].body {
                let mut own = Accesses::default();
                match module.op(inst) {
                    Op::Barrier if waits_for_workgroup(module, inst) => pending = own,
                    Op::Call => own = summaries[&module.callee(inst)],
                    Op::Exit | Op::Continue | Op::While => {
                        carried.entry(module.literal(inst, 0)).or_default().add(pending)
                    }
                    op if op.opens_construct() => {
                        open.push((inst, pending));
                        pending.add(
                            carried
                                .get(&module.literal(inst, 0))
                                .copied()
                                .filter(|_| op == Op::Loop)
                                .unwrap_or_default(),
                        );
                    }
                    op @ (Op::Else | Op::Case | Op::Continuing | Op::End)
                        if let Some(&(marker, before)) = open.last() =>
                    {
                        let joined = carried.entry(module.literal(marker, 0)).or_default();
                        joined.add(pending);
                        pending = if matches!(op, Op::Else | Op::Case) { before } else { *joined };
                        if op == Op::End {
                            pending.add(before);
                            open.pop();
                        }
                    }
                    op if let Some(variable) = workgroup_variable(module, inst) => {
                        // Beyond 64 variables, some share a bit and so count as one.
                        let next = 1 << (bits.len() % 64);
                        let bit = *bits.entry(variable).or_insert(next);
                        own.written = if op.has(Effects::WRITE) { bit } else { 0 };
                        own.read = if op == Op::Load && is_common(module.arg(inst, 0)) { bit } else { 0 };
                    }
                    _ => {}
                }
                contended |= (own.read & pending.written) | (own.written & pending.read);
                pending.add(own);
                all.add(own);
            }
        }
        summaries.insert(function, all);
    }
    bits.into_iter().filter(|&(_, bit)| contended & bit != 0).map(|(variable, _)| variable).collect()
}

/// A bit for each workgroup variable.
#[derive(Clone, Copy, Default)]
struct Accesses {
    read: u64,
    written: u64,
}

impl Accesses {
    fn add(&mut self, other: Self) {
        self.read |= other.read;
        self.written |= other.written;
    }
}
