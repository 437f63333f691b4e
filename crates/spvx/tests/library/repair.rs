//! What repair changes, and what it leaves. That the results are valid is tested in `validated.rs`.

use spirv::Op;
use spvx::{ErrorKind, RepairOptions, Severity};
use spvx_ir::Binary;
use spvx_testkit::faulty::{self, Shader};

use crate::{TARGETS, options, shaders};

fn repaired(bytes: &[u8], reorder: bool) -> spvx::Repair {
    spvx::repair(bytes, &RepairOptions::new().with_reorder(reorder)).unwrap()
}

fn operands_of(bytes: &[u8], op: Op) -> Vec<Vec<u32>> {
    let binary = Binary::from_bytes(bytes, spvx_ir::Limits::DEFAULT).unwrap();
    binary.instructions().flatten().filter(|raw| raw.is(op)).map(|raw| raw.operands.to_vec()).collect()
}

#[track_caller]
fn assert_lists(shader: &Shader, expected: &str) {
    let assembly = shader.assemble();
    let entry_points = operands_of(repaired(&assembly.bytes(), false).bytes(), Op::EntryPoint);
    assert_eq!(entry_points[0][4..], expected.split_whitespace().map(|name| assembly.id(name)).collect::<Vec<_>>());
}

/// `blocks` are written as `label: code`. Whichever way they are rotated, they have to come back in this order.
#[track_caller]
fn assert_structured(entry: &str, blocks: &[&str]) {
    let blocks: Vec<_> = blocks.iter().map(|block| block.split_once(':').unwrap()).collect();
    for turn in 0..blocks.len() {
        let mut texts: Vec<_> = blocks.iter().rev().map(|(label, code)| format!("%{label} = OpLabel {code}")).collect();
        texts.rotate_left(turn);
        let assembly = Shader::new(&format!("{entry} {}", texts.join(" "))).assemble();
        let repair = repaired(&assembly.bytes(), true);
        let label = |id: u32| blocks.iter().map(|block| block.0).find(|name| assembly.id(&format!("%{name}")) == id);
        let order: Vec<_> = operands_of(repair.bytes(), Op::Label).iter().filter_map(|found| label(found[0])).collect();
        assert_eq!(order, blocks.iter().map(|block| block.0).collect::<Vec<_>>());
        assert_eq!(repaired(repair.bytes(), true).changes(), []);
    }
}

#[test]
fn each_fault_is_repaired_once() {
    for (code, shader) in faulty::examples() {
        let repair = repaired(&shader.assemble().bytes(), false);
        assert_eq!(repair.changes().iter().map(spvx::Change::code).collect::<Vec<_>>(), [code], "{}", shader.code);
        let again = repaired(repair.bytes(), false);
        assert_eq!((again.changes(), again.bytes()), (&[][..], repair.bytes()));
    }
}

#[test]
fn each_fault_translates_as_its_repair_does_with_a_warning() {
    for (code, shader) in faulty::examples() {
        let bytes = shader.assemble().bytes();
        for target in TARGETS {
            let before = spvx::translate(&bytes, &options(target)).unwrap();
            let after = spvx::translate(repaired(&bytes, false).bytes(), &options(target)).unwrap();
            assert_eq!(before.source(), after.source());
            let [warning] = before.diagnostics() else { panic!("{before:#?}") };
            assert_eq!((warning.severity(), warning.code(), after.diagnostics().len()), (Severity::Warning, code, 0));
        }
    }
}

#[test]
fn a_sound_module_comes_back_byte_for_byte() {
    for (name, mut bytes) in shaders() {
        bytes.extend([0; 6]);
        let repair = repaired(&bytes, false);
        assert!(repair.changes().is_empty() && repair.bytes() == bytes, "{name}");
    }
}

