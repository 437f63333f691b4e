//! The bounds on what a module may ask of memory, of the stack and of time. `docs/limits.md` gives the reasons.

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of the module, in bytes.
    pub module_size: u32,
    /// Every id that is used has to lie below this. The bound that a header declares costs nothing, and may be higher.
    pub id_bound: u32,
    pub nesting_depth: u32,
    pub type_depth: u32,
    /// How many members one type may have, counting the members of its members.
    pub type_size: u32,
    /// How many parameters one function may have.
    pub parameters: u32,
    /// How many parts of one constant may be spelled out, beyond one for each word of the module.
    pub constant_size: u32,
    /// How many times larger than the module its rewritten form and its source may be.
    pub growth: u32,
}

/// Keeps every word offset and pool index well inside 32 bits.
pub const MAX_MODULE_SIZE: u32 = 1 << 30;

impl Limits {
    pub const DEFAULT: Self = Self {
        module_size: 1 << 27,
        id_bound: 1 << 24,
        nesting_depth: 2048,
        type_depth: 272,
        type_size: 1 << 16,
        parameters: 512,
        constant_size: 1 << 17,
        growth: 32,
    };

    /// The error for a module that passes the limit called `name`, which is set to `value`. `fact` says what is too
    /// much.
    #[cold]
    pub fn refusal(offset: u32, fact: &str, name: &str, value: u32) -> Error {
        Error::limit(offset, format!("{fact}, which passes the limit `{name}` of {value}")).with_help(format!(
            "if you trust the module, raise the limit: --limit {name}=N, or `Limits` in the library"
        ))
    }
}
