//! An initialiser that no declaration can carry becomes a store at the start of the entry function.

use spirv::{BuiltIn, StorageClass};
use spvx_analysis::interface::{Interface, Usage};
use spvx_ir::{Flags, Global, Op, Result, Stage, Traits, Type};

use crate::rewrite::Cursor;
use crate::target::{Capabilities, Policies};

/// Emits the stores, and gives the number of instructions that were added to the entry function.
pub(super) fn move_to_entry(c: &mut Cursor<'_>, interface: &Interface) -> Result<usize> {
    // A hull shader runs several invocations one after another, so each has to reset the private variables itself.
    let is_hull = c.follows(Policies::PORTS_IN_SIGNATURE) && c.entry.stage == Stage::TessellationControl;
    c.prologue(|c| {
        let (mut shared, mut has_shared_outputs) = (Vec::new(), false);
        for index in 0..c.globals.len() {
            let Global { value, class, ty, initializer, .. } = c.globals[index];
            let needs_zero = class == StorageClass::Private
                && c.target.options.zeroed_variables
                && !c.types.traits(ty).contains(Traits::QUERY);
            let Some(initializer) = initializer.or_else(|| needs_zero.then(|| c.zero(ty))) else { continue };
            if !(interface.usage(index).is_used()
                || (class == StorageClass::Output && c.entry.interface.contains(&value)))
            {
                continue;
            }
            c.origin = c[value].offset;
            // A declaration would have to spell out every zero of a null array, so such an array gets a store instead.
            let is_declarable = (c.op(initializer) != Op::Null && c.can(Capabilities::ARRAY_VALUES))
                || !c.types.traits(ty).contains(Traits::ARRAY);
            match class {
                _ if c.op(initializer) == Op::Undef => {}
                StorageClass::Workgroup => shared.push((value, initializer)),
                StorageClass::Private
                    if is_declarable && c.op(initializer).is_constant() && (!is_hull || c.has(value, Flags::TABLE)) =>
                {
                    c.globals[index].initializer = Some(initializer);
                    continue;
                }
                StorageClass::Output if c.entry.stage == Stage::TessellationControl => {
                    initialize_control_output(c, value, initializer)?;
                    has_shared_outputs = true;
                }
                StorageClass::Output if c.entry.stage == Stage::Mesh => {
                    return Err(c.unsupported("a mesh's outputs cannot be written before their number is set"));
                }
                StorageClass::Output if is_block_of_builtins(c, ty) => {
                    initialize_builtins(c, value, initializer, interface.usage(index))
                }
                StorageClass::Private | StorageClass::Output => c.store(value, initializer),
                _ => continue,
            }
            c.globals[index].initializer = None;
        }
        let has_shared_memory = !shared.is_empty();
        if has_shared_memory {
            c.store_in_first_invocation(&shared);
            c.interface.ports.clear();
        }
        if has_shared_outputs || has_shared_memory {
            c.wait_for_workgroup();
        }
        Ok(())
    })
}

fn is_block_of_builtins(c: &Cursor<'_>, ty: Type) -> bool {
    c.types.members(ty).iter().any(|member| member.attributes.builtin.is_some())
}

/// A size or a distance that stays zero has no effect. It is left out, since not every target has these built-ins.
fn initialize_builtins(c: &mut Cursor<'_>, block: spvx_ir::Value, initializer: spvx_ir::Value, usage: Usage) {
    for (index, member) in (0..).zip(c.types.members(c.pointee(block)).to_vec()) {
        let part = c.args(initializer).get(index as usize).copied().unwrap_or(initializer);
        let is_zero = |&value: &spvx_ir::Value| c.op(value) == Op::Null || c.bits(value) == Some(0);
        let stays_zero = !usage.uses_part(index)
            && (is_zero(&part) || (c.op(part) == Op::ConstantComposite && c.args(part).iter().all(is_zero)));
        if !stays_zero || member.attributes.builtin == Some(BuiltIn::Position) {
            let (position, value) = (c.int(index), c.extract(initializer, index));
            let pointer = c.chain(block, &[position]);
            c.store(pointer, value);
        }
    }
}

/// Each invocation initialises its own control point, and every invocation initialises the outputs of the patch. The
/// caller adds a barrier.
fn initialize_control_output(c: &mut Cursor<'_>, output: spvx_ir::Value, initializer: spvx_ir::Value) -> Result<()> {
    let global = *c.declaration(output);
    if !c.is_arrayed(&global) {
        c.store(output, initializer);
        return Ok(());
    }
    let own = c.builtin_input(BuiltIn::InvocationId, Type::INT);
    c.interface.ports.clear();
    let source = c.indexable(initializer);
    let (value, point) = (c.part_of(source, own), c.chain(output, &[own]));
    c.store(point, value);
    Ok(())
}
