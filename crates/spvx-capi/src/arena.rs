//! Holds the C structs and texts that a handle lends out. They are built when they are first asked for.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null;
use std::sync::OnceLock;

use bumpalo::Bump;

/// What it hands out stays where it is, even when the arena moves.
#[derive(Default)]
pub struct Arena(Bump);

impl Arena {
    pub fn text(&self, text: &str) -> *const c_char {
        let bytes = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        bytes.as_ptr().cast()
    }

    pub fn optional(&self, text: Option<&str>) -> *const c_char {
        text.map_or(null(), |text| self.text(text))
    }

    pub fn texts(&self, texts: &[impl AsRef<str>]) -> *const *const c_char {
        self.array(texts, |text| self.text(text.as_ref()))
    }

    /// For numbers and fixed structs.
    pub fn array<T, U>(&self, items: &[T], convert: impl Fn(&T) -> U) -> *const U {
        if items.is_empty() { null() } else { self.0.alloc_slice_fill_iter(items.iter().map(convert)).as_ptr() }
    }

    /// For structs that may grow.
    pub fn pointers<T, U>(&self, items: &[T], convert: impl Fn(&Self, &T) -> U) -> *const *const U {
        self.array(items, |item| self.value(convert(self, item)))
    }

    pub fn value<T>(&self, value: T) -> *const T {
        self.0.alloc(value)
    }
}

/// A pointer into an arena of its own, which is filled once and then only read.
pub struct Lazy<T>(OnceLock<(*const T, Arena)>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    /// Null if `build` panics, since a getter has no other way to fail.
    pub fn get(&self, build: impl FnOnce(&Arena) -> *const T) -> *const T {
        let fill = || {
            let arena = Arena::default();
            (build(&arena), arena)
        };
        catch_unwind(AssertUnwindSafe(|| self.0.get_or_init(fill).0)).unwrap_or(null())
    }
}

impl Lazy<c_char> {
    pub fn json<'a, T: serde::Serialize + 'a>(&self, value: impl FnOnce() -> &'a T) -> *const c_char {
        self.get(|arena| arena.text(&serde_json::to_string_pretty(value()).expect("it is plain data")))
    }
}

#[test]
fn a_panic_in_a_getter_gives_null() {
    assert!(Lazy::<u8>::default().get(|_| panic!("on purpose")).is_null());
}
