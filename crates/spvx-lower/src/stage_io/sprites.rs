//! Points of any size on Direct3D, in a linked program. The size travels between the stages as a varying, and the geometry
//! shader emits a square for each point, with the coordinate within it as another varying.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Global, Op, Result, Stage, Type, Value};

use super::supplied;
use crate::builder::{Builder, Step};
use crate::{PointLocations, Supplied};

const FLOAT2: Type = Type::FLOAT.with_lanes(2);
/// In the order of a triangle strip.
const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

pub(super) fn run(b: &mut Builder<'_>) -> Result<()> {
    let Some(PointLocations { size, coordinate }) = b.options.neighbours.as_ref().and_then(|all| all.points) else {
        return Ok(());
    };
    if let Some(input) = find(b, StorageClass::Input, BuiltIn::PointSize) {
        relocate(b, input, size, "point_size");
    }
    match (b.entry.stage, coordinate) {
        (Stage::Geometry, Some(location)) => expand_points(b, location)?,
        (Stage::Fragment, Some(location)) => {
            if let Some(input) = find(b, StorageClass::Input, BuiltIn::PointCoord) {
                relocate(b, input, location, "point_coord");
            }
            face_front(b)?;
        }
        (stage, _) if stage == Stage::Fragment || b.options.feeds_rasterizer(stage) => {}
        (stage, _) => match find(b, StorageClass::Output, BuiltIn::PointSize) {
            Some(output) => relocate(b, output, size, "point_size"),
            None if stage == Stage::TessellationControl => {}
            None => pass_default_size(b, size)?,
        },
    }
    Ok(())
}

fn find(b: &Builder<'_>, class: StorageClass, builtin: BuiltIn) -> Option<Value> {
    let is_wanted = |port: &&Global| (port.class, port.attributes.builtin) == (class, Some(builtin));
    b.ports.iter().filter_map(|&port| b.global(port)).find(is_wanted).map(|port| port.value)
}

/// Makes a built-in a varying.
fn relocate(b: &mut Builder<'_>, port: Value, location: u32, name: &str) {
    b[port].name = b.add_name(name);
    let attributes = &mut b.declaration(port).attributes;
    (attributes.builtin, attributes.location) = (None, Some(location));
}

fn new_output(b: &mut Builder<'_>, name: &str, ty: Type, location: u32) -> Value {
    let name = b.add_name(name);
    b.new_port(name, StorageClass::Output, ty, Attributes { location: Some(location), ..Attributes::default() })
}

fn pass_default_size(b: &mut Builder<'_>, location: u32) -> Result<()> {
    let output = new_output(b, "point_size", Type::FLOAT, location);
    let store = |b: &mut Builder<'_>| {
        let one = b.operand(Type::FLOAT, 1.0);
        b.store(output, one);
        Ok(())
    };
    b.prologue(store).map(drop)
}

/// A point faces the front, whichever way the host has triangles wind.
fn face_front(b: &mut Builder<'_>) -> Result<()> {
    let Some(input) = find(b, StorageClass::Input, BuiltIn::FrontFacing) else { return Ok(()) };
    b.ports.retain(|&port| port != input);
    let reads_it = |b: &Builder<'_>, inst| b.op(inst) == Op::Load && b.arg(inst, 0) == input;
    b.rewrite_all_where(&reads_it, |b, _| Ok(Step::Replace(b.splat_bits(Type::BOOL, 1))))
}

fn expand_points(b: &mut Builder<'_>, location: u32) -> Result<()> {
    let Some(position) = find(b, StorageClass::Output, BuiltIn::Position) else { return Ok(()) };
    for mode in &mut b.entry.modes {
        match (mode.mode, mode.literals.first_mut()) {
            (ExecutionMode::OutputPoints, _) => mode.mode = ExecutionMode::OutputTriangleStrip,
            (ExecutionMode::OutputVertices, Some(count)) => *count = count.saturating_mul(4),
            _ => {}
        }
    }
    let size = find(b, StorageClass::Output, BuiltIn::PointSize);
    if let Some(size) = size {
        b.ports.retain(|&port| port != size);
        b.variables.push(size);
        b.declaration(size).attributes = Attributes::default();
    }
    let coordinate = new_output(b, "point_coord", FLOAT2, location);
    let emit_sprite = b.add_procedure("emit_sprite", |b| {
        let (centre, one) = (b.load(position), b.operand(Type::FLOAT, 1.0));
        let pixels = size.map_or(one, |size| b.load(size));
        let (pixels, w) = (b.binary(Op::FMax, pixels, one), b.extract(centre, 3));
        let viewport = supplied::member(b, Supplied::ViewportSize, "ViewportSize", &[("viewport_size", FLOAT2)], 0);
        let scaled = b.binary(Op::FMul, pixels, w);
        let scaled = b.splat(scaled, 2);
        let radius = b.binary(Op::FDiv, scaled, viewport);
        for [s, t] in CORNERS {
            // The coordinate starts at the top, where Y is greatest.
            let [direction, corner] = [[2.0 * s - 1.0, 1.0 - 2.0 * t], [s, t]].map(|lanes| {
                let lanes = lanes.map(|number| b.operand(Type::FLOAT, number));
                b.constant_composite(FLOAT2, &lanes)
            });
            let (step, xy) = (b.binary(Op::FMul, radius, direction), b.resize(centre, 2));
            let moved = b.binary(Op::FAdd, xy, step);
            b.statement(Op::StoreLanes, &[position, moved], &[0, 1]);
            b.store(coordinate, corner);
            b.mark(Op::EmitVertex);
        }
        b.mark(Op::EndPrimitive);
        Ok(())
    })?;
    for function in b.functions.clone().into_iter().filter(|&function| function != emit_sprite) {
        b.rewrite(function, |b, inst| match b.op(inst) {
            Op::EmitVertex | Op::EmitStreamVertex => Ok(Step::Replace(b.call(emit_sprite, &[]))),
            _ => Ok(Step::Keep),
        })?;
    }
    b.facts.makes_sprites = true;
    b.summarize_calls()
}
