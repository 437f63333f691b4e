//! Identifiers. A debug name is kept if it is legal and free; otherwise it is made so, and stays recognisable.
//!
//! No local name hides a global one, and none is used twice in a function, so scopes never have to be compared.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// WebGL allows 256 characters, and a suffix may follow.
const MAX_LENGTH: usize = 240;

const UNDERSCORE: u8 = 1;
const ILLEGAL: u8 = 2;

/// What each byte is in an identifier. A letter or a digit is 0.
static CLASSES: [u8; 256] = {
    let mut classes = [ILLEGAL; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        if byte.is_ascii_alphanumeric() {
            classes[byte as usize] = 0;
        }
        byte += 1;
    }
    classes[b'_' as usize] = UNDERSCORE;
    classes
};

/// The words that a language keeps for itself.
pub struct Vocabulary {
    /// Whether each is barred even as the name of a member.
    words: FxHashMap<Box<str>, bool>,
    /// Names that are reserved by a rule, such as a prefix. Putting a letter in front must free them.
    is_reserved: fn(&str) -> bool,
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
        let functions = functions.split_whitespace().map(|word| (word.into(), false));
        Self { words: functions.chain(keywords.map(|word| (word.into(), true))).collect(), is_reserved }
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.words.get(word) == Some(&true) || (self.is_reserved)(word)
    }
}

/// A piece of the namer's text. The default is no name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    start: u32,
    end: u32,
}

impl Symbol {
    #[inline]
    pub fn span(self) -> crate::Span {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self.start == self.end
    }

    /// Together with the one that was made right after it.
    pub(crate) fn through(self, next: Self) -> Self {
        Self { start: self.start, end: next.end }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Global,
    /// A global that a member must not hide either: a type or a constant.
    Type,
    Local,
    Member,
}

#[derive(Clone, Copy)]
struct Entry {
    symbol: Symbol,
    hash: u64,
    scope: Scope,
    /// The last suffix that was tried on it.
    suffix: u32,
}

pub struct Namer {
    pub(crate) text: String,
    vocabulary: &'static Vocabulary,
    globals: HashTable<Entry>,
    locals: HashTable<Entry>,
    members: HashTable<Entry>,
    last_number: u64,
    /// How many short names the globals, and the function in hand, have tried. `None` unless names are to be short.
    short: Option<[usize; 2]>,
}

impl Namer {
    /// `debug_names` are those with a leading underscore that may be claimed, so that no number is handed out which one of them spells.
    pub fn new<'a>(
        vocabulary: &'static Vocabulary,
        debug_names: impl Iterator<Item = &'a str>,
        is_compact: bool,
    ) -> Self {
        let last_number = debug_names.filter_map(number_in).max().unwrap_or(0);
        let (globals, locals, members) = (HashTable::with_capacity(28), HashTable::new(), HashTable::new());
        Self {
            text: String::with_capacity(1024),
            vocabulary,
            globals,
            locals,
            members,
            last_number,
            short: is_compact.then_some([0; 2]),
        }
    }

    pub fn begin_function(&mut self) {
        self.locals.clear();
        self.short = self.short.map(|[globals, _]| [globals; 2]);
    }

    pub fn begin_struct(&mut self) {
        self.members.clear();
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        &self.text[symbol.span()]
    }

    #[inline]
    fn since(&self, start: usize) -> Symbol {
        Symbol { start: start as u32, end: self.text.len() as u32 }
    }

    /// Text that is used as it is, such as the name of a built-in.
    pub fn verbatim(&mut self, prefix: &str, rest: Symbol) -> Symbol {
        let start = self.text.len();
        self.text.push_str(prefix);
        self.text.extend_from_within(rest.span());
        self.since(start)
    }

