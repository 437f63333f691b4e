//! Makes the source shorter and easier to read, without changing what it does. Floats in particular are neither folded
//! nor regrouped. Most passes undo what optimisers and code generators do, and run early.
//!
//! **Leaves** short circuits whose right side can be one expression: it has no effects, and nothing else uses its
//! values.

mod accesses;
mod checks;
mod coalescing;
mod dead_code;
mod forwarding;
mod guards;
mod loop_steps;
mod negations;
mod one_trip_loops;
mod private_structs;
mod reloads;
mod selections;
mod short_circuits;
mod structs;
mod sweep;
mod temporaries;
mod transposes;
mod vectors;
mod whole_stores;

use rustc_hash::FxHashSet;
use spvx_ir::{Effects, Function, Op, Result, Value};

use self::accesses::Accesses;
use self::forwarding::Changes;
use self::sweep::Marks;
use crate::rewrite::{Breach, Cursor, ensure};

/// The memory that the passes share, from one function to the next.
#[derive(Default)]
struct Workspace {
    accesses: Accesses,
    changes: Changes,
    used: Marks,
}

/// Runs before the interface is collected, so that a resource which only dead code uses is not part of it.
pub(crate) fn before_entry_point(c: &mut Cursor<'_>) -> Result<()> {
    let space = &mut Workspace::default();
    c.pass("temporaries", |c| each_function(c, temporaries::run))?;
    c.pass("forwarding", |c| each_generated(c, |c, function| forwarding::run(c, function, space)))?;
    c.pass("structs", |c| each_function(c, |c, function| structs::run(c, function, space)))?;
    c.pass("private-structs", private_structs::run)?;
    c.pass("one-trip-loops", |c| one_trip_loops::run(c, space))?;
    c.pass("guards", |c| with_forwarding(c, space, |c, function, _| guards::run(c, function)))?;
    c.pass("selections", |c| with_forwarding(c, space, |c, function, _| selections::run(c, function)))?;
    c.pass("coalescing", |c| with_forwarding(c, space, coalescing::run))?;
    c.pass("reloads", |c| each_generated(c, |c, function| reloads::run(c, function, &mut space.accesses)))?;
    c.pass("loop-steps", |c| each_generated(c, |c, function| loop_steps::run(c, function, &mut space.accesses)))?;
    c.pass("needless-checks", |c| each_generated(c, checks::run))?;
    c.pass("dead-code", dead_code::run)?;
    c.pass("vectors", vectors::run)
}

#[inline]
fn each_function(c: &mut Cursor<'_>, mut pass: impl FnMut(&mut Cursor<'_>, Function) -> Result<()>) -> Result<()> {
    (0..c.functions.len()).try_for_each(|index| pass(c, c.functions[index]))
}

/// Runs `pass` on each function that a tool has rewritten. The others already say what their author meant.
#[inline]
fn each_generated(c: &mut Cursor<'_>, mut pass: impl FnMut(&mut Cursor<'_>, Function) -> Result<()>) -> Result<()> {
    each_function(c, |c, function| if c.module.functions[function].is_generated { pass(c, function) } else { Ok(()) })
}

/// The same for a pass that gives whether it has changed anything. If it has, more stores may be forwarded.
#[inline]
fn with_forwarding(
    c: &mut Cursor<'_>,
    space: &mut Workspace,
    pass: fn(&mut Cursor<'_>, Function, &mut Accesses) -> Result<bool>,
) -> Result<()> {
    each_generated(c, |c, function| {
        if pass(c, function, &mut space.accesses)? { forwarding::run(c, function, space) } else { Ok(()) }
    })
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("negations", |c| each_generated(c, negations::run))?;
    c.pass("short-circuits", short_circuits::run)?;
    c.end_phase("simplify", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    // The values of each right side that is open, and those of the closed ones.
    let (mut open, mut closed) = (Vec::<Vec<Value>>::new(), FxHashSet::default());
    for inst in c.instructions() {
        let op = c.op(inst);
        ensure(!c.args(inst).iter().any(|arg| closed.contains(arg)), inst, "it uses a value of a right side")?;
        ensure(open.is_empty() || (op.effects() - Effects::READ).is_empty(), inst, "it has an effect in a right side")?;
        match op {
            Op::RightSide => open.push(Vec::new()),
            Op::AndThen | Op::OrElse => {
                let values = open.pop();
                ensure(values.is_some(), inst, "it has no right side")?;
                closed.extend(values.into_iter().flatten());
            }
            _ => {}
        }
        open.last_mut().into_iter().for_each(|values| values.push(inst));
    }
    Ok(())
}
