//! Each limit refuses by its name, and can be raised.

use spvx::{Error, ErrorKind, Limit, Limits, Module, Options, RepairOptions, Translator};
use spvx_stress::{on_large_stack, on_small_stack, shapes};

/// How deeply types may nest on a small stack, in a build whose frames are as large as this one's.
const UNOPTIMISED_DEPTH: usize = 32;

fn translate(bytes: &[u8], limits: Limits) -> Result<(), Error> {
    Translator::new().with_limits(limits).translate(bytes, &Options::new("glsl450".parse().unwrap())).map(drop)
}

#[track_caller]
fn assert_passes<T>(result: Result<T, Error>, limit: Limit) {
    let error = result.err().expect("it is refused");
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("`{limit}`")), "{error}");
}

#[test]
fn past_a_default_limit_the_refusal_names_it_and_raising_it_helps() {
    let cases = [
        (Limit::NestingDepth, "nested-ifs", 21_000),
        (Limit::TypeSize, "doubling-constant", 15),
        (Limit::Parameters, "parameters", 513),
        (Limit::ConstantSize, "null-array", 150_000),
        (Limit::Growth, "groups", 110),
    ];
    for (limit, shape, size) in cases {
        let bytes = shapes::module(shape, size);
        assert_passes(translate(&bytes, Limits::new()), limit);
        translate(&bytes, Limits::new().with(Limit::Growth, 64).with(limit, 2 * Limits::new().get(limit))).unwrap();
    }
}

#[test]
fn any_limit_can_be_lowered() {
    let shape = |limit| match limit {
        Limit::NestingDepth => "ifs",
        Limit::Parameters => "parameters",
        Limit::ConstantSize => "null-array",
        _ => "deep-types",
    };
    for &limit in Limit::ALL {
        assert_eq!(limit.to_string().parse(), Ok(limit));
        let bytes = shapes::module(shape(limit), 300);
        translate(&bytes, Limits::new()).unwrap();
        assert_passes(translate(&bytes, Limits::new().with(limit, 0)), limit);
    }
    let (bytes, small) = (shapes::module("chain", 100), Limits::new().with(Limit::ModuleSize, 100));
    assert_passes(Module::parse_with_limits(&bytes, small), Limit::ModuleSize);
    assert_passes(spvx::repair(&bytes, &RepairOptions::new().with_limits(small)), Limit::ModuleSize);
}

#[test]
fn the_universal_limits_of_spir_v_are_within_the_defaults() {
    for (shape, size) in [("nested-ifs", 10_230), ("nested-loops", 20_460), ("parameters", 255), ("cases", 16_383)] {
        let bytes = shapes::module(shape, size);
        on_small_stack(|| translate(&bytes, Limits::new())).unwrap().unwrap();
    }
    for shape in ["deep-types", "deep-arrays", "deep-buffer"] {
        on_small_stack(|| translate(&shapes::module(shape, UNOPTIMISED_DEPTH), Limits::new())).unwrap().unwrap();
        on_large_stack(|| translate(&shapes::module(shape, 255), Limits::new())).unwrap().unwrap();
    }
}

#[test]
fn entry_points_that_share_nothing_need_no_limit() {
    let bytes = shapes::module("kernels", 5000);
    assert_eq!(Module::parse(&bytes).unwrap().reflect().unwrap().entry_points().len(), 5001);
    assert!(spvx::repair(&bytes, &RepairOptions::new()).unwrap().changes().is_empty());
}

#[test]
fn a_faulty_interface_list_is_reported_although_not_all_lists_can_be_checked() {
    let bytes = shapes::module("shared-variables", 3000);
    assert_passes(spvx::repair(&bytes, &RepairOptions::new()), Limit::Growth);
    let translation = spvx::translate(&bytes, &Options::new("glsl450".parse().unwrap()).with_entry_point("main"));
    assert_eq!(translation.unwrap().diagnostics()[0].code(), "interface-list");
}

#[test]
fn work_that_entry_points_share_is_bounded() {
    let module = Module::parse(&shapes::module("shared-variables", 3000)).unwrap();
    assert_passes(module.reflect(), Limit::Growth);
    module.reflect_entry_point(module.entry_point(Some("main"), None).unwrap().id()).unwrap();
}
