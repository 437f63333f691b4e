//! Giving each arm of an `If` an `If` of its own, which avoids several faults of the compilers.

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};

/// `branches` has the `If` of each `Else` that has to go.
pub(super) fn separate(c: &mut Cursor<'_>, branches: &FxHashMap<Value, Value>) -> Result<()> {
    if branches.is_empty() {
        return Ok(());
    }
    c.rewrite_all_where(&|_, inst| branches.contains_key(&inst), |c, divider| {
        c.mark(Op::End);
        let otherwise = c.not(c.arg(branches[&divider], 0));
        c.open(Op::If, &[otherwise]);
        Ok(Step::Remove)
    })
}
