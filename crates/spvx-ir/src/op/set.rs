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

    pub const fn without(mut self, ops: &[Op]) -> Self {
        let mut index = 0;
        while index < ops.len() {
            self.0[ops[index] as usize / 64] &= !(1 << (ops[index] as usize % 64));
            index += 1;
        }
        self
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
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

    /// Every operation that has no effects.
    pub const fn pure() -> Self {
        let (mut set, mut index) = (Self::of(&[]), 0);
        while index < ALL.len() {
            if ALL[index].effects().is_empty() {
                set.insert(ALL[index]);
            }
            index += 1;
        }
        set
    }

    pub const fn table(self) -> OpTable {
        let (mut table, mut index) = ([false; ALL.len()], 0);
        while index < ALL.len() {
            table[index] = self.contains(ALL[index]);
            index += 1;
        }
        OpTable(table)
    }
}

/// An [`OpSet`] for the tightest loops. It is eight times as large, but a test takes one instruction.
pub struct OpTable([bool; ALL.len()]);

impl OpTable {
    #[inline(always)]
    pub fn contains(&self, op: Op) -> bool {
        self.0[op as usize]
    }
}
