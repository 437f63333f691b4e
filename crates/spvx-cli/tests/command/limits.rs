//! `--limit`.

use spvx::Limit;

use crate::Folder;

#[test]
fn every_subcommand_that_reads_modules_obeys_the_last_value() {
    let folder = Folder::new();
    for line in [
        "textured.frag.spv -t glsl450",
        "textured.frag.spv -t glsl450,hlsl50 --out-dir out",
        "two-entry-points.frag.spv -t glsl450 --all-entry-points --out-dir out",
        "link textured.vert.spv textured.frag.spv -t essl300",
        "reflect textured.frag.spv",
        "inspect textured.frag.spv",
        "repair textured.frag.spv --check",
        "cross textured.frag.spv",
    ] {
        let lowered = folder.run(&format!("{line} --limit module-size=100 --limit growth=64"));
        assert!(lowered.status == 1 && lowered.stderr.contains("`module-size` of 100"), "{line}\n{}", lowered.stderr);
        let raised = folder.run(&format!("{line} --limit module-size=100 --limit module-size=2000"));
        assert_eq!(raised.status, 0, "{line}\n{}", raised.stderr);
    }
}

#[cfg(unix)]
#[test]
fn an_endless_input_is_read_only_as_far_as_the_limit() {
    let run = Folder::new().run("/dev/zero --target glsl450 --limit module-size=1000");
    assert!(run.status == 1 && run.stderr.contains("error[invalid]"), "{}", run.stderr);
}

#[test]
fn a_thread_keeps_its_limits_and_goes_on_after_a_refusal() {
    let folder = Folder::new();
    let inputs = "textured.vert.spv lighting.frag.spv bad.spv textured.frag.spv";
    let run = folder.run(&format!("{inputs} -t essl300 --out-dir out --jobs 1 --limit module-size=2000"));
    assert!(run.status == 1 && run.stderr.contains("error[limit]"), "{}", run.stderr);
    assert_eq!(folder.files("out"), ["textured.frag.glsl", "textured.vert.glsl"]);
    assert_eq!(folder.read_sealed("out/textured.frag.glsl"), folder.expected("textured.frag.spv", "essl300"));
}

#[test]
fn the_help_lists_every_limit_and_a_bad_setting_is_a_usage_error() {
    let folder = Folder::new();
    let help = folder.run("--help").stdout;
    assert!(Limit::ALL.iter().all(|limit| help.contains(&format!("{limit}="))), "{help}");
    for (setting, expected) in
        [("growth", "NAME=N"), ("size=1", "unknown limit `size`"), ("growth=-1", "from 0"), ("growth=4G", "from 0")]
    {
        let run = folder.run(&format!("reflect textured.frag.spv --limit {setting}"));
        assert!(run.status == 2 && run.stderr.contains(expected), "{}", run.stderr);
    }
}
