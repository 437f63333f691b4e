//! Declares the plain data of a reflection: private fields, each with a getter of its name and its documentation.

/// How a getter hands out a field.
pub(super) trait Lend<'a, Shown> {
    fn lend(&'a self) -> Shown;
}

impl<'a, T: Copy> Lend<'a, T> for T {
    fn lend(&'a self) -> T {
        *self
    }
}

impl<'a> Lend<'a, &'a str> for String {
    fn lend(&'a self) -> &'a str {
        self
    }
}

impl<'a> Lend<'a, Option<&'a str>> for Option<String> {
    fn lend(&'a self) -> Option<&'a str> {
        self.as_deref()
    }
}

impl<'a, T> Lend<'a, &'a [T]> for Vec<T> {
    fn lend(&'a self) -> &'a [T] {
        self
    }
}

/// Declares structs with getters. The getter of `field: Stored` gives a copy, and that of `field: Stored => Shown`
/// lends the field as a `Shown`.
macro_rules! data {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $stored:ty $(=> $shown:ty)?,)+ }
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        pub struct $name { $(pub(in crate::reflect) $field: $stored,)+ }

        impl $name {$(
            $(#[doc = $doc])+
            pub fn $field(&self) -> data!(@first $($shown,)? $stored) {
                crate::reflect::data::Lend::lend(&self.$field)
            }
        )+}
    )+};
    (@first $first:ty $(, $other:ty)?) => { $first };
}

pub(super) use data;
