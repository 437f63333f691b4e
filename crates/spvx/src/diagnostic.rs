//! Errors, warnings and notes. Each points into the module, which is looked at only when someone asks.

use std::fmt;
use std::sync::Arc;

use spvx_ir::{Binary, Disassembler};

use crate::text::printable;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// There is no translation.
    Error,
    /// The target can only approximate something.
    Warning,
    /// The translation is exact, but the host has something to know.
    Note,
}

/// A message about a module. None of its texts holds a control character, whatever the module contains.
#[derive(Clone)]
pub struct Diagnostic {
    severity: Severity,
    code: &'static str,
    message: String,
    help: Option<String>,
    offset: Option<u32>,
    pub(crate) binary: Option<Arc<Binary>>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, code: &'static str, message: &str) -> Self {
        Self { severity, code, message: printable(message), help: None, offset: None, binary: None }
    }

    pub(crate) fn at(self, offset: u32, binary: Option<&Arc<Binary>>) -> Self {
        Self { offset: Some(offset), binary: binary.cloned(), ..self }
    }

    pub(crate) fn with_help(self, help: Option<&str>) -> Self {
        Self { help: help.map(printable), ..self }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A name for this sort of diagnostic, such as `assigned-slots`. Unlike the message, it is stable across releases.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What happened, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What can be done about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where in the module it happened, in 32-bit words from the start. Offsets below 5 lie in the header.
    pub fn word_offset(&self) -> Option<u32> {
        self.offset
    }

    /// Disassembles the instruction at [`word_offset`](Self::word_offset), if a whole one starts there.
    pub fn instruction(&self) -> Option<String> {
        Disassembler::new(self.binary.as_ref()?).instruction(self.offset?).map(|text| printable(&text))
    }

    /// The full report for a person: the message, the instruction, its source line if the module carries one, and the
    /// help. `file_name` is what to call the module. The text has no colours, and ends with a line break.
    pub fn render(&self, file_name: &str) -> String {
        crate::render::render(self, file_name)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.offset.map_or(Ok(()), |offset| write!(f, " (at word {offset})"))?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("severity", &self.severity)
            .field("code", &self.code)
            .field("message", &self.message)
            .field("help", &self.help)
            .field("word_offset", &self.offset)
            .finish_non_exhaustive()
    }
}
