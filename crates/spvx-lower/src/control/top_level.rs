//! GLSL takes an interlock, and the barrier of a tessellation control shader, only outside all control flow. This pass
//! moves them out of the constructs that do not really make them conditional.
//!
//! ```text
//! before:  do { beginInterlock();  x();  endInterlock();  if (c) break;  y(); } while (false);
//! after:   beginInterlock();  x();  endInterlock();  do { if (c) break;  y(); } while (false);
//! ```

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
