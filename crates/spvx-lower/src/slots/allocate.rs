//! Hands out ranges of slots that do not overlap.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_ir::{Sorting, Stage};

use super::taken::{Range, Taken};
use super::{BindingMap, Claim, Entry, Owner, SlotError, order};
use crate::interface::{Pairing, Slots};
use crate::target::{Api, Policies, SlotClass};

/// glslang rejects a binding of this number or above, and no driver has so many.
const GLSL_BINDINGS: u32 = 65535;
const GLSL_SETS: u32 = 63;
/// Direct3D keeps the register spaces from here on for itself.
const REGISTER_SPACES: u32 = 0xFFFF_FFF0;
/// Up to this many claims of one descriptor are simply searched again for each entry.
const FEW_ALIASES: usize = 8;

pub(super) struct Allocator<'a> {
    slots: Slots,
    claims: &'a mut [Claim],
    /// Indices into `claims`, sorted by set and binding.
    order: SmallVec<[usize; 16]>,
    taken: Taken,
    /// The highest space that is in use, or that is the set of some claim. An unbounded array may go in the next one.
    last_space: u32,
    /// For the entries that differ only in their slots, the position in `order` from which a claim may be left for them.
    /// Without it, each of a descriptor's many aliases would search through all the others.
    resumed: FxHashMap<Entry, usize>,
}

impl<'a> Allocator<'a> {
    pub fn new(slots: Slots, claims: &'a mut [Claim]) -> Self {
        let mut indices: SmallVec<[usize; 16]> = (0..claims.len()).collect();
        indices.order_by(|&index| order(claims[index].key.owner, claims[index].is_further));
        let sets = claims.iter().filter_map(|claim| claim.key.owner?.descriptor()).map(|(set, _)| set);
        let (taken, last_space) = (Taken::new(slots.api == Api::Vulkan), sets.max().unwrap_or(0));
        Self { slots, claims, order: indices, taken, last_space, resumed: FxHashMap::default() }
    }

    /// Grants every claim its slots. Gives the item numbers of the entries of `map` that fit no resource.
    pub fn run(&mut self, map: &BindingMap) -> Result<Vec<u32>, SlotError> {
        if self.slots.render_targets > 0 {
            let (class, end) = (SlotClass::Storage, self.slots.render_targets);
            self.take(Range { class, space: 0, first: 0, end, owner: None, item: None, place: None });
        }
        map.check_repeats()?;
        self.set_limits(map)?;
        let unused = self.follow_entries(map)?;
        self.follow_rules(map)?;
        if self.slots.api == Api::Vulkan {
            self.keep_descriptors()?;
        } else {
            self.keep_bindings();
            self.fill_gaps()?;
        }
        Ok(unused)
    }

    fn set_limits(&mut self, map: &BindingMap) -> Result<(), SlotError> {
        for limit in &map.limits {
            let most = &mut self.slots.limits[limit.class as usize];
            // OpenGL's limits are the driver's, and may well be higher than the least.
            if self.slots.api == Api::Direct3D && limit.count > *most && limit.class != SlotClass::Image {
                let message = format!("the target has only {most} {} slots", limit.class.name());
                return Err(SlotError { message, items: vec![limit.item], resources: Vec::new() });
            }
            *most = limit.count;
        }
        Ok(())
    }

    fn follow_entries(&mut self, map: &BindingMap) -> Result<Vec<u32>, SlotError> {
        let mut entries: Vec<&Entry> = map.entries.iter().collect();
        entries.order_by(|entry| entry.vagueness());
        let mut unmatched = Vec::new();
        for entry in entries {
            if !self.follow_entry(entry)? {
                unmatched.push(entry);
            }
        }
        let mut unused = Vec::new();
        for entry in unmatched {
            // A manifest still holds the slot of a descriptor whose image has changed its type since.
            if !(entry.may_repeat && entry.shape.is_some() && self.follow_entry(&Entry { shape: None, ..*entry })?) {
                unused.push(entry.item);
                self.reserve(entry, entry.space.unwrap_or_else(|| self.own_space(Some(entry.owner))))?;
            }
        }
        unused.order();
        Ok(unused)
    }

    /// Grants the entry's slot to the claims that it fits, and gives whether there were any.
    fn follow_entry(&mut self, entry: &Entry) -> Result<bool, SlotError> {
        let space = entry.space.unwrap_or_else(|| self.own_space(Some(entry.owner)));
        let mut served = SmallVec::<[usize; 2]>::new();
        let (positions, alike) = (self.positions_of(entry.owner), Entry { item: 0, space: None, slot: 0, ..*entry });
        let serves_one = entry.may_repeat && entry.class.is_some() && self.slots.api != Api::Vulkan;
        for position in self.resumed.get(&alike).copied().unwrap_or(positions.start)..positions.end {
            let index = self.order[position];
            let claim = &self.claims[index];
            if claim.granted.is_some() || !fits(entry, claim) {
                continue;
            }
            match served.iter().find(|&&other| self.claims[other].key.class == claim.key.class) {
                // On Vulkan, all the declarations of a descriptor share its binding.
                Some(&other) if self.slots.api != Api::Vulkan => {
                    if !entry.may_repeat {
                        self.check_aliases(other, index, entry.item)?;
                    }
                }
                _ => {
                    served.push(index);
                    self.demand(index, space, entry.slot, Some(entry.item))?;
                    if serves_one && positions.len() > FEW_ALIASES {
                        self.resumed.insert(alike, position + 1);
                        break;
                    }
                }
            }
        }
        Ok(!served.is_empty())
    }

