//! Limits by name.

use spvx::Limits;

use crate::report::Failure;

/// The default limits, but for those that are named.
///
/// # Errors
///
/// If a name is unknown.
pub fn limits(settings: &[(impl AsRef<str>, u32)]) -> Result<Limits, Failure> {
    settings.iter().try_fold(Limits::new(), |limits, (name, value)| Ok(limits.with(name.as_ref().parse()?, *value)))
}
