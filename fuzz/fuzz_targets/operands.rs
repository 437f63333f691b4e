//! Well-formed modules through the whole library, with their ids, literals and opcodes changed.

#![no_main]

use fastrand::Rng;
use spvx_stress::{damage, exercise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise::by_generator(bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    let Some(mut changed) = damage::operands(&bytes[..size], &mut random).filter(|changed| changed.len() <= max_size)
    else {
        return size;
    };
    if random.u8(..4) == 0 {
        random.fill(&mut changed[exercise::GENERATOR]);
    }
    bytes[..changed.len()].copy_from_slice(&changed);
    changed.len()
});
