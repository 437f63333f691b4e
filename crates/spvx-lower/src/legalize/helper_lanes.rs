//! In a helper lane of a pixel shader, and after `discard`, an atomic writes nothing and returns anything. So a loop
//! that waits for a compare-exchange to succeed might never end there, and such lanes have to skip it.
//!
//! Earlier passes have put each such loop under a test of a flag. This pass sets the flag, at the start of the shader
//! and at each `discard`.
//!
//! ```text
//! before:  if (!is_helper) { while (..) { compare_exchange(..); } }
//! after:   is_helper = coverage == 0;  if (!is_helper) { while (..) { compare_exchange(..); } }
//! ```

use spirv::BuiltIn;
use spvx_ir::{Effects, Op, Result, Type};

use crate::rewrite::{Cursor, Step};

/// Emits the stores to `Interface::helper_flag`, if any loop tests it.
pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let Some(flag) = c.interface.helper_flag else { return Ok(()) };
    c.rewrite_all_where(&|c, inst| c.op(inst).has(Effects::DISCARD), |c, _| {
        c.raise(flag);
        Ok(Step::Keep)
    })?;
    c.prologue(|c| {
        let coverage = c.builtin_input(BuiltIn::SampleMask, Type::UINT);
        let is_uncovered = c.compare(Op::IEqual, coverage, 0);
        c.store(flag, is_uncovered);
        Ok(())
    })?;
    c.summarize_calls()
}
