//! One of NVIDIA's task shaders passes its data on in a block of outputs, which a mesh shader takes as inputs. That
//! block is memory that a workgroup shares, so it becomes the payload.
//!
//! ```text
//! before:  taskNV out Task { uint first; } task;
//! after:   taskPayloadSharedEXT Task task;
//! ```

use spirv::{Decoration, StorageClass};
use spvx_ir::{Attributes, Extras, Result, Value};

use crate::rewrite::Cursor;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.entry.is_nv_mesh {
        return Ok(());
    }
    let extras = Extras::new(c);
    let is_per_task = |own: &Attributes| extras.of(own).iter().any(|extra| extra.kind == Decoration::PerTaskNV);
    let blocks = c.entry.interface.iter().filter_map(|&variable| c.global(variable)).filter(|global| {
        is_per_task(&global.attributes)
            || c.types.members(global.ty).iter().any(|member| is_per_task(&member.attributes))
    });
    match blocks.map(|global| global.value).collect::<Vec<Value>>()[..] {
        [] => {}
        [block] => {
            c.move_to_class(block, StorageClass::TaskPayloadWorkgroupEXT);
            c.declaration(block).attributes = Attributes::default();
        }
        [_, second, ..] => {
            return Err(spvx_ir::Error::unsupported(c[second].offset, "a task has only one block in any target"));
        }
    }
    Ok(())
}
