//! Where FXC flattens an `if` whose two sides put the same values in different variables, it makes one `swapc` instruction of
//! the selections. With several lanes, it may mix them up, or reject its own bytecode. Such an `if` needs `[branch]`.
//! Test: `fxc-mixes-up-mirrored-copies.comp`.
//!
//! ```text
//! before:  if (c) { a = x;  b = y;  break; }  d = x;  e = y;
//! after:   [branch] if (c) { a = x;  b = y;  break; }  d = x;  e = y;
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Effects, Op, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

/// For each value that a run of code stores, the variable that gets it. A loaded value goes by its variable.
type Copies = FxHashMap<Value, Value>;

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
    let own = copies(c, body[..end - usize::from(jumps)].iter().rev());
    if own.is_empty() {
        return 0;
    }
    let other =
        if jumps || c.op(body[end]) == Op::Else { copies(c, body[end + 1..].iter()) } else { Copies::default() };
    let is_mirrored = |&(source, target): &(&Value, &Value)| {
        let is_swap = own.get(target) == Some(source) && source.as_u32() < target.as_u32();
        is_swap || other.get(source).is_some_and(|elsewhere| elsewhere != target)
    };
    own.iter().filter(is_mirrored).map(|(_, &target)| c.pointee(target).lanes()).sum()
}

/// The copies of numbers to whole variables in `code`, up to its first marker or jump.
fn copies<'a>(c: &Cursor<'_>, code: impl Iterator<Item = &'a Value>) -> Copies {
    let is_variable = |pointer| matches!(c.op(pointer), Op::Local | Op::Global);
    let as_copy = |&store: &Value| match (c.op(store), c.args(store)) {
        (Op::Store, &[target, value]) if is_variable(target) && c.ty(value).is_numeric() && !c.is_unplaced(value) => {
            Some((if c.op(value) == Op::Load { c.arg(value, 0) } else { value }, target))
        }
        _ => None,
    };
    code.take_while(|&&inst| !c.op(inst).has(Effects::CONTROL)).filter_map(as_copy).collect()
}
