//! Replaces a run-time index into an array of resources, where the target takes only constants, with a branch around
//! each use. Where the target takes any index, marks the indices that may vary as non-uniform.
//!
//! ```text
//! before:  o = fetch(pictures[i]);
//! after:   switch (i) { case 0: o = fetch(pictures[0]); break;  default: o = fetch(pictures[1]); }
//! ```

use spvx_ir::{Effects, Flags, ImageAccess, Length, Op, ResourceKind, Result, Scalar, Traits, Type, Value};

use super::sampling;
use crate::rewrite::{Census, Cursor, Step};
use crate::target::{Capabilities, ImageCalls, Policies};

const MAX_BRANCHES: u32 = 1 << 16;

pub(super) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    // Vulkan lets an index differ between workgroups or subgroups with no decoration. Direct3D has to be told of that too.
    if c.follows(Policies::DRAW_UNIFORM_INDICES) && c.can(Capabilities::NON_UNIFORM_INDICES) {
        c.mark_varying_indices();
    }
    let is_restricted = !c.target.profile.constant_indexed.is_empty()
        || ((census.has_non_uniform || c.interface.addressed_memory.is_some())
            && !c.can(Capabilities::NON_UNIFORM_INDICES));
    if !is_restricted || !c.interface.resources.iter().any(|resource| c.types.is_array(c.pointee(resource.variable))) {
        return Ok(());
    }
    c.rewrite_all(|c, inst| c.until_legal(inst, &|_, _| true, &mut visit))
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
        let is_sampled = matches!(kind, ResourceKind::Texture | ResourceKind::Sampler | ResourceKind::CombinedSampler);
        let may_diverge =
            c.can(Capabilities::NON_UNIFORM_INDICES) || (is_sampled && c.can(Capabilities::NON_UNIFORM_SAMPLERS));
        let diverges = c.has(index, Flags::NON_UNIFORM) && !may_diverge;
        return (diverges || c.target.profile.constant_indexed.contains(&kind)).then_some(reference);
    }
    c.args(reference).iter().find_map(|&arg| offending_chain(c, arg))
}

/// Emits a copy of `value` and of the references that it is built from, in which `chain` has the index `element`.
fn with_element(c: &mut Cursor<'_>, value: Value, chain: Value, element: Value) -> Value {
    let copy = c.duplicate(value);
    c[copy].name = spvx_ir::Name::NONE;
    if value == chain {
        c.args_mut(copy)[1] = element;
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
    // A branch that the lanes of a quad take differently would spoil derivatives, so those are taken before it.
    let needs_quad = c.op(inst).has(Effects::DERIVATIVE) && c.has(index, Flags::NON_UNIFORM);
    if needs_quad && let Some(explicit) = with_gradients(c, inst) {
        return Ok(Step::Replace(explicit));
    }
    let length = c.types.lengths(array).next();
    let count = match length {
        Some(Length::Fixed(count @ ..=MAX_BRANCHES)) => count,
        Some(Length::Runtime) if !needs_quad => return Ok(one_handle_at_a_time(c, inst, chain)),
        _ => {
            let error = c.unsupported("the target takes only constant indices here, and the array has no fixed length");
            return Err(error.with_help("give it one with `--array-length`"));
        }
    };
    let at = |c: &mut Cursor<'_>, element: u32| {
        let element = c.int(element);
        with_element(c, inst, chain, element)
    };
    if needs_quad || count == 1 {
        let mut result = at(c, 0);
        for element in 1..count {
            let (sampled, is_chosen) = (at(c, element), c.compare(Op::IEqual, index, i64::from(element)));
            result = c.select(is_chosen, sampled, result);
        }
        return Ok(Step::Replace(result));
    }
    let selector = c.convert(index, Type::INT.scalar());
    c.dispatch(selector, &(0..count).collect::<Vec<_>>(), c.ty(inst), |c, element| Ok(at(c, element)))
}

/// Emits a sample with explicit gradients in place of `inst`, if the target has that.
fn with_gradients(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    if c.op(inst) != Op::ImageSampleImplicit || !c.can(Capabilities::TEXEL_FETCH) {
        return None;
    }
    let mut access = ImageAccess::of(c, inst);
    let image = c.types.image(c.ty(access.image))?;
    let compares_with_gradients = c.target.image_calls() == ImageCalls::Functions && image.coordinate_lanes() < 4;
    if access.reference.is_some() && !compares_with_gradients {
        return None;
    }
    let mut position = c.resize(access.coordinate, image.spatial_lanes());
    if access.projective {
        let divisor = c.extract(access.coordinate, image.coordinate_lanes());
        let divisors = c.splat(divisor, image.spatial_lanes());
        position = c.binary(Op::FDiv, position, divisors);
    }
    sampling::take_gradients(c, &mut access, position);
    let (args, present) = access.encode();
    Some(c.emit_with(Op::ImageSampleExplicit, c.ty(inst), &args, &[present]))
}

/// A bindless handle has to be the same in every lane that uses it. So a loop offers one index at a time: that of the first
/// lane that is left, or on a target that cannot tell that, each in turn.
fn one_handle_at_a_time(c: &mut Cursor<'_>, inst: Value, chain: Value) -> Step {
    let (wanted, ty) = (c.convert(c.arg(chain, 1), Scalar::U32), c.ty(inst));
    let result = (ty != Type::VOID).then(|| c.temporary(ty));
    let serve = |c: &mut Cursor<'_>, offered: Value, label: Option<u32>| {
        let is_wanted = c.compare(Op::IEqual, offered, wanted);
        c.when(is_wanted, |c| {
            let value = with_element(c, inst, chain, offered);
            result.inspect(|&result| c.store(result, value));
            label.map(|label| c.statement(Op::Exit, &[], &[label]));
        });
    };
    if c.can(Capabilities::FIRST_LANE) {
        let label = c.open(Op::Loop, &[]);
        let first = c.unary(Op::GroupBroadcastFirst, wanted);
        serve(c, first, Some(label));
        c.mark(Op::End);
    } else {
        let count = c.binary(Op::IAdd, wanted, 1);
        c.repeat(count, |c, offered| serve(c, offered, None));
    }
    result.map_or(Step::Remove, |result| Step::Replace(c.load(result)))
}
