//! Draws points of any size on Direct3D, in a linked program. The size travels between the stages as a varying. The
//! geometry shader emits a square for each point, and passes `PointCoord` as another varying.
//!
//! ```text
//! before:  gl_PointSize = s;  ..  uv = gl_PointCoord;
//! after:   point_size = s;    ..  uv = point_coord;     (both are varyings)
//! ```

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Global, Op, Result, Stage, Type, Value};

use crate::interface::Supplied;
use crate::rewrite::{Cursor, Step, entry_only, supplied};
use crate::target::PointLocations;

const FLOAT2: Type = Type::FLOAT.with_lanes(2);
/// The corners of a sprite as values of `PointCoord`, in the order of a triangle strip.
const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let Some(PointLocations { size, coordinate }) = c.target.options.neighbours.as_ref().and_then(|all| all.points)
    else {
        return Ok(());
    };
    if let Some(input) = find(c, StorageClass::Input, BuiltIn::PointSize) {
        relocate(c, input, size, "point_size");
    }
    match (c.entry.stage, coordinate) {
        (Stage::Geometry, Some(location)) => expand_points(c, location)?,
        (Stage::Fragment, Some(location)) => {
            if let Some(input) = find(c, StorageClass::Input, BuiltIn::PointCoord) {
                relocate(c, input, location, "point_coord");
            }
            face_front(c)?;
        }
        (stage, _) if stage == Stage::Fragment || c.target.options.feeds_rasterizer(stage) => {}
        (stage, _) => match find(c, StorageClass::Output, BuiltIn::PointSize) {
            Some(output) => relocate(c, output, size, "point_size"),
            None if stage == Stage::TessellationControl => {}
            None => pass_default_size(c, size)?,
        },
    }
    Ok(())
}

fn find(c: &Cursor<'_>, class: StorageClass, builtin: BuiltIn) -> Option<Value> {
    let is_wanted = |port: &&Global| (port.class, port.attributes.builtin) == (class, Some(builtin));
    c.interface.ports.iter().filter_map(|&port| c.global(port)).find(is_wanted).map(|port| port.value)
}

/// Makes a built-in a varying.
fn relocate(c: &mut Cursor<'_>, port: Value, location: u32, name: &str) {
    c[port].name = c.add_name(name);
    let attributes = &mut c.declaration(port).attributes;
    (attributes.builtin, attributes.location) = (None, Some(location));
}

fn new_output(c: &mut Cursor<'_>, name: &str, ty: Type, location: u32) -> Value {
    let name = c.add_name(name);
    c.new_port(name, StorageClass::Output, ty, Attributes { location: Some(location), ..Attributes::default() })
}

fn pass_default_size(c: &mut Cursor<'_>, location: u32) -> Result<()> {
    let output = new_output(c, "point_size", Type::FLOAT, location);
    let store = |c: &mut Cursor<'_>| {
        let one = c.operand(Type::FLOAT, 1.0);
        c.store(output, one);
        Ok(())
    };
    c.prologue(store).map(drop)
}

/// Replaces `FrontFacing` with true. A point always faces the front, whichever winding the host sets for triangles.
fn face_front(c: &mut Cursor<'_>) -> Result<()> {
    let Some(input) = find(c, StorageClass::Input, BuiltIn::FrontFacing) else { return Ok(()) };
    c.interface.ports.retain(|&port| port != input);
    let reads_it = |c: &Cursor<'_>, inst| c.op(inst) == Op::Load && c.arg(inst, 0) == input;
    c.rewrite_all_where(&reads_it, |c, _| Ok(Step::Replace(c.splat_bits(Type::BOOL, 1))))
}

fn expand_points(c: &mut Cursor<'_>, location: u32) -> Result<()> {
    let Some(position) = find(c, StorageClass::Output, BuiltIn::Position) else { return Ok(()) };
    for mode in &mut c.entry.modes {
        match (mode.mode, mode.literals.first_mut()) {
            (ExecutionMode::OutputPoints, _) => mode.mode = ExecutionMode::OutputTriangleStrip,
            (ExecutionMode::OutputVertices, Some(count)) => *count = count.saturating_mul(4),
            _ => {}
        }
    }
    let size = find(c, StorageClass::Output, BuiltIn::PointSize);
    if let Some(size) = size {
        c.interface.ports.retain(|&port| port != size);
        c.interface.variables.push(size);
        c.declaration(size).attributes = Attributes::default();
    }
    let coordinate = new_output(c, "point_coord", FLOAT2, location);
    let emit_sprite = c.add_procedure("emit_sprite", |c| {
        let (centre, one) = (c.load(position), c.operand(Type::FLOAT, 1.0));
        let pixels = size.map_or(one, |size| c.load(size));
        let (pixels, w) = (c.binary(Op::FMax, pixels, one), c.extract(centre, 3));
        let viewport = supplied::member(c, Supplied::ViewportSize, "ViewportSize", &[("viewport_size", FLOAT2)], 0);
        let scaled = c.binary(Op::FMul, pixels, w);
        let scaled = c.splat(scaled, 2);
        let radius = c.binary(Op::FDiv, scaled, viewport);
        for [s, t] in CORNERS {
            // The coordinate starts at the top, where Y is greatest.
            let [direction, corner] = [[2.0 * s - 1.0, 1.0 - 2.0 * t], [s, t]].map(|lanes| {
                let lanes = lanes.map(|number| c.operand(Type::FLOAT, number));
                c.constant_composite(FLOAT2, &lanes)
            });
            let (step, xy) = (c.binary(Op::FMul, radius, direction), c.resize(centre, 2));
            let moved = c.binary(Op::FAdd, xy, step);
            c.statement(Op::StoreLanes, &[position, moved], &[0, 1]);
            c.store(coordinate, corner);
            c.mark(Op::EmitVertex);
        }
        c.mark(Op::EndPrimitive);
        Ok(())
    })?;
    for function in c.functions.clone().into_iter().filter(|&function| function != emit_sprite) {
        c.rewrite(function, |c, inst| match c.op(inst) {
            Op::EmitVertex | Op::EmitStreamVertex => Ok(Step::Replace(c.call(emit_sprite, &[]))),
            _ => Ok(Step::Keep),
        })?;
    }
    c.interface.facts.makes_sprites = true;
    c.summarize_calls()?;
    c.inline_functions_with(entry_only::is_entry_only)
}
