//! The C API of spvx. `include/spvx.h` is generated from these sources, and `docs/c.md` is the manual.
//!
//! Items have their C names. To keep the ABI, a function never changes, and fields and enumerators are only appended.
//!
//! # Safety
//!
//! Every unsafe function here has one contract: a pointer is null or valid for what its type and the count beside it
//! say, and a text ends with a zero.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod arena;
mod arguments;
mod constants;
mod contents;
mod diagnostics;
mod edits;
mod enums;
mod inspection;
mod limits;
mod manifest;
mod module;
mod options;
mod program;
mod reflection;
mod repair;
mod translation;
mod types;

use std::ffi::c_char;

/// The header has it from `cbindgen.toml`, since cbindgen would write a signed literal.
const SPVX_NONE: u32 = u32::MAX;

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn spvx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

fn or_none(number: Option<u32>) -> u32 {
    number.unwrap_or(SPVX_NONE)
}

fn given(number: u32) -> Option<u32> {
    (number != SPVX_NONE).then_some(number)
}
