//! Leaves only the indices of GLSL ES 1.00's Appendix A: expressions of constants and loop indices, and any index
//! straight into a vertex shader's uniform. For another, a loop finds the element.

use spvx_ir::{Effects, Flags, Name, Op, Place, Result, Stage, Value};

use super::loop_levels::MAX_TRIPS;
use crate::Abilities;
use crate::builder::{Builder, Step};

const MAX_DEPTH: u32 = 6;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::GENERAL_LOOPS) {
        return Ok(());
    }
    b.rewrite_all(|b, inst| b.until_legal(inst, &|_, _| true, &mut visit))
}

fn is_allowed(b: &Builder<'_>, index: Value, depth: u32) -> bool {
    match b.op(index) {
        op if op.is_constant() || b.has(index, Flags::SPECIALIZED) => true,
        Op::Load => b.op(b.arg(index, 0)) == Op::Local && b.has(b.arg(index, 0), Flags::LOOP_INDEX),
        Op::IAdd
        | Op::ISub
        | Op::IMul
        | Op::SDiv
        | Op::UDiv
        | Op::SNegate
        | Op::Bitcast
        | Op::ConvertFToS
        | Op::ConvertFToU => depth < MAX_DEPTH && b.args(index).iter().all(|&arg| is_allowed(b, arg, depth + 1)),
        _ => false,
    }
}

/// A copy that is sure to be written out in the brackets.
fn spelled_out(b: &mut Builder<'_>, index: Value) -> Value {
    if b.floats(index) {
        return index;
    }
    let copy = b.duplicate(index);
    for position in 0..b.args(copy).len() {
        b.args_mut(copy)[position] = spelled_out(b, b.arg(copy, position));
    }
    (b[copy].name, b[copy].flags) = (Name::NONE, Flags::GUARDED);
    b.out.push(copy);
    copy
}

/// How many indices at the start of a path from `root` may be anything.
fn free_indices(b: &Builder<'_>, root: Value) -> usize {
    let resource = b.resources.iter().find(|resource| resource.variable == root);
    match resource.filter(|_| b.entry.stage == Stage::Vertex) {
        // The target has no shared memory either, which is the refusal to give.
        _ if b.memory(root) == spvx_ir::Memory::Shared => usize::MAX,
        Some(_) if b.is_direct3d9() => usize::MAX,
        // Each member of a block is a uniform of its own.
        Some(resource) => 1 + usize::from(resource.form.is_some() && b.types.is_struct(b.pointee(root))),
        None => 0,
    }
}

fn visit(b: &mut Builder<'_>, inst: Value) -> Result<Step> {
    let op = b.op(inst);
    if op == Op::AccessChain {
        for position in 1..b.args(inst).len() {
            let index = b.arg(inst, position);
            // The chain is looked at again once something has been emitted for it.
            if is_allowed(b, index, 0) && !b.has(inst, Flags::LOOP_INDEX) {
                b.args_mut(inst)[position] = spelled_out(b, index);
            }
        }
        b[inst].flags |= Flags::LOOP_INDEX;
        return Ok(Step::Keep);
    }
    for position in 0..b.args(inst).len() {
        let pointer = b.arg(inst, position);
        if b.op(pointer) != Op::AccessChain {
            continue;
        }
        let place = b.place(pointer);
        let mut bound = free_indices(b, place.root)..place.path.len();
        let Some(depth) = bound.find(|&depth| !is_allowed(b, place.path[depth], 0)) else { continue };
        return if op.has(Effects::READ | Effects::WRITE) {
            search(b, inst, place, depth)
        } else {
            through_copy(b, inst, position)
        };
    }
    Ok(Step::Keep)
}

fn search(b: &mut Builder<'_>, access: Value, mut place: Place, depth: usize) -> Result<Step> {
    let (ty, wanted) = (b.ty(access), place.path[depth]);
    let indexed = place.path[..depth].iter().fold(b.pointee(place.root), |ty, &index| b.part_type(ty, index));
    if b.is_direct3d9() && b.types.part_count(indexed).is_some_and(|count| count > MAX_TRIPS) {
        return Err(b.too_old("the target can index at most 255 elements at run time"));
    }
    let (count, result) = (b.count_of(indexed)?, (b.op(access) == Op::Load).then(|| b.temporary(ty)));
    b.repeat(count, |b, index| {
        let wanted = b.bitcast(wanted, b.ty(index));
        let is_wanted = b.compare(Op::IEqual, index, wanted);
        b.when(is_wanted, |b| {
            place.path[depth] = index;
            let pointer = b.chain(place.root, &place.path);
            let copy = b.reissue(access, ty);
            b.args_mut(copy)[0] = pointer;
            result.inspect(|&result| b.store(result, copy));
        });
    });
    Ok(result.map_or(Step::Remove, |result| Step::Replace(b.load(result))))
}

/// For an argument of a call.
fn through_copy(b: &mut Builder<'_>, call: Value, position: usize) -> Result<Step> {
    let pointer = b.arg(call, position);
    let variable = b.temporary(b.pointee(pointer));
    b.copy_memory(variable, pointer)?;
    let copy = b.reissue(call, b.ty(call));
    b.args_mut(copy)[position] = variable;
    b.copy_memory(pointer, variable)?;
    Ok(Step::Replace(copy))
}
