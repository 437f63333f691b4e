//! Reads the parameters of options from text.

use std::ops::RangeInclusive;

use spvx::*;

pub(super) type Text = String;
pub(super) type Texts = Vec<String>;

/// The values that a parameter takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `true` or `false`.
    Switch,
    /// A whole number.
    Number,
    /// Any text.
    Text,
    /// The name of an enumeration, and the names of its variants.
    Choice(&'static str, Vec<String>),
}

pub(super) trait Value: Sized {
    fn shape() -> Shape;
    fn read(text: &str) -> Result<Self, String>;
}

impl Value for bool {
    fn shape() -> Shape {
        Shape::Switch
    }

    fn read(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| format!("expected `true` or `false`, not `{text}`"))
    }
}

impl Value for u32 {
    fn shape() -> Shape {
        Shape::Number
    }

    fn read(text: &str) -> Result<Self, String> {
        in_range(text, 0..=u32::MAX)
    }
}

impl Value for Text {
    fn shape() -> Shape {
        Shape::Text
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
}

impl Value for Texts {
    fn shape() -> Shape {
        Shape::Text
    }

    fn read(text: &str) -> Result<Self, String> {
        Ok(list(text).map(String::from).collect())
    }
}

macro_rules! choices {
    ($($choice:ident)*) => {$(
        impl Value for $choice {
            fn shape() -> Shape {
                Shape::Choice(stringify!($choice), Self::ALL.iter().map(|choice| choice.name().into()).collect())
            }

            fn read(text: &str) -> Result<Self, String> {
                text.parse().map_err(|error: ParseError| error.to_string())
            }
        }
    )*};
}

choices! {
    AddressMode Approximation CrossOption Fixup PixelLocalFormat Precision Stage StorageBuffers StorageFormat Surface
    TessellationMode TexelKind Topology UniformBlocks View
}

pub(super) fn in_range(text: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let found = text.parse().ok().filter(|number| range.contains(number));
    found.ok_or_else(|| format!("expected a whole number from {} to {}, not `{text}`", range.start(), range.end()))
}

pub(super) fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}
