//! Checks what C passes in, as far as that can be done.

use std::ffi::{CStr, c_char};

use spvx_foreign::Failure;

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::argument(format!("`{name}` is NULL")))
}

pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the crate's contract.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Failure> {
    // SAFETY: the crate's contract.
    required(unsafe { optional_text(text, name) }?, name)
}

/// A path need not be UTF-8, and is only shown.
pub unsafe fn file_name(name: *const c_char, default: &str) -> String {
    // SAFETY: the crate's contract.
    if name.is_null() { default.into() } else { unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned() }
}

pub unsafe fn slice<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    required((!items.is_null()).then_some(()), name)?;
    // A failed `ftell` gives such a size.
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::argument(format!("the size of `{name}` is negative or too large")));
    }
    // SAFETY: the crate's contract.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}
