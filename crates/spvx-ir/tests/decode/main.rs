//! The decoder, on modules written as text.
//!
//! These are not unit tests because `spvx-testkit` depends on this crate, whose types a unit test would not share.

mod annotations;
mod constants;
mod debug;
mod entry_points;
mod errors;
mod functions;
mod header;
