//! Gives built-in inputs the types and the meanings that they have on Vulkan.
//!
//! ```text
//! before:  gl_InstanceIndex
//! after:   gl_InstanceID + gl_BaseInstance
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Flags, Op, Result, Scalar, Type, Value};

use super::{points, stand_ins, workgroups};
use crate::interface::{Supplied, is_declared_flat};
use crate::rewrite::{Cursor, Step, supplied};
use crate::target::{Capabilities, Policies, Subgroups};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    compute_at_loads(c)?;
    if !c.follows(Policies::PORTS_IN_SIGNATURE) {
        convert_signs(c)?;
    }
    mark_volatile(c);
    Ok(())
}

/// Whether `builtin` has to be computed, because the target has no built-in with the same value.
fn is_computed(c: &Cursor<'_>, builtin: BuiltIn) -> bool {
    match builtin {
        BuiltIn::HelperInvocation => true,
        _ if is_unwritten(c, builtin) => true,
        BuiltIn::InstanceIndex => !c.can(Capabilities::BASED_INSTANCE_INDEX),
        BuiltIn::ViewIndex => c.target.takes_view_from_host(),
        BuiltIn::VertexIndex => !c.can(Capabilities::VERTEX_INDEX),
        BuiltIn::BaseVertex if c.follows(Policies::INDEXED_BASE_VERTEX) => true,
        BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => !c.can(Capabilities::DRAW_PARAMETERS),
        _ => is_subgroup_mask(builtin) && c.target.profile.subgroups != Subgroups::All,
    }
}

/// Whether this is a layer or a viewport that no earlier stage of a linked program writes, and which is therefore 0.
fn is_unwritten(c: &Cursor<'_>, builtin: BuiltIn) -> bool {
    c.target.options.neighbours.as_ref().is_some_and(|all| all.unwritten.contains(&builtin))
}

/// Whether Direct3D gives `builtin` through a function, which can be called anywhere.
pub(super) fn is_intrinsic(c: &Cursor<'_>, builtin: Option<BuiltIn>) -> bool {
    c.entry.stage.traces_rays() || matches!(builtin, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId))
}

fn is_subgroup_mask(builtin: BuiltIn) -> bool {
    (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&builtin)
}

/// Replaces each load of a built-in with the code that computes it, where the built-in then needs no shadow.
fn compute_at_loads(c: &mut Cursor<'_>) -> Result<()> {
    let mut computed = smallvec::SmallVec::<[Value; 4]>::new();
    for &port in &c.interface.ports {
        let Some(&spvx_ir::Global {
            class: StorageClass::Input,
            ty,
            attributes: Attributes { builtin: Some(builtin), .. },
            ..
        }) = c.global(port)
        else {
            continue;
        };
        let differs =
            is_computed(c, builtin) || (c.target.profile.builtin_type)(builtin).is_some_and(|native| native != ty);
        if ty.columns() == 1
            && builtin != BuiltIn::SampleMask
            && (builtin == BuiltIn::HelperInvocation
                || (differs && (!c.follows(Policies::PORTS_IN_SIGNATURE) || is_intrinsic(c, Some(builtin)))))
        {
            computed.push(port);
        }
    }
    if computed.is_empty() {
        return Ok(());
    }
    c.interface.ports.retain(|port| !computed.contains(port));
    c.rewrite_all(|c, inst| {
        match c.op(inst) {
            _ if !c.args(inst).iter().any(|&arg| computed.contains(&c.root(arg))) => return Ok(Step::Keep),
            Op::AccessChain => return Ok(Step::Remove),
            Op::Load => {}
            _ => return Err(spvx_ir::Error::invalid(c.origin, "this built-in can only be loaded")),
        }
        let place = c.place(c.arg(inst, 0));
        let mut value = read(c, place.root)?;
        if let Some(&lane) = place.path.first() {
            value = c.emit(Op::VectorExtractDynamic, c.ty(inst), &[value, lane]);
        }
        Ok(Step::Replace(value))
    })
}

