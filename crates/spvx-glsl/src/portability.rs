//! Warns of what the source has to leave out, and of what a browser takes less of than the language allows.

use std::collections::HashMap;

use spirv::StorageClass;
use spvx_ir::{Module, Qualifiers, Traits, Type, Value, Warning};
use spvx_lower::{BufferForm, Program};

use crate::Version;
use crate::features::Feature;

const WEBGL_STRUCT_DEPTH: u32 = 4;

pub(crate) fn warn(module: &Module, program: &mut Program, version: Version, options: &spvx_lower::Options) {
    let warn = |code, culprit: Option<Value>, message| {
        culprit.map(|culprit| Warning { code, offset: module[culprit].offset, message })
    };
    let warnings = [
        warn(
            "invariant-dropped",
            (!version.has_in_core(Feature::InvariantVaryings) && options.neighbours.is_none())
                .then(|| invariant_varying(module, program))
                .flatten(),
            "the target links an invariant varying only if the next stage declares it so too, so this one is not",
        ),
        warn(
            "webgl-struct-depth",
            matches!(version, Version::Es(..=300)).then(|| deep_struct(module, program)).flatten(),
            "WebGL rejects structs that nest more than four deep, though OpenGL ES takes them",
        ),
    ];
    program.warnings.extend(warnings.into_iter().flatten());
}

fn invariant_varying(module: &Module, program: &Program) -> Option<Value> {
    let ports = program.ports.iter().filter_map(|&port| module.global(port));
    let mut varyings = ports.filter(|port| port.class == StorageClass::Output && port.attributes.builtin.is_none());
    let is_invariant = |port: &&spvx_ir::Global| {
        let members = module.types.members(module.types.innermost(port.ty));
        port.attributes.has(Qualifiers::INVARIANT)
            || members.iter().any(|member| member.attributes.has(Qualifiers::INVARIANT))
    };
    varyings.find(is_invariant).map(|port| port.value).filter(|_| program.entry.stage != spvx_ir::Stage::Fragment)
}

fn deep_struct(module: &Module, program: &Program) -> Option<Value> {
    let mut known = HashMap::new();
    let mut depth_of = |value: Value| {
        let ty = module.ty(value);
        depth(module, module.types.pointee(ty).unwrap_or(ty), &mut known)
    };
    // A block is one level, unless its members are declared apart.
    let resources = program.resources.iter().map(|resource| (resource.variable, resource.form));
    let code = program.calls.order().iter().flat_map(|&function| &module.functions[function].body);
    let mut values = resources.chain(program.variables.iter().chain(code).map(|&value| (value, None)));
    let is_deep =
        |&(value, form): &(Value, _)| depth_of(value) > WEBGL_STRUCT_DEPTH + u32::from(form == Some(BufferForm::Loose));
    values.find(is_deep).map(|(value, _)| value)
}

fn depth(module: &Module, ty: Type, known: &mut HashMap<Type, u32>) -> u32 {
    if !module.types.traits(ty).contains(Traits::STRUCT) {
        return 0;
    }
    if let Some(&depth) = known.get(&ty) {
        return depth;
    }
    let members = module.types.members(module.types.innermost(ty));
    let own = 1 + members.iter().map(|member| depth(module, member.ty, known)).max().unwrap_or(0);
    known.insert(ty, own);
    own
}
