//! Stores: those that a target cannot do as they are, and those that read better as one swizzled assignment.

use arrayvec::ArrayVec;
use spvx_ir::{Flags, Memory, Op, Result, Traits, Type, TypeDef, Value};

use super::composites::{Lanes, from_lanes, is_fresh, lanes_of, source_of};
use super::operands;
use crate::Abilities;
use crate::builder::{Builder, Step};

/// More zeros than this are written by a loop.
const MAX_SPELLED_ZEROS: u64 = 32;

#[inline]
pub(super) fn lower(b: &mut Builder<'_>, store: Value) -> Result<Step> {
    let [pointer, value] = operands(b, store);
    if matches!(b.op(value), Op::Null | Op::Undef) && is_large(b, b.ty(value), MAX_SPELLED_ZEROS) {
        let mut store_part = |b: &mut Builder<'_>, index, zero| {
            let part = b.chain(pointer, &[index]);
            b.store(part, zero);
            Ok(())
        };
        return b.disassemble(value, &mut store_part).map(|()| Step::Remove);
    }
    if !b.can_copy(b.ty(value))
        && !has_place(b, value)
        && let Some(count) = b.types.part_count(b.ty(value))
    {
        for index in 0..count {
            let (position, part) = (b.int(index), b.extract(value, index));
            let target = b.chain(pointer, &[position]);
            b.store(target, part);
        }
        return Ok(Step::Remove);
    }
    if !b.can_copy(b.ty(value)) {
        let source = place_of(b, value)?;
        return b.copy_memory(pointer, source).map(|()| Step::Remove);
    }
    let is_chain = b.op(pointer) == Op::AccessChain;
    if !(is_chain || b.op(value) == Op::CompositeConstruct) || b.memory(pointer) == Memory::Shared {
        return Ok(Step::Keep);
    }
    if is_chain && !b.can(Abilities::DYNAMIC_PART_STORES) && avoid_dynamic_part(b, pointer, value) {
        return Ok(Step::Remove);
    }
    let is_rewritten = match b.op(value) {
        Op::CompositeExtract if is_chain => join_previous(b, pointer, value),
        Op::CompositeConstruct if b.ty(value).is_vector() => store_changed_lanes(b, pointer, value),
        _ => None,
    };
    Ok(is_rewritten.map_or(Step::Keep, |()| Step::Remove))
}

/// A value that cannot be assigned lives in a variable of its own, which is filled piece by piece.
pub(super) fn snapshot(b: &mut Builder<'_>, load: Value) -> Result<Option<Value>> {
    if b.has(load, Flags::GUARDED) {
        return Ok(None);
    }
    if b.memory(b.arg(load, 0)) == Memory::Constant
        && b.place(b.arg(load, 0)).path.iter().all(|&index| b.bits(index).is_some())
    {
        b[load].flags |= Flags::GUARDED;
        return Ok(None);
    }
    let variable = b.temporary(b.ty(load));
    b.copy_memory(variable, b.arg(load, 0))?;
    let copy = b.load(variable);
    b[copy].flags |= Flags::GUARDED;
    Ok(Some(copy))
}

/// An argument that holds an array has to be a variable, where arrays cannot be constructed.
pub(super) fn pass_arrays(b: &mut Builder<'_>, call: Value) -> Option<Value> {
    for position in 0..b.args(call).len() {
        let arg = b.arg(call, position);
        if !b.is_pointer(arg) && !b.can_copy(b.ty(arg)) && !has_place(b, arg) {
            let variable = b.spill(arg);
            let value = b.load(variable);
            b[value].flags |= Flags::GUARDED;
            b.args_mut(call)[position] = value;
        }
    }
    None
}

fn has_place(b: &Builder<'_>, mut value: Value) -> bool {
    while b.op(value) == Op::CompositeExtract {
        value = b.arg(value, 0);
    }
    b.op(value) == Op::Load
}

/// Where a value that cannot be assigned lies.
fn place_of(b: &mut Builder<'_>, value: Value) -> Result<Value> {
    match b.op(value) {
        Op::Load => Ok(b.arg(value, 0)),
        Op::CompositeExtract => {
            let whole = place_of(b, b.arg(value, 0))?;
            let path: spvx_ir::Path = b.literals(value).to_vec().into_iter().map(|index| b.int(index)).collect();
            Ok(b.chain(whole, &path))
        }
        _ => Err(b.unsupported("the target cannot assign an array whose length is a specialisation constant")),
    }
}

fn is_large(b: &Builder<'_>, ty: Type, allowance: u64) -> bool {
    match b.types.get(ty) {
        _ if !b.types.traits(ty).contains(Traits::ARRAY) => false,
        TypeDef::Array { element, .. } => match b.types.part_count(ty).map(u64::from) {
            Some(count) => count > allowance || is_large(b, element, allowance / count),
            None => true,
        },
        _ => allowance < 2 || b.types.members(ty).iter().any(|member| is_large(b, member.ty, allowance / 2)),
    }
}

