//! FXC and DXC reject a loop whose every exit they can fold away, even one that is never reached. Such a loop gets a
//! counter. Test: `undefined-but-never-reached.frag`.

use rustc_hash::FxHashSet;
use spvx_analysis::folding::Folding;
use spvx_analysis::loops::Loop;
use spvx_ir::{Effects, Flags, Function, Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

/// How deep a condition is searched for the variables that it reads.
const MAX_DEPTH: u32 = 4;

/// The `Op::Loop` of each loop that may turn out to be endless.
pub(super) fn find(c: &Cursor<'_>, folding: &mut Folding<'_>, loops: &[(Function, Loop)]) -> Vec<Value> {
    // The oldest targets bound every loop anyway.
    if !c.avoids(Workarounds::HLSL_FOLDED_UNDEFINED) || !c.can(Capabilities::GENERAL_LOOPS) {
        return Vec::new();
    }
    let if_endless = |(function, shape): &(Function, Loop)| {
        let body = &c.module.functions[*function].body;
        let is_endless = match shape.counter.and(shape.guard) {
            Some(_) => misses_its_limit(c, body, shape),
            None => may_be_endless(c, folding, body, shape),
        };
        is_endless.then(|| body[shape.start])
    };
    loops.iter().filter_map(if_endless).collect()
}

pub(super) fn bound(c: &mut Cursor<'_>, loops: &[Value]) -> Result<()> {
    if loops.is_empty() {
        return Ok(());
    }
    let loops = FxHashSet::from_iter(loops);
    c.rewrite_all_where(&|_, inst| loops.contains(&inst), |c, inst| {
        c.open_finite_loop(c.literal(inst, 0));
        Ok(Step::Remove)
    })
}

/// Whether the test of a counted loop holds for every number, or its counter may step over the one that ends it.
fn misses_its_limit(c: &Cursor<'_>, body: &[Value], shape: &Loop) -> bool {
    let Some((test, counter)) = shape.constant_test(c, body).zip(shape.counter) else { return false };
    let (limit, all_ones) = (c.bits(c.arg(test, 1)), c.ty(counter.step).scalar().mask());
    match c.op(test) {
        Op::UGreaterThanEqual => limit == Some(0),
        Op::ULessThanEqual => limit == Some(all_ones),
        Op::INotEqual => {
            c.bits(c.arg(counter.step, 1)).is_some_and(|step| step % 2 == 0) && shape.constant_trips(c, body).is_none()
        }
        _ => false,
    }
}

/// Whether each exit has a condition that may fold, and nothing is sure to change what those conditions read.
fn may_be_endless(c: &Cursor<'_>, folding: &mut Folding<'_>, body: &[Value], shape: &Loop) -> bool {
    let label = c.literal(body[shape.start], 0);
    let (mut open, mut tested, mut changing) = (Vec::<Value>::new(), FxHashSet::default(), FxHashSet::default());
    // Whether a `continue` has been passed, and if so, whether its condition may fold.
    let (mut skips, mut doubtful) = (None, Vec::new());
    for (position, &inst) in (shape.start + 1..).zip(&body[shape.start + 1..shape.end]) {
        let op = c.op(inst);
        let own = c.args(inst).first().filter(|_| op == Op::While).copied();
        let condition = own.or_else(|| open.iter().rev().find_map(|&marker| c.args(marker).first().copied()));
        let mut may_fold = |value: Option<Value>| value.is_none_or(|value| !folding.constants(value).is_empty());
        match op {
            _ if op.opens_construct() => open.push(inst),
            Op::End => _ = open.pop(),
            Op::Continue if c.literal(inst, 0) == label => skips = Some(skips != Some(false) && may_fold(condition)),
            Op::Exit | Op::While if open.iter().any(|&marker| c.literal(marker, 0) == c.literal(inst, 0)) => {}
            Op::Exit | Op::While | Op::Return | Op::ReturnValue => match condition {
                Some(condition) if may_fold(Some(condition)) => note_variables(c, condition, 0, &mut tested),
                _ => return false,
            },
            Op::Store => {
                let (value, skips) = (c.arg(inst, 1), skips.filter(|_| position < shape.continuing));
                let is_specialized = c.args(value).iter().any(|&arg| c.has(arg, Flags::SPECIALIZED));
                let is_sure = condition.is_none() && skips.is_none() && !is_specialized;
                if is_sure || skips == Some(false) {
                    changing.insert(c.root(c.arg(inst, 0)));
                } else {
                    doubtful.push((c.root(c.arg(inst, 0)), [condition, Some(value)]));
                }
            }
            _ if op == Op::Call || op.has(Effects::OUTPUTS) => {
                changing.extend(c.args(inst).iter().map(|&arg| c.root(arg)))
            }
            _ => {}
        }
    }
    let mut is_dynamic = |value| folding.constants(value).is_empty();
    doubtful.retain(|(variable, _)| tested.contains(variable));
    !tested.iter().any(|&variable| changing.contains(&variable) || c.op(variable) == Op::Global)
        && !doubtful.into_iter().any(|(_, deciding)| deciding.into_iter().flatten().any(&mut is_dynamic))
}

fn note_variables(c: &Cursor<'_>, value: Value, depth: u32, variables: &mut FxHashSet<Value>) {
    if c.op(value) == Op::Load {
        variables.insert(c.root(c.arg(value, 0)));
    } else if depth < MAX_DEPTH {
        c.args(value).iter().for_each(|&arg| note_variables(c, arg, depth + 1, variables));
    }
}
