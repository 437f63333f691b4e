//! Built-in inputs, with the types and the meanings that they have on Vulkan.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Flags, Name, Op, Result, Scalar, Type, Value};

use super::{points, supplied, workgroups};
use crate::builder::{Builder, Step};
use crate::{Abilities, Api, Cross, Subgroups, Supplied};

impl Builder<'_> {
    /// Loads a built-in through the module's variable for it, or through a new one of type `ty`.
    pub(crate) fn builtin_input(&mut self, builtin: BuiltIn, ty: Type) -> Value {
        let port = self.input_port(Attributes { builtin: Some(builtin), ..Attributes::default() }, ty);
        self.load(port)
    }

    pub(crate) fn input_port(&mut self, attributes: Attributes, ty: Type) -> Value {
        let matches = |global: &spvx_ir::Global| {
            (global.attributes.builtin, global.class, global.ty) == (attributes.builtin, StorageClass::Input, ty)
        };
        let known = self.ports.iter().copied().find(|&port| self.global(port).is_some_and(matches));
        known.unwrap_or_else(|| self.new_port(Name::NONE, StorageClass::Input, ty, attributes))
    }
}

/// Whether the value cannot be had by just naming a built-in of the target.
fn is_computed(b: &Builder<'_>, builtin: BuiltIn) -> bool {
    match builtin {
        BuiltIn::HelperInvocation => true,
        BuiltIn::InstanceIndex => b.profile.api != Api::Vulkan,
        BuiltIn::VertexIndex => !b.can(Abilities::VERTEX_INDEX),
        BuiltIn::BaseVertex if b.profile.api == Api::OpenGl => true,
        BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => !b.can(Abilities::DRAW_PARAMETERS),
        _ => is_subgroup_mask(builtin) && b.profile.subgroups != Subgroups::All,
    }
}

/// Whether Direct3D gives it through a function, which can be called anywhere.
pub(super) fn is_intrinsic(b: &Builder<'_>, builtin: Option<BuiltIn>) -> bool {
    b.entry.stage.traces_rays() || matches!(builtin, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId))
}

fn is_subgroup_mask(builtin: BuiltIn) -> bool {
    (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&builtin)
}

/// Computes a built-in at each load, where that is all it takes to do without a shadow.
pub(super) fn compute_at_loads(b: &mut Builder<'_>) -> Result<()> {
    let mut computed = smallvec::SmallVec::<[Value; 4]>::new();
    for &port in &b.ports {
        let Some(&spvx_ir::Global {
            class: StorageClass::Input,
            ty,
            attributes: Attributes { builtin: Some(builtin), .. },
            ..
        }) = b.global(port)
        else {
            continue;
        };
        let differs = is_computed(b, builtin) || (b.profile.builtin_type)(builtin).is_some_and(|native| native != ty);
        if ty.columns() == 1
            && builtin != BuiltIn::SampleMask
            && (builtin == BuiltIn::HelperInvocation
                || (differs && (!b.is_direct3d() || is_intrinsic(b, Some(builtin)))))
        {
            computed.push(port);
        }
    }
    if computed.is_empty() {
        return Ok(());
    }
    b.ports.retain(|port| !computed.contains(port));
    b.rewrite_all(|b, inst| {
        if !matches!(b.op(inst), Op::Load | Op::AccessChain) || !computed.contains(&b.root(b.arg(inst, 0))) {
            return Ok(Step::Keep);
        }
        if b.op(inst) == Op::AccessChain {
            return Ok(Step::Remove);
        }
        let place = b.place(b.arg(inst, 0));
        let mut value = read(b, place.root)?;
        if let Some(&lane) = place.path.first() {
            value = b.emit(Op::VectorExtractDynamic, b.ty(inst), &[value, lane]);
        }
        Ok(Step::Replace(value))
    })
}

/// Gives the other integer built-ins the sign that the target has for them, and casts at each access.
pub(super) fn convert_signs(b: &mut Builder<'_>) -> Result<()> {
    let mut converted = smallvec::SmallVec::<[Value; 4]>::new();
    for index in 0..b.ports.len() {
        let global = *b.declaration(b.ports[index]);
        let declared = b.types.innermost(global.ty);
        let differs = |&native: &Type| {
            declared.is_int()
                && native.is_int()
                && native != declared
                && native.with_sign(declared.is_signed()) == declared
        };
        if let Some(native) = global.attributes.builtin.and_then(b.profile.builtin_type).filter(differs) {
            let ty = b.types.with_innermost(global.ty, native);
            b.retype_global(global.value, ty);
            converted.push(global.value);
        }
    }
    if converted.is_empty() {
        return Ok(());
    }
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        if !matches!(op, Op::AccessChain | Op::Load | Op::Store) || !converted.contains(&b.root(b.arg(inst, 0))) {
            return Ok(Step::Keep);
        }
        b.access_retyped(inst).map(Step::Replace)
    })
}

