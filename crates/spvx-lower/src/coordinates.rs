//! Fix-ups between the coordinate conventions of Vulkan, OpenGL and Direct3D.
//!
//! They run before any pass that reads a built-in for its own ends: a subpass input, for one, has to be fetched at the
//! target's own fragment position.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::layout::location_count;
use spvx_ir::{Attributes, Global, Op, Qualifiers, Result, Scalar, Stage, Type, Value};

use crate::builder::{Builder, Step};
use crate::stage_io::supplied;
use crate::{Api, Supplied};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Fixups: u8 {
        const FLIP_Y = 1 << 0;
        /// From 0..1 to -1..1.
        const SIGNED_DEPTH = 1 << 1;
        /// From -1..1 to 0..1.
        const UNSIGNED_DEPTH = 1 << 2;
        const FLIP_FRAGMENT_Y = 1 << 3;
        const FLIP_POINT_COORD = 1 << 4;
        const FLIP_FACING = 1 << 5;
        const FLIP_TESSELLATION = 1 << 6;
    }
}

const OF_POSITION: Fixups = Fixups::FLIP_Y.union(Fixups::SIGNED_DEPTH).union(Fixups::UNSIGNED_DEPTH);

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let fixups = b.options.fixups;
    if fixups.is_empty() {
        return Ok(());
    }
    if fixups.contains(Fixups::FLIP_TESSELLATION) {
        for mode in &mut b.entry.modes {
            mode.mode = match mode.mode {
                ExecutionMode::VertexOrderCw => ExecutionMode::VertexOrderCcw,
                ExecutionMode::VertexOrderCcw => ExecutionMode::VertexOrderCw,
                other => other,
            };
        }
    }
    if b.entry.stage == Stage::Fragment {
        fix_inputs(b)?;
        if fixups.contains(Fixups::FLIP_FRAGMENT_Y) {
            b.rewrite_all(|b, inst| Ok(mirror(b, inst)))?;
        }
    } else if fixes_position(b) {
        fix_position(b)?;
    }
    Ok(())
}

fn fixes_position(b: &Builder<'_>) -> bool {
    b.options.fixups.intersects(OF_POSITION) && b.options.places_vertices(b.entry.stage)
}

/// A varying for transform feedback to capture in place of the position, after the last location.
fn declare_captured_position(b: &mut Builder<'_>, outer: Attributes, own: Attributes) -> Value {
    let end = |port: &Global| {
        let members = b.types.members(b.types.innermost(port.ty)).iter().map(|member| (member.attributes, member.ty));
        let ends = members.chain([(port.attributes, port.ty)]);
        ends.filter_map(|(own, ty)| Some(own.location?.saturating_add(location_count(b, ty)))).max()
    };
    let outputs = b.ports.iter().filter_map(|&port| b.global(port)).filter(|port| port.class == StorageClass::Output);
    let attributes = Attributes {
        location: outputs.filter_map(end).max().or(Some(0)),
        offset: own.offset,
        capture_buffer: own.capture_buffer.or(outer.capture_buffer),
        capture_stride: own.capture_stride.max(outer.capture_stride),
        stream: own.stream.max(outer.stream),
        qualifiers: own.qualifiers & Qualifiers::INVARIANT,
        ..Attributes::default()
    };
    let name = b.add_name("captured_position");
    b.new_port(name, StorageClass::Output, Type::FLOAT.with_lanes(4), attributes)
}

/// Once the position is a port of its own, it leaves transform feedback to the copy that has no fix-ups.
pub(crate) fn release_captured_position(b: &mut Builder<'_>) {
    if let Some((port, None)) = fixes_position(b).then(|| find(b, StorageClass::Output, BuiltIn::Position)).flatten() {
        b.declaration(port.value).attributes.offset = None;
    }
}

/// The port that holds a built-in, and which member it is of that.
fn find(b: &Builder<'_>, class: StorageClass, builtin: BuiltIn) -> Option<(Global, Option<u32>)> {
    b.ports.iter().filter_map(|&port| b.global(port)).filter(|port| port.class == class).find_map(|&port| {
        let members = b.types.members(b.types.innermost(port.ty));
        let member = members.iter().position(|member| member.attributes.builtin == Some(builtin));
        (member.is_some() || port.attributes.builtin == Some(builtin)).then(|| (port, member.map(|index| index as u32)))
    })
}

