//! What every stage reports: a message, and the word offset of the instruction that it is about.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is not valid SPIR-V.
    Invalid,
    /// The input is valid, but cannot be written for the target.
    Unsupported,
    /// The input exceeds one of spvx's own limits.
    Limit,
    /// A fault in spvx.
    Internal,
}

/// Boxed, so that a `Result` of a handle still fits in registers.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    offset: u32,
    message: String,
    help: Option<String>,
}

impl Error {
    #[cold]
    fn new(kind: ErrorKind, offset: u32, message: String) -> Self {
        Self(Box::new(Details { kind, offset, message, help: None }))
    }

    pub fn invalid(offset: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, offset, message.into())
    }

    pub fn unsupported(offset: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, offset, message.into())
    }

    pub fn limit(offset: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, offset, message.into())
    }

    pub fn internal(offset: u32, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Internal, offset, message.into())
    }

    /// Adds what the user can do about it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The word offset of the instruction. Offsets below 5 lie in the header.
    pub fn offset(&self) -> u32 {
        self.0.offset
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at word {})", self.message(), self.offset())
    }
}

impl std::error::Error for Error {}
