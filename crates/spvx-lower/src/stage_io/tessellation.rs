//! What a tessellation stage has to state although its module may leave that to the other stage or to the pipeline:
//! the tessellator's modes, and on Direct3D the size of the patch.

use spirv::ExecutionMode::{self, *};
use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Error, Global, Length, Mode, Op, Qualifiers, Result, Stage, Type};

use crate::builder::Builder;

const DOMAINS: &[ExecutionMode] = &[Triangles, Quads, Isolines];
const SPACINGS: &[ExecutionMode] = &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd];
const WINDINGS: &[ExecutionMode] = &[VertexOrderCcw, VertexOrderCw];

/// Also the length that GLSL gives an array of control points when it does not know theirs.
const MAX_PATCH_SIZE: u32 = 32;

fn mode_of(b: &Builder<'_>, kind: &[ExecutionMode]) -> Option<ExecutionMode> {
    kind.iter().copied().find(|&mode| b.entry.has_mode(mode))
}

fn add_mode(b: &mut Builder<'_>, mode: ExecutionMode, literals: &[u32]) {
    b.entry.modes.push(Mode { mode, literals: literals.into(), offset: b.entry.offset });
}

/// Takes the kinds of mode that the entry point lacks from the options, or else from the module's one other stage.
pub(crate) fn adopt_modes(b: &mut Builder<'_>) {
    let other_stage = match b.entry.stage {
        Stage::TessellationControl if b.is_direct3d() => Stage::TessellationEvaluation,
        Stage::TessellationEvaluation => Stage::TessellationControl,
        _ => return,
    };
    let mut others = b.entry_points.iter().filter(|other| other.stage == other_stage);
    let other = others.next().filter(|_| others.next().is_none());
    let points = other.and_then(|other| other.mode_operand(OutputVertices));
    let theirs = other.iter().flat_map(|other| &other.modes).map(|mode| mode.mode);
    let offered: Vec<_> = b.options.tessellation_modes.iter().copied().chain(theirs).collect();
    for kind in [DOMAINS, SPACINGS, WINDINGS, &[PointMode]] {
        if let (None, Some(&mode)) = (mode_of(b, kind), offered.iter().find(|mode| kind.contains(mode))) {
            add_mode(b, mode, &[]);
        }
    }
    if let Some(points) = points.filter(|_| b.is_direct3d() && !b.entry.has_mode(OutputVertices)) {
        add_mode(b, OutputVertices, &[points]);
    }
}

/// Afterwards a hull or a domain shader has every mode that it needs, and the number of input vertices is known.
pub(super) fn settle(b: &mut Builder<'_>) -> Result<()> {
    b.origin = b.entry.offset;
    let stage = b.entry.stage;
    if !matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry) {
        return Ok(());
    }
    let is_vertices = |port: &Global| port.class == StorageClass::Input && port.attributes.has(Qualifiers::ARRAYED);
    let reached = elements_reached(b, is_vertices);
    let inputs: Vec<Global> = b.ports.iter().filter_map(|&port| b.global(port).copied()).filter(is_vertices).collect();
    b.input_vertices = if stage == Stage::Geometry {
        super::primitive_size(b).ok_or_else(|| Error::invalid(b.origin, "the shader has no input primitive"))?
    } else {
        assume_modes(b);
        patch_size(b, &inputs, reached)?
    };
    for input in inputs.into_iter().filter(|_| reached <= b.input_vertices).collect::<Vec<_>>() {
        let element = b.types.part(input.ty, 0).unwrap_or(input.ty);
        let ty = b.module.types.array(element, Length::Fixed(b.input_vertices));
        b.retype_global(input.value, ty);
    }
    Ok(())
}

