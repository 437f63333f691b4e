//! Ranges through arithmetic, branches, calls and loops.

use spvx_testkit::Fixture;

use super::{Interval, Ranges};

const LIMIT: u32 = 1000;

const DECLARATIONS: &str = "
    %8 = OpConstant %int 8  %input_int = OpTypePointer Input %int  %given = OpVariable %input_int Input
    %doubler = OpTypeFunction %int %int
    %double = OpFunction %int None %doubler  %p = OpFunctionParameter %int  %a = OpLabel
    %twice = OpIAdd %int %p %p  OpReturnValue %twice  OpFunctionEnd";

/// `%x` is from the host, and the variables `%i` and `%sum` start at zero.
fn analyse(code: &str) -> (Fixture, Ranges) {
    let start =
        "%i = OpVariable %local_int Function %0  %sum = OpVariable %local_int Function %0  %x = OpLoad %int %given";
    let fixture = Fixture::body(DECLARATIONS, &format!("{start} {code}"));
    let ranges = Ranges::compute(&fixture.module, fixture.function("%main"), LIMIT).unwrap();
    (fixture, ranges)
}

/// The ends of `%r`.
fn range(code: &str) -> (f64, f64) {
    let (fixture, ranges) = analyse(code);
    let Interval { low, high } = ranges.of(fixture.value("%r"));
    (low, high)
}

/// `for (; i < BOUND; i++) sum = sum STEP;`, and then `%r` is the sum.
fn counted(bound: &str, step: &str) -> String {
    let (operation, operand) = step.split_once(' ').unwrap();
    format!(
        "%l = Loop  %now = OpLoad %int %i  %test = OpSLessThan %bool %now {bound}  While %l %test
         %so_far = OpLoad %int %sum  %more = {operation} %int %so_far {operand}  OpStore %sum %more
         Continuing  %next = OpIAdd %int %now %1  OpStore %i %next  End  %r = OpLoad %int %sum"
    )
}

#[test]
fn arithmetic_follows_its_operands() {
    for (operation, expected) in [
        ("OpIMul %int %x %x", (-1e6, 1e6)),
        ("OpSDiv %int %x %8", (-125.0, 125.0)),
        ("OpSMod %int %x %8", (0.0, 7.0)),
        ("OpSRem %int %x %8", (-7.0, 7.0)),
        ("OpBitwiseAnd %int %x %8", (0.0, 8.0)),
        ("OpBitwiseXor %int %x %8", (-1024.0, 1023.0)),
        ("OpShiftRightLogical %int %x %8", (0.0, 16_777_215.0)),
        ("OpFunctionCall %int %double %8", (16.0, 16.0)),
    ] {
        assert_eq!(range(&format!("%r = {operation}")), expected, "{operation}");
    }
}

#[test]
fn a_test_narrows_its_operands_in_each_arm() {
    let arms = |test, first, second| {
        format!("%t = {test} %bool %x %8  If %t  {first} = OpIAdd %int %x %0  Else  {second} = OpIAdd %int %x %0  End")
    };
    assert_eq!(range(&arms("OpSLessThan", "%r", "%other")), (-1000.0, 7.0));
    assert_eq!(range(&arms("OpSLessThan", "%other", "%r")), (8.0, 1000.0));
    assert_eq!(range(&arms("OpULessThan", "%r", "%other")), (0.0, 7.0));
    // A negative number is large as an unsigned one.
    assert_eq!(range(&arms("OpULessThan", "%other", "%r")), (-1000.0, 1000.0));
}

#[test]
fn a_flag_shows_which_arm_has_set_it() {
    let code = "%t = OpSLessThan %bool %x %8  If %t  OpStore %i %1  OpStore %sum %x  End
        %flag = OpLoad %int %i  %is_set = OpINotEqual %bool %flag %0  If %is_set  %r = OpLoad %int %sum  End";
    assert_eq!(range(code), (-1000.0, 7.0));
}

