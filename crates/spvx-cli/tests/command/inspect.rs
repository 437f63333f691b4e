//! `spvx inspect`.

use crate::Folder;

#[test]
fn the_format_comes_from_the_flag_or_the_extension() {
    let folder = Folder::new();
    for (format, extension, start) in
        [("text", "txt", "Disassembly"), ("dot", "dot", "digraph"), ("html", "html", "<!DOCTYPE html>")]
    {
        let run = folder.run(&format!("inspect lighting.frag.spv --format {format}"));
        assert!(run.status == 0 && run.stdout.starts_with(start), "{}", run.stderr);
        assert_eq!(folder.run(&format!("inspect lighting.frag.spv --output new.{extension}")).status, 0);
        assert_eq!(folder.read(&format!("new.{extension}")), run.stdout);
    }
}

#[test]
fn the_source_is_the_targets() {
    let folder = Folder::new();
    for (flag, target) in [("", "vulkan"), ("--target hlsl60", "hlsl60")] {
        let run = folder.run(&format!("inspect lighting.frag.spv {flag}"));
        assert!(run.stdout.ends_with(&folder.expected("lighting.frag.spv", target)), "{}", run.stdout);
    }
}

#[test]
fn the_ir_is_shown_after_any_step() {
    let folder = Folder::new();
    let after = |step: &str| folder.run(&format!("inspect lighting.frag.spv --target hlsl50 --after {step}"));
    let (first, last, all) = (after("structure").stdout, after("workarounds").stdout, after("all").stdout);
    assert!(first.contains("entry fn main()") && first != last, "{first}");
    assert!(all.starts_with(&format!("==== after linearize ====\n{first}")) && all.ends_with(&last), "{all}");
    let unknown = after("parsing");
    assert!(unknown.status == 2 && unknown.stderr.contains("one of linearize, "), "{}", unknown.stderr);
}

#[test]
fn the_trace_ends_with_a_refusal_that_comes_after_lowering() {
    let folder = Folder::new();
    let run = folder.run("inspect double.comp.spv --target essl310 --match-vulkan --after all");
    assert!(run.stdout.contains("==== after exits") && run.stdout.contains("error[unsupported]"), "{}", run.stdout);
}
