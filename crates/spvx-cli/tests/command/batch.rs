//! Many modules, targets and entry points in one run.

use std::fs;

use spvx_testkit::Assembly;

use crate::Folder;

#[test]
fn one_bad_input_does_not_stop_a_batch() {
    let folder = Folder::new();
    let run = folder.run("bad.spv missing.spv lighting.frag.spv --target hlsl50 --out-dir new/out");
    assert_eq!(run.status, 1);
    assert!(
        run.stderr.contains("bad.spv") && run.stderr.ends_with("1 translated, 2 failed, 0 warnings\n"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.read_sealed("new/out/lighting.frag.hlsl"), folder.expected("lighting.frag.spv", "hlsl50"));
    assert_eq!(folder.files("new"), ["out/lighting.frag.hlsl"]);
}

#[test]
fn folders_keep_their_structure() {
    for (inputs, expected) in [
        ("a", &["deep/er/y.frag.glsl", "x.glsl"][..]),
        ("a/ a textured.vert.spv", &["deep/er/y.frag.glsl", "textured.vert.glsl", "x.glsl"]),
        ("a/deep/.. b", &["a/deep/er/y.frag.glsl", "a/x.glsl", "b/x.glsl"]),
    ] {
        let folder = Folder::new();
        ["a/x.spv", "a/deep/er/y.frag.SPV", "b/x.spv"].iter().for_each(|name| folder.copy("lighting.frag.spv", name));
        ["a/notes.txt", "a/._x.spv", "a/.git/z.spv"].iter().for_each(|name| folder.copy("bad.spv", name));
        let run = folder.run(&format!("{inputs} --target vulkan --out-dir out"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert_eq!(folder.files("out"), expected);
        assert_eq!(folder.read_sealed(&format!("out/{}", expected[0])), folder.expected("lighting.frag.spv", "vulkan"));
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_a_broken_one_matters_only_if_it_is_named_like_a_module() {
    let folder = Folder::new();
    folder.copy("lighting.frag.spv", "other/x.spv");
    fs::create_dir(folder.path("in")).unwrap();
    for (target, link) in [("../other", "in/linked"), (".", "in/loop"), ("gone", "in/stale"), ("gone", "in/lost.spv")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let run = folder.run("in -t vulkan --out-dir out");
    assert!(
        run.stderr.contains("cannot read in/lost.spv") && run.stderr.matches("error[").count() == 1,
        "{}",
        run.stderr
    );
    assert_eq!((run.status, folder.files("out")), (1, vec!["linked/x.glsl".into()]));
}

#[test]
fn a_folder_with_no_modules_is_an_error_that_stops_nothing_else() {
    let folder = Folder::new();
    folder.copy("old.txt", "empty/sky.frag");
    for rest in ["", "--out-dir out", "lighting.frag.spv --out-dir out"] {
        assert!(!folder.path("out").exists());
        let run = folder.run(&format!("empty {rest} --target vulkan"));
        assert!(run.status == 1 && run.stderr.contains("the folder empty has no modules"), "{}", run.stderr);
    }
    assert_eq!(folder.files("out"), ["lighting.frag.glsl"]);
}

#[test]
fn each_target_gets_a_folder_and_fails_alone() {
    let folder = Folder::new();
    let run =
        folder.run("double.comp.spv lighting.frag.spv bad.spv -t glsl450,essl300 -t hlsl60,essl300 --out-dir out");
    assert!(run.status == 1 && run.stderr.contains("= translating for essl300"), "{}", run.stderr);
    assert_eq!(run.stderr.matches("error[invalid]").count(), 1);
    assert!(run.stderr.contains("5 translated, 4 failed"), "{}", run.stderr);
    assert_eq!(folder.files("out/essl300"), ["lighting.frag.glsl"]);
    for (target, extension) in [("glsl450", "glsl"), ("hlsl60", "hlsl")] {
        let written = folder.read_sealed(&format!("out/{target}/double.comp.{extension}"));
        assert_eq!(written, folder.expected("double.comp.spv", target));
    }
}

#[test]
fn every_entry_point_gets_a_file() {
    let folder = Folder::new();
    folder.copy("two-entry-points.frag.spv", "two.spv");
    let line = "two.spv lighting.frag.spv -t glsl450 --all-entry-points";
    assert_eq!(folder.run(&format!("{line} --out-dir all")).status, 0);
    assert_eq!(folder.files("all"), ["lighting.frag.glsl", "two.place.vert.glsl", "two.shade.frag.glsl"]);
    assert_eq!(folder.read_sealed("all/two.place.vert.glsl"), folder.run("two.spv -t glsl450 --entry place").stdout);
    assert_eq!(folder.run(&format!("{line} --stage frag --out-dir some")).status, 0);
    assert_eq!(folder.files("some"), ["lighting.frag.glsl", "two.shade.frag.glsl"]);
}

#[test]
fn the_name_of_an_entry_point_is_no_path() {
    let folder = Folder::new();
    let long = "x".repeat(300);
    let entry_points = ["../a", "..:A", &long].map(|name| format!("OpEntryPoint Vertex %main \"{name}\" ")).concat();
    let module = Assembly::new(&format!(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  {entry_points}
         %void = OpTypeVoid  %procedure = OpTypeFunction %void
         %main = OpFunction %void None %procedure  %entry = OpLabel  OpReturn  OpFunctionEnd"
    ));
    fs::write(folder.path("m.spv"), module.bytes()).unwrap();
    assert_eq!(folder.run("m.spv -t vulkan --all-entry-points --out-dir out").status, 0);
    assert_eq!(
        folder.files("out"),
        ["m.___A-2.vert.glsl", "m.___a.vert.glsl", &format!("m.{}.vert.glsl", &long[..100])]
    );
}

#[test]
fn what_would_collide_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    folder.copy("two-entry-points.frag.spv", "in/two.spv");
    folder.copy("lighting.frag.spv", "in/two.shade.frag.spv");
    for (line, complaint) in [
        ("in -t vulkan", "need --out-dir"),
        ("in/two.spv -t vulkan,hlsl50 -o out", "several targets need --out-dir"),
        ("in/two.spv -t vulkan --all-entry-points", "several entry points need --out-dir"),
        ("in/two.spv -t vulkan,hlsl50 --out-dir out --manifest a", "describes one translation"),
        ("in -t vulkan --all-entry-points --out-dir out", "would both go to"),
    ] {
        let run = folder.run(line);
        assert!(run.status == 2 && run.stderr.contains(complaint), "{line}\n{}", run.stderr);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn the_order_of_messages_does_not_depend_on_the_threads() {
    let folder = Folder::new();
    for index in 0..40 {
        let source = ["descriptor-sets.frag.spv", "bad.spv", "double.comp.spv"][index % 3];
        folder.copy(source, &format!("in/{index:02}.spv"));
    }
    let run = |threads| folder.run(&format!("in -t essl300,hlsl50 --out-dir out --jobs {threads}")).stderr;
    let alone = run(1);
    let positions: Vec<_> = (0..40).map(|index| alone.find(&format!("{index:02}.spv")).unwrap()).collect();
    assert!(positions.is_sorted());
    assert_eq!(run(8), alone);
}

/// A pipe holds the command at its one job, while its threads are counted.
#[test]
#[cfg(target_os = "linux")]
fn one_job_starts_no_thread() {
    use std::io::Write;

    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("slow.spv")).status().unwrap().success());
    let mut child = folder.command("slow.spv -t vulkan --out-dir out -q -j 8").spawn().unwrap();
    let mut pipe = fs::File::create(folder.path("slow.spv")).unwrap();
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    pipe.write_all(&fs::read(folder.path("lighting.frag.spv")).unwrap()).unwrap();
    drop(pipe);
    assert!(child.wait().unwrap().success());
    assert_eq!(threads, 1);
}

/// The first job can only end once the second has been started.
#[test]
#[cfg(unix)]
fn jobs_run_side_by_side() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("slow.spv")).status().unwrap().success());
    let mut child = folder.command("slow.spv lighting.frag.spv -t vulkan --out-dir out -q -j 2").spawn().unwrap();
    let has_overtaken = crate::watch::eventually(|| folder.path("out/lighting.frag.glsl").exists());
    fs::write(folder.path("slow.spv"), fs::read(folder.path("lighting.frag.spv")).unwrap()).unwrap();
    assert!(child.wait().unwrap().success() && has_overtaken);
}
