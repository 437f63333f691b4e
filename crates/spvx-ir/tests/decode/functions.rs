//! Function bodies: forward references, branches and instructions that spvx does not know.

use spvx_ir::{Merge, Op, Type};
use spvx_testkit::{Assembly, Fixture};

#[test]
fn a_phi_may_name_a_later_value_and_block() {
    let fixture = Fixture::blocks(
        "OpName %next \"next\"",
        "OpBranch %header
         %header = OpLabel  %i = OpPhi %int %0 %entry %next %step
             OpLoopMerge %merge %step None  OpBranchConditional %c %step %merge
         %step = OpLabel  %next = OpIAdd %int %i %1  OpBranch %header
         %merge = OpLabel  OpReturn",
    );
    let (module, next) = (&fixture.module, fixture.value("%next"));
    let [entry, header, step, merge] = ["%entry", "%header", "%step", "%merge"].map(|name| fixture.block(name));
    assert_eq!(Vec::from_iter(module.incoming(fixture.value("%i"))), [(fixture.value("%0"), entry), (next, step)]);
    assert_eq!((module.op(next), module.ty(next), module.text(module[next].name)), (Op::IAdd, Type::INT, "next"));
    assert_eq!(fixture.main().blocks[header].merge, Merge::Loop { merge, continuing: step });
}

#[test]
fn a_call_may_come_before_its_function() {
    let later = "%later = OpFunction %int None %getter  %start = OpLabel  OpReturnValue %1  OpFunctionEnd";
    let fixture = Fixture::new(
        &(Fixture::text("%getter = OpTypeFunction %int", "%v = OpFunctionCall %int %later OpReturn ") + " " + later),
    );
    assert_eq!(fixture.module.callee(fixture.value("%v")), fixture.function("%later"));
}

#[test]
fn a_selector_gives_its_width_to_the_cases_even_from_a_later_block() {
    let define = "%define = OpLabel  %selector = OpSConvert %long %n  OpBranch %header";
    let header = "%header = OpLabel  OpSelectionMerge %merge None  %table = OpSwitch %selector %merge 1 2 %a 3 4 %b";
    let cases = "%a = OpLabel OpBranch %merge  %b = OpLabel OpBranch %merge  %merge = OpLabel OpReturn";
    for blocks in [[define, header], [header, define]] {
        let fixture =
            Fixture::blocks("%long = OpTypeInt 64 1", &format!("OpBranch %define {} {cases}", blocks.join(" ")));
        let found = Vec::from_iter(fixture.module.cases(fixture.value("%table")));
        assert_eq!(found, [(2 << 32 | 1, fixture.block("%a")), (4 << 32 | 3, fixture.block("%b"))]);
    }
}

#[test]
fn an_initialiser_becomes_a_store() {
    let fixture = Fixture::body("", "%x = OpVariable %local_int Function %2");
    let (module, first) = (&fixture.module, fixture.main().body[0]);
    assert_eq!((module.op(first), module.args(first)), (Op::Store, &[fixture.value("%x"), fixture.value("%2")][..]));
}

#[test]
fn an_unknown_instruction_is_opaque_and_a_non_semantic_one_is_skipped() {
    let sets = "%vendor = OpExtInstImport \"Vendor.Set\"  %notes = OpExtInstImport \"NonSemantic.Notes\"";
    let code = "%a = OpExtInst %int %vendor 1 %n  %b = OpExtInst %void %notes 1 %n  %future = OpNop  OpReturn";
    let mut assembly = Assembly::new(&Fixture::text(sets, code));
    let future = assembly.offset("%future") as usize;
    assembly.words[future] |= 0xfff0;
    let module = assembly.decode().unwrap();
    let body = &module.functions.values().next().unwrap().body;
    assert_eq!(Vec::from_iter(body.iter().map(|&inst| module.op(inst))), [Op::Verbatim, Op::Unknown, Op::Return]);
}
