//! Options that have no effect, or that would give invalid source.

use spvx::{Options, Precision, Severity, TessellationMode, UniformBlocks};

use crate::{assert_has, options, parsed};

fn warnings(shader: &str, options: &Options) -> Vec<String> {
    let translation = parsed(shader).translate(options).unwrap();
    let warnings = translation.diagnostics().iter().filter(|own| own.severity() == Severity::Warning);
    warnings.map(|own| format!("{}: {}", own.code(), own.message())).collect()
}

#[test]
fn a_value_that_matches_nothing_gives_a_warning() {
    let both = options("glsl450").with_tessellation_mode(TessellationMode::Quads);
    for (shader, given, expected) in [
        ("edits.vert", options("hlsl50").with_vertex_semantic(9, "FOO"), "`vertex-semantic` names no attribute: 9:FOO"),
        (
            "edits.vert",
            options("essl300").with_external_sampler(0, 0),
            "`external-sampler` names no sampled image: 0:0",
        ),
        (
            "textured.frag",
            options("essl300").with_framebuffer_fetch(3, 0),
            "`framebuffer-fetch` names no subpass input: 3",
        ),
        (
            "edits.vert",
            options("glsl450").with_allowed_extensions(["GL_NOPE"]),
            "`extensions` names what spvx never uses: GL_NOPE",
        ),
        ("edits.vert", options("glsl450").with_substitute("absent", "other"), "`substitute` names no variable: absent"),
        (
            "edits.vert",
            both.with_tessellation_mode(TessellationMode::Triangles),
            "`tessellation` has modes that an earlier one excludes: Triangles",
        ),
    ] {
        assert_eq!(warnings(shader, &given), [format!("unused-option: {expected}")]);
    }
    assert_eq!(warnings("edits.vert", &options("hlsl50").with_vertex_semantic(0, "POSITION")), [""; 0]);
}

#[test]
fn an_option_that_the_target_ignores_gives_a_warning() {
    for (given, expected) in [
        (options("hlsl30").with_uniform_blocks(UniformBlocks::Flat), "`uniform-blocks` has no effect on hlsl30"),
        (options("vulkan").with_uniform_blocks(UniformBlocks::Flat), "`uniform-blocks` has no effect on vulkan"),
        (options("essl300").with_vertex_semantic(9, "FOO"), "`vertex-semantic` has no effect on essl300"),
        (
            options("glsl330").with_default_float_precision(Precision::Medium),
            "`float-precision` has no effect on glsl330",
        ),
    ] {
        assert_eq!(warnings("textured.vert", &given), [format!("ignored-option: {expected}")]);
    }
}

#[test]
fn link_warns_of_the_options_for_a_lone_stage() {
    let (module, given) = (parsed("textured.vert"), options("glsl330").with_next_stage(spvx::Stage::Geometry));
    let program = spvx::link(module.entry_points(), &given.with_io_blocks(true)).unwrap();
    assert_eq!(program.diagnostics().filter(|warning| warning.code() == "ignored-option").count(), 2);
}

#[test]
fn a_semantic_that_the_compiler_would_reject_is_an_error() {
    for (target, semantic) in [("hlsl30", "MY_POS".into()), ("hlsl30", "COLOR16".into()), ("hlsl50", "A".repeat(2000))]
    {
        let error = parsed("textured.vert").translate(&options(target).with_vertex_semantic(0, semantic)).unwrap_err();
        assert_has(&error.to_string(), &["cannot be the semantic"], &[]);
    }
}

#[test]
fn help_for_a_browser_names_only_what_browsers_have() {
    for path in spvx_testkit::shaders::files().filter(|path| spvx_testkit::shaders::is_module(path)) {
        for target in ["webgl1", "webgl2"] {
            let Err(error) = spvx::translate(&std::fs::read(&path).unwrap(), &options(target)) else { continue };
            assert_has(error.diagnostic().help().unwrap_or_default(), &[], &["vulkan", "glsl", "essl", "hlsl"]);
        }
    }
}

#[test]
fn vulkan_takes_no_view_index_from_the_host() {
    let error = parsed("multiview.vert").translate(&options("vulkan").with_allowed_extensions([""; 0])).unwrap_err();
    assert_has(&error.diagnostic().render("multiview.vert.spv"), &["GL_EXT_multiview"], &[]);
}