#[test]
fn a_counter_bounds_the_trips_and_they_bound_a_sum() {
    for (bound, repeats, most) in [("%8", 8, 64.0), ("%x", 1000, 8000.0)] {
        let (fixture, ranges) = analyse(&counted(bound, "OpIAdd %8"));
        assert_eq!(ranges.repeats(fixture.value("%l")), Some(repeats));
        assert_eq!(ranges.of(fixture.value("%r")), Interval::new(0.0, most));
    }
    assert_eq!(range(&counted("%8", "OpIAdd %now")), (0.0, 56.0));
}

#[test]
fn a_product_that_a_loop_repeats_has_no_bound() {
    assert_eq!(range(&format!("OpStore %sum %1  {}", counted("%x", "OpIMul %8"))), (1.0, f64::INFINITY));
}

#[test]
fn a_loop_with_no_counter_has_no_bound() {
    let (fixture, ranges) = analyse("%l = Loop  %t = OpSLessThan %bool %x %8  While %l %t  End");
    assert_eq!(ranges.repeats(fixture.value("%l")), None);
}

/// `text` for each number below `count`, with `#` for that number.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|index| text.replace('#', &index.to_string())).collect()
}

#[test]
fn thousands_of_loops_with_counters_of_their_own_stay_within_the_budget() {
    let counters = each(3000, "%i# = OpVariable %local_int Function ");
    let loops = each(
        3000,
        "OpStore %i# %0  %l# = Loop  %now# = OpLoad %int %i#  %test# = OpSLessThan %bool %now# %8  While %l# %test#
         Continuing  %next# = OpIAdd %int %now# %1  OpStore %i# %next#  End ",
    );
    assert_eq!(range(&format!("{counters} {loops} %r = OpLoad %int %i1500")), (8.0, 8.0));
}

#[test]
fn a_variable_has_nothing_of_those_that_had_its_slot() {
    let variables = each(100, "%v# = OpVariable %local_int Function ");
    let earlier = each(99, "OpStore %v# %x ");
    let code = "%test = OpSLessThan %bool %x %8  %if = If %test  OpStore %v99 %1  End  %r = OpLoad %int %v99";
    assert_eq!(range(&format!("{variables} {earlier} {code}")), (1.0, 1.0));
}

#[test]
fn a_flag_that_ends_a_loop_is_followed_among_many_variables() {
    let variables =
        each(100, "%v# = OpVariable %local_int Function ") + &each(22, "%w# = OpVariable %local_int Function ");
    let earlier = each(100, "OpStore %v# %x ") + &each(100, "%old# = OpLoad %int %v# ");
    let (cleared, changed) = (each(22, "OpStore %w# %0 "), each(22, "OpStore %w# %1 "));
    let code = format!(
        "%flag = OpVariable %local_int Function  %count = OpVariable %local_int Function  {variables} {earlier}
         OpStore %count %0  OpStore %flag %0  {cleared}
         %l = Loop  %now = OpLoad %int %count  %test = OpSLessThan %bool %now %8
         %if = If %test  OpStore %flag %1  {changed}  Else  OpStore %flag %0  End
         %raised = OpLoad %int %flag  %goes_on = OpIEqual %bool %raised %1  While %l %goes_on
         %again = OpLoad %int %count  %next = OpIAdd %int %again %1  OpStore %count %next  End  %r = OpLoad %int %count"
    );
    assert_eq!(range(&code), (8.0, 8.0));
}

#[test]
fn a_variable_keeps_its_slot_for_the_next_trip() {
    let variables = each(100, "%v# = OpVariable %local_int Function ");
    let later = each(99, "OpStore %v# %0 ");
    for before in ["OpStore %v99 %1", ""] {
        let code = format!(
            "{variables} {before} %l = Loop  %r = OpLoad %int %v99  OpStore %v99 %8  {later}
             %test = OpSLessThan %bool %x %8  While %l %test  End"
        );
        assert!(range(&code).1 >= 8.0, "{before}");
    }
}