fn fix_position(b: &mut Builder<'_>) -> Result<()> {
    let Some((port, member)) = find(b, StorageClass::Output, BuiltIn::Position) else { return Ok(()) };
    b.origin = b[port.value].offset;
    let block = b.types.innermost(port.ty);
    let own = member.map(|index| b.types.members(block)[index as usize]);
    let (ty, attributes) = own.map_or((block, port.attributes), |own| (own.ty, own.attributes));
    if ty != Type::FLOAT.with_lanes(4) || b.types.lengths(port.ty).count() != usize::from(b.entry.stage == Stage::Mesh)
    {
        return Err(spvx_ir::Error::invalid(b.origin, "the built-in has the wrong type"));
    }
    let is_captured = attributes.offset.is_some() && b.entry.has_mode(ExecutionMode::Xfb);
    let captured = is_captured.then(|| declare_captured_position(b, port.attributes, attributes));
    if b.entry.stage == Stage::Mesh {
        return b.rewrite_all(|b, inst| fix_mesh_store(b, inst, port.value, member));
    }
    let fix = |b: &mut Builder<'_>| {
        let path: spvx_ir::Path = member.map(|index| b.int(index)).into_iter().collect();
        let position = b.chain(port.value, &path);
        if let Some(captured) = captured {
            let unfixed = b.load(position);
            b.store(captured, unfixed);
        }
        fix_in_place(b, position);
    };
    let before = |exits: &'static [Op]| {
        move |b: &mut Builder<'_>, inst: Value| {
            if exits.contains(&b.op(inst)) {
                fix(b);
            }
            Ok(Step::Keep)
        }
    };
    if b.entry.stage == Stage::Geometry {
        return b.rewrite_all(before(&[Op::EmitVertex, Op::EmitStreamVertex]));
    }
    let entry = b.entry.function;
    b.rewrite(entry, before(&[Op::Return]))?;
    if b.module.functions[entry].body.last().is_none_or(|&last| b.op(last) != Op::Return) {
        let code = b.aside(|b| {
            fix(b);
            Ok(())
        })?;
        b.module.functions[entry].body.extend(code);
    }
    Ok(())
}

fn fix_in_place(b: &mut Builder<'_>, position: Value) {
    let lane = |b: &mut Builder<'_>, index: u32| {
        let index = b.int(index);
        let pointer = b.chain(position, &[index]);
        (pointer, b.load(pointer))
    };
    if b.options.fixups.contains(Fixups::FLIP_Y) {
        let (pointer, y) = lane(b, 1);
        let flipped = b.unary(Op::FNegate, y);
        b.store(pointer, flipped);
    }
    if changes_depth(b) {
        let ((pointer, z), (_, w)) = (lane(b, 2), lane(b, 3));
        let converted = depth(b, z, w);
        b.store(pointer, converted);
    }
}

/// The two conversions undo each other.
fn changes_depth(b: &Builder<'_>) -> bool {
    b.options.fixups.contains(Fixups::SIGNED_DEPTH) != b.options.fixups.contains(Fixups::UNSIGNED_DEPTH)
}

/// Both forms scale by a power of two, so they give the same whether or not a compiler fuses them.
fn depth(b: &mut Builder<'_>, z: Value, w: Value) -> Value {
    if b.options.fixups.contains(Fixups::SIGNED_DEPTH) {
        let doubled = b.binary(Op::FMul, z, 2.0);
        b.binary(Op::FSub, doubled, w)
    } else {
        let sum = b.binary(Op::FAdd, z, w);
        b.binary(Op::FMul, sum, 0.5)
    }
}

