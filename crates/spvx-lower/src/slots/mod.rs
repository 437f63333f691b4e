//! Gives each resource its slots, for one stage or for all the stages of a program together.
//!
//! A binding map has the first say. A resource then keeps its binding number where it can, and the rest take the lowest
//! free slots.

mod allocate;
mod declared;
mod map;
mod shape;
mod taken;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_analysis::layout::{MatrixLayout, declared_size};
use spvx_ir::{ImageType, Length, Qualifiers, ResourceKind, Result, Sorting, Stage};

use self::allocate::Allocator;
pub use self::map::{BindingMap, Entry, Limit, Owner, Rule, SlotError};
pub use self::shape::ImageShape;
use crate::interface::{BufferForm, Pairing, Program, Resource, Slots, StandIn};
use crate::rewrite::Cursor;
use crate::target::{Api, Capabilities, Policies, Samplers, SlotClass};

/// Declarations with equal keys take the same thing from the host, so those of different stages share their slots.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    class: SlotClass,
    owner: Option<Owner>,
    pairing: Option<Pairing>,
    compares: bool,
    /// The image's type, on OpenGL only, where samplers of different types cannot share a texture unit.
    image: Option<ImageType>,
}

/// The slots that one or more declarations are to get.
struct Claim {
    key: Key,
    shape: Option<ImageShape>,
    count: u32,
    is_further: bool,
    /// The first declaration: its stage and its word offset.
    place: (Stage, u32),
    last_stage: Stage,
    /// The space and the first slot that the claim has been granted.
    granted: Option<(u32, u32)>,
    /// The item of the binding map that chose the slots, if any did.
    item: Option<u32>,
}

/// Fills in what a host has to know about each resource, apart from its slot.
pub(crate) fn describe(c: &mut Cursor<'_>) -> Slots {
    let mut resources = std::mem::take(&mut c.interface.resources);
    for resource in &mut resources {
        let ty = c.pointee(resource.variable);
        let element = c.types.innermost(ty);
        resource.count = match c.types.lengths(ty).next() {
            Some(Length::Runtime) => 0,
            length => length.and_then(|length| c.default_length(length)).unwrap_or(1),
        };
        resource.offset = c[resource.origin].offset;
        resource.result_ids.0 = c.result_id(resource.origin).filter(|_| resource.supplied.is_none());
        resource.image = c.types.image(element);
        resource.class = class_of(c, resource);
        resource.compares = resource.image.is_some_and(|image| image.depth) || has(c, resource, Qualifiers::COMPARISON);
        // A combined sampler comes from two heaps. If either is laid out in bytes, the host has to know.
        resource.heap_stride = resource.heap_stride.or_else(|| c.global(resource.sampler?.0)?.heap_stride());
        resource.pairing = resource.sampler.and_then(|(sampler, element)| {
            let attributes = c.global(sampler)?.attributes;
            Some(Pairing { set: attributes.set, binding: attributes.binding?, element })
        });
        if matches!(
            resource.kind,
            ResourceKind::UniformBuffer | ResourceKind::PushConstants | ResourceKind::ShaderRecord
        ) {
            resource.size = declared_size(c, element, MatrixLayout::default());
        }
    }
    resources.order_by(|resource| order(Owner::of(resource), resource.is_further));
    c.interface.resources = resources;
    let has_spaces = c.can(Capabilities::SPACES);
    let shares_with_targets = c.target.is_direct3d() && !has_spaces && c.entry.stage == Stage::Fragment;
    Slots {
        api: c.target.profile.api,
        has_spaces,
        limits: c.target.profile.slot_limits,
        vertex_samplers: c.target.profile.vertex_samplers,
        render_targets: if shares_with_targets { render_targets(c) } else { 0 },
        policies: c.target.options.policies,
    }
}

/// The key by which resources are sorted. Push constants come first, so that stages which are translated apart more
/// often agree on their slot.
fn order(owner: Option<Owner>, is_further: bool) -> impl Ord {
    (matches!(owner, Some(Owner::Supplied(_))), owner.and_then(Owner::descriptor), is_further)
}

fn has(c: &Cursor<'_>, resource: &Resource, qualifier: Qualifiers) -> bool {
    c.global(resource.variable).is_some_and(|global| global.attributes.has(qualifier))
}

fn render_targets(c: &Cursor<'_>) -> u32 {
    let outputs =
        c.interface.ports.iter().filter_map(|&port| c.global(port)).filter(|port| port.class == StorageClass::Output);
    // The second source of a blend is the next render target.
    let ends = outputs
        .filter_map(|port| Some(port.attributes.location?.saturating_add(port.attributes.index).saturating_add(1)));
    ends.max().unwrap_or(0)
}

