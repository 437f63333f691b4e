//! The words of a module in host order, and a bounds-checked way through them.

use std::ops::Range;
use std::sync::LazyLock;

use crate::{Error, Limits, Result};

const HEADER_WORDS: usize = 5;
/// The top bit of each byte of a word.
const TOP_BITS: u32 = 0x8080_8080;

#[derive(Debug)]
pub struct Binary {
    words: Vec<u32>,
    pub limits: Limits,
    has_fast_paths: bool,
}

impl Binary {
    /// Turns the fast paths off, so that a test can compare them with the general code. Only debug builds obey this.
    pub fn without_fast_paths(self) -> Self {
        Self { has_fast_paths: false, ..self }
    }

    /// Whether the commonest instructions may skip the general code. That must never change the result.
    #[inline(always)]
    pub fn has_fast_paths(&self) -> bool {
        !cfg!(debug_assertions) || self.has_fast_paths
    }

    /// Reads a module of either byte order and checks its header.
    pub fn from_bytes(bytes: &[u8], limits: Limits) -> Result<Self> {
        let (chunks, rest) = bytes.as_chunks::<4>();
        let magic = chunks.first().map_or(0, |&first| u32::from_le_bytes(first));
        if magic != spirv::MAGIC_NUMBER && magic.swap_bytes() != spirv::MAGIC_NUMBER {
            return Err(crate::foreign::refusal(bytes));
        }
        check_size(bytes.len(), limits)?;
        let words: Vec<u32> = if magic == spirv::MAGIC_NUMBER {
            chunks.iter().map(|&word| u32::from_le_bytes(word)).collect()
        } else {
            chunks.iter().map(|&word| u32::from_be_bytes(word)).collect()
        };
        if words.len() < HEADER_WORDS {
            return Err(Error::invalid(0, "the module is truncated inside its header"));
        }
        if rest.iter().any(|&byte| byte != 0) {
            return Err(Error::invalid(words.len() as u32, "the module is truncated inside a word"));
        }
        let binary = Self { words, limits, has_fast_paths: true };
        match binary.version() {
            (1, 0..=6) => Ok(binary),
            (major, minor) => Err(Error::unsupported(1, format!("SPIR-V {major}.{minor} is not a known version"))
                .with_help("spvx reads SPIR-V 1.0 to 1.6")),
        }
    }

    /// A module made of `words`, which are a changed copy of this module's. It keeps the same limits.
    pub(crate) fn with_words(&self, words: Vec<u32>) -> Result<Self> {
        check_size(4 * words.len(), self.limits)?;
        Ok(Self { words, ..*self })
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn declares(&self, capability: spirv::Capability) -> bool {
        let mut capabilities = self.instructions().flatten().take_while(|raw| raw.is(spirv::Op::Capability));
        capabilities.any(|raw| raw.operands.first() == Some(&(capability as u32)))
    }

    pub fn version(&self) -> (u8, u8) {
        ((self.words[1] >> 16) as u8, (self.words[1] >> 8) as u8)
    }

    /// The id bound that the header claims.
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    /// The instruction that starts at `offset`.
    #[inline(always)]
    pub fn instruction(&self, offset: u32) -> Result<RawInstruction<'_>> {
        let mut words = self.words.get(offset as usize..).unwrap_or_default();
        RawInstruction::take(&mut words, offset).ok_or_else(|| self.broken_instruction(offset))
    }

    #[cold]
    pub(crate) fn broken_instruction(&self, offset: u32) -> Error {
        match self.words.get(offset as usize).map_or(0, |first| first >> 16) {
            0 => Error::invalid(offset, "an instruction has a word count of zero"),
            _ => Error::invalid(offset, "the module is truncated inside an instruction"),
        }
    }

    /// Every instruction in order, up to and including the first error. Zero padding at the end is skipped.
    pub fn instructions(&self) -> impl Iterator<Item = Result<RawInstruction<'_>>> {
        self.instructions_in(self.code())
    }

    /// The offsets that lie between the header and any zero padding.
    pub(crate) fn code(&self) -> Range<u32> {
        let end = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        HEADER_WORDS as u32..end as u32
    }

    /// The instructions that start in `range`, which has to begin at an instruction. It stops after the first error.
    pub fn instructions_in(&self, range: Range<u32>) -> impl Iterator<Item = Result<RawInstruction<'_>>> {
        let Range { start: mut at, end } = range;
        std::iter::from_fn(move || {
            let next = (at < end).then(|| self.instruction(at))?;
            at = next.as_ref().map_or(end, RawInstruction::end);
            Some(next)
        })
    }
}

fn check_size(bytes: usize, limits: Limits) -> Result<()> {
    if bytes > limits.module_size as usize {
        return Err(Limits::refusal(0, "the module has too many bytes", "module-size", limits.module_size));
    }
    Ok(())
}

#[derive(Clone, Copy, Debug)]
pub struct RawInstruction<'a> {
    pub offset: u32,
    pub opcode: u16,
    word_count: u16,
    pub operands: &'a [u32],
}

