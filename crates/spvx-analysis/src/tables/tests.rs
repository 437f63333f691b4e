//! Which arrays are lookup tables, and which only look like them.

use spvx_ir::Value;
use spvx_testkit::Fixture;

use super::{Contents, find};

const DECLARATIONS: &str = "
    %pair = OpTypeArray %int %2  %local_pair = OpTypePointer Function %pair  %private_pair = OpTypePointer Private %pair
    %rising = OpConstantComposite %pair %1 %2  %falling = OpConstantComposite %pair %2 %1
    %taker = OpTypeFunction %void %local_pair
    %take = OpFunction %void None %taker  %p = OpFunctionParameter %local_pair  %a = OpLabel OpReturn OpFunctionEnd";

const LOCAL: &str = "%table = OpVariable %local_pair Function
    %first = OpAccessChain %local_int %table %0
    %second = OpAccessChain %local_int %table %1
    %any = OpAccessChain %local_int %table %n";

fn tables(globals: &str, code: &str) -> (Fixture, Vec<(Value, Contents)>) {
    let fixture = Fixture::body(&format!("{DECLARATIONS} {globals}"), code);
    let found = find(&fixture.module, &[fixture.function("%main")]);
    (fixture, found)
}

#[test]
fn one_constant_makes_a_table_however_it_gets_there() {
    for (globals, code) in [
        ("", "%table = OpVariable %local_pair Function %rising"),
        ("", &format!("{LOCAL}  OpStore %table %rising  %v = OpLoad %int %any")),
        ("%table = OpVariable %private_pair Private %rising", ""),
        ("%table = OpVariable %private_pair Private", "If %c  OpStore %table %rising  End"),
    ] {
        let (fixture, found) = tables(globals, code);
        assert_eq!(found, [(fixture.value("%table"), Contents::Whole(fixture.value("%rising")))], "{globals} {code}");
    }
}

#[test]
fn elements_may_be_stored_in_any_order() {
    let (fixture, found) = tables("", &format!("{LOCAL}  OpStore %second %1  OpStore %first %2"));
    assert_eq!(found, [(fixture.value("%table"), Contents::Elements(vec![fixture.value("%2"), fixture.value("%1")]))]);
}

#[test]
fn any_other_write_rules_a_table_out() {
    for code in [
        "OpStore %table %rising  OpStore %table %falling",
        "OpStore %table %rising  OpStore %first %0",
        "OpStore %table %rising  OpStore %any %0",
        "OpStore %table %rising  %v = OpFunctionCall %void %take %table",
        "OpStore %first %1  OpStore %second %1  OpStore %first %2",
        "OpStore %first %1  OpStore %second %n",
        "OpStore %first %1",
    ] {
        assert_eq!(tables("", &format!("{LOCAL} {code}")).1, [], "{code}");
    }
    assert_eq!(tables("%table = OpVariable %private_pair Private %rising", "OpStore %table %falling").1, []);
}

#[test]
fn shared_memory_is_never_a_table() {
    let globals = "%shared_pair = OpTypePointer Workgroup %pair  %table = OpVariable %shared_pair Workgroup";
    assert_eq!(tables(globals, "OpStore %table %rising").1, []);
}
