//! Uses a stored value in place of the loads of it, where that makes the store needless. Also drops the stores that
//! change nothing, and stores only the changed part of a composite.
//!
//! ```text
//! before:  t = a + b;  x = t * 2;  v = v;  copy = list;  copy[1] = x;  list = copy;
//! after:   x = (a + b) * 2;  list[1] = x;
//! ```

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use spvx_ir::{Function, Op, Path, Result, Value};

use super::accesses::{Access, Accesses, Variable, between, is_temporary};
use super::{Workspace, sweep};
use crate::rewrite::{Cursor, Step};

/// One change may open the way for another, as when a copy of a copy turns out to be the variable's own value.
const MAX_ROUNDS: usize = 3;
/// Later rounds find little, and each walks the whole function, so one that is longer than this gets a single round.
const LONG_FUNCTION: usize = 4096;
const MAX_INSERTIONS: usize = 16;

#[derive(Clone, Copy)]
enum Change {
    /// The load gives this value.
    Forward(Value),
    /// The store changes only what has been inserted into the variable's own value, which may be nothing.
    StoreInserted,
    Remove,
}

/// The changes that a round has found. Applying them empties the table, so that all functions can share its memory.
#[derive(Default)]
pub(super) struct Changes {
    pending: SecondaryMap<Value, Option<Change>>,
    has_any: bool,
}

impl Changes {
    fn insert(&mut self, inst: Value, change: Change) {
        (self.pending[inst], self.has_any) = (Some(change), true);
    }
}

pub(super) fn run(c: &mut Cursor<'_>, function: Function, space: &mut Workspace) -> Result<()> {
    sweep::run(c, function, &mut space.used);
    let is_long = c.module.functions[function].body.len() > LONG_FUNCTION;
    for _ in 0..if is_long { 1 } else { MAX_ROUNDS } {
        let (accesses, changes) = (&*space.accesses.find(c, function), &mut space.changes);
        changes.pending.resize(c.value_count());
        for (variable, own) in accesses.variables() {
            find_updates(c, accesses, own, changes);
            if is_temporary(c, variable) {
                find_forwarded(c, accesses, own, changes);
            }
        }
        if !std::mem::take(&mut changes.has_any) {
            break;
        }
        let is_access = |c: &Cursor<'_>, inst| matches!(c.op(inst), Op::Load | Op::Store);
        c.rewrite_where(function, &is_access, |c, inst| {
            Ok(changes.pending[inst].take().map_or(Step::Keep, |change| apply(c, inst, change)))
        })?;
        sweep::run(c, function, &mut space.used);
    }
    Ok(())
}

/// `value`, and then what each insertion into an aggregate or a matrix was made into.
fn insertions(c: &Cursor<'_>, value: Value) -> SmallVec<[Value; 4]> {
    let base =
        |&value: &Value| (c.op(value) == Op::CompositeInsert && !c.ty(value).is_vector()).then(|| c.arg(value, 1));
    std::iter::successors(Some(value), base).take(MAX_INSERTIONS).collect()
}

fn find_updates(c: &Cursor<'_>, accesses: &Accesses, own: &Variable, changes: &mut Changes) {
    for &store in own.stores.iter().filter(|store| store.is_whole) {
        if !matches!(c.op(c.arg(store.inst, 1)), Op::Load | Op::CompositeInsert) {
            continue;
        }
        let chain = insertions(c, c.arg(store.inst, 1));
        let old = chain[chain.len() - 1];
        let is_own = c.op(old) == Op::Load && c.arg(old, 0) == c.arg(store.inst, 0);
        let earlier = between(&own.loads, 0, store.position).iter().rev().take(MAX_INSERTIONS);
        let Some(&load) = earlier.filter(|_| is_own).find(|load| load.inst == old) else { continue };
        // A load that is forwarded no longer stands for the variable.
        let is_forwardable = is_temporary(c, c.arg(old, 0)) && source(accesses, own, load).is_some();
        if !is_forwardable && accesses.is_unchanged(&own.stores, load, store) {
            changes.insert(store.inst, Change::StoreInserted);
        }
    }
}

/// The store whose value `load` always gives.
fn source(accesses: &Accesses, own: &Variable, load: Access) -> Option<Access> {
    let store = accesses.last_store(&own.stores, load).filter(|store| store.is_whole && load.is_whole)?;
    accesses.is_unchanged(&own.stores, store, load).then_some(store)
}

/// Whether `load` gives what `earlier` gave, a moment before.
fn repeats(own: &Variable, earlier: Access, load: Access) -> bool {
    let is_near = earlier.is_whole && load.is_whole && earlier.stretch == load.stretch;
    is_near && between(&own.stores, earlier.position, load.position).is_empty()
}

fn find_forwarded(c: &Cursor<'_>, accesses: &Accesses, own: &Variable, changes: &mut Changes) {
    let (mut forwardable, mut kept) = (SmallVec::<[(Value, Value); 8]>::new(), SmallVec::<[Access; 8]>::new());
    for &load in &own.loads {
        match source(accesses, own, load) {
            Some(store) => forwardable.push((load.inst, store.inst)),
            None => match kept.last().filter(|&&earlier| repeats(own, earlier, load)) {
                Some(earlier) => changes.insert(load.inst, Change::Forward(earlier.inst)),
                None => kept.push(load),
            },
        }
    }
    for (index, &store) in own.stores.iter().enumerate() {
        // A store that leaves some of the old value in place overwrites nothing.
        let overwrites =
            |next: &&Access| next.is_whole && next.stretch == store.stretch && changes.pending[next.inst].is_none();
        let (start, end) = match own.stores.get(index + 1).filter(overwrites) {
            Some(next) => (store.position, next.position),
            None => (accesses.outermost_loop(store).0, u32::MAX),
        };
        if between(&kept, start, end).is_empty() {
            changes.insert(store.inst, Change::Remove);
        }
    }
    // While its store stays, a value with a second use would need a name besides the variable's.
    for (load, store) in forwardable {
        let value = c.arg(store, 1);
        if matches!(changes.pending[store], Some(Change::Remove))
            || (c.op(value).is_constant() && c.ty(value).is_numeric())
        {
            changes.insert(load, Change::Forward(value));
        }
    }
}

fn apply(c: &mut Cursor<'_>, inst: Value, change: Change) -> Step {
    match change {
        Change::Forward(value) => return Step::Replace(c.resolve(value)),
        Change::Remove => {}
        Change::StoreInserted => {
            let chain = insertions(c, c.arg(inst, 1));
            for &insertion in chain.iter().rev().skip(1) {
                let path: Path = c.literals(insertion).to_vec().into_iter().map(|index| c.int(index)).collect();
                let part = c.chain(c.arg(inst, 0), &path);
                c.store(part, c.arg(insertion, 0));
            }
        }
    }
    Step::Remove
}
