//! The words of a module in host order, and a bounds-checked way through them.

use std::ops::Range;
use std::sync::LazyLock;

use crate::{Error, Result};

const HEADER_WORDS: usize = 5;
/// The top bit of each byte of a word.
const TOP_BITS: u32 = 0x8080_8080;
/// Keeps every word offset and pool index well inside 32 bits.
const MAX_WORDS: usize = 1 << 28;

#[derive(Debug)]
pub struct Binary {
    words: Vec<u32>,
}

impl Binary {
    /// Reads a module of either byte order and checks its header.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (chunks, rest) = bytes.as_chunks::<4>();
        if chunks.len() > MAX_WORDS {
            return Err(too_large());
        }
        let words: Vec<u32> = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
            Some(spirv::MAGIC_NUMBER) => chunks.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            Some(magic) if magic.swap_bytes() == spirv::MAGIC_NUMBER => {
                chunks.iter().map(|&word| u32::from_be_bytes(word)).collect()
            }
            _ if bytes.is_empty() => return Err(Error::invalid(0, "the input is empty")),
            _ => {
                return Err(Error::invalid(0, "the input does not start with SPIR-V's magic number")
                    .with_help("spvx reads binary SPIR-V: compile shader source first, or assemble with spirv-as"));
            }
        };
        if words.len() < HEADER_WORDS {
            return Err(Error::invalid(0, "the module is truncated inside its header"));
        }
        if rest.iter().any(|&byte| byte != 0) {
            return Err(Error::invalid(words.len() as u32, "the module is truncated inside a word"));
        }
        let binary = Self { words };
        match binary.version() {
            (1, 0..=6) => Ok(binary),
            (major, minor) => Err(Error::unsupported(1, format!("SPIR-V {major}.{minor} is not a known version"))
                .with_help("spvx reads SPIR-V 1.0 to 1.6")),
        }
    }

    /// `words` start with the header of a module that has been read.
    pub(crate) fn from_words(words: Vec<u32>) -> Result<Self> {
        if words.len() > MAX_WORDS { Err(too_large()) } else { Ok(Self { words }) }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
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
        if let Some((&first, rest)) = self.words.get(offset as usize..).and_then(<[u32]>::split_first)
            && let Some(operands) = rest.get(..((first >> 16) as usize).wrapping_sub(1))
        {
            return Ok(RawInstruction { offset, opcode: first as u16, operands });
        }
        Err(self.broken_instruction(offset))
    }

    #[cold]
    fn broken_instruction(&self, offset: u32) -> Error {
        match self.words.get(offset as usize).map_or(0, |first| first >> 16) {
            0 => Error::invalid(offset, "an instruction has a word count of zero"),
            _ => Error::invalid(offset, "the module is truncated inside an instruction"),
        }
    }

    /// Every instruction, ending after the first error. Zero padding at the end is no instruction.
    pub fn instructions(&self) -> impl Iterator<Item = Result<RawInstruction<'_>>> {
        self.instructions_in(self.code())
    }

    /// The offsets that lie between the header and any zero padding.
    pub(crate) fn code(&self) -> Range<u32> {
        let end = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        HEADER_WORDS as u32..end as u32
    }

    /// The same for the instructions that start in `range`, the first of them at its start.
    pub fn instructions_in(&self, range: Range<u32>) -> impl Iterator<Item = Result<RawInstruction<'_>>> {
        let Range { start: mut at, end } = range;
        std::iter::from_fn(move || {
            let next = (at < end).then(|| self.instruction(at))?;
            at = next.as_ref().map_or(end, RawInstruction::end);
            Some(next)
        })
    }
}

#[cold]
fn too_large() -> Error {
    Error::limit(0, "the module is larger than 1 GiB")
}

#[derive(Clone, Copy, Debug)]
pub struct RawInstruction<'a> {
    pub offset: u32,
    pub opcode: u16,
    pub operands: &'a [u32],
}

impl<'a> RawInstruction<'a> {
    #[inline]
    pub fn op(&self) -> Option<spirv::Op> {
        // `from_u32` tests one range after another.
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
        self.offset + 1 + self.operands.len() as u32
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
                    let bytes = text.split_off(start);
                    text.extend_from_slice(String::from_utf8_lossy(&bytes).as_bytes());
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
