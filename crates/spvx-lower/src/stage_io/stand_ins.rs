//! What the host supplies in place of a built-in or a convention that the oldest targets lack.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::location_count;
use spvx_ir::{Attributes, Op, Type, Value};

use super::copies::Copies;
use super::leaves::Leaf;
use crate::interface::Supplied;
use crate::rewrite::{Cursor, supplied};
use crate::target::Policies;

/// Reads the vertex or instance index from an attribute that the host supplies, after the last location in use.
pub(super) fn attribute(c: &mut Cursor<'_>, builtin: BuiltIn) -> Value {
    let inputs = c
        .interface
        .ports
        .iter()
        .filter_map(|&port| c.global(port))
        .filter(|global| global.class == StorageClass::Input);
    let location = inputs
        .filter_map(|global| Some(global.attributes.location?.saturating_add(location_count(c, global.ty))))
        .max();
    let port = c.input_port(
        Attributes { builtin: Some(builtin), location: location.or(Some(0)), ..Attributes::default() },
        Type::FLOAT,
    );
    let number = c.load(port);
    c.convert(number, Type::INT.scalar())
}

/// Direct3D 9 has its pixel centres at whole coordinates, half a pixel from where Vulkan has them.
pub(super) fn shift_by_half_pixel(c: &mut Cursor<'_>, outputs: &Copies) {
    let is_position =
        |leaf: &&Leaf| leaf.attributes.builtin == Some(BuiltIn::Position) && leaf.ty == Type::FLOAT.with_lanes(4);
    let Some(position) = outputs.leaves.iter().find(is_position) else { return };
    let lanes = if c.follows(Policies::UNSIGNED_HALF_PIXEL) { 4 } else { 2 };
    let mut shift = supplied::typed_uniform(c, Supplied::HalfPixel, "half_pixel", Type::FLOAT.with_lanes(lanes));
    if c.follows(Policies::UNSIGNED_HALF_PIXEL) {
        let (width, height) = (c.extract(shift, 0), c.extract(shift, 1));
        let left = c.unary(Op::FNegate, width);
        shift = c.vector(&[left, height]);
    }
    let old = c.load(position.shadow);
    let (xy, w) = (c.resize(old, 2), c.extract(old, 3));
    let scaled = c.emit(Op::VectorTimesScalar, c.ty(shift), &[shift, w]);
    let moved = c.binary(Op::FAdd, xy, scaled);
    c.statement(Op::StoreLanes, &[position.shadow, moved], &[0, 1]);
}
