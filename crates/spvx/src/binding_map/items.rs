//! What a binding map is made of.

use spvx_lower::interface::{Pairing, Supplied};
use spvx_lower::slots::{Entry, ImageShape, Owner, Rule};

use crate::{ParseError, ResourceKind, SlotClass};

/// The slot of one resource, in a [`BindingMap`](crate::BindingMap).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Binding(pub(super) Entry);

impl Binding {
    fn new(owner: Owner, slot: u32) -> Self {
        Self(Entry {
            item: 0,
            owner,
            class: None,
            pairing: None,
            compares: None,
            shape: None,
            space: None,
            slot,
            may_repeat: false,
        })
    }

    /// Puts the resource at this set and binding in `slot`, in each class that it takes one of.
    pub fn descriptor(set: u32, binding: u32, slot: u32) -> Self {
        Self::new(Owner::Descriptor { set, binding }, slot)
    }

    /// Puts the push constants in `slot`.
    pub fn push_constants(slot: u32) -> Self {
        Self::new(Owner::PushConstants, slot)
    }

    /// Puts a buffer that has no descriptor in `slot`: the push constants, or one that spvx adds, such as
    /// [`ResourceKind::DrawParameters`]. Other kinds give `None`.
    pub fn of_kind(kind: ResourceKind, slot: u32) -> Option<Self> {
        let owner = match kind {
            ResourceKind::PushConstants => Owner::PushConstants,
            ResourceKind::DrawParameters => Owner::Supplied(Supplied::DrawParameters),
            ResourceKind::WorkgroupCount => Owner::Supplied(Supplied::WorkgroupCount),
            ResourceKind::DrawIndex => Owner::Supplied(Supplied::DrawIndex),
            ResourceKind::ViewportSize => Owner::Supplied(Supplied::ViewportSize),
            ResourceKind::ViewIndex => Owner::Supplied(Supplied::ViewIndex),
            ResourceKind::AddressedMemory => Owner::Supplied(Supplied::AddressedMemory),
            ResourceKind::HeapData => Owner::Supplied(Supplied::HeapData),
            ResourceKind::ShaderRecord => Owner::ShaderRecord,
            _ => return None,
        };
        Some(Self::new(owner, slot))
    }

    /// Only for the resource's slot of this class, such as one half of a combined sampler in HLSL. The slot is then kept
    /// free even in a shader that lacks the resource.
    pub fn of_class(self, class: SlotClass) -> Self {
        Self(Entry { class: Some(class.lowered()), ..self.0 })
    }

    /// On OpenGL, only for the image as it is combined with this separate sampler, or with this element of it.
    pub fn with_sampler(self, set: u32, binding: u32, element: Option<u32>) -> Self {
        Self(Entry { pairing: Some(Pairing { set, binding, element }), ..self.0 })
    }

    /// Only for the declaration that compares depth, or for the one that does not.
    pub fn with_comparison(self, compares: bool) -> Self {
        Self(Entry { compares: Some(compares), ..self.0 })
    }

    /// Only for the declaration with this [image type](crate::Resource::image_type), where the module declares several
    /// images at one descriptor.
    ///
    /// # Errors
    ///
    /// If `name` is no such type.
    pub fn with_image_type(self, name: &str) -> Result<Self, ParseError> {
        let expected = "1d, 2d, 3d, cube, rectangle, buffer or subpass, then any of _ms, _array, and _int or _uint";
        let shape = ImageShape::parse(name).ok_or_else(|| ParseError::new("image type", name, expected))?;
        Ok(Self(Entry { shape: Some(shape), ..self.0 }))
    }

    /// Chooses the register space, or the set on `vulkan`. By default that is the resource's set.
    pub fn in_space(self, space: u32) -> Self {
        Self(Entry { space: Some(space), ..self.0 })
    }
}

/// Gives many resources their slots, in a [`BindingMap`](crate::BindingMap).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct BindingRule(pub(super) Rule);

impl BindingRule {
    /// Puts each resource in the slot `binding + shift`.
    pub fn shift(shift: u32) -> Self {
        Self(Rule { item: 0, set: None, class: None, space: None, shift })
    }

    /// Only for the resources of this set.
    pub fn for_set(self, set: u32) -> Self {
        Self(Rule { set: Some(set), ..self.0 })
    }

    /// Only for slots of this class.
    pub fn for_class(self, class: SlotClass) -> Self {
        Self(Rule { class: Some(class.lowered()), ..self.0 })
    }

    /// Chooses the register space, or the set on `vulkan`. By default that is each resource's set.
    pub fn in_space(self, space: u32) -> Self {
        Self(Rule { space: Some(space), ..self.0 })
    }
}

/// What an entry of a manifest says about its slots.
pub(crate) struct Listed {
    /// The resource with its own slot.
    pub binding: Binding,
    pub class: SlotClass,
    pub space: u32,
    pub compares: bool,
    /// The space and the slot of the sampler, where HLSL splits a combined sampler into a texture and a sampler.
    pub sampler_half: Option<(u32, u32)>,
}

impl Listed {
    pub fn bindings(self) -> impl Iterator<Item = Binding> {
        let own = self.binding.of_class(self.class).in_space(self.space);
        let sampler = self.sampler_half.map(|(space, slot)| {
            Binding(Entry { slot, shape: None, ..own.0 })
                .of_class(SlotClass::Sampler)
                .in_space(space)
                .with_comparison(self.compares)
        });
        // In a split combined sampler, comparison belongs to the sampler and not to the texture.
        [if sampler.is_some() { own } else { own.with_comparison(self.compares) }].into_iter().chain(sampler)
    }
}
