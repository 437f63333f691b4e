//! The ranges of slots that have been handed out, and the gaps between them.

use std::collections::BTreeMap;

use spvx_ir::Stage;

use super::Owner;
use crate::target::SlotClass;

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub class: SlotClass,
    pub space: u32,
    pub first: u32,
    pub end: u32,
    pub owner: Option<Owner>,
    /// The item of the binding map that asked for the range.
    pub item: Option<u32>,
    pub place: Option<(Stage, u32)>,
}

/// Slots that compete: a class and a space.
type Pool = (u8, u32);

pub(super) struct Taken {
    classes_share_slots: bool,
    /// The ranges, by pool and first slot. No two overlap.
    ranges: BTreeMap<(Pool, u32), Range>,
    /// For a pool and a number of slots, a slot below which no gap is that large. A later search can start there.
    searched: BTreeMap<(Pool, u32), u32>,
}

impl Taken {
    pub fn new(classes_share_slots: bool) -> Self {
        Self { classes_share_slots, ranges: BTreeMap::new(), searched: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    fn pool(&self, range: &Range) -> Pool {
        (if self.classes_share_slots { 0 } else { range.class as u8 }, range.space)
    }

    /// Takes `range`, which has to be free or equal to a range that is taken already.
    pub fn insert(&mut self, range: Range) {
        self.ranges.entry((self.pool(&range), range.first)).or_insert(range);
    }

    /// The last range that shares a slot with `range`.
    pub fn overlap(&self, range: &Range) -> Option<&Range> {
        let pool = self.pool(range);
        let (_, last) = self.ranges.range((pool, 0)..(pool, range.end)).next_back()?;
        (range.first < last.end).then_some(last)
    }

    /// The start of the lowest gap that has room for as many slots as `wanted` spans.
    pub fn first_gap(&mut self, wanted: &Range) -> u32 {
        let (pool, count) = (self.pool(wanted), wanted.end - wanted.first);
        let known = self.searched.range((pool, 0)..=(pool, count)).next_back();
        let (mut lacking, mut start) = known.map_or((1, 0), |(&(_, lacking), &start)| (lacking, start));
        for (_, next) in self.ranges.range((pool, start)..=(pool, u32::MAX)) {
            let gap = next.first - start;
            if gap >= count {
                break;
            }
            (lacking, start) = (lacking.max(gap + 1), next.end);
        }
        self.searched.insert((pool, lacking), start);
        start
    }
}

#[cfg(test)]
mod tests;
