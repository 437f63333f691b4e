//! Subpass inputs that an option reads from the framebuffer, from pixel local storage, or from a variable that the host
//! declares.

use spirv::{Dim, StorageClass};
use spvx_ir::{Attributes, Name, Qualifiers, Result, Type, Value};

use crate::builder::Builder;
use crate::{Api, Attachment, images};

fn source<'a>(b: &Builder<'a>, index: u32) -> Option<&'a Attachment> {
    b.options.attachments.iter().rfind(|&&(own, _)| own == index).map(|(_, source)| source)
}

/// Whether an option reads the subpass input `image` from elsewhere than a texture.
pub(crate) fn is_redirected(b: &Builder<'_>, image: Value) -> bool {
    b.profile.api != Api::Direct3D && b.global(image).is_some_and(|global| source(b, global.attributes.index).is_some())
}

/// The texel of `image` at this fragment, if it is such an input.
pub(crate) fn read(b: &mut Builder<'_>, image: Value) -> Option<Value> {
    let global = b.global(image).filter(|_| b.profile.api != Api::Direct3D)?;
    let texel = b.types.image(global.ty).filter(|image| image.dim == Dim::DimSubpassData)?.texel;
    let index = global.attributes.index;
    let source = source(b, index)?;
    if b.attachments.iter().all(|&(known, _)| known != index) {
        let variable = match source {
            Attachment::Framebuffer { .. } => {
                b.new_global(b[image].name, StorageClass::Private, Type::vector(texel, 4), Attributes::default())
            }
            Attachment::Variable { name, components } => {
                let (name, ty) = (b.add_name(name), Type::vector(texel, (*components).clamp(1, 4)));
                b.new_global(
                    name,
                    StorageClass::Input,
                    ty,
                    Attributes { qualifiers: Qualifiers::EXTERNAL, ..Attributes::default() },
                )
            }
            &Attachment::PixelLocal { location, ty } => {
                let attributes = Attributes { location: Some(location), ..Attributes::default() };
                b.new_global(b[image].name, StorageClass::Input, ty, attributes)
            }
        };
        b.attachments.push((index, variable));
    }
    let &(_, variable) = b.attachments.iter().find(|&&(known, _)| known == index)?;
    Some(b.load(variable))
}

/// Runs once the other ports are final. The framebuffer is read before anything is written to it.
pub(crate) fn declare(b: &mut Builder<'_>) -> Result<()> {
    for (index, variable) in std::mem::take(&mut b.attachments) {
        let Some(&Attachment::Framebuffer { location }) = source(b, index) else {
            b.ports.push(variable);
            continue;
        };
        b.origin = b[variable].offset;
        b.variables.push(variable);
        let attributes =
            Attributes { location: Some(location), qualifiers: Qualifiers::FETCHED, ..Attributes::default() };
        let mut ports = b.ports.iter().filter_map(|&port| b.global(port));
        let output = ports
            .find(|port| (port.class, port.attributes.location) == (StorageClass::Output, Some(location)))
            .map(|port| port.value);
        let output =
            output.unwrap_or_else(|| b.new_port(Name::NONE, StorageClass::Output, b.pointee(variable), attributes));
        if b.pointee(output).columns() != 1 {
            return Err(b.unsupported("the framebuffer can be fetched only through an output that is not an array"));
        }
        b.declaration(output).attributes.qualifiers |= Qualifiers::FETCHED;
        let input = b.new_port(Name::NONE, StorageClass::Input, b.pointee(output), attributes);
        b.prologue(|b| {
            let colour = b.load(input);
            let texel = images::conform(b, colour, b.pointee(variable));
            b.store(variable, texel);
            Ok(())
        })?;
    }
    Ok(())
}
