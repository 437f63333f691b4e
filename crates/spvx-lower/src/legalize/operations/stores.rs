//! Stores: those that a target cannot do as they are, and those that read better as one swizzled assignment.

use arrayvec::ArrayVec;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Flags, Memory, Op, OrFault, Result, Traits, Type, TypeDef, Value};

use super::composites::{Lanes, from_lanes, is_fresh, lanes_of, source_of};
use super::operands;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

/// More zeros than this are written by a loop.
const MAX_SPELLED_ZEROS: u64 = 32;
/// How many variables are zeroed by loops of their own. Any further ones of a type share a function.
const MAX_OWN_ZEROINGS: u32 = 8;
/// How many instructions back the load is looked for that a store may undo.
const MAX_QUIET: usize = 16;

#[inline]
pub(super) fn lower(c: &mut Cursor<'_>, store: Value, zeroings: &mut u32) -> Result<Step> {
    let [pointer, value] = operands(c, store);
    if matches!(c.op(value), Op::Null | Op::Undef) && is_large(c, c.ty(value), MAX_SPELLED_ZEROS) {
        return store_zeros(c, pointer, zeroings).map(|()| Step::Remove);
    }
    if !c.ty(value).is_numeric() && changes_nothing(c, pointer, value) {
        return Ok(Step::Remove);
    }
    if !c.can_copy(c.ty(value))
        && !has_place(c, value)
        && let Some(count) = c.types.part_count(c.ty(value))
    {
        for index in 0..count {
            let (position, part) = (c.int(index), c.extract(value, index));
            let target = c.chain(pointer, &[position]);
            c.store(target, part);
        }
        return Ok(Step::Remove);
    }
    if !c.can_copy(c.ty(value)) {
        let source = place_of(c, value)?;
        return c.copy_memory(pointer, source).map(|()| Step::Remove);
    }
    let is_chain = c.op(pointer) == Op::AccessChain;
    if !(is_chain || c.op(value) == Op::CompositeConstruct) || c.memory(pointer) == Memory::Shared {
        return Ok(Step::Keep);
    }
    if is_chain && c.avoids(Workarounds::FXC_DYNAMIC_STORES) && avoid_dynamic_part(c, pointer, value) {
        return Ok(Step::Remove);
    }
    let is_rewritten = match c.op(value) {
        Op::CompositeExtract if is_chain => join_previous(c, pointer, value),
        Op::CompositeConstruct if c.ty(value).is_vector() => store_changed_lanes(c, pointer, value),
        _ => None,
    };
    Ok(is_rewritten.map_or(Step::Keep, |()| Step::Remove))
}

/// Fills a large place with zeros, part by part.
fn store_zeros(c: &mut Cursor<'_>, pointer: Value, zeroings: &mut u32) -> Result<()> {
    let zeros = c.zero(c.pointee(pointer));
    let fill = |c: &mut Cursor<'_>, pointer: Value| {
        c.disassemble(zeros, &mut |c, index, zero| {
            let part = c.chain(pointer, &[index]);
            c.store(part, zero);
            Ok(())
        })
    };
    let can_share = c.op(pointer) == Op::Local && c.can_copy(c.ty(zeros));
    *zeroings += u32::from(can_share);
    if can_share && *zeroings > MAX_OWN_ZEROINGS {
        c.support_procedure("clear", pointer, fill)
    } else {
        fill(c, pointer)
    }
}

/// Whether `value` has just been loaded from `pointer`. DXC crashes on a static struct that is assigned to itself. Test:
/// `struct-assigned-to-itself.frag`.
fn changes_nothing(c: &Cursor<'_>, pointer: Value, value: Value) -> bool {
    let writes = Behaviour::WRITES_PRIVATE | Behaviour::WRITES_ARGUMENTS;
    let is_quiet = |&&inst: &&Value| match c.op(inst) {
        Op::Call => !c.calls.of_instruction(c, inst).intersects(writes),
        op => (op.effects() - Effects::READ).is_empty(),
    };
    c.op(value) == Op::Load
        && c.memory(pointer) == Memory::Private
        && c.same_place(pointer, c.arg(value, 0), |_, _| false)
        && c.out.iter().rev().take(MAX_QUIET).take_while(is_quiet).any(|&inst| inst == value)
}