    /// The part of `order` that has the claims of `owner`, and perhaps a few more.
    fn positions_of(&self, owner: Owner) -> std::ops::Range<usize> {
        let own = |&index: &usize| order(self.claims[index].key.owner, false).cmp(&order(Some(owner), false));
        self.order.partition_point(|index| own(index).is_lt())..self.order.partition_point(|index| own(index).is_le())
    }

    /// Refuses an item that fits two images of different types. Which of them got its slot would depend on which a
    /// shader happens to use.
    fn check_aliases(&self, first: usize, second: usize, item: u32) -> Result<(), SlotError> {
        let [first, second] = [first, second].map(|index| &self.claims[index]);
        let (Some(owner), Some(one), Some(other)) = (first.key.owner, first.shape, second.shape) else { return Ok(()) };
        if one == other {
            return Ok(());
        }
        let message = format!(
            "{owner} is declared as a `{one}` and as a `{other}` image, which cannot share a slot: \
             give each an entry with its `image_type`"
        );
        Err(SlotError { message, items: vec![item], resources: vec![first.place, second.place] })
    }

    /// Keeps a slot free for a resource of another stage, another program or a later build.
    fn reserve(&mut self, entry: &Entry, space: u32) -> Result<(), SlotError> {
        let Some(class) = entry.class else { return Ok(()) };
        let (first, end) = (entry.slot, entry.slot.saturating_add(1));
        let range = Range { class, space, first, end, owner: Some(entry.owner), item: Some(entry.item), place: None };
        if self.overlap(&range).is_none_or(|other| other.owner != range.owner) {
            self.check(&range)?;
            self.take(range);
        }
        Ok(())
    }

    fn follow_rules(&mut self, map: &BindingMap) -> Result<(), SlotError> {
        if map.rules.is_empty() {
            return Ok(());
        }
        let rule_for = map.rule_finder();
        for position in 0..self.order.len() {
            let index = self.order[position];
            let Claim { key, granted: None, .. } = self.claims[index] else { continue };
            let Some((set, binding)) = key.owner.and_then(Owner::descriptor) else { continue };
            let Some(rule) = rule_for(set, key.class) else { continue };
            let space = rule.space.unwrap_or_else(|| self.own_space(key.owner));
            let slot = binding.saturating_add(rule.shift);
            // If another declaration of the same descriptor has the slot already, this one has to go elsewhere.
            if self.overlap(&self.range(index, space, slot)).is_none_or(|other| other.owner != key.owner) {
                self.demand(index, space, slot, Some(rule.item))?;
            } else if let Some(holder) = self.claims.iter().position(|claim| {
                (claim.key.owner, claim.key.class, claim.item) == (key.owner, key.class, Some(rule.item))
            }) {
                self.check_aliases(holder, index, rule.item)?;
            }
        }
        Ok(())
    }

    fn keep_descriptors(&mut self) -> Result<(), SlotError> {
        for index in 0..self.claims.len() {
            let claim = &mut self.claims[index];
            match claim.key.owner.and_then(Owner::descriptor).filter(|_| claim.granted.is_none()) {
                Some(descriptor) if self.taken.is_empty() => claim.granted = Some(descriptor),
                Some((set, binding)) => self.demand(index, set, binding, None)?,
                None => {}
            }
        }
        Ok(())
    }

    fn keep_bindings(&mut self) {
        // Single resources choose first and unbounded arrays last, so that what spans other bindings is the one to move.
        let turn_of = |count: u32| if count == 0 { 2 } else { u32::from(count > 1) };
        for turn in 0..3 {
            for position in 0..self.order.len() {
                let index = self.order[position];
                let Claim { key, count, is_further: false, granted: None, .. } = self.claims[index] else { continue };
                if let Some((set, binding)) = key.owner.and_then(Owner::descriptor)
                    && turn_of(count) == turn
                    && (set == 0 || self.slots.has_spaces || self.slots.policies.contains(Policies::DECLARED_SLOTS))
                {
                    self.offer(index, self.own_space(key.owner), binding);
                }
            }
        }
        // Under `DECLARED_SLOTS`, further and unused declarations try their binding numbers too, after all the others.
        for index in 0..if !self.slots.policies.contains(Policies::DECLARED_SLOTS) { 0 } else { self.claims.len() } {
            let Claim { key, granted: None, .. } = self.claims[index] else { continue };
            if let Some((_, binding)) = key.owner.and_then(Owner::descriptor) {
                self.offer(index, self.own_space(key.owner), binding);
            }
        }
    }

