//! FXC takes no derivative of what depends on a load from an unordered-access view (X3662), not even through a branch or
//! a `discard`. A resource that such a derivative needs becomes a shader resource view, if the shader only reads it.

use spvx_analysis::calls::Behaviour;
use spvx_analysis::dependence::Dependence;
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{Effects, Op, Qualifiers, ResourceKind, Result, Value};

use crate::builder::Builder;
use crate::{Abilities, Resource};

pub(crate) fn run(b: &mut Builder<'_>, interface: &Interface) -> Result<()> {
    if b.can(Abilities::GRADIENTS_OF_STORAGE) || !b.calls.behaviour(b.entry.function).contains(Behaviour::DERIVATIVES) {
        return Ok(());
    }
    let storage: Vec<_> = b.resources.iter().copied().filter(|resource| is_storage(resource.kind)).collect();
    // All the views of one descriptor become one resource.
    let views = |of: Resource| storage.iter().filter(move |view| view.descriptor == of.descriptor);
    if !storage.iter().any(|resource| is_unordered(b, resource)) {
        return Ok(());
    }
    for (read, variable) in reads_behind_derivatives(b) {
        let Some(&resource) = storage.iter().find(|resource| resource.variable == variable) else { continue };
        if !views(resource).any(|view| is_unordered(b, view)) {
            continue;
        }
        b.origin = b[read].offset;
        let is_written = |view: &Resource| {
            b.global_index(view.variable).is_some_and(|index| interface.usage(index).has(Access::WRITTEN))
        };
        if views(resource).any(is_written) || (resource.kind.is_buffer() && b.options.read_only_buffer_uavs) {
            let message = "the target takes no derivative that depends on what is read from an unordered-access view";
            return Err(b.unsupported(message).with_help("needs hlsl60 or later"));
        }
        b.note("read-only-view", "a derivative depends on this resource, so it is a shader resource view");
        for view in views(resource) {
            b.declaration(view.variable).attributes.qualifiers |= Qualifiers::NON_WRITABLE;
            b.read_only_views.push(view.variable);
        }
    }
    Ok(())
}

fn is_storage(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage)
}

fn is_unordered(b: &Builder<'_>, resource: &Resource) -> bool {
    let is_read_only =
        b.global(resource.variable).is_some_and(|global| global.attributes.has(Qualifiers::NON_WRITABLE));
    !(is_read_only && (resource.kind.is_buffer() || b.is_read_only_view(resource.variable)))
}

/// Each read, with the variable that it reads.
fn reads_behind_derivatives(b: &Builder<'_>) -> Vec<(Value, Value)> {
    let instructions = b.functions.iter().flat_map(|&function| &b.module.functions[function].body);
    let derivatives = instructions.filter(|&&inst| b.op(inst).has(Effects::DERIVATIVE));
    let source = |read: Value| match b.op(read) {
        Op::ImageRead => Some(b.root(b.handle_sources(b.arg(read, 0)).0)),
        op if op.has(Effects::READ) && b.types.image(b.ty(read)).is_none() => Some(b.root(b.arg(read, 0))),
        _ => None,
    };
    Dependence::compute(b, &b.calls)
        .behind(derivatives.flat_map(|&inst| b.args(inst).iter().copied()))
        .filter_map(|read| Some((read, source(read)?)))
        .collect()
}