/// A value that cannot be assigned lives in a variable of its own, which is filled piece by piece.
pub(super) fn snapshot(c: &mut Cursor<'_>, load: Value) -> Result<Option<Value>> {
    if c.has(load, Flags::SETTLED) {
        return Ok(None);
    }
    if c.memory(c.arg(load, 0)) == Memory::Constant
        && c.place(c.arg(load, 0)).path.iter().all(|&index| c.bits(index).is_some())
    {
        c[load].flags |= Flags::SETTLED;
        return Ok(None);
    }
    let variable = c.temporary(c.ty(load));
    c.copy_memory(variable, c.arg(load, 0))?;
    let copy = c.load(variable);
    c[copy].flags |= Flags::SETTLED;
    Ok(Some(copy))
}

/// Puts each argument that holds an array into a variable, for a target that cannot construct arrays.
pub(super) fn pass_arrays(c: &mut Cursor<'_>, call: Value) -> Option<Value> {
    for position in 0..c.args(call).len() {
        let arg = c.arg(call, position);
        if !c.is_pointer(arg) && !c.can_copy(c.ty(arg)) && !has_place(c, arg) {
            let variable = c.spill(arg);
            let value = c.load(variable);
            c[value].flags |= Flags::SETTLED;
            c.args_mut(call)[position] = value;
        }
    }
    None
}

fn has_place(c: &Cursor<'_>, mut value: Value) -> bool {
    while c.op(value) == Op::CompositeExtract {
        value = c.arg(value, 0);
    }
    c.op(value) == Op::Load
}

/// A pointer to the memory that holds `value`, which cannot be assigned as a whole.
fn place_of(c: &mut Cursor<'_>, value: Value) -> Result<Value> {
    match c.op(value) {
        Op::Load => Ok(c.arg(value, 0)),
        Op::CompositeExtract => {
            let whole = place_of(c, c.arg(value, 0))?;
            let path: spvx_ir::Path = c.literals(value).to_vec().into_iter().map(|index| c.int(index)).collect();
            Ok(c.chain(whole, &path))
        }
        _ => Err(c.unsupported("the target cannot assign an array whose length is a specialisation constant")),
    }
}

fn is_large(c: &Cursor<'_>, ty: Type, allowance: u64) -> bool {
    match c.types.get(ty) {
        _ if !c.types.traits(ty).contains(Traits::ARRAY) => false,
        TypeDef::Array { element, .. } => match c.types.part_count(ty).map(u64::from) {
            Some(count) => count > allowance || is_large(c, element, allowance / count),
            None => true,
        },
        _ => allowance < 2 || c.types.members(ty).iter().any(|member| is_large(c, member.ty, allowance / 2)),
    }
}

fn store_lanes(c: &mut Cursor<'_>, vector: Value, targets: &[u32], sources: &Lanes) {
    let value = from_lanes(c, sources);
    if *targets == [0, 1, 2, 3][..c.pointee(vector).lanes() as usize] {
        c.store(vector, value);
    } else {
        c.statement(Op::StoreLanes, &[vector, value], targets);
    }
}

/// `v = vec4(e, v.zw)` becomes `v.xy = e`.
fn store_changed_lanes(c: &mut Cursor<'_>, pointer: Value, value: Value) -> Option<()> {
    let lanes = lanes_of(c, value);
    let is_unchanged = |target: u32, (source, lane): (Value, u32)| {
        lane == target
            && c.op(source) == Op::Load
            && c.same_place(c.arg(source, 0), pointer, |_, _| false)
            && is_fresh(c, source)
    };
    let (mut targets, mut sources) = (ArrayVec::<u32, 4>::new(), Lanes::new());
    for (target, &lane) in (0..).zip(&lanes).filter(|&(target, &lane)| !is_unchanged(target, lane)) {
        targets.push(target);
        sources.push(lane);
    }
    (!targets.is_empty() && targets.len() < lanes.len()).then(|| store_lanes(c, pointer, &targets, &sources))
}

