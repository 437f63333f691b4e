//! If a loop copies an element by a run-time index before its first exit, FXC takes the copy that leaves the loop from the
//! first trip, or rejects it (X4014). It does not if it cannot see through the element. Test: `pass-found-elements.comp`.
//!
//! ```text
//! before:  for (i = 0;; i++) { x = a[i];  if (x > y) break; }
//! after:   for (i = 0;; i++) { x = opaque(a[i]);  if (x > y) break; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Function, Memory, Op, Result, Value};

use super::opaque;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// How many elements are followed into one value, which keeps the walk linear.
const MAX_PARTS: usize = 16;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_FOUND_ELEMENTS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let mut search = Search::default();
    c.functions.iter().rev().for_each(|&function| search.walk(c, function));
    c.rewrite_all_where(&|_, inst| search.found.contains(&inst), |c, load| {
        let element = c.reissue(load, c.ty(load));
        Ok(Step::Replace(opaque::hide(c, element)?))
    })?;
    c.update_calls()
}

/// The walk over all functions, callers first.
#[derive(Default)]
struct Search {
    found: FxHashSet<Value>,
    /// The functions that are called before the first exit of a loop.
    called_early: FxHashSet<Function>,
}

impl Search {
    fn walk(&mut self, c: &Cursor<'_>, function: Function) {
        // The label of each open construct, and those of the open loops that have had no exit yet.
        let (mut open, mut early) = (Vec::new(), Vec::new());
        // The elements that a value is made of, each with the innermost of those loops around its load.
        let mut elements = FxHashMap::<Value, Vec<(Value, Option<u32>)>>::default();
        for &inst in &c.module.functions[function].body {
            let (op, is_early) = (c.op(inst), !early.is_empty() || self.called_early.contains(&function));
            let hands_on = op.has(Effects::WRITE) || matches!(op, Op::Call | Op::ReturnValue);
            let mut parts = Vec::new();
            for &part @ (load, home) in c.args(inst).iter().filter_map(|arg| elements.get(arg)).flatten() {
                let has_left = home.is_some_and(|home| !open.contains(&home));
                self.found.extend((has_left || (hands_on && is_early)).then_some(load));
                parts.extend(may_be_copy(c, inst).then_some(part));
            }
            match op {
                _ if op.opens_construct() => {
                    open.push(c.literal(inst, 0));
                    early.extend((op == Op::Loop).then(|| c.literal(inst, 0)));
                }
                Op::End => {
                    let label = open.pop();
                    early.pop_if(|&mut own| Some(own) == label);
                }
                // FXC folds a constant condition, so `while (true)` has no exit at its head.
                Op::While if c.is_unplaced(c.arg(inst, 0)) => {}
                Op::Exit | Op::While => _ = early.pop_if(|&mut own| own == c.literal(inst, 0)),
                Op::Call if is_early => _ = self.called_early.insert(c.callee(inst)),
                Op::Load if is_early && is_element(c, c.arg(inst, 0)) => parts.push((inst, early.last().copied())),
                _ => {}
            }
            if !parts.is_empty() {
                parts.truncate(MAX_PARTS);
                elements.insert(inst, parts);
            }
        }
    }
}

/// Whether FXC may find that `inst` only hands on an operand, as `x + 0` and `x * 1` do.
fn may_be_copy(c: &Cursor<'_>, inst: Value) -> bool {
    let is_neutral = |&arg: &Value| c.lane_number(arg, 0).is_some_and(|number| number == 0.0 || number == 1.0);
    let op = c.op(inst);
    op.only_moves_parts()
        || op == Op::Select
        || (op.is_arithmetic() && !c.ty(inst).is_bool() && c.args(inst).iter().any(is_neutral))
}

/// Whether FXC may make an operand of what `pointer` leads to, with a register for its index.
fn is_element(c: &Cursor<'_>, pointer: Value) -> bool {
    c.memory(pointer) != Memory::Shared && c.place(pointer).path.iter().any(|&index| c.bits(index).is_none())
}
