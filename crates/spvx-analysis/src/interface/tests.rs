//! How each kind of use marks a global variable.

use spvx_testkit::Fixture;

use super::{Access, Interface, Usage};
use crate::calls::CallGraph;

const DECLARATIONS: &str = "
    %triple = OpTypeStruct %int %int %int  %private_triple = OpTypePointer Private %triple
    %block = OpVariable %private_triple Private
    %scalar = OpVariable %private_int Private
    %storage = OpTypeImage %int 2D 0 0 0 2 R32i  %handle = OpTypePointer UniformConstant %storage
    %image = OpVariable %handle UniformConstant
    %ivec4 = OpTypeVector %int 4  %texel_int = OpTypePointer Image %int  %taker = OpTypeFunction %void %private_int
    %take = OpFunction %void None %taker  %p = OpFunctionParameter %private_int  %a = OpLabel OpReturn OpFunctionEnd
    %set = OpFunction %void None %procedure  %b = OpLabel  OpStore %scalar %1  OpReturn OpFunctionEnd";

fn usage(code: &str, variable: &str) -> Usage {
    let fixture = Fixture::body(DECLARATIONS, code);
    let calls = CallGraph::compute(&fixture.module, fixture.function("%main")).unwrap();
    Interface::compute(&fixture.module, calls.order())
        .usage(fixture.module.global_index(fixture.value(variable)).unwrap())
}

#[test]
fn only_functions_that_are_reached_count() {
    assert!(!usage("", "%scalar").is_used());
    assert!(usage("%call = OpFunctionCall %void %set", "%scalar").has(Access::WRITTEN));
}

#[test]
fn each_kind_of_access_is_told_apart() {
    for (code, expected) in [
        ("%v = OpLoad %int %scalar", Access::READ),
        ("OpStore %scalar %1", Access::WRITTEN | Access::STORED),
        ("%v = OpLoad %int %scalar 1", Access::READ | Access::VOLATILE),
        ("%v = OpAtomicIAdd %int %scalar %2 %0 %1", Access::READ | Access::WRITTEN | Access::ATOMIC),
        ("%v = OpFunctionCall %void %take %scalar", Access::READ | Access::WRITTEN | Access::AGGREGATE),
    ] {
        assert_eq!(usage(code, "%scalar").access, expected | Access::NAMED, "{code}");
    }
}

#[test]
fn an_image_is_read_or_written_only_through_its_texels() {
    for (code, expected) in [
        ("%v = OpImageQuerySize %ivec2 %i", Access::empty()),
        ("%v = OpImageRead %ivec4 %i %xy", Access::READ),
        ("%v = OpUndef %ivec4  OpImageWrite %i %xy %v", Access::WRITTEN | Access::STORED),
        (
            "%t = OpImageTexelPointer %texel_int %image %xy %0  %v = OpAtomicIAdd %int %t %1 %0 %1",
            Access::READ | Access::WRITTEN | Access::ATOMIC,
        ),
    ] {
        let usage = usage(&format!("%i = OpLoad %storage %image {code}"), "%image");
        assert_eq!(usage.access, expected | Access::NAMED, "{code}");
    }
}

#[test]
fn a_chain_uses_one_member_and_a_whole_load_all() {
    let member = usage("%m = OpAccessChain %private_int %block %1  OpStore %m %0", "%block");
    assert_eq!([0, 1, 2].map(|index| member.uses_part(index)), [false, true, false]);
    assert_eq!(member.access, Access::NAMED | Access::WRITTEN | Access::STORED);

    let whole = usage("%v = OpLoad %triple %block", "%block");
    assert_eq!([0, 1, 2].map(|index| whole.uses_part(index)), [true; 3]);
    assert!(whole.has(Access::AGGREGATE));
}
