//! FXC rejects a read of workgroup memory that no plain store can have written (X4000, X4575), even one that is never
//! reached. Such a variable starts as zeros. Test: `workgroup-memory-partly-written.comp`.
//!
//! ```text
//! before:  atomicAdd(total, 1);
//! after:   if (index == 0) total = 0;  barrier();  atomicAdd(total, 1);
//! ```

use spirv::StorageClass;
use spvx_analysis::unwritten;
use spvx_ir::{Result, Value};

use crate::rewrite::Cursor;
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_shared = |&variable: &Value| c.global(variable).is_some_and(|own| own.class == StorageClass::Workgroup);
    if !c.avoids(Workarounds::FXC_UNWRITTEN_SHARED_MEMORY) || !c.interface.variables.iter().any(is_shared) {
        return Ok(());
    }
    let variables = unwritten::workgroup_variables(c, &c.entry, &c.functions);
    let Some(&first) = variables.first() else { return Ok(()) };
    c.origin = c[first].offset;
    c.prologue(|c| {
        let zeros: Vec<_> = variables.iter().map(|&variable| (variable, c.zero(c.pointee(variable)))).collect();
        c.store_in_first_invocation(&zeros);
        c.wait_for_workgroup();
        Ok(())
    })?;
    c.summarize_calls()
}
