//! The numbers by which the parts of a module refer to each other.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

/// An instruction, and its result if it has one. Constants, variables and parameters are instructions too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);
entity_impl!(Value, "v");

/// A run of consecutive values: the smallest that holds every value added to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ValueRange {
    pub(crate) first: u32,
    pub(crate) count: u32,
}

impl ValueRange {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn with(self, value: Value) -> Self {
        let first = if self.count == 0 { value.0 } else { self.first.min(value.0) };
        Self { first, count: (self.first + self.count).max(value.0 + 1) - first }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(pub(crate) u32);
entity_impl!(Function, "function");

/// A basic block, numbered within its function. The first is the entry.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(pub(crate) u32);
entity_impl!(Block, "block");

pub type Path = SmallVec<[Value; 6]>;