/// The pixel position of shader model 3 has only X and Y.
pub(super) fn check_pixel_position(b: &mut Builder<'_>) -> Result<()> {
    let is_position =
        |pointer: Value| b.global(pointer).is_some_and(|port| port.attributes.builtin == Some(BuiltIn::FragCoord));
    let is_whole = |&value: &Value| b.op(value) == Op::Load && is_position(b.arg(value, 0));
    let takes_depth = |&&inst: &&Value| match (b.op(inst), b.args(inst), b.literals(inst)) {
        (Op::AccessChain, &[base, lane], _) => is_position(base) && b.index(lane).is_none_or(|lane| lane > 1),
        (Op::CompositeExtract | Op::Swizzle | Op::VectorShuffle, args, lanes) => {
            let first_lanes = b.ty(args[0]).lanes();
            let source = |&lane: &u32| {
                if lane < first_lanes { (args[0], lane) } else { (args[args.len() - 1], lane - first_lanes) }
            };
            lanes.iter().map(source).any(|(vector, lane)| is_whole(&vector) && (2..4).contains(&lane))
        }
        (_, args, _) => args.iter().any(is_whole),
    };
    let mut instructions =
        b.functions.iter().filter(|_| b.is_direct3d9()).flat_map(|&function| &b.module.functions[function].body);
    let Some(&inst) = instructions.find(takes_depth) else { return Ok(()) };
    b.origin = b[inst].offset;
    Err(b.too_old("the target's pixel position has no Z and no W"))
}

/// Tracing a ray may move the invocation to another subgroup, and reporting a hit shortens the ray.
pub(super) fn mark_volatile(b: &mut Builder<'_>) {
    for index in 0..if b.entry.stage.traces_rays() { b.functions.len() } else { 0 } {
        for inst in b.module.functions[b.functions[index]].body.clone() {
            let builtin = b.args(inst).first().and_then(|&pointer| b.global(b.root(pointer))?.attributes.builtin);
            let changes = |builtin| match builtin {
                BuiltIn::RayTmaxKHR => b.entry.stage == spvx_ir::Stage::Intersection,
                _ => builtin == BuiltIn::SubgroupLocalInvocationId || is_subgroup_mask(builtin),
            };
            if b.op(inst) == Op::Load && builtin.is_some_and(changes) {
                b[inst].flags |= Flags::VOLATILE;
            }
        }
    }
}

/// The value of a built-in input that is a scalar or a vector, in the type that the module gave it.
pub(super) fn read(b: &mut Builder<'_>, variable: Value) -> Result<Value> {
    let global = *b.declaration(variable);
    let origin = std::mem::replace(&mut b.origin, b.module[variable].offset);
    let value = native(b, global.attributes, global.ty);
    let value = conform(b, value, global.ty);
    b.origin = origin;
    value
}

/// Converts between the module's type of a stage variable and its port's.
pub(super) fn conform(b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
    let from = b.ty(value);
    if from != ty
        && (from.is_bool() || ty.is_bool() || from.columns() != 1 || (from.lanes(), 1) != (ty.lanes(), ty.columns()))
    {
        return Err(spvx_ir::Error::invalid(b.origin, "the built-in has the wrong type"));
    }
    if from.is_float() && ty.is_int() && !b.can(Abilities::TRUE_INTEGERS) && b.entry.stage != spvx_ir::Stage::Vertex {
        // Interpolation may leave it a little off.
        let raised = b.binary(Op::FAdd, value, 0.5);
        let whole = b.unary(Op::Floor, raised);
        return Ok(b.convert(whole, ty.scalar()));
    }
    // Integers and floats that share a location are passed by their bits.
    Ok(if from.is_float() != ty.is_float() && from.bits() == ty.bits() && b.can(Abilities::TRUE_INTEGERS) {
        b.bitcast(value, ty)
    } else {
        b.convert(value, ty.scalar())
    })
}

