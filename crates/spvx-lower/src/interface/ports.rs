//! Facts about stage variables that lowering, the linker and the printers share.

use spirv::{ExecutionMode, StorageClass};
use spvx_ir::{Global, Qualifiers, Stage, Types, Value};

/// Whether the first dimension of a stage variable picks a vertex or a primitive.
pub fn has_vertex_dimension(types: &Types, stage: Stage, global: &Global) -> bool {
    use spirv::BuiltIn::*;
    let may_be = match (stage, global.class) {
        (Stage::TessellationControl, _) | (Stage::TessellationEvaluation | Stage::Geometry, StorageClass::Input) => {
            matches!(global.attributes.builtin, None | Some(Position | PointSize | ClipDistance | CullDistance))
        }
        (Stage::Mesh, StorageClass::Output) => !matches!(
            global.attributes.builtin,
            Some(PrimitiveIndicesNV | PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT)
        ),
        _ => global.attributes.has(Qualifiers::PER_VERTEX),
    };
    may_be && types.is_array(global.ty) && !is_patch(types, global)
}

/// How many clip or cull distances each vertex has, if `global` holds a fixed number of them for several vertices.
pub fn distances_per_vertex(types: &Types, global: &Global) -> Option<u32> {
    let is_distance =
        matches!(global.attributes.builtin, Some(spirv::BuiltIn::ClipDistance | spirv::BuiltIn::CullDistance));
    types.part_count(types.part(global.ty, 0).filter(|_| is_distance && global.attributes.has(Qualifiers::ARRAYED))?)
}

pub fn is_patch(types: &Types, global: &Global) -> bool {
    let members = types.members(types.innermost(global.ty));
    global.attributes.has(Qualifiers::PATCH) || members.iter().any(|member| member.attributes.has(Qualifiers::PATCH))
}

/// Whether Direct3D has to declare the workgroup with one dimension, and work out the module's ids from the index.
/// Linear derivative groups need that: only then does Direct3D make a quad of four consecutive invocations.
pub fn is_declared_flat(module: &spvx_ir::Module, entry: &spvx_ir::EntryPoint) -> bool {
    let is_flat = |sizes: [Value; 3]| sizes[1..].iter().all(|&size| module.bits(module.resolve(size)) == Some(1));
    entry.has_mode(ExecutionMode::DerivativeGroupLinearKHR) && !entry.workgroup_size.is_none_or(is_flat)
}

/// The message that refuses a built-in.
#[cold]
pub fn lacking_builtin(module: &spvx_ir::Module, builtin: spirv::BuiltIn) -> String {
    module.binary.with_enumerant("the target has no built-in like", spvx_ir::OperandKind::BuiltIn, builtin as u32)
}
