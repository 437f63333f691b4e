//! What a host has to do, and the names that it finds, so that OpenGL and Direct3D behave as Vulkan does.

use spvx::{Binding, BindingMap, BindingRule, CrossOption, HostState, Module, SlotClass, Stage, Surface};

use crate::{assert_has, options, parsed, translated};

fn asks_for(translation: &spvx::Translation, state: HostState) -> bool {
    translation.manifest().host_state().contains(&state)
}

#[test]
fn opengl_has_to_enable_each_clip_distance() {
    let name = "two-clip-distances.vert";
    let [opengl, direct3d] = ["glsl450", "hlsl50"].map(|target| translated(name, target));
    assert!(asks_for(&opengl, HostState::ClipDistances) && !asks_for(&direct3d, HostState::ClipDistances));
    assert_eq!((opengl.manifest().clip_distances(), direct3d.manifest().clip_distances()), (2, 0));
}

#[test]
fn only_the_compatibility_profile_has_to_enable_sprites() {
    assert!(asks_for(&translated("point-coordinate.frag", "glsl120"), HostState::PointSprites));
    assert!(!asks_for(&translated("point-coordinate.frag", "glsl330"), HostState::PointSprites));
}

#[test]
fn a_flat_member_of_a_block_needs_the_first_vertex() {
    let module = parsed("flat-member-of-input-block.frag");
    let translation = module.translate(&options("glsl450").with_io_blocks(true)).unwrap();
    assert!(asks_for(&translation, HostState::FirstProvokingVertex));
}

#[test]
fn depth_keeps_its_range_where_the_host_can_clip_it_so() {
    for (target, is_kept) in [("glsl450", true), ("glsl440", false), ("essl320", false)] {
        let options = options(target).with_vulkan_coordinates(Surface::Window);
        let translation = parsed("textured.vert").translate(&options).unwrap();
        assert_eq!(asks_for(&translation, HostState::ZeroToOneDepth), is_kept);
        assert_eq!(translation.source().contains("gl_Position.z ="), !is_kept);
    }
}

#[test]
fn only_the_last_stage_fixes_the_position_up() {
    let options = options("glsl450").with_vulkan_coordinates(Surface::Window).with_next_stage(Stage::Geometry);
    assert_has(parsed("textured.vert").translate(&options).unwrap().source(), &[], &["-gl_Position.y"]);
}

#[test]
fn a_position_that_passes_through_is_fixed_up_before() {
    let modules = [parsed("textured.vert"), parsed("position-passes-through.geom")];
    let options = options("glsl450").with_vulkan_coordinates(Surface::Window);
    let program = spvx::link(modules.iter().flat_map(Module::entry_points), &options).unwrap();
    assert_has(program.stage(Stage::Vertex).unwrap().source(), &["-gl_Position.y"], &[]);
}

#[test]
fn the_manifest_counts_the_slots_that_the_device_needs() {
    let translation = translated("storage-bindings-beyond-guaranteed-slots.comp", "essl310");
    let counts = [SlotClass::Storage, SlotClass::Image, SlotClass::Texture]
        .map(|class| translation.manifest().slot_count(class));
    assert_eq!(counts, [10, 11, 0]);
}

#[test]
fn stream_output_is_declared_by_the_manifest() {
    let translation = translated("position-captured-by-feedback.vert", "hlsl50");
    let [captured] = translation.manifest().stream_output() else { panic!("{translation:?}") };
    assert_eq!(
        (captured.semantic(), captured.components(), captured.offset(), captured.stride()),
        ("SV_Position", 4, 0, 16)
    );
}

#[test]
fn stages_that_are_translated_apart_share_no_name_between_descriptors() {
    for (name, target) in
        [("samplers", "glsl330"), ("samplers", "essl310"), ("blocks", "glsl450"), ("blocks", "essl100")]
    {
        let [vertex, fragment] = ["vert", "frag"].map(|stage| {
            let translation = translated(&format!("different-{name}-with-one-name.{stage}"), target);
            let resource = translation.manifest().resources()[0].clone();
            resource.uniforms().first().map_or(resource.name(), |uniform| uniform.name()).to_owned()
        });
        assert_ne!(vertex, fragment, "{name} on {target}");
    }
}

#[test]
fn a_binding_map_has_to_tell_aliases_apart() {
    let module = parsed("aliased-images.frag");
    let spaces = |map: BindingMap| {
        let translation = module.translate(&options("hlsl66").with_binding_map(map))?;
        let of = |name| translation.manifest().resources().iter().find(|own| own.image_type() == Some(name)).cloned();
        Ok::<_, spvx::Error>((["2d", "cube"].map(|name| of(name).unwrap().space()), translation))
    };
    let slot = Binding::descriptor(0, 0, 0);
    for vague in [BindingMap::new().with_binding(slot.in_space(10)), BindingMap::new().with_rule(BindingRule::shift(0))]
    {
        assert_has(&spaces(vague).unwrap_err().to_string(), &["`2d`", "`cube`", "image_type"], &[]);
    }
    for (flat, cube) in [(10, 11), (11, 10)] {
        let typed =
            [("2d", flat), ("cube", cube)].map(|(name, space)| slot.with_image_type(name).unwrap().in_space(space));
        let (found, translation) = spaces(typed.into_iter().fold(BindingMap::new(), BindingMap::with_binding)).unwrap();
        assert_eq!(found, [flat, cube]);
        assert_eq!(spaces(BindingMap::from_resources(translation.manifest().resources())).unwrap().0, found);
    }
    assert!(slot.with_image_type("2d_uint_array").is_err());
}

#[test]
fn a_host_of_spirv_cross_gets_its_bases_from_the_system_on_the_newest_model() {
    let options = options("hlsl68").with_cross_option(CrossOption::Interface);
    let translation = parsed("base-vertex-in-non-indexed-draw.vert").translate(&options).unwrap();
    assert_has(translation.source(), &["SV_StartVertexLocation"], &["cbuffer"]);
}
