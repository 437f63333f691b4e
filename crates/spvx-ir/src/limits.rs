//! The bounds on what a module may ask of memory, of the stack and of time. `docs/limits.md` gives the reasons.

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// In bytes.
    pub module_size: u32,
    /// Every id that is used lies below it. The bound that a header declares costs nothing, and may be higher.
    pub id_bound: u32,
    pub nesting_depth: u32,
    pub type_depth: u32,
    /// The members of one type, with those of its members.
    pub type_size: u32,
    /// Of one function.
    pub parameters: u32,
    /// The parts of one constant that may be spelled out, beyond one for each word of the module.
    pub constant_size: u32,
    /// How many times larger than the module its rewritten form and its source may be.
    pub growth: u32,
}

/// Keeps every word offset and pool index well inside 32 bits.
pub const MAX_MODULE_SIZE: u32 = 1 << 30;

/// A module counts as this many words larger than it is, so that a small one has room to grow too.
const HEAD_START: usize = 1 << 13;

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

    /// `fact` says what is too much, and `name` which limit that passes.
    #[cold]
    pub fn refusal(offset: u32, fact: &str, name: &str, value: u32) -> Error {
        Error::limit(offset, format!("{fact}, which passes the limit `{name}` of {value}")).with_help(format!(
            "if you trust the module, raise the limit: --limit {name}=N, or `Limits` in the library"
        ))
    }
}

impl crate::Binary {
    /// How many values a rewritten form of the module may have. A typical instruction has four words.
    pub fn max_values(&self) -> usize {
        ((self.words().len() + HEAD_START) / 4).saturating_mul(self.limits.growth as usize).min(1 << 30)
    }

    /// How many bytes its source may have.
    pub fn max_source_size(&self) -> usize {
        self.max_values().saturating_mul(32).min(1 << 31)
    }

    #[cold]
    pub fn too_much_growth(&self, offset: u32) -> Error {
        Limits::refusal(
            offset,
            "the module grows too much when what it shares is spelled out",
            "growth",
            self.limits.growth,
        )
    }

    /// Refuses to spell out a constant of `parts` parts, if they are too many.
    pub fn check_constant_size(&self, parts: u64, offset: u32) -> Result<(), Error> {
        if parts <= u64::from(self.limits.constant_size) + self.words().len() as u64 {
            return Ok(());
        }
        let fact = format!("a constant of {parts} parts would have to be spelled out");
        Err(Limits::refusal(offset, &fact, "constant-size", self.limits.constant_size))
    }
}

impl crate::Module {
    /// A translation walks over each type as a tree, however its parts are shared, and once for each variable.
    pub fn check_type_sizes(&self) -> Result<(), Error> {
        let limit = self.binary.limits.type_size;
        if let Some(offset) = self.types.first_larger_than(limit) {
            return Err(Limits::refusal(
                offset,
                "the type has too many members, with those of its members",
                "type-size",
                limit,
            ));
        }
        let mut total = 0;
        let too_many = self.globals.iter().find(|global| {
            total += self.types.unfolded_size(global.ty) as usize;
            total > self.binary.max_values()
        });
        too_many.map_or(Ok(()), |global| Err(self.binary.too_much_growth(self[global.value].offset)))
    }
}
