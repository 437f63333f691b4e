//! Lays a diagnostic out with `codespan-reporting`.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as report, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term;
use spvx_ir::{Binary, DebugInfo, Disassembler, SourceLocation};

use crate::diagnostic::MapPosition;
use crate::text::{printable, printable_character};
use crate::{Diagnostic, Severity};

/// The most characters that are shown of a source line, since a minified shader is one long line.
const MAX_LINE_CHARACTERS: usize = 200;

/// The full report of a diagnostic. `file_name` gives the name of each stage's module.
pub(crate) fn render(diagnostic: &Diagnostic, file_name: &dyn Fn(usize) -> String) -> String {
    let severity = match diagnostic.severity() {
        Severity::Error => report::Severity::Error,
        Severity::Warning => report::Severity::Warning,
        Severity::Note => report::Severity::Note,
    };
    let report = report::Diagnostic::new(severity).with_code(diagnostic.code()).with_message(diagnostic.message());
    let mut page = Page { report, excerpts: Vec::new() };
    diagnostic.map_positions.iter().for_each(|position| page.map_line(position));
    match diagnostic.word_offset() {
        Some(offset) => page.instruction(offset, diagnostic.binary.as_deref(), file_name(diagnostic.stage)),
        None if page.excerpts.is_empty() => page.report.notes.push(format!("in {}", file_name(diagnostic.stage))),
        None => {}
    }
    for (offset, stage, binary) in &diagnostic.related {
        page.instruction(*offset, Some(binary), file_name(*stage));
    }
    page.report.notes.extend(diagnostic.help().map(|help| format!("help: {help}")));

    match term::emit_into_string(&term::Config::default(), &Excerpts(page.excerpts), &page.report) {
        Ok(text) => format!("{}\n", text.trim_end()),
        Err(_) => format!("{diagnostic}\n"),
    }
}

struct Page {
    report: report::Diagnostic<usize>,
    excerpts: Vec<Excerpt>,
}

impl Page {
    fn add(&mut self, style: LabelStyle, range: Range<usize>, message: &str, excerpt: Excerpt) {
        self.report.labels.push(Label::new(style, self.excerpts.len(), range).with_message(message));
        self.excerpts.push(excerpt);
    }

    fn instruction(&mut self, offset: u32, binary: Option<&Binary>, file: String) {
        match binary.and_then(|binary| Disassembler::new(binary).instruction(offset)).map(|text| printable(&text)) {
            Some(text) => {
                let (range, excerpt) = (0..text.len(), Excerpt { file, number: offset as usize, column: None, text });
                self.add(LabelStyle::Primary, range, &format!("at word {offset}"), excerpt);
            }
            None => self.report.notes.push(format!("in {file}, at word {offset}")),
        }
        let debug_info = binary.map(DebugInfo::read);
        let Some(location) = debug_info.as_ref().and_then(|info| info.location(offset)) else { return };
        let file = printable(location.file);
        if let Some((text, range)) = source_line(&location) {
            let excerpt = Excerpt { file, number: location.line as usize, column: None, text };
            self.add(LabelStyle::Secondary, range, "compiled from this", excerpt);
        } else {
            self.report.notes.push(format!("compiled from {file}:{}", location.line));
        }
    }

    fn map_line(&mut self, position: &MapPosition) {
        let (source, (number, column)) = (position.file.source(), position.line_and_column());
        let (before, rest) = source.split_at(source.floor_char_boundary(position.span.start));
        let (before, rest) = (before.rsplit('\n').next().unwrap_or(""), rest.lines().next().unwrap_or(""));
        let before =
            printable(&before[before.ceil_char_boundary(before.len().saturating_sub(MAX_LINE_CHARACTERS / 2))..]);
        let rest = &rest[..rest.floor_char_boundary(MAX_LINE_CHARACTERS / 2)];
        let marked = printable(&rest[..rest.floor_char_boundary(position.span.len())]);
        let (range, text) = (before.len()..before.len() + marked.len(), before + &printable(rest));
        let excerpt = Excerpt { file: printable(position.file.name()), number, column: Some(column), text };
        self.add(LabelStyle::Primary, range, "", excerpt);
    }
}

/// The line that `location` names, and the part of it to underline.
fn source_line(location: &SourceLocation<'_>) -> Option<(String, Range<usize>)> {
    let mut source = location.text?;
    // For SPIR-V 1.0, glslang puts its options before the source, and its line numbers do not count them.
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

/// One line of a file, or one instruction, whose line number is then its word offset.
struct Excerpt {
    file: String,
    number: usize,
    /// Where the marked part starts, if `text` may be only a piece of the line.
    column: Option<usize>,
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
        Ok(self.0[id].number)
    }

    fn column_number(&'a self, id: usize, _: usize, byte: usize) -> Result<usize, files::Error> {
        let Excerpt { column, text, .. } = &self.0[id];
        Ok(column.unwrap_or_else(|| files::column_index(text, 0..text.len(), byte) + 1))
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, files::Error> {
        match line {
            0 => Ok(0..self.0[id].text.len()),
            given => Err(files::Error::LineTooLarge { given, max: 0 }),
        }
    }
}
