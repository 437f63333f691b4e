//! What each fix-up changes. The harness draws whole programs with the sets that match Vulkan.

use spvx::Fixup;

use crate::{assert_has, options, parsed, translated};

fn fixed(name: &str, fixup: Fixup) -> String {
    parsed(name).translate(&options("glsl450").with_fixup(fixup)).unwrap().into_source()
}

#[test]
fn a_fix_up_is_written_only_on_request() {
    for (name, fixup, change) in [
        ("textured.vert", Fixup::UnsignedDepth, "gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;"),
        ("fragment-built-ins.frag", Fixup::FlipFacing, "!gl_FrontFacing"),
        ("displace.tese", Fixup::FlipTessellation, ", ccw)"),
    ] {
        assert_has(&fixed(name, fixup), &[change], &[]);
        assert_has(translated(name, "glsl450").source(), &[], &[change]);
    }
}

#[test]
fn y_is_flipped_at_each_emitted_vertex() {
    let name = "position-at-each-emitted-vertex.geom";
    let (plain, flipped) = (translated(name, "glsl450"), fixed(name, Fixup::FlipY));
    assert_has(plain.source(), &[], &["-gl_Position.y"]);
    assert_eq!(flipped.matches("-gl_Position.y").count(), plain.source().matches("EmitVertex()").count());
}
