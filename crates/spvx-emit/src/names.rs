//! Identifiers. A debug name is kept if it is legal and free; otherwise it is made so, and stays recognisable.
//!
//! No local name hides a global one, and none is used twice in a function, so scopes never have to be compared.

use hashbrown::{HashTable, hash_table};

use spvx_words::{Kind, Vocabulary};

/// The most characters that are kept of a name. WebGL allows 256, and a suffix may follow.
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

    /// One symbol that spans this one and `next`, which has to have been made right after it.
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

impl Scope {
    /// The index into `Entry::claims` for this scope.
    fn level(self) -> usize {
        match self {
            Self::Global | Self::Type => 0,
            Self::Local => 1,
            Self::Member => 2,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Claim {
    /// The number of the function or struct that made the claim. The claim lapses when another one begins.
    owner: u32,
    /// The last numeric suffix that was tried to make the name unique.
    suffix: u32,
}

/// A name that has been asked for.
#[derive(Clone, Copy)]
struct Entry {
    symbol: Symbol,
    claims: [Claim; 3],
    is_type: bool,
    /// What the language reserves the name for, if anything.
    reserved_as: Option<Kind>,
}

impl Entry {
    /// The level of the claim that keeps `scope` from taking this name, or `None` if the name is free there.
    #[inline]
    fn holder(&self, scope: Scope, owners: [u32; 3]) -> Option<usize> {
        let own = scope.level().max(1);
        let holds = |level: usize| self.claims[level].owner == owners[level];
        if holds(0) && (scope != Scope::Member || self.is_type) { Some(0) } else { holds(own).then_some(own) }
    }

    #[inline]
    fn claim(&mut self, scope: Scope, owners: [u32; 3]) -> usize {
        let level = scope.level();
        self.claims[level] = Claim { owner: owners[level], suffix: 0 };
        self.is_type |= scope == Scope::Type;
        level
    }
}

/// The table of a [`Namer`], which can be kept from one module to the next.
#[derive(Default)]
pub struct NameTable(HashTable<Entry>);

pub struct Namer {
    pub(crate) text: String,
    vocabulary: &'static Vocabulary,
    entries: HashTable<Entry>,
    /// The numbers of the module, the function and the struct in hand, which own new claims. Each counts from 1.
    owners: [u32; 3],
    last_number: u64,
    /// How many short names have been tried for globals, and for locals. It is `None` unless names are to be short.
    short: Option<[usize; 2]>,
}

impl Namer {
    /// A namer with no claims. `debug_names` are the module's names that start with an underscore: numbered names such
    /// as `_12` start above any number that those spell.
    pub fn new<'a>(
        vocabulary: &'static Vocabulary,
        debug_names: impl Iterator<Item = &'a str>,
        expected: usize,
        is_compact: bool,
        NameTable(mut entries): NameTable,
    ) -> Self {
        let last_number = debug_names.filter_map(number_in).max().unwrap_or(0);
        entries.clear();
        entries.reserve(expected.min(1024) + 8, |_| unreachable!("the table is empty"));
        Self {
            text: String::with_capacity(16 * expected + 512),
            vocabulary,
            entries,
            owners: [1; 3],
            last_number,
            short: is_compact.then_some([0; 2]),
        }
    }

    pub(crate) fn take_table(&mut self) -> NameTable {
        NameTable(std::mem::take(&mut self.entries))
    }

    pub fn begin_function(&mut self) {
        self.owners[Scope::Local.level()] += 1;
        self.short = self.short.map(|[globals, _]| [globals; 2]);
    }

    pub fn begin_struct(&mut self) {
        self.owners[Scope::Member.level()] += 1;
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        &self.text[symbol.span()]
    }

    #[inline]
    fn since(&self, start: usize) -> Symbol {
        Symbol { start: start as u32, end: self.text.len() as u32 }
    }

    /// A symbol for `prefix` followed by `rest`, which is neither checked nor claimed. Built-ins are named this way.
    #[inline]
    pub fn verbatim(&mut self, prefix: &str, rest: Symbol) -> Symbol {
        let start = self.text.len();
        self.text.push_str(prefix);
        if !rest.is_none() {
            self.text.extend_from_within(rest.span());
        }
        self.since(start)
    }

    pub fn legal(&mut self, wish: &str) -> Symbol {
        let start = self.text.len();
        self.push_legal(start, wish.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()));
        self.since(start)
    }

    /// A new name such as `_12`. Its number makes it unique, so it needs no claim.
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

    /// Like `claim`, for a name that no host and no other stage refers to. In compact source it is as short as can be.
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
        self.text.truncate(start + MAX_LENGTH);
        let name = &self.text[start..];
        if !name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) {
            let is_taken_number = name != wish && number_in(name).is_some()
                || name.starts_with('_') && name.len() > 10 && name[1..].bytes().all(|c| c.is_ascii_digit());
            if name.bytes().all(|byte| byte == b'_') || is_taken_number {
                self.text.truncate(start);
                return self.numbered();
            }
        }
        if name.as_bytes()[0].is_ascii_digit() || (self.vocabulary.is_reserved)(name) {
            self.text.insert_str(start, if name.starts_with('_') { "v" } else { "v_" });
        }
        let (symbol, owners) = (self.since(start), self.owners);
        let entry = self.entry(symbol);
        let level = match entry.holder(scope, owners) {
            Some(level) => level,
            None => {
                let level = entry.claim(scope, owners);
                if entry.reserved_as.is_none_or(|kind| kind == Kind::Function && scope == Scope::Member) {
                    return symbol;
                }
                level
            }
        };
        self.with_suffix(symbol, level, scope)
    }

    /// Appends `wish` with one underscore for each run of characters that an identifier cannot have.
    #[inline(always)]
    fn push_legal(&mut self, start: usize, wish: &str) {
        // A prefix ends in an underscore.
        let mut previous = if self.text.len() > start { UNDERSCORE } else { 0 };
        let is_faulty = |&byte: &u8| {
            let class = CLASSES[usize::from(byte)];
            // Only a second underscore in a row shares a bit with the byte before.
            let faults = class & (ILLEGAL | previous);
            previous = class;
            faults != 0
        };
        let bytes = &wish.as_bytes()[..wish.len().min(MAX_LENGTH)];
        let (sound, rest) = bytes.split_at(bytes.iter().position(is_faulty).unwrap_or(bytes.len()));
        self.text.push_str(&wish[..sound.len()]);
        if !rest.is_empty() {
            self.push_mended(start, rest);
        }
    }

    #[inline(never)]
    fn push_mended(&mut self, start: usize, rest: &[u8]) {
        // glslang appends a function's signature to its name, after a parenthesis.
        for &byte in rest.iter().take_while(|&&byte| byte != b'(') {
            if byte.is_ascii_alphanumeric() {
                self.text.push(byte.into());
            } else if !self.text[start..].ends_with('_') {
                self.text.push('_');
            }
        }
    }

    #[inline(always)]
    fn entry(&mut self, symbol: Symbol) -> &mut Entry {
        let text = self.text.as_bytes();
        let name = &text[symbol.span()];
        let own = hash(name);
        let found = self.entries.entry(
            own,
            |entry| text[entry.symbol.span()] == *name,
            |entry| hash(&text[entry.symbol.span()]),
        );
        match found {
            hash_table::Entry::Occupied(known) => known.into_mut(),
            hash_table::Entry::Vacant(place) => {
                let reserved_as = self.vocabulary.kind(&self.text[symbol.span()]);
                place.insert(Entry { symbol, claims: Default::default(), is_type: false, reserved_as }).into_mut()
            }
        }
    }

    /// Claims `base` with the next free numeric suffix. The claim on `base` at `level` remembers the last suffix, so
    /// that many equal names do not each search from 1.
    #[inline(never)]
    fn with_suffix(&mut self, base: Symbol, level: usize, scope: Scope) -> Symbol {
        let owners = self.owners;
        loop {
            let claim = &mut self.entry(base).claims[level];
            claim.suffix += 1;
            let suffix = claim.suffix;
            let start = self.text.len();
            self.text.extend_from_within(base.span());
            if !self.text.ends_with('_') {
                self.text.push('_');
            }
            self.text.push_str(itoa::Buffer::new().format(suffix));
            let symbol = self.since(start);
            // A suffix can complete a reserved prefix, as `gl` becomes `gl_1`.
            if (self.vocabulary.is_reserved)(self.get(symbol)) {
                return self.claim_wish(Symbol::default(), &format!("v_{}", self.get(symbol)), scope);
            }
            let entry = self.entry(symbol);
            if entry.holder(scope, owners).is_none() {
                entry.claim(scope, owners);
                return symbol;
            }
        }
    }
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    std::hash::Hasher::write(&mut hasher, name);
    std::hash::Hasher::finish(&hasher)
}

/// The number in a name such as `_12`.
#[inline]
fn number_in(name: &str) -> Option<u64> {
    name.strip_prefix('_').filter(|digits| digits.len() <= 9 && !digits.starts_with('+'))?.parse().ok()
}
