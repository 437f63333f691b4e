//! A library's entry function only calls the exported functions, and is not written. So it must still do no more than
//! that when lowering ends.

use rustc_hash::FxHashSet;
use spvx_ir::{Error, Function, Memory, Op, Result};

use crate::rewrite::Cursor;

/// `first_entry` is the entry function as it was before lowering.
pub(crate) fn check_library(c: &Cursor<'_>, first_entry: Function) -> Result<()> {
    if c.entry.exports.is_empty() {
        return Ok(());
    }
    let body = &c.module.functions[c.entry.function].body;
    let sets_up = |&&inst: &&spvx_ir::Value| c.op(inst) == Op::Store && c.memory(c.arg(inst, 0)) != Memory::Local;
    let called: FxHashSet<_> =
        body.iter().filter(|&&inst| c.op(inst) == Op::Call).map(|&call| c.callee(call)).collect();
    let culprit = match (body.iter().find(sets_up), c.entry.exports.iter().find(|own| !called.contains(own))) {
        (Some(&store), _) => c[store].offset,
        (_, Some(&lost)) if c.entry.function == first_entry => c.module.functions[lost].offset,
        (_, Some(_)) => c.entry.offset,
        (None, None) => return Ok(()),
    };
    let error = Error::unsupported(culprit, "the target needs code in `main` for this, and a library has no `main`");
    Err(error.with_help("link the library into a shader first, with spirv-link"))
}
