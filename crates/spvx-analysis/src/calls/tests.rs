//! The order of functions, what each can do, and recursion.

use spvx_ir::{ErrorKind, Result};
use spvx_testkit::Fixture;

use super::{Behaviour, CallGraph};

const MEMORY: &str = "
    %private = OpVariable %private_int Private
    %shared_int = OpTypePointer Workgroup %int  %shared = OpVariable %shared_int Workgroup
    %input_int = OpTypePointer Input %int  %input = OpVariable %input_int Input";

fn graph(fixture: &Fixture) -> Result<CallGraph> {
    CallGraph::compute(&fixture.module, fixture.function("%main"))
}

/// A function that takes and returns nothing.
fn procedure(name: &str, code: &str) -> String {
    format!("{name} = OpFunction %void None %procedure  {name}_entry = OpLabel {code} OpReturn OpFunctionEnd ")
}

#[test]
fn callees_come_first_and_what_is_not_called_is_left_out() {
    let functions =
        [procedure("%middle", "%a = OpFunctionCall %void %leaf"), procedure("%leaf", ""), procedure("%unused", "")];
    let fixture =
        Fixture::body(&functions.concat(), "%b = OpFunctionCall %void %middle  %d = OpFunctionCall %void %leaf");
    assert_eq!(graph(&fixture).unwrap().order(), ["%leaf", "%middle", "%main"].map(|name| fixture.function(name)));
}

#[test]
fn what_a_function_does_reaches_its_caller() {
    for (code, expected, is_pure) in [
        ("%x = OpVariable %local_int Function  OpStore %x %1  %v = OpLoad %int %x", Behaviour::empty(), true),
        ("%v = OpLoad %int %input", Behaviour::empty(), true),
        ("%v = OpLoad %int %private", Behaviour::READS_PRIVATE, true),
        ("%v = OpLoad %int %shared", Behaviour::READS_SHARED, true),
        ("%v = OpDPdx %float %half", Behaviour::LANES | Behaviour::DERIVATIVES, true),
        ("%again = Loop  While %again %c  End", Behaviour::LOOPS, true),
        (
            "OpBranch %h  %h = OpLabel OpLoopMerge %m %h None OpBranchConditional %c %h %m  %m = OpLabel",
            Behaviour::LOOPS,
            true,
        ),
        ("OpStore %private %1", Behaviour::WRITES_PRIVATE, false),
        ("%v = OpAtomicIAdd %int %shared %2 %0 %1", Behaviour::READS_SHARED | Behaviour::WRITES_SHARED, false),
        ("OpControlBarrier %2 %2 %0", Behaviour::WRITES_SHARED | Behaviour::LANES, false),
        ("OpKill  %rest = OpLabel", Behaviour::KILLS, false),
        ("OpDemoteToHelperInvocation", Behaviour::DEMOTES, false),
    ] {
        let fixture = Fixture::body(&format!("{MEMORY} {}", procedure("%f", code)), "%call = OpFunctionCall %void %f");
        let behaviour = graph(&fixture).unwrap().behaviour(fixture.function("%main"));
        assert_eq!((behaviour, behaviour.is_pure()), (expected, is_pure), "{code}");
    }
}

#[test]
fn a_write_to_an_argument_ends_at_the_variable_s_owner() {
    let fixture = Fixture::body(
        "%setter = OpTypeFunction %void %local_int
         %set = OpFunction %void None %setter  %p = OpFunctionParameter %local_int
             %a = OpLabel  OpStore %p %1  OpReturn  OpFunctionEnd
         %pass = OpFunction %void None %setter  %q = OpFunctionParameter %local_int
             %b = OpLabel  %inner = OpFunctionCall %void %set %q  OpReturn  OpFunctionEnd",
        "%x = OpVariable %local_int Function  %outer = OpFunctionCall %void %pass %x",
    );
    let graph = graph(&fixture).unwrap();
    assert_eq!(
        ["%set", "%pass", "%main"].map(|name| graph.behaviour(fixture.function(name))),
        [Behaviour::WRITES_ARGUMENTS, Behaviour::WRITES_ARGUMENTS, Behaviour::empty()]
    );
}

#[test]
fn the_quick_summary_differs_only_in_the_entry_point_s_accesses() {
    let declarations = format!("{MEMORY} {}", procedure("%f", "OpStore %private %1"));
    for code in ["%v = OpDPdx %float %half", "OpDemoteToHelperInvocation", "OpKill  %rest = OpLabel", ""] {
        let fixture = Fixture::blocks(&declarations, &format!("%call = OpFunctionCall %void %f  {code}  OpReturn"));
        let (main, callee) = (fixture.function("%main"), fixture.function("%f"));
        let (exact, quick) = (graph(&fixture).unwrap(), CallGraph::of_entry(&fixture.module, main).unwrap());
        assert_eq!(quick.order(), [callee, main], "{code}");
        assert_eq!(quick.behaviour(callee), Behaviour::WRITES_PRIVATE, "{code}");
        assert_eq!(quick.behaviour(main), exact.behaviour(main) | Behaviour::ACCESSES, "{code}");
    }
}

#[test]
fn helpers_come_first_and_each_after_what_it_calls() {
    let functions =
        [procedure("%outer", "%a = OpFunctionCall %void %inner"), procedure("%inner", "OpStore %shared %1")];
    let fixture = Fixture::body(&format!("{MEMORY} {}", functions.concat()), "");
    let [main, outer, inner] = ["%main", "%outer", "%inner"].map(|name| fixture.function(name));
    let mut graph = graph(&fixture).unwrap();
    graph.add_helpers(&fixture.module, &[outer, inner]).unwrap();
    assert_eq!(graph.order(), [inner, outer, main]);
    assert_eq!(graph.behaviour(outer), Behaviour::WRITES_SHARED);
}

#[test]
fn what_comes_before_a_call_is_not_forgotten() {
    let declarations = format!("{MEMORY} {}", procedure("%f", ""));
    let fixture = Fixture::body(&declarations, "OpStore %private %1  %call = OpFunctionCall %void %f");
    assert_eq!(graph(&fixture).unwrap().behaviour(fixture.function("%main")), Behaviour::WRITES_PRIVATE);
}

#[test]
fn recursion_is_refused_at_the_call_that_closes_the_cycle() {
    let functions =
        procedure("%f", "%on = OpFunctionCall %void %g") + &procedure("%g", "%back = OpFunctionCall %void %f");
    let fixture = Fixture::body(&functions, "%call = OpFunctionCall %void %f");
    let error = graph(&fixture).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Invalid, fixture.offset("%back")));
}

#[test]
fn a_deep_chain_of_double_calls_is_summarised_once() {
    const DEPTH: usize = 5000;
    let link = |n: usize| {
        let calls = format!("%a{n} = OpFunctionCall %void %f{0}  %b{n} = OpFunctionCall %void %f{0}", n + 1);
        procedure(&format!("%f{n}"), if n < DEPTH { &calls } else { "OpStore %private %1" })
    };
    let functions: String = (0..=DEPTH).map(link).collect();
    let fixture = Fixture::body(&format!("{MEMORY} {functions}"), "%call = OpFunctionCall %void %f0");
    let graph = graph(&fixture).unwrap();
    assert_eq!(
        (graph.order().len(), graph.behaviour(fixture.function("%main"))),
        (DEPTH + 2, Behaviour::WRITES_PRIVATE)
    );
}
