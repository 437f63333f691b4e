//! Errors and diagnostics, and the guard that keeps a panic from unwinding into C.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null;

use spvx_foreign::{Failure, Report};

use crate::arena::{Arena, Lazy};
use crate::enums::{spvx_error_kind, spvx_severity};
use crate::or_none;

/// Why a call failed.
pub struct spvx_error {
    failure: Failure,
    diagnostic: Lazy<spvx_diagnostic>,
}

/// An error, a warning or a note.
#[repr(C)]
pub struct spvx_diagnostic {
    severity: spvx_severity,
    /// Such as "unsupported" or "assigned-slots". Unlike the message, it is stable across releases.
    code: *const c_char,
    /// What happened, on one line.
    message: *const c_char,
    /// What can be done about it, or NULL.
    help: *const c_char,
    /// Where in the module it happened, in 32-bit words, or SPVX_NONE.
    word_offset: u32,
    /// The disassembly of the instruction there, or NULL.
    instruction: *const c_char,
    /// The full report for a person, without colours. It ends with a line break.
    rendered: *const c_char,
}

/// Warnings, then notes.
#[repr(C)]
pub struct spvx_diagnostics {
    count: usize,
    items: *const *const spvx_diagnostic,
}

fn diagnostic(arena: &Arena, report: &Report) -> spvx_diagnostic {
    spvx_diagnostic {
        severity: spvx_severity::named(report.severity),
        code: arena.text(&report.code),
        message: arena.text(&report.message),
        help: arena.optional(report.help.as_deref()),
        word_offset: or_none(report.word_offset),
        instruction: arena.optional(report.instruction.as_deref()),
        rendered: arena.text(&report.rendered),
    }
}

pub(crate) fn list<'a>(
    arena: &Arena,
    diagnostics: impl IntoIterator<Item = &'a spvx::Diagnostic>,
    names: &[String],
) -> *const spvx_diagnostics {
    let reports: Vec<_> = diagnostics.into_iter().map(|found| Report::new(found, names)).collect();
    arena.value(spvx_diagnostics { count: reports.len(), items: arena.pointers(&reports, diagnostic) })
}

/// Runs the body of a function that can fail.
pub(crate) fn guard<T>(
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
    body: impl FnOnce() -> Result<T, Failure>,
) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(Failure::panic(message.unwrap_or("a panic")))
    });
    result
        .map_err(|failure| error.map(|out| out.write(Box::new(spvx_error { failure, diagnostic: Lazy::default() }))))
        .ok()
}

/// What sort of thing went wrong.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_error_get_kind(error: Option<&spvx_error>) -> spvx_error_kind {
    error.map_or(spvx_error_kind::SPVX_ERROR_NONE, |error| error.failure.kind.into())
}

/// What went wrong, where, and what to do about it.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_error_get_diagnostic(error: Option<&spvx_error>) -> *const spvx_diagnostic {
    error.map_or(null(), |own| own.diagnostic.get(|arena| arena.value(diagnostic(arena, &own.failure.report))))
}

/// Like every `_destroy` function, it ignores NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_error_destroy(error: Option<Box<spvx_error>>) {
    drop(error);
}

#[test]
fn a_panic_becomes_an_internal_error() {
    let mut error = MaybeUninit::uninit();
    assert_eq!(guard::<()>(Some(&mut error), || panic!("on purpose")), None);
    // SAFETY: the guard has failed, and so has written it.
    let failure = unsafe { error.assume_init() }.failure;
    assert_eq!(failure.kind, Some(spvx::ErrorKind::Internal));
    assert!(failure.report.message.ends_with("on purpose"));
}
