//! FXC overlooks the zero where a loop either keeps a variable or clears it. If the variable starts as another constant,
//! FXC then takes it never to be zero, and may drop the whole loop. It does not if it cannot see through the kept value or
//! the zero. Test: `pass-lost-zeros.comp`.
//!
//! ```text
//! before:  x = c ? x : 0;            if (!c) x = 0;
//! after:   x = c ? opaque(x) : 0;    if (!c) x = in_place_of(0, x);
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Flags, Function, Op, Result, Value};

use super::constant_choices::{Choices, ConstantChoices};
use super::opaque;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// How many levels of `&&` and `||` are searched for a negation.
const MAX_DEPTH: u32 = 3;

/// What has to be hidden from FXC at an instruction.
#[derive(Clone, Copy)]
enum Hidden {
    /// The operand at this position is the kept value.
    Kept(usize),
    /// The instruction stores the zero.
    Zero,
    /// The instruction is a call that stores the zero through the `out` argument at this position.
    Result(usize),
}

/// An open construct, and whether its current part is the first arm of an `if` that FXC does not turn round.
struct Open {
    op: Op,
    is_plain_arm: bool,
}

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_LOST_ZEROS) || !c.ops.contains(Op::Loop) {
        return Ok(());
    }
    let (mut choices, mut cures) = (ConstantChoices::new(c), FxHashMap::default());
    ConstantChoices::order(c).for_each(|function| find(c, function, &mut choices, &mut cures));
    if cures.is_empty() {
        return c.update_calls();
    }
    c.rewrite_all_where(&|_, inst| cures.contains_key(&inst), |c, inst| {
        match cures[&inst] {
            Hidden::Kept(at) => c.args_mut(inst)[at] = opaque::hide(c, c.arg(inst, at))?,
            Hidden::Zero => {
                let old = c.load(c.arg(inst, 0));
                c.args_mut(inst)[1] = opaque::in_place_of(c, c.arg(inst, 1), old)?;
            }
            Hidden::Result(at) => {
                let (pointer, old) = (c.arg(inst, at), c.load(c.arg(inst, at)));
                c.out.push(inst);
                let result = c.load(pointer);
                let hidden = opaque::in_place_of(c, result, old)?;
                c.store(pointer, hidden);
                return Ok(Step::Remove);
            }
        }
        Ok(Step::Keep)
    })?;
    c.update_calls()
}

fn find(c: &Cursor<'_>, function: Function, choices: &mut ConstantChoices, cures: &mut FxHashMap<Value, Hidden>) {
    let mut open = Vec::<Open>::new();
    choices.begin(function);
    for &inst in &c.module.functions[function].body {
        let op = c.op(inst);
        if op.opens_construct() {
            open.push(Open {
                op,
                is_plain_arm: op == Op::If && choices.loops > 0 && is_plain(c, choices, c.arg(inst, 0), MAX_DEPTH),
            });
        } else if op == Op::End {
            open.pop();
        } else if let Some(own) = open.last_mut().filter(|_| op == Op::Else) {
            own.is_plain_arm = false;
        } else if choices.loops > 0 {
            match cure(c, function, choices, inst, open.last()) {
                Some(cure) => cures.insert(inst, cure),
                None if cures.is_empty() => None,
                None => cures.remove(&inst),
            };
        }
        choices.record(c, function, inst);
    }
}

fn cure(
    c: &Cursor<'_>,
    function: Function,
    choices: &ConstantChoices,
    inst: Value,
    innermost: Option<&Open>,
) -> Option<Hidden> {
    let may_be = |at: usize, choice| choices.of(c, c.arg(inst, at)).contains(choice);
    let keeps = |at: usize, other: Choices| {
        (may_be(at, Choices::CARRIED) && other.contains(Choices::ZERO)).then_some(Hidden::Kept(at))
    };
    let against = |at: usize, other: usize| keeps(at, choices.of(c, c.arg(inst, other)));
    // A jump makes the rest of a loop's body conditional only once that loop is unrolled inside another.
    let is_conditional =
        |pointer| innermost.is_none_or(|own| own.op != Op::Loop) || choices.carrying_loops(c, pointer) > 1;
    let clears = |pointer, value| {
        choices.of(c, value).contains(Choices::ZERO)
            && choices.at(c, pointer).contains(Choices::CARRIED)
            && is_conditional(pointer)
            && !innermost.is_some_and(|own| own.is_plain_arm)
    };
    match c.op(inst) {
        Op::Select => against(1, 2).or(against(2, 1).filter(|_| !is_plain(c, choices, c.arg(inst, 0), MAX_DEPTH))),
        Op::LogicalAnd | Op::AndThen => keeps(1, Choices::ZERO),
        Op::BitwiseAnd => against(0, 1).or(against(1, 0)),
        Op::FMul if c.args(inst).iter().any(|&factor| c.common_bits(factor) == Some(0)) => {
            against(0, 1).or(against(1, 0))
        }
        Op::ReturnValue => keeps(0, choices.returned_by(function)),
        // An `out` parameter has no old value, so the caller deals with it.
        Op::Store if is_only_result(c, c.root(c.arg(inst, 0))) => None,
        Op::Store if clears(c.arg(inst, 0), c.arg(inst, 1)) => Some(Hidden::Zero),
        Op::Store => keeps(1, choices.at(c, c.arg(inst, 0))).filter(|_| is_conditional(c.arg(inst, 0))),
        Op::Call => {
            let mut pairs = c.module.functions[c.callee(inst)].parameters.iter().zip(c.args(inst));
            let has_old_value = |arg| !is_only_result(c, c.root(arg));
            pairs
                .position(|(&result, &arg)| is_only_result(c, result) && has_old_value(arg) && clears(arg, result))
                .map(Hidden::Result)
        }
        _ => None,
    }
}

fn is_only_result(c: &Cursor<'_>, variable: Value) -> bool {
    c.op(variable) == Op::Parameter && c.has(variable, Flags::COPY_OUT) && !c.has(variable, Flags::COPY_IN)
}

/// Whether FXC finds neither a constant nor a negation in `condition`, which it would remove by swapping the arms.
fn is_plain(c: &Cursor<'_>, choices: &ConstantChoices, condition: Value, depth: u32) -> bool {
    let sides = c.args(condition);
    match c.op(condition) {
        Op::LogicalAnd | Op::LogicalOr | Op::AndThen | Op::OrElse => {
            depth > 0 && sides.iter().all(|&side| is_plain(c, choices, side, depth - 1))
        }
        op => {
            op.is_arithmetic()
                && sides.iter().all(|&side| !c.ty(side).is_bool())
                && choices.of(c, condition).contains(Choices::UNKNOWN)
        }
    }
}
