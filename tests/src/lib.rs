//! The test shaders, as the snapshot tests and the execution harness both see them. `docs/testing.md` is the manual.

mod directives;
mod flags;
mod shader;

pub use directives::{Descriptor, Directives, REFERENCE, Scalar, VALIDATION, Values, split_variant};
pub use shader::{Shader, Verdict, repository_root};

/// A test named `name` that prints its error with every cause.
pub fn trial(name: String, check: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> libtest_mimic::Trial {
    libtest_mimic::Trial::test(name, move || check().map_err(|error| format!("{error:#}").into()))
}
