//! What the command and the C and JavaScript bindings share. This crate is internal, and may change in any release.
//!
//! A caller in another language has names and numbers where the library has methods and typed handles. This crate turns
//! the first into the second, and diagnostics into plain data.

#![warn(missing_docs)]

mod edit;
mod limits;
mod link;
mod options;
mod report;

pub use edit::{Edit, Operand, edit};
pub use limits::limits;
pub use link::{LinkInput, link};
pub use options::{NamedOption, OPTIONS, Parameter, Shape, Takes, Targets, Topic, camel_case, set_option};
pub use report::{Failure, Report};
