//! Mesa takes a copy of a copy of an array or a matrix from the original, even if that has changed in between. An argument
//! and a result are copies too. It cannot see through a first copy that is stored to by a run-time index, so one element of
//! that is copied again. Test: `pass-stale-copies.comp`.
//!
//! ```text
//! before:  held = a;  a = b;  b = held;
//! after:   held = a;  again = int(a[0] == 0);  held[again] = a[again];  a = b;  b = held;
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Op, Result, Scalar, Traits, Type, Value};

use super::own_variables::{indexed_variables, is_own_variable};
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::MESA_STALE_COPIES) {
        return Ok(());
    }
    // Few shaders copy an array or a matrix, and that is the quicker question.
    let mut indexed = Vec::new();
    if c.instructions().any(|inst| is_whole_load(c, inst)) {
        indexed.extend(indexed_variables(c));
    }
    if indexed.is_empty() {
        return Ok(());
    }
    // A run-time index that becomes a search hides nothing.
    let cure = if c.can(Capabilities::GENERAL_LOOPS) { repeat_element } else { recompute };
    let (mut by_source, mut first_copies) = (first_copies(c), FxHashSet::default());
    let mut targets = FxHashMap::<Value, Vec<Value>>::default();
    for store in c.instructions().filter(|&inst| c.op(inst) == Op::Store && is_whole_load(c, c.arg(inst, 1))) {
        targets.entry(c.arg(store, 1)).or_default().push(c.root(c.arg(store, 0)));
    }
    while let Some(source) = indexed.pop() {
        for copy in by_source.remove(&source).unwrap_or_default() {
            first_copies.insert(copy);
            // The cure indexes the copy, which exposes every variable that gets it.
            let load = if c.op(copy) == Op::Store { c.arg(copy, 1) } else { copy };
            indexed.extend(targets.remove(&load).unwrap_or_default());
        }
    }
    c.rewrite_all_where(&|_, inst| first_copies.contains(&inst), |c, inst| {
        if c.op(inst) == Op::Store {
            c.out.push(inst);
            cure(c, c.arg(inst, 0), c.arg(c.arg(inst, 1), 0))?;
            return Ok(Step::Remove);
        }
        let holder = c.temporary(c.ty(inst));
        c.copy_memory(holder, c.arg(inst, 0))?;
        cure(c, holder, c.arg(inst, 0))?;
        Ok(Step::Replace(c.load(holder)))
    })
}

/// For each variable that changes, its copies that are copied again. Each is a store, or a load that the printer would have
/// to hold in a variable.
fn first_copies(c: &Cursor<'_>) -> FxHashMap<Value, Vec<Value>> {
    // Positions run through all functions. A load has its own, and that of the outermost loop around it.
    let (mut loads, mut last_writes) = (FxHashMap::<Value, (usize, usize)>::default(), FxHashMap::default());
    let (mut stores, mut held, mut copied) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let (mut open, mut last_loop, mut last_call) = (Vec::<Option<usize>>::new(), 0, 0);
    for (position, inst) in (1..).zip(c.instructions()) {
        let (op, outermost_loop) = (c.op(inst), open.last().copied().flatten());
        if op.opens_construct() {
            last_loop = if op == Op::Loop { position } else { last_loop };
            open.push(outermost_loop.or((op == Op::Loop).then_some(position)));
        } else if op == Op::End {
            open.pop();
        } else if is_whole_load(c, inst) {
            loads.insert(inst, (position, outermost_loop.unwrap_or(position)));
        }
        last_call = if op == Op::Call { position } else { last_call };
        // Mesa reads single numbers and vectors right, and a cure would only expose them.
        let takes_leaf = op == Op::CompositeExtract && !has_elements(c, c.ty(inst));
        for &arg in c.args(inst).iter().filter(|_| !takes_leaf) {
            if let Some(&(loaded, _)) = loads.get(&arg) {
                let source = c.root(c.arg(arg, 0));
                // A global can change while a callee or a caller still has the copy.
                let outlives = c.op(source) == Op::Global && (last_call > loaded || op == Op::ReturnValue);
                let is_overtaken = last_loop > loaded || last_writes.get(&source).is_some_and(|&write| write > loaded);
                held.extend((outlives || is_overtaken || op == Op::CompositeConstruct).then_some(arg));
                stores.extend((op == Op::Store).then_some(inst));
                copied.insert(source);
            }
        }
        for &pointer in
            c.args(inst).iter().filter(|&&arg| c.is_pointer(arg) && (op == Op::Call || op.has(Effects::WRITE)))
        {
            last_writes.insert(c.root(pointer), position);
            copied.extend((op == Op::Call).then(|| c.root(pointer)));
        }
    }
    stores.retain(|&store| copied.contains(&c.root(c.arg(store, 0))) && !held.contains(&c.arg(store, 1)));
    let mut by_source = FxHashMap::<Value, Vec<Value>>::default();
    for (copy, load) in
        held.iter().map(|&load| (load, load)).chain(stores.iter().map(|&store| (store, c.arg(store, 1))))
    {
        let source = c.root(c.arg(load, 0));
        if c.op(source) != Op::Local || last_writes.get(&source).is_some_and(|&write| write > loads[&load].1) {
            by_source.entry(source).or_default().push(copy);
        }
    }
    by_source
}

