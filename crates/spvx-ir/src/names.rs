//! The names and strings of a module, end to end in one text.

use std::ops::Range;

use cranelift_entity::entity_impl;

use crate::{Module, RawInstruction, Result};

/// A string of the module. The default is the empty string, which stands for no name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);
entity_impl!(Name, "name");

impl Name {
    pub const NONE: Self = Self(0);
}

/// All the names of a module. While it is decoded the text is held as bytes, so that it is checked as UTF-8 only once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names<Text = String> {
    text: Text,
    /// Where each name starts, and then where the last one ends.
    bounds: Vec<u32>,
}

impl<Text: AsRef<[u8]>> Names<Text> {
    /// Makes a name of what has been appended since the last one.
    #[inline]
    fn finish_name(&mut self) -> Name {
        let end = self.text.as_ref().len() as u32;
        if self.bounds.last() == Some(&end) {
            return Name::NONE;
        }
        self.bounds.push(end);
        Name(self.bounds.len() as u32 - 2)
    }

    #[inline]
    fn range(&self, name: Name) -> Range<usize> {
        let bounds = &self.bounds[name.0 as usize..][..2];
        bounds[0] as usize..bounds[1] as usize
    }
}

impl Names {
    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.bounds.shrink_to_fit();
    }

    /// A copy of the names that were added before `end`.
    pub fn before(&self, end: Name) -> Self {
        Self { text: self.text[..self.range(end).start].into(), bounds: self.bounds[..=end.0 as usize].into() }
    }
}

impl Names<Vec<u8>> {
    /// An empty table that reuses the memory of `old`, with room for a module of `words` words.
    pub fn reusing(old: Names, words: usize) -> Self {
        let (mut text, mut bounds) = (old.text.into_bytes(), old.bounds);
        text.clear();
        text.reserve(words / 2 + 512);
        bounds.clear();
        bounds.reserve(words / 32 + 64);
        bounds.extend([0, 0]);
        Self { text, bounds }
    }

    /// Reads the string at operand `index`, and gives the index of the operand after it too.
    #[inline]
    pub fn read(&mut self, raw: RawInstruction<'_>, index: usize) -> Result<(Name, usize)> {
        let next = raw.append_string(index, &mut self.text)?;
        Ok((self.finish_name(), next))
    }

    pub fn add(&mut self, text: &str) -> Name {
        self.text.extend_from_slice(text.as_bytes());
        self.finish_name()
    }

    pub fn finish(self) -> Names {
        Names { text: String::from_utf8(self.text).expect("each string has been made valid"), bounds: self.bounds }
    }
}

impl Module {
    pub fn add_name(&mut self, text: &str) -> Name {
        self.names.text.push_str(text);
        self.names.finish_name()
    }

    /// `first` and `second` with an underscore between. If one of them is empty, this gives the other.
    pub fn join_names(&mut self, first: Name, second: Name) -> Name {
        if first == Name::NONE || second == Name::NONE {
            return Name(first.0.max(second.0));
        }
        let names = &mut self.names;
        names.text.extend_from_within(names.range(first));
        names.text.push('_');
        names.text.extend_from_within(names.range(second));
        names.finish_name()
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        if name == Name::NONE { "" } else { &self.names.text[self.names.range(name)] }
    }

    pub fn name_count(&self) -> usize {
        self.names.bounds.len()
    }

    /// Every name and string that starts with `prefix`.
    #[inline]
    pub fn texts_starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let Names { text, bounds } = &self.names;
        let ranges = bounds.array_windows().map(|&[start, end]| start as usize..end as usize);
        ranges.filter(|range| text.as_bytes()[range.clone()].starts_with(prefix.as_bytes())).map(|range| &text[range])
    }
}
