//! The slots that a host fixes for itself.

#[cfg(feature = "map-files")]
mod document;
mod items;
#[cfg(feature = "map-files")]
mod read;

use rustc_hash::FxHashSet;

pub(crate) use self::items::Listed;
pub use self::items::{Binding, BindingRule};
use crate::diagnostic::MapPosition;
use crate::text::list;
use crate::{Diagnostic, Resource, Severity, SlotClass};

const MAX_LISTED: usize = 6;

/// Slots for [`Options::with_binding_map`](crate::Options::with_binding_map). What the map leaves out is placed as
/// usual, around what it fixes.
///
/// ```
/// use spvx::{Binding, BindingMap, BindingRule, SlotClass};
///
/// let map = BindingMap::new()
///     .with_binding(Binding::push_constants(7))
///     .with_binding(Binding::descriptor(0, 2, 5).of_class(SlotClass::Texture))
///     .with_rule(BindingRule::shift(8).for_set(1));
/// let options = spvx::Options::new("hlsl50".parse()?).with_binding_map(map);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Whether slots overlap or exceed a limit depends on the target and on the shaders, so translation reports that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct BindingMap {
    pub(crate) slots: spvx_lower::slots::BindingMap,
    pub(crate) lengths: Vec<((u32, u32), u32)>,
    /// Where each entry, rule and limit stands in its file, up to the last that came from one. Their `item` is the index.
    positions: Vec<Option<MapPosition>>,
}

impl BindingMap {
    /// A map that fixes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A map that keeps the slots of an earlier manifest's resources.
    pub fn from_resources(resources: &[Resource]) -> Self {
        let lengths = resources.iter().filter_map(|resource| resource.descriptor().zip(resource.length())).collect();
        let listed = resources.iter().flat_map(Resource::bindings).map(|binding| (binding, None));
        Self { lengths, ..Self::new() }.with_listed(listed)
    }

    /// Fixes one resource's slot. This overrides any rule.
    pub fn with_binding(self, binding: Binding) -> Self {
        self.with_binding_at(binding, None)
    }

    /// Adds a rule. Of those that apply to a resource, one with a set and a class wins, then one with a set, then one
    /// with a class.
    pub fn with_rule(self, rule: BindingRule) -> Self {
        self.with_rule_at(rule, None)
    }

    /// Says how many slots of a class the host has, in place of the target's number.
    pub fn with_limit(self, class: SlotClass, count: u32) -> Self {
        self.with_limit_at(class, count, None)
    }

    fn next_item(&mut self, position: Option<MapPosition>) -> u32 {
        let item = self.slots.entries.len() + self.slots.rules.len() + self.slots.limits.len();
        if position.is_some() {
            self.positions.resize(item, None);
            self.positions.push(position);
        }
        item as u32
    }

    fn with_binding_at(mut self, Binding(entry): Binding, position: Option<MapPosition>) -> Self {
        let item = self.next_item(position);
        self.slots.entries.push(spvx_lower::slots::Entry { item, ..entry });
        self
    }

    fn with_rule_at(mut self, BindingRule(rule): BindingRule, position: Option<MapPosition>) -> Self {
        let item = self.next_item(position);
        self.slots.rules.push(spvx_lower::slots::Rule { item, ..rule });
        self
    }

    fn with_limit_at(mut self, class: SlotClass, count: u32, position: Option<MapPosition>) -> Self {
        let item = self.next_item(position);
        self.slots.limits.push(spvx_lower::slots::Limit { item, class: class.lowered(), count });
        self
    }

    /// Adds the bindings that a manifest lists. Each view of one buffer repeats its slot there, so repeats are allowed.
    fn with_listed(mut self, bindings: impl IntoIterator<Item = (Binding, Option<MapPosition>)>) -> Self {
        let mut seen = FxHashSet::default();
        for (Binding(entry), position) in bindings {
            if seen.insert(entry) {
                self = self.with_binding_at(Binding(spvx_lower::slots::Entry { may_repeat: true, ..entry }), position);
            }
        }
        self
    }

    pub(crate) fn positions(&self, items: &[u32]) -> Vec<MapPosition> {
        items.iter().filter_map(|&item| self.positions.get(item as usize)?.clone()).collect()
    }

    /// A note about the entries among the sorted `items`, which fit no resource. That may be a slip, but it is no error, since a
    /// map may serve many shaders.
    pub(crate) fn unused_note(&self, items: &[u32]) -> Option<Diagnostic> {
        let unused =
            self.slots.entries.iter().filter(|entry| !entry.may_repeat && items.binary_search(&entry.item).is_ok());
        let first = unused.clone().next()?;
        let owners = list(unused.map(|entry| entry.owner.to_string()), MAX_LISTED);
        let message = format!("no resource fits the binding map's entry for {owners}");
        Some(Diagnostic::new(Severity::Note, "unused-binding", &message).in_map(self.positions(&[first.item])))
    }
}

impl Resource {
    /// The bindings that keep this resource's slots in a binding map.
    fn bindings(&self) -> impl Iterator<Item = Binding> {
        let listed = self.slot().zip(self.class()).and_then(|(slot, class)| {
            let own = self.descriptor().map(|(set, binding)| Binding::descriptor(set, binding, slot));
            let mut binding = Binding::of_kind(self.kind(), slot).or(own)?;
            if let Some((set, own)) = self.sampler_descriptor() {
                binding = binding.with_sampler(set, own, self.sampler_element());
            }
            binding = self.image_type().and_then(|name| binding.with_image_type(name).ok()).unwrap_or(binding);
            let sampler_half = self.sampler_space().zip(self.sampler_slot());
            Some(Listed { binding, class, space: self.space(), compares: self.is_comparison(), sampler_half })
        });
        listed.into_iter().flat_map(Listed::bindings)
    }
}
