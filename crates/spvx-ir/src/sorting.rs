//! Stable sorting that costs little code.
//!
//! The standard sorts compile to about 10 KB for each type of item and each key. These sort the items' positions, so all
//! callers share one sort.

use std::cmp::Ordering;

use smallvec::SmallVec;

type Positions = SmallVec<[usize; 32]>;

pub trait Sorting<T> {
    /// Sorts by `key`. Items with equal keys keep their order.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// The same, but it works out each key only once, which is quicker for a long list.
    fn order_by_number(&mut self, key: impl Fn(&T) -> u64);

    fn order(&mut self)
    where
        T: Ord + Clone,
    {
        self.order_by(T::clone);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if !self.is_sorted_by_key(&key) {
            let positions = sorted_positions(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b])));
            arrange(self, positions);
        }
    }

    fn order_by_number(&mut self, key: impl Fn(&T) -> u64) {
        if !self.is_sorted_by_key(&key) {
            let positions = positions_by_number(self.iter().map(key).zip(0..).collect());
            arrange(self, positions);
        }
    }
}

#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Positions {
    let mut positions: Positions = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

#[inline(never)]
fn positions_by_number(mut keyed: SmallVec<[(u64, usize); 32]>) -> Positions {
    keyed.sort_by_key(|&(key, _)| key);
    keyed.iter().map(|&(_, position)| position).collect()
}

/// Moves the item at `sources[i]` to `i`, one cycle of the permutation at a time.
fn arrange<T>(items: &mut [T], mut sources: Positions) {
    for start in 0..items.len() {
        let mut hole = start;
        while sources[hole] != start {
            let source = std::mem::replace(&mut sources[hole], hole);
            if source == hole {
                break;
            }
            items.swap(hole, source);
            hole = source;
        }
        sources[hole] = hole;
    }
}

#[cfg(test)]
mod tests {
    use super::Sorting;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        for count in 0..80u64 {
            let items: Vec<_> = (0..count).map(|index| ((index * index * 7 + count * index) % 11, index)).collect();
            let (mut expected, mut by_key, mut by_number) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0);
            by_key.order_by(|item| item.0);
            by_number.order_by_number(|item| item.0);
            assert_eq!((&by_key, &by_number), (&expected, &expected));
        }
    }
}
