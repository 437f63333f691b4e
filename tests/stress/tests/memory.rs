//! Memory stays in proportion to the module. One test does it all, since the allocator counts for every thread.

use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use spvx::{ErrorKind, Options};
use spvx_stress::{memory_allowance, on_large_stack, shapes};

#[global_allocator]
static MEMORY: PeakMemAlloc<std::alloc::System> = PeakMemAlloc::system();

fn peak(bytes: &[u8], target: &str) -> usize {
    let options = Options::new(target.parse().unwrap()).with_entry_point("main");
    MEMORY.reset_peak_memory();
    let outcome = on_large_stack(|| spvx::translate(bytes, &options).map(drop)).unwrap();
    assert!(!outcome.is_err_and(|error| matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Internal)));
    MEMORY.get_peak_memory()
}

#[test]
fn memory_stays_in_proportion_to_the_module() {
    for target in ["glsl450", "hlsl60"] {
        // The first translation builds the tables of keywords.
        peak(&shapes::module("chain", 1), target);

        let mut huge = shapes::module("null-array", 2_000_000_000);
        huge[12..16].fill(0xFF);
        assert!(peak(&huge, target) < 100_000, "a huge array and id bound on {target}");

        for shape in shapes::ALL {
            let bytes = shape.module(1500);
            assert!(peak(&bytes, target) <= memory_allowance(bytes.len()), "{} on {target}", shape.name);
        }
    }
    // At the smaller size, the fixed part of the allowance would hide what these take.
    for (shape, target) in [("textures", "hlsl60"), ("deep-types", "glsl450"), ("huge-array", "glsl450")] {
        let bytes = shapes::module(shape, 15_000);
        assert!(peak(&bytes, target) <= memory_allowance(bytes.len()), "{shape} on {target}");
    }

    let bytes = shapes::module("shared-variables", 5000);
    let translation = spvx::translate(&bytes, &Options::new("glsl450".parse().unwrap()).with_entry_point("main"));
    MEMORY.reset_peak_memory();
    assert!(!translation.unwrap().diagnostics().is_empty());
    assert!(MEMORY.get_peak_memory() <= memory_allowance(bytes.len()), "the warning about many faulty lists");

    let bytes = shapes::module("misordered-blocks", 15_000);
    MEMORY.reset_peak_memory();
    spvx::repair(&bytes, &spvx::RepairOptions::new()).unwrap();
    assert!(MEMORY.get_peak_memory() <= memory_allowance(bytes.len()), "repairing many functions");

    let bytes = shapes::module("textures", 15_000);
    MEMORY.reset_peak_memory();
    let module = spvx::Module::parse(&bytes).unwrap();
    let options = Options::new("hlsl60".parse().unwrap());
    module.check(&options).unwrap();
    spvx::link(module.entry_points(), &options).unwrap();
    assert!(MEMORY.get_peak_memory() <= memory_allowance(bytes.len()), "checking and linking many textures");

    let bytes = shapes::module("kernels", 1500);
    MEMORY.reset_peak_memory();
    let module = spvx::Module::parse(&bytes).unwrap();
    let error = spvx::link(module.entry_points(), &Options::new("hlsl60".parse().unwrap())).unwrap_err();
    assert!(error.to_string().contains("two fragment shaders"), "{error}");
    assert!(MEMORY.get_peak_memory() <= memory_allowance(bytes.len()), "linking all the entry points");
}
