//! Holds a varying to the type that the stages of a linked program have agreed on for its location.

use spirv::StorageClass;
use spvx_analysis::layout::location_count;
use spvx_ir::{Global, Qualifiers, Type};

use crate::rewrite::Cursor;
use crate::target::Neighbours;

fn agreed<'a>(c: &Cursor<'a>, class: StorageClass) -> &'a [(u32, Type)] {
    let of_class = |all: &'a Neighbours| if class == StorageClass::Input { &all.inputs[..] } else { &all.outputs[..] };
    c.target.options.neighbours.as_ref().map_or(&[], of_class)
}

pub(super) fn agreed_type(c: &Cursor<'_>, class: StorageClass, location: Option<u32>) -> Option<Type> {
    agreed(c, class).iter().find(|&&(own, _)| Some(own) == location).map(|&(_, ty)| ty)
}

/// Whether a stage variable is not what was agreed for one of its locations.
pub(super) fn disagrees(c: &Cursor<'_>, global: &Global) -> bool {
    agreed(c, global.class).iter().any(|&(location, agreed)| {
        let element = c.types.part(global.ty, 0).filter(|_| global.attributes.has(Qualifiers::ARRAYED));
        let ty = element.unwrap_or(global.ty);
        let distance = global.attributes.location.and_then(|first| location.checked_sub(first));
        ty != agreed && distance.is_some_and(|distance| distance < location_count(c, ty))
    })
}
