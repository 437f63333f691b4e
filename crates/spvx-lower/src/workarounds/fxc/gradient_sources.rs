//! FXC takes no derivative of what depends on a load from an unordered-access view (X3662), not even through a branch
//! or a `discard`. A resource that such a derivative needs becomes a shader resource view, if the shader only reads it.
//!
//! ```text
//! before:  RWTexture2D heights;  ddx(heights[at])
//! after:   Texture2D heights;    ddx(heights.Load(at))
//! ```

use rustc_hash::FxHashMap;
use spvx_analysis::calls::Behaviour;
use spvx_analysis::dependence::Dependence;
use spvx_analysis::interface::{Access, Interface};
use spvx_ir::{Effects, Op, Qualifiers, ResourceKind, Result, Value};

use crate::interface::Resource;
use crate::rewrite::Cursor;
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>, interface: &Interface) -> Result<()> {
    if !c.avoids(Workarounds::FXC_STORAGE_GRADIENTS)
        || !c.calls.behaviour(c.entry.function).contains(Behaviour::DERIVATIVES)
    {
        return Ok(());
    }
    let storage: Vec<_> = c.interface.resources.iter().copied().filter(|resource| is_storage(resource.kind)).collect();
    if !storage.iter().any(|resource| is_unordered(c, resource)) {
        return Ok(());
    }
    // All the views of one descriptor become one resource.
    let (mut by_variable, mut by_descriptor) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
    for resource in &storage {
        by_variable.entry(resource.variable).or_insert(resource);
        by_descriptor.entry(resource.descriptor).or_default().push(resource);
    }
    for (read, variable) in reads_behind_derivatives(c) {
        let Some(&resource) = by_variable.get(&variable) else { continue };
        // The first read of a descriptor settles it.
        let views = by_descriptor.remove(&resource.descriptor).unwrap_or_default();
        if !views.iter().any(|view| is_unordered(c, view)) {
            continue;
        }
        c.origin = c[read].offset;
        let is_written = |view: &&Resource| {
            c.global_index(view.variable).is_some_and(|index| interface.usage(index).has(Access::WRITTEN))
        };
        if views.iter().any(is_written) || (resource.kind.is_buffer() && c.target.options.read_only_buffer_uavs) {
            let message = "the target takes no derivative that depends on what is read from an unordered-access view";
            c.refuse(c.unsupported(message));
            continue;
        }
        c.note("read-only-view", "a derivative depends on this resource, so it is a shader resource view");
        for view in views {
            c.declaration(view.variable).attributes.qualifiers |= Qualifiers::NON_WRITABLE;
            c.interface.read_only_views.insert(view.variable);
        }
    }
    Ok(())
}

fn is_storage(kind: ResourceKind) -> bool {
    matches!(kind, ResourceKind::StorageBuffer | ResourceKind::StorageImage)
}

fn is_unordered(c: &Cursor<'_>, resource: &Resource) -> bool {
    let is_read_only =
        c.global(resource.variable).is_some_and(|global| global.attributes.has(Qualifiers::NON_WRITABLE));
    !(is_read_only && (resource.kind.is_buffer() || c.is_read_only_view(resource.variable)))
}

/// Each read of memory that a derivative depends on, with the variable that it reads.
fn reads_behind_derivatives(c: &Cursor<'_>) -> Vec<(Value, Value)> {
    let instructions = c.functions.iter().flat_map(|&function| &c.module.functions[function].body);
    let derivatives = instructions.filter(|&&inst| c.op(inst).has(Effects::DERIVATIVE));
    let source = |read: Value| match c.op(read) {
        Op::ImageRead => Some(c.root(c.handle_sources(c.arg(read, 0)).0)),
        op if op.has(Effects::READ) && c.types.image(c.ty(read)).is_none() => Some(c.root(c.arg(read, 0))),
        _ => None,
    };
    Dependence::compute(c, &c.calls)
        .behind(derivatives.flat_map(|&inst| c.args(inst).iter().copied()))
        .filter_map(|read| Some((read, source(read)?)))
        .collect()
}
