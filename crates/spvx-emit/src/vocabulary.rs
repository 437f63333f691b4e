//! The words that a language keeps for itself.

use std::hash::Hasher;

use rustc_hash::FxHasher;

/// Enough that the slot of most other words is empty.
const SLOTS: usize = 1 << 13;

pub struct Vocabulary {
    /// Whether each is barred even as the name of a member.
    words: Vec<(Box<str>, bool)>,
    /// One more than an index into `words`, or 0, by open addressing. A static `HashMap` points into the middle of its
    /// memory, which valgrind reports to the users of the C API as a leak.
    slots: Box<[u16; SLOTS]>,
    /// Names that are reserved by a rule, such as a prefix. Putting a letter in front must free them.
    pub(crate) is_reserved: fn(&str) -> bool,
}

impl Vocabulary {
    /// A member may be named like one of the `functions`, but nothing else may.
    /// Each of the `families` spells further keywords: one choice from each of its comma-separated lists, in order.
    pub fn new(keywords: &str, families: &[&[&str]], functions: &str, is_reserved: fn(&str) -> bool) -> Self {
        let extend = |words: Vec<String>, choices: &&str| -> Vec<String> {
            words.iter().flat_map(|word| choices.split(',').map(move |choice| [word, choice.trim()].concat())).collect()
        };
        let spelled = families.iter().flat_map(|family| family.iter().fold(vec![String::new()], extend));
        let keywords = keywords.split_whitespace().map(String::from).chain(spelled);
        let functions = functions.split_whitespace().map(|word| (Box::<str>::from(word), false));
        let mut this = Self { words: Vec::new(), slots: Box::new([0; SLOTS]), is_reserved };
        for entry in functions.chain(keywords.map(|word| (word.into_boxed_str(), true))) {
            let slot = this.slot(entry.0.as_bytes(), hash(entry.0.as_bytes()));
            this.words.push(entry);
            this.slots[slot] = this.words.len() as u16;
        }
        assert!(this.words.len() < SLOTS / 2);
        this
    }

    /// Where `word` is, or else where it would go.
    #[inline]
    fn slot(&self, word: &[u8], hash: u64) -> usize {
        let mut slot = hash as usize % SLOTS;
        while self.entry(slot).is_some_and(|(other, _)| other.as_bytes() != word) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    #[inline]
    fn entry(&self, slot: usize) -> Option<&(Box<str>, bool)> {
        self.words.get(usize::from(self.slots[slot]).wrapping_sub(1))
    }

    /// If the language has the word: whether it is barred even as the name of a member.
    #[inline]
    pub(crate) fn bar(&self, word: &[u8], hash: u64) -> Option<bool> {
        self.entry(self.slot(word, hash)).map(|entry| entry.1)
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.bar(word.as_bytes(), hash(word.as_bytes())) == Some(true) || (self.is_reserved)(word)
    }
}

#[inline]
pub(crate) fn hash(name: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish()
}
