//! Follows one variable through structured code, to see whether it is always assigned before it is read.
//!
//! This tells which variables carry state from one iteration to the next, and which parameters are `in`, `out` or
//! `inout`. Only a write of the whole variable counts as assigning it.

use spvx_ir::{Effects, Flags, Function, Module, Op, Value};

use crate::Table;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    /// Some path reads the value that the variable had at the start.
    pub reads_old_value: bool,
    pub is_written: bool,
    /// Some path returns, or reaches the end, without assigning it.
    pub may_stay_unassigned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// The direction of a pointer parameter. Those of the function's callees must be marked already.
pub fn direction(module: &Module, function: Function, parameter: Value) -> Direction {
    match trace(module, &module.functions[function].body, parameter) {
        Assignment { is_written: false, .. } => Direction::In,
        Assignment { reads_old_value: false, may_stay_unassigned: false, .. } => Direction::Out,
        _ => Direction::InOut,
    }
}

/// An open construct. Each `at_` field says whether every path so far to that point of it assigns the variable.
struct Frame {
    opener: Value,
    at_start: bool,
    at_end: bool,
    at_continuing: bool,
    /// Whether one of its arms is always taken, as in an `If` with an `Else`, or a `Switch` with a default.
    is_exhaustive: bool,
}

/// What `code` does to `variable`. `code` has to start at a statement, and stay inside the construct around that
/// statement. A jump out of `code` ends a path.
pub fn trace(module: &Module, code: &[Value], variable: Value) -> Assignment {
    let mut found = Assignment::default();
    let mut frames: Table<Frame> = Table::new();
    // Code that no path reaches counts as assigned.
    let mut assigned = false;
    for &inst in code {
        let op = module.op(inst);
        if !op.has(Effects::CONTROL) {
            let (reads, writes, assigns) = effect_on(module, inst, variable);
            found.reads_old_value |= reads && !assigned;
            found.is_written |= writes;
            assigned |= assigns;
            continue;
        }
        match (op, frames.last_mut()) {
            _ if op.opens_construct() => {
                frames.push(Frame {
                    opener: inst,
                    at_start: assigned,
                    at_end: true,
                    at_continuing: true,
                    is_exhaustive: false,
                });
            }
            (Op::Else, Some(frame)) => {
                frame.at_end &= assigned;
                (assigned, frame.is_exhaustive) = (frame.at_start, true);
            }
            (Op::Case, Some(frame)) => {
                frame.is_exhaustive |= module.literal(inst, 0) != 0;
                assigned = frame.at_start;
            }
            (Op::Continuing, Some(frame)) => assigned &= frame.at_continuing,
            (Op::End, Some(frame)) => {
                assigned = frame.at_end
                    && match module.op(frame.opener) {
                        Op::Loop => true,
                        Op::Once => assigned,
                        _ => assigned && (frame.is_exhaustive || frame.at_start),
                    };
                frames.pop();
            }
            (Op::Exit | Op::While | Op::Continue, _) => {
                let label = module.literal(inst, 0);
                if let Some(frame) = frames.iter_mut().rfind(|frame| module.literal(frame.opener, 0) == label) {
                    *(if op == Op::Continue { &mut frame.at_continuing } else { &mut frame.at_end }) &= assigned;
                }
            }
            (Op::Return | Op::ReturnValue, _) => found.may_stay_unassigned |= !assigned,
            _ => {}
        }
        assigned |= op.is_jump();
    }
    found.may_stay_unassigned |= !assigned;
    found
}

/// Whether `inst` reads the variable, writes any of it, and writes all of it.
fn effect_on(module: &Module, inst: Value, variable: Value) -> (bool, bool, bool) {
    let op = module.op(inst);
    let (mut reads, mut writes, mut assigns) = (false, false, false);
    if op.effects().is_empty() && op != Op::Call {
        return (reads, writes, assigns);
    }
    for (position, &pointer) in module.args(inst).iter().enumerate().filter(|&(_, &arg)| module.root(arg) == variable) {
        let (copies_in, copies_out) = match op {
            Op::Call => {
                let parameter = module.functions[module.callee(inst)].parameters[position];
                (module.has(parameter, Flags::COPY_IN), module.has(parameter, Flags::COPY_OUT))
            }
            _ => (op.has(Effects::READ), op.has(Effects::WRITE | Effects::OUTPUTS)),
        };
        reads |= copies_in;
        writes |= copies_out;
        assigns |= copies_out && pointer == variable && op != Op::StoreLanes;
    }
    (reads, writes, assigns)
}

#[cfg(test)]
mod tests;
