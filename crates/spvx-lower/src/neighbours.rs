//! What the other stages of a linked program ask of this one's varyings.
//!
//! Vulkan matches varyings by location, but GLSL wants the same declaration on both sides. Where the two sides declare
//! a location differently, both pass it as one vector of an agreed type, through a shadow.

use spirv::StorageClass;
use spvx_analysis::layout::location_count;
use spvx_ir::{Global, Qualifiers, Type};

use crate::builder::Builder;

/// The locations that are passed one by one, each with its type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    pub inputs: Vec<(u32, Type)>,
    pub outputs: Vec<(u32, Type)>,
    /// The next stage is a geometry shader that hands the position on without reading it.
    pub position_passes_through: bool,
    pub points: Option<PointLocations>,
}

/// The varyings that carry what Direct3D has no system values for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointLocations {
    pub size: u32,
    /// Only if the geometry shader makes a sprite of each point.
    pub coordinate: Option<u32>,
}

fn agreed<'a>(b: &Builder<'a>, class: StorageClass) -> &'a [(u32, Type)] {
    let of_class = |all: &'a Neighbours| if class == StorageClass::Input { &all.inputs[..] } else { &all.outputs[..] };
    b.options.neighbours.as_ref().map_or(&[], of_class)
}

pub(crate) fn agreed_type(b: &Builder<'_>, class: StorageClass, location: Option<u32>) -> Option<Type> {
    agreed(b, class).iter().find(|&&(own, _)| Some(own) == location).map(|&(_, ty)| ty)
}

/// Whether a stage variable is not what was agreed for one of its locations.
pub(crate) fn disagrees(b: &Builder<'_>, global: &Global) -> bool {
    agreed(b, global.class).iter().any(|&(location, agreed)| {
        let element = b.types.part(global.ty, 0).filter(|_| global.attributes.has(Qualifiers::ARRAYED));
        let ty = element.unwrap_or(global.ty);
        let distance = global.attributes.location.and_then(|first| location.checked_sub(first));
        ty != agreed && distance.is_some_and(|distance| distance < location_count(b, ty))
    })
}
