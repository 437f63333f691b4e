//! The operands of an instruction. Nearly every list is short enough to lie in the instruction itself.

use std::ops::Range;

use crate::Value;

const INLINE: usize = 3;

/// What a list holds.
pub(crate) trait Item: Copy {
    fn from_word(word: u32) -> Self;
    fn word(self) -> u32;
}

impl Item for u32 {
    fn from_word(word: u32) -> Self {
        word
    }

    fn word(self) -> u32 {
        self
    }
}

impl Item for Value {
    #[inline]
    fn from_word(word: u32) -> Self {
        Self::from_bits(word)
    }

    #[inline]
    fn word(self) -> u32 {
        self.as_u32()
    }
}

/// Up to `INLINE` items lie in the list itself. A longer list lies in a pool, and `items[0]` is then its start there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<T> {
    len: u32,
    items: [T; INLINE],
}

impl<T: Item> List<T> {
    #[inline(always)]
    pub fn of<const N: usize>(items: [T; N]) -> Self {
        const { assert!(N <= INLINE) };
        let item = |index: usize| items.get(index).copied().unwrap_or(T::from_word(0));
        Self { len: N as u32, items: [item(0), item(1), item(2)] }
    }

    #[inline(always)]
    pub fn new(items: &[T], pool: &mut Vec<T>) -> Self {
        match *items {
            [] => Self::of([]),
            [a] => Self::of([a]),
            [a, b] => Self::of([a, b]),
            [a, b, c] => Self::of([a, b, c]),
            _ => Self { len: items.len() as u32, items: [T::from_word(append(items, pool)); INLINE] },
        }
    }

    #[inline(always)]
    fn pooled_range(&self) -> Option<Range<usize>> {
        let (start, len) = (self.items[0].word() as usize, self.len as usize);
        (len > INLINE).then(|| start..start + len)
    }

    /// Whether an item may lie in `first..first + count`. It may wrongly say yes, which spares it any branch.
    #[inline(always)]
    pub fn may_hold(&self, first: u32, count: u32) -> bool {
        self.items
            .iter()
            .fold(self.len as usize > INLINE, |found, item| found | (item.word().wrapping_sub(first) < count))
    }

    /// A list of the same items, with its own copy of any that lie in the pool.
    pub fn duplicate(mut self, pool: &mut Vec<T>) -> Self {
        if let Some(range) = self.pooled_range() {
            self.items[0] = T::from_word(pool.len() as u32);
            pool.extend_from_within(range);
        }
        self
    }

    #[inline(always)]
    pub fn get(&self, index: usize, pool: &[T]) -> T {
        debug_assert!(index < self.len as usize);
        if self.len as usize > INLINE { pool[self.items[0].word() as usize + index] } else { self.items[index] }
    }

    #[inline(always)]
    pub fn as_slice<'a>(&'a self, pool: &'a [T]) -> &'a [T] {
        match self.pooled_range() {
            Some(range) => &pool[range],
            None => &self.items[..self.len as usize],
        }
    }

    #[inline(always)]
    pub fn as_mut_slice<'a>(&'a mut self, pool: &'a mut [T]) -> &'a mut [T] {
        match self.pooled_range() {
            Some(range) => &mut pool[range],
            None => &mut self.items[..self.len as usize],
        }
    }
}

/// Appends `items` to `pool`, and gives the index at which they start.
#[inline(never)]
fn append<T: Copy>(items: &[T], pool: &mut Vec<T>) -> u32 {
    match items.as_array::<4>() {
        // Four items are common, and a copy of known length needs no call of `memcpy`.
        Some(lanes) => pool.extend_from_slice(lanes),
        None => pool.extend_from_slice(items),
    }
    (pool.len() - items.len()) as u32
}
