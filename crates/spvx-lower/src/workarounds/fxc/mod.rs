//! The faults of FXC, which compiles shader models 3.0 to 5.1.

pub(super) mod array_copies;
pub(super) mod assumptions;
pub(super) mod booleans;
pub(super) mod breaks;
pub(super) mod comparisons;
pub(super) mod conditions;
mod constant_choices;
pub(super) mod convergence;
pub(super) mod dropped_barriers;
pub(super) mod dropped_waits;
mod fingerprints;
pub(super) mod folding;
pub(super) mod fractions;
pub(super) mod gradient_sources;
pub(super) mod load_order;
pub(super) mod lost_zeros;
pub(super) mod normalized_texels;
pub(super) mod overwrites;
pub(super) mod pairs;
pub(super) mod races;
pub(super) mod selected_bits;
pub(super) mod self_comparisons;
pub(super) mod shifted_fields;
pub(super) mod small_loops;
pub(super) mod store_runs;
mod stretches;
pub(super) mod unwritten;
