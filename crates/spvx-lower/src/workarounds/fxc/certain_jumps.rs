//! If an array's elements are all equal, FXC finds late that a test of one of them is constant. It then crashes if the arm
//! that is taken jumps away, and the other one stores to an array. Test: `pass-certain-jumps.frag`.
//!
//! ```text
//! before:  if (seen[i]) { return x; } else { seen[0] = b; }
//! after:   if (seen[i]) { return x; }  if (!seen[i]) { seen[0] = b; }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Op, Result, Value};

use super::spread::Spread;
use crate::rewrite::Cursor;
use crate::target::Workarounds;
use crate::workarounds::arms;
use crate::workarounds::own_variables::{indexed_variables, indexes_at_run_time};

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_CERTAIN_JUMPS) || !c.ops.contains(Op::Else) {
        return Ok(());
    }
    let indexed: FxHashSet<_> = indexed_variables(c).collect();
    let mut branches = if indexed.is_empty() { FxHashMap::default() } else { jumping_and_storing(c, &indexed) };
    if branches.is_empty() {
        return Ok(());
    }
    let is_element = |inst: Value| c.op(inst) == Op::Load && indexes_at_run_time(c, c.arg(inst, 0));
    let elements = Spread::of(c, &is_element, &|inst| c.op(inst).is_arithmetic() || c.op(inst) == Op::Select);
    branches.retain(|_, &mut branch| elements.has(c.arg(branch, 0)));
    arms::separate(c, &branches)
}

/// By its `Else`, each `If` that has both a jump and something that may store to one of `arrays`.
fn jumping_and_storing(c: &Cursor<'_>, arrays: &FxHashSet<Value>) -> FxHashMap<Value, Value> {
    // Each open construct has its position, and its `Else`.
    let (mut open, mut found) = (Vec::<(Value, usize, Option<Value>)>::new(), FxHashMap::default());
    let (mut last_jump, mut last_store) = (0, 0);
    for (position, inst) in c.instructions().enumerate() {
        match c.op(inst) {
            op if op.opens_construct() => open.push((inst, position, None)),
            Op::Else if let Some((_, _, divider)) = open.last_mut() => *divider = Some(inst),
            Op::End if let Some((marker, start, divider)) = open.pop() => {
                found.extend(divider.filter(|_| last_jump.min(last_store) > start).map(|divider| (divider, marker)));
            }
            op if op.is_jump() => last_jump = position,
            Op::Store | Op::StoreLanes if arrays.contains(&c.root(c.arg(inst, 0))) => last_store = position,
            Op::Call => last_store = position,
            _ => {}
        }
    }
    found
}