fn class_of(c: &Cursor<'_>, resource: &Resource) -> Option<SlotClass> {
    let is_direct3d = c.target.is_direct3d();
    Some(match resource.kind {
        _ if resource.form == Some(BufferForm::Loose) || resource.stand_in == Some(StandIn::Heap) => return None,
        _ if resource.stand_in == Some(StandIn::Handles) => SlotClass::Storage,
        _ if c.target.profile.api == Api::Vulkan && resource.descriptor.is_none() => return None,
        ResourceKind::PlainUniform
        | ResourceKind::AtomicCounter
        | ResourceKind::Addressed
        | ResourceKind::TaskBlock => return None,
        ResourceKind::ShaderRecord => return is_direct3d.then_some(SlotClass::Uniform),
        ResourceKind::CombinedSampler | ResourceKind::SubpassInput
            if is_direct3d && c.target.profile.samplers == Samplers::Combined =>
        {
            SlotClass::Sampler
        }
        ResourceKind::StorageImage if resource.image.is_some_and(|image| !image.storage) => SlotClass::Texture,
        ResourceKind::AccelerationStructure => SlotClass::Texture,
        ResourceKind::Tensor => SlotClass::Storage,
        ResourceKind::UniformBuffer | ResourceKind::PushConstants => SlotClass::Uniform,
        ResourceKind::StorageBuffer if is_direct3d && has(c, resource, Qualifiers::NON_WRITABLE) => SlotClass::Texture,
        ResourceKind::StorageBuffer => SlotClass::Storage,
        ResourceKind::StorageImage if is_direct3d => SlotClass::Storage,
        ResourceKind::StorageImage => SlotClass::Image,
        ResourceKind::Sampler => SlotClass::Sampler,
        ResourceKind::Texture | ResourceKind::CombinedSampler | ResourceKind::SubpassInput => SlotClass::Texture,
    })
}

/// Gives each resource of `programs` its slot. The programs are different stages for one target. Gives the item numbers
/// of the entries of `map` that fit no resource.
pub fn assign(programs: &mut [&mut Program], map: &BindingMap) -> Result<Vec<u32>, SlotError> {
    let Some(mut slots) = programs.first().map(|program| program.slots) else { return Ok(Vec::new()) };
    let (mut claims, mut claim_of) = (SmallVec::<[Claim; 16]>::new(), SmallVec::<[usize; 16]>::new());
    for program in programs.iter() {
        slots.render_targets = slots.render_targets.max(program.slots.render_targets);
        let mut earlier = ByOwner::default();
        for (index, claim) in claims.iter().enumerate() {
            earlier.entry(claim.key.owner).or_default().push(index);
        }
        for resource in &program.resources {
            claim_of.extend(claim(&mut claims, &earlier, resource, program));
        }
    }
    let unused = Allocator::new(slots, &mut claims).run(map)?;
    let resources = programs.iter_mut().flat_map(|program| &mut program.resources);
    for (resource, claim) in resources.filter(|resource| resource.class.is_some()).zip(claim_of) {
        let Claim { granted, item, .. } = claims[claim];
        (resource.space, resource.slot) = granted.map_or((0, None), |(space, slot)| (space, Some(slot)));
        resource.is_assigned = item.is_none() && granted != resource.descriptor;
        if slots.policies.contains(Policies::DECLARED_SLOTS) && item.is_none() {
            declared::keep(resource, &slots);
        }
    }
    Ok(unused)
}

/// The indices of the claims that each owner has.
type ByOwner = FxHashMap<Option<Owner>, SmallVec<[usize; 2]>>;

/// Gives the index of the claim for `resource`: one of the `earlier` claims, which other stages made, or else a new
/// one. Gives `None` if the resource takes no slot.
fn claim(
    claims: &mut SmallVec<[Claim; 16]>,
    earlier: &ByOwner,
    resource: &Resource,
    program: &Program,
) -> Option<usize> {
    let stage = program.entry.stage;
    let key = Key {
        class: resource.class?,
        owner: Owner::of(resource),
        // An image and a sampler at one binding are what another stage may declare as a combined sampler.
        pairing: resource.pairing.filter(|pairing| !pairing.is_own(resource.descriptor)),
        compares: resource.compares,
        image: resource.image.filter(|_| program.slots.api == Api::OpenGl),
    };
    // All the handles of an array lie in one buffer.
    let count = if resource.stand_in == Some(StandIn::Handles) { 1 } else { resource.count };
    let is_shared = |claim: &Claim| claim.key == key && key.owner.is_some() && claim.last_stage != stage;
    let Some(index) = earlier.get(&key.owner).into_iter().flatten().copied().find(|&index| is_shared(&claims[index]))
    else {
        let Resource { is_further, is_unused, offset, .. } = *resource;
        claims.push(Claim {
            key,
            shape: resource.image.map(ImageShape::of),
            count,
            is_further: is_further | is_unused,
            place: (stage, offset),
            last_stage: stage,
            granted: None,
            item: None,
        });
        return Some(claims.len() - 1);
    };
    let shared = &mut claims[index];
    shared.count = if shared.count == 0 || count == 0 { 0 } else { shared.count.max(count) };
    shared.is_further &= resource.is_further | resource.is_unused;
    shared.last_stage = stage;
    Some(index)
}
