//! `spvx link`: its files and its choices.

use std::fs;

use crate::Folder;

#[test]
fn it_writes_each_stage_and_the_manifest() {
    for (line, expected) in [
        ("textured.vert.spv textured.frag.spv -t essl300", &["textured.frag", "textured.json", "textured.vert"][..]),
        ("textured.frag.spv textured.vert.spv -t hlsl50 --name a", &["a.frag.hlsl", "a.json", "a.vert.hlsl"]),
        ("two-entry-points.frag.spv -t glsl330 --name a", &["a.frag", "a.json", "a.vert"]),
        ("two-entry-points.frag.spv -t glsl330 --name a --entry vert=place", &["a.json", "a.vert"]),
    ] {
        let folder = Folder::new();
        let run = folder.run(&format!("link {line} --out-dir out"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert_eq!(folder.files("out"), expected);
    }
}

#[test]
fn a_program_that_does_not_link_names_both_files_and_writes_none() {
    let folder = Folder::new();
    let run = folder.run("link textured.vert.spv descriptor-sets.frag.spv --target essl300 --out-dir out");
    assert_eq!(run.status, 1);
    for part in ["error[link]", "textured.vert.spv", "descriptor-sets.frag.spv"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
    assert!(folder.files("out").is_empty());
}

#[test]
fn it_overwrites_no_input_and_no_map() {
    let folder = Folder::new();
    fs::copy(folder.path("textured.vert.spv"), folder.path("a.vert")).unwrap();
    fs::write(folder.path("b.json"), r#"{ "version": 1 }"#).unwrap();
    for line in ["a.vert textured.frag.spv", "textured.vert.spv --name b --bindings b.json"] {
        let run = folder.run(&format!("link {line} --target essl300"));
        assert!(run.status == 2 && run.stderr.contains("would overwrite"), "{}", run.stderr);
    }
}

#[test]
fn match_vulkan_is_a_set_of_fix_ups() {
    let folder = Folder::new();
    let source = |flags: &str| folder.run(&format!("textured.vert.spv --target essl300 {flags}")).stdout;
    assert_eq!(source("--match-vulkan"), source("--fixup flip-y,signed-depth"));
    assert_eq!(source("--match-vulkan=texture"), source("--fixup signed-depth"));
    assert_ne!(source("--match-vulkan=texture"), source(""));
}
