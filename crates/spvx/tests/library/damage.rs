//! Damaged modules are translated, or refused with a place. They never cause a panic or an internal error.

use std::panic;

use fastrand::Rng;
use spvx::reflect::VariableKind;
use spvx::{Edits, ErrorKind, Module, RepairOptions};

use crate::{TARGETS, options, shader, shaders};

const SEEDS: u64 = 250;

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let words = bytes.len() / 4;
    let (at, other) = (random.usize(..words) * 4, random.usize(..words) * 4);
    match random.u8(..8) {
        0 => bytes[at + random.usize(..4)] ^= 1 << random.u8(..8),
        1 => random.fill(&mut bytes[at..at + 4]),
        2 => bytes[at..at + 4].fill(if random.bool() { 0 } else { 0xff }),
        3 => drop(bytes.drain(at..at + 4)),
        // Another id, literal or opcode keeps the framing, and so gets further.
        4 | 5 => bytes.copy_within(other..other + 2, at),
        _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-3..=3)),
    }
}

/// Reflects and inspects, then makes every kind of edit that the reflection has a handle for.
fn examine(module: &Module, target: &str) {
    let inspection = module.inspect(&options(target)).unwrap();
    assert!(inspection.to_text().starts_with("Disassembly") && inspection.to_dot().starts_with("digraph"));
    let Ok(all) = module.reflect() else { return };
    let mut edits = Edits::new();
    for variable in all.variables() {
        edits.rename(variable.id(), "v").rename(all.ty(variable.element_type()).id(), "T");
        if variable.kind() == VariableKind::Output {
            edits.remove_variable(variable.id());
        }
    }
    for constant in all.specialization_constants() {
        edits.fix_constant(constant.id(), constant.default());
    }
    let outcome = module.edit(&edits).and_then(|edited| edited.translate(&options(target)));
    assert!(!outcome.is_err_and(|error| error.kind() == ErrorKind::Internal));
}

fn check(bytes: &[u8], target: &str) {
    let reorder = RepairOptions::new().with_reorder(true);
    if let Ok(repair) = spvx::repair(bytes, &reorder) {
        assert_eq!(spvx::repair(repair.bytes(), &reorder).unwrap().changes(), []);
    }
    if let Ok(module) = Module::parse(bytes) {
        examine(&module, target);
    }
    match spvx::translate(bytes, &options(target)) {
        Ok(translation) => {
            assert_eq!(translation.manifest().target().to_string(), target);
            assert!(translation.diagnostics().iter().all(|found| found.render("damaged.spv").contains(found.code())));
        }
        Err(error) => {
            let report = error.diagnostic().render("damaged.spv");
            assert_ne!(error.kind(), ErrorKind::Internal, "{report}");
            let is_inside = error.diagnostic().word_offset().is_some_and(|offset| offset as usize <= bytes.len() / 4);
            assert!(is_inside || error.kind() == ErrorKind::EntryPoint, "{report}");
        }
    }
}

#[test]
fn damaged_modules_never_cause_a_fault() {
    let mut faults = Vec::new();
    for (name, original) in shaders() {
        for (seed, target) in (0..SEEDS).zip(TARGETS.into_iter().cycle()) {
            let (mut bytes, mut random) = (original.clone(), Rng::with_seed(seed));
            for _ in 0..random.u8(1..=2) {
                damage(&mut bytes, &mut random);
            }
            if panic::catch_unwind(|| check(&bytes, target)).is_err() {
                faults.push(format!("{name} with seed {seed} on {target}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_module_cut_at_any_word_is_refused() {
    let bytes = shader("point-size.vert");
    for length in (0..bytes.len()).step_by(4) {
        let result = Module::parse(&bytes[..length]).and_then(|module| module.translate(&options("glsl450")));
        assert!(matches!(result.unwrap_err().kind(), ErrorKind::Invalid | ErrorKind::EntryPoint), "{length} bytes");
    }
}
