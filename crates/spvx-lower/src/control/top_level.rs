use spvx_ir::Result;

use crate::rewrite::{Cursor, entry_only};
use crate::target::Policies;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.follows(Policies::PORTS_IN_SIGNATURE) || !entry_only::may_occur(c) {
        Ok(())
    } else {
        entry_only::bring_to_top_level(c)
    }
}
