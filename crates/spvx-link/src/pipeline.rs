//! Which stages make a pipeline, and the execution modes that they share.

use spirv::ExecutionMode::{self, *};
use spvx_ir::{Mode, Sorting, Stage};

use crate::{Mismatch, Shader, stage_name};

const PIPELINES: [&[Stage]; 4] = {
    use Stage::*;
    [
        &[Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment],
        &[Task, Mesh, Fragment],
        &[Compute],
        &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable],
    ]
};

/// Pairs of stages: a pipeline that has the first needs the second.
const NEEDS: [(Stage, Stage); 5] = {
    use Stage::*;
    [
        (TessellationControl, TessellationEvaluation),
        (TessellationEvaluation, TessellationControl),
        (TessellationControl, Vertex),
        (Geometry, Vertex),
        (Task, Mesh),
    ]
};

/// The modes of each list exclude each other.
const CHOICES: [&[ExecutionMode]; 5] = [
    &[Triangles, Quads, Isolines],
    &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd],
    &[VertexOrderCw, VertexOrderCcw],
    &[PointMode],
    &[OutputVertices],
];

/// Puts the stages in the order in which they run, if they make one pipeline.
pub fn arrange(shaders: &mut [Shader]) -> Result<(), Mismatch> {
    let all = PIPELINES.concat();
    let rank = |stage| all.iter().rposition(|&other| other == stage);
    shaders.order_by(|shader| rank(shader.entry.stage));
    let place = |index: usize| (index, shaders[index].entry.offset);
    for (index, pair) in shaders.windows(2).enumerate() {
        let (first, second) = (pair[0].entry.stage, pair[1].entry.stage);
        let places = [place(index), place(index + 1)];
        if first == second {
            let message = format!("there are two {} shaders", stage_name(first));
            return Err(Mismatch::new(message, &places).with_help("choose one by name, with --entry STAGE=NAME"));
        }
        if !PIPELINES.iter().any(|stages| stages.contains(&first) && stages.contains(&second)) {
            let message = format!("no pipeline has both {} and {} shaders", stage_name(first), stage_name(second));
            return Err(Mismatch::new(message, &places).with_help("choose the stages with --entry STAGE"));
        }
    }
    let position = |stage: Stage| shaders.iter().position(|shader| shader.entry.stage == stage);
    for (stage, needed) in NEEDS {
        if let Some(index) = position(stage).filter(|_| position(needed).is_none()) {
            let message = format!("a {} shader needs a {} shader", stage_name(stage), stage_name(needed));
            let help = "name the files of all the program's stages; in a folder, only those with one name are linked";
            return Err(Mismatch::new(message, &[place(index)]).with_help(help));
        }
    }
    if shaders.is_empty() { Err(Mismatch::new("there is no entry point to link", &[])) } else { Ok(()) }
}

/// Gives both tessellation stages every tessellation mode that either has. Vulkan takes a mode from either stage, but
/// each target takes it from one in particular.
pub fn share_tessellation_modes(shaders: &mut [Shader]) -> Result<(), Mismatch> {
    let Some(control) = shaders.iter().position(|shader| shader.entry.stage == Stage::TessellationControl) else {
        return Ok(());
    };
    for choices in CHOICES {
        let chosen = |shader: &Shader| shader.entry.modes.iter().find(|mode| choices.contains(&mode.mode)).cloned();
        let (lacking, mode) = match [control, control + 1].map(|index| chosen(&shaders[index])) {
            [Some(first), Some(second)] if (first.mode, &first.literals) != (second.mode, &second.literals) => {
                let places = [(control, first.offset), (control + 1, second.offset)];
                return Err(Mismatch::new("the tessellation stages have conflicting execution modes", &places));
            }
            [Some(mode), None] => (control + 1, mode),
            [None, Some(mode)] => (control, mode),
            _ => continue,
        };
        let entry = &mut shaders[lacking].entry;
        entry.modes.push(Mode { offset: entry.offset, ..mode });
    }
    Ok(())
}
