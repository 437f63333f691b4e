//! Changes to the words of a module. Whatever a patch does not name is copied as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Binary, Error, RawInstruction, Result};

pub struct Patch<'a> {
    binary: &'a Binary,
    bound: u32,
    splices: BTreeMap<u32, Splice>,
}

/// What happens at one word offset of the original.
#[derive(Default)]
struct Splice {
    inserted: Vec<u32>,
    replacement: Vec<u32>,
    /// The word offset at which the replaced words end, or 0 if none are replaced.
    end: u32,
}

impl<'a> Patch<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        Self { binary, bound: binary.bound(), splices: BTreeMap::new() }
    }

    pub fn new_id(&mut self) -> Result<u32> {
        self.bound = self.bound.checked_add(1).ok_or_else(|| Error::limit(3, "the module has no id to spare"))?;
        Ok(self.bound - 1)
    }

    /// Puts an instruction before the one at `offset`, and after any that were put there earlier.
    pub fn insert(&mut self, offset: u32, op: spirv::Op, operands: &[u32]) -> Result<()> {
        self.splices.entry(offset).or_default().inserted.extend(encode(offset, op, operands)?);
        Ok(())
    }

    /// Replaces one instruction. If it is replaced several times, the last replacement holds.
    pub fn replace(&mut self, raw: RawInstruction<'_>, op: spirv::Op, operands: &[u32]) -> Result<()> {
        self.splice(raw.offset..raw.end(), encode(raw.offset, op, operands)?);
        Ok(())
    }

    pub fn remove(&mut self, raw: RawInstruction<'_>) {
        self.splice(raw.offset..raw.end(), Vec::new());
    }

    /// Replaces whole instructions, none of which has another change.
    pub fn splice(&mut self, range: Range<u32>, words: Vec<u32>) {
        let splice = self.splices.entry(range.start).or_default();
        (splice.replacement, splice.end) = (words, range.end);
    }

    /// The changed module, if anything has changed.
    pub fn finish(self) -> Result<Option<Binary>> {
        if self.splices.is_empty() {
            return Ok(None);
        }
        let original = self.binary.words();
        let (mut words, mut copied) = (Vec::with_capacity(original.len()), 0);
        for (offset, Splice { inserted, replacement, end }) in self.splices {
            words.extend(&original[copied..offset as usize]);
            words.extend(inserted.into_iter().chain(replacement));
            copied = offset.max(end) as usize;
        }
        words.extend(&original[copied..]);
        words[3] = self.bound;
        self.binary.with_words(words).map(Some)
    }
}

fn encode(offset: u32, op: spirv::Op, operands: &[u32]) -> Result<Vec<u32>> {
    let count = u16::try_from(operands.len() + 1)
        .map_err(|_| Error::limit(offset, "the instruction would be longer than 65,535 words"))?;
    Ok([&[u32::from(count) << 16 | op as u32], operands].concat())
}

/// The words of a literal string.
pub fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
