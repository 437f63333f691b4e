//! The buffer that source is written into.

use crate::Span;

/// How many bytes `push_start` copies at once. That takes two instructions, where a copy of unknown length is a call.
const BLOCK: usize = 32;

/// UTF-8 text, held as bytes so that appending needs no check. Only whole characters are ever written.
#[derive(Default)]
pub(crate) struct Text(Vec<u8>);

impl Text {
    pub fn reset(&mut self, capacity: usize) {
        self.0.clear();
        self.0.reserve(capacity);
    }

    /// Makes room for more text, and gives the length at which to do so again. That leaves room for a long statement.
    pub fn make_room(&mut self) -> usize {
        const STATEMENT: usize = 1 << 14;
        if self.0.len() + STATEMENT >= self.0.capacity() {
            spvx_ir::grow_gently(&mut self.0);
        }
        self.0.capacity().saturating_sub(STATEMENT)
    }

    /// `header` and then the first `length` bytes of the text, in the text's own memory. A copy would double that.
    pub fn into_source(mut self, header: String, length: usize) -> String {
        self.0.truncate(length);
        self.0.reserve_exact(header.len());
        self.0.splice(..0, header.into_bytes());
        self.0.shrink_to_fit();
        String::from_utf8(self.0).expect("only whole characters are written")
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn get(&self, span: Span) -> &str {
        str::from_utf8(&self.0[span]).expect("only whole characters are written")
    }

    pub fn ends_with(&self, text: &str) -> bool {
        self.0.ends_with(text.as_bytes())
    }

    #[inline(always)]
    pub fn push(&mut self, ascii: u8) {
        debug_assert!(ascii.is_ascii());
        self.0.push(ascii);
    }

    #[inline(always)]
    pub fn push_str(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub fn push_ascii<const N: usize>(&mut self, bytes: [u8; N]) {
        debug_assert!(bytes.is_ascii());
        self.0.extend_from_slice(&bytes);
    }

    /// Appends the first `count` bytes of `source`. It is quicker if `source` has at least `BLOCK` bytes.
    #[inline(always)]
    pub fn push_start(&mut self, source: &[u8], count: usize) {
        match source.first_chunk::<BLOCK>().filter(|_| count <= BLOCK) {
            Some(block) => self.push_cut(block, count),
            None => self.push_long(&source[..count]),
        }
    }

    /// Appends the first `count` bytes of `block`.
    #[inline(always)]
    pub fn push_cut<const N: usize>(&mut self, block: &[u8; N], count: usize) {
        let end = self.0.len() + count;
        self.0.extend_from_slice(block);
        self.0.truncate(end);
    }

    #[inline(never)]
    fn push_long(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn repeat(&mut self, span: Span) {
        self.0.extend_from_within(span);
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}