/// If `pointer` is a constant lane of a vector, gives the operands of an access chain to that vector, and the lane.
fn lane_target<'c>(c: &'c Cursor<'_>, pointer: Value) -> Option<(&'c [Value], u32)> {
    let (&last, vector) = (c.op(pointer) == Op::AccessChain).then(|| c.args(pointer).split_last())??;
    let ty = vector[1..].iter().fold(c.pointee(vector[0]), |ty, &index| c.part_type(ty, index));
    Some((vector, c.index(last).filter(|_| ty.is_vector())?))
}

/// `v.x = e.x; v.y = e.y` becomes `v.xy = e.xy`.
fn join_previous(c: &mut Cursor<'_>, pointer: Value, value: Value) -> Option<()> {
    let is_address = |inst: &Value| matches!(c.op(*inst), Op::AccessChain | Op::CompositeExtract);
    let position = c.out.len().checked_sub(1 + c.out.iter().rev().take(4).position(|inst| !is_address(inst))?)?;
    let previous = c.out[position];
    let (vector, lane) = lane_target(c, pointer)?;
    let (earlier_vector, mut targets): (&[Value], ArrayVec<u32, 4>) = match (c.op(previous), c.args(previous)) {
        (Op::Store, &[earlier, _]) => {
            lane_target(c, earlier).map(|(vector, lane)| (vector, ArrayVec::from_iter([lane])))?
        }
        (Op::StoreLanes, &[earlier, _]) if vector.len() > 1 && c.op(earlier) == Op::AccessChain => {
            (c.args(earlier), c.literals(previous).iter().copied().collect())
        }
        (Op::StoreLanes, args) => (&args[..1], c.literals(previous).iter().copied().collect()),
        _ => return None,
    };
    let (mut sources, source) = (lanes_of(c, c.arg(previous, 1)), source_of(c, value));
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
    // The removal shifts `out`, so `until_legal` may miss an instruction emitted below. Those are legal already.
    c.out.remove(position);
    let vector = c.chain(vector[0], &vector[1..]);
    store_lanes(c, vector, &targets, &sources);
    Some(())
}

/// Replaces a store by a run-time index into a vector, a matrix, or an array in a struct. Gives false, and emits
/// nothing, for any other store.
fn avoid_dynamic_part(c: &mut Cursor<'_>, pointer: Value, value: Value) -> bool {
    let place = c.place(pointer);
    let (mut ty, mut is_in_struct) = (c.pointee(place.root), false);
    for (depth, &index) in place.path.iter().enumerate() {
        if c.index(index).is_none() && ty.is_numeric() {
            for part in 0..c.types.part_count(ty).or_fault(c) {
                let mut path = place.path.clone();
                path[depth] = c.int(part);
                let (is_chosen, pointer) = (c.compare(Op::IEqual, index, i64::from(part)), c.chain(place.root, &path));
                let old = c.load(pointer);
                let new = c.select(is_chosen, value, old);
                c.store(pointer, new);
            }
            return true;
        }
        if c.index(index).is_none() && is_in_struct {
            let array = c.chain(place.root, &place.path[..depth]);
            let contents = c.load(array);
            let copy = c.spill(contents);
            let part = c.chain(copy, &place.path[depth..]);
            c.store(part, value);
            let contents = c.load(copy);
            c.store(array, contents);
            return true;
        }
        is_in_struct |= c.types.is_struct(ty);
        ty = c.part_type(ty, index);
    }
    false
}
