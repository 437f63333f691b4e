//! Well-formed modules with changed operands, through the fast paths and through the general code.

#![no_main]

use spvx_stress::{exercise, fast_paths};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fast_paths::check(bytes, &mut exercise::choices_of(bytes)));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    exercise::mutate(bytes, size, max_size, seed)
});
