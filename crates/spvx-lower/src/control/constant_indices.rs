//! Leaves only the indices of GLSL ES 1.00's Appendix A: expressions of constants and loop indices, and any index
//! straight into a vertex shader's uniform. For any other index, a loop finds the element.
//!
//! ```text
//! before:  x = colours[a];
//! after:   for (int i = 0; i < 3; i++) { if (i == a) x = colours[i]; }
//! ```

use spvx_ir::{Effects, Flags, Name, Op, Place, Result, Stage, Value};

use super::loop_levels::MAX_TRIPS;
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

const MAX_DEPTH: u32 = 6;
/// The compiler spells its search out, so for a larger array a loop is shorter.
const MAX_COMPILER_SEARCH: u32 = 128;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::GENERAL_LOOPS) {
        return Ok(());
    }
    let resources = c.interface.resources.iter().rev().filter(|_| c.entry.stage == Stage::Vertex);
    let uniforms = resources.map(|resource| (resource.variable, resource.form.is_some())).collect();
    c.rewrite_all(|c, inst| c.until_legal(inst, &|_, _| true, &mut |c, inst| visit(c, inst, &uniforms)))
}

/// The resources of a vertex shader, each with whether it is a buffer.
type Uniforms = rustc_hash::FxHashMap<Value, bool>;

fn is_allowed(c: &Cursor<'_>, index: Value, depth: u32) -> bool {
    match c.op(index) {
        op if op.is_constant() || c.has(index, Flags::SPECIALIZED) => true,
        Op::AtUse => true,
        Op::Load => c.op(c.arg(index, 0)) == Op::Local && c.has(c.arg(index, 0), Flags::LOOP_INDEX),
        Op::IAdd
        | Op::ISub
        | Op::IMul
        | Op::SDiv
        | Op::UDiv
        | Op::SNegate
        | Op::Bitcast
        | Op::ConvertFToS
        | Op::ConvertFToU => depth < MAX_DEPTH && c.args(index).iter().all(|&arg| is_allowed(c, arg, depth + 1)),
        _ => false,
    }
}

/// A copy of an index and of all that it is computed from.
fn copy_of(c: &mut Cursor<'_>, index: Value) -> Value {
    if c.is_unplaced(index) {
        return index;
    }
    let copy = c.duplicate(index);
    for position in 0..c.args(copy).len() {
        c.args_mut(copy)[position] = copy_of(c, c.arg(copy, position));
    }
    (c[copy].name, c[copy].flags) = (Name::NONE, Flags::empty());
    c.out.push(copy);
    copy
}

/// How many indices at the start of a path from `root` may be any expression.
fn free_indices(c: &Cursor<'_>, root: Value, uniforms: &Uniforms) -> usize {
    // Direct3D 9 keeps a table in the same registers as the uniforms.
    if c.entry.stage == Stage::Vertex && c.can(Capabilities::ANY_UNIFORM_INDEX) && c.has(root, Flags::TABLE) {
        return 1;
    }
    match uniforms.get(&root) {
        // The target has no shared memory at all. Leave the access alone, so that the shader is refused for that
        // reason.
        _ if c.memory(root) == spvx_ir::Memory::Shared => usize::MAX,
        Some(_) if c.can(Capabilities::ANY_UNIFORM_INDEX) => usize::MAX,
        // Each member of a block is a uniform of its own.
        Some(&is_buffer) => 1 + usize::from(is_buffer && c.types.is_struct(c.pointee(root))),
        None => 0,
    }
}

/// Whether `place` is an element of a small array of the shader's own, which the compiler can pick by itself.
fn is_searched_by_compiler(c: &Cursor<'_>, place: &Place) -> bool {
    let ty = c.pointee(place.root);
    c.can(Capabilities::OWN_ARRAY_READS)
        && c.op(place.root) == Op::Local
        && c.types.innermost(ty).is_float()
        && c.types.lengths(ty).count() == place.path.len()
        && c.types.leaf_count(ty) <= MAX_COMPILER_SEARCH
}

fn visit(c: &mut Cursor<'_>, inst: Value, uniforms: &Uniforms) -> Result<Step> {
    let op = c.op(inst);
    if op == Op::AccessChain {
        for position in 1..c.args(inst).len() {
            let index = c.arg(inst, position);
            // The compiler has to see the expression between the brackets, and not a variable that holds it.
            if !c.is_unplaced(index) && c.op(index) != Op::AtUse && is_allowed(c, index, 0) {
                let copy = copy_of(c, index);
                c.args_mut(inst)[position] = c.unary(Op::AtUse, copy);
            }
        }
        return Ok(Step::Keep);
    }
    for position in 0..c.args(inst).len() {
        let pointer = c.arg(inst, position);
        if c.op(pointer) != Op::AccessChain {
            continue;
        }
        let place = c.place(pointer);
        let mut bound = free_indices(c, place.root, uniforms)..place.path.len();
        if op == Op::Load && is_searched_by_compiler(c, &place) {
            continue;
        }
        let Some(depth) = bound.find(|&depth| !is_allowed(c, place.path[depth], 0)) else { continue };
        return if op.has(Effects::READ | Effects::WRITE) {
            search(c, inst, place, depth)
        } else {
            through_copy(c, inst, position)
        };
    }
    Ok(Step::Keep)
}

fn search(c: &mut Cursor<'_>, access: Value, mut place: Place, depth: usize) -> Result<Step> {
    let (ty, wanted) = (c.ty(access), place.path[depth]);
    let indexed = place.path[..depth].iter().fold(c.pointee(place.root), |ty, &index| c.part_type(ty, index));
    if c.avoids(Workarounds::FXC_MODEL3_JUMPS) && c.types.part_count(indexed).is_some_and(|count| count > MAX_TRIPS) {
        c.refuse(c.unsupported("the target can index at most 255 elements at run time"));
    }
    let (count, result) = (c.count_of(indexed)?, (c.op(access) == Op::Load).then(|| c.temporary(ty)));
    c.repeat(count, |c, index| {
        let wanted = c.bitcast(wanted, c.ty(index));
        let is_wanted = c.compare(Op::IEqual, index, wanted);
        c.when(is_wanted, |c| {
            place.path[depth] = index;
            let pointer = c.chain(place.root, &place.path);
            let copy = c.reissue(access, ty);
            c.args_mut(copy)[0] = pointer;
            result.inspect(|&result| c.store(result, copy));
        });
    });
    Ok(result.map_or(Step::Remove, |result| Step::Replace(c.load(result))))
}

/// Passes an argument through a temporary, so that the forbidden index is used only by loads and stores.
fn through_copy(c: &mut Cursor<'_>, call: Value, position: usize) -> Result<Step> {
    let pointer = c.arg(call, position);
    let variable = c.temporary(c.pointee(pointer));
    c.copy_memory(variable, pointer)?;
    let copy = c.reissue(call, c.ty(call));
    c.args_mut(copy)[position] = variable;
    c.copy_memory(pointer, variable)?;
    Ok(Step::Replace(copy))
}