fn store_lanes(b: &mut Builder<'_>, vector: Value, targets: &[u32], sources: &Lanes) {
    let value = from_lanes(b, sources);
    if *targets == [0, 1, 2, 3][..b.pointee(vector).lanes() as usize] {
        b.store(vector, value);
    } else {
        b.statement(Op::StoreLanes, &[vector, value], targets);
    }
}

/// `v = vec4(e, v.zw)` becomes `v.xy = e`.
fn store_changed_lanes(b: &mut Builder<'_>, pointer: Value, value: Value) -> Option<()> {
    let lanes = lanes_of(b, value);
    let is_unchanged = |target: u32, (source, lane): (Value, u32)| {
        lane == target
            && b.op(source) == Op::Load
            && b.same_place(b.arg(source, 0), pointer, |_, _| false)
            && is_fresh(b, source)
    };
    let (targets, sources): (ArrayVec<u32, 4>, Lanes) =
        (0..).zip(lanes.iter().copied()).filter(|&(target, lane)| !is_unchanged(target, lane)).unzip();
    (!targets.is_empty() && targets.len() < lanes.len()).then(|| store_lanes(b, pointer, &targets, &sources))
}

/// The vector that `pointer` is a constant lane of, as the arguments of an access chain, and that lane.
fn lane_target<'b>(b: &'b Builder<'_>, pointer: Value) -> Option<(&'b [Value], u32)> {
    let (&last, vector) = (b.op(pointer) == Op::AccessChain).then(|| b.args(pointer).split_last())??;
    let ty = vector[1..].iter().fold(b.pointee(vector[0]), |ty, &index| b.part_type(ty, index));
    Some((vector, b.index(last).filter(|_| ty.is_vector())?))
}

/// `v.x = e.x; v.y = e.y` becomes `v.xy = e.xy`.
fn join_previous(b: &mut Builder<'_>, pointer: Value, value: Value) -> Option<()> {
    let is_address = |inst: &Value| matches!(b.op(*inst), Op::AccessChain | Op::CompositeExtract);
    let position = b.out.len().checked_sub(1 + b.out.iter().rev().take(4).position(|inst| !is_address(inst))?)?;
    let previous = b.out[position];
    let (vector, lane) = lane_target(b, pointer)?;
    let (earlier_vector, mut targets): (&[Value], ArrayVec<u32, 4>) = match (b.op(previous), b.args(previous)) {
        (Op::Store, &[earlier, _]) => {
            lane_target(b, earlier).map(|(vector, lane)| (vector, ArrayVec::from_iter([lane])))?
        }
        (Op::StoreLanes, &[earlier, _]) if vector.len() > 1 && b.op(earlier) == Op::AccessChain => {
            (b.args(earlier), b.literals(previous).iter().copied().collect())
        }
        (Op::StoreLanes, args) => (&args[..1], b.literals(previous).iter().copied().collect()),
        _ => return None,
    };
    let (mut sources, source) = (lanes_of(b, b.arg(previous, 1)), source_of(b, value));
    if earlier_vector != vector
        || targets.contains(&lane)
        || source.0 == value
        || sources.iter().any(|earlier| earlier.0 != source.0)
    {
        return None;
    }
    targets.push(lane);
    sources.push(source);
    let vector: spvx_ir::Path = vector.into();
    // What is emitted here is legal, so it does not matter that the walk sees it move up by one.
    b.out.remove(position);
    let vector = b.chain(vector[0], &vector[1..]);
    store_lanes(b, vector, &targets, &sources);
    Some(())
}

/// FXC cannot store by a run-time index into a vector, a matrix, or an array in a struct (X3500).
fn avoid_dynamic_part(b: &mut Builder<'_>, pointer: Value, value: Value) -> bool {
    let place = b.place(pointer);
    let (mut ty, mut is_in_struct) = (b.pointee(place.root), false);
    for (depth, &index) in place.path.iter().enumerate() {
        if b.index(index).is_none() && ty.is_numeric() {
            for part in 0..b.types.part_count(ty).unwrap_or(0) {
                let mut path = place.path.clone();
                path[depth] = b.int(part);
                let (is_chosen, pointer) = (b.compare(Op::IEqual, index, i64::from(part)), b.chain(place.root, &path));
                let old = b.load(pointer);
                let new = b.select(is_chosen, value, old);
                b.store(pointer, new);
            }
            return true;
        }
        if b.index(index).is_none() && is_in_struct {
            let array = b.chain(place.root, &place.path[..depth]);
            let contents = b.load(array);
            let copy = b.spill(contents);
            let part = b.chain(copy, &place.path[depth..]);
            b.store(part, value);
            let contents = b.load(copy);
            b.store(array, contents);
            return true;
        }
        is_in_struct |= b.types.is_struct(ty);
        ty = b.part_type(ty, index);
    }
    false
}
