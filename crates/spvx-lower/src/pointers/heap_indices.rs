//! In a module that may use descriptor heaps, any index into an array of resources may differ between lanes, with no
//! decoration. The targets have to be told.
//!
//! ```text
//! before:  texture(maps[material], uv)
//! after:   texture(maps[nonuniformEXT(material)], uv)
//! ```

use spvx_ir::Result;

use crate::rewrite::Cursor;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.binary.declares(spirv::Capability::DescriptorHeapEXT) {
        c.update_calls()?;
        c.mark_varying_indices();
    }
    Ok(())
}