#[test]
fn unreachable_blocks_may_stand_in_any_order() {
    let shader = Shader::new("OpReturn  %later = OpLabel OpUnreachable  %earlier = OpLabel OpBranch %later");
    assert_eq!(repaired(&shader.assemble().bytes(), false).changes(), []);
}

#[test]
fn the_byte_order_is_kept() {
    let swapped = |bytes: &[u8]| bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>();
    let bytes = faulty::examples()[0].1.assemble().bytes();
    assert_eq!(repaired(&swapped(&bytes), false).bytes(), swapped(repaired(&bytes, false).bytes()));
}

#[test]
fn a_list_keeps_what_it_has_and_loses_its_repeats_at_every_version() {
    for minor_version in 0..=6 {
        let shader = Shader { minor_version, interface: "%output %output".into(), ..Shader::new("OpReturn") };
        assert_lists(&shader, "%output %input");
    }
}

#[test]
fn a_list_gains_what_is_reached_and_nothing_else() {
    let shader = |minor_version| {
        Shader {
        minor_version,
        interface: String::new(),
        declarations: "%pointer = OpTypePointer Private %private_int  %holder = OpVariable %pointer Private %private
                       %unreached = OpFunction %void None %procedure  %a = OpLabel OpStore %output %0 OpReturn OpFunctionEnd
                       %reached = OpFunction %void None %procedure  %b = OpLabel
                       %held = OpLoad %private_int %holder OpReturn OpFunctionEnd"
            .into(),
        code: "%call = OpFunctionCall %void %reached  OpReturn".into(),
    }
    };
    assert_lists(&shader(3), "%input");
    assert_lists(&shader(4), "%input %private %holder");
}

#[test]
fn a_literal_is_no_use_of_a_variable() {
    let mut shader = Shader { interface: "%input".into(), ..Shader::new("OpReturn") };
    let id = shader.assemble().id("%output");
    shader.code =
        format!("OpLine %file {id} {id}  OpSelectionMerge %m None  OpSwitch %n %m {id} %m  %m = OpLabel OpReturn");
    assert_lists(&shader, "%input");
}

#[test]
fn an_unknown_instruction_passes_through_and_may_use_a_variable() {
    let code = "OpBranch %a  %b = OpLabel OpReturn  %a = OpLabel  %mystery = OpStore %output %n  OpBranch %b";
    for (interface, list_length) in [("%input", 1), ("", 2)] {
        let mut assembly = Shader { interface: interface.into(), ..Shader::new(code) }.assemble();
        let at = assembly.offset("%mystery") as usize;
        assembly.words[at] = 3 << 16 | 0xFFF0;
        let repair = repaired(&assembly.bytes(), false);
        assert!(repair.bytes().windows(12).any(|window| window == &assembly.bytes()[at * 4..][..12]));
        assert_eq!(operands_of(repair.bytes(), Op::EntryPoint)[0][4..].len(), list_length);
        assert_eq!(repair.changes().last().unwrap().code(), "block-order");
    }
}

#[test]
fn arms_bodies_and_merges_are_ordered() {
    assert_structured(
        "OpBranch %loop",
        &[
            "loop: OpLoopMerge %done %next None  OpBranchConditional %c %if %done",
            "if: OpSelectionMerge %merge None  OpBranchConditional %c %yes %no",
            "yes: OpBranch %more",
            "more: OpBranch %next",
            "no: OpBranch %done",
            "merge: OpUnreachable",
            "next: OpBranch %loop",
            "done: OpReturn",
        ],
    );
}

#[test]
fn a_case_follows_the_one_that_falls_into_it() {
    let switch = "OpSelectionMerge %merge None  OpSwitch %n %default 7 %a 3 %b 5 %d 9 %b";
    let (default, a, b, d) =
        ("default: OpBranch %merge", "a: OpBranch %merge", "b: OpBranch %merge", "d: OpBranch %merge");
    let merge = "merge: OpReturn";
    assert_structured(switch, &[default, a, b, d, merge]);
    assert_structured(switch, &["default: OpBranch %tail", "tail: OpBranch %d", d, a, b, merge]);
    assert_structured(switch, &[a, "b: OpBranch %default", "default: OpBranch %d", d, merge]);
    let wide = "%wide = OpSConvert %long %n  OpSelectionMerge %merge None  OpSwitch %wide %merge 1 0 %b 2 0 %a";
    assert_structured(wide, &[b, a, merge]);
}