/// A mesh shader cannot read its outputs, so each value is fixed on its way in.
fn fix_mesh_store(b: &mut Builder<'_>, inst: Value, port: Value, member: Option<u32>) -> Result<Step> {
    let writes = |b: &Builder<'_>, arg: Value| b.is_pointer(arg) && b.root(arg) == port;
    if b.op(inst) == Op::AccessChain || !b.args(inst).iter().any(|&arg| writes(b, arg)) {
        return Ok(Step::Keep);
    }
    let target = b.args(inst).iter().copied().find(|&arg| writes(b, arg)).unwrap_or(port);
    let path = b.place(target).path;
    if member.is_some() && path.get(1).is_some_and(|&index| b.index(index) != member) {
        return Ok(Step::Keep);
    }
    let flips = b.options.fixups.contains(Fixups::FLIP_Y);
    let lanes = path.get(1 + usize::from(member.is_some())..).filter(|_| b.op(inst) == Op::Store);
    let fixed = match lanes.map(|lanes| lanes.first().map(|&lane| b.index(lane))) {
        Some(None) => {
            let mut lanes = b.lanes(b.arg(inst, 1));
            if flips {
                lanes[1] = b.unary(Op::FNegate, lanes[1]);
            }
            if changes_depth(b) {
                lanes[2] = depth(b, lanes[2], lanes[3]);
            }
            b.vector(&lanes)
        }
        Some(Some(Some(1))) if flips => b.unary(Op::FNegate, b.arg(inst, 1)),
        Some(Some(Some(lane))) if lane != 2 || !changes_depth(b) => return Ok(Step::Keep),
        _ => return Err(b.unsupported("a mesh shader's position can be fixed up only where it is stored as a vector")),
    };
    b.args_mut(inst)[1] = fixed;
    Ok(Step::Keep)
}

/// The module's variable for a built-in becomes a private one, which starts as the fixed value.
fn fix_inputs(b: &mut Builder<'_>) -> Result<()> {
    let vector = |lanes| Type::FLOAT.with_lanes(lanes);
    for (fixup, builtin, ty) in [
        (Fixups::FLIP_FRAGMENT_Y, BuiltIn::FragCoord, vector(4)),
        (Fixups::FLIP_FRAGMENT_Y, BuiltIn::SamplePosition, vector(2)),
        (Fixups::FLIP_POINT_COORD, BuiltIn::PointCoord, vector(2)),
        (Fixups::FLIP_FACING, BuiltIn::FrontFacing, Type::BOOL),
    ] {
        let mut shadows = Vec::new();
        while let Some((port, _)) = find(b, StorageClass::Input, builtin).filter(|_| b.options.fixups.contains(fixup)) {
            b.origin = b[port.value].offset;
            if port.ty != ty {
                return Err(b.unsupported("only a built-in that is a variable of its own can be fixed up"));
            }
            b.ports.retain(|&other| other != port.value);
            shadows.push(port);
        }
        for Global { value: shadow, attributes, .. } in shadows {
            b.declaration(shadow).attributes = Attributes::default();
            b[shadow].name = b.add_name(&format!("{builtin:?}"));
            b.variables.push(shadow);
            b.prologue(|b| {
                let port = b.input_port(attributes, ty);
                let native = b.load(port);
                let fixed = fixed_input(b, builtin, native)?;
                b.store(shadow, fixed);
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn fixed_input(b: &mut Builder<'_>, builtin: BuiltIn, native: Value) -> Result<Value> {
    let height = match builtin {
        BuiltIn::FrontFacing => return Ok(b.not(native)),
        BuiltIn::FragCoord if b.profile.api == Api::OpenGl => {
            let rows = supplied::uniform(b, Supplied::FramebufferHeight, "spvx_framebuffer_height");
            b.convert(rows, Scalar::F32)
        }
        BuiltIn::FragCoord => {
            return Err(b
                .unsupported("`FragCoord` can be flipped only on OpenGL")
                .with_help("elsewhere it already counts from the top"));
        }
        _ => b.operand(Type::FLOAT, 1.0),
    };
    Ok(with_y(b, native, |b, y| b.binary(Op::FSub, height, y)))
}

fn with_y(b: &mut Builder<'_>, vector: Value, change: impl FnOnce(&mut Builder<'_>, Value) -> Value) -> Value {
    let mut lanes = b.lanes(vector);
    lanes[1] = change(b, lanes[1]);
    b.vector(&lanes)
}

/// Turns round what measures along the framebuffer's Y axis.
fn mirror(b: &mut Builder<'_>, inst: Value) -> Step {
    match b.op(inst) {
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => {
            let derivative = b.reissue(inst, b.ty(inst));
            Step::Replace(b.unary(Op::FNegate, derivative))
        }
        Op::InterpolateAtOffset if b.ty(b.arg(inst, 1)).lanes() == 2 => {
            b.args_mut(inst)[1] = with_y(b, b.arg(inst, 1), |b, y| b.unary(Op::FNegate, y));
            Step::Keep
        }
        _ => Step::Keep,
    }
}