impl<'a> RawInstruction<'a> {
    /// Takes the first instruction off `words`, which start at `offset`.
    #[inline(always)]
    pub(crate) fn take(words: &mut &'a [u32], offset: u32) -> Option<Self> {
        let (&first, rest) = words.split_first()?;
        let (operands, rest) = rest.split_at_checked(((first >> 16) as usize).wrapping_sub(1))?;
        *words = rest;
        Some(Self { offset, opcode: first as u16, word_count: (first >> 16) as u16, operands })
    }
    #[inline]
    pub fn op(&self) -> Option<spirv::Op> {
        // `from_u32` tests one range after another, so the common opcodes get a table.
        static CORE: LazyLock<[Option<spirv::Op>; 512]> =
            LazyLock::new(|| std::array::from_fn(|code| spirv::Op::from_u32(code as u32)));
        CORE.get(usize::from(self.opcode)).copied().unwrap_or_else(|| spirv::Op::from_u32(self.opcode.into()))
    }

    #[inline]
    pub fn is(&self, op: spirv::Op) -> bool {
        self.opcode == op as u16
    }

    /// The word offset of the next instruction.
    #[inline]
    pub fn end(&self) -> u32 {
        self.offset + u32::from(self.word_count)
    }

    #[cold]
    pub(crate) fn too_short(&self) -> Error {
        Error::invalid(self.offset, "an instruction has too few operands")
    }

    #[inline]
    pub fn word(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| self.too_short())
    }

    /// The first `N` operands, and the rest.
    #[inline]
    pub fn split<const N: usize>(&self) -> Result<([u32; N], &'a [u32])> {
        self.operands.split_first_chunk().map(|(first, rest)| (*first, rest)).ok_or_else(|| self.too_short())
    }

    /// Appends the string at operand `index` as valid UTF-8, and gives the index of the operand after it.
    #[inline]
    pub(crate) fn append_string(&self, index: usize, text: &mut Vec<u8>) -> Result<usize> {
        let (start, mut all_bits) = (text.len(), 0);
        for (at, &word) in (index..).zip(self.operands.get(index..).unwrap_or_default()) {
            text.extend_from_slice(&word.to_le_bytes());
            all_bits |= word;
            // The lowest bit that is set here is the top bit of the word's first zero byte.
            let zeros = word.wrapping_sub(0x0101_0101) & !word & TOP_BITS;
            if zeros != 0 {
                text.truncate(text.len() - 4 + zeros.trailing_zeros() as usize / 8);
                if all_bits & TOP_BITS != 0 {
                    mend_text(text, start);
                }
                return Ok(at + 1);
            }
        }
        Err(Error::invalid(self.offset, "a string has no terminating zero"))
    }

    /// The string at operand `index`, and the index of the operand after it.
    pub fn string(&self, index: usize) -> Result<(String, usize)> {
        let mut text = Vec::with_capacity(4 * self.operands.len());
        let next = self.append_string(index, &mut text)?;
        Ok((String::from_utf8(text).expect("it has been made valid"), next))
    }

    /// The string at operand `index`, if there is one.
    pub fn text(&self, index: usize) -> Option<String> {
        self.string(index).ok().map(|(text, _)| text)
    }
}

/// Makes `text` valid UTF-8 from `start` on.
#[cold]
fn mend_text(text: &mut Vec<u8>, start: usize) {
    let bytes = text.split_off(start);
    text.extend_from_slice(String::from_utf8_lossy(&bytes).as_bytes());
}

/// Words that are added to a module's size when its growth is limited, so that a small module has room to grow too.
const HEAD_START: usize = 1 << 13;

impl Binary {
    /// How many values a rewritten form of the module may have. A typical instruction has four words.
    pub fn max_values(&self) -> usize {
        ((self.words().len() + HEAD_START) / 4).saturating_mul(self.limits.growth as usize).min(1 << 30)
    }

    /// How many decorations, or operands of execution modes, there may be once each user has its own copy.
    pub(crate) fn max_shared(&self) -> usize {
        self.max_values() / 8
    }

    /// How many bytes of source a translation of the module may have.
    pub fn max_source_size(&self) -> usize {
        self.max_values().saturating_mul(32).min(1 << 31)
    }

    #[cold]
    pub fn too_much_growth(&self, offset: u32) -> Error {
        Limits::refusal(
            offset,
            "the module grows too much when what it shares is spelled out",
            "growth",
            self.limits.growth,
        )
    }

    /// Refuses a constant of `parts` parts if that is too many to spell out.
    pub fn check_constant_size(&self, parts: u64, offset: u32) -> Result<(), Error> {
        if parts <= u64::from(self.limits.constant_size) + self.words().len() as u64 {
            return Ok(());
        }
        let fact = format!("a constant of {parts} parts would have to be spelled out");
        Err(Limits::refusal(offset, &fact, "constant-size", self.limits.constant_size))
    }
}