#[test]
fn unreachable_blocks_are_kept() {
    assert_structured(
        "OpSelectionMerge %merge None  OpBranchConditional %c %yes %no",
        &[
            "yes: OpReturn",
            "no: OpReturn",
            "stray: OpBranch %merge",
            "merge: OpUnreachable",
            "circle: OpLoopMerge %out %back None  OpBranch %back",
            "back: OpBranch %circle",
            "out: OpReturn",
        ],
    );
}

#[test]
fn a_long_chain_of_blocks_needs_no_stack() {
    let blocks: String = (0..20_000).rev().map(|n| format!("%b{n} = OpLabel OpBranch %b{} ", n + 1)).collect();
    let assembly = Shader::new(&format!("OpBranch %b0  %b20000 = OpLabel OpReturn {blocks}")).assemble();
    let labels = operands_of(repaired(&assembly.bytes(), false).bytes(), Op::Label);
    assert_eq!((labels[1][0], labels[20_001][0]), (assembly.id("%b0"), assembly.id("%b20000")));
}

#[test]
fn operands_that_are_defined_later_have_their_types() {
    let late = "%first = OpLabel  %wide = OpSConvert %long %n  %from = OpCopyObject %in_int %input
                %to = OpCopyObject %out_int %output  OpBranch %second";
    let early = "%second = OpLabel  OpSelectionMerge %merge None  OpSwitch %wide %merge 90 -1 %case 91 -1 %case
                 %case = OpLabel  OpCopyMemory %to %from  OpBranch %merge  %merge = OpLabel OpReturn";
    let [sound, faulty] = [[late, early], [early, late]].map(|[a, b]| {
        let bytes = Shader::new(&format!("OpBranch %first {a} {b}")).assemble().bytes();
        spvx::translate(&bytes, &options("vulkan")).unwrap().into_source()
    });
    assert_eq!(sound, faulty);
}

#[test]
fn a_pointer_that_is_defined_by_way_of_itself_is_invalid() {
    let code = "%a = OpAccessChain %out_int %b  %b = OpAccessChain %out_int %a  OpStore %a %n  OpReturn";
    let error = spvx::translate(&Shader::new(code).assemble().bytes(), &options("vulkan")).unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("by way of itself"), "{error}");
}

#[test]
fn another_fault_is_an_error_at_its_place_in_the_input() {
    for code in ["%bad = OpBranch %nowhere", "%bad = OpIAdd %int %c %c  OpReturn"] {
        let assembly = Shader { interface: String::new(), ..Shader::new(code) }.assemble();
        let error = spvx::repair(&assembly.bytes(), &RepairOptions::new()).unwrap_err();
        assert_eq!(
            (error.kind(), error.diagnostic().word_offset()),
            (ErrorKind::Invalid, Some(assembly.offset("%bad")))
        );
    }
}

#[test]
fn a_header_that_does_not_dominate_its_merge_has_no_order() {
    let code = "OpSelectionMerge %end None  OpBranchConditional %c %inner %shared
                %end = OpLabel  OpReturn
                %inner = OpLabel  %bad = OpSelectionMerge %shared None  OpBranchConditional %c %shared %end
                %shared = OpLabel  OpBranch %end";
    let assembly = Shader::new(code).assemble();
    let error = spvx::repair(&assembly.bytes(), &RepairOptions::new().with_reorder(true)).unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().word_offset()), (ErrorKind::Invalid, Some(assembly.offset("%bad"))));
}
