//! In shader model 3, FXC loses track of a boolean that a loop assigns, and rejects it as an unsigned integer that may
//! be negative (X3548). It does the same to any variable that is only ever 0 or 1. So in a shader with loops, variables
//! and aggregates hold a boolean as a float that is positive for true, and so does a boolean that outlives its loop. Tests:
//! `pass-booleans.frag` and `fxc-keeps-boolean-after-loop.frag`.
//!
//! ```text
//! before:  bool found = x > y;  ..  if (found)
//! after:   float found = x > y ? 1.0 : -1.0;  ..  if (found > 0.0)
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Op, Path, Result, Scalar, Traits, Type, Value};

use crate::rewrite::{Cursor, Retyper, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_LOOP_BOOLEANS) || !c.instructions().any(|inst| c.op(inst) == Op::Loop) {
        return Ok(());
    }
    let results: Vec<_> = c.functions.iter().map(|&function| (function, c.module.functions[function].result)).collect();
    let as_float = |_: &mut Cursor<'_>, ty: Type| if ty.is_bool() { ty.with_scalar(Scalar::F32) } else { ty };
    Retyper::new(Traits::BOOLEAN, as_float).apply(c, |c, value| c.ty(value).is_numeric());
    for (function, result) in results.into_iter().filter(|(_, result)| result.is_numeric()) {
        c.module.functions[function].result = result;
    }
    for value in c.values() {
        if c.op(value) == Op::ConstantComposite && !c.ty(value).is_numeric() {
            encode_operands(c, value, 0);
        }
    }
    for index in 0..c.globals.len() {
        c.globals[index].initializer = c.globals[index].initializer.map(|constant| encode(c, constant));
    }
    c.rewrite_specialized(visit)?;
    c.rewrite_all(visit)?;
    encode_survivors(c)
}

/// Encodes each boolean that is used after the loop that computes it, since the printer has to give it a variable.
fn encode_survivors(c: &mut Cursor<'_>) -> Result<()> {
    // `in_loops` has the booleans of each open loop, and `ended` those of the others.
    let (mut open, mut in_loops, mut ended) = (Vec::new(), Vec::<Vec<Value>>::new(), FxHashSet::default());
    let (mut survivors, mut users) = (FxHashSet::default(), FxHashSet::default());
    for inst in c.instructions() {
        for &arg in c.args(inst).iter().filter(|&arg| ended.contains(arg)) {
            survivors.insert(arg);
            users.insert(inst);
        }
        match c.op(inst) {
            op if op.opens_construct() => {
                open.push(op);
                in_loops.extend((op == Op::Loop).then(Vec::new));
            }
            Op::End if open.pop() == Some(Op::Loop) => ended.extend(in_loops.pop().unwrap_or_default()),
            _ if c.ty(inst).is_bool() => in_loops.last_mut().into_iter().for_each(|booleans| booleans.push(inst)),
            _ => {}
        }
    }
    let mut numbers = FxHashMap::default();
    c.rewrite_all_where(&|_, inst| survivors.contains(&inst) || users.contains(&inst), |c, inst| {
        for position in (0..c.args(inst).len()).filter(|_| users.contains(&inst)) {
            if let Some(&number) = numbers.get(&c.arg(inst, position)) {
                c.args_mut(inst)[position] = c.compare(Op::FOrdGreaterThan, number, 0.0);
            }
        }
        c.out.push(inst);
        numbers.extend(survivors.contains(&inst).then(|| (inst, encode(c, inst))));
        Ok(Step::Remove)
    })
}

fn visit(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let ty = c.ty(inst);
    match c.op(inst) {
        Op::Store | Op::StoreLanes => encode_operands(c, inst, 1),
        Op::CompositeConstruct if !ty.is_numeric() => encode_operands(c, inst, 0),
        Op::Call => {
            // A pointer parameter now holds floats, but its argument may be a plain boolean value.
            for (position, parameter) in c.module.functions[c.callee(inst)].parameters.clone().into_iter().enumerate() {
                if c.is_pointer(parameter) {
                    c.args_mut(inst)[position] = encode(c, c.arg(inst, position));
                }
            }
        }
        Op::Load | Op::CompositeExtract if ty.is_bool() && !c.ty(c.arg(inst, 0)).is_numeric() => {
            let number = c.reissue(inst, ty.with_scalar(Scalar::F32));
            return Ok(Step::Replace(c.compare(Op::FOrdGreaterThan, number, 0.0)));
        }
        _ => {}
    }
    Ok(Step::Keep)
}

fn encode_operands(c: &mut Cursor<'_>, inst: Value, first: usize) {
    for position in first..c.args(inst).len() {
        c.args_mut(inst)[position] = encode(c, c.arg(inst, position));
    }
}

/// Turns a boolean into 1.0 or -1.0, and leaves any other value alone. A constant gives a constant, and emits nothing.
fn encode(c: &mut Cursor<'_>, value: Value) -> Value {
    let ty = c.ty(value).with_scalar(Scalar::F32);
    if !c.ty(value).is_bool() {
        return value;
    }
    if c.op(value).is_constant() {
        let lane = |lane| c.operand(Type::FLOAT, if c.lane_bits(value, lane) == Some(0) { -1.0 } else { 1.0 });
        let lanes: Path = (0..ty.lanes()).map(lane).collect();
        return if ty.is_scalar() { lanes[0] } else { c.constant_composite(ty, &lanes) };
    }
    let yes = c.operand(ty, 1.0);
    c.select(value, yes, -1.0)
}
