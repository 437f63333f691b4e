//! Mesa takes a copy of a copy of an array or a matrix from the first one, even if that has changed in between. It also finds such a
//! copy in single assignments, unless they go backwards. Test: `pass-stale-copies.comp`.
//!
//! ```text
//! before:  held = a;  a = b;  b = held;
//! after:   held = a;  a = b;  b[1] = held[1];  b[0] = held[0];
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Flags, Memory, Op, Result, Traits, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// How far before its store a load is looked for. One that lies further back counts as held in a variable.
const MAX_DISTANCE: usize = 8;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    // Mesa keeps an array or a matrix in single values unless it is indexed at run time.
    if !c.avoids(Workarounds::MESA_STALE_COPIES) || !c.instructions().any(|inst| indexes_at_run_time(c, inst)) {
        return Ok(());
    }
    // The stores that copy, and the loads of those that the printer would have to hold in a variable.
    let (mut copies, mut held) = (Vec::new(), FxHashSet::default());
    for body in c.functions.iter().map(|&function| &c.module.functions[function].body) {
        for (position, &store) in body.iter().enumerate().filter(|&(_, &inst)| is_copy(c, inst)) {
            let is_quiet =
                |&&inst: &&Value| (c.op(inst).effects() - Effects::READ).is_empty() && c.op(inst) != Op::Call;
            let (load, mut before) =
                (c.arg(store, 1), body[..position].iter().rev().take(MAX_DISTANCE).take_while(is_quiet));
            held.extend((!before.any(|&inst| inst == load)).then_some(load));
            copies.push(store);
        }
    }
    let copied_to: FxHashSet<Value> = copies.iter().map(|&store| c.root(c.arg(store, 0))).collect();
    let is_of_copy = |c: &Cursor<'_>, load: Value| copied_to.contains(&c.root(c.arg(load, 0)));
    let is_second = |&store: &Value| held.contains(&c.arg(store, 1)) || is_of_copy(c, c.arg(store, 1));
    let stores: FxHashSet<Value> = copies.into_iter().filter(is_second).collect();
    let mut holders = FxHashMap::default();
    c.rewrite_all_where(&|_, inst| stores.contains(&inst) || held.contains(&inst), |c, inst| {
        if c.op(inst) == Op::Store {
            let load = c.arg(inst, 1);
            copy_backwards(c, c.arg(inst, 0), holders.get(&load).copied().unwrap_or(c.arg(load, 0)))?;
            return Ok(Step::Remove);
        }
        let (holder, source) = (c.temporary(c.ty(inst)), c.arg(inst, 0));
        holders.insert(inst, holder);
        if is_of_copy(c, inst) { copy_backwards(c, holder, source) } else { c.copy_memory(holder, source) }?;
        Ok(Step::Keep)
    })
}

/// Whether `ty` is a matrix or an array, or a struct that has an array.
fn has_elements(c: &Cursor<'_>, ty: Type) -> bool {
    ty.is_matrix() || c.types.traits(ty).contains(Traits::ARRAY)
}

fn is_own_variable(c: &Cursor<'_>, pointer: Value) -> bool {
    matches!(c.memory(pointer), Memory::Local | Memory::Private) && !c.has(c.root(pointer), Flags::TABLE)
}

/// Whether `inst` stores something with elements that was loaded from one of the invocation's variables.
fn is_copy(c: &Cursor<'_>, inst: Value) -> bool {
    let (Op::Store, &[_, value]) = (c.op(inst), c.args(inst)) else { return false };
    has_elements(c, c.ty(value)) && c.op(value) == Op::Load && is_own_variable(c, c.arg(value, 0))
}

fn indexes_at_run_time(c: &Cursor<'_>, inst: Value) -> bool {
    let (Op::AccessChain, [base, indices @ ..]) = (c.op(inst), c.args(inst)) else { return false };
    is_own_variable(c, *base) && indices.iter().any(|&index| c.bits(index).is_none())
}

fn copy_backwards(c: &mut Cursor<'_>, target: Value, source: Value) -> Result<()> {
    let ty = c.pointee(source);
    if !has_elements(c, ty) {
        return c.copy_memory(target, source);
    }
    c.each_index_backwards(ty, &|c, index| {
        let (target, source) = (c.chain(target, &[index]), c.chain(source, &[index]));
        copy_backwards(c, target, source)
    })
}
