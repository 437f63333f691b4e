//! Replaces a run-time index into an array of resources, where the target takes only constants, with a branch
//! around each use. Where the target takes any index, marks those that it has to be told may vary.

use spirv::StorageClass;
use spvx_analysis::dependence::Dependence;
use spvx_ir::{Effects, Flags, Op, Result, Traits, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.is_direct3d() && b.can(Abilities::NON_UNIFORM_INDICES) {
        mark_varying_indices(b);
    }
    let is_restricted =
        !b.profile.constant_indexed.is_empty() || (b.has_non_uniform && !b.can(Abilities::NON_UNIFORM_INDICES));
    if !is_restricted || !b.resources.iter().any(|resource| b.types.is_array(b.pointee(resource.variable))) {
        return Ok(());
    }
    b.rewrite_all(|b, inst| b.until_legal(inst, &|_, _| true, &mut visit))
}

/// Vulkan lets an index differ between workgroups or subgroups with no decoration. Direct3D has to be told of any that
/// is not the same throughout the draw or the dispatch.
fn mark_varying_indices(b: &mut Builder<'_>) {
    let is_array = |variable: Value| b.types.is_array(b.pointee(variable));
    if !b.resources.iter().any(|resource| is_array(resource.variable)) {
        return;
    }
    let index_of = |inst: Value| match (b.op(inst), b.args(inst)) {
        (Op::AccessChain, &[base, index, ..]) if is_array(base) && !b.floats(index) => {
            b.resource_kind(b.global(base)?).map(|_| index)
        }
        _ => None,
    };
    let indices: Vec<Value> = b.instructions().filter_map(index_of).collect();
    if indices.is_empty() {
        return;
    }
    let varies = |value: Value| match b.global(value) {
        Some(global) => global.class == StorageClass::Input || b.memory(value) == spvx_ir::Memory::Shared,
        // The analysis does not look into functions that have no effects.
        None => matches!(b.op(value), Op::Call | Op::Parameter | Op::ImageRead) || b.op(value).has(Effects::LANES),
    };
    let varying = Dependence::compute(b, &b.calls).ahead(b.values().filter(|&value| varies(value)));
    for index in indices.into_iter().filter(|index| varying.contains(index)) {
        b[index].flags |= Flags::NON_UNIFORM;
    }
}

fn is_reference(b: &Builder<'_>, value: Value) -> bool {
    b.types.traits(b.ty(value)).intersects(Traits::REFERENCE)
}

/// An access chain under `reference` whose first index has to become constant.
fn offending_chain(b: &Builder<'_>, reference: Value) -> Option<Value> {
    if !is_reference(b, reference) {
        return None;
    }
    if let (Op::AccessChain, &[base, index, ..]) = (b.op(reference), b.args(reference))
        && let Some(global) = b.global(base)
    {
        let kind = b.resource_kind(global).filter(|_| b.types.is_array(global.ty) && b.bits(index).is_none())?;
        let diverges = b.has(index, Flags::NON_UNIFORM) && !b.can(Abilities::NON_UNIFORM_INDICES);
        return (diverges || b.profile.constant_indexed.contains(&kind)).then_some(reference);
    }
    b.args(reference).iter().find_map(|&arg| offending_chain(b, arg))
}

/// A copy of `value` that reaches element `element` in place of going through `chain`.
fn with_element(b: &mut Builder<'_>, value: Value, chain: Value, element: u32) -> Value {
    let copy = b.duplicate(value);
    b[copy].name = spvx_ir::Name::NONE;
    if value == chain {
        b.args_mut(copy)[1] = b.int(element);
    }
    for position in 0..b.args(value).len() {
        let arg = b.arg(value, position);
        if is_reference(b, arg) && !b.floats(arg) {
            b.args_mut(copy)[position] = with_element(b, arg, chain, element);
        }
    }
    b.out.push(copy);
    copy
}

fn visit(b: &mut Builder<'_>, inst: Value) -> Result<Step> {
    let first = b.args(inst).first().copied().filter(|_| !is_reference(b, inst));
    let Some(chain) = first.and_then(|reference| offending_chain(b, reference)) else { return Ok(Step::Keep) };
    let (array, index) = (b.pointee(b.arg(chain, 0)), b.arg(chain, 1));
    let Some(count) = b.types.part_count(array) else {
        return Err(
            b.unsupported("the target takes only constant indices into an array of resources whose size is not fixed")
        );
    };
    if count > 1 << 16 {
        return Err(b.unsupported("the array of resources is larger than the target can bind"));
    }
    // A branch that lanes of one quad take differently would spoil derivatives, so every element is sampled.
    if b.op(inst).has(Effects::DERIVATIVE) && b.has(index, Flags::NON_UNIFORM) {
        let mut result = with_element(b, inst, chain, 0);
        for element in 1..count {
            let (sampled, is_chosen) =
                (with_element(b, inst, chain, element), b.compare(Op::IEqual, index, i64::from(element)));
            result = b.select(is_chosen, sampled, result);
        }
        return Ok(Step::Replace(result));
    }
    let selector = b.convert(index, Type::INT.scalar());
    b.dispatch(selector, &(0..count).collect::<Vec<_>>(), b.ty(inst), |b, element| {
        Ok(with_element(b, inst, chain, element))
    })
}
