//! Declares a set of flags, whose bits are numbered in the order of their names.

macro_rules! flags {
    ($(#[$doc:meta])* $name:ident: $bits:ty { $($(#[doc = $flag_doc:literal])* $flag:ident,)* }) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "each has the name of its flag")]
        enum Position { $($flag,)* }

        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct $name: $bits {
                $($(#[doc = $flag_doc])* const $flag = 1 << Position::$flag as u32;)*
            }
        }

        impl $name {
            pub const fn of(flags: &[Self]) -> Self {
                match flags {
                    [] => Self::empty(),
                    [first, rest @ ..] => first.union(Self::of(rest)),
                }
            }
        }
    };
}

pub(super) use flags;
