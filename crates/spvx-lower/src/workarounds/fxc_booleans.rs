//! In shader model 3, FXC loses track of a boolean that a loop assigns, and rejects it as an unsigned integer that may be
//! negative (X3548). It does the same to any variable that is only ever 0 or 1. So in a shader with loops, variables and
//! aggregates hold a boolean as a float that is positive for true. Test: `flag-leaves-nested-loops.frag`.

use spvx_ir::{Flags, Op, Path, Result, Scalar, Traits, Type, Value};

use crate::builder::{Builder, Retyper, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d9() || !b.instructions().any(|inst| b.op(inst) == Op::Loop) {
        return Ok(());
    }
    let results: Vec<_> = b.functions.iter().map(|&function| (function, b.module.functions[function].result)).collect();
    let as_float = |_: &mut Builder<'_>, ty: Type| if ty.is_bool() { ty.with_scalar(Scalar::F32) } else { ty };
    Retyper::new(Traits::BOOLEAN, as_float).apply(b, |b, value| b.ty(value).is_numeric());
    for (function, result) in results.into_iter().filter(|(_, result)| result.is_numeric()) {
        b.module.functions[function].result = result;
    }
    for value in b.values() {
        if b.op(value) == Op::ConstantComposite && !b.ty(value).is_numeric() {
            encode_operands(b, value, 0);
        }
    }
    for index in 0..b.globals.len() {
        b.globals[index].initializer = b.globals[index].initializer.map(|constant| encode(b, constant));
    }
    b.rewrite_specialized(visit)?;
    b.rewrite_all(|b, inst| {
        b.inherited = b[inst].flags & Flags::GUARDED;
        let step = visit(b, inst);
        b.inherited = Flags::empty();
        step
    })
}

fn visit(b: &mut Builder<'_>, inst: Value) -> Result<Step> {
    let ty = b.ty(inst);
    match b.op(inst) {
        Op::Store | Op::StoreLanes => encode_operands(b, inst, 1),
        Op::CompositeConstruct if !ty.is_numeric() => encode_operands(b, inst, 0),
        Op::Call => {
            // A parameter that is a variable may be given a value.
            for (position, parameter) in b.module.functions[b.callee(inst)].parameters.clone().into_iter().enumerate() {
                if b.is_pointer(parameter) {
                    b.args_mut(inst)[position] = encode(b, b.arg(inst, position));
                }
            }
        }
        Op::Load | Op::CompositeExtract if ty.is_bool() && !b.ty(b.arg(inst, 0)).is_numeric() => {
            let number = b.reissue(inst, ty.with_scalar(Scalar::F32));
            return Ok(Step::Replace(b.compare(Op::FOrdGreaterThan, number, 0.0)));
        }
        _ => {}
    }
    Ok(Step::Keep)
}

fn encode_operands(b: &mut Builder<'_>, inst: Value, first: usize) {
    for position in first..b.args(inst).len() {
        b.args_mut(inst)[position] = encode(b, b.arg(inst, position));
    }
}

/// A constant gives a constant, and emits nothing.
fn encode(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.ty(value).with_scalar(Scalar::F32);
    if !b.ty(value).is_bool() {
        return value;
    }
    if b.op(value).is_constant() {
        let lane = |lane| b.operand(Type::FLOAT, if b.lane_bits(value, lane) == Some(0) { -1.0 } else { 1.0 });
        let lanes: Path = (0..ty.lanes()).map(lane).collect();
        return if ty.is_scalar() { lanes[0] } else { b.constant_composite(ty, &lanes) };
    }
    let yes = b.operand(ty, 1.0);
    b.select(value, yes, -1.0)
}
