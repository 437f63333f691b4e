//! FXC goes wrong in two ways with what stands before the first exit of a loop. Such a loop gets a first exit at its head,
//! which is never taken.
//!
//! - It drops a store to an array or to shared memory, if another exit follows. Tests:
//!   `fxc-drops-array-store-before-break.comp` and `fxc-drops-buffer-store-before-exit.comp`.
//! - It takes an element that is loaded by a run-time index, and that leaves the loop unchanged, from the first trip.
//!   Test: `fxc-takes-element-from-first-trip.comp`.
//!
//! ```text
//! before:  for (;;) { a[i] = x;  if (c) break;  if (d) break; }
//! after:   while (trip != 0xffffffff) { trip++;  a[i] = x;  if (c) break;  if (d) break; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Function, Memory, Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// What has been seen of an open construct that `break` can leave.
struct Open {
    marker: Value,
    stores_before_exit: bool,
    exits: u32,
}

/// The walk over all functions, callees first.
#[derive(Default)]
struct Search {
    endangered: FxHashSet<Value>,
    open: Vec<Open>,
    /// Each value that is just such an element, with the innermost loop that had no exit yet when it was loaded.
    elements: FxHashMap<Value, Option<Value>>,
    /// The functions that store or return an element.
    sources: FxHashSet<Function>,
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_STORE_BEFORE_EXIT) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let endangered = endangered_loops(c);
    let labels: FxHashSet<u32> = endangered.iter().map(|&start| c.literal(start, 0)).collect();
    let is_idle_test = |c: &Cursor<'_>, inst| {
        c.op(inst) == Op::While && c.bits(c.arg(inst, 0)) == Some(1) && labels.contains(&c.literal(inst, 0))
    };
    c.rewrite_all_where(&|c, inst| endangered.contains(&inst) || is_idle_test(c, inst), |c, start| {
        if c.op(start) == Op::While {
            return Ok(Step::Remove);
        }
        let zero = c.uint(0);
        let counter = c.spill(zero);
        c[counter].name = c.add_name("trip");
        c.out.push(start);
        let trip = c.load(counter);
        let goes_on = c.compare(Op::INotEqual, trip, -1);
        c.statement(Op::While, &[goes_on], &[c.literal(start, 0)]);
        let trip = c.load(counter);
        let next = c.binary(Op::IAdd, trip, 1);
        c.store(counter, next);
        Ok(Step::Remove)
    })
}

fn endangered_loops(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut search, mut is_loop) = (Search::default(), Vec::new());
    for &function in &c.functions {
        for &inst in &c.module.functions[function].body {
            search.follow_elements(c, function, inst);
            let Search { endangered, open, .. } = &mut search;
            match c.op(inst) {
                op if op.opens_construct() => {
                    is_loop.push(op == Op::Loop);
                    open.extend((op == Op::Loop).then_some(Open { marker: inst, stores_before_exit: false, exits: 0 }));
                }
                Op::End if is_loop.pop() == Some(true) => {
                    let ended = open.pop().filter(|own| own.stores_before_exit && own.exits > 1);
                    endangered.extend(ended.map(|own| own.marker));
                }
                // FXC folds a constant condition, so `while (true)` has no exit at its head.
                Op::While if c.is_unplaced(c.arg(inst, 0)) => {}
                Op::Exit | Op::While => {
                    let left = open.last_mut().filter(|own| c.literal(own.marker, 0) == c.literal(inst, 0));
                    left.into_iter().for_each(|own| own.exits += 1);
                }
                Op::Return | Op::ReturnValue => open.iter_mut().for_each(|own| own.exits += 1),
                _ if !open.is_empty() && c.may_store_to_memory(inst) => {
                    open.iter_mut().for_each(|own| own.stores_before_exit |= own.exits == 0);
                }
                _ => {}
            }
        }
    }
    search.endangered
}

impl Search {
    /// An element counts as leaving a loop if it is stored or handed on before the first exit, or used after the loop.
    fn follow_elements(&mut self, c: &Cursor<'_>, function: Function, inst: Value) {
        let op = c.op(inst);
        let is_source = op == Op::Call && self.sources.contains(&c.callee(inst));
        let is_indexed = |pointer| c.place(pointer).path.iter().any(|&index| c.bits(index).is_none());
        let without_exit = || self.open.iter().filter(|own| own.exits == 0).map(|own| own.marker);
        if is_source || (op == Op::Load && c.memory(c.arg(inst, 0)) != Memory::Shared && is_indexed(c.arg(inst, 0))) {
            self.elements.insert(inst, without_exit().next_back());
        }
        let mut is_handed_on = is_source;
        for arg in c.args(inst) {
            let Some(&home) = self.elements.get(arg) else { continue };
            self.endangered.extend(home.filter(|&home| self.open.iter().all(|own| own.marker != home)));
            is_handed_on |= op.has(Effects::WRITE) || matches!(op, Op::Call | Op::ReturnValue);
            if op.only_moves_parts() {
                self.elements.insert(inst, home);
            }
        }
        if is_handed_on {
            self.sources.insert(function);
            self.endangered.extend(without_exit());
        }
    }
}
