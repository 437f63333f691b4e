//! Sets of operations.

use super::{ALL, Op};

/// A set of operations that can be built in a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpSet([u64; ALL.len().div_ceil(64)]);

impl OpSet {
    pub const fn of(ops: &[Op]) -> Self {
        Self([0; _]).with(ops)
    }

    pub const fn with(mut self, ops: &[Op]) -> Self {
        let mut index = 0;
        while index < ops.len() {
            self.insert(ops[index]);
            index += 1;
        }
        self
    }

    pub fn without(self, others: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !others.0[index]))
    }

    #[inline]
    pub const fn insert(&mut self, op: Op) {
        self.0[op as usize / 64] |= 1 << (op as usize % 64);
    }

    #[inline]
    pub const fn contains(&self, op: Op) -> bool {
        self.0[op as usize / 64] & 1 << (op as usize % 64) != 0
    }

    #[inline]
    pub fn contains_any(&self, ops: &[Op]) -> bool {
        ops.iter().any(|&op| self.contains(op))
    }
}
