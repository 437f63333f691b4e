//! Diagnostics as plain data, for the library's own and for the faults that only a binding can meet.

use spvx::{Diagnostic, ErrorKind, ParseError, Severity};

/// All that a [`Diagnostic`] says.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Report {
    /// `error`, `warning` or `note`.
    pub severity: &'static str,
    /// See [`Diagnostic::code`].
    pub code: String,
    /// See [`Diagnostic::message`].
    pub message: String,
    /// See [`Diagnostic::help`].
    pub help: Option<String>,
    /// See [`Diagnostic::word_offset`].
    pub word_offset: Option<u32>,
    /// See [`Diagnostic::instruction`].
    pub instruction: Option<String>,
    /// See [`Diagnostic::render`].
    pub rendered: String,
}

impl Report {
    /// `names` are what to call the module, or each of the stages that were linked.
    pub fn new(diagnostic: &Diagnostic, names: &[String]) -> Self {
        Self {
            severity: match diagnostic.severity() {
                Severity::Error => "error",
                Severity::Warning => "warning",
                _ => "note",
            },
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            help: diagnostic.help().map(String::from),
            word_offset: diagnostic.word_offset(),
            instruction: diagnostic.instruction(),
            rendered: diagnostic.render_linked(names),
        }
    }
}

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// `None` if the caller gave a bad argument.
    pub kind: Option<ErrorKind>,
    /// What to tell the caller.
    pub report: Box<Report>,
}

impl Failure {
    /// The library refused the module or modules of these names.
    pub fn refused(error: &spvx::Error, names: &[String]) -> Self {
        Self { kind: Some(error.kind()), report: Box::new(Report::new(error.diagnostic(), names)) }
    }

    /// The same for one module, in the shape that `map_err` takes.
    pub fn in_module(name: &str) -> impl Fn(spvx::Error) -> Self {
        move |error| Self::refused(&error, &[name.into()])
    }

    /// The caller gave a bad argument.
    pub fn argument(message: impl AsRef<str>) -> Self {
        Self::own(None, "argument", message.as_ref())
    }

    /// Something panicked with this message.
    pub fn panic(message: &str) -> Self {
        let message = format!("a fault in spvx, which you can report with the module: {message}");
        Self::own(Some(ErrorKind::Internal), "internal", &message)
    }

    pub(crate) fn edit(message: &str) -> Self {
        Self::own(Some(ErrorKind::Edit), "edit", message)
    }

    fn own(kind: Option<ErrorKind>, code: &str, message: &str) -> Self {
        // Like the library's messages, it is one line without control characters, whatever it quotes.
        let message = message.replace(char::is_control, " ");
        let rendered = format!("error[{code}]: {message}\n");
        let (code, help, word_offset, instruction) = (code.into(), None, None, None);
        let report = Report { severity: "error", code, message, help, word_offset, instruction, rendered };
        Self { kind, report: Box::new(report) }
    }
}

impl From<ParseError> for Failure {
    fn from(error: ParseError) -> Self {
        Self::argument(error.to_string())
    }
}
