//! Slots that a host fixes through the API. The command's tests cover the files.

use spvx::{Binding, BindingMap, BindingRule, ErrorKind, SlotClass, Translation};

use crate::{TARGETS, assert_has, options, shader, translated};

fn mapped(target: &str, map: BindingMap) -> Result<Translation, spvx::Error> {
    spvx::translate(&shader("descriptor-sets.frag"), &options(target).with_binding_map(map))
}

/// Of the descriptors 0.0, 1.0, 0.1 and 2.1, then of the push constants.
fn slots(translation: &Translation) -> [u32; 5] {
    let resources = translation.manifest().resources();
    [Some((0, 0)), Some((1, 0)), Some((0, 1)), Some((2, 1)), None]
        .map(|descriptor| resources.iter().find(|found| found.descriptor() == descriptor).unwrap().slot().unwrap())
}

#[test]
fn the_rest_is_placed_around_what_is_fixed() {
    let map = BindingMap::new().with_binding(Binding::descriptor(1, 0, 0)).with_binding(Binding::push_constants(1));
    assert_eq!(slots(&mapped("glsl450", map).unwrap()), [2, 0, 1, 0, 1]);
}

#[test]
fn the_most_particular_item_wins() {
    let map = BindingMap::new()
        .with_rule(BindingRule::shift(2))
        .with_rule(BindingRule::shift(4).for_class(SlotClass::Texture))
        .with_rule(BindingRule::shift(6).for_set(2))
        .with_rule(BindingRule::shift(8).for_set(1))
        .with_binding(Binding::descriptor(1, 0, 11));
    assert_eq!(slots(&mapped("hlsl50", map).unwrap()), [2, 11, 5, 7, 0]);
}

#[test]
fn a_map_that_does_not_suit_is_an_error() {
    let fixing = |binding| BindingMap::new().with_binding(binding);
    for (map, complaint) in [
        (fixing(Binding::descriptor(0, 0, 3)).with_binding(Binding::push_constants(3)), "overlap at uniform slot 3"),
        (fixing(Binding::descriptor(0, 0, 3)).with_binding(Binding::descriptor(0, 0, 4)), "two slots"),
        (fixing(Binding::descriptor(0, 0, 14)), "only 14 uniform slots"),
        (fixing(Binding::descriptor(0, 0, 1).in_space(1)), "last space is 0"),
        (BindingMap::new().with_rule(BindingRule::shift(0)), "overlap"),
        (BindingMap::new().with_limit(SlotClass::Sampler, 17), "only 16 sampler slots"),
    ] {
        let error = mapped("hlsl50", map).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BindingMap);
        assert_has(&error.to_string(), &[complaint], &[]);
    }
}

#[test]
fn a_limit_holds_for_assigned_slots_too() {
    assert!(mapped("glsl450", BindingMap::new().with_limit(SlotClass::Uniform, 3)).is_ok());
    assert!(mapped("glsl450", BindingMap::new().with_limit(SlotClass::Uniform, 2)).is_err());
}

#[test]
fn an_entry_that_fits_nothing_gives_a_note() {
    let translation = mapped("glsl450", BindingMap::new().with_binding(Binding::descriptor(7, 7, 9))).unwrap();
    assert!(translation.diagnostics().iter().any(|note| note.code() == "unused-binding"));
}

#[test]
fn a_manifest_given_back_keeps_its_slots() {
    for target in TARGETS {
        let shifted = (0..3).map(|set| BindingRule::shift(1 + 4 * set).for_set(set));
        let first = mapped(target, shifted.fold(BindingMap::new(), BindingMap::with_rule)).unwrap();
        let again = mapped(target, BindingMap::from_resources(first.manifest().resources())).unwrap();
        assert_ne!(first.source(), translated("descriptor-sets.frag", target).source());
        assert_eq!(first.source(), again.source());
    }
}
