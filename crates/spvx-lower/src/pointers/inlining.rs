//! Inlines each function that has an instruction which the target takes only in the entry function. [`entry_only`] says
//! which those are.
//!
//! ```text
//! before:  void emit() { EmitVertex(); }   void main() { emit(); }
//! after:   void main() { EmitVertex(); }
//! ```

use spvx_ir::Result;

use crate::rewrite::{Cursor, entry_only};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if entry_only::may_occur(c) { c.inline_functions_with(entry_only::is_entry_only) } else { Ok(()) }
}
