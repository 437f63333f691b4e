//! The names of targets and stages.

use spvx::{Stage, Target};

#[test]
fn every_target_displays_as_it_was_parsed() {
    let names = "vulkan glsl110 glsl120 glsl130 glsl140 glsl150 glsl330 glsl400 glsl410 glsl420 glsl430 glsl440 \
                 glsl450 glsl460 essl100 essl300 essl310 essl320 webgl1 webgl2 \
                 hlsl30 hlsl40 hlsl41 hlsl50 hlsl51 hlsl60 hlsl61 \
                 hlsl62 hlsl63 hlsl64 hlsl65 hlsl66 hlsl67 hlsl68";
    for name in names.split(' ') {
        assert_eq!(name.parse::<Target>().unwrap().to_string(), name);
    }
}

#[test]
fn a_browser_is_a_target_of_its_own() {
    assert_ne!("webgl1".parse::<Target>(), "essl100".parse());
    assert_ne!("webgl2".parse::<Target>(), "essl300".parse());
}

#[test]
fn an_unknown_target_is_told_the_known_ones() {
    for name in
        ["", "glsl", "glsl300", "glsl455", "glsl0450", "glsl+450", "essl450", "hlsl69", "hlsl306", "gls\u{e9}450"]
    {
        assert!(name.parse::<Target>().unwrap_err().to_string().contains("essl310"), "{name}");
    }
}

#[test]
fn every_stage_displays_as_it_was_parsed() {
    for name in "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall".split(' ') {
        assert_eq!(name.parse::<Stage>().unwrap().to_string(), name);
    }
    assert!("pixel".parse::<Stage>().unwrap_err().to_string().contains("frag"));
}