    pub fn legal(&mut self, wish: &str) -> Symbol {
        let start = self.text.len();
        self.push_legal(start, wish.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()));
        self.since(start)
    }

    /// A name such as `_12`, which needs no table.
    #[inline]
    pub fn numbered(&mut self) -> Symbol {
        let start = self.text.len();
        self.last_number += 1;
        self.text.push('_');
        self.text.push_str(itoa::Buffer::new().format(self.last_number));
        self.since(start)
    }

    /// A free name that is as close as can be to `prefix`, an underscore and `wish`.
    #[inline]
    pub fn claim(&mut self, prefix: Symbol, wish: &str, scope: Scope) -> Symbol {
        if wish.is_empty() && prefix.is_none() { self.numbered() } else { self.claim_wish(prefix, wish, scope) }
    }

    /// Like `claim`, for what no host and no other stage refers to, and so may be as short as can be.
    #[inline]
    pub fn claim_internal(&mut self, wish: &str, scope: Scope) -> Symbol {
        const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let Some(tried) = &mut self.short else { return self.claim(Symbol::default(), wish, scope) };
        let number = &mut tried[usize::from(scope == Scope::Local)];
        let digits = std::iter::successors(Some(*number), |rest| (rest / LETTERS.len()).checked_sub(1));
        let name: String = digits.map(|rest| char::from(LETTERS[rest % LETTERS.len()])).collect();
        *number += 1;
        self.claim_wish(Symbol::default(), &name, scope)
    }

    fn claim_wish(&mut self, prefix: Symbol, wish: &str, scope: Scope) -> Symbol {
        let start = self.text.len();
        if !prefix.is_none() {
            self.text.extend_from_within(prefix.span());
            self.text.push_str(if self.text.ends_with('_') { "" } else { "_" });
        }
        self.push_legal(start, wish);
        let name = &self.text[start..];
        let is_taken_number = name != wish && number_in(name).is_some()
            || name.starts_with('_') && name.len() > 10 && name[1..].bytes().all(|c| c.is_ascii_digit());
        if name.bytes().all(|byte| byte == b'_') || is_taken_number {
            self.text.truncate(start);
            return self.numbered();
        }
        if name.as_bytes()[0].is_ascii_digit() || (self.vocabulary.is_reserved)(name) {
            self.text.insert_str(start, if name.starts_with('_') { "v" } else { "v_" });
        }
        let mut symbol = self.since(start);
        let is_barred =
            self.vocabulary.words.get(self.get(symbol)).is_some_and(|&always| always || scope != Scope::Member);
        let mut hash = FxBuildHasher.hash_one(self.get(symbol));
        if is_barred || self.find(symbol, hash, scope).is_some() {
            (symbol, hash) = self.with_suffix(symbol, hash, scope);
        }
        self.insert(symbol, hash, scope);
        symbol
    }

    /// Appends `wish` with one underscore for each run of characters that an identifier cannot have.
    #[inline]
    fn push_legal(&mut self, start: usize, wish: &str) {
        let mut previous = if self.text.len() > start { UNDERSCORE } else { 0 };
        let mut faults = 0;
        for class in wish.bytes().map(|byte| CLASSES[usize::from(byte)]) {
            faults |= class & (ILLEGAL | std::mem::replace(&mut previous, class));
        }
        if wish.len() <= MAX_LENGTH && faults == 0 {
            self.text.push_str(wish);
            return;
        }
        // glslang appends a function's signature to its name, after a parenthesis.
        for byte in wish.bytes().take_while(|&byte| byte != b'(').take(MAX_LENGTH) {
            if byte.is_ascii_alphanumeric() {
                self.text.push(byte.into());
            } else if !self.text[start..].ends_with('_') {
                self.text.push('_');
            }
        }
    }

    #[inline]
    fn find(&mut self, symbol: Symbol, hash: u64, scope: Scope) -> Option<&mut Entry> {
        let text = &self.text;
        let is_same = |entry: &Entry| entry.hash == hash && text[entry.symbol.span()] == text[symbol.span()];
        let global =
            self.globals.find_mut(hash, is_same).filter(|entry| scope != Scope::Member || entry.scope == Scope::Type);
        global.or_else(|| {
            if scope == Scope::Member { &mut self.members } else { &mut self.locals }.find_mut(hash, is_same)
        })
    }

    #[inline]
    fn insert(&mut self, symbol: Symbol, hash: u64, scope: Scope) {
        let table = match scope {
            Scope::Global | Scope::Type => &mut self.globals,
            Scope::Local => &mut self.locals,
            Scope::Member => &mut self.members,
        };
        if table.capacity() == 0 {
            table.reserve(28, |entry| entry.hash);
        }
        table.insert_unique(hash, Entry { symbol, hash, scope, suffix: 0 }, |entry| entry.hash);
    }

    /// `base` is the end of the text. Each base remembers its last suffix, so that many equal names cost no more.
    fn with_suffix(&mut self, base: Symbol, base_hash: u64, scope: Scope) -> (Symbol, u64) {
        if self.find(base, base_hash, scope).is_none() {
            self.insert(base, base_hash, scope);
        }
        loop {
            let entry = self.find(base, base_hash, scope).expect("it has just been put in");
            entry.suffix += 1;
            let suffix = entry.suffix;
            self.text.truncate(base.end as usize);
            if !self.text.ends_with('_') {
                self.text.push('_');
            }
            self.text.push_str(itoa::Buffer::new().format(suffix));
            let symbol = self.since(base.start as usize);
            let hash = FxBuildHasher.hash_one(self.get(symbol));
            if self.find(symbol, hash, scope).is_none() {
                // A suffix can complete a reserved prefix, as `gl` becomes `gl_1`.
                if (self.vocabulary.is_reserved)(self.get(symbol)) {
                    let renamed = format!("v_{}", self.get(symbol));
                    let symbol = self.claim_wish(Symbol::default(), &renamed, scope);
                    return (symbol, FxBuildHasher.hash_one(self.get(symbol)));
                }
                return (symbol, hash);
            }
        }
    }
}

/// The number in a name such as `_12`.
#[inline]
fn number_in(name: &str) -> Option<u64> {
    name.strip_prefix('_').filter(|digits| digits.len() <= 9 && !digits.starts_with('+'))?.parse().ok()
}
