//! The faults of DXC, which compiles shader model 6.

pub(super) mod folded_indices;
pub(super) mod interpolations;
pub(super) mod shifted_divisors;
