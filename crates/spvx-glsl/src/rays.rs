//! The variables of ray tracing, and the two extensions that spell it differently.

use std::borrow::Cow;

use spirv::{Capability, StorageClass};
use spvx_ir::{Global, Value};

use crate::Printer;
use crate::features::Feature;
use crate::target::require;

/// `name`, which is from `GL_EXT_ray_tracing`, or its counterpart in `GL_NV_ray_tracing` if the module was made for
/// that.
pub(crate) fn in_own_extension(p: &Printer<'_>, name: &'static str) -> Cow<'static, str> {
    match name.strip_suffix("EXT").filter(|_| p.dialect.has_nv_rays()) {
        Some("traceRay") => "traceNV".into(),
        Some(stem @ ("ignoreIntersection" | "terminateRay")) => format!("{stem}NV()").into(),
        Some(stem) => format!("{stem}NV").into(),
        None => name.into(),
    }
}

/// Asks for the extensions that an acceleration structure needs. Outside the ray-tracing stages, ray queries provide
/// it.
pub(crate) fn require_acceleration_structures(p: &mut Printer<'_>) {
    if !p.program.entry.stage.traces_rays() {
        require(p, Feature::RayQuery);
    }
    if p.module.binary.declares(Capability::RayTraversalPrimitiveCullingKHR) {
        require(p, Feature::PrimitiveCulling);
    }
}

/// The number by which a call names a payload or another such variable.
pub(crate) fn location(p: &Printer<'_>, variable: Value) -> Option<usize> {
    let is_numbered = |variable: &&Value| {
        use StorageClass::*;
        p.module.global(**variable).is_some_and(|global| {
            matches!(
                global.class,
                RayPayloadKHR
                    | IncomingRayPayloadKHR
                    | CallableDataKHR
                    | IncomingCallableDataKHR
                    | HitObjectAttributeNV
            )
        })
    };
    p.program.variables.iter().filter(is_numbered).position(|&other| other == variable)
}

/// Writes what stands before a variable, and gives true, if it has one of ray tracing's storage classes.
pub(crate) fn storage(p: &mut Printer<'_>, global: &Global) -> bool {
    let word = match global.class {
        StorageClass::RayPayloadKHR => "rayPayloadEXT",
        StorageClass::IncomingRayPayloadKHR => "rayPayloadInEXT",
        StorageClass::CallableDataKHR => "callableDataEXT",
        StorageClass::IncomingCallableDataKHR => "callableDataInEXT",
        StorageClass::HitAttributeKHR => "hitAttributeEXT",
        StorageClass::HitObjectAttributeNV => "hitObjectAttributeNV",
        _ => return false,
    };
    if let Some(location) = location(p, global.value) {
        p.put(&format!("layout(location = {location}) "));
    }
    p.put(&in_own_extension(p, word));
    p.put(" ");
    true
}
