//! Makes the inputs of a Direct3D stage mirror the outputs of the one before it, so that each has the same register.

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Global, Inst, Op, Qualifiers, Stage};

use crate::Lowered;

/// What identifies a port on both sides of a boundary. It is `None` for a port that is not mirrored: any other built-in
/// than those listed here, and an output of any stream but 0.
fn key(port: &Global) -> Option<(Option<BuiltIn>, Option<u32>, u32, bool)> {
    use BuiltIn::*;
    let Attributes { builtin, location, index, stream, .. } = port.attributes;
    let builtin = match builtin {
        Some(PrimitiveShadingRateKHR) => Some(ShadingRateKHR),
        None | Some(ClipDistance | CullDistance | Layer | ViewportIndex | PrimitiveId | ShadingRateKHR) => builtin,
        _ => return None,
    };
    (stream == 0).then_some((builtin, location, index, port.attributes.has(Qualifiers::PATCH)))
}

/// Gives the reader a padding input for each output that it has no real input for, in place of any earlier padding.
pub(crate) fn mirror(from: &Lowered, to: &mut Lowered) {
    let stage = to.program.entry.stage;
    let outputs = from.program.ports.iter().filter_map(|&port| from.module.global(port));
    for output in outputs.filter(|port| port.class == StorageClass::Output) {
        let Some(wanted @ (builtin, .., is_patch)) = key(output) else { continue };
        let is_counterpart = |port: &&Global| port.class == StorageClass::Input && key(port) == Some(wanted);
        match to.program.ports.iter().filter_map(|&port| to.module.global(port)).find(is_counterpart) {
            Some(input) if !input.attributes.has(Qualifiers::PADDING) => continue,
            Some(&Global { value, .. }) => to.program.ports.retain(|&port| port != value),
            None => {}
        }
        let mut qualifiers = output.attributes.qualifiers | Qualifiers::PADDING;
        qualifiers.set(Qualifiers::ARRAYED, stage != Stage::Fragment && !is_patch);
        let ty = from.module.types.innermost(output.ty);
        let mut inst = Inst::new(Op::Global, ty, to.program.entry.offset);
        inst.name = to.module.add_name(if builtin.is_none() { "unused" } else { "" });
        let attributes = Attributes { builtin, qualifiers, ..output.attributes };
        to.program.ports.push(to.module.add_global(inst, StorageClass::Input, ty, attributes));
    }
}
