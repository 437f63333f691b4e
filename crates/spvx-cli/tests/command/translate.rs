//! `spvx INPUT...`: its streams, files and exit statuses.

use std::fs::{self, File};

use crate::Folder;

#[test]
fn source_goes_to_stdout_and_diagnostics_to_stderr() {
    let folder = Folder::new();
    let run = folder.run("descriptor-sets.frag.spv --target glsl450");
    assert_eq!((run.status, run.stdout), (0, folder.expected("descriptor-sets.frag.spv", "glsl450")));
    assert!(run.stderr.contains("note[assigned-slots]"), "{}", run.stderr);
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    let module = File::open(folder.path("lighting.frag.spv")).unwrap();
    let run = folder.run_with("- --target hlsl60", |command| command.stdin(module));
    assert_eq!((run.status, run.stdout), (0, folder.expected("lighting.frag.spv", "hlsl60")));
}

#[test]
fn output_replaces_a_file() {
    let folder = Folder::new();
    let before = folder.file_count();
    let run = folder.run("lighting.frag.spv --target vulkan --output old.txt");
    assert_eq!((run.status, run.stdout.as_str(), folder.file_count()), (0, "", before));
    assert_eq!(folder.read("old.txt"), folder.expected("lighting.frag.spv", "vulkan"));
}

#[test]
fn the_manifest_is_versioned_json() {
    let folder = Folder::new();
    assert_eq!(folder.run("descriptor-sets.frag.spv --target hlsl60 --manifest slots.json").status, 0);
    let manifest: serde_json::Value = serde_json::from_str(&folder.read("slots.json")).unwrap();
    assert_eq!(
        (&manifest["version"], &manifest["target"], &manifest["stage"]),
        (&1.into(), &"hlsl60".into(), &"frag".into())
    );
    let descriptor = serde_json::json!({ "set": 0, "binding": 1 });
    let sky = manifest["resources"].as_array().unwrap().iter().find(|found| found["descriptor"] == descriptor).unwrap();
    assert_eq!(
        (&sky["kind"], &sky["register_class"], &sky["slot"]),
        (&"combined_sampler".into(), &"t".into(), &1.into())
    );
}

#[test]
fn entry_and_stage_choose_the_same_shader() {
    let folder = Folder::new();
    let by_name = folder.run("two-entry-points.frag.spv --target glsl450 --entry shade");
    let by_stage = folder.run("two-entry-points.frag.spv --target glsl450 --stage frag");
    assert_eq!((by_name.status, by_stage.status), (0, 0));
    assert_eq!(by_name.stdout, by_stage.stdout);
}

#[test]
fn a_failed_run_exits_with_1_and_changes_no_file() {
    let folder = Folder::new();
    let before = folder.file_count();
    for (line, complaint) in [
        ("bad.spv --target glsl450", "error[invalid]"),
        ("missing.spv --target glsl450", "cannot read missing.spv"),
        ("double.comp.spv --target essl310 --manifest new.json", "error[unsupported]"),
        ("two-entry-points.frag.spv --target glsl450", "`place` (vert), `shade` (frag)"),
        ("lighting.frag.spv --target glsl450 --manifest missing/new.json", "cannot write"),
    ] {
        let run = folder.run(&format!("{line} --output old.txt"));
        assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{line}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
        assert_eq!((folder.read("old.txt").as_str(), folder.file_count()), ("old", before), "{line}");
    }
}

#[test]
fn a_usage_error_exits_with_2_and_changes_no_file() {
    let folder = Folder::new();
    let before = (folder.file_count(), fs::read(folder.path("lighting.frag.spv")).unwrap());
    for (rest, complaint) in [
        ("", "--target"),
        ("--target glsl9000", "unknown target"),
        ("--target vulkan --fixup flip-y,", "is empty"),
        ("--target vulkan --stage pixel", "unknown stage"),
        ("--target vulkan --output a --out-dir b", "cannot be used with"),
        ("bad.spv --target vulkan", "need --out-dir"),
        ("bad.spv --target vulkan --out-dir out --manifest a", "several inputs"),
        ("- --target vulkan --out-dir out", "no file name"),
        ("other/lighting.frag.spv --target vulkan --out-dir out", "would both go to"),
        ("--target vulkan --output a --manifest ./a", "would both go to"),
        ("--target vulkan --manifest -", "would both go to"),
        ("--target vulkan --output ./lighting.frag.spv", "would overwrite the input"),
        ("--target vulkan --manifest lighting.frag.spv", "would overwrite the input"),
    ] {
        let run = folder.run(&format!("lighting.frag.spv {rest}"));
        assert_eq!(run.status, 2, "{rest}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
        assert_eq!((folder.file_count(), fs::read(folder.path("lighting.frag.spv")).unwrap()), before, "{rest}");
    }
}
