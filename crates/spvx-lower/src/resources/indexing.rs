//! Replaces a run-time index into an array of resources, where the target takes only constants, with a branch around
//! each use. Where the target takes any index, marks the indices that may vary as non-uniform.
//!
//! ```text
//! before:  o = fetch(pictures[i]);
//! after:   switch (i) { case 0: o = fetch(pictures[0]); break;  default: o = fetch(pictures[1]); }
//! ```

use spvx_analysis::dependence::Dependence;
use spvx_analysis::uniformity::{self, Extent};
use spvx_ir::{Effects, Flags, Op, Result, Traits, Type, Value};

use crate::rewrite::{Census, Cursor, Step};
use crate::target::{Capabilities, Policies};

pub(super) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    if c.follows(Policies::DRAW_UNIFORM_INDICES) && c.can(Capabilities::NON_UNIFORM_INDICES) {
        mark_varying_indices(c);
    }
    let is_restricted = !c.target.profile.constant_indexed.is_empty()
        || (census.has_non_uniform && !c.can(Capabilities::NON_UNIFORM_INDICES));
    if !is_restricted || !c.interface.resources.iter().any(|resource| c.types.is_array(c.pointee(resource.variable))) {
        return Ok(());
    }
    c.rewrite_all(|c, inst| c.until_legal(inst, &|_, _| true, &mut visit))
}

/// Vulkan lets an index differ between workgroups or subgroups with no decoration. Direct3D has to be told of any that
/// is not the same throughout the draw or the dispatch.
fn mark_varying_indices(c: &mut Cursor<'_>) {
    let is_array = |variable: Value| c.types.is_array(c.pointee(variable));
    if !c.interface.resources.iter().any(|resource| is_array(resource.variable)) {
        return;
    }
    let index_of = |inst: Value| match (c.op(inst), c.args(inst)) {
        (Op::AccessChain, &[base, index, ..]) if is_array(base) && !c.is_unplaced(index) => {
            c.resource_kind(c.global(base)?).map(|_| index)
        }
        _ => None,
    };
    let indices: Vec<Value> = c.instructions().filter_map(index_of).collect();
    if indices.is_empty() {
        return;
    }
    let is_source = |value| uniformity::is_source(c, value, Extent::Draw);
    let varying = uniformity::varying(c, &c.calls, &Dependence::compute(c, &c.calls), is_source);
    for index in indices.into_iter().filter(|&index| varying.contains(index)) {
        c[index].flags |= Flags::NON_UNIFORM;
    }
}

fn is_reference(c: &Cursor<'_>, value: Value) -> bool {
    c.types.traits(c.ty(value)).intersects(Traits::REFERENCE)
}

/// The access chain that `reference` is built from, if its index into an array of resources has to become constant.
fn offending_chain(c: &Cursor<'_>, reference: Value) -> Option<Value> {
    if !is_reference(c, reference) {
        return None;
    }
    if let (Op::AccessChain, &[base, index, ..]) = (c.op(reference), c.args(reference))
        && let Some(global) = c.global(base)
    {
        let kind = c.resource_kind(global).filter(|_| c.types.is_array(global.ty) && c.bits(index).is_none())?;
        let diverges = c.has(index, Flags::NON_UNIFORM) && !c.can(Capabilities::NON_UNIFORM_INDICES);
        return (diverges || c.target.profile.constant_indexed.contains(&kind)).then_some(reference);
    }
    c.args(reference).iter().find_map(|&arg| offending_chain(c, arg))
}

/// Emits a copy of `value` and of the references that it is built from, in which `chain` has the constant index
/// `element`.
fn with_element(c: &mut Cursor<'_>, value: Value, chain: Value, element: u32) -> Value {
    let copy = c.duplicate(value);
    c[copy].name = spvx_ir::Name::NONE;
    if value == chain {
        c.args_mut(copy)[1] = c.int(element);
    }
    for position in 0..c.args(value).len() {
        let arg = c.arg(value, position);
        if is_reference(c, arg) && !c.is_unplaced(arg) {
            c.args_mut(copy)[position] = with_element(c, arg, chain, element);
        }
    }
    c.out.push(copy);
    copy
}

fn visit(c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
    let mut references = c.args(inst).iter().filter(|_| !is_reference(c, inst) && c.op(inst) != Op::Call);
    let Some(chain) = references.find_map(|&reference| offending_chain(c, reference)) else { return Ok(Step::Keep) };
    let (array, index) = (c.pointee(c.arg(chain, 0)), c.arg(chain, 1));
    let Some(count) = c.types.part_count(array) else {
        return Err(
            c.unsupported("the target takes only constant indices into an array of resources whose size is not fixed")
        );
    };
    if count > 1 << 16 {
        return Err(c.unsupported("the array of resources is larger than the target can bind"));
    }
    // A branch that lanes of one quad take differently would spoil derivatives, so every element is sampled.
    if c.op(inst).has(Effects::DERIVATIVE) && c.has(index, Flags::NON_UNIFORM) {
        let mut result = with_element(c, inst, chain, 0);
        for element in 1..count {
            let (sampled, is_chosen) =
                (with_element(c, inst, chain, element), c.compare(Op::IEqual, index, i64::from(element)));
            result = c.select(is_chosen, sampled, result);
        }
        return Ok(Step::Replace(result));
    }
    let selector = c.convert(index, Type::INT.scalar());
    c.dispatch(selector, &(0..count).collect::<Vec<_>>(), c.ty(inst), |c, element| {
        Ok(with_element(c, inst, chain, element))
    })
}
