//! Gives each resource its slots. A resource keeps its binding number where it can; the rest take the lowest free ones.

use smallvec::SmallVec;
use spvx_ir::{Error, Length, Qualifiers, ResourceKind, Result};

use crate::builder::Builder;
use crate::{Abilities, Api, BufferForm, Resource, SlotClass};

/// The ranges of slots that are taken, by class and space.
type Taken = SmallVec<[(SlotClass, u32, u32, u32); 16]>;

pub(crate) fn assign(b: &mut Builder<'_>) -> Result<()> {
    let mut resources = std::mem::take(&mut b.resources);
    for resource in &mut resources {
        resource.class = class_of(b, resource);
        let length = b.types.lengths(b.pointee(resource.variable)).next();
        resource.count = length
            .map_or(1, |length| if length == Length::Runtime { 0 } else { b.default_length(length).unwrap_or(1) });
    }
    // Push constants have no descriptor and so come first, which keeps their slot the same in more stages.
    resources.sort_by_key(|resource| (resource.supplied.is_some(), resource.descriptor, resource.is_further));
    if b.profile.api == Api::Vulkan {
        for resource in &mut resources {
            (resource.space, resource.slot) =
                resource.descriptor.map_or((0, None), |(set, binding)| (set, Some(binding)));
        }
    } else {
        allocate(b, &mut resources)?;
    }
    b.resources = resources;
    Ok(())
}

fn class_of(b: &Builder<'_>, resource: &Resource) -> Option<SlotClass> {
    let is_direct3d = b.profile.api == Api::Direct3D;
    let is_read_only =
        b.global(resource.variable).is_some_and(|global| global.attributes.has(Qualifiers::NON_WRITABLE));
    Some(match resource.kind {
        _ if resource.form == Some(BufferForm::Loose) => return None,
        ResourceKind::PlainUniform
        | ResourceKind::AtomicCounter
        | ResourceKind::ShaderRecord
        | ResourceKind::Addressed => return None,
        ResourceKind::AccelerationStructure => SlotClass::Texture,
        ResourceKind::Tensor => SlotClass::Storage,
        ResourceKind::UniformBuffer | ResourceKind::PushConstants => SlotClass::Uniform,
        ResourceKind::StorageBuffer if is_direct3d && is_read_only => SlotClass::Texture,
        ResourceKind::StorageBuffer => SlotClass::Storage,
        ResourceKind::StorageImage if is_direct3d => SlotClass::Storage,
        ResourceKind::StorageImage => SlotClass::Image,
        ResourceKind::Sampler => SlotClass::Sampler,
        ResourceKind::Texture | ResourceKind::CombinedSampler | ResourceKind::SubpassInput => SlotClass::Texture,
    })
}

fn allocate(b: &Builder<'_>, resources: &mut [Resource]) -> Result<()> {
    let has_spaces = b.can(Abilities::SPACES);
    let mut taken = Taken::new();
    if b.profile.api == Api::Direct3D && !has_spaces {
        // Direct3D 11 numbers render targets and unordered-access views together.
        let outputs = b
            .ports
            .iter()
            .filter_map(|&port| b.global(port))
            .filter(|global| global.class == spirv::StorageClass::Output);
        let last_target = outputs
            .filter_map(|global| global.attributes.location)
            .max()
            .filter(|_| b.entry.stage == spvx_ir::Stage::Fragment);
        taken.extend(last_target.map(|last| (SlotClass::Storage, 0, 0, last.saturating_add(1))));
    }
    let claim = |taken: &mut Taken, resource: &mut Resource, space: u32, slot: u32| {
        let Some(class) = resource.class else { return true };
        let end = if resource.count == 0 { u32::MAX } else { slot.saturating_add(resource.count) };
        let overlaps = taken.iter().any(|&(c, s, first, last)| (c, s) == (class, space) && first < end && slot < last);
        let fits = !overlaps && end <= b.profile.slot_limits[class as usize];
        if fits {
            taken.push((class, space, slot, end));
            (resource.space, resource.slot) = (space, Some(slot));
        }
        fits
    };
    // An array that spans other bindings is the one to move.
    for arrays in [false, true] {
        for resource in resources.iter_mut().filter(|resource| (resource.count != 1) == arrays && !resource.is_further)
        {
            if let Some((set, binding)) = resource.descriptor.filter(|&(set, _)| set == 0 || has_spaces) {
                claim(&mut taken, resource, set, binding);
            }
        }
    }
    let mut free_space =
        resources.iter().filter_map(|resource| resource.descriptor).map(|(set, _)| set).max().unwrap_or(0);
    for resource in resources.iter_mut().filter(|resource| resource.slot.is_none()) {
        let (set, binding) = resource.descriptor.unwrap_or_default();
        if resource.count == 0 {
            free_space = free_space.saturating_add(1);
            if claim(&mut taken, resource, free_space, binding) {
                continue;
            }
        }
        let space = if has_spaces { set } else { 0 };
        let mut starts: SmallVec<[u32; 16]> =
            taken.iter().filter(|range| Some(range.0) == resource.class).map(|range| range.3).collect();
        starts.push(0);
        starts.sort_unstable();
        if !starts.into_iter().any(|slot| claim(&mut taken, resource, space, slot)) {
            return Err(Error::unsupported(
                b[resource.variable].offset,
                "the target has no free slots left for this resource",
            ));
        }
    }
    Ok(())
}
