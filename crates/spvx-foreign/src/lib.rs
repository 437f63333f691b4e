//! What the C and the JavaScript binding share. This crate is internal, and may change in any release.
//!
//! A caller in another language has names and numbers where the library has methods and typed handles. This crate turns
//! the first into the second, and diagnostics into plain data. A new option is one row of [`OPTIONS`].

#![warn(missing_docs)]

mod edit;
mod link;
mod options;
mod report;

pub use edit::{Edit, Operand, edit};
pub use link::{LinkInput, link};
pub use options::{OPTIONS, Setter, limits, set_option};
pub use report::{Failure, Report};
