//! The invocation's own variables, which a compiler keeps in single values unless they are indexed at run time.

use spvx_ir::{Flags, Memory, Op, Value};

use crate::rewrite::Cursor;

pub(super) fn is_own_variable(c: &Cursor<'_>, pointer: Value) -> bool {
    matches!(c.memory(pointer), Memory::Local | Memory::Private) && !c.has(c.root(pointer), Flags::TABLE)
}

#[inline(always)]
pub(super) fn indexes_at_run_time(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::AccessChain
        && c.args(inst)[1..].iter().any(|&index| c.bits(index).is_none())
        && is_own_variable(c, c.arg(inst, 0))
}

/// The variable of each access by a run-time index.
pub(super) fn indexed_variables<'a>(c: &'a Cursor<'_>) -> impl Iterator<Item = Value> + 'a {
    c.instructions().filter(|&inst| indexes_at_run_time(c, inst)).map(|chain| c.root(chain))
}
