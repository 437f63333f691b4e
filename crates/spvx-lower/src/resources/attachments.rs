//! Subpass inputs that an option reads from the framebuffer, from pixel local storage, or from a variable that the host
//! declares.

use spirv::{Dim, StorageClass};
use spvx_ir::{Attributes, Qualifiers, Type, Value};

use crate::rewrite::Cursor;
use crate::target::{Attachment, Capabilities};

/// Whether an option reads the subpass input `image` from elsewhere than a texture.
pub(crate) fn is_redirected(c: &Cursor<'_>, image: Value) -> bool {
    c.can(Capabilities::FRAMEBUFFER_READS)
        && c.global(image).is_some_and(|global| c.target.options.attachment(global.attributes.index).is_some())
}

/// Loads the texel of `image` at this fragment, if `image` is a subpass input that an option redirects.
pub(crate) fn read(c: &mut Cursor<'_>, image: Value) -> Option<Value> {
    let global = c.global(image).filter(|_| c.can(Capabilities::FRAMEBUFFER_READS))?;
    let texel = c.types.image(global.ty).filter(|image| image.dim == Dim::DimSubpassData)?.texel;
    let index = global.attributes.index;
    let source = c.target.options.attachment(index)?;
    if c.interface.attachments.iter().all(|&(known, _)| known != index) {
        let variable = match source {
            Attachment::Framebuffer { .. } => {
                c.new_global(c[image].name, StorageClass::Private, Type::vector(texel, 4), Attributes::default())
            }
            Attachment::Variable { name, components } => {
                let (name, ty) = (c.add_name(name), Type::vector(texel, (*components).clamp(1, 4)));
                c.new_global(
                    name,
                    StorageClass::Input,
                    ty,
                    Attributes { qualifiers: Qualifiers::EXTERNAL, ..Attributes::default() },
                )
            }
            &Attachment::PixelLocal { location, ty } => {
                let attributes = Attributes { location: Some(location), ..Attributes::default() };
                c.new_global(c[image].name, StorageClass::Input, ty, attributes)
            }
        };
        c.interface.attachments.push((index, variable));
    }
    let &(_, variable) = c.interface.attachments.iter().find(|&&(known, _)| known == index)?;
    Some(c.load(variable))
}
