//! Makes one variable of a temporary and the variable that it is copied to in the end. Most are the phis of nested
//! constructs.
//!
//! ```text
//! before:  t = sum;  for (..) { t += x; }  sum = t;
//! after:   for (..) { sum += x; }
//! ```

use spvx_ir::{Flags, Function, Name, Op, Result, Type, Value};

use super::accesses::{Access, Accesses, Variable, between, is_temporary};
use crate::rewrite::{Cursor, Step};

/// The most accesses that a joined variable may have. Joining takes time in proportion to them.
const MAX_ACCESSES: usize = 128;

pub(super) fn run(c: &mut Cursor<'_>, function: Function, accesses: &mut Accesses) -> Result<bool> {
    let body = (0..).zip(c.module.functions[function].body.iter().copied());
    let mut copies: Vec<_> = body.filter(|&(_, inst)| copied(c, inst).is_some()).collect();
    // With zeroed variables, even a variable that nothing has written has a value to keep.
    if c.target.options.zeroed_variables || copies.is_empty() {
        return Ok(false);
    }
    accesses.find(c, function);
    copies.retain(|&(position, inst)| {
        let (copy, load) = (accesses.at(inst, position), c.arg(inst, 1));
        let (source, target) = (c.resolve(c.arg(load, 0)), c.resolve(c.arg(inst, 0)));
        let can_join = source != target && can_join(c, accesses, source, target, copy).is_some();
        can_join.then(|| join(c, accesses, source, target, copy)).is_some()
    });
    let mut joined = copies.iter().map(|&(_, inst)| inst).peekable();
    let is_store = |c: &Cursor<'_>, inst| c.op(inst) == Op::Store;
    if !copies.is_empty() {
        c.rewrite_where(function, &is_store, |_, store| {
            Ok(joined.next_if_eq(&store).map_or(Step::Keep, |_| Step::Remove))
        })?;
    }
    Ok(!copies.is_empty())
}

/// The temporary that `inst` copies to a local variable.
fn copied(c: &Cursor<'_>, inst: Value) -> Option<Value> {
    let load = (c.op(inst) == Op::Store && c.op(c.arg(inst, 0)) == Op::Local).then(|| c.arg(inst, 1))?;
    (c.op(load) == Op::Load).then(|| c.arg(load, 0)).filter(|&source| is_temporary(c, source))
}

/// Whether `source` can be kept in `target` all along. It can if its life ends at `copy`, and nothing needs the old value
/// of `target` during that life.
fn can_join(c: &Cursor<'_>, accesses: &Accesses, source: Value, target: Value, copy: Access) -> Option<()> {
    let (from, to) = (accesses.of(source)?, accesses.of(target)?);
    let count = |own: &Variable| own.loads.len() + own.stores.len();
    let is_alike = c.has(source, Flags::RELAXED_PRECISION) == c.has(target, Flags::RELAXED_PRECISION);
    (is_alike && is_temporary(c, source) && count(from) + count(to) <= MAX_ACCESSES).then_some(())?;

    let load = *from.loads.iter().find(|load| load.inst == c.arg(copy.inst, 1))?;
    let (first, last) = (*from.stores.first()?, *from.stores.last()?);
    let start = accesses.loop_apart_from(first, copy.position).0;
    let is_in_loop = accesses.is_in_loop(copy);
    // Every access to the source comes before the copy, and no loop leads from the copy back into the middle of them.
    // Only a phi's variable is sure to be assigned afresh in each trip of a loop around them all.
    let ends_at_copy = last.position < load.position
        && from.loads.iter().all(|load| (start..copy.position).contains(&load.position))
        && accesses.loop_apart_from(last, load.position).1 <= load.position
        && accesses.loop_apart_from(load, copy.position).1 <= copy.position
        && accesses.loop_apart_from(copy, first.position).0 == copy.position
        && (!is_in_loop || c.has(source, Flags::TEMPORARY));
    // `short-circuits` needs the variable of `t = a; if (t) t = b;` as it is.
    let is_short_circuit =
        c.ty(load.inst) == Type::BOOL && accesses.start_of_way_to(first) == accesses.start_of_way_to(copy);
    (ends_at_copy && !is_short_circuit).then_some(())?;

    // A target that the copy is the first to use has no old value.
    let first_of_target = to.loads.iter().chain(&to.stores).map(|access| access.position).min()?;
    if first_of_target == copy.position && (!is_in_loop || c.has(target, Flags::TEMPORARY)) {
        return Some(());
    }
    // A read of the old value has to come before any store to the source, also in later trips of a loop.
    let is_spared = |&read: &Access| {
        let (_, end) = accesses.loop_apart_from(read, copy.position);
        between(&from.stores, 0, end).iter().all(|&store| end == read.position && !accesses.may_reach(store, read))
    };
    // After a jump past the copy, the old value would be missing. That is harmless if the jump ends the target's life.
    let is_harmless = |&jump| {
        let left = accesses.target(jump);
        let mut all = to.loads.iter().chain(&to.stores);
        let ends_life = jump.op != Op::Continue && c.has(target, Flags::TEMPORARY) && {
            all.all(|&access| access.position < left.end)
                && accesses.loop_apart_from(copy, first_of_target).0 >= left.start
        };
        !accesses.skips(jump, copy.position) || left.end == u32::MAX || ends_life
    };
    (start >= accesses.start_of_way_to(copy)
        && between(&to.stores, start, copy.position).is_empty()
        && between(&to.loads, start, copy.position).iter().all(is_spared)
        && accesses.jumps_between(start, copy.position)?.iter().all(is_harmless))
    .then_some(())
}

fn join(c: &mut Cursor<'_>, accesses: &mut Accesses, source: Value, target: Value, copy: Access) {
    accesses.join(source, target, copy);
    if c[target].name == Name::NONE {
        c[target].name = c[source].name;
    }
    if !c.has(source, Flags::TEMPORARY) {
        c[target].flags.remove(Flags::TEMPORARY);
    }
    c.replace(source, target);
}
