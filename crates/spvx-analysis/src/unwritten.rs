//! Finds the workgroup memory of which a compiler can tell that a load reads what no store has written.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::StorageClass;
use spvx_ir::{Effects, EntryPoint, Function, Module, Op, Type, Value};

use crate::folding::Folding;
use crate::loops;
use crate::ranges::Interval;

/// How many loads and stores of one variable are compared with each other. Beyond that it counts as unwritten.
const MAX_COMPARISONS: usize = 1 << 16;

/// A load or a store.
struct Access {
    /// The range of each index that leads from the variable to the part.
    path: Vec<Interval>,
    /// Where it first stands once every call is inlined. A load in a loop stands at the end of the outermost one.
    position: usize,
}

#[derive(Default)]
struct Accesses {
    loads: Vec<Access>,
    stores: Vec<Access>,
}

/// An open construct. A store does not count where a compiler can tell that no invocation gets there.
struct Construct {
    is_dead: bool,
    is_else_dead: bool,
}

/// The workgroup variables that `functions` may read before any plain store can have written that part of them.
pub fn workgroup_variables(module: &Module, entry: &EntryPoint, functions: &[Function]) -> Vec<Value> {
    let mut folding = Folding::new(module, functions, &loops::find_all(module, functions)).at_run_time(entry);
    let (mut found, code) = (FxHashMap::<Value, Accesses>::default(), inlined_once(module, entry.function));
    let mut open = Vec::<Construct>::new();
    let loop_ends = loops::outermost_ends(module, &code);
    for (position, &inst) in code.iter().enumerate() {
        let (op, is_dead) = (module.op(inst), open.last().is_some_and(|inner| inner.is_dead));
        match op {
            _ if op.opens_construct() => {
                let outcome = (op == Op::If).then(|| outcome(module, &mut folding, module.arg(inst, 0))).flatten();
                open.push(Construct {
                    is_dead: is_dead || outcome == Some(false),
                    is_else_dead: is_dead || outcome == Some(true),
                });
            }
            Op::Else if let Some(inner) = open.last_mut() => inner.is_dead = inner.is_else_dead,
            Op::End => _ = open.pop(),
            _ => {}
        }
        let is_store = matches!(op, Op::Store | Op::StoreLanes);
        let is_access = if is_store { !is_dead } else { op.has(Effects::READ) };
        let Some(&pointer) = module.args(inst).first().filter(|_| is_access) else { continue };
        if module.types.storage_class(module.ty(pointer)) != Some(StorageClass::Workgroup) {
            continue;
        }
        let place = module.place(pointer);
        let range = |&index: &Value| Some(folding.constants(index)).filter(|range| !range.is_empty());
        let path = place.path.iter().map(range).map(|range| range.unwrap_or(Interval::ANY)).collect();
        let own = found.entry(place.root).or_default();
        let (list, position) =
            if is_store { (&mut own.stores, position) } else { (&mut own.loads, loop_ends[position]) };
        list.push(Access { path, position });
    }
    found.retain(|&variable, accesses| !accesses.are_covered(module, module.pointee(variable)));
    module.globals.iter().map(|global| global.value).filter(|variable| found.contains_key(variable)).collect()
}

/// The code of `entry`, with that of each function after its first call.
fn inlined_once(module: &Module, entry: Function) -> Vec<Value> {
    let (mut code, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![module.functions[entry].body.iter()];
    while let Some(rest) = stack.last_mut() {
        let Some(&inst) = rest.next() else {
            stack.pop();
            continue;
        };
        code.push(inst);
        if module.op(inst) == Op::Call && seen.insert(module.callee(inst)) {
            stack.push(module.functions[module.callee(inst)].body.iter());
        }
    }
    code
}

/// The result of `condition`, if it compares integers whose ranges decide it.
fn outcome(module: &Module, folding: &mut Folding<'_>, condition: Value) -> Option<bool> {
    use Op::*;
    let &[left, right] = module.args(condition) else { return None };
    let (left, right) = (folding.constants(left), folding.constants(right));
    let is_less = |a: Interval, b: Interval| (a.high < b.low || a.low >= b.high).then_some(a.high < b.low);
    match module.op(condition) {
        _ if left.may_be_negative() || right.may_be_negative() || left.is_empty() || right.is_empty() => None,
        SLessThan | ULessThan => is_less(left, right),
        SGreaterThan | UGreaterThan => is_less(right, left),
        SLessThanEqual | ULessThanEqual => is_less(right, left).map(|is_greater| !is_greater),
        SGreaterThanEqual | UGreaterThanEqual => is_less(left, right).map(|is_less| !is_less),
        op @ (IEqual | INotEqual) => left.within(right).is_empty().then_some(op == INotEqual),
        _ => None,
    }
}

impl Accesses {
    fn are_covered(&self, module: &Module, ty: Type) -> bool {
        let is_covered = |load: &Access| {
            let may_precede = |store: &&Access| store.position < load.position;
            let stores: Vec<_> = self.stores.iter().filter(may_precede).map(|store| &store.path[..]).collect();
            is_written(module, ty, &load.path, &stores)
        };
        self.loads.len() * self.stores.len() <= MAX_COMPARISONS && self.loads.iter().all(is_covered)
    }
}

/// Whether `stores` may write all of the part of `ty` at `path`. An array is judged by its first and its last element.
fn is_written(module: &Module, ty: Type, path: &[Interval], stores: &[&[Interval]]) -> bool {
    if stores.is_empty() || stores.iter().any(|store| store.is_empty()) {
        return !stores.is_empty();
    }
    let is_part_written = |index: Interval, rest| {
        let overlapping = stores.iter().filter(|store| !store[0].within(index).is_empty());
        let stores: Vec<_> = overlapping.map(|store| &store[1..]).collect();
        module.types.part(ty, index.low as u32).is_some_and(|part| is_written(module, part, rest, &stores))
    };
    let count = module.types.part_count(ty).unwrap_or(1);
    match path {
        [index, rest @ ..] => is_part_written(*index, rest),
        [] => {
            let step = if module.types.is_array(ty) { count.saturating_sub(1).max(1) } else { 1 };
            (0..count).step_by(step as usize).all(|index| is_part_written(Interval::exactly(index.into()), &[]))
        }
    }
}
