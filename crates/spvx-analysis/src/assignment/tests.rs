//! Definite assignment through each construct, and the directions of parameters.

use spvx_ir::Flags;
use spvx_testkit::Fixture;

use super::{Direction, direction, trace};

/// `SET` assigns the variable `%x`.
fn expand(code: &str) -> String {
    code.replace("SET", "OpStore %x %1")
}

/// Whether the load `%v` may see what `%x` held at the start. It is added at the end if `code` has none.
fn reads_old_value(code: &str) -> bool {
    let load = if code.contains("%v") { "" } else { "%v = OpLoad %int %x" };
    let fixture = Fixture::body("", &expand(&format!("%x = OpVariable %local_int Function {code} {load}")));
    trace(&fixture.module, &fixture.main().body, fixture.value("%x")).reads_old_value
}

/// The direction of `%x`, which points at a `ty`. `%callee` has a parameter like it, with `flags`.
fn direction_with(ty: &str, flags: Flags, code: &str) -> Direction {
    let functions = format!(
        "%pointer = OpTypePointer Function {ty}  %taker = OpTypeFunction %void %pointer
         %callee = OpFunction %void None %taker  %p = OpFunctionParameter %pointer  %a = OpLabel OpReturn OpFunctionEnd
         %f = OpFunction %void None %taker  %x = OpFunctionParameter %pointer  %b = OpLabel {code} OpReturn OpFunctionEnd"
    );
    let mut fixture = Fixture::body(&expand(&functions), "");
    let parameter = fixture.value("%p");
    fixture.module[parameter].flags |= flags;
    direction(&fixture.module, fixture.function("%f"), fixture.value("%x"))
}

#[test]
fn a_variable_that_every_path_assigns_is_fresh() {
    for code in [
        "SET",
        "If %c SET Else SET End",
        "If %c Return Else SET End",
        "%o = Once  If %c SET Exit %o End  SET End",
        "%s = Switch %n  Case %0 SET Exit %s  Case %1  Default SET End",
        "%l = Loop  SET  While %l %c End",
        "%l = Loop  If %c SET Exit %l End  End",
        "%l = Loop  If %c SET Continue %l End  SET  Continuing %v = OpLoad %int %x  While %l %c End",
    ] {
        assert!(!reads_old_value(code), "{code}");
    }
}

#[test]
fn one_path_around_the_assignment_keeps_the_old_value() {
    for code in [
        "%v = OpLoad %int %x  SET",
        "If %c SET End",
        "If %c Else SET End",
        "If %c SET Else %v = OpLoad %int %x End",
        "%o = Once  If %c Exit %o End  SET End",
        "%s = Switch %n  Case %0 SET Exit %s  Case %1 SET End",
        "%s = Switch %n  Case %0 Exit %s  Default SET End",
        "Switch %n  Case %0 SET  Default %v = OpLoad %int %x End",
        "%l = Loop  While %l %c  SET End",
        "%l = Loop  If %c Continue %l End  SET  Continuing %v = OpLoad %int %x  While %l %c End",
    ] {
        assert!(reads_old_value(code), "{code}");
    }
}

#[test]
fn a_parameter_is_out_only_if_its_old_value_never_survives() {
    for (code, expected) in [
        ("", Direction::In),
        ("%v = OpLoad %int %x", Direction::In),
        ("SET  %v = OpLoad %int %x", Direction::Out),
        ("%v = OpLoad %int %x  SET", Direction::InOut),
        ("If %c SET End", Direction::InOut),
        ("If %c Return End  SET", Direction::InOut),
    ] {
        assert_eq!(direction_with("%int", Flags::empty(), code), expected, "{code}");
    }
}

#[test]
fn writing_a_part_keeps_the_rest() {
    let code = "%lane = OpAccessChain %local_int %x %0  OpStore %lane %1";
    assert_eq!(direction_with("%ivec2", Flags::empty(), code), Direction::InOut);
}

#[test]
fn a_parameter_that_is_passed_on_takes_the_callee_s_direction() {
    for (flags, expected) in [
        (Flags::COPY_IN, Direction::In),
        (Flags::COPY_OUT, Direction::Out),
        (Flags::COPY_IN | Flags::COPY_OUT, Direction::InOut),
    ] {
        assert_eq!(direction_with("%int", flags, "%v = OpFunctionCall %void %callee %x"), expected);
    }
}
