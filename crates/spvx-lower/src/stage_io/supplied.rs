//! Values that the target's API does not give to shaders, so that the host has to.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::layout::{Packing, location_count};
use spvx_ir::{Attributes, Member, Name, Op, Qualifiers, ResourceKind, Type, Value};

use super::copies::Copies;
use super::leaves::Leaf;
use crate::builder::Builder;
use crate::{BufferForm, Resource, Supplied, cross};

fn supplied(b: &mut Builder<'_>, what: Supplied, declare: impl FnOnce(&mut Builder<'_>) -> Resource) -> Value {
    if let Some(known) = b.resources.iter().find(|resource| resource.supplied == Some(what)) {
        return known.variable;
    }
    let resource = Resource { supplied: Some(what), ..declare(b) };
    b.resources.push(resource);
    resource.variable
}

fn host_name(b: &mut Builder<'_>, own: &str) -> Name {
    let name = if b.options.follows_cross() { cross::names::supplied(own) } else { own };
    b.add_name(name)
}

pub(crate) fn uniform(b: &mut Builder<'_>, what: Supplied, name: &str) -> Value {
    typed_uniform(b, what, name, Type::INT)
}

fn typed_uniform(b: &mut Builder<'_>, what: Supplied, name: &str, ty: Type) -> Value {
    let variable = supplied(b, what, |b| {
        let name = host_name(b, name);
        Resource::new(
            b.new_global(name, StorageClass::UniformConstant, ty, Attributes::default()),
            ResourceKind::PlainUniform,
        )
    });
    b.load(variable)
}

pub(super) fn member(b: &mut Builder<'_>, what: Supplied, name: &str, members: &[(&str, Type)], index: u32) -> Value {
    let variable = supplied(b, what, |b| {
        let member = |(position, &(name, ty)): (u32, &(&str, Type))| Member {
            attributes: Attributes { offset: Some(4 * position), ..Attributes::default() },
            ..Member::new(ty, host_name(b, name))
        };
        let members: Vec<_> = (0..).zip(members).map(member).collect();
        let block_name = host_name(b, name);
        let block = b.module.types.add_struct(block_name, Qualifiers::BLOCK, b.origin, &members);
        let variable = b.new_global(Name::NONE, StorageClass::Uniform, block, Attributes::default());
        let form = Some(BufferForm::Block { packing: Packing::Cbuffer, explicit_offsets: false });
        Resource { block_name, form, ..Resource::new(variable, ResourceKind::UniformBuffer) }
    });
    let index = b.int(index);
    let pointer = b.chain(variable, &[index]);
    b.load(pointer)
}

/// An attribute for the vertex or instance index, at the location after the last.
pub(super) fn attribute(b: &mut Builder<'_>, builtin: BuiltIn) -> Value {
    let inputs = b.ports.iter().filter_map(|&port| b.global(port)).filter(|global| global.class == StorageClass::Input);
    let location = inputs
        .filter_map(|global| Some(global.attributes.location?.saturating_add(location_count(b, global.ty))))
        .max();
    let port = b.input_port(
        Attributes { builtin: Some(builtin), location: location.or(Some(0)), ..Attributes::default() },
        Type::FLOAT,
    );
    let number = b.load(port);
    b.convert(number, Type::INT.scalar())
}

/// Direct3D 9 has its pixel centres at whole coordinates, half a pixel from where Vulkan has them.
pub(super) fn shift_by_half_pixel(b: &mut Builder<'_>, outputs: &Copies) {
    let is_position =
        |leaf: &&Leaf| leaf.attributes.builtin == Some(BuiltIn::Position) && leaf.ty == Type::FLOAT.with_lanes(4);
    let Some(position) = outputs.leaves.iter().find(is_position) else { return };
    let lanes = if b.options.follows_cross() { 4 } else { 2 };
    let mut shift = typed_uniform(b, Supplied::HalfPixel, "half_pixel", Type::FLOAT.with_lanes(lanes));
    if b.options.follows_cross() {
        // There the host gives the size of half a pixel, and not the way to move.
        let (width, height) = (b.extract(shift, 0), b.extract(shift, 1));
        let left = b.unary(Op::FNegate, width);
        shift = b.vector(&[left, height]);
    }
    let old = b.load(position.shadow);
    let (xy, w) = (b.resize(old, 2), b.extract(old, 3));
    let scaled = b.emit(Op::VectorTimesScalar, b.ty(shift), &[shift, w]);
    let moved = b.binary(Op::FAdd, xy, scaled);
    b.statement(Op::StoreLanes, &[position.shadow, moved], &[0, 1]);
}

impl Builder<'_> {
    /// The width, height and depth of a declared image, as floats.
    pub(crate) fn image_size(&mut self, image: Value) -> Value {
        let of_image =
            *self.resources.iter().find(|resource| resource.variable == image).expect("every image is a resource");
        let known = self
            .resources
            .iter()
            .find(|resource| resource.supplied == Some(Supplied::ImageSize) && resource.origin == of_image.origin);
        let variable = known.map(|resource| resource.variable).unwrap_or_else(|| {
            let (own, suffix) = (self[of_image.origin].name, self.add_name("size"));
            let name = self.join_names(own, suffix);
            let variable =
                self.new_global(name, StorageClass::UniformConstant, Type::FLOAT.with_lanes(4), Attributes::default());
            let Resource { origin, descriptor, .. } = of_image;
            self.resources.push(Resource {
                origin,
                descriptor,
                supplied: Some(Supplied::ImageSize),
                ..Resource::new(variable, ResourceKind::PlainUniform)
            });
            variable
        });
        self.load(variable)
    }
}
