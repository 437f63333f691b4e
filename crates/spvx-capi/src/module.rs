//! Modules.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use spvx::Module;
use spvx_foreign::Failure;

use crate::arguments;
use crate::diagnostics::{guard, spvx_error};
use crate::limits::{self, spvx_limit};

/// A module that has been read and checked. It never changes.
pub struct spvx_module {
    pub(crate) module: Module,
    pub(crate) name: String,
}

/// The bytes of a module, and what to call it.
pub(crate) unsafe fn input<'a>(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
) -> Result<(&'a [u8], String), Failure> {
    // SAFETY: the crate's contract.
    unsafe { Ok((arguments::slice(spirv.cast(), size, "spirv")?, arguments::file_name(name, "module"))) }
}

/// Reads `size` bytes of SPIR-V, of either byte order and at any alignment. `name` is for diagnostics, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_module_parse(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_module>> {
    // SAFETY: the crate's contract.
    unsafe { spvx_module_parse_with_limits(spirv, size, name, null(), 0, error) }
}

/// The same with other limits than the default ones. They also hold for whatever is then done with the module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_module_parse_with_limits(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
    limits: *const spvx_limit,
    limit_count: usize,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_module>> {
    guard(error, || {
        // SAFETY: the crate's contract.
        let ((bytes, name), limits) = unsafe { (input(spirv, size, name)?, limits::read(limits, limit_count)?) };
        let module = Module::parse_with_limits(bytes, limits).map_err(Failure::in_module(&name))?;
        Ok(Box::new(spvx_module { module, name }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_module_destroy(module: Option<Box<spvx_module>>) {
    drop(module);
}
