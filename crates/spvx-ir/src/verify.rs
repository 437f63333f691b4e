//! Checks a structured function between rewrites, in debug builds. The invariants:
//!
//! - every instruction is well typed, and none belongs to the unstructured form;
//! - constructs nest, and each divider stands directly in a construct of its kind;
//! - a jump names a construct that encloses it;
//! - a value stands in the body once, and before its uses.

use rustc_hash::FxHashSet;

use crate::check::check;
use crate::{Function, Module, Op, Result, Value};

/// Checks `function`. An error holds the instruction that breaks an invariant, and says what is wrong with it.
pub fn verify(module: &Module, function: Function) -> Result<(), (Value, String)> {
    let (mut defined, mut open) = (FxHashSet::default(), Vec::new());
    let mut labels = FxHashSet::default();
    for &value in &module.functions[function].body {
        verify_instruction(module, value, &mut defined, &mut open).map_err(|fault| (value, fault))?;
        if module.op(value).opens_construct() && !labels.insert(module.literal(value, 0)) {
            return Err((value, "another construct has its label".into()));
        }
    }
    open.pop().map_or(Ok(()), |construct| Err((construct, "it has no end".into())))
}

fn verify_instruction(
    module: &Module,
    value: Value,
    defined: &mut FxHashSet<Value>,
    open: &mut Vec<Value>,
) -> Result<(), String> {
    let expect = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
    check(module, value)?;
    for &arg in module.args(value) {
        expect(module.op(arg) != Op::Alias, "an operand has been replaced")?;
        expect(module.is_unplaced(arg) || defined.contains(&arg), "an operand is not defined yet")?;
    }
    expect(defined.insert(value) && !module.is_unplaced(value), "it stands in two places")?;
    let innermost = open.last().map(|&construct| module.op(construct));
    match module.op(value) {
        Op::Phi | Op::Branch | Op::BranchConditional | Op::BranchTable => expect(false, "it is not structured"),
        op if op.opens_construct() => {
            open.push(value);
            Ok(())
        }
        Op::Else => expect(innermost == Some(Op::If), "it is outside an `If`"),
        Op::Case => expect(innermost == Some(Op::Switch), "it is outside a `Switch`"),
        Op::Continuing => expect(innermost == Some(Op::Loop), "it is outside a `Loop`"),
        Op::End => expect(open.pop().is_some(), "nothing is open"),
        Op::Exit | Op::Continue | Op::While => {
            let encloses = |&construct: &Value| module.literal(construct, 0) == module.literal(value, 0);
            expect(open.iter().any(encloses), "its construct does not enclose it")
        }
        _ => Ok(()),
    }
}
