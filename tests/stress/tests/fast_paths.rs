//! The fast paths change no result, on the test shaders and on seeded changes to them.

// Release builds cannot turn them off.
#![cfg(debug_assertions)]

use fastrand::Rng;
use spvx_stress::damage;
use spvx_stress::fast_paths::{TARGETS, difference};
use spvx_testkit::shaders;

#[test]
fn the_test_shaders_give_the_same_source() {
    let mut faults = Vec::new();
    for (name, bytes) in shaders::modules() {
        faults.extend(TARGETS.iter().filter_map(|&target| Some(format!("{name}: {}", difference(&bytes, target)?))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn changed_operands_give_the_same_source_or_are_refused_both_ways() {
    let mut faults = Vec::new();
    for (name, original) in shaders::modules() {
        for seed in 0..8 {
            let mut random = Rng::with_seed(seed + original.len() as u64);
            let Some(bytes) = damage::operands(&original, &mut random) else { continue };
            let found = difference(&bytes, TARGETS[random.usize(..TARGETS.len())]);
            faults.extend(found.map(|difference| format!("{name} with seed {seed}: {difference}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
