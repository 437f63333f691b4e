//! `Module::check`, and the targets that a refusal's help names.

use spvx::{Approximation, Diagnostic, ErrorKind, Module, Options, Target};

use crate::{assert_has, options, parsed, shader, shaders};

fn assert_obstacles(name: &str, target: &str, expected: &[&str]) {
    let check = parsed(name).check(&options(target)).unwrap();
    let found: Vec<_> = check.obstacles().iter().map(Diagnostic::message).collect();
    assert_has(&found.join("\n"), expected, &[]);
    assert!(check.is_complete() && found.len() == expected.len(), "{name}: {found:#?}");
}

#[test]
fn every_obstacle_is_found_whichever_step_meets_it() {
    assert_obstacles("interpolation-qualifiers.frag", "webgl1", &["every varying", "`noperspective`", "`centroid`"]);
    assert_obstacles("multisampled-fetch.frag", "hlsl30", &["multisampled", "lacks queries"]);
    assert_obstacles("skinning.vert", "hlsl30", &["no free slots", "storage buffers"]);
    assert_obstacles("buffer-length.frag", "webgl1", &["storage buffers", "may wrap"]);
    assert_obstacles("canary.tesc", "hlsl50", &["modes of the tessellator", "how many control points"]);
    assert_obstacles("textured.frag", "webgl1", &[]);
}

#[test]
fn an_obstacle_that_may_hide_others_says_so() {
    let check = parsed("specialization.comp").check(&options("webgl2")).unwrap();
    assert_eq!((check.obstacles().len(), check.is_complete(), check.oldest_version()), (1, false, None));
}

#[test]
fn the_oldest_version_is_of_the_same_family_and_heeds_the_options() {
    let oldest = |name, options: Options| parsed(name).check(&options).unwrap().oldest_version().unwrap().to_string();
    assert_eq!(oldest("textured.frag", options("hlsl60")), "hlsl30");
    assert_eq!(oldest("specialization.comp", options("essl100")), "essl310");
    assert_eq!(oldest("specialization.comp", options("glsl330")), "glsl420");
    assert_eq!(oldest("specialization.comp", options("glsl330").with_allowed_extensions([""; 0])), "glsl430");
}

#[test]
fn what_is_no_obstacle_is_an_error() {
    let error = parsed("two-entry-points.frag").check(&options("hlsl50")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::EntryPoint);
}

#[test]
fn help_passes_over_a_version_that_has_the_feature_but_would_refuse() {
    // Compute shaders come with essl310, but no version of ES has doubles.
    let bytes = shader("double.comp");
    let module = Module::parse(&bytes).unwrap();
    let errors = [
        spvx::translate(&bytes, &options("essl300")).unwrap_err(),
        module.translate(&options("essl300")).unwrap_err(),
        module.trace(&options("essl300")).unwrap().refusal().unwrap().clone(),
        spvx::link(module.entry_points(), &options("essl300")).unwrap_err(),
    ];
    errors.iter().for_each(|error| assert_eq!(error.diagnostic().help(), Some("change the shader, or use glsl420")));
}

/// The options for each target that `help` names, with what it says to allow there.
fn advised(help: &str) -> impl Iterator<Item = Options> {
    help.split("; or ").flat_map(|clause| {
        let words = clause.split([' ', ',', '`']);
        let allowed = words.clone().filter_map(|word| word.parse::<Approximation>().ok());
        let targets = words.filter_map(|word| word.parse::<Target>().ok());
        targets.map(move |target| allowed.clone().fold(Options::new(target), Options::with_allowed))
    })
}

#[test]
fn a_check_agrees_with_the_translation_and_all_its_advice_holds() {
    let mut followed = 0;
    for ((name, bytes), target) in shaders().zip(["essl100", "hlsl30", "webgl1", "glsl140", "hlsl50"].iter().cycle()) {
        let module = Module::parse(&bytes).unwrap();
        if module.entry_points().len() > 1 {
            continue;
        }
        let check = module.check(&options(target)).unwrap();
        let error = module.translate(&options(target)).err();
        let first = check
            .obstacles()
            .iter()
            .find(|own| Some(own.message()) == error.as_ref().map(|error| error.diagnostic().message()));
        assert_eq!(
            (error.is_some(), first.is_some()),
            (!check.obstacles().is_empty(), error.is_some()),
            "{name} for {target}"
        );

        let diagnostics = check.obstacles().iter().chain(error.as_ref().map(spvx::Error::diagnostic));
        let mut advice: Vec<_> = diagnostics.flat_map(|own| advised(own.help().expect("each has a remedy"))).collect();
        advice.dedup();
        for options in &advice {
            assert!(module.translate(options).is_ok(), "{name} for {target}: {:#?}", check.obstacles());
        }
        followed += advice.len();
    }
    assert!(followed > 100, "{followed}");
}
