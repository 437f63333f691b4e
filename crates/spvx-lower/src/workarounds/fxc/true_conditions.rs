//! FXC may lose stores where a `break` stands under `if (true)`. Folding leaves such an `if` where a loop has turned out to
//! make one trip. Test: `pass-true-conditions.comp`.
//!
//! ```text
//! before:  if (true) { if (c) break;  x = 1; }
//! after:   if (c) break;  x = 1;
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_certain = |inst: Value| c.op(inst) == Op::If && c.bits(c.arg(inst, 0)) == Some(1);
    if !c.avoids(Workarounds::FXC_TRUE_CONDITIONS) || !c.instructions().any(is_certain) {
        return Ok(());
    }
    // `open` has an entry for each open construct: the `If`, where that is certain and has no `Else`.
    // An arm that ends in a jump keeps its `if`, since code may follow it.
    let (mut open, mut markers, mut has_jumped) = (Vec::new(), FxHashSet::default(), false);
    for inst in c.instructions() {
        match c.op(inst) {
            op if op.opens_construct() => open.push(is_certain(inst).then_some(inst)),
            Op::Else if let Some(branch) = open.last_mut() => *branch = None,
            Op::End if let Some(Some(branch)) = open.pop() => {
                markers.extend((!has_jumped).then_some([branch, inst]).into_iter().flatten())
            }
            _ => {}
        }
        has_jumped = c.op(inst).is_jump();
    }
    c.rewrite_all_where(&|_, inst| markers.contains(&inst), |_, _| Ok(Step::Remove))
}
