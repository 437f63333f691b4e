//! Reads what a module needs from its host. It shares no code with spvx, so that the two cannot share a mistake.

mod layout;
mod modes;
mod resources;
mod varyings;

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

pub use layout::{Cell, Number};
pub use resources::{Contents, ImageType, Resource};
pub use varyings::{Distances, Interface, Location, Qualifiers};

use crate::job::Numeric;

const HEADER_WORDS: usize = 5;

/// A module's instructions, with tables for what reflection looks up.
#[derive(Default)]
pub struct Reflection {
    instructions: Vec<Instruction>,
    definitions: HashMap<Word, usize>,
    /// The first operand, or zero, by target, member and decoration.
    decorations: HashMap<(Word, Option<u32>, Decoration), u32>,
    names: HashMap<Word, String>,
}

struct Variable {
    id: Word,
    class: StorageClass,
    pointee: Word,
}

impl Reflection {
    pub fn new(words: &[u32]) -> Result<Self> {
        let mut reflection = Self::default();
        parse_words(without_constant_operations(words), &mut reflection)
            .map_err(|state| anyhow!("cannot reflect the module: {state}"))?;
        Ok(reflection)
    }

    fn with_opcode(&self, opcode: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.class.opcode == opcode)
    }

    fn definition(&self, id: Word) -> (Op, &[Operand]) {
        let instruction = &self.instructions[self.definitions[&id]];
        (instruction.class.opcode, &instruction.operands)
    }

    fn decoration(&self, id: Word, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, None, decoration)).copied()
    }

    fn member_decoration(&self, id: Word, member: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, Some(member), decoration)).copied()
    }

    fn variables(&self) -> impl Iterator<Item = Variable> {
        self.with_opcode(Op::Variable).filter_map(|variable| {
            let (_, pointer) = self.definition(variable.result_type?);
            let (class, pointee) = (pointer[0].unwrap_storage_class(), pointer[1].unwrap_id_ref());
            Some(Variable { id: variable.result_id?, class, pointee })
        })
    }

    /// The value of a constant, or the default of a specialisation constant.
    fn length(&self, id: Word) -> Result<u32> {
        match self.definition(id) {
            (Op::Constant | Op::SpecConstant, [Operand::LiteralBit32(value)]) => Ok(*value),
            _ => Err(anyhow!("the harness cannot evaluate an array length that is an operation")),
        }
    }

    fn numeric(&self, scalar: Word) -> Result<Numeric> {
        match self.definition(scalar) {
            (Op::TypeFloat, _) => Ok(Numeric::Float),
            (Op::TypeInt, [_, Operand::LiteralBit32(0)]) => Ok(Numeric::Unsigned),
            (Op::TypeInt, _) => Ok(Numeric::Signed),
            (opcode, _) => Err(anyhow!("Op{opcode:?} is no number")),
        }
    }

    /// The name of the entry point `wanted`, or of the first, and the variables that it lists.
    pub fn entry_point(&self, wanted: Option<&str>) -> Result<(&str, Vec<Word>)> {
        self.with_opcode(Op::EntryPoint)
            .map(|entry| (entry.operands[2].unwrap_literal_string(), &entry.operands[3..]))
            .find(|(name, _)| wanted.is_none_or(|wanted| wanted == *name))
            .map(|(name, listed)| (name, listed.iter().map(Operand::unwrap_id_ref).collect()))
            .context("no such entry point")
    }

    pub fn name(&self, id: Word) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }
}

/// The words of each instruction.
pub fn instructions(module: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16).max(1) as usize))
}

/// Turns each `OpSpecConstantOp` into an `OpUndef`, because rspirv cannot parse those with literal operands.
fn without_constant_operations(words: &[u32]) -> Vec<u32> {
    let mut kept = words[..HEADER_WORDS].to_vec();
    for instruction in instructions(words) {
        match *instruction {
            [first, ty, id, ..] if first & 0xffff == Op::SpecConstantOp as u32 => {
                kept.extend([3 << 16 | Op::Undef as u32, ty, id])
            }
            _ => kept.extend(instruction),
        }
    }
    kept
}

/// rspirv's own loader turns down some valid modules, such as those with `OpExecutionModeId`.
impl Consumer for Reflection {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        use Operand::{Decoration as Decorated, IdRef, LiteralBit32, LiteralString};
        let value = |operands: &[Operand]| match operands.first() {
            Some(LiteralBit32(value)) => *value,
            Some(Operand::BuiltIn(built_in)) => *built_in as u32,
            _ => 0,
        };
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Decorate, [IdRef(id), Decorated(decoration), rest @ ..]) => {
                self.decorations.insert((*id, None, *decoration), value(rest));
            }
            (Op::MemberDecorate, [IdRef(id), LiteralBit32(member), Decorated(decoration), rest @ ..]) => {
                self.decorations.insert((*id, Some(*member), *decoration), value(rest));
            }
            (Op::Name, [IdRef(id), LiteralString(name)]) => {
                self.names.insert(*id, name.clone());
            }
            _ => {}
        }
        self.definitions.extend(instruction.result_id.map(|id| (id, self.instructions.len())));
        self.instructions.push(instruction);
        ParseAction::Continue
    }
}
