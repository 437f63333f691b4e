//! What only a module with many of one thing shows.

use spvx::{BindingMap, Options, Translation};
use spvx_stress::repeat::{self, Layout};
use spvx_stress::shapes;

fn options(target: &str) -> Options {
    Options::new(target.parse().unwrap())
}

fn translate(shape: &str, size: usize, options: &Options) -> Translation {
    spvx::translate(&shapes::module(shape, size), options).unwrap()
}

#[test]
fn diagnostics_of_one_kind_are_one_message_with_a_count() {
    for (shape, size, target) in
        [("printfs", 50, "glsl450"), ("misordered-blocks", 100, "glsl450"), ("gradient-sources", 100, "hlsl51")]
    {
        let translation = translate(shape, size, &options(target));
        let counted = translation.diagnostics().iter().filter(|own| own.message().ends_with("(and 49 more like it)"));
        assert_eq!(counted.count(), 1, "{shape}: {:?}", translation.diagnostics());
        assert!(translation.diagnostics().len() <= 2, "{shape}");
    }
}

#[test]
fn a_manifest_gives_each_of_many_aliases_its_slot_again() {
    let first = translate("aliased-buffers", 40, &options("hlsl60"));
    let map = BindingMap::from_resources(first.manifest().resources());
    let second = translate("aliased-buffers", 40, &options("hlsl60").with_binding_map(map));
    assert_eq!(second.source(), first.source());
    assert!(second.diagnostics().iter().all(|own| own.code() != "assigned-slots"));
}

#[test]
fn thousands_of_counted_loops_need_no_approximation() {
    translate("loops", 3000, &options("essl100"));
}

#[test]
fn a_phase_of_a_hull_shader_saves_and_restores_only_what_it_uses() {
    let options = options("hlsl60").with_allowed(spvx::Approximation::All);
    for shape in ["hull-barriers", "hull-calls"] {
        let [small, large] = [40, 400].map(|size| translate(shape, size, &options).source().len());
        assert!(large < 11 * small, "{shape}: {small} and {large} bytes");
    }
}

#[test]
fn a_repeated_body_is_translated_once_for_each_copy() {
    for layout in Layout::ALL {
        let bytes = repeat::body(&shapes::module("loops", 1), 7, layout).unwrap();
        let translation = spvx::translate(&bytes, &options("glsl450")).unwrap();
        assert_eq!(translation.source().matches(" < 2").count(), 7, "{layout:?}");
    }
}
