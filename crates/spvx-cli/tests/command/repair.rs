//! `spvx repair`.

use std::fs;

use spvx_testkit::faulty::{self, Shader};

use crate::Folder;

fn with_module(shader: &Shader) -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("faulty.spv"), shader.assemble().bytes()).unwrap();
    folder
}

#[test]
fn each_fault_is_reported_then_repaired_and_translates_either_way() {
    for (code, shader) in faulty::examples() {
        let folder = with_module(&shader);
        let check = folder.run("repair faulty.spv --check");
        assert!(check.status == 1 && check.stderr.contains(&format!("fault[{code}]")), "{}", check.stderr);
        let before = folder.run("faulty.spv --target glsl450");
        assert!(before.status == 0 && before.stderr.contains(&format!("warning[{code}]")), "{}", before.stderr);

        let repair = folder.run("repair faulty.spv --output faulty.spv");
        assert!(repair.status == 0 && repair.stderr.contains(&format!("repaired[{code}]")), "{}", repair.stderr);
        let check = folder.run("repair faulty.spv --check");
        assert_eq!((check.status, check.stderr.as_str()), (0, "faulty.spv: nothing to repair\n"));
        let after = folder.run("faulty.spv --target glsl450");
        assert_eq!((after.status, after.stderr.as_str()), (0, ""));
    }
}

#[test]
fn a_sound_module_is_copied() {
    let folder = Folder::new();
    assert_eq!(folder.run("repair lighting.frag.spv --output copy.spv").status, 0);
    assert_eq!(fs::read(folder.path("copy.spv")).unwrap(), fs::read(folder.path("lighting.frag.spv")).unwrap());
}

#[test]
fn reorder_also_changes_a_valid_order() {
    let folder = with_module(&Shader::new(
        "OpSelectionMerge %merge None  OpBranchConditional %c %yes %no
         %no = OpLabel OpBranch %merge  %yes = OpLabel OpBranch %merge  %merge = OpLabel OpReturn",
    ));
    assert_eq!(folder.run("repair faulty.spv --check").status, 0);
    assert_eq!(folder.run("repair faulty.spv --check --reorder").status, 1);
    assert_eq!(folder.run("repair faulty.spv --reorder --output new.spv").status, 0);
    assert_eq!(folder.run("repair new.spv --check --reorder").status, 0);
}

#[test]
fn a_failure_changes_no_file() {
    let folder = Folder::new();
    for (line, status) in [("bad.spv --output old.txt", 1), ("bad.spv", 2), ("bad.spv --check --output old.txt", 2)] {
        assert_eq!((folder.run(&format!("repair {line}")).status, folder.read("old.txt").as_str()), (status, "old"));
    }
}

#[test]
fn an_input_may_be_named_like_a_subcommand() {
    let folder = Folder::new();
    fs::copy(folder.path("lighting.frag.spv"), folder.path("repair")).unwrap();
    for line in ["./repair --target vulkan", "--target vulkan repair"] {
        assert_eq!(folder.run(line).stdout, folder.expected("repair", "vulkan"), "{line}");
    }
}
