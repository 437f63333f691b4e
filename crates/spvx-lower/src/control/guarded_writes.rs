//! FXC decides in a loop's first trip whether to flatten an `if`. It fails with an internal error if it has flattened one
//! and meets a write there in a later trip. Such an `if` needs `[branch]`, which costs nothing, since no write can be
//! flattened. Test: `fxc-flattens-guarded-write.comp`.
//!
//! ```text
//! before:  for (..) { if (b) { if (i == 1) store(); } }
//! after:   for (..) { [branch] if (b) { if (i == 1) store(); } }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Function, Op, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

/// How the code in a construct or a function writes to buffers, images, workgroup memory or a stream.
#[derive(Clone, Copy, Default)]
struct Writes {
    is_possible: bool,
    /// Whether a write stands in no inner construct, and before any jump.
    is_certain: bool,
    has_jump: bool,
}

/// Each `If` that runs in a loop and has writes, none of which is certain.
pub(super) fn find(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut of_functions) = (FxHashSet::default(), FxHashMap::default());
    let writes_shared = |&function: &Function| c.calls.behaviour(function).contains(Behaviour::WRITES_SHARED);
    if !c.avoids(Workarounds::FXC_GUARDED_WRITES) || !c.ops.contains(Op::Loop) || !c.functions.iter().any(writes_shared)
    {
        return found;
    }
    let repeated = ifs_in_loops(c);
    for &function in &c.functions {
        let (mut open, mut writes) = (Vec::new(), Writes::default());
        for &inst in &c.module.functions[function].body {
            let added = match c.op(inst) {
                op if op.opens_construct() => {
                    open.push((inst, std::mem::take(&mut writes)));
                    continue;
                }
                Op::End if let Some((marker, outer)) = open.pop() => {
                    let inner = std::mem::replace(&mut writes, outer);
                    let is_guarded = inner.is_possible && !inner.is_certain;
                    found.extend((is_guarded && repeated.contains(&marker)).then_some(marker));
                    Writes { is_certain: false, ..inner }
                }
                Op::Call => Writes { has_jump: false, ..of_functions[&c.callee(inst)] },
                op => {
                    let is_write = c.writes_shared(inst);
                    Writes { is_possible: is_write, is_certain: is_write, has_jump: op.is_jump() }
                }
            };
            writes.is_possible |= added.is_possible;
            writes.is_certain |= added.is_certain && !writes.has_jump;
            writes.has_jump |= added.has_jump;
        }
        of_functions.insert(function, writes);
    }
    found
}

/// Each `If` that is in a loop once calls are inlined.
fn ifs_in_loops(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut called_in_loop) = (FxHashSet::default(), FxHashSet::default());
    for &function in c.functions.iter().rev() {
        let (mut open, mut is_in_loop) = (Vec::new(), called_in_loop.contains(&function));
        for &inst in &c.module.functions[function].body {
            match c.op(inst) {
                op if op.opens_construct() => {
                    found.extend((is_in_loop && op == Op::If).then_some(inst));
                    open.push(is_in_loop);
                    is_in_loop |= matches!(op, Op::Loop | Op::Once);
                }
                Op::End if let Some(outer) = open.pop() => is_in_loop = outer,
                Op::Call if is_in_loop => _ = called_in_loop.insert(c.callee(inst)),
                _ => {}
            }
        }
    }
    found
}
