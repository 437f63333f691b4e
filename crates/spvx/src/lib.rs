//! Translates SPIR-V to GLSL, ESSL and HLSL.
//!
//! For valid SPIR-V, spvx writes source that computes the same results from the same buffer bytes, or it says which
//! instruction the target cannot express. It does no I/O.
//!
//! ```
//! # let bytes = *include_bytes!("../../../tests/shaders/lighting.frag.spv");
//! let options = spvx::Options::new("glsl450".parse()?);
//! let translation = spvx::translate(&bytes, &options)?;
//! assert!(translation.source().starts_with("#version 450"));
//!
//! for resource in translation.manifest().resources() {
//!     println!("bind {} at {:?}", resource.name(), resource.slot());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To translate one module several times, read it once with [`Module::parse`].
//!
//! # Features
//!
//! - `serde`: [`Manifest`] implements `serde::Serialize`, in the format that `spvx --manifest` writes.

#![warn(missing_docs)]

mod back_end;
mod diagnostic;
mod entry_point;
mod error;
mod manifest;
mod module;
mod options;
mod record;
mod render;
mod repair;
mod resource;
mod stage;
mod target;
mod text;
mod translation;

pub use diagnostic::{Diagnostic, Severity};
pub use entry_point::EntryPoint;
pub use error::{Error, ErrorKind, ParseError};
pub use manifest::*;
pub use module::{Module, translate};
pub use options::*;
pub use repair::{Change, Repair, RepairOptions, repair};
pub use resource::{Resource, ResourceKind};
pub use stage::Stage;
pub use target::Target;
pub use translation::Translation;
