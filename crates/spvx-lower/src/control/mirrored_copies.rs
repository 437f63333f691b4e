//! Where FXC flattens an `if` whose two sides put the same values in different variables, it makes one `swapc` instruction of
//! the selections. With several lanes, it may mix them up, or reject its own bytecode. Such an `if` needs `[branch]`, as
//! does one whose arm swaps variables. Test: `fxc-mixes-up-mirrored-copies.comp`.
//!
//! ```text
//! before:  if (c) { a = x;  b = y;  break; }  d = x;  e = y;
//! after:   [branch] if (c) { a = x;  b = y;  break; }  d = x;  e = y;
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Memory, Op, Place, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

/// How many instructions on either side of an arm's end are searched, so that the pass stays linear.
const MAX_DISTANCE: usize = 128;

/// The store of each value that a run of code copies. A loaded value goes by its place.
type Copies = FxHashMap<Place, Value>;

/// Each `If` that has mirrored copies of at least two lanes.
pub(super) fn find(c: &Cursor<'_>) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    if !c.avoids(Workarounds::FXC_MIRRORED_COPIES) || !c.ops.contains(Op::If) {
        return found;
    }
    for &function in &c.functions {
        let (body, mut open) = (&c.module.functions[function].body, Vec::new());
        for (position, &inst) in body.iter().enumerate() {
            let op = c.op(inst);
            if op.opens_construct() {
                open.push(inst);
            }
            let Some(&branch) = open.last().filter(|_| matches!(op, Op::Else | Op::End)) else { continue };
            if c.op(branch) == Op::If && mirrored_lanes(c, body, position) > 1 {
                found.insert(branch);
            }
            open.pop_if(|_| op == Op::End);
        }
    }
    found
}

/// How many lanes the code at the end of an arm has in mirrored copies. The arm ends at the position `end`.
fn mirrored_lanes(c: &Cursor<'_>, body: &[Value], end: usize) -> u32 {
    let jumps = c.op(body[end - 1]).is_jump();
    let own = copies(c, body[..end - usize::from(jumps)].iter().rev(), |op| op == Op::End, Op::opens_construct);
    if own.is_empty() {
        return 0;
    }
    let other_side = if jumps || c.op(body[end]) == Op::Else { &body[end + 1..] } else { &[] };
    let other = copies(c, other_side.iter(), Op::opens_construct, |op| op == Op::End);
    let is_mirrored = |&(source, store): &(&Place, &Value)| {
        let target = |store: &Value| c.place(c.arg(*store, 0));
        // The two copies of a swap count as one.
        let is_swap = own.get(&target(store)).is_some_and(|back| back < store && target(back) == *source);
        is_swap || other.get(source).is_some_and(|elsewhere| target(elsewhere) != target(store))
    };
    own.iter().filter(is_mirrored).map(|(_, &store)| c.ty(c.arg(store, 1)).lanes()).sum()
}

/// The copies of numbers to variables in `code`, up to the end of its arm. They do not count inside the further constructs
/// that `code` `enters` and `leaves`.
fn copies<'a>(
    c: &Cursor<'_>,
    code: impl Iterator<Item = &'a Value>,
    enters: fn(Op) -> bool,
    leaves: fn(Op) -> bool,
) -> Copies {
    let (mut found, mut depth) = (Copies::default(), 0);
    for &inst in code.take(MAX_DISTANCE) {
        match (c.op(inst), c.args(inst)) {
            (op, _) if enters(op) => depth += 1,
            (op, _) if depth > 0 => depth -= u32::from(leaves(op)),
            (op, _) if op.has(Effects::CONTROL) => break,
            (Op::Store, &[target, value])
                if c.ty(value).is_numeric() && !c.is_unplaced(value) && c.memory(target) != Memory::Shared =>
            {
                found.insert(c.place(if c.op(value) == Op::Load { c.arg(value, 0) } else { value }), inst);
            }
            _ => {}
        }
    }
    found
}
