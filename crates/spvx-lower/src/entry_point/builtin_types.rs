//! Checks the types of the built-ins that later passes compute with, so that those passes can rely on them.

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Error, Result, Type};

use crate::rewrite::Cursor;

/// Whether `builtin` can have the type `element`, or be an array of it.
fn suits(builtin: BuiltIn, element: Type) -> bool {
    use BuiltIn::*;
    match builtin {
        FrontFacing | HelperInvocation => element == Type::BOOL,
        PointSize | ClipDistance | CullDistance | FragDepth | TessLevelOuter | TessLevelInner => element == Type::FLOAT,
        PointCoord | SamplePosition => element == Type::FLOAT.with_lanes(2),
        TessCoord => element == Type::FLOAT.with_lanes(3),
        Position | FragCoord => element == Type::FLOAT.with_lanes(4),
        SampleMask | SampleId | VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex | PrimitiveId
        | InvocationId | PatchVertices | Layer | ViewportIndex | ViewIndex => element.is_int() && element.is_scalar(),
        _ => true,
    }
}

pub(super) fn check(c: &Cursor<'_>) -> Result<()> {
    let is_wrong = |own: &Attributes, ty| own.builtin.is_some_and(|builtin| !suits(builtin, c.types.innermost(ty)));
    for global in c.entry.interface.iter().filter_map(|&variable| c.global(variable)) {
        let is_port = matches!(global.class, StorageClass::Input | StorageClass::Output);
        let members = if is_port { c.types.members(c.types.innermost(global.ty)) } else { &[] };
        if is_wrong(&global.attributes, global.ty) || members.iter().any(|own| is_wrong(&own.attributes, own.ty)) {
            return Err(Error::invalid(c[global.value].offset, "the built-in has the wrong type"));
        }
    }
    Ok(())
}