    fn fill_gaps(&mut self) -> Result<(), SlotError> {
        for position in 0..self.order.len() {
            let index = self.order[position];
            let Claim { key, count, place, granted: None, .. } = self.claims[index] else { continue };
            let binding = key.owner.and_then(Owner::descriptor).map_or(0, |(_, binding)| binding);
            if count == 0 && self.slots.has_spaces && self.offer(index, self.last_space.saturating_add(1), binding) {
                continue;
            }
            let space = self.own_space(key.owner);
            let slot = self.taken.first_gap(&self.range(index, space, 0));
            // An unbounded array may have taken the rest of the space.
            let next_space = self.slots.has_spaces.then(|| self.last_space.saturating_add(1));
            if !self.offer(index, space, slot) && !next_space.is_some_and(|space| self.offer(index, space, 0)) {
                let message = "the target has no free slots left for this resource".into();
                return Err(SlotError { message, items: Vec::new(), resources: vec![place] });
            }
        }
        Ok(())
    }

    fn own_space(&self, owner: Option<Owner>) -> u32 {
        owner.and_then(Owner::descriptor).filter(|_| self.slots.has_spaces).map_or(0, |(set, _)| set)
    }

    fn take(&mut self, range: Range) {
        self.last_space = self.last_space.max(range.space);
        self.taken.insert(range);
    }

    fn range(&self, index: usize, space: u32, first: u32) -> Range {
        let Claim { key, count, place, .. } = self.claims[index];
        let end = match count {
            _ if self.slots.api == Api::Vulkan => first.saturating_add(1),
            0 => u32::MAX,
            _ => first.saturating_add(count),
        };
        Range { class: key.class, space, first, end, owner: key.owner, item: None, place: Some(place) }
    }

    fn limit(&self, range: &Range) -> u32 {
        let limit = self.slots.limits[range.class as usize];
        match (range.class, range.place) {
            (SlotClass::Sampler, Some((Stage::Vertex, _))) => limit.min(self.slots.vertex_samplers),
            _ => limit,
        }
    }

    fn overlap(&self, range: &Range) -> Option<&Range> {
        // On Vulkan a descriptor may be declared any number of times.
        self.taken.overlap(range).filter(|other| self.slots.api != Api::Vulkan || other.owner != range.owner)
    }

    fn grant(&mut self, index: usize, range: Range) {
        (self.claims[index].granted, self.claims[index].item) = (Some((range.space, range.first)), range.item);
        self.take(range);
    }

    /// Grants the slots if they are free.
    fn offer(&mut self, index: usize, space: u32, slot: u32) -> bool {
        let range = self.range(index, space, slot);
        let fits = slot.checked_add(self.claims[index].count.max(1)).is_some() && range.end <= self.limit(&range);
        let is_free = fits && self.overlap(&range).is_none();
        if is_free {
            self.grant(index, range);
        }
        is_free
    }

    fn demand(&mut self, index: usize, space: u32, slot: u32, item: Option<u32>) -> Result<(), SlotError> {
        let range = Range { item, ..self.range(index, space, slot) };
        self.check(&range).map(|()| self.grant(index, range))
    }

    /// Gives an error if `range` overlaps another, or if the map has put it beyond the target's limits.
    fn check(&self, range: &Range) -> Result<(), SlotError> {
        let (class, owner) = (range.class.name(), range.owner.map(|owner| owner.to_string()).unwrap_or_default());
        let own_limit = self.limit(range);
        let (spaces, limit) = match self.slots.api {
            Api::Vulkan => (GLSL_SETS, GLSL_BINDINGS),
            Api::OpenGl => (1, own_limit.min(GLSL_BINDINGS)),
            Api::Direct3D => (if self.slots.has_spaces { REGISTER_SPACES } else { 1 }, own_limit),
        };
        let other = self.overlap(range);
        let message = match other {
            Some(other) => {
                let rival = other.owner.map_or("a render target".into(), |owner| owner.to_string());
                format!("{owner} and {rival} overlap at {class} slot {}", range.first.max(other.first))
            }
            None if range.item.is_none() => return Ok(()),
            None if range.space >= spaces => {
                format!("{owner} is put in space {}, but the target's last space is {}", range.space, spaces - 1)
            }
            None if range.end > limit || range.first == u32::MAX => {
                let last = range.first.max(range.end - 1);
                format!("{owner} needs {class} slot {last}, but there are only {limit} {class} slots")
            }
            None => return Ok(()),
        };
        let both = || [range].into_iter().chain(other);
        let items = both().filter_map(|range| range.item).collect();
        Err(SlotError { message, items, resources: both().filter_map(|range| range.place).collect() })
    }
}

fn fits(entry: &Entry, Claim { key, shape, .. }: &Claim) -> bool {
    let is_pairing =
        |pairing| key.pairing.map_or(Pairing::is_own(pairing, entry.owner.descriptor()), |own| own == pairing);
    key.owner == Some(entry.owner)
        && entry.class.is_none_or(|class| class == key.class)
        && entry.compares.is_none_or(|compares| compares == key.compares)
        && entry.pairing.is_none_or(is_pairing)
        && (entry.shape.is_none() || entry.shape == *shape)
}
