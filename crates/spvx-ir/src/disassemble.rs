//! SPIR-V assembly with friendly names, driven by the grammar tables. It accepts damaged instructions.
//!
//! The text has no control characters: names are reduced to ASCII words, and strings are escaped.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::{Binary, Definitions, Operand, OperandKind, RawInstruction, Scalar};

/// Longer names are cut to this length. In messages, so are strings, and operand lists are cut to `MAX_OPERANDS`.
const MAX_CHARACTERS: usize = 60;
const MAX_OPERANDS: usize = 24;

pub struct Disassembler<'a> {
    definitions: Definitions<'a>,
    /// The friendly name of each id that has one. No two are the same.
    names: FxHashMap<u32, String>,
}

impl<'a> Disassembler<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        let mut this = Self { definitions: Definitions::new(binary), names: FxHashMap::default() };
        let mut taken = FxHashSet::default();
        for raw in binary.instructions().flatten() {
            let Some((id, name)) = this.suggestion(raw).filter(|(id, _)| !this.names.contains_key(id)) else {
                continue;
            };
            let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
            let mut name: String = name.chars().take(MAX_CHARACTERS).map(plain).collect();
            if name.starts_with(|c: char| c.is_ascii_digit()) {
                name.insert(0, '_');
            }
            while !taken.insert(name.clone()) {
                name += &format!("_{id}");
            }
            this.names.insert(id, name);
        }
        this
    }

    /// The name that `raw` suggests for an id.
    fn suggestion(&self, raw: RawInstruction<'a>) -> Option<(u32, String)> {
        let name = |id: &u32| self.names.get(id).filter(|name| name.len() < MAX_CHARACTERS);
        let suggestion = match (raw.op()?, raw.operands) {
            (Op::Name, &[id, ..]) => return Some((id, raw.text(1).filter(|name| !name.is_empty())?)),
            (Op::ExtInstImport, _) if raw.text(1)? == "GLSL.std.450" => "glsl".into(),
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, [_, bits, 0]) => format!("u{bits}"),
            (Op::TypeInt, [_, bits, _]) => format!("i{bits}"),
            (Op::TypeFloat, [_, bits]) => format!("f{bits}"),
            (Op::TypeVector | Op::TypeMatrix, [_, part, count]) => format!("{}x{count}", name(part)?),
            (Op::TypePointer, &[_, class, ref pointee]) => {
                format!("ptr_{:?}_{}", spirv::StorageClass::from_u32(class)?, name(pointee)?)
            }
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, [ty, _, words @ ..]) => {
                format!("{}_{}", name(ty)?, self.number(raw, words).replace('-', "n"))
            }
            _ => return None,
        };
        Some((raw.result()?, suggestion))
    }

    /// `%name`, or else `%number`.
    pub fn id(&self, id: u32) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    /// The instruction that starts at `offset`, if a whole one does, short enough for a message.
    pub fn instruction(&self, offset: u32) -> Option<String> {
        let raw = self.definitions.binary().instructions().flatten().find(|raw| raw.offset >= offset)?;
        (raw.offset == offset).then(|| self.spell(raw, MAX_OPERANDS, MAX_CHARACTERS))
    }

    /// All of an instruction, on one line.
    pub fn line(&self, raw: RawInstruction<'a>) -> String {
        self.spell(raw, usize::MAX, usize::MAX)
    }

    fn spell(&self, raw: RawInstruction<'a>, most_operands: usize, most_characters: usize) -> String {
        let mut text = raw.result().map(|id| format!("{} = ", self.id(id))).unwrap_or_default();
        text += &raw.name().map_or_else(|| format!("Op#{}", raw.opcode), |name| format!("Op{name}"));
        let operands = self.definitions.operands(raw).filter(|operand| operand.kind != OperandKind::IdResult);
        for (position, operand) in operands.enumerate() {
            text.push(' ');
            if position == most_operands {
                return text + "...";
            }
            text += &self.operand(raw, operand, most_characters).unwrap_or_else(|| numbers(operand.words));
        }
        text
    }

    fn operand(&self, raw: RawInstruction<'a>, operand: Operand<'_>, most_characters: usize) -> Option<String> {
        match operand.kind {
            _ if let Some(id) = operand.id() => Some(self.id(id)),
            OperandKind::LiteralString => {
                Some(format!("{:?}", raw.text(operand.index)?.chars().take(most_characters).collect::<String>()))
            }
            OperandKind::LiteralContextDependentNumber => Some(self.number(raw, operand.words)),
            OperandKind::LiteralExtInstInteger => {
                self.definitions.extended_instruction(raw).map(|row| row.opname.into())
            }
            _ => operand.enumerant(),
        }
    }

    /// Spells a literal of a constant or of a switch, as a number of the constant's or the selector's type.
    fn number(&self, raw: RawInstruction<'a>, words: &[u32]) -> String {
        let bits = match *words {
            [word] => word.into(),
            [low, high] => u64::from(high) << 32 | u64::from(low),
            _ => return numbers(words),
        };
        let first = raw.operands[0];
        let ty = if raw.is(Op::Switch) { self.definitions.type_of(first) } else { self.definitions.get(first) };
        match ty.map(|ty| (ty.op(), ty.operands)) {
            Some((Some(Op::TypeInt), &[_, width, 1])) => Scalar::int(width, true).sign_extend(bits).to_string(),
            Some((Some(Op::TypeFloat), [_, 16])) => format!("{:?}", Scalar::F16.float_value(bits) as f32),
            Some((Some(Op::TypeFloat), [_, 32])) => format!("{:?}", f32::from_bits(bits as u32)),
            Some((Some(Op::TypeFloat), [_, 64])) => format!("{:?}", f64::from_bits(bits)),
            _ => bits.to_string(),
        }
    }
}

fn numbers(words: &[u32]) -> String {
    words.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}
