//! Well-formed modules through the whole library, with their ids, literals and opcodes changed.

#![no_main]

use spvx_stress::exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::by_generator(bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    exercise::mutate(bytes, size, max_size, seed)
});
