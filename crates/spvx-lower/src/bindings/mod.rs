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
use spvx_ir::{ImageType, Length, Qualifiers, ResourceKind, Stage};

use self::allocate::Allocator;
pub use self::map::{BindingMap, Entry, Limit, Owner, Pairing, Rule, SlotError};
pub use self::shape::ImageShape;
use crate::builder::Builder;
use crate::{Abilities, Api, BufferForm, Cross, Program, Resource, SlotClass, SlotLimits};

/// The slots that a target has for one stage.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub api: Api,
    has_spaces: bool,
    limits: SlotLimits,
    /// Direct3D 9 has fewer samplers in a vertex shader.
    vertex_samplers: u32,
    /// Direct3D 11 numbers render targets and unordered-access views together.
    render_targets: u32,
    /// Empty unless the slots are as SPIRV-Cross has them.
    cross: Cross,
}

/// Declarations with equal keys take the same thing from the host, so those of different stages share their slots.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    class: SlotClass,
    owner: Option<Owner>,
    pairing: Option<Pairing>,
    compares: bool,
    /// OpenGL lets only samplers of one type use a texture unit.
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
    /// The space and the first slot.
    granted: Option<(u32, u32)>,
    /// The item of the map that chose them.
    item: Option<u32>,
}

/// Fills in what a host has to know about each resource, apart from its slot.
pub(crate) fn describe(b: &mut Builder<'_>) -> Slots {
    let mut resources = std::mem::take(&mut b.resources);
    for resource in &mut resources {
        let ty = b.pointee(resource.variable);
        let element = b.types.innermost(ty);
        resource.count = match b.types.lengths(ty).next() {
            Some(Length::Runtime) => 0,
            length => length.and_then(|length| b.default_length(length)).unwrap_or(1),
        };
        resource.offset = b[resource.origin].offset;
        resource.image = b.types.image(element);
        resource.class = class_of(b, resource);
        resource.compares = resource.image.is_some_and(|image| image.depth) || has(b, resource, Qualifiers::COMPARISON);
        resource.pairing = resource.sampler.and_then(|(sampler, element)| {
            let attributes = b.global(sampler)?.attributes;
            Some(Pairing { set: attributes.set, binding: attributes.binding?, element })
        });
        if matches!(
            resource.kind,
            ResourceKind::UniformBuffer | ResourceKind::PushConstants | ResourceKind::ShaderRecord
        ) {
            resource.size = declared_size(b, element, MatrixLayout::default());
        }
    }
    resources.sort_by_key(|resource| order(Owner::of(resource), resource.is_further));
    b.resources = resources;
    let has_spaces = b.can(Abilities::SPACES);
    let shares_with_targets = b.profile.api == Api::Direct3D && !has_spaces && b.entry.stage == Stage::Fragment;
    Slots {
        api: b.profile.api,
        has_spaces,
        limits: b.profile.slot_limits,
        vertex_samplers: if b.is_direct3d9() { 4 } else { u32::MAX },
        render_targets: if shares_with_targets { render_targets(b) } else { 0 },
        cross: if b.options.follows_cross() { b.options.cross } else { Cross::empty() },
    }
}

/// Push constants come first, which keeps their slot the same in more stages that are translated apart.
fn order(owner: Option<Owner>, is_further: bool) -> impl Ord {
    (matches!(owner, Some(Owner::Supplied(_))), owner.and_then(Owner::descriptor), is_further)
}

fn has(b: &Builder<'_>, resource: &Resource, qualifier: Qualifiers) -> bool {
    b.global(resource.variable).is_some_and(|global| global.attributes.has(qualifier))
}

fn render_targets(b: &Builder<'_>) -> u32 {
    let outputs = b.ports.iter().filter_map(|&port| b.global(port)).filter(|port| port.class == StorageClass::Output);
    outputs.filter_map(|port| port.attributes.location).max().map_or(0, |last| last.saturating_add(1))
}

fn class_of(b: &Builder<'_>, resource: &Resource) -> Option<SlotClass> {
    let is_direct3d = b.profile.api == Api::Direct3D;
    Some(match resource.kind {
        _ if resource.form == Some(BufferForm::Loose) => return None,
        _ if b.profile.api == Api::Vulkan && resource.descriptor.is_none() => return None,
        ResourceKind::PlainUniform | ResourceKind::AtomicCounter | ResourceKind::Addressed => return None,
        ResourceKind::ShaderRecord => return is_direct3d.then_some(SlotClass::Uniform),
        ResourceKind::CombinedSampler | ResourceKind::SubpassInput if b.is_direct3d9() => SlotClass::Sampler,
        ResourceKind::StorageImage if resource.image.is_some_and(|image| !image.storage) => SlotClass::Texture,
        ResourceKind::AccelerationStructure => SlotClass::Texture,
        ResourceKind::Tensor => SlotClass::Storage,
        ResourceKind::UniformBuffer | ResourceKind::PushConstants => SlotClass::Uniform,
        ResourceKind::StorageBuffer if is_direct3d && has(b, resource, Qualifiers::NON_WRITABLE) => SlotClass::Texture,
        ResourceKind::StorageBuffer => SlotClass::Storage,
        ResourceKind::StorageImage if is_direct3d => SlotClass::Storage,
        ResourceKind::StorageImage => SlotClass::Image,
        ResourceKind::Sampler => SlotClass::Sampler,
        ResourceKind::Texture | ResourceKind::CombinedSampler | ResourceKind::SubpassInput => SlotClass::Texture,
    })
}

/// `programs` are of one target and of different stages. Gives the items of the entries of `map` that fit no resource.
pub fn assign_slots(programs: &mut [&mut Program], map: &BindingMap) -> Result<Vec<u32>, SlotError> {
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
        if !slots.cross.is_empty() && item.is_none() {
            declared::keep(resource, &slots);
        }
    }
    Ok(unused)
}

/// Indices of claims.
type ByOwner = FxHashMap<Option<Owner>, SmallVec<[usize; 2]>>;

/// Joins one of the `earlier` claims, which are those of other stages, or makes a new one.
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
    let is_shared = |claim: &Claim| claim.key == key && key.owner.is_some() && claim.last_stage != stage;
    let Some(index) = earlier.get(&key.owner).into_iter().flatten().copied().find(|&index| is_shared(&claims[index]))
    else {
        let Resource { count, is_further, is_unused, offset, .. } = *resource;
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
    shared.count = if shared.count == 0 || resource.count == 0 { 0 } else { shared.count.max(resource.count) };
    shared.is_further &= resource.is_further;
    shared.last_stage = stage;
    Some(index)
}
