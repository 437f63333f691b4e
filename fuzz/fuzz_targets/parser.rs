//! Any bytes through what reads them: the decoder, its diagnostics and repair.

#![no_main]

use spvx_stress::exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::parse(bytes);
    exercise::repair(bytes);
});
