//! Lays a diagnostic out with `codespan-reporting`.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as report, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term;
use spvx_ir::{DebugInfo, SourceLocation};

use crate::text::{printable, printable_character};
use crate::{Diagnostic, Severity};

/// Minified shaders are one line long.
const MAX_LINE_CHARACTERS: usize = 200;

pub(crate) fn render(diagnostic: &Diagnostic, file_name: &str) -> String {
    let file_name = printable(file_name);
    let severity = match diagnostic.severity() {
        Severity::Error => report::Severity::Error,
        Severity::Warning => report::Severity::Warning,
        Severity::Note => report::Severity::Note,
    };
    let mut report = report::Diagnostic::new(severity).with_code(diagnostic.code()).with_message(diagnostic.message());
    let mut excerpts = Vec::new();

    match (diagnostic.word_offset(), diagnostic.instruction()) {
        (Some(offset), Some(text)) => {
            report.labels.push(Label::primary(excerpts.len(), 0..text.len()).with_message(format!("at word {offset}")));
            excerpts.push(Excerpt { file: file_name, number: offset, text });
        }
        (Some(offset), None) => report.notes.push(format!("in {file_name}, at word {offset}")),
        (None, _) => report.notes.push(format!("in {file_name}")),
    }

    let debug_info = diagnostic.binary.as_deref().map(DebugInfo::read);
    if let Some(location) = debug_info.as_ref().and_then(|info| info.location(diagnostic.word_offset()?)) {
        let file = printable(location.file);
        if let Some((text, range)) = source_line(&location) {
            report.labels.push(Label::secondary(excerpts.len(), range).with_message("compiled from this"));
            excerpts.push(Excerpt { file, number: location.line, text });
        } else {
            report.notes.push(format!("compiled from {file}:{}", location.line));
        }
    }
    report.notes.extend(diagnostic.help().map(|help| format!("help: {help}")));

    match term::emit_into_string(&term::Config::default(), &Excerpts(excerpts), &report) {
        Ok(text) => format!("{}\n", text.trim_end()),
        Err(_) => format!("{diagnostic}\n"),
    }
}

/// The line that `location` names, and the part of it to underline.
fn source_line(location: &SourceLocation<'_>) -> Option<(String, Range<usize>)> {
    let mut source = location.text?;
    // For SPIR-V 1.0, glslang puts its options before the text that it numbered.
    if source.starts_with("// OpModuleProcessed") {
        source = source.split_once("#line 1\n").map_or(source, |(_, rest)| rest);
    }
    let line = source.lines().nth((location.line as usize).checked_sub(1)?)?;
    let mut text: String = line.chars().filter_map(printable_character).take(MAX_LINE_CHARACTERS).collect();
    text.truncate(text.trim_end().len());
    let indent = text.find(|character: char| !character.is_whitespace())?;
    let column = text.char_indices().nth(location.column.saturating_sub(1) as usize).map_or(0, |(at, _)| at);
    let range = column.max(indent)..text.len();
    Some((text, range))
}

/// One line of a file. An instruction is numbered by its word offset.
struct Excerpt {
    file: String,
    number: u32,
    text: String,
}

struct Excerpts(Vec<Excerpt>);

impl<'a> Files<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[id].file)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, id: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].number as usize)
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, files::Error> {
        match line {
            0 => Ok(0..self.0[id].text.len()),
            given => Err(files::Error::LineTooLarge { given, max: 0 }),
        }
    }
}
