//! Values that the target's API does not give to shaders, so that the host has to.

use spirv::StorageClass;
use spvx_analysis::layout::Packing;
use spvx_ir::{Attributes, Member, Name, Qualifiers, ResourceKind, Result, Traits, Type, Value};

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

/// Loads a fact about the resource that `pointer` points at, from a uniform that is named after it with `suffix`. For an
/// array of resources, the uniform is an array too.
pub(crate) fn about(c: &mut Cursor<'_>, pointer: Value, what: Supplied, suffix: &str, ty: Type) -> Result<Value> {
    let place = c.place(pointer);
    let owner = *c
        .interface
        .resources
        .iter()
        .find(|resource| resource.variable == place.root)
        .expect("it points at a resource");
    let is_known = |resource: &&Resource| resource.supplied == Some(what) && resource.origin == owner.origin;
    // An image that is paired with a whole array of samplers is declared once for each.
    let ty = c.module.types.with_innermost(c.module.pointee(place.root), ty);
    let known = c.interface.resources.iter().filter(is_known).find(|resource| c.pointee(resource.variable) == ty);
    if c.types.traits(ty).contains(Traits::RUNTIME_ARRAY) {
        return Err(c.unsupported("the host has to supply this for each element, and the array has no length"));
    }
    let variable = known.map(|resource| resource.variable).unwrap_or_else(|| {
        let own = Some(c[owner.origin].name).filter(|&name| name != Name::NONE).unwrap_or(owner.block_name);
        let suffix = c.add_name(suffix);
        let name = c.join_names(own, suffix);
        let variable = c.new_global(name, StorageClass::UniformConstant, ty, Attributes::default());
        let Resource { origin, descriptor, .. } = owner;
        let plain = Resource::new(variable, ResourceKind::PlainUniform);
        c.interface.resources.push(Resource { origin, descriptor, supplied: Some(what), ..plain });
        variable
    });
    let element = c.chain(variable, &place.path);
    Ok(c.load(element))
}
