//! Finds source that is valid GLSL, but that WebGL rejects or that a host cannot bind as the module means.

use std::collections::HashMap;

use spvx_ir::{Module, Traits, Type, Value};
use spvx_lower::interface::{BufferForm, Program, Remark, RemarkKind};
use spvx_lower::target::{Options, Policies};

use crate::Version;
use crate::features::Feature;

const WEBGL_STRUCT_DEPTH: u32 = 4;

/// Adds an approximation to the program's remarks for each such problem. The slots have to be assigned by now.
pub(crate) fn check(module: &Module, program: &mut Program, version: Version, options: &Options) {
    let has_foreign_bindings = options.follows(Policies::DECLARED_SLOTS)
        && version != Version::Vulkan
        && version.has(Feature::Bindings, options);
    let findings = [
        (
            matches!(version, Version::Es(..=300)).then(|| deep_struct(module, program)).flatten(),
            "webgl-struct-depth",
            "WebGL rejects structs that nest more than four deep, though OpenGL ES takes them",
            "flatten the struct",
        ),
        (
            has_foreign_bindings.then(|| sharer_of_slot(program)).flatten(),
            "shared-binding",
            "this resource has the same binding as one of another set, and OpenGL has no sets",
            "translate without `cross`, which keeps slots apart",
        ),
    ];
    for (culprit, code, message, remedy) in findings {
        let kind = RemarkKind::Approximation { remedy };
        program.remarks.extend(culprit.map(|at| Remark {
            kind,
            code,
            offset: module[at].offset,
            message: message.into(),
        }));
    }
}

fn sharer_of_slot(program: &Program) -> Option<Value> {
    let mut owners = HashMap::new();
    let mut bound = program.resources.iter().filter(|resource| resource.slot.is_some() && !resource.is_unused);
    let sharer = bound.find(|own| *owners.entry((own.class, own.slot)).or_insert(own.descriptor) != own.descriptor);
    sharer.map(|resource| resource.origin)
}

fn deep_struct(module: &Module, program: &Program) -> Option<Value> {
    if !module.traits.contains(Traits::STRUCT) {
        return None;
    }
    let mut known = HashMap::new();
    let mut depth_of = |value: Value| {
        let ty = module.ty(value);
        depth(module, module.types.pointee(ty).unwrap_or(ty), &mut known)
    };
    // A block counts as one level of nesting, unless its members are declared as plain uniforms.
    let resources = program.resources.iter().map(|resource| (resource.variable, resource.form));
    let code = program.calls.order().iter().flat_map(|&function| &module.functions[function].body);
    let operands = code.clone().flat_map(|&inst| module.args(inst)).filter(|&&arg| module.global(arg).is_none());
    let mut values = resources.chain(program.variables.iter().chain(code).chain(operands).map(|&value| (value, None)));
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
