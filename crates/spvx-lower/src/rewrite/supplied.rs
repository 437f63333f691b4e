//! Values that the target's API does not give to shaders, so that the host has to.

use spirv::StorageClass;
use spvx_analysis::layout::Packing;
use spvx_ir::{Attributes, Member, Name, Qualifiers, ResourceKind, Type, Value};

use super::Cursor;
use crate::interface::{BufferForm, Resource, Supplied};

fn find_or_declare(c: &mut Cursor<'_>, what: Supplied, declare: impl FnOnce(&mut Cursor<'_>) -> Resource) -> Value {
    if let Some(known) = c.interface.resources.iter().find(|resource| resource.supplied == Some(what)) {
        return known.variable;
    }
    let resource = Resource { supplied: Some(what), ..declare(c) };
    c.interface.resources.push(resource);
    resource.variable
}

fn host_name(c: &mut Cursor<'_>, own: &str) -> Name {
    c.module.add_name(c.target.naming.supplied(own))
}

pub(crate) fn uniform(c: &mut Cursor<'_>, what: Supplied, name: &str) -> Value {
    typed_uniform(c, what, name, Type::INT)
}

pub(crate) fn typed_uniform(c: &mut Cursor<'_>, what: Supplied, name: &str, ty: Type) -> Value {
    let variable = find_or_declare(c, what, |c| {
        let name = host_name(c, name);
        Resource::new(
            c.new_global(name, StorageClass::UniformConstant, ty, Attributes::default()),
            ResourceKind::PlainUniform,
        )
    });
    c.load(variable)
}

/// Loads member `index` of a uniform buffer that the host supplies. The buffer is declared on first use, with its
/// `members` four bytes apart.
pub(crate) fn member(c: &mut Cursor<'_>, what: Supplied, name: &str, members: &[(&str, Type)], index: u32) -> Value {
    let variable = find_or_declare(c, what, |c| {
        let member = |(position, &(name, ty)): (u32, &(&str, Type))| Member {
            attributes: Attributes { offset: Some(4 * position), ..Attributes::default() },
            ..Member::new(ty, host_name(c, name))
        };
        let members: Vec<_> = (0..).zip(members).map(member).collect();
        let block_name = host_name(c, name);
        let block = c.module.types.add_struct(block_name, Qualifiers::BLOCK, c.origin, &members);
        let variable = c.new_global(Name::NONE, StorageClass::Uniform, block, Attributes::default());
        let form = Some(BufferForm::Block { packing: Packing::Cbuffer, explicit_offsets: false });
        Resource { block_name, form, ..Resource::new(variable, ResourceKind::UniformBuffer) }
    });
    let index = c.int(index);
    let pointer = c.chain(variable, &[index]);
    c.load(pointer)
}

impl Cursor<'_> {
    /// Loads the width, height and depth of a declared image, as floats, from a uniform that the host supplies.
    pub(crate) fn image_size(&mut self, image: Value) -> Value {
        let of_image = *self
            .interface
            .resources
            .iter()
            .find(|resource| resource.variable == image)
            .expect("every image is a resource");
        let known = self
            .interface
            .resources
            .iter()
            .find(|resource| resource.supplied == Some(Supplied::ImageSize) && resource.origin == of_image.origin);
        let variable = known.map(|resource| resource.variable).unwrap_or_else(|| {
            let (own, suffix) = (self[of_image.origin].name, self.add_name("size"));
            let name = self.join_names(own, suffix);
            let variable =
                self.new_global(name, StorageClass::UniformConstant, Type::FLOAT.with_lanes(4), Attributes::default());
            let Resource { origin, descriptor, .. } = of_image;
            self.interface.resources.push(Resource {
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
