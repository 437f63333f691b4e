//! Typed handles to the parts of a module. They hold for the module that they came from, and for any edit of it.

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its result id in the module.
            pub fn number(self) -> u32 {
                self.0
            }
        }
    )*};
}

handles! {
    /// A global [`Variable`](super::Variable).
    VariableId
    /// A [`Type`](super::Type).
    TypeId
    /// A specialisation [`Constant`](super::Constant).
    ConstantId
}

/// A [`Member`](super::Member) of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct MemberId {
    pub(crate) parent: TypeId,
    pub(crate) index: u32,
}

impl MemberId {
    /// The struct.
    pub fn parent(self) -> TypeId {
        self.parent
    }

    /// Its place among the struct's members.
    pub fn index(self) -> u32 {
        self.index
    }
}

/// An [`EntryPoint`](super::EntryPoint).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct EntryPointId(pub(crate) usize);