/// Gives the remaining integer built-ins the sign that the target has for them, and casts at each access.
fn convert_signs(c: &mut Cursor<'_>) -> Result<()> {
    let mut converted = smallvec::SmallVec::<[Value; 4]>::new();
    for index in 0..c.interface.ports.len() {
        let global = *c.declaration(c.interface.ports[index]);
        let declared = c.types.innermost(global.ty);
        let differs = |&native: &Type| {
            declared.is_int()
                && native.is_int()
                && native != declared
                && native.with_sign(declared.is_signed()) == declared
        };
        if let Some(native) = global.attributes.builtin.and_then(c.target.profile.builtin_type).filter(differs) {
            let ty = c.types.with_innermost(global.ty, native);
            c.retype_global(global.value, ty);
            converted.push(global.value);
        }
    }
    if converted.is_empty() {
        return Ok(());
    }
    c.rewrite_all(|c, inst| {
        let op = c.op(inst);
        if !matches!(op, Op::AccessChain | Op::Load | Op::Store) || !converted.contains(&c.root(c.arg(inst, 0))) {
            return Ok(Step::Keep);
        }
        c.access_retyped(inst).map(Step::Replace)
    })
}

/// Marks the loads of built-ins that can change while a ray-tracing shader runs. Tracing a ray may move the invocation
/// to another subgroup, and reporting a hit shortens the ray.
fn mark_volatile(c: &mut Cursor<'_>) {
    for index in 0..if c.entry.stage.traces_rays() { c.functions.len() } else { 0 } {
        for inst in c.module.functions[c.functions[index]].body.clone() {
            let builtin = c.args(inst).first().and_then(|&pointer| c.global(c.root(pointer))?.attributes.builtin);
            let changes = |builtin| match builtin {
                BuiltIn::RayTmaxKHR => c.entry.stage == spvx_ir::Stage::Intersection,
                _ => builtin == BuiltIn::SubgroupLocalInvocationId || is_subgroup_mask(builtin),
            };
            if c.op(inst) == Op::Load && builtin.is_some_and(changes) {
                c[inst].flags |= Flags::VOLATILE;
            }
        }
    }
}

/// The value of a built-in input that is a scalar or a vector, in the type that the module gave it.
pub(super) fn read(c: &mut Cursor<'_>, variable: Value) -> Result<Value> {
    let global = *c.declaration(variable);
    let origin = std::mem::replace(&mut c.origin, c.module[variable].offset);
    let value = native(c, global.attributes, global.ty);
    let value = conform(c, value, global.ty);
    c.origin = origin;
    value
}

/// Converts between the module's type of a stage variable and its port's.
pub fn conform(c: &mut Cursor<'_>, value: Value, ty: Type) -> Result<Value> {
    let from = c.ty(value);
    if from != ty
        && (from.is_bool() || ty.is_bool() || from.columns() != 1 || (from.lanes(), 1) != (ty.lanes(), ty.columns()))
    {
        return Err(spvx_ir::Error::invalid(c.origin, "the built-in has the wrong type"));
    }
    if from.is_float() && ty.is_int() && !c.can(Capabilities::INTEGER_PORTS) && c.entry.stage != spvx_ir::Stage::Vertex
    {
        // The integer travelled as a float, and interpolation may have left it a little off, so it is rounded.
        let raised = c.binary(Op::FAdd, value, 0.5);
        let whole = c.unary(Op::Floor, raised);
        return Ok(c.convert(whole, ty.scalar()));
    }
    // Integers and floats that share a location are passed by their bits.
    Ok(if from.is_float() != ty.is_float() && from.bits() == ty.bits() && c.can(Capabilities::INTEGER_PORTS) {
        c.bitcast(value, ty)
    } else {
        c.convert(value, ty.scalar())
    })
}

