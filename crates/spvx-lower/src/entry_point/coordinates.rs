//! Fix-ups between the coordinate conventions of Vulkan, OpenGL and Direct3D.
//!
//! This pass runs before the passes that read a built-in for their own purposes, since those need the unfixed value. A
//! subpass input, for example, has to be fetched at the target's own fragment position.
//!
//! ```text
//! before:  gl_Position = p;
//! after:   gl_Position = p;  gl_Position.y = -gl_Position.y;
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::layout::location_count;
use spvx_ir::{Attributes, Global, Op, Qualifiers, Result, Scalar, Stage, Type, Value};

use crate::interface::Supplied;
use crate::rewrite::{Cursor, Step, supplied};
use crate::target::{Fixups, Policies};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let fixups = c.target.options.fixups;
    if fixups.is_empty() {
        return Ok(());
    }
    if fixups.contains(Fixups::FLIP_TESSELLATION) {
        for mode in &mut c.entry.modes {
            mode.mode = match mode.mode {
                ExecutionMode::VertexOrderCw => ExecutionMode::VertexOrderCcw,
                ExecutionMode::VertexOrderCcw => ExecutionMode::VertexOrderCw,
                other => other,
            };
        }
    }
    if c.entry.stage == Stage::Fragment {
        fix_inputs(c)?;
        if fixups.contains(Fixups::FLIP_FRAGMENT_Y) {
            c.rewrite_all(|c, inst| Ok(mirror(c, inst)))?;
        }
    } else if c.target.options.fixes_position(c.entry.stage) {
        fix_position(c)?;
    }
    Ok(())
}

/// Declares a varying, after the last location in use, for transform feedback to capture in place of the fixed
/// position. `own` are the position's attributes, and `outer` those of its block.
fn declare_captured_position(c: &mut Cursor<'_>, outer: Attributes, own: Attributes) -> Value {
    let end = |port: &Global| {
        let members = c.types.members(c.types.innermost(port.ty)).iter().map(|member| (member.attributes, member.ty));
        let ends = members.chain([(port.attributes, port.ty)]);
        ends.filter_map(|(own, ty)| Some(own.location?.saturating_add(location_count(c, ty)))).max()
    };
    let outputs =
        c.interface.ports.iter().filter_map(|&port| c.global(port)).filter(|port| port.class == StorageClass::Output);
    let attributes = Attributes {
        location: outputs.filter_map(end).max().or(Some(0)),
        offset: own.offset,
        capture_buffer: own.capture_buffer.or(outer.capture_buffer),
        capture_stride: own.capture_stride.max(outer.capture_stride),
        stream: own.stream.max(outer.stream),
        qualifiers: own.qualifiers & Qualifiers::INVARIANT,
        ..Attributes::default()
    };
    let name = c.add_name("captured_position");
    c.new_port(name, StorageClass::Output, Type::FLOAT.with_lanes(4), attributes)
}

/// The port that holds a built-in, and the index of the member if that port is a block.
fn find(c: &Cursor<'_>, class: StorageClass, builtin: BuiltIn) -> Option<(Global, Option<u32>)> {
    c.interface.ports.iter().filter_map(|&port| c.global(port)).filter(|port| port.class == class).find_map(|&port| {
        let members = c.types.members(c.types.innermost(port.ty));
        let member = members.iter().position(|member| member.attributes.builtin == Some(builtin));
        (member.is_some() || port.attributes.builtin == Some(builtin)).then(|| (port, member.map(|index| index as u32)))
    })
}

