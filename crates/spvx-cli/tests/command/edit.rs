//! The flags that edit a module.

use crate::Folder;
use crate::reflect::named;

#[test]
fn each_flag_reaches_the_source() {
    let folder = Folder::new();
    for (line, present, absent) in [
        (
            "lighting.frag.spv --rename scene=world --rename Scene=World --rename Scene.eye=camera",
            "world.camera",
            "Scene",
        ),
        ("lighting.frag.spv --rename in:2=coordinate --rename 0:1=base", "texture(base, coordinate)", "uv"),
        ("lighting.frag.spv --rename Light.1=reach", "float reach;", "radius"),
        ("lighting.frag.spv --set-decoration Scene=Binding,7", "binding = 7", "binding = 0"),
        ("lighting.frag.spv --set-decoration scene.sunMatrix=RowMajor", "row_major", "column_major"),
        ("lighting.frag.spv --set-mode EarlyFragmentTests", "early_fragment_tests", "local_size"),
        ("specialization.comp.spv --constant TAPS=4 --constant 3=-1.5 --constant 2=true", "window[8]", "constant_id"),
        ("specialization.comp.spv --workgroup-size 8,2", "local_size_x = 8, local_size_y = 2,", "local_size_x_id"),
        ("skinning.vert.spv --remove out:1", "out vec3", "out ivec2"),
        ("skinning.vert.spv --keep in:0,in:1,in:2,ids", "out ivec2", "out vec3"),
    ] {
        let run = folder.run(&format!("{line} --target vulkan"));
        assert!(run.stdout.contains(present) && !run.stdout.contains(absent), "{line}\n{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn reflection_and_inspection_see_the_edited_module() {
    let folder = Folder::new();
    let line = "two-entry-points.frag.spv --entry shade --rename-entry paint --clear-mode OriginUpperLeft";
    let all = folder.reflected(line);
    assert_eq!(named(&all["entry_points"], "paint")["execution_modes"], serde_json::json!([]));
    assert!(folder.run(&format!("inspect {line}")).stdout.contains("Translation of `paint` (frag)"));
    let all = folder.reflected("lighting.frag.spv --clear-decoration scene=Binding");
    assert!(named(&all["variables"], "scene")["binding"].is_null());
}

#[test]
fn an_edit_that_the_module_refuses_exits_with_1_and_bad_syntax_with_2() {
    let folder = Folder::new();
    for (line, status, complaint) in [
        ("lighting.frag.spv --rename nothing=x", 1, "no variable, block, member or constant `nothing`"),
        ("lighting.frag.spv --remove uv", 1, "%uv cannot be removed"),
        ("lighting.frag.spv --remove Light", 1, "is no variable"),
        ("lighting.frag.spv --constant 0=1", 1, "no specialisation constant"),
        ("specialization.comp.spv --constant TAPS=0.5", 1, "cannot hold 0.5"),
        ("two-entry-points.frag.spv --set-mode DepthLess", 1, "error[entry-point]"),
        ("lighting.frag.spv --rename uv", 2, "each side of `=`"),
        ("lighting.frag.spv --constant 0=yes", 2, "or a number"),
        ("lighting.frag.spv --workgroup-size 1,2,3,4", 2, "one to three"),
    ] {
        let run = folder.run(&format!("{line} --target vulkan --output old.txt"));
        assert!(run.status == status && run.stderr.contains(complaint), "{line}\n{}", run.stderr);
        assert_eq!(folder.read("old.txt"), "old");
    }
}
