//! Decides which stage variables become shadows, and where in the shader they are copied from and to their ports.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Global, Name, Op, Qualifiers, Result, Stage, Traits, Type};

use super::copies::Copies;
use super::leaves::Leaf;
use super::{INTERPOLATIONS, blocks, builtins, hull, interpolation, meshes, rays, supplied};
use crate::builder::{Builder, Step};
use crate::{Abilities, Capture, entry_only, neighbours};

const INTERPOLATION: Qualifiers =
    Qualifiers::FLAT.union(Qualifiers::NO_PERSPECTIVE).union(Qualifiers::CENTROID).union(Qualifiers::SAMPLE);

pub(super) fn run(b: &mut Builder<'_>) -> Result<()> {
    let globals = || b.ports.iter().filter_map(|&port| b.global(port));
    // GLSL wants everything in a location to have one type and one interpolation.
    let clashes = |a: &Global, other: &Global| {
        let kind =
            |global: &Global| (b.types.innermost(global.ty).scalar(), global.attributes.qualifiers & INTERPOLATION);
        (a.class, a.attributes.location) == (other.class, other.attributes.location) && kind(a) != kind(other)
    };
    let is_packed = globals()
        .filter(|global| global.attributes.component != 0)
        .any(|global| !b.can(Abilities::PACKED_INTERFACE) || globals().any(|other| clashes(global, other)));
    let mut shadows = SmallVec::<[Global; 16]>::new();
    globals().filter(|global| needs_shadow(b, global, is_packed)).for_each(|&global| shadows.push(global));
    if shadows.is_empty() && !b.is_direct3d() {
        return Ok(());
    }
    b.ports.retain(|&port| !shadows.iter().any(|shadow| shadow.value == port));
    let (inputs, outputs) =
        (Copies::plan(b, &shadows, StorageClass::Input)?, Copies::plan(b, &shadows, StorageClass::Output)?);
    if b.is_direct3d() && b.entry.has_mode(spirv::ExecutionMode::Xfb) {
        let captured = outputs.leaves.iter().filter(|leaf| leaf.attributes.offset.is_some());
        let describe = |leaf: &Leaf| Capture { attributes: leaf.attributes, components: leaf.passed(b).lanes() };
        b.facts.captures = captured.map(describe).collect();
    }
    match b.entry.stage {
        Stage::TessellationControl if b.is_direct3d() => hull::wrap(b, inputs, &outputs)?,
        Stage::Mesh if b.is_direct3d() => meshes::wrap_mesh(b, &inputs, &outputs)?,
        Stage::Task if b.is_direct3d() => meshes::wrap_task(b, &inputs)?,
        stage if stage.traces_rays() && b.is_direct3d() => rays::wrap(b)?,
        Stage::Geometry => copy_before_emits(b, &inputs, &outputs)?,
        _ => copy_around(b, &inputs, &outputs)?,
    }
    b.variables.reserve(shadows.len());
    for &Global { value, attributes, class, .. } in &shadows {
        if let Some(builtin) = attributes.builtin.filter(|_| b[value].name == Name::NONE || !b.is_direct3d()) {
            b[value].name = b.add_name(&format!("{builtin:?}"));
        }
        b.declaration(value).attributes = Attributes::default();
        if (b.entry.stage, class) == (Stage::Mesh, StorageClass::Output) {
            b.declaration(value).class = StorageClass::Workgroup;
        }
        b.variables.push(value);
    }
    Ok(())
}

fn copy_around(b: &mut Builder<'_>, inputs: &Copies, outputs: &Copies) -> Result<()> {
    let interpolates = b.ops.contains_any(&INTERPOLATIONS);
    if !b.is_direct3d() && !interpolates && outputs.leaves.is_empty() {
        return b.prologue(|b| inputs.copy_all(b)).map(drop);
    }
    let name = match b.entry.stage {
        Stage::Vertex => "vertex_main",
        Stage::Fragment => "fragment_main",
        Stage::Compute => "compute_main",
        Stage::TessellationEvaluation => "evaluation_main",
        _ => "stage_main",
    };
    b.wrap_entry(name, |b, inner| {
        inputs.copy_all(b)?;
        if interpolates {
            // Only there can it interpolate ports, and not their shadows.
            entry_only::inline_entry(b, inner, |b, inst| interpolation::through_ports(b, inst, inputs))?;
        } else {
            b.call(inner, &[]);
        }
        if b.is_direct3d9() {
            supplied::shift_by_half_pixel(b, outputs);
        }
        outputs.copy_all(b)
    })
}

