//! A quick, seeded version of the fuzzers.

use std::path::Path;

use fastrand::Rng;
use spvx_stress::{damage, exercise, on_small_stack, read_modules};

#[test]
fn damaged_modules_never_cause_a_fault() {
    let mut faults = Vec::new();
    for (folder, seeds) in [("../shaders/samples", 60), ("../shaders", 4)] {
        let modules = read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        assert!(!modules.is_empty());
        for ((name, original), seed) in modules.iter().flat_map(|module| (0..seeds).map(move |seed| (module, seed))) {
            let mut random = Rng::with_seed(seed + original.len() as u64);
            let bytes = damage::any(original, &mut random);
            if on_small_stack(|| exercise::everything(&bytes, &mut random)).is_err() {
                faults.push(format!("{name} with seed {seed}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
