//! The shapes of loops, and their counters.

use spvx_testkit::Fixture;

use super::{Counter, Loop, find};

const DECLARATIONS: &str = "
    %max = OpConstant %int 2147483647  %min = OpConstant %int -2147483648
    %taker = OpTypeFunction %void %local_int
    %take = OpFunction %void None %taker  %p = OpFunctionParameter %local_int  %a = OpLabel OpReturn OpFunctionEnd";

fn loops(code: &str) -> (Fixture, Vec<Loop>) {
    let variables = "%i = OpVariable %local_int Function %0  %j = OpVariable %local_int Function %0";
    let fixture = Fixture::body(DECLARATIONS, &format!("{variables} {code}"));
    let found = find(&fixture.module, &fixture.main().body);
    (fixture, found)
}

/// `for (; i TEST; i = i STEP) BODY`, where a test or a step is an opcode and its right operand.
fn counted(test: &str, body: &str, step: &str) -> (Fixture, Loop) {
    let ((compare, bound), (add, amount)) = (test.split_once(' ').unwrap(), step.split_once(' ').unwrap());
    let (fixture, found) = loops(&format!(
        "%l = Loop  %now = OpLoad %int %i  %test = {compare} %bool %now {bound}  %guard = While %l %test  {body}
         %next = Continuing  %old = OpLoad %int %i  %new = {add} %int %old {amount}  %store = OpStore %i %new  %end = End"
    ));
    (fixture, found[0])
}

#[test]
fn a_for_loop_has_a_guard_and_a_counter() {
    let (fixture, found) = counted("OpSLessThan %n", "", "OpIAdd %1");
    let [start, guard, continuing, store, end] =
        ["%l", "%guard", "%next", "%store", "%end"].map(|name| fixture.position(name));
    let counter = Some(Counter { variable: fixture.value("%i"), store, step: fixture.value("%new"), is_bounded: true });
    let guard = Some(guard);
    assert_eq!(
        found,
        Loop { start, continuing, end, guard, has_continue: false, is_continuing_straight: true, counter }
    );
}

#[test]
fn a_test_after_other_control_flow_is_no_guard() {
    let (fixture, found) = loops("%l = Loop  If %c End  While %l %c  %end = End");
    assert_eq!((found[0].guard, found[0].continuing), (None, fixture.position("%end")));
}

#[test]
fn a_continuing_section_is_straight_up_to_a_last_test() {
    for (code, expected) in
        [("OpStore %i %1  While %l %c", true), ("While %l %c  OpStore %i %1", false), ("If %c End", false)]
    {
        let (_, found) = loops(&format!("%l = Loop Continuing {code} End"));
        assert_eq!((found[0].guard, found[0].is_continuing_straight), (None, expected), "{code}");
    }
}

#[test]
fn a_continue_belongs_to_the_loop_that_it_names() {
    let (_, found) = loops("%outer = Loop  %inner = Loop While %inner %c End  If %c Continue %outer End  End");
    assert_eq!(Vec::from_iter(found.iter().map(|shape| shape.has_continue)), [true, false]);
}

#[test]
fn a_counter_has_one_write_that_adds_a_constant() {
    for (body, step) in [
        ("If %c OpStore %i %0 End", "OpIAdd %1"),
        ("%v = OpFunctionCall %void %take %i", "OpIAdd %1"),
        ("", "OpIAdd %now"),
        ("", "OpIMul %2"),
    ] {
        assert_eq!(counted("OpSLessThan %n", body, step).1.counter, None, "{body} {step}");
    }
}

#[test]
fn a_step_from_a_value_of_before_the_loop_counts_nothing() {
    let (_, found) = loops("%old = OpLoad %int %i  Loop Continuing  %new = OpIAdd %int %old %1  OpStore %i %new  End");
    assert_eq!(found[0].counter, None);
}

#[test]
fn of_two_counters_the_tested_one_wins() {
    for tested in ["%i", "%j"] {
        let (fixture, found) = loops(&format!(
            "%l = Loop  %now = OpLoad %int {tested}  %test = OpSLessThan %bool %now %n  While %l %test  Continuing
             %i0 = OpLoad %int %i  %i1 = OpIAdd %int %i0 %1  OpStore %i %i1
             %j0 = OpLoad %int %j  %j1 = OpIAdd %int %j0 %1  OpStore %j %j1  End"
        ));
        assert_eq!(found[0].counter.unwrap().variable, fixture.value(tested));
    }
}

#[test]
fn a_counter_is_bounded_only_if_its_step_cannot_overflow() {
    for (test, step, expected) in [
        ("OpSLessThan %max", "OpIAdd %1", true),
        ("OpSLessThan %max", "OpIAdd %2", false),
        ("OpSLessThan %n", "OpIAdd %2", false),
        ("OpSLessThan %2", "OpIAdd %2", true),
        ("OpSLessThan %2", "OpISub %1", false),
        ("OpSLessThanEqual %n", "OpIAdd %1", false),
        ("OpSLessThanEqual %2", "OpIAdd %1", true),
        ("OpSGreaterThan %n", "OpISub %1", true),
        ("OpSGreaterThanEqual %0", "OpISub %1", true),
        ("OpSGreaterThanEqual %min", "OpISub %1", false),
        ("OpULessThan %n", "OpIAdd %1", false),
        ("OpINotEqual %2", "OpIAdd %1", false),
    ] {
        assert_eq!(counted(test, "", step).1.counter.unwrap().is_bounded, expected, "{test} {step}");
    }
}
