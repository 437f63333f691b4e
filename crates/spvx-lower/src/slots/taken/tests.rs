//! Checks `Taken` against a plain search through every slot.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{Range, Taken};
use crate::target::SlotClass;

proptest! {
    #![proptest_config(spvx_testkit::seeded(256))]

    #[test]
    fn overlaps_and_gaps_are_those_of_the_slots(requests in vec((0..2u32, prop::option::of(0..60u32), 1..7u32), 0..50)) {
        let (mut taken, mut slots) = (Taken::new(false), [[false; 400]; 2]);
        for (space, first, count) in requests {
            let at = |first: u32| {
                Range { class: SlotClass::Texture, space, first, end: first + count, owner: None, item: None, place: None }
            };
            let slots = &mut slots[space as usize];
            let is_free = |first: u32| !slots[first as usize..][..count as usize].contains(&true);
            let lowest = taken.first_gap(&at(0));
            prop_assert_eq!(Some(lowest), (0..).find(|&first| is_free(first)));

            let range = at(first.unwrap_or(lowest));
            prop_assert_eq!(taken.overlap(&range).is_none(), is_free(range.first));
            if is_free(range.first) {
                slots[range.first as usize..range.end as usize].fill(true);
                taken.insert(range);
            }
        }
    }
}