fn copy_before_emits(b: &mut Builder<'_>, inputs: &Copies, outputs: &Copies) -> Result<()> {
    b.prologue(|b| {
        let mut code = b.functions.iter().flat_map(|&function| &b.module.functions[function].body);
        let feeds_first_stream = |&inst: &spvx_ir::Value| match b.op(inst) {
            Op::EmitStreamVertex => b.index(b.arg(inst, 0)) == Some(0),
            op => op == Op::EmitVertex,
        };
        if b.is_direct3d() && !code.any(feeds_first_stream) {
            // DXC rejects a position that it can see is never emitted. No draw has this many primitives.
            let primitive = b.builtin_input(spirv::BuiltIn::PrimitiveId, Type::UINT);
            let never = b.compare(Op::IEqual, primitive, -1);
            b.when(never, |b| b.mark(Op::EmitVertex));
        }
        inputs.copy_all(b)
    })?;
    if outputs.leaves.is_empty() {
        return Ok(());
    }
    let function = b.add_procedure("write_outputs", |b| outputs.copy_all(b))?;
    b.rewrite_all(|b, inst| {
        if matches!(b.op(inst), Op::EmitVertex | Op::EmitStreamVertex) {
            b.call(function, &[]);
        }
        Ok(Step::Keep)
    })
}

fn needs_shadow(b: &Builder<'_>, global: &Global, is_packed: bool) -> bool {
    let (types, ty) = (&b.types, global.ty);
    if b.is_direct3d() {
        return !builtins::is_intrinsic(b, global.attributes.builtin);
    }
    // Invocations share these, so no private copy can stand for them.
    if matches!((b.entry.stage, global.class), (Stage::TessellationControl | Stage::Mesh, StorageClass::Output))
        || blocks::is_kept(b, global)
    {
        return false;
    }
    if let Some(builtin) = global.attributes.builtin {
        let differs = (b.profile.builtin_type)(builtin).is_some_and(|native| native != types.innermost(ty));
        return global.attributes.location.is_none() && (differs || (builtin == BuiltIn::SampleMask && ty.is_scalar()));
    }
    let is_attribute = (b.entry.stage, global.class) == (Stage::Vertex, StorageClass::Input);
    let is_target = (b.entry.stage, global.class) == (Stage::Fragment, StorageClass::Output);
    let (element, dimensions) = (types.innermost(ty), types.lengths(ty).count());
    // What a control shader has to keep whole, an evaluation shader has to as well.
    let follows_control = (b.entry.stage, global.class) == (Stage::TessellationEvaluation, StorageClass::Input);
    let is_too_deep = match (is_attribute, is_target) {
        (true, _) | (_, true) => {
            dimensions > usize::from(is_target && b.can(Abilities::TRUE_INTEGERS) || b.can(Abilities::NESTED_INTERFACE))
        }
        _ => dimensions > 1 && !b.can(Abilities::NESTED_VARYINGS) && !follows_control,
    };
    is_packed
        || neighbours::disagrees(b, global)
        || is_too_deep
        || types.traits(ty).intersects(b.profile.widened)
        || (types.is_struct(element) && !follows_control)
        || (is_target && (element.is_matrix() || crate::precision::needs_copy(b, global.value)))
        || (types.traits(ty).contains(Traits::NON_SQUARE_MATRIX) && !b.can(Abilities::NON_SQUARE_MATRICES))
        || (!b.can(Abilities::TRUE_INTEGERS) && (element.is_int() || (is_target && element.lanes() != 4)))
}
