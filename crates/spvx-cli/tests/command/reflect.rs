//! `spvx reflect`.

use serde_json::{Value, json};

use crate::Folder;

impl Folder {
    pub fn reflected(&self, line: &str) -> Value {
        let run = self.run(&format!("reflect --json {line}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }
}

pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|found| found["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

#[test]
fn the_tables_have_a_row_for_each_thing() {
    let folder = Folder::new();
    for (name, rows) in [
        (
            "lighting.frag",
            &[
                "Capabilities: Shader",
                "main frag OriginUpperLeft",
                "uniform buffer scene Scene 0 0 224 read set ",
                "combined sampler shadowMap image<f32, 2D, depth> 0 2 read, compared",
                "Output color vec4<f32> 0 written location ",
                "scene 0..76, 80..220",
                "sunMatrix mat4x4<f32> 0 64 16, column-major",
                "lights Light[4] 96 128 32",
            ][..],
        ),
        (
            "specialization.comp",
            &["main comp 4 (constant 0) x 1 x 1", "3 GAIN f32 0.5", "Input LocalInvocationIndex u32"],
        ),
        ("separate-samplers.frag", &["main surface tiled sampled"]),
    ] {
        let run = folder.run(&format!("reflect {name}.spv"));
        let lines: Vec<_> =
            run.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        for row in rows {
            assert!(lines.iter().any(|line| line.starts_with(row)), "`{row}` is not in\n{}", run.stdout);
        }
    }
}

#[test]
fn the_json_is_versioned_and_refers_to_types_by_id() {
    let all = Folder::new().reflected("lighting.frag.spv");
    assert_eq!((&all["version"], &all["entry_points"][0]["stage"]), (&json!(1), &json!("frag")));
    let (scene, block) = (named(&all["variables"], "scene"), named(&all["types"], "Scene"));
    assert_eq!(
        (&scene["kind"], &scene["ty"], &block["kind"]),
        (&json!("uniform_buffer"), &block["id"], &json!("struct"))
    );
    assert_eq!(scene["read_ranges"][0], json!({ "start": 0, "end": 76 }));
    assert_eq!(named(&scene["decorations"], "Binding")["operands"], json!([0]));
    assert_eq!(named(&block["members"], "eye")["offset"], 80);
}

#[test]
fn choosing_an_entry_point_leaves_only_what_it_uses() {
    let folder = Folder::new();
    let count =
        |flags| folder.reflected(&format!("two-entry-points.frag.spv {flags}"))["variables"].as_array().unwrap().len();
    assert!(count("--entry shade") < count("") && count("--entry shade") == count("--used --stage frag"));
    let run = folder.run("reflect two-entry-points.frag.spv --used");
    assert!(run.status == 1 && run.stderr.contains("error[entry-point]"), "{}", run.stderr);
}

#[test]
fn a_name_cannot_control_the_terminal() {
    let name = "a\x1b[2J\tb\n\u{202e}";
    let run = Folder::new().run_with("reflect lighting.frag.spv", |command| {
        command.args(["scene", "Scene", "scene.eye"].map(|item| format!("--rename={item}={name}")))
    });
    assert_eq!(run.stdout.matches(r"a\u{1b}[2J\tb\n\u{202e}").count(), 5, "{}", run.stdout);
    assert!(!run.stdout.contains(['\x1b', '\t', '\u{202e}']));
}

#[test]
fn a_failure_changes_no_file() {
    let folder = Folder::new();
    for command in ["reflect", "inspect"] {
        assert_eq!(folder.run(&format!("{command} bad.spv --output old.txt")).status, 1);
        assert_eq!(folder.run(&format!("{command} old.txt --output ./old.txt")).status, 2);
        assert_eq!(folder.read("old.txt"), "old");
    }
}