fn fix_position(c: &mut Cursor<'_>) -> Result<()> {
    let Some((port, member)) = find(c, StorageClass::Output, BuiltIn::Position) else { return Ok(()) };
    c.origin = c[port.value].offset;
    let block = c.types.innermost(port.ty);
    let own = member.map(|index| c.types.members(block)[index as usize]);
    let (ty, attributes) = own.map_or((block, port.attributes), |own| (own.ty, own.attributes));
    if ty != Type::FLOAT.with_lanes(4) || c.types.lengths(port.ty).count() != usize::from(c.entry.stage == Stage::Mesh)
    {
        return Err(spvx_ir::Error::invalid(c.origin, "the built-in has the wrong type"));
    }
    let is_captured = attributes.offset.is_some() && c.entry.has_mode(ExecutionMode::Xfb);
    let captured = is_captured.then(|| declare_captured_position(c, port.attributes, attributes));
    if c.entry.stage == Stage::Mesh {
        return c.rewrite_all(|c, inst| fix_mesh_store(c, inst, port.value, member));
    }
    let fix = |c: &mut Cursor<'_>| {
        let path: spvx_ir::Path = member.map(|index| c.int(index)).into_iter().collect();
        let position = c.chain(port.value, &path);
        if let Some(captured) = captured {
            let unfixed = c.load(position);
            c.store(captured, unfixed);
        }
        fix_in_place(c, position);
    };
    let before = |exits: &'static [Op]| {
        move |c: &mut Cursor<'_>, inst: Value| {
            if exits.contains(&c.op(inst)) {
                fix(c);
            }
            Ok(Step::Keep)
        }
    };
    if c.entry.stage == Stage::Geometry {
        return c.rewrite_all(before(&[Op::EmitVertex, Op::EmitStreamVertex]));
    }
    let entry = c.entry.function;
    c.rewrite(entry, before(&[Op::Return]))?;
    if c.module.functions[entry].body.last().is_none_or(|&last| c.op(last) != Op::Return) {
        let code = c.aside(|c| {
            fix(c);
            Ok(())
        })?;
        c.module.functions[entry].body.extend(code);
    }
    Ok(())
}

fn fix_in_place(c: &mut Cursor<'_>, position: Value) {
    let lane = |c: &mut Cursor<'_>, index: u32| {
        let index = c.int(index);
        let pointer = c.chain(position, &[index]);
        (pointer, c.load(pointer))
    };
    if c.target.options.fixups.contains(Fixups::FLIP_Y) {
        let (pointer, y) = lane(c, 1);
        let flipped = c.unary(Op::FNegate, y);
        c.store(pointer, flipped);
    }
    if changes_depth(c) {
        let ((pointer, z), (_, w)) = (lane(c, 2), lane(c, 3));
        let converted = depth(c, z, w);
        c.store(pointer, converted);
    }
}

/// Whether exactly one depth conversion is asked for. Together, the two undo each other.
fn changes_depth(c: &Cursor<'_>) -> bool {
    c.target.options.fixups.contains(Fixups::SIGNED_DEPTH) != c.target.options.fixups.contains(Fixups::UNSIGNED_DEPTH)
}

/// Converts `z` to the other depth range. Both formulas multiply only by a power of two, so fusing does not change
/// their results.
fn depth(c: &mut Cursor<'_>, z: Value, w: Value) -> Value {
    if c.target.options.fixups.contains(Fixups::SIGNED_DEPTH) {
        let doubled = c.binary(Op::FMul, z, 2.0);
        c.binary(Op::FSub, doubled, w)
    } else {
        let sum = c.binary(Op::FAdd, z, w);
        c.binary(Op::FMul, sum, 0.5)
    }
}

/// Fixes the value that `inst` stores to the position. A mesh shader cannot read its outputs back to fix them later.
fn fix_mesh_store(c: &mut Cursor<'_>, inst: Value, port: Value, member: Option<u32>) -> Result<Step> {
    let writes = |c: &Cursor<'_>, arg: Value| c.is_pointer(arg) && c.root(arg) == port;
    if c.op(inst) == Op::AccessChain || !c.args(inst).iter().any(|&arg| writes(c, arg)) {
        return Ok(Step::Keep);
    }
    let target = c.args(inst).iter().copied().find(|&arg| writes(c, arg)).unwrap_or(port);
    let path = c.place(target).path;
    if member.is_some() && path.get(1).is_some_and(|&index| c.index(index) != member) {
        return Ok(Step::Keep);
    }
    let flips = c.target.options.fixups.contains(Fixups::FLIP_Y);
    let lanes = path.get(1 + usize::from(member.is_some())..).filter(|_| c.op(inst) == Op::Store);
    let fixed = match lanes.map(|lanes| lanes.first().map(|&lane| c.index(lane))) {
        Some(None) => {
            let mut lanes = c.lanes(c.arg(inst, 1));
            if flips {
                lanes[1] = c.unary(Op::FNegate, lanes[1]);
            }
            if changes_depth(c) {
                lanes[2] = depth(c, lanes[2], lanes[3]);
            }
            c.vector(&lanes)
        }
        Some(Some(Some(1))) if flips => c.unary(Op::FNegate, c.arg(inst, 1)),
        Some(Some(Some(lane))) if lane != 2 || !changes_depth(c) => return Ok(Step::Keep),
        _ => return Err(c.unsupported("a mesh shader's position can be fixed up only where it is stored as a vector")),
    };
    c.args_mut(inst)[1] = fixed;
    Ok(Step::Keep)
}

