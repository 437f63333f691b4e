//! The entry functions of the stages that Direct3D shapes otherwise than Vulkan. Lowering calls [`wrap_entry`] once it
//! has planned the copies between the shader's variables and its ports.

mod hull;
mod large_meshes;
mod meshes;
mod rays;

use spvx_ir::{Result, Stage};
use spvx_lower::rewrite::Cursor;
use spvx_lower::stage_io::Copies;

pub(crate) fn wrap_entry(c: &mut Cursor<'_>, inputs: &mut Copies, outputs: &Copies) -> Result<bool> {
    match c.entry.stage {
        Stage::TessellationControl => hull::wrap(c, inputs, outputs)?,
        Stage::Mesh => meshes::wrap_mesh(c, inputs, outputs)?,
        Stage::Task => meshes::wrap_task(c, inputs)?,
        stage if stage.traces_rays() => rays::wrap(c)?,
        _ => return Ok(false),
    }
    Ok(true)
}
