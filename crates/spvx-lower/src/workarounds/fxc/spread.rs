//! Where a kind of value may end up, once FXC has followed variables and inlined calls.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Value};

use crate::rewrite::Cursor;

/// A round follows a value up or down a chain of calls, and once round each loop. What takes more rounds is missed.
const MAX_ROUNDS: usize = 8;

/// The values and the variables that may hold a value of one kind.
pub(super) struct Spread {
    holders: Vec<bool>,
    count: usize,
}

impl Spread {
    /// `is_source` tells the instructions and the constants that are of the kind. A copy passes one on from an operand, and
    /// so does each instruction for which `passes_on` is true, but never from a divisor or the amount of a shift.
    pub fn of(c: &Cursor<'_>, is_source: &dyn Fn(Value) -> bool, passes_on: &dyn Fn(Value) -> bool) -> Self {
        let mut reached = Self { holders: vec![false; c.value_count()], count: 0 };
        let values = c.values().filter(|&value| c.is_unplaced(value)).chain(c.instructions());
        values.filter(|&value| is_source(value)).for_each(|value| reached.insert(value));
        let mut returning = FxHashSet::default();
        for round in 0..if reached.count == 0 { 0 } else { MAX_ROUNDS } {
            let known = reached.count + returning.len();
            for index in 0..c.functions.len() {
                let function = c.functions[if round % 2 == 0 { index } else { c.functions.len() - 1 - index }];
                for &inst in &c.module.functions[function].body {
                    let (op, args) = (c.op(inst), c.args(inst));
                    let is_reached = |&arg: &Value| reached.has(c.root(arg));
                    match op {
                        // FXC follows no value through a buffer.
                        Op::Store | Op::StoreLanes if is_reached(&args[1]) && c.op(args[0]) != Op::Words => {
                            reached.insert(c.root(args[0]))
                        }
                        Op::ReturnValue if is_reached(&args[0]) => _ = returning.insert(function),
                        Op::Call => {
                            pass_arguments(c, inst, &mut reached);
                            if returning.contains(&c.callee(inst)) {
                                reached.insert(inst);
                            }
                        }
                        _ if !reached.has(inst)
                            && args.iter().take(if scales(op) { 1 } else { args.len() }).any(is_reached)
                            && (op.only_moves_parts() || op == Op::Load || passes_on(inst)) =>
                        {
                            reached.insert(inst);
                        }
                        _ => {}
                    }
                }
            }
            if reached.count + returning.len() == known {
                break;
            }
        }
        reached
    }

    pub fn has(&self, value: Value) -> bool {
        self.holders.get(value.as_u32() as usize) == Some(&true)
    }

    fn insert(&mut self, value: Value) {
        self.count += usize::from(!std::mem::replace(&mut self.holders[value.as_u32() as usize], true));
    }
}

fn scales(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv | Op::SDiv)
}

fn pass_arguments(c: &Cursor<'_>, call: Value, reached: &mut Spread) {
    for (&parameter, &arg) in c.module.functions[c.callee(call)].parameters.iter().zip(c.args(call)) {
        if reached.has(c.root(arg)) || (c.is_pointer(arg) && reached.has(parameter)) {
            reached.insert(parameter);
            reached.insert(c.root(arg));
        }
    }
}

/// Whether `value` is a constant with a lane for which `holds` is true.
pub(super) fn has_lane(c: &Cursor<'_>, value: Value, holds: impl Fn(f64) -> bool) -> bool {
    c.op(value).is_constant() && (0..c.ty(value).lanes()).filter_map(|lane| c.lane_number(value, lane)).any(holds)
}
