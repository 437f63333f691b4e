//! FXC overlooks the zero where a loop either keeps a variable or clears it. If the variable starts as another constant,
//! FXC then takes it never to be zero, and may drop the whole loop. It does not if the kept value or the zero comes from
//! `^ 0`, which it never folds. Test: `pass-lost-zeros.comp`.
//!
//! ```text
//! before:  x = c ? x : 0;        if (!c) x = 0;
//! after:   x = c ? x ^ 0 : 0;    if (!c) x = (x ^ 0) - x;
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Function, Op, Result, Scalar, Type, Value};

use super::constant_choices::{Choices, ConstantChoices};
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// How many levels of `&&` and `||` are searched for a negation.
const MAX_DEPTH: u32 = 3;

/// A larger array stays in memory, where FXC follows no values.
const MAX_LEAVES: u32 = 16;

#[derive(Clone, Copy)]
enum Cure {
    /// The operand at this position is the kept value.
    HideKept(usize),
    /// The instruction stores the zero.
    ComputeZero,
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
    for _ in 0..2 {
        cures.clear();
        c.functions.iter().rev().for_each(|&function| find(c, function, &mut choices, &mut cures));
    }
    c.rewrite_all_where(&|_, inst| cures.contains_key(&inst), |c, inst| {
        let (at, cured) = match cures[&inst] {
            Cure::HideKept(at) => (at, each_part(c, [c.arg(inst, at)], &hide)?),
            Cure::ComputeZero => {
                let old = c.load(c.arg(inst, 0));
                (1, each_part(c, [c.arg(inst, 1), old], &with_computed_zero)?)
            }
        };
        c.args_mut(inst)[at] = cured;
        Ok(Step::Keep)
    })
}

fn find(c: &Cursor<'_>, function: Function, choices: &mut ConstantChoices, cures: &mut FxHashMap<Value, Cure>) {
    let mut open = Vec::<Open>::new();
    choices.begin(c, function);
    for &inst in &c.module.functions[function].body {
        let op = c.op(inst);
        if op.opens_construct() {
            open.push(Open { op, is_plain_arm: op == Op::If && is_plain(c, choices, c.arg(inst, 0), MAX_DEPTH) });
        } else if op == Op::End {
            open.pop();
        } else if let Some(own) = open.last_mut().filter(|_| op == Op::Else) {
            own.is_plain_arm = false;
        } else if choices.loops > 0 {
            cures.extend(cure(c, function, choices, inst, open.last()).map(|cure| (inst, cure)));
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
) -> Option<Cure> {
    let may_be = |at: usize, choice| choices.of(c, c.arg(inst, at)).contains(choice);
    let keeps = |at: usize, other: Choices| {
        (may_be(at, Choices::CARRIED) && other.contains(Choices::ZERO)).then_some(Cure::HideKept(at))
    };
    let against = |at: usize, other: usize| keeps(at, choices.of(c, c.arg(inst, other)));
    match c.op(inst) {
        Op::Select => against(1, 2).or(against(2, 1).filter(|_| !is_plain(c, choices, c.arg(inst, 0), MAX_DEPTH))),
        Op::LogicalAnd | Op::AndThen => keeps(1, Choices::ZERO),
        Op::BitwiseAnd => against(0, 1).or(against(1, 0)),
        Op::ReturnValue => keeps(0, choices.returned_by(function)),
        Op::Store => {
            let old = choices.at(c, c.arg(inst, 0));
            let is_chosen = match innermost {
                // A jump makes the rest of a loop's body conditional only once that loop is unrolled inside another.
                Some(Open { op: Op::Loop, .. }) => choices.carrying_loops(c, c.arg(inst, 0)) > 1,
                _ => true,
            };
            let clears = may_be(1, Choices::ZERO)
                && old.contains(Choices::CARRIED)
                && !innermost.is_some_and(|own| own.is_plain_arm);
            clears.then_some(Cure::ComputeZero).or(keeps(1, old)).filter(|_| is_chosen)
        }
        _ => None,
    }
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

/// Builds a value like the first of `values`, from what `part` makes of each scalar or vector in them. The fault leaves
/// out doubles.
fn each_part<const N: usize>(
    c: &mut Cursor<'_>,
    values: [Value; N],
    part: &dyn Fn(&mut Cursor<'_>, [Value; N]) -> Value,
) -> Result<Value> {
    let ty = c.ty(values[0]);
    if ty.is_scalar() || ty.is_vector() {
        return Ok(if ty.is_bool() || ty.bits() == 32 { part(c, values) } else { values[0] });
    }
    if c.types.leaf_count(ty) > MAX_LEAVES {
        return Ok(values[0]);
    }
    c.assemble(ty, &mut |c, index| {
        let parts = values.map(|value| c.extract(value, c.index(index).unwrap_or(0)));
        each_part(c, parts, part)
    })
}

fn hide(c: &mut Cursor<'_>, [kept]: [Value; 1]) -> Value {
    // FXC folds `^ 0` into the selection that makes a number of a boolean.
    if c.ty(kept).is_bool() {
        return c.binary(Op::LogicalNotEqual, kept, 0);
    }
    let bits = bits_of(c, kept);
    let hidden = c.binary(Op::BitwiseXor, bits, 0);
    from_bits(c, hidden, c.ty(kept))
}

/// Gives `value | ((old ^ 0) - old)`.
fn with_computed_zero(c: &mut Cursor<'_>, [value, old]: [Value; 2]) -> Value {
    let old = bits_of(c, old);
    let hidden = c.binary(Op::BitwiseXor, old, 0);
    let mut result = c.binary(Op::ISub, hidden, old);
    if c.common_bits(value) != Some(0) {
        let bits = bits_of(c, value);
        result = c.binary(Op::BitwiseOr, bits, result);
    }
    from_bits(c, result, c.ty(value))
}

fn bits_of(c: &mut Cursor<'_>, value: Value) -> Value {
    let (ty, words) = (c.ty(value), c.ty(value).with_scalar(Scalar::U32));
    if ty.is_bool() {
        let one = c.splat_bits(words, 1);
        return c.select(value, one, 0);
    }
    c.bitcast(value, if ty.is_float() { words } else { ty })
}

fn from_bits(c: &mut Cursor<'_>, bits: Value, ty: Type) -> Value {
    if ty.is_bool() { c.compare(Op::INotEqual, bits, 0) } else { c.bitcast(bits, ty) }
}
