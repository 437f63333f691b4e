//! Where a kind of value may end up, once FXC has followed variables and inlined calls.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Value};

use crate::rewrite::Cursor;

/// The values for which `is_source` is true, and the values and variables that may get one of them. Besides copies, the
/// operations in `carriers` pass it on.
pub(super) fn from(c: &Cursor<'_>, is_source: &dyn Fn(Value) -> bool, carriers: &[Op]) -> FxHashSet<Value> {
    let (mut reached, mut returning) = (FxHashSet::default(), FxHashSet::default());
    // Results reach callers in the first round, and arguments reach callees in the second.
    for &function in c.functions.iter().chain(c.functions.iter().rev()) {
        for &inst in &c.module.functions[function].body {
            let (op, args) = (c.op(inst), c.args(inst));
            let gets_one = args.iter().any(|&arg| reached.contains(&c.root(arg)));
            let passes_on = op.only_moves_parts() || op == Op::Load || carriers.contains(&op);
            match op {
                Op::Store | Op::StoreLanes if gets_one => _ = reached.insert(c.root(args[0])),
                Op::ReturnValue if gets_one => _ = returning.insert(function),
                Op::Call => {
                    for (&parameter, &arg) in c.module.functions[c.callee(inst)].parameters.iter().zip(args) {
                        if reached.contains(&c.root(arg)) || (c.is_pointer(arg) && reached.contains(&parameter)) {
                            reached.extend([parameter, c.root(arg)]);
                        }
                    }
                    reached.extend(returning.contains(&c.callee(inst)).then_some(inst));
                }
                _ if is_source(inst) || (gets_one && passes_on) => _ = reached.insert(inst),
                _ => {}
            }
        }
    }
    reached
}
