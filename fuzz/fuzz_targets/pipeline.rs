//! Any bytes through the whole library.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| spvx_stress::exercise::by_generator(bytes));
