//! How much a module may ask for.

use std::fmt;
use std::str::FromStr;

use crate::ParseError;

/// One thing that a module could ask too much of. It displays as, and parses from, a name such as `type-depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of the module: 128 MiB by default, and at most 1 GiB.
    ModuleSize,
    /// What every id that is used lies below: 16,777,216 by default. The bound in the header may be higher.
    IdBound,
    /// How deeply control flow nests: 2,048 by default.
    NestingDepth,
    /// How deeply types nest: 272 by default. Each further level needs up to 2 KiB more of the stack.
    TypeDepth,
    /// The members of one type, with those of its members, and one element for each array: 65,536 by default.
    TypeSize,
    /// The parameters of one function: 512 by default.
    Parameters,
    /// The parts of an array or a struct that are spelled out although the module does not list them: 131,072 by default.
    ConstantSize,
    /// How many times larger a shader may become through specialisation and emulation: 32 by default.
    Growth,
}

impl Limit {
    /// Every limit.
    pub const ALL: &[Self] = &[
        Self::ModuleSize,
        Self::IdBound,
        Self::NestingDepth,
        Self::TypeDepth,
        Self::TypeSize,
        Self::Parameters,
        Self::ConstantSize,
        Self::Growth,
    ];

    fn name(self) -> &'static str {
        ["module-size", "id-bound", "nesting-depth", "type-depth", "type-size", "parameters", "constant-size", "growth"]
            [self as usize]
    }

    fn field(self, limits: &mut spvx_ir::Limits) -> &mut u32 {
        match self {
            Self::ModuleSize => &mut limits.module_size,
            Self::IdBound => &mut limits.id_bound,
            Self::NestingDepth => &mut limits.nesting_depth,
            Self::TypeDepth => &mut limits.type_depth,
            Self::TypeSize => &mut limits.type_size,
            Self::Parameters => &mut limits.parameters,
            Self::ConstantSize => &mut limits.constant_size,
            Self::Growth => &mut limits.growth,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Limit {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        let expected =
            "module-size, id-bound, nesting-depth, type-depth, type-size, parameters, constant-size or growth";
        Self::ALL
            .iter()
            .copied()
            .find(|limit| limit.name() == name)
            .ok_or_else(|| ParseError::new("limit", name, expected))
    }
}

/// A value for each [`Limit`]. Past one, a module is refused with [`ErrorKind::Limit`](crate::ErrorKind::Limit).
///
/// ```
/// # let bytes = std::fs::read("samples/lighting.frag.spv").unwrap();
/// use spvx::{Limit, Limits, Module};
///
/// let error = Module::parse_with_limits(&bytes, Limits::new().with(Limit::ModuleSize, 1024)).unwrap_err();
/// assert!(error.to_string().contains("`module-size`"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits(pub(crate) spvx_ir::Limits);

impl Limits {
    /// The defaults, which are safe for modules that nobody trusts, and far above what real shaders bring.
    pub const fn new() -> Self {
        Self(spvx_ir::Limits::DEFAULT)
    }

    /// Raises or lowers one.
    pub fn with(mut self, limit: Limit, value: u32) -> Self {
        *limit.field(&mut self.0) =
            if limit == Limit::ModuleSize { value.min(spvx_ir::MAX_MODULE_SIZE) } else { value };
        self
    }

    /// The value of one.
    pub fn get(mut self, limit: Limit) -> u32 {
        *limit.field(&mut self.0)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}