fn native(c: &mut Cursor<'_>, attributes: Attributes, declared: Type) -> Value {
    let builtin = attributes.builtin.unwrap_or(BuiltIn::Position);
    let has_system_values = c.follows(Policies::LINK_BY_REGISTER);
    let named = |c: &mut Cursor<'_>| {
        let port = c.input_port(attributes, (c.target.profile.builtin_type)(builtin).unwrap_or(declared));
        c.load(port)
    };
    let plus = |c: &mut Cursor<'_>, base: BuiltIn| {
        if c.follows(Policies::ZERO_BASES) {
            return named(c);
        }
        let (index, base) =
            (named(c), native(c, Attributes { builtin: Some(base), ..Attributes::default() }, Type::INT));
        c.binary(Op::IAdd, index, base)
    };
    match builtin {
        BuiltIn::HelperInvocation => c.emit(Op::IsHelperInvocationEXT, Type::BOOL, &[]),
        _ if is_unwritten(c, builtin) => c.zero(declared),
        BuiltIn::VertexIndex if is_computed(c, builtin) => stand_ins::attribute(c, builtin),
        BuiltIn::InstanceIndex if !c.can(Capabilities::INSTANCE_INDEX) => stand_ins::attribute(c, builtin),
        _ if is_subgroup_mask(builtin) && is_computed(c, builtin) => c.subgroup_mask(builtin),
        BuiltIn::InstanceIndex if is_computed(c, builtin) => plus(c, BuiltIn::BaseInstance),
        BuiltIn::VertexIndex if has_system_values => plus(c, BuiltIn::BaseVertex),
        BuiltIn::BaseVertex | BuiltIn::BaseInstance
            if c.can(Capabilities::START_LOCATIONS) && c.follows(Policies::DRIVER_BASES) =>
        {
            named(c)
        }
        BuiltIn::BaseVertex | BuiltIn::BaseInstance if has_system_values => {
            let members = [("base_vertex", Type::INT), ("base_instance", Type::INT)];
            supplied::member(
                c,
                Supplied::DrawParameters,
                "DrawParameters",
                &members,
                (builtin == BuiltIn::BaseInstance).into(),
            )
        }
        BuiltIn::BaseVertex if is_computed(c, builtin) => {
            let given = supplied::uniform(c, Supplied::BaseVertex, "spvx_base_vertex");
            if !c.can(Capabilities::DRAW_PARAMETERS) {
                return given;
            }
            // In a draw without indices, OpenGL's base vertex is zero, whereas Vulkan's is the first vertex.
            let own = named(c);
            let is_indexed = c.compare(Op::INotEqual, own, 0);
            c.select(is_indexed, own, given)
        }
        BuiltIn::BaseInstance if is_computed(c, builtin) => {
            supplied::uniform(c, Supplied::BaseInstance, "spvx_base_instance")
        }
        BuiltIn::ViewIndex if is_computed(c, builtin) && has_system_values => {
            supplied::member(c, Supplied::ViewIndex, "ViewIndex", &[("view_index", Type::INT)], 0)
        }
        BuiltIn::ViewIndex if is_computed(c, builtin) => supplied::uniform(c, Supplied::ViewIndex, "spvx_view_index"),
        BuiltIn::DrawIndex if has_system_values => {
            supplied::member(c, Supplied::DrawIndex, "DrawIndex", &[("draw_index", Type::INT)], 0)
        }
        BuiltIn::DrawIndex if is_computed(c, builtin) => supplied::uniform(c, Supplied::DrawIndex, "spvx_draw_index"),
        BuiltIn::FragCoord if c.follows(Policies::MODEL3_PORTS) => {
            // `VPOS` counts whole pixels, and has no depth.
            let pixel = named(c);
            let centre = c.binary(Op::FAdd, pixel, 0.5);
            c.resize(centre, 4)
        }
        BuiltIn::FrontFacing if c.follows(Policies::MODEL3_PORTS) => {
            let area = named(c);
            c.compare(Op::FOrdGreaterThan, area, 0.0)
        }
        _ if !has_system_values => named(c),
        BuiltIn::DeviceIndex => c.int(0),
        BuiltIn::PatchVertices => c.int(c.interface.input_vertices),
        BuiltIn::TessCoord if !c.entry.has_mode(ExecutionMode::Triangles) => {
            let location = c.builtin_input(builtin, Type::FLOAT.with_lanes(2));
            c.resize(location, 3)
        }
        BuiltIn::SamplePosition => {
            // Declaring the sample's index makes the shader run for each sample, and `FragCoord` then lies at that
            // sample.
            c.builtin_input(BuiltIn::SampleId, Type::UINT);
            let position = c.builtin_input(BuiltIn::FragCoord, Type::FLOAT.with_lanes(4));
            let position = c.resize(position, 2);
            c.unary(Op::Fract, position)
        }
        BuiltIn::FullyCoveredEXT => {
            let coverage = named(c);
            c.compare(Op::INotEqual, coverage, 0)
        }
        BuiltIn::SubgroupId | BuiltIn::NumSubgroups => workgroups::count_subgroups(c, builtin),
        BuiltIn::LocalInvocationId | BuiltIn::GlobalInvocationId if is_declared_flat(c, &c.entry) => {
            workgroups::invocation_id(c, builtin)
        }
        BuiltIn::NumWorkgroups => supplied::member(
            c,
            Supplied::WorkgroupCount,
            "WorkgroupCount",
            &[("workgroup_count", Type::vector(Scalar::U32, 3))],
            0,
        ),
        BuiltIn::FragCoord => {
            let position = named(c);
            let (xyz, w, one) = (c.resize(position, 3), c.extract(position, 3), c.operand(Type::FLOAT, 1.0));
            let reciprocal = c.binary(Op::FDiv, one, w);
            c.vector(&[xyz, reciprocal])
        }
        BuiltIn::PointCoord => points::coordinate(c),
        _ => named(c),
    }
}
