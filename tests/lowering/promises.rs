//! Breaks the promise of each phase on purpose.

// Release builds check no promise.
#![cfg(debug_assertions)]

use spvx_ir::{Op, Type, Value};
use spvx_lower::PHASES;
use spvx_lower::rewrite::Cursor;
use spvx_lower::target::Options;

fn truth(c: &mut Cursor<'_>) -> Value {
    c.splat_bits(Type::BOOL, 1)
}

/// Emits, or does to the interface, what `phase` has promised not to leave.
fn break_promise(phase: &str, c: &mut Cursor<'_>) {
    let (yes, one) = (truth(c), c.operand(Type::FLOAT, 1.0));
    match phase {
        "structure" => c.mark(Op::End),
        "pointers" => {
            let variable = c.temporary(Type::FLOAT);
            c.emit(Op::Select, c.ty(variable), &[yes, variable, variable]);
        }
        "entry-point" => c.interface.resources.clear(),
        "resources" => c.interface.resources.iter_mut().for_each(|resource| resource.form = None),
        "stage-io" => c.mark(Op::DemoteToHelperInvocation),
        "legalize" => _ = c.emit(Op::FRem, Type::FLOAT, &[one, one]),
        "simplify" => {
            let variable = c.temporary(Type::FLOAT);
            c.mark(Op::RightSide);
            c.store(variable, one);
            c.emit(Op::AndThen, Type::BOOL, &[yes, yes]);
        }
        "control" => {
            c.open(Op::Once, &[]);
            c.mark(Op::End);
        }
        "workarounds" => {
            let is_less = c.emit(Op::FOrdLessThan, Type::BOOL, &[one, one]);
            c.emit(Op::LogicalNot, Type::BOOL, &[is_less]);
        }
        _ => panic!("no test breaks the promise of `{phase}`"),
    }
}

#[test]
fn a_broken_promise_names_its_phase_and_the_culprit() {
    for phase in PHASES {
        let target = if phase == "workarounds" { "hlsl50" } else { "essl100" };
        // At once, and in the last pass of all.
        for culprit in [phase, "pinned-results"] {
            let mut sabotage = |step, c: &mut Cursor<'_>| {
                if step == culprit {
                    let emit = |c: &mut Cursor<'_>| {
                        break_promise(phase, c);
                        Ok(())
                    };
                    c.prologue(emit).unwrap();
                }
            };
            let error = crate::lower("pass-variables.frag", target, &Options::default(), &mut sabotage).unwrap_err();
            let message = error.to_string();
            let names_both =
                message.contains(&format!("after `{culprit}`")) && message.contains(&format!("phase `{phase}`"));
            assert!(names_both, "{phase}: {message}");
        }
    }
}