/// Whether `ty` is a matrix or an array, or a struct that has one.
fn has_elements(c: &Cursor<'_>, ty: Type) -> bool {
    if ty.is_numeric() { ty.is_matrix() } else { c.types.traits(ty).intersects(Traits::MATRIX | Traits::ARRAY) }
}

/// Whether `value` has elements, and is loaded from one of the invocation's variables.
#[inline(always)]
fn is_whole_load(c: &Cursor<'_>, value: Value) -> bool {
    c.op(value) == Op::Load && has_elements(c, c.ty(value)) && is_own_variable(c, c.arg(value, 0))
}

/// Copies an element again, in each array or matrix that is not part of another. Its data picks the first or the second.
fn repeat_element(c: &mut Cursor<'_>, target: Value, source: Value) -> Result<()> {
    let ty = c.pointee(source);
    let count = c.types.part_count(ty).unwrap_or(2);
    if has_elements(c, ty) && (c.types.is_struct(ty) || count == 1) {
        return (0..count).try_for_each(|index| {
            let index = c.int(index);
            let (target, source) = (c.chain(target, &[index]), c.chain(source, &[index]));
            repeat_element(c, target, source)
        });
    }
    if !has_elements(c, ty) {
        return Ok(());
    }
    let Some(first) = first_scalar(c, source) else { return Ok(()) };
    let (zero, one) = (c.int(0), c.int(1));
    let first = c.load(first);
    let nothing = c.zero(c.ty(first));
    let is_second = match c.ty(first) {
        ty if ty.is_bool() => first,
        ty => c.compare(if ty.is_float() { Op::FOrdEqual } else { Op::IEqual }, first, nothing),
    };
    let mut index = c.select(is_second, one, zero);
    if c.types.part_count(ty).is_none() {
        let count = c.count_of(ty)?;
        let count = c.convert(count, Scalar::I32);
        let last = c.binary(Op::ISub, count, 1);
        index = c.binary(Op::SMin, index, last);
    }
    c[index].name = c.add_name("again");
    let (target, source) = (c.chain(target, &[index]), c.chain(source, &[index]));
    c.copy_memory(target, source)
}

/// A pointer to the first scalar in what `pointer` leads to, if that has any.
fn first_scalar(c: &mut Cursor<'_>, pointer: Value) -> Option<Value> {
    let ty = c.pointee(pointer);
    if ty.is_scalar() {
        return Some(pointer);
    }
    let is_composite = ty.is_numeric() || c.types.is_array(ty);
    let count = if c.types.is_struct(ty) { c.types.members(ty).len() as u32 } else { u32::from(is_composite) };
    (0..count).find_map(|index| {
        let index = c.int(index);
        let part = c.chain(pointer, &[index]);
        first_scalar(c, part)
    })
}

/// Copies each number again, as `max(x, x - 1)`, which Mesa does not fold. Tests: `array-built-from-copied-structs.frag` and
/// `mesa-folds-recomputed-copy.frag`.
fn recompute(c: &mut Cursor<'_>, target: Value, source: Value) -> Result<()> {
    let ty = c.pointee(source);
    if ty.is_scalar() || ty.is_vector() {
        let value = c.load(source);
        let same = if ty.is_bool() {
            let negated = c.unary(Op::LogicalNot, value);
            c.unary(Op::LogicalNot, negated)
        } else {
            // Such a target keeps unsigned numbers in signed ones.
            let signed = if ty.is_int() { c.bitcast(value, ty.with_sign(true)) } else { value };
            let less = c.binary(if ty.is_float() { Op::FSub } else { Op::ISub }, signed, 1.0);
            let greater = c.binary(if ty.is_float() { Op::FMax } else { Op::SMax }, signed, less);
            c.bitcast(greater, ty)
        };
        c.store(target, same);
        return Ok(());
    }
    c.each_index_backwards(ty, &|c, index| {
        let (target, source) = (c.chain(target, &[index]), c.chain(source, &[index]));
        recompute(c, target, source)
    })
}
