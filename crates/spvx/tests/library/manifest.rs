//! What the manifest tells a host.

use std::collections::HashSet;

use spvx::{Manifest, Resource, ResourceKind, Stage};

use crate::{TARGETS, translated};

fn at(manifest: &Manifest, descriptor: Option<(u32, u32)>) -> &Resource {
    manifest.resources().iter().find(|resource| resource.descriptor() == descriptor).unwrap()
}

#[test]
fn it_describes_the_translation_in_the_names_of_the_source() {
    for target in TARGETS {
        let translation = translated("descriptor-sets.frag", target);
        let manifest = translation.manifest();
        assert_eq!((manifest.version(), manifest.entry_point(), manifest.stage()), (1, "main", Stage::Fragment));
        assert_eq!(manifest.target().to_string(), target);
        assert_eq!(manifest.resources().len(), 5, "{manifest:#?}");
        for resource in manifest.resources() {
            assert!(!resource.name().is_empty() && translation.source().contains(resource.name()), "{resource:?}");
            assert_eq!(resource.count(), Some(1));
        }
    }
}

#[test]
fn vulkan_keeps_every_descriptor() {
    let translation = translated("descriptor-sets.frag", "vulkan");
    for resource in translation.manifest().resources() {
        assert_eq!(resource.slot().map(|slot| (resource.space(), slot)), resource.descriptor());
        assert_eq!(resource.register_class(), None);
    }
}

#[test]
fn opengl_keeps_set_zero_and_gives_the_rest_free_slots() {
    let translation = translated("descriptor-sets.frag", "glsl450");
    let manifest = translation.manifest();
    assert_eq!(at(manifest, Some((0, 0))).slot(), Some(0));
    assert_eq!(at(manifest, None).kind(), ResourceKind::PushConstants);
    let slots: HashSet<_> = [Some((0, 0)), Some((1, 0)), None].map(|found| at(manifest, found).slot().unwrap()).into();
    assert_eq!(slots.len(), 3);
}

#[test]
fn a_combined_sampler_in_hlsl_is_one_entry_with_two_registers() {
    let translation = translated("descriptor-sets.frag", "hlsl60");
    let decal = at(translation.manifest(), Some((2, 1)));
    assert_eq!((decal.kind(), decal.register_class()), (ResourceKind::CombinedSampler, Some('t')));
    assert_eq!((decal.slot(), decal.space()), (Some(1), 2));
    assert_eq!((decal.sampler_slot(), decal.sampler_space()), (Some(1), Some(2)));
}

#[test]
fn on_opengl_each_pair_names_its_sampler() {
    let translation = translated("separate-samplers.frag", "essl310");
    let pairs = translation.manifest().resources().iter().filter(|resource| resource.descriptor() == Some((0, 0)));
    let samplers: HashSet<_> = pairs.map(Resource::sampler_descriptor).collect();
    assert_eq!(samplers, [Some((0, 2)), Some((0, 3))].into());
}

#[test]
fn specialization_constants_have_a_macro_except_on_vulkan() {
    for (target, expected) in
        [("vulkan", None), ("glsl450", Some("SPVX_CONSTANT_3")), ("hlsl60", Some("SPVX_CONSTANT_3"))]
    {
        let translation = translated("specialization.comp", target);
        let gain = translation.manifest().specialization_constants().iter().find(|found| found.id() == 3).unwrap();
        assert_eq!((gain.name(), gain.macro_name()), ("GAIN", expected));
        assert!(translation.source().contains(expected.unwrap_or("constant_id")));
    }
}
