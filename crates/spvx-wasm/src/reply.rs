//! Writes replies: `{"value": ...}` or `{"error": ...}`.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use spvx::{Manifest, Program, ProgramManifest, Stage};
use spvx_foreign::{Failure, Report};

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reply<T> {
    Value(T),
    Error(T),
}

#[derive(Serialize)]
struct Translation<'a> {
    source: &'a str,
    stage: Stage,
    manifest: &'a Manifest,
    diagnostics: Vec<Report>,
}

impl<'a> Translation<'a> {
    fn new(translation: &'a spvx::Translation, names: &[String]) -> Self {
        Self {
            source: translation.source(),
            stage: translation.stage(),
            manifest: translation.manifest(),
            diagnostics: translation.diagnostics().iter().map(|diagnostic| Report::new(diagnostic, names)).collect(),
        }
    }
}

pub fn translation(translation: &spvx::Translation, name: &str) -> Vec<u8> {
    value(Translation::new(translation, &[name.into()]))
}

pub fn program(program: &Program, names: &[String]) -> Vec<u8> {
    #[derive(Serialize)]
    struct Linked<'a> {
        stages: Vec<Translation<'a>>,
        manifest: &'a ProgramManifest,
        diagnostics: Vec<Report>,
    }
    value(Linked {
        stages: program.stages().iter().map(|stage| Translation::new(stage, names)).collect(),
        manifest: program.manifest(),
        diagnostics: program.diagnostics().map(|diagnostic| Report::new(diagnostic, names)).collect(),
    })
}

pub fn value(value: impl Serialize) -> Vec<u8> {
    json(&Reply::Value(value))
}

pub fn failure(failure: &Failure) -> Vec<u8> {
    json(&Reply::Error(&failure.report))
}

fn json(value: &impl Serialize) -> Vec<u8> {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), ExactIntegers);
    value.serialize(&mut serializer).expect("replies are plain data");
    serializer.into_inner()
}

/// Marks the integers that a JavaScript number would round, so that the caller makes a `bigint` of them.
struct ExactIntegers;

fn write_integer<W: ?Sized + io::Write>(writer: &mut W, sign: &str, magnitude: u64) -> io::Result<()> {
    if magnitude < 1 << f64::MANTISSA_DIGITS {
        write!(writer, "{sign}{magnitude}")
    } else {
        write!(writer, r#"{{"bigint":"{sign}{magnitude}"}}"#)
    }
}

impl Formatter for ExactIntegers {
    fn write_u64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: u64) -> io::Result<()> {
        write_integer(writer, "", value)
    }

    fn write_i64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: i64) -> io::Result<()> {
        write_integer(writer, if value < 0 { "-" } else { "" }, value.unsigned_abs())
    }
}
