//! Each fault is reported at the word offset of its instruction, which these modules call `%bad`.

use spvx_ir::ErrorKind;
use spvx_testkit::{Assembly, Fixture};

#[track_caller]
fn assert_refused(assembly: &Assembly, kind: ErrorKind, case: &str) {
    let Err(error) = assembly.decode() else { panic!("accepted: {case}") };
    assert_eq!((error.kind(), error.offset()), (kind, assembly.offset("%bad")), "{case}: {error}");
}

#[test]
fn bad_declarations() {
    for declarations in [
        "%bad = OpTypeVector %missing 4",
        "%bad = OpTypeVector %1 4",
        "%bad = OpTypeStruct %bad",
        "%bad = OpTypeInt 32",
        "%bad = OpConstant %int 1 2",
        "%bad = OpConstantTrue %int",
        "%bad = OpConstantComposite %ivec2 %0",
        "%bad = OpConstantComposite %ivec2 %0 %later  %later = OpConstant %int 5",
        "%bad = OpTypeSampler  %bad = OpConstant %int 5",
        "%bad = OpVariable %int Private",
        "%bad = OpVariable %private_int Private %half",
        "%bad = OpEntryPoint Vertex %1 \"main\"",
        "%bad = OpEntryPoint Vertex %main \"main\" %1",
        "%bad = OpExecutionMode %main LocalSize 1 1",
        "%bad = OpDecorate %1 Binding",
        "%bad = OpMemberDecorate %1 0 Offset",
        "%bad = OpReturn",
    ] {
        assert_refused(&Assembly::new(&Fixture::text(declarations, "OpReturn")), ErrorKind::Invalid, declarations);
    }
}

#[test]
fn bad_code() {
    for code in [
        "%bad = OpIAdd %int %1 %missing",
        "%bad = OpIAdd %int %1 %half",
        "%bad = OpIAdd %int %1 %int",
        "%bad = OpIAdd %int %1",
        "%bad = OpLoad %int %1",
        "%x = OpVariable %local_int Function  %bad = OpStore %x %half",
        "%bad = OpCompositeExtract %int %xy 2",
        "%bad = OpFunctionCall %void %missing",
        "%bad = OpFunctionCall %void %main %1",
        "%bad = OpBranch %missing  %next = OpLabel",
        "%bad = OpBranchConditional %1 %next %next  %next = OpLabel",
        "%bad = OpReturnValue %1  %next = OpLabel",
        "%bad = OpLabel",
        "OpReturn  %bad = OpIAdd %int %1 %1",
    ] {
        assert_refused(&Assembly::new(&Fixture::text("", &format!("{code} OpReturn"))), ErrorKind::Invalid, code);
    }
}

#[test]
fn a_branch_into_another_function() {
    let other = "%other = OpFunction %void None %procedure  %theirs = OpLabel OpReturn OpFunctionEnd";
    assert_refused(&Assembly::new(&Fixture::text(other, "%bad = OpBranch %theirs")), ErrorKind::Invalid, other);
}

#[test]
fn bad_words() {
    type Damage = fn(&mut Vec<u32>, usize);
    let damages: [(&str, Damage); 5] = [
        ("a word count of zero", |words, at| words[at] &= 0xffff),
        ("a word count past the end", |words, at| words[at] |= 0xffff_0000),
        ("an id past the bound", |words, at| words[at + 2] = words[3]),
        ("the end inside an instruction", |words, at| words.truncate(at + 2)),
        ("the end inside a function", |words, at| words.truncate(at + 5)),
    ];
    for (case, damage) in damages {
        let mut assembly = Assembly::new(&Fixture::text("", "%bad = OpIAdd %int %1 %1  OpReturn"));
        let at = assembly.offset("%bad") as usize;
        damage(&mut assembly.words, at);
        assert_refused(&assembly, ErrorKind::Invalid, case);
    }
}

#[test]
fn a_kernel_is_unsupported() {
    assert_refused(&Assembly::new("%bad = OpCapability Kernel"), ErrorKind::Unsupported, "a kernel");
}

#[test]
fn types_nested_without_end_meet_a_limit() {
    let arrays: String = (0..2000).map(|depth| format!("%t{} = OpTypeArray %t{depth} %1 ", depth + 1)).collect();
    let assembly = Assembly::new(&Fixture::text(&format!("%t0 = OpTypeStruct %int {arrays}"), "OpReturn"));
    assert_eq!(assembly.decode().unwrap_err().kind(), ErrorKind::Limit);
}
