//! Operations on specialisation constants, in forms that every compiler takes as constant expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Flags, Op, Path, Result, Scalar, Sorting, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// Some operations are no constant expressions in the target, and FXC gets others wrong. So each function computes for
/// itself the affected constants that it uses, and the constants that depend on them. The length of an array still takes
/// the constant expression, or is refused.
pub(crate) fn move_into_functions(c: &mut Cursor<'_>, is_impossible: fn(&Cursor<'_>, Value) -> bool) -> Result<()> {
    let (mut moved, mut impossible) = (FxHashMap::default(), FxHashSet::default());
    for (position, &value) in c.specialized.iter().enumerate() {
        if is_impossible(c, value) || c.args(value).iter().any(|arg| impossible.contains(arg)) {
            impossible.insert(value);
        }
        if impossible.contains(&value)
            || c.target.profile.workarounds.misfolds(c.op(value))
            || c.args(value).iter().any(|arg| moved.contains_key(arg))
        {
            moved.insert(value, position);
        }
    }
    if moved.is_empty() {
        return Ok(());
    }
    for function in c.functions.clone() {
        let body = &c.module.functions[function].body;
        let mut pending: Vec<Value> = body.iter().flat_map(|&inst| c.args(inst)).copied().collect();
        let (mut copies, mut used) = (FxHashMap::default(), Vec::new());
        while let Some(value) = pending.pop() {
            if moved.contains_key(&value) && !copies.contains_key(&value) {
                copies.insert(value, c.duplicate(value));
                used.push(value);
                pending.extend(c.args(value));
            }
        }
        used.order_by(|value| moved[value]);
        c.module.functions[function].body.splice(..0, used.iter().map(|value| copies[value]));
        c.rewrite(function, |c, inst| {
            c[inst].flags.remove(Flags::SPECIALIZED);
            c.args_mut(inst).iter_mut().for_each(|arg| *arg = copies.get(arg).copied().unwrap_or(*arg));
            Ok(Step::Keep)
        })?;
    }
    impossible.into_iter().for_each(|value| c.redefine(value, Op::Unknown, &[], &[]));
    Ok(())
}

pub(super) fn simplify(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    let args: Path = c.args(inst).into();
    match op {
        Op::CompositeConstruct | Op::CompositeExtract | Op::VectorShuffle | Op::Swizzle | Op::Splat => None,
        Op::SpecConstant | Op::Unknown => None,
        Op::CompositeInsert => insert(c, inst),
        // GLSL compares and selects vectors with functions, and DXC folds no vector into the length of an array.
        _ if ty.is_vector() => {
            let lane = |c: &mut Cursor<'_>, lane: u32| {
                let operands: Path = args.iter().map(|&arg| c.extract(arg, lane)).collect();
                c.emit(op, ty.component(), &operands)
            };
            let lanes: Path = (0..ty.lanes()).map(|index| lane(c, index)).collect();
            Some(c.vector(&lanes))
        }
        Op::Select if ty.is_int() && c.avoids(Workarounds::FXC_SELECT_IN_LENGTH) => {
            let chosen = c.emit(Op::BoolToNumber, ty.with_scalar(Scalar::I32), &[args[0]]);
            let (chosen, difference) = (c.convert(chosen, ty.scalar()), c.binary(Op::ISub, args[1], args[2]));
            let step = c.binary(Op::IMul, difference, chosen);
            Some(c.binary(Op::IAdd, args[2], step))
        }
        _ => None,
    }
}

/// Rewrites an insertion as a constructor with one part changed, since a constant cannot go through a variable.
fn insert(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (ty, composite) = (c.ty(inst), c.arg(inst, 1));
    let count = c.types.part_count(ty).filter(|&count| !ty.is_vector() && count <= 1 << 16)?;
    let indices = c.literals(inst).to_vec();
    let mut parts: Vec<Value> = (0..count).map(|index| c.extract(composite, index)).collect();
    let changed = &mut parts[indices[0] as usize];
    *changed = match &indices[1..] {
        [] => c.arg(inst, 0),
        rest => c.emit_with(Op::CompositeInsert, c.ty(*changed), &[c.arg(inst, 0), *changed], rest),
    };
    Some(c.emit(Op::CompositeConstruct, ty, &parts))
}
