//! Reading a module, choosing its entry point and translating it.

use spvx::{ErrorKind, Module, Stage};

use crate::{TARGETS, options, shader, translated};

#[test]
fn a_parsed_module_translates_again_and_again_as_its_bytes_do() {
    let module = Module::parse(&shader("lighting.frag")).unwrap();
    for target in TARGETS.repeat(2) {
        let (again, once) = (module.translate(&options(target)).unwrap(), translated("lighting.frag", target));
        assert_eq!(again.manifest(), once.manifest());
        assert_eq!(again.source(), once.into_source());
    }
}

#[test]
fn a_translator_keeps_nothing_but_memory_from_one_module_to_the_next() {
    let mut translator = spvx::Translator::new();
    let outcome = |result: Result<spvx::Translation, spvx::Error>| format!("{result:?}");
    for ((name, bytes), target) in crate::shaders().flat_map(|shader| TARGETS.map(|target| (shader.clone(), target))) {
        assert!(translator.translate(&bytes[..bytes.len() - 8], &options(target)).is_err());
        assert_eq!(
            outcome(translator.translate(&bytes, &options(target))),
            outcome(spvx::translate(&bytes, &options(target))),
            "{name}"
        );
    }
}

#[test]
fn threads_share_a_module_and_hand_back_results() {
    let module = Module::parse(&shader("lighting.frag")).unwrap();
    let result = std::thread::scope(|scope| scope.spawn(|| module.translate(&options("hlsl60"))).join().unwrap());
    assert_eq!(result.unwrap().source(), translated("lighting.frag", "hlsl60").source());
}

#[test]
fn entry_points_are_listed_in_order() {
    let module = Module::parse(&shader("two-entry-points.frag")).unwrap();
    let listed: Vec<_> = module.entry_points().map(|entry| (entry.name(), entry.stage())).collect();
    assert_eq!(listed, [("place", Stage::Vertex), ("shade", Stage::Fragment)]);
}

#[test]
fn a_name_or_a_stage_picks_the_entry_point() {
    let module = Module::parse(&shader("two-entry-points.frag")).unwrap();
    let by_name = module.translate(&options("glsl450").with_entry_point("shade")).unwrap();
    assert_eq!(by_name.manifest().stage(), Stage::Fragment);
    let by_stage = module.translate(&options("glsl450").with_stage(Stage::Vertex)).unwrap();
    assert_eq!(by_stage.manifest().entry_point(), "place");
}

#[test]
fn without_a_single_match_the_error_lists_the_entry_points() {
    let base = || options("glsl450");
    for (options, message) in [
        (base(), "more than one entry point"),
        (base().with_entry_point("main"), "no entry point named `main`"),
        (base().with_stage(Stage::Compute), "no comp entry point"),
        (base().with_entry_point("shade").with_stage(Stage::Vertex), "no vert entry point named `shade`"),
    ] {
        let error = spvx::translate(&shader("two-entry-points.frag"), &options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::EntryPoint);
        let text = error.to_string();
        assert!(text.contains(message) && text.contains("`place` (vert), `shade` (frag)"), "{text}");
    }
}
