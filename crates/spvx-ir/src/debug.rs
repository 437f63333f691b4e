//! Source files and lines, from `OpSource` and `OpLine` or from `DebugSource` and `DebugLine`.
//!
//! They are read from the words when someone asks, so a translation that needs none pays nothing, and a module that
//! fails to decode still has them.

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use crate::{Binary, RawInstruction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLocation<'a> {
    pub file: &'a str,
    /// The whole file, if the module carries it.
    pub text: Option<&'a str>,
    pub line: u32,
    /// The column, or 0 if it is unknown.
    pub column: u32,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    /// The id of the file's name.
    file: u32,
    line: u32,
    column: u32,
}

#[derive(Debug, Default)]
pub struct DebugInfo {
    strings: FxHashMap<u32, String>,
    texts: FxHashMap<u32, String>,
    /// Each word offset at which the source line changes, with the new line if there is one. Sorted by offset.
    lines: Vec<(u32, Option<Line>)>,
}

/// The `DebugInfo` being built, and the tables that are needed only to build it.
#[derive(Default)]
struct Reader {
    info: DebugInfo,
    debug_set: Option<u32>,
    constants: FxHashMap<u32, u32>,
    /// For the id of each `DebugSource`, the id of its file's name.
    sources: FxHashMap<u32, u32>,
    last_file: u32,
}

impl DebugInfo {
    pub fn read(binary: &Binary) -> Self {
        let mut reader = Reader::default();
        for raw in binary.instructions().flatten() {
            reader.instruction(raw);
        }
        reader.info
    }

    /// Where the instruction at `offset` came from.
    pub fn location(&self, offset: u32) -> Option<SourceLocation<'_>> {
        let count = self.lines.partition_point(|&(start, _)| start <= offset);
        let Line { file, line, column } = self.lines[..count].last()?.1?;
        let text = self.texts.get(&file).map(String::as_str);
        Some(SourceLocation { file: self.strings.get(&file)?, text, line, column })
    }
}

impl Reader {
    fn instruction(&mut self, raw: RawInstruction<'_>) -> Option<()> {
        match (raw.op()?, raw.operands) {
            (Op::String, &[id, ..]) => drop(self.info.strings.insert(id, raw.text(1)?)),
            (Op::Source, &[_, _, file, ..]) => {
                self.last_file = file;
                self.append(&raw.text(3)?);
            }
            (Op::SourceContinued, _) => self.append(&raw.text(0)?),
            (Op::ExtInstImport, &[id, ..]) if raw.text(1)? == "NonSemantic.Shader.DebugInfo.100" => {
                self.debug_set = Some(id);
            }
            (Op::Constant, &[_, id, value]) => drop(self.constants.insert(id, value)),
            (Op::Line, &[file, line, column]) => self.info.lines.push((raw.offset, Some(Line { file, line, column }))),
            (Op::NoLine | Op::Label | Op::FunctionEnd, _) => self.info.lines.push((raw.offset, None)),
            (Op::ExtInst, &[_, id, set, number, ref operands @ ..]) if self.debug_set == Some(set) => {
                self.debug_instruction(raw.offset, id, DebugOp::from_u32(number)?, operands);
            }
            _ => {}
        }
        Some(())
    }

    fn debug_instruction(&mut self, offset: u32, id: u32, op: DebugOp, operands: &[u32]) -> Option<()> {
        match (op, operands) {
            (DebugOp::DebugSource, &[file, ref text @ ..]) => {
                self.sources.insert(id, file);
                self.last_file = file;
                let text = self.info.strings.get(text.first()?)?.clone();
                self.info.texts.insert(file, text);
            }
            (DebugOp::DebugSourceContinued, [text]) => {
                let text = self.info.strings.remove(text)?;
                self.append(&text);
            }
            (DebugOp::DebugLine, [source, line, _, column, _]) => {
                let (line, column) = (*self.constants.get(line)?, *self.constants.get(column)?);
                self.info.lines.push((offset, Some(Line { file: *self.sources.get(source)?, line, column })));
            }
            (DebugOp::DebugNoLine, _) => self.info.lines.push((offset, None)),
            _ => {}
        }
        Some(())
    }

    fn append(&mut self, text: &str) {
        self.info.texts.entry(self.last_file).or_default().push_str(text);
    }
}
