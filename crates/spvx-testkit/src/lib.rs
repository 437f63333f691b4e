//! Builds small modules from text, so that unit tests need nothing installed. Bad text is a bad test, and panics.

mod assembler;
pub mod faulty;
mod fixture;
pub mod shaders;
mod structured;
mod syntax;

pub use assembler::Assembly;
pub use fixture::Fixture;
use proptest::test_runner::{Config, RngSeed};

/// Runs a property on the same cases every time, and leaves no file behind.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(spirv::MAGIC_NUMBER.into()),
        failure_persistence: None,
        ..Config::default()
    }
}