fn assume_modes(b: &mut Builder<'_>) {
    let known = b.entry.modes.len();
    if mode_of(b, DOMAINS).is_none() {
        let reached = |builtin| elements_reached(b, |port| port.attributes.builtin == Some(builtin));
        let domain = match (reached(BuiltIn::TessLevelOuter), reached(BuiltIn::TessLevelInner)) {
            (1..=2, 0) => Isolines,
            (3, _) | (_, 1) => Triangles,
            _ if b.entry.mode_operand(OutputVertices) == Some(3) => Triangles,
            _ => Quads,
        };
        add_mode(b, domain, &[]);
    }
    if b.entry.stage == Stage::TessellationControl {
        assume_spacing_and_winding(b);
    }
    if b.entry.modes.len() > known {
        note_assumption(b);
    }
}

/// GLSL takes every mode from the evaluation shader, and has defaults for those that it lacks.
pub(super) fn check_evaluation_modes(b: &mut Builder<'_>) {
    let known = b.entry.modes.len();
    if b.entry.stage == Stage::TessellationEvaluation {
        assume_spacing_and_winding(b);
    }
    if b.entry.modes.len() > known {
        note_assumption(b);
    }
}

fn assume_spacing_and_winding(b: &mut Builder<'_>) {
    let has_winding = !b.entry.has_mode(Isolines) && !b.entry.has_mode(PointMode);
    for kind in [SPACINGS, WINDINGS].into_iter().take(1 + usize::from(has_winding)) {
        if mode_of(b, kind).is_none() {
            add_mode(b, kind[0], &[]);
        }
    }
}

fn note_assumption(b: &mut Builder<'_>) {
    b.origin = b.entry.offset;
    b.approximate(
        "tessellation-assumed",
        "the source has to state modes of the tessellator that the module leaves to the other stage",
        "give them with `--tessellation`, or translate the stages together with `link`",
    );
}

fn patch_size(b: &mut Builder<'_>, inputs: &[Global], reached: u32) -> Result<u32> {
    let points = b.entry.mode_operand(OutputVertices);
    let declared = inputs.iter().filter_map(|input| b.types.part_count(input.ty)).min();
    let stated = (b.options.patch_size)
        .or(points.filter(|_| b.entry.stage == Stage::TessellationEvaluation))
        .or(declared.filter(|&length| length != MAX_PATCH_SIZE));
    let size = stated.unwrap_or_else(|| {
        b.approximate(
            "patch-size-assumed",
            "the source has to state how many control points it reads, and the module does not say",
            "give the number with `--patch-size`",
        );
        points.unwrap_or_else(|| factors(b, BuiltIn::TessLevelOuter)).max(reached)
    });
    if !(1..=MAX_PATCH_SIZE).contains(&size) || points.is_some_and(|points| !(1..=MAX_PATCH_SIZE).contains(&points)) {
        return Err(b.unsupported("a Direct3D patch has 1 to 32 control points"));
    }
    Ok(size)
}

/// How many elements of some arrays the shader is seen to reach: with a constant index, or by copying one whole.
fn elements_reached(b: &Builder<'_>, is_wanted: impl Fn(&Global) -> bool) -> u32 {
    let instructions = b.functions.iter().flat_map(|&function| &b.module.functions[function].body);
    let reached = instructions.filter_map(|&inst| {
        let array = b.global(*b.args(inst).first()?).filter(|&array| is_wanted(array))?;
        match (b.op(inst), b.args(inst)) {
            (Op::AccessChain, &[_, index, ..]) => Some(b.index(index)?.saturating_add(1)),
            _ => b.types.part_count(array.ty),
        }
    });
    reached.max().unwrap_or(0)
}

/// How many of the outer or of the inner levels the domain has.
pub(super) fn factors(b: &Builder<'_>, levels: BuiltIn) -> u32 {
    let (outer, inner) = match mode_of(b, DOMAINS) {
        Some(Triangles) => (3, 1),
        Some(Isolines) => (2, 0),
        _ => (4, 2),
    };
    if levels == BuiltIn::TessLevelOuter { outer } else { inner }
}

pub(super) fn factor_type(b: &mut Builder<'_>, levels: BuiltIn) -> Type {
    let count = factors(b, levels);
    b.types.array(Type::FLOAT, Length::Fixed(count))
}
