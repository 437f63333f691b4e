//! SPIR-V text to words, by the grammar tables. It checks nothing, so that tests can write invalid modules.
//!
//! The text is that of `spirv-as`, except that every number is one word: a float has a point, a 64-bit literal is two
//! numbers, and masks and extended instructions are numbers too.

use std::collections::HashMap;
use std::sync::Arc;

use rspirv::binary::Assemble;
use rspirv::dr::{ModuleHeader, Operand};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use spvx_ir::{Binary, Module};

use crate::structured::marker;
use crate::syntax::{Statement, parse};

pub struct Assembly {
    pub words: Vec<u32>,
    ids: HashMap<String, u32>,
    offsets: HashMap<String, u32>,
    /// The word offset of each statement.
    pub(crate) starts: Vec<u32>,
}

impl Assembly {
    pub fn new(text: &str) -> Self {
        let words = ModuleHeader::new(0).assemble();
        let mut this = Self { words, ids: HashMap::new(), offsets: HashMap::new(), starts: Vec::new() };
        for statement in parse(text) {
            this.statement(&statement);
        }
        this.words[3] = this.ids.len() as u32 + 1;
        this
    }

    /// In place of the latest.
    pub fn with_minor_version(mut self, minor: u32) -> Self {
        self.words[1] = 1 << 16 | minor << 8;
        self
    }

    /// The number that `%name` was given.
    pub fn id(&self, name: &str) -> u32 {
        *self.ids.get(name).unwrap_or_else(|| panic!("there is no id {name}"))
    }

    /// The word offset of the last statement called `%name`.
    pub fn offset(&self, name: &str) -> u32 {
        *self.offsets.get(name).unwrap_or_else(|| panic!("there is no statement {name}"))
    }

    /// In little-endian order.
    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    pub fn decode(&self) -> spvx_ir::Result<Module> {
        Module::decode(&Arc::new(Binary::from_bytes(&self.bytes(), spvx_ir::Limits::DEFAULT)?))
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        let start = self.words.len();
        self.starts.push(start as u32);
        self.offsets.extend(statement.name.map(|name| (name.into(), start as u32)));
        if marker(statement.word).is_some() {
            // It only needs an offset of its own.
            return self.words.push(1 << 16 | spirv::Op::Nop as u32);
        }
        let row = INSTRUCTION_TABLE.iter().find(|row| row.opname == &statement.word[2..]);
        let row = row.unwrap_or_else(|| panic!("there is no instruction {}", statement.word));
        let mut tokens = statement.operands.clone();
        if let Some(position) = row.operands.iter().position(|operand| operand.kind == OperandKind::IdResult) {
            tokens.insert(position, statement.name.expect("an instruction with a result has a name"));
        }
        self.words.push(row.opcode as u32);
        for (position, token) in tokens.into_iter().enumerate() {
            self.operand(token, row.operands.get(position).map(|operand| operand.kind));
        }
        self.words[start] |= ((self.words.len() - start) as u32) << 16;
    }

    fn operand(&mut self, token: &str, kind: Option<OperandKind>) {
        let word = if token.starts_with('"') {
            return Operand::LiteralString(token.trim_matches('"').into()).assemble_into(&mut self.words);
        } else if token.starts_with('%') {
            let next = self.ids.len() as u32 + 1;
            *self.ids.entry(token.into()).or_insert(next)
        } else if let Ok(integer) = token.parse::<i64>() {
            integer as u32
        } else if let Ok(float) = token.parse::<f32>() {
            float.to_bits()
        } else {
            enumerant(token, kind).unwrap_or_else(|| panic!("{token} is no {kind:?}"))
        };
        self.words.push(word);
    }
}

fn enumerant(token: &str, kind: Option<OperandKind>) -> Option<u32> {
    macro_rules! parse {
        ($($kind:ident)*) => {
            match kind {
                _ if token == "None" => Some(0),
                $(Some(OperandKind::$kind) => token.parse::<spirv::$kind>().ok().map(|found| found as u32),)*
                Some(OperandKind::Dim) => format!("Dim{token}").parse::<spirv::Dim>().ok().map(|found| found as u32),
                Some(OperandKind::LiteralSpecConstantOpInteger) => {
                    INSTRUCTION_TABLE.iter().find(|row| row.opname == token).map(|row| row.opcode as u32)
                }
                // What follows a decoration is not in the instruction's row.
                None => token.parse::<spirv::BuiltIn>().ok().map(|found| found as u32),
                _ => None,
            }
        };
    }
    parse!(Capability AddressingModel MemoryModel ExecutionModel ExecutionMode SourceLanguage StorageClass Decoration ImageFormat)
}
