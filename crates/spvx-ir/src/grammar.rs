//! What the grammar says of an instruction's words, whether or not spvx can translate it. It accepts damaged ones.

use std::sync::LazyLock;

use rspirv::binary::Disassemble;
use rspirv::dr;
pub use rspirv::grammar::OperandKind;
use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, LogicalOperand, OperandQuantifier};
use smallvec::SmallVec;

use crate::{Binary, RawInstruction};

fn row(opcode: u32) -> Option<&'static Instruction<'static>> {
    // The table's own look-up is a linear search.
    static ROWS: LazyLock<Vec<Option<&Instruction<'_>>>> = LazyLock::new(|| {
        let mut rows = Vec::new();
        for row in INSTRUCTION_TABLE.iter() {
            rows.resize(rows.len().max(row.opcode as usize + 1), None);
            rows[row.opcode as usize] = Some(row);
        }
        rows
    });
    *ROWS.get(opcode as usize)?
}

impl<'a> RawInstruction<'a> {
    /// The instruction's name without `Op`, or `None` if it is newer than the grammar.
    pub fn name(&self) -> Option<&'static str> {
        row(self.opcode.into()).map(|row| row.opname)
    }

    /// The operands other than the result and its type. For an extended instruction, they start after its number.
    pub fn own_operands(&self) -> impl Iterator<Item = Operand<'a>> + use<'a> {
        let named = if self.is(spirv::Op::ExtInst) { 2 } else { 0 };
        let is_own = |operand: &Operand<'_>| !matches!(operand.kind, OperandKind::IdResult | OperandKind::IdResultType);
        Operands::new(*self).filter(is_own).skip(named)
    }

    pub fn result(&self) -> Option<u32> {
        self.leading(OperandKind::IdResult)
    }

    pub fn result_type(&self) -> Option<u32> {
        self.leading(OperandKind::IdResultType)
    }

    fn leading(&self, kind: OperandKind) -> Option<u32> {
        let position = row(self.opcode.into())?.operands.iter().take(2).position(|operand| operand.kind == kind)?;
        self.operands.get(position).copied()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub kind: OperandKind,
    /// Where the operand starts among the instruction's operand words.
    pub index: usize,
    /// The operand's words, of which there is at least one.
    pub words: &'a [u32],
}

impl Operand<'_> {
    /// The id that the operand refers to. A result id is a definition, so it gives `None`.
    pub fn id(&self) -> Option<u32> {
        use OperandKind::*;
        matches!(self.kind, IdRef | IdResultType | IdScope | IdMemorySemantics).then_some(self.words[0])
    }

    /// The name of an enumerant, or of the bits of a mask.
    pub fn enumerant(&self) -> Option<String> {
        if self.kind == OperandKind::LiteralSpecConstantOpInteger {
            return row(self.words[0]).map(|row| row.opname.into());
        }
        enumerant_name(self.kind, self.words[0])
    }
}

/// An instruction's operands in order. Words that the grammar does not explain are literal integers.
pub struct Operands<'a> {
    words: &'a [u32],
    index: usize,
    expected: &'static [LogicalOperand],
    /// The kinds of the operands that an enumerant or the first half of a pair calls for, with the next one last.
    announced: SmallVec<[OperandKind; 4]>,
    /// How many words each literal of an `OpSwitch` has.
    pub(crate) case_words: usize,
    /// The operands of an extended instruction, where they are not all ids.
    pub(crate) extended: Option<&'static [LogicalOperand]>,
}

impl<'a> Operands<'a> {
    pub(crate) fn new(raw: RawInstruction<'a>) -> Self {
        let expected = row(raw.opcode.into()).map_or(&[][..], |row| row.operands);
        Self { words: raw.operands, index: 0, expected, announced: SmallVec::new(), case_words: 1, extended: None }
    }

    fn next_kind(&mut self) -> Option<OperandKind> {
        self.announced.pop().or_else(|| {
            let (first, rest) = self.expected.split_first()?;
            if first.quantifier != OperandQuantifier::ZeroOrMore {
                self.expected = rest;
            }
            Some(first.kind)
        })
    }
}

impl<'a> Iterator for Operands<'a> {
    type Item = Operand<'a>;

    fn next(&mut self) -> Option<Operand<'a>> {
        use OperandKind::*;
        let (index, rest) = (self.index, &self.words[self.index..]);
        let word = *rest.first()?;
        let (mut kind, mut length) = (self.next_kind().unwrap_or(LiteralInteger), 1);
        match kind {
            IdRef | IdResult | IdResultType | LiteralInteger => {}
            PairIdRefIdRef => kind = IdRef,
            PairIdRefLiteralInteger => {
                kind = IdRef;
                self.announced.push(LiteralInteger);
            }
            PairLiteralIntegerIdRef => {
                (kind, length) = (LiteralContextDependentNumber, self.case_words.min(rest.len()));
                self.announced.push(IdRef);
            }
            LiteralContextDependentNumber => length = rest.len(),
            LiteralString => {
                length = rest.iter().position(|word| word.to_le_bytes().contains(&0)).map_or(rest.len(), |at| at + 1);
            }
            LiteralSpecConstantOpInteger => {
                self.expected = row(word).and_then(|row| row.operands.get(2..)).unwrap_or_default();
            }
            LiteralExtInstInteger => self.expected = self.extended.unwrap_or(self.expected),
            _ => self.announced.extend(parameters(kind, word).into_iter().rev()),
        }
        self.index += length;
        Some(Operand { kind, index, words: &rest[..length] })
    }
}

