//! Operations on specialisation constants, in forms that every compiler takes as constant expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Flags, Op, Path, Result, Scalar, Value};

use crate::Api;
use crate::builder::{Builder, Step};
use crate::workarounds::fxc_folding::is_misfolded;

/// `QuantizeToF16` is no constant expression in any target, and FXC gets some constant expressions wrong. So each function
/// computes those that it uses, and what depends on them. The length of an array still takes the constant expression.
pub(super) fn move_into_functions(b: &mut Builder<'_>) -> Result<()> {
    let (mut moved, mut impossible) = (FxHashMap::default(), FxHashSet::default());
    for (position, &value) in b.specialized.iter().enumerate() {
        if b.op(value) == Op::QuantizeToF16 || b.args(value).iter().any(|arg| impossible.contains(arg)) {
            impossible.insert(value);
        }
        if impossible.contains(&value)
            || is_misfolded(b, value)
            || b.args(value).iter().any(|arg| moved.contains_key(arg))
        {
            moved.insert(value, position);
        }
    }
    if moved.is_empty() {
        return Ok(());
    }
    b.specialized.retain(|value| !impossible.contains(value));
    for function in b.functions.clone() {
        let body = &b.module.functions[function].body;
        let mut pending: Vec<Value> = body.iter().flat_map(|&inst| b.args(inst)).copied().collect();
        let (mut copies, mut used) = (FxHashMap::default(), Vec::new());
        while let Some(value) = pending.pop() {
            if moved.contains_key(&value) && !copies.contains_key(&value) {
                copies.insert(value, b.duplicate(value));
                used.push(value);
                pending.extend(b.args(value));
            }
        }
        used.sort_by_key(|value| moved[value]);
        b.module.functions[function].body.splice(..0, used.iter().map(|value| copies[value]));
        b.rewrite(function, |b, inst| {
            b[inst].flags.remove(Flags::SPECIALIZED);
            b.args_mut(inst).iter_mut().for_each(|arg| *arg = copies.get(arg).copied().unwrap_or(*arg));
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}

pub(super) fn simplify(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let args: Path = b.args(inst).into();
    match op {
        Op::CompositeConstruct | Op::CompositeExtract | Op::VectorShuffle | Op::Swizzle | Op::Splat | Op::Unknown => {
            None
        }
        Op::CompositeInsert => insert(b, inst),
        // GLSL compares and selects vectors with functions, and DXC folds no vector into the length of an array.
        _ if ty.is_vector() => {
            let lane = |b: &mut Builder<'_>, lane: u32| {
                let operands: Path = args.iter().map(|&arg| b.extract(arg, lane)).collect();
                b.emit(op, ty.component(), &operands)
            };
            let lanes: Path = (0..ty.lanes()).map(|index| lane(b, index)).collect();
            Some(b.vector(&lanes))
        }
        // FXC folds no `?:` into the length of an array.
        Op::Select if b.profile.api == Api::Direct3D && ty.is_int() && !b.can(crate::Abilities::LENIENT) => {
            let chosen = b.emit(Op::BoolToNumber, ty.with_scalar(Scalar::I32), &[args[0]]);
            let (chosen, difference) = (b.convert(chosen, ty.scalar()), b.binary(Op::ISub, args[1], args[2]));
            let step = b.binary(Op::IMul, difference, chosen);
            Some(b.binary(Op::IAdd, args[2], step))
        }
        _ => None,
    }
}

/// An aggregate is listed again with one part changed, since a constant cannot go through a variable.
fn insert(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (ty, composite) = (b.ty(inst), b.arg(inst, 1));
    let count = b.types.part_count(ty).filter(|&count| !ty.is_vector() && count <= 1 << 16)?;
    let indices = b.literals(inst).to_vec();
    let mut parts: Vec<Value> = (0..count).map(|index| b.extract(composite, index)).collect();
    let changed = &mut parts[indices[0] as usize];
    *changed = match &indices[1..] {
        [] => b.arg(inst, 0),
        rest => b.emit_with(Op::CompositeInsert, b.ty(*changed), &[b.arg(inst, 0), *changed], rest),
    };
    Some(b.emit(Op::CompositeConstruct, ty, &parts))
}
