//! What the older targets lack in types, control flow and indexing. Their missing operations are in `operations`.

pub(crate) mod array_parameters;
pub(crate) mod indices;
pub(crate) mod integers;
pub(crate) mod long_loops;
mod loop_levels;
pub(crate) mod loops;
pub(crate) mod matrices;
pub(crate) mod nested_arrays;
pub(crate) mod predication;
pub(crate) mod switches;
