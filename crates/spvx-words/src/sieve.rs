//! Rules out most names before they are hashed, by their length and the letters at their ends.

/// For each pair of ends, a bit for each length that a word with those ends has.
pub type Sieve = [u32; 1024];

/// The index and the bit that `word` has in a sieve.
#[inline]
pub fn place(word: &str) -> (usize, u32) {
    let low_bits = |letter: Option<u8>| usize::from(letter.unwrap_or(0) % 32);
    (low_bits(word.bytes().next()) * 32 + low_bits(word.bytes().next_back()), 1 << (word.len() % 32))
}
