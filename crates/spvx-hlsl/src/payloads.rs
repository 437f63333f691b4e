//! What ray-tracing, task and mesh shaders hand each other. HLSL wants each to be a struct, so some get a wrapper.

use spirv::StorageClass::*;
use spvx_emit::Symbol;
use spvx_ir::{Global, Stage, Type, Value};

use crate::Printer;
use crate::features::{Feature, has};
use crate::signature::parameter;

#[derive(Clone, Copy)]
pub(crate) struct Payload {
    variable: Global,
    /// The name of the whole struct: the variable itself, or its wrapper.
    name: Symbol,
    wrapper: Option<Wrapper>,
}

#[derive(Clone, Copy)]
struct Wrapper {
    name: Symbol,
    contents: Type,
    is_qualified: bool,
}

pub(crate) fn name(p: &mut Printer<'_>, variable: &Global) {
    let is_qualified =
        matches!(variable.class, RayPayloadKHR | IncomingRayPayloadKHR) && has(p, Feature::PayloadQualifiers);
    let is_wrapped = is_qualified || p.module.types.members(variable.ty).is_empty();
    let wrapper = is_wrapped.then(|| {
        let mut known = p.dialect.payloads.iter().filter_map(|other| other.wrapper);
        known.find(|other| (other.contents, other.is_qualified) == (variable.ty, is_qualified)).unwrap_or_else(|| {
            let name = p.claim_text(if matches!(variable.class, HitAttributeKHR | Private) {
                "Attributes"
            } else {
                "Payload"
            });
            Wrapper { name, contents: variable.ty, is_qualified }
        })
    });
    let name = p.name_global(variable.value);
    if is_wrapped {
        let contents = p.verbatim(&format!("{}.value", p.text(name)), Symbol::default());
        p.set_symbol(variable.value, contents);
    }
    p.dialect.payloads.push(Payload { variable: *variable, name, wrapper });
}

/// The qualifier of the payload as a parameter of `main`, or `None` if it is a global.
fn direction(p: &Printer<'_>, payload: &Payload) -> Option<&'static str> {
    match (payload.variable.class, p.program.entry.stage) {
        (IncomingRayPayloadKHR | IncomingCallableDataKHR, _) => Some("inout "),
        (HitAttributeKHR, Stage::AnyHit | Stage::ClosestHit) => Some("in "),
        (TaskPayloadWorkgroupEXT, Stage::Mesh) => Some("in payload "),
        _ => None,
    }
}

fn declarator(p: &mut Printer<'_>, payload: &Payload) {
    p.origin = p.module[payload.variable.value].offset;
    match payload.wrapper {
        Some(wrapper) => p.symbol(wrapper.name),
        None => p.base_type(payload.variable.ty),
    }
    p.put(" ");
    p.symbol(payload.name);
}

pub(crate) fn parameters(p: &mut Printer<'_>) {
    for payload in p.dialect.payloads.clone() {
        if let Some(direction) = direction(p, &payload) {
            parameter(p, &[direction]);
            declarator(p, &payload);
        }
    }
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let payloads = std::mem::take(&mut p.dialect.payloads);
    for (index, wrapper) in payloads.iter().enumerate().filter_map(|(index, payload)| Some((index, payload.wrapper?))) {
        if payloads[..index].iter().all(|earlier| earlier.wrapper.is_none_or(|other| other.name != wrapper.name)) {
            p.put(if wrapper.is_qualified { "struct [raypayload] " } else { "struct " });
            p.symbol(wrapper.name);
            p.put(" {\n    ");
            let member = p.verbatim("value", Symbol::default());
            p.declarator(wrapper.contents, member);
            let stages = "(caller, anyhit, closesthit, miss)";
            p.put_all(&[" : read", stages, " : write", stages][..if wrapper.is_qualified { 4 } else { 0 }]);
            p.put(";\n};\n\n");
        }
    }
    for payload in &payloads {
        if direction(p, payload).is_none() {
            p.put(if payload.variable.class == TaskPayloadWorkgroupEXT { "groupshared " } else { "static " });
            declarator(p, payload);
            p.put(";\n");
        }
    }
}

/// Writes the name of the payload struct for the variable `pointer`. With no `pointer`, it writes the hit attributes.
pub(crate) fn argument(p: &mut Printer<'_>, pointer: Option<Value>) {
    let is_meant = |payload: &&Payload| {
        pointer.map_or(payload.variable.class == HitAttributeKHR, |pointer| payload.variable.value == pointer)
    };
    match p.dialect.payloads.iter().find(is_meant) {
        Some(payload) => p.symbol(payload.name),
        None => p.refuse("a payload has to be a whole variable of its storage class", None),
    }
}