/// The module's variable for a built-in becomes a private one, which starts as the fixed value.
fn fix_inputs(c: &mut Cursor<'_>) -> Result<()> {
    let vector = |lanes| Type::FLOAT.with_lanes(lanes);
    for (fixup, builtin, ty) in [
        (Fixups::FLIP_FRAGMENT_Y, BuiltIn::FragCoord, vector(4)),
        (Fixups::FLIP_FRAGMENT_Y, BuiltIn::SamplePosition, vector(2)),
        (Fixups::FLIP_POINT_COORD, BuiltIn::PointCoord, vector(2)),
        (Fixups::FLIP_FACING, BuiltIn::FrontFacing, Type::BOOL),
    ] {
        let mut shadows = Vec::new();
        while let Some((port, _)) =
            find(c, StorageClass::Input, builtin).filter(|_| c.target.options.fixups.contains(fixup))
        {
            c.origin = c[port.value].offset;
            if port.ty != ty {
                return Err(c.unsupported("only a built-in that is a variable of its own can be fixed up"));
            }
            c.interface.ports.retain(|&other| other != port.value);
            shadows.push(port);
        }
        for Global { value: shadow, attributes, .. } in shadows {
            c.declaration(shadow).attributes = Attributes::default();
            c[shadow].name = c.add_name(&format!("{builtin:?}"));
            c.interface.variables.push(shadow);
            c.prologue(|c| {
                let port = c.input_port(attributes, ty);
                let native = c.load(port);
                let fixed = fixed_input(c, builtin, native)?;
                c.store(shadow, fixed);
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn fixed_input(c: &mut Cursor<'_>, builtin: BuiltIn, native: Value) -> Result<Value> {
    let height = match builtin {
        BuiltIn::FrontFacing => return Ok(c.not(native)),
        BuiltIn::FragCoord if c.follows(Policies::BOTTOM_UP_ROWS) => {
            let rows = supplied::uniform(c, Supplied::FramebufferHeight, "spvx_framebuffer_height");
            c.convert(rows, Scalar::F32)
        }
        BuiltIn::FragCoord => {
            return Err(c
                .unsupported("`FragCoord` can be flipped only on OpenGL")
                .with_help("elsewhere it already counts from the top"));
        }
        _ => c.operand(Type::FLOAT, 1.0),
    };
    Ok(with_y(c, native, |c, y| c.binary(Op::FSub, height, y)))
}

fn with_y(c: &mut Cursor<'_>, vector: Value, change: impl FnOnce(&mut Cursor<'_>, Value) -> Value) -> Value {
    let mut lanes = c.lanes(vector);
    lanes[1] = change(c, lanes[1]);
    c.vector(&lanes)
}

/// Negates the derivatives and the interpolation offsets that run along the framebuffer's Y axis.
fn mirror(c: &mut Cursor<'_>, inst: Value) -> Step {
    match c.op(inst) {
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => {
            let derivative = c.reissue(inst, c.ty(inst));
            Step::Replace(c.unary(Op::FNegate, derivative))
        }
        Op::InterpolateAtOffset if c.ty(c.arg(inst, 1)).lanes() == 2 => {
            c.args_mut(inst)[1] = with_y(c, c.arg(inst, 1), |c, y| c.unary(Op::FNegate, y));
            Step::Keep
        }
        _ => Step::Keep,
    }
}
