//! Limits.

use std::ffi::c_char;

use spvx::Limits;
use spvx_foreign::Failure;

use crate::arguments;

/// Raises or lowers one of the limits of docs/limits.md: `{"type-depth", 512}`. Fixed.
#[repr(C)]
pub struct spvx_limit {
    name: *const c_char,
    value: u32,
}

pub(crate) unsafe fn read(limits: *const spvx_limit, count: usize) -> Result<Limits, Failure> {
    let mut settings = Vec::new();
    // SAFETY: the crate's contract.
    for &spvx_limit { name, value } in unsafe { arguments::slice(limits, count, "limits") }? {
        // SAFETY: the crate's contract.
        settings.push((unsafe { arguments::text(name, "name") }?, value));
    }
    spvx_foreign::limits(&settings)
}
