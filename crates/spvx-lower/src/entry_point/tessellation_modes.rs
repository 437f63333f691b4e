//! Gives a tessellation stage the modes that it needs and lacks. Vulkan lets either stage state them, but HLSL wants
//! them in the hull shader and GLSL in the evaluation shader. They come from the options, or else from the module's
//! other tessellation stage, if it has exactly one.
//!
//! ```text
//! before:  layout(vertices = 3) out;
//! after:   layout(vertices = 3, triangles, equal_spacing, ccw) out;    (for HLSL, with `--tessellation`)
//! ```

use spirv::ExecutionMode::OutputVertices;
use spvx_ir::{Result, Stage};

use crate::rewrite::Cursor;
use crate::target::Policies;
use crate::target::tessellation::{KINDS, add_mode, mode_of};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let other_stage = match c.entry.stage {
        Stage::TessellationControl if c.follows(Policies::PORTS_IN_SIGNATURE) => Stage::TessellationEvaluation,
        Stage::TessellationEvaluation => Stage::TessellationControl,
        _ => return Ok(()),
    };
    let mut others = c.entry_points.iter().filter(|other| other.stage == other_stage);
    let other = others.next().filter(|_| others.next().is_none());
    let points = other.and_then(|other| other.mode_operand(OutputVertices));
    let theirs = other.iter().flat_map(|other| &other.modes).map(|mode| mode.mode);
    let offered: Vec<_> = c.target.options.tessellation_modes.iter().copied().chain(theirs).collect();
    for kind in KINDS {
        if let (None, Some(&mode)) = (mode_of(&c.entry, kind), offered.iter().find(|mode| kind.contains(mode))) {
            add_mode(&mut c.entry, mode, &[]);
        }
    }
    if let Some(points) =
        points.filter(|_| c.follows(Policies::PORTS_IN_SIGNATURE) && !c.entry.has_mode(OutputVertices))
    {
        add_mode(&mut c.entry, OutputVertices, &[points]);
    }
    Ok(())
}
