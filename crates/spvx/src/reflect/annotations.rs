//! Decorations and execution modes, which are both a name with operands.

use std::fmt;

use spvx_ir::{OperandKind, RawInstruction};

use super::data::data;
use super::source::{Source, Subject};

/// An operand of an [`Annotation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
#[non_exhaustive]
pub enum Operand {
    /// A literal number.
    Number(u32),
    /// A string, or the name of an enumerant such as `Position`.
    Text(String),
    /// A reference to something else in the module.
    Id {
        /// Its result id.
        id: u32,
    },
}

impl From<u32> for Operand {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Operand {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Id { id } => write!(f, "%{id}"),
        }
    }
}

data! {
    /// A decoration or an execution mode.
    pub struct Annotation {
        /// Such as `Binding` or `EarlyFragmentTests`.
        name: String => &str,
        /// What follows the name.
        operands: Vec<Operand> => &[Operand],
        /// Where its first operand is, in words from the start of the module: writing that word changes a set, a
        /// binding or a location. The targets of a decoration group share the word.
        word_offset: Option<u32>,
    }
}

pub(super) fn find<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| annotation.name == name)
}

/// The first operand of an annotation, as text.
pub(super) fn text(annotations: &[Annotation], name: &str) -> Option<String> {
    find(annotations, name)?.operands.first().map(Operand::to_string)
}

impl<'a> Source<'a> {
    /// The operands of `raw`, from the operand word at `start` on.
    pub(super) fn operands(&self, raw: RawInstruction<'a>, start: usize) -> impl Iterator<Item = Operand> + use<'a> {
        self.definitions.operands(raw).filter(move |operand| operand.index >= start).map(move |operand| {
            let text =
                if operand.kind == OperandKind::LiteralString { raw.text(operand.index) } else { operand.enumerant() };
            let other = || operand.id().map_or(Operand::Number(operand.words[0]), |id| Operand::Id { id });
            text.map_or_else(other, Operand::Text)
        })
    }

    pub(super) fn annotation(&self, raw: RawInstruction<'a>) -> Option<Annotation> {
        let index = self.enumerant_index(raw)?;
        let mut operands = self.operands(raw, index);
        let word_offset = Some(raw.offset + index as u32 + 2).filter(|&offset| offset < raw.end());
        Some(Annotation { name: operands.next()?.to_string(), operands: operands.collect(), word_offset })
    }

    pub(super) fn annotations(&self, subject: Subject) -> Vec<Annotation> {
        self.decorations(subject).iter().filter_map(|&raw| self.annotation(raw)).collect()
    }
}
