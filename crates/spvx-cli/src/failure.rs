//! Reports what went wrong, and remembers it as an exit status.

use std::io::{self, Write};
use std::{fmt, panic};

use spvx::ErrorKind;

use crate::input::Input;

/// Something that has been reported, as its exit status. Usage errors exit with 2, through `clap`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    File = 1,
    Internal = 70,
}

impl Failure {
    pub fn of(error: &spvx::Error) -> Self {
        if error.kind() == ErrorKind::Internal { Self::Internal } else { Self::File }
    }
}

/// Turns a panic in `work` into a failure.
pub fn guarded(input: &Input, work: impl FnOnce() -> Result<(), Failure> + panic::UnwindSafe) -> Result<(), Failure> {
    panic::catch_unwind(work).unwrap_or_else(|_| {
        report(&format!("error[internal]: a fault in spvx stopped {input}: please report it, with the module\n"));
        Err(Failure::Internal)
    })
}

pub fn refused(input: &Input) -> impl Fn(spvx::Error) -> Failure {
    move |error| {
        report(&error.diagnostic().render(&input.to_string()));
        Failure::of(&error)
    }
}

pub fn cannot(verb: &str, what: impl fmt::Display) -> impl FnOnce(io::Error) -> Failure {
    move |error| {
        report(&format!("error: cannot {verb} {what}: {error}\n"));
        Failure::File
    }
}

/// Unlike `eprint!`, this does not panic if nobody is reading.
pub fn report(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