fn native(b: &mut Builder<'_>, attributes: Attributes, declared: Type) -> Value {
    let builtin = attributes.builtin.unwrap_or(BuiltIn::Position);
    let is_direct3d = b.is_direct3d() && !b.is_direct3d9();
    let named = |b: &mut Builder<'_>| {
        let port = b.input_port(attributes, (b.profile.builtin_type)(builtin).unwrap_or(declared));
        b.load(port)
    };
    let plus = |b: &mut Builder<'_>, base: BuiltIn| {
        if b.options.cross.contains(Cross::ZERO_BASES) {
            return named(b);
        }
        let (index, base) =
            (named(b), native(b, Attributes { builtin: Some(base), ..Attributes::default() }, Type::INT));
        b.binary(Op::IAdd, index, base)
    };
    match builtin {
        BuiltIn::HelperInvocation => b.emit(Op::IsHelperInvocationEXT, Type::BOOL, &[]),
        BuiltIn::VertexIndex if is_computed(b, builtin) => supplied::attribute(b, builtin),
        BuiltIn::InstanceIndex if !b.can(Abilities::INSTANCE_INDEX) => supplied::attribute(b, builtin),
        _ if is_subgroup_mask(builtin) && is_computed(b, builtin) => b.subgroup_mask(builtin),
        BuiltIn::InstanceIndex if is_computed(b, builtin) => plus(b, BuiltIn::BaseInstance),
        BuiltIn::VertexIndex if is_direct3d => plus(b, BuiltIn::BaseVertex),
        BuiltIn::BaseVertex | BuiltIn::BaseInstance
            if b.can(Abilities::START_LOCATIONS) && b.options.follows_cross() =>
        {
            named(b)
        }
        BuiltIn::BaseVertex | BuiltIn::BaseInstance if is_direct3d => {
            let members = [("base_vertex", Type::INT), ("base_instance", Type::INT)];
            supplied::member(
                b,
                Supplied::DrawParameters,
                "DrawParameters",
                &members,
                (builtin == BuiltIn::BaseInstance).into(),
            )
        }
        BuiltIn::BaseVertex if is_computed(b, builtin) => {
            let given = supplied::uniform(b, Supplied::BaseVertex, "spvx_base_vertex");
            if !b.can(Abilities::DRAW_PARAMETERS) {
                return given;
            }
            // OpenGL's own is zero in a draw without indices, where Vulkan's is the first vertex.
            let own = named(b);
            let is_indexed = b.compare(Op::INotEqual, own, 0);
            b.select(is_indexed, own, given)
        }
        BuiltIn::BaseInstance if is_computed(b, builtin) => {
            supplied::uniform(b, Supplied::BaseInstance, "spvx_base_instance")
        }
        BuiltIn::DrawIndex if is_direct3d => {
            supplied::member(b, Supplied::DrawIndex, "DrawIndex", &[("draw_index", Type::INT)], 0)
        }
        BuiltIn::DrawIndex if is_computed(b, builtin) => supplied::uniform(b, Supplied::DrawIndex, "spvx_draw_index"),
        BuiltIn::FragCoord if b.is_direct3d9() => {
            // `VPOS` counts whole pixels, and has no depth.
            let pixel = named(b);
            let centre = b.binary(Op::FAdd, pixel, 0.5);
            b.resize(centre, 4)
        }
        BuiltIn::FrontFacing if b.is_direct3d9() => {
            let area = named(b);
            b.compare(Op::FOrdGreaterThan, area, 0.0)
        }
        _ if !is_direct3d => named(b),
        BuiltIn::DeviceIndex => b.int(0),
        BuiltIn::PatchVertices => b.int(b.input_vertices),
        BuiltIn::TessCoord if !b.entry.has_mode(ExecutionMode::Triangles) => {
            let location = b.builtin_input(builtin, Type::FLOAT.with_lanes(2));
            b.resize(location, 3)
        }
        BuiltIn::SamplePosition => {
            // A shader that asks for the sample's index runs for each sample, with the position of that sample.
            b.builtin_input(BuiltIn::SampleId, Type::UINT);
            let position = b.builtin_input(BuiltIn::FragCoord, Type::FLOAT.with_lanes(4));
            let position = b.resize(position, 2);
            b.unary(Op::Fract, position)
        }
        BuiltIn::FullyCoveredEXT => {
            let coverage = named(b);
            b.compare(Op::INotEqual, coverage, 0)
        }
        BuiltIn::SubgroupId | BuiltIn::NumSubgroups => workgroups::count_subgroups(b, builtin),
        BuiltIn::LocalInvocationId | BuiltIn::GlobalInvocationId if workgroups::is_declared_flat(b, &b.entry) => {
            workgroups::invocation_id(b, builtin)
        }
        BuiltIn::NumWorkgroups => supplied::member(
            b,
            Supplied::WorkgroupCount,
            "WorkgroupCount",
            &[("workgroup_count", Type::vector(Scalar::U32, 3))],
            0,
        ),
        BuiltIn::FragCoord => {
            let position = named(b);
            let (xyz, w, one) = (b.resize(position, 3), b.extract(position, 3), b.operand(Type::FLOAT, 1.0));
            let reciprocal = b.binary(Op::FDiv, one, w);
            b.vector(&[xyz, reciprocal])
        }
        BuiltIn::PointCoord => points::coordinate(b),
        _ => named(b),
    }
}
