//! Facts about a module. Internal to `spvx`: nothing here is stable.
//!
//! No analysis changes the module or knows a target, and none recurses without a cap. [`cfg`](mod@cfg), [`dominators`],
//! [`structure`], [`footprint`] and [`interlock`] read a function as decoded; [`scope`], [`assignment`], [`loops`],
//! [`dependence`], [`uniformity`], [`folding`], [`unwritten`] and [`ranges`] read it once it is structured;
//! [`references`] reads the words; the rest read either form.

pub mod assignment;
pub mod calls;
pub mod cfg;
pub mod dependence;
pub mod dominators;
pub mod folding;
pub mod footprint;
pub mod interface;
pub mod interlock;
pub mod layout;
pub mod loops;
pub mod ranges;
pub mod references;
pub mod samplers;
pub mod scope;
pub mod structure;
pub mod tables;
pub mod uniformity;
pub mod unwritten;

/// A list with an entry for each block or construct. Most functions are small enough for it to stay off the heap.
type Table<T> = smallvec::SmallVec<[T; 16]>;
