//! Mesa links the tessellation stages only if their `gl_PerVertex` has as many distances on both sides. So where it has
//! any, both sides redeclare the block with the same members.

use spirv::BuiltIn::{self, ClipDistance, CullDistance, PointSize, Position};
use spirv::StorageClass;
use spvx_ir::{Attributes, Global, Inst, Length, Op, Qualifiers};
use spvx_lower::interface::distances_per_vertex;

use crate::Lowered;

pub(crate) fn share(from: &mut Lowered, to: &mut Lowered) {
    let mut sides = [(from, StorageClass::Output), (to, StorageClass::Input)];
    let members = [Position, PointSize, ClipDistance, CullDistance].map(|builtin| {
        let found = sides.iter().filter_map(|(stage, class)| {
            let port = find(stage, *class, builtin)?;
            Some((distances_per_vertex(&stage.module.types, &port), stage.module.types.innermost(port.ty)))
        });
        found.max_by_key(|&(count, _)| count).map(|(count, element)| (builtin, count, element))
    });
    // A number of distances that specialisation decides is declared already, and cannot be changed.
    let distances = || members[2..].iter().flatten();
    if distances().count() == 0 || distances().any(|(_, count, _)| count.is_none()) {
        return;
    }
    for (stage, class) in &mut sides {
        for (builtin, count, element) in members.into_iter().flatten() {
            let types = &mut stage.module.types;
            let of_vertex = count.map_or(element, |count| types.array(element, Length::Fixed(count)));
            let ty = types.array(of_vertex, Length::Runtime);
            let port = find(stage, *class, builtin).map(|port| port.value).unwrap_or_else(|| {
                let attributes = Attributes { builtin: Some(builtin), ..Attributes::default() };
                let inst = Inst::new(Op::Global, ty, stage.program.entry.offset);
                let port = stage.module.add_global(inst, *class, ty, attributes);
                stage.program.ports.push(port);
                port
            });
            // Lowering has left only accesses to single distances, so a longer array changes no instruction.
            let port = stage.module.global_mut(port).expect("a port is a module-scope variable");
            port.ty = ty;
            port.attributes.qualifiers |= Qualifiers::ARRAYED | Qualifiers::BLOCK;
        }
    }
}

fn find(stage: &Lowered, class: StorageClass, builtin: BuiltIn) -> Option<Global> {
    let mut ports = stage.program.ports.iter().filter_map(|&port| stage.module.global(port));
    ports.find(|port| (port.class, port.attributes.builtin) == (class, Some(builtin))).copied()
}
