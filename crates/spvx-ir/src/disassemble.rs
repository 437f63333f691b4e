//! One instruction as SPIR-V assembly, driven by the grammar tables. It accepts damaged instructions.

use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rustc_hash::FxHashMap;

use crate::{Binary, RawInstruction};

/// Longer strings and operand lists are cut, since this is for messages.
const MAX_CHARACTERS: usize = 60;
const MAX_OPERANDS: usize = 24;

pub struct Disassembler<'a> {
    binary: &'a Binary,
    names: FxHashMap<u32, String>,
    glsl_set: Option<u32>,
}

impl<'a> Disassembler<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        let mut this = Self { binary, names: FxHashMap::default(), glsl_set: None };
        for raw in binary.instructions().flatten() {
            if let Some((id, name)) = this.note(raw) {
                this.names.entry(id).or_insert(name);
            }
        }
        this
    }

    /// The friendly name that `raw` gives an id.
    fn note(&mut self, raw: RawInstruction<'_>) -> Option<(u32, String)> {
        let name = match (raw.op()?, raw.operands) {
            (spirv::Op::ExtInstImport, &[id, ..]) if raw.text(1)? == "GLSL.std.450" => {
                self.glsl_set = Some(id);
                "glsl".into()
            }
            (spirv::Op::Name, _) => {
                let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
                raw.text(1).filter(|name| !name.is_empty())?.chars().take(MAX_CHARACTERS).map(plain).collect()
            }
            (spirv::Op::TypeVoid, _) => "void".into(),
            (spirv::Op::TypeBool, _) => "bool".into(),
            (spirv::Op::TypeInt, [_, bits, 0]) => format!("u{bits}"),
            (spirv::Op::TypeInt, [_, bits, _]) => format!("i{bits}"),
            (spirv::Op::TypeFloat, [_, bits]) => format!("f{bits}"),
            (spirv::Op::TypeVector | spirv::Op::TypeMatrix, [_, part, count]) => {
                format!("{}x{count}", self.names.get(part).filter(|name| name.len() < MAX_CHARACTERS)?)
            }
            _ => return None,
        };
        Some((*raw.operands.first()?, name))
    }

    fn id(&self, id: u32) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    /// The instruction that starts at `offset`, if a whole one does.
    pub fn instruction(&self, offset: u32) -> Option<String> {
        let raw =
            self.binary.instructions().flatten().find(|raw| raw.offset >= offset).filter(|raw| raw.offset == offset)?;
        let grammar = INSTRUCTION_TABLE.lookup_opcode(raw.opcode.into());
        let mut parts = vec![grammar.map_or_else(|| format!("Op#{}", raw.opcode), |row| format!("Op{}", row.opname))];
        let mut kinds = grammar.into_iter().flat_map(|row| row.operands).flat_map(|operand| {
            let repeats = if operand.quantifier == OperandQuantifier::ZeroOrMore { usize::MAX } else { 1 };
            std::iter::repeat_n(operand.kind, repeats)
        });
        let (mut index, mut ids_follow) = (0, false);
        while let Some(&word) = raw.operands.get(index) {
            if index >= MAX_OPERANDS {
                parts.push("...".into());
                break;
            }
            let kind =
                kinds.next().unwrap_or(if ids_follow { OperandKind::IdRef } else { OperandKind::LiteralInteger });
            ids_follow |= kind == OperandKind::ImageOperands;
            index += 1;
            if kind == OperandKind::IdResult {
                parts.insert(0, format!("{} =", self.id(word)));
            } else if kind == OperandKind::LiteralString
                && let Ok((text, next)) = raw.string(index - 1, &mut Vec::new())
            {
                parts.push(format!("{:?}", text.chars().take(MAX_CHARACTERS).collect::<String>()));
                index = next;
            } else {
                parts.push(self.operand(raw, kind, word).unwrap_or_else(|| word.to_string()));
            }
        }
        Some(parts.join(" "))
    }

    fn operand(&self, raw: RawInstruction<'_>, kind: OperandKind, word: u32) -> Option<String> {
        macro_rules! spell {
            ($($kind:ident)*) => {
                match kind {
                    $(OperandKind::$kind => return spirv::$kind::from_u32(word).map(|value| format!("{value:?}")),)*
                    _ => {}
                }
            };
        }
        spell!(ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim ImageFormat Decoration);
        spell!(BuiltIn GroupOperation Capability);
        match kind {
            OperandKind::IdResultType
            | OperandKind::IdRef
            | OperandKind::IdScope
            | OperandKind::IdMemorySemantics
            | OperandKind::PairIdRefIdRef => Some(self.id(word)),
            OperandKind::ImageOperands => spirv::ImageOperands::from_bits(word).map(|mask| {
                let names: Vec<_> = mask.iter_names().map(|(name, _)| name).collect();
                if names.is_empty() { "None".into() } else { names.join("|") }
            }),
            OperandKind::LiteralExtInstInteger if raw.word(2).ok() == self.glsl_set => {
                GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(word).map(|row| row.opname.into())
            }
            _ => None,
        }
    }
}