impl Binary {
    /// The extensions that the module declares.
    pub fn extensions(&self) -> impl Iterator<Item = String> {
        let start = self.instructions().flatten().skip_while(|raw| raw.is(spirv::Op::Capability));
        start.take_while(|raw| raw.is(spirv::Op::Extension)).filter_map(|raw| raw.text(0))
    }

    /// `what`, followed by the extension that the instruction at `offset` belongs to, if it belongs to one.
    #[cold]
    pub fn with_extension_at(&self, what: &str, offset: u32) -> String {
        let Some(row) = self.instruction(offset).ok().and_then(|raw| row(raw.opcode.into())) else {
            return what.into();
        };
        self.with_extension(what, row.extensions, row.capabilities)
    }

    /// `what`, followed by the name of an enumerant and by the extension that it belongs to.
    #[cold]
    pub fn with_enumerant(&self, what: &str, kind: OperandKind, word: u32) -> String {
        let Some((found, name)) = enumerant(kind, word).zip(enumerant_name(kind, word)) else {
            return format!("{what} {word}");
        };
        let named = format!("{what} {name}");
        self.with_extension(&named, &found.required_extensions(), &found.required_capabilities())
    }

    fn with_extension(&self, what: &str, extensions: &[&'static str], capabilities: &[spirv::Capability]) -> String {
        let implied = capabilities.iter().flat_map(|&own| dr::Operand::Capability(own).required_extensions());
        let candidates: Vec<_> = extensions.iter().copied().chain(implied).collect();
        let declared = self.extensions().find_map(|own| candidates.iter().find(|&&name| name == own));
        declared.or(candidates.first()).map_or(what.into(), |name| format!("{what}, of {name}"))
    }
}

/// The operands that follow an enumerant or a mask.
pub fn parameters(kind: OperandKind, word: u32) -> Vec<OperandKind> {
    let of = |word| enumerant(kind, word).into_iter().flat_map(|found| found.additional_operands());
    if is_mask(kind) {
        (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0).flat_map(of).map(|found| found.kind).collect()
    } else {
        of(word).map(|found| found.kind).collect()
    }
}

macro_rules! enumerants {
    (values: $($value:ident)*; masks: $($mask:ident)*; masks shown as numbers: $($plain:ident)*;) => {
        fn enumerant(kind: OperandKind, word: u32) -> Option<dr::Operand> {
            match kind {
                $(OperandKind::$value => spirv::$value::from_u32(word).map(dr::Operand::$value),)*
                $(OperandKind::$mask => spirv::$mask::from_bits(word).map(dr::Operand::$mask),)*
                $(OperandKind::$plain => spirv::$plain::from_bits(word).map(dr::Operand::$plain),)*
                _ => None,
            }
        }

        /// Disassembling a `dr::Operand` would link the names of every other kind too, opcodes included.
        fn enumerant_name(kind: OperandKind, word: u32) -> Option<String> {
            let name = match kind {
                $(OperandKind::$value => format!("{:?}", spirv::$value::from_u32(word)?),)*
                $(OperandKind::$mask => spirv::$mask::from_bits(word)?.disassemble(),)*
                _ => return None,
            };
            // `2D` is no name in Rust, so each dimension has a prefix there.
            Some(if kind == OperandKind::Dim { name["Dim".len()..].into() } else { name })
        }

        fn is_mask(kind: OperandKind) -> bool {
            matches!(kind, $(OperandKind::$mask)|* | $(OperandKind::$plain)|*)
        }

        /// The number of the enumerant that has this name.
        pub fn parse_enumerant(kind: OperandKind, name: &str) -> Option<u32> {
            match kind {
                $(OperandKind::$value => name.parse::<spirv::$value>().ok().map(|found| found as u32),)*
                _ => None,
            }
        }
    };
}

enumerants! {
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim ImageFormat
        FPRoundingMode LinkageType AccessQualifier FunctionParameterAttribute Decoration BuiltIn GroupOperation
        Capability PackedVectorFormat FPEncoding;
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess;
    masks shown as numbers: TensorOperands TensorAddressingOperands;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enumerants_have_the_names_that_rspirv_gives_them() {
        use OperandKind::*;
        for kind in [Dim, BuiltIn, Decoration, Capability, ImageOperands, LoopControl, TensorOperands] {
            for word in 0..7000 {
                // rspirv spells the rarer masks only in Rust's debug form, which has parentheses.
                let expected =
                    enumerant(kind, word).map(|found| found.disassemble()).filter(|name| !name.contains('('));
                assert_eq!(enumerant_name(kind, word), expected);
            }
        }
    }
}
