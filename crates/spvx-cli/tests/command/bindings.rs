//! Binding maps as files.

use std::fs;

use crate::{Folder, Run};

const JSON: &str = r#"{
  "version": 1,
  // Editors let people write comments.
  "bindings": [{ "set": 1, "binding": 0, "slot": 9 }, { "kind": "push_constants", "slot": 7 }],
  "rules": [{ "set": 2, "shift": 4 }],
}"#;

const TOML: &str = r#"version = 1
bindings = [{ set = 1, binding = 0, slot = 9 }, { kind = "push_constants", slot = 7 }]

[[rules]]
set = 2
shift = 4
"#;

fn with_map(name: &str, contents: impl AsRef<[u8]>) -> Run {
    let folder = Folder::new();
    fs::write(folder.path(name), contents).unwrap();
    folder.run(&format!("descriptor-sets.frag.spv --target hlsl50 --bindings {name}"))
}

#[test]
fn a_map_gives_the_same_however_it_is_saved() {
    let expected = with_map("map.json", JSON).stdout;
    assert!(["(b9)", "(b7)", "(t5)", "(s5)"].iter().all(|register| expected.contains(register)), "{expected}");
    for (name, text) in [("map.json", JSON), ("MAP.TOML", TOML)] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &wide] {
            assert_eq!(with_map(name, bytes).stdout, expected);
        }
    }
}

#[test]
fn a_fault_in_a_map_has_a_file_a_line_and_a_column() {
    for (name, text, place, complaint) in [
        ("map.json", JSON.replace("shift", "shfit"), "map.json:5:25", "unknown key `shfit`"),
        ("map.json", JSON.replace("9", "7"), "map.json:4:", "overlap at uniform slot 7"),
        ("map.json", JSON.replace("9", "\"9\""), "map.json:4:50", "without quotation marks"),
        ("map.json", JSON.replace(": 1,\n", ": 2,\n"), "map.json:2:14", "only version 1"),
        ("map.toml", TOML.replace("9", "14"), "map.toml:2:44", "only 14 uniform slots"),
        ("map.toml", TOML.replace("4", "-4"), "map.toml:6:9", "whole number"),
        ("map.toml", TOML.replace("]]", "]"), "map.toml:4:", "invalid TOML"),
    ] {
        let run = with_map(name, text);
        assert!(run.status == 1 && run.stderr.contains(place) && run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn a_manifest_is_a_map() {
    for target in ["essl310", "hlsl50", "hlsl60", "vulkan"] {
        let folder = Folder::new();
        fs::write(folder.path("map.toml"), "version = 1\nrules = [{ shift = 3 }]").unwrap();
        let link = |map: &str| {
            let run = folder.run(&format!("link textured.vert.spv textured.frag.spv -t {target} --bindings {map}"));
            assert_eq!(run.status, 0, "{}", run.stderr);
            folder.read("textured.json")
        };
        assert_eq!(link("map.toml"), link("textured.json"));
        let single =
            |rest: &str| folder.run(&format!("separate-samplers.frag.spv -t {target} --bindings {rest}")).stdout;
        assert_eq!(single("map.toml --manifest one.json"), single("one.json"));
    }
}

#[test]
fn root_constants_are_one_entry_of_a_map() {
    let run = Folder::new().run("textured.frag.spv --target hlsl51 --root-constants 3:9");
    assert!(run.stdout.contains("register(b3, space9)"), "{}", run.stderr);
}
