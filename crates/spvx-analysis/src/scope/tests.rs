//! Where values and variables are declared, and how long they live.

use spvx_ir::{Flags, Op};
use spvx_testkit::Fixture;

use super::{Placement, Scopes};

/// A body with a variable `%x`. `FIRST` and `LAST` stand for the loads `%first` and `%last`.
struct Body {
    fixture: Fixture,
    scopes: Scopes,
}

impl Body {
    fn new(code: &str) -> Self {
        let code = code.replace("FIRST", "%first = OpLoad %int %x").replace("LAST", "%last = OpLoad %int %x");
        let fixture = Fixture::body("", &format!("%x = OpVariable %local_int Function {code}"));
        let mut scopes = Scopes::default();
        scopes.compute(&fixture.module, &fixture.main().body);
        Self { fixture, scopes }
    }

    fn at(&self, name: &str) -> u32 {
        self.fixture.position(name) as u32
    }

    fn before(&self, name: &str) -> Placement {
        Placement::Before(self.at(name))
    }

    fn value(&self) -> Placement {
        self.scopes.place_value(self.at("%first"), self.at("%last"))
    }

    fn variable(&self) -> Placement {
        let Fixture { module, .. } = &self.fixture;
        let assigned_first = module.op(self.fixture.value("%first")) == Op::Store;
        let uses = (self.at("%first"), self.at("%last"));
        self.scopes.place_variable(module, &self.fixture.main().body, self.fixture.value("%x"), uses, assigned_first)
    }
}

#[test]
fn a_value_whose_scope_holds_its_uses_is_declared_where_it_is_made() {
    for code in
        ["FIRST LAST", "FIRST If %c Else LAST End", "Loop If %c FIRST LAST End End", "FIRST Loop Continuing LAST End"]
    {
        assert_eq!(Body::new(code).value(), Placement::AtFirstUse, "{code}");
    }
}

#[test]
fn a_value_that_outlives_its_scope_is_hoisted_no_further_than_needed() {
    for code in [
        "%here = Loop FIRST While %here %c End LAST",
        "%here = Loop FIRST Continuing LAST End",
        "%here = Loop Continuing FIRST LAST End",
        "Loop %here = Once If %c FIRST Else Return End End LAST End",
        "If %c %here = Switch %n Case %0 FIRST Default LAST End End",
    ] {
        let body = Body::new(code);
        assert_eq!(body.value(), body.before("%here"), "{code}");
    }
}

#[test]
fn a_variable_that_each_iteration_assigns_stays_in_the_loop() {
    assert_eq!(Body::new("Loop %first = OpStore %x %1 LAST End").variable(), Placement::AtFirstUse);
    let body = Body::new("Loop %here = If %c %first = OpStore %x %1 Else OpStore %x %2 End LAST End");
    assert_eq!(body.variable(), body.before("%here"));
}

#[test]
fn a_variable_that_carries_state_goes_outside_every_loop() {
    for code in [
        "If %c %here = Loop Loop If %c %first = OpStore %x %1 End LAST End End End",
        "%here = Loop If %c FIRST %last = OpStore %x %1 End End",
    ] {
        let body = Body::new(code);
        assert_eq!(body.variable(), body.before("%here"), "{code}");
    }
}

#[test]
fn a_temporary_is_trusted_to_carry_nothing() {
    let mut body = Body::new("Loop %here = If %c %first = OpStore %x %1 End LAST End");
    let variable = body.fixture.value("%x");
    body.fixture.module[variable].flags |= Flags::TEMPORARY;
    assert_eq!(body.variable(), body.before("%here"));
}

#[test]
fn a_use_in_a_later_loop_lasts_to_that_loop_s_end() {
    for (code, end) in
        [("Loop FIRST Loop Loop LAST End %end = End End", "%end"), ("Loop FIRST If %c LAST End End", "%last")]
    {
        let body = Body::new(code);
        assert_eq!(body.scopes.live_until(body.at("%first"), body.at("%last")), body.at(end), "{code}");
    }
}

#[test]
fn a_write_after_the_last_exit_is_followed_by_another_iteration() {
    for (code, expected) in [
        ("%l = Loop FIRST While %l %c %write = OpStore %x %1 End LAST", true),
        ("%l = Loop FIRST %write = OpStore %x %1 While %l %c End LAST", false),
        ("%l = Loop FIRST While %l %c %write = OpStore %x %1 If %c Exit %l End End LAST", false),
        ("%l = Loop FIRST While %l %c %write = OpStore %x %1 LAST End", false),
        ("FIRST %l = Loop While %l %c %write = OpStore %x %1 End LAST", false),
    ] {
        let body = Body::new(code);
        assert_eq!(
            body.scopes.passes_again(
                &body.fixture.module,
                &body.fixture.main().body,
                body.at("%first"),
                body.at("%write"),
                body.at("%last")
            ),
            expected,
            "{code}"
        );
    }
}

#[test]
fn scopes_can_be_reused_for_another_function() {
    let mut body = Body::new("%here = If %c FIRST Else Return End LAST");
    body.scopes = Body::new("Loop Loop FIRST LAST End End").scopes;
    body.scopes.compute(&body.fixture.module, &body.fixture.main().body);
    assert_eq!(body.variable(), body.before("%here"));
}
