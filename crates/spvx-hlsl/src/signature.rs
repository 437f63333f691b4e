//! The entry function's signature: one struct of inputs and one of outputs, with their semantics.
//!
//! Direct3D links stages by register order too, so both structs list varyings by location, then system values.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_emit::{Precedence, Symbol};
use spvx_ir::{Global, Qualifiers, Scalar, Stage, Type};

use crate::Printer;
use crate::features::{Feature, require};

const MAX_REGISTERS: u32 = 32;
const MAX_TARGETS: u32 = 8;

pub(crate) struct Element {
    global: Global,
    member: Symbol,
}

pub(crate) struct SystemValue {
    /// A semantic, or a call that gives the value.
    text: &'static str,
    pub ty: Type,
    feature: Option<Feature>,
}

pub(crate) fn system_value(builtin: BuiltIn) -> Option<SystemValue> {
    const UINT3: Type = Type::vector(Scalar::U32, 3);
    let (text, ty, feature) = match builtin {
        BuiltIn::Position | BuiltIn::FragCoord => ("SV_Position", Type::FLOAT.with_lanes(4), None),
        BuiltIn::VertexIndex | BuiltIn::VertexId => ("SV_VertexID", Type::UINT, None),
        BuiltIn::InstanceIndex | BuiltIn::InstanceId => ("SV_InstanceID", Type::UINT, None),
        BuiltIn::PrimitiveId => ("SV_PrimitiveID", Type::UINT, None),
        BuiltIn::Layer => ("SV_RenderTargetArrayIndex", Type::UINT, None),
        BuiltIn::ViewportIndex => ("SV_ViewportArrayIndex", Type::UINT, None),
        BuiltIn::ViewIndex => ("SV_ViewID", Type::UINT, Some(Feature::Multiview)),
        BuiltIn::FrontFacing => ("SV_IsFrontFace", Type::BOOL, None),
        BuiltIn::SampleId => ("SV_SampleIndex", Type::UINT, None),
        BuiltIn::SampleMask => ("SV_Coverage", Type::UINT, None),
        BuiltIn::FragDepth => ("SV_Depth", Type::FLOAT, None),
        BuiltIn::FragStencilRefEXT => ("SV_StencilRef", Type::UINT, Some(Feature::StencilExport)),
        BuiltIn::ShadingRateKHR | BuiltIn::PrimitiveShadingRateKHR => {
            ("SV_ShadingRate", Type::UINT, Some(Feature::ShadingRate))
        }
        BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => {
            ("SV_Barycentrics", Type::FLOAT.with_lanes(3), Some(Feature::Barycentrics))
        }
        BuiltIn::WorkgroupId => ("SV_GroupID", UINT3, None),
        BuiltIn::LocalInvocationId => ("SV_GroupThreadID", UINT3, None),
        BuiltIn::GlobalInvocationId => ("SV_DispatchThreadID", UINT3, None),
        BuiltIn::LocalInvocationIndex => ("SV_GroupIndex", Type::UINT, None),
        BuiltIn::SubgroupSize => ("WaveGetLaneCount()", Type::UINT, Some(Feature::Waves)),
        BuiltIn::SubgroupLocalInvocationId => ("WaveGetLaneIndex()", Type::UINT, Some(Feature::Waves)),
        _ => return None,
    };
    Some(SystemValue { text, ty, feature })
}

/// Values that the rasteriser makes come after those that the previous stage writes.
fn rank(global: &Global) -> (u32, u32, u32) {
    let attributes = global.attributes;
    let group = match attributes.builtin {
        None => 0,
        Some(BuiltIn::Position | BuiltIn::FragCoord) => 1,
        Some(BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::Layer | BuiltIn::ViewportIndex) => 2,
        Some(_) => 3,
    };
    (group, attributes.builtin.map_or(attributes.location.unwrap_or(0), |builtin| builtin as u32), attributes.index)
}

pub(crate) fn name(p: &mut Printer<'_>) {
    let module = p.module;
    p.dialect.signature.reserve(p.program.ports.len());
    for (class, prefix) in [(StorageClass::Input, "stage_input."), (StorageClass::Output, "stage_output.")] {
        let mut ports = smallvec::SmallVec::<[&Global; 16]>::new();
        for global in
            p.program.ports.iter().filter_map(|&port| module.global(port)).filter(|global| global.class == class)
        {
            p.origin = module[global.value].offset;
            let system = global.attributes.builtin.and_then(system_value);
            system.iter().flat_map(|system| system.feature).for_each(|feature| require(p, feature));
            match system.filter(|system| system.text.ends_with(')')) {
                Some(call) => {
                    let symbol = p.verbatim(call.text, Symbol::default());
                    p.set_symbol(global.value, symbol);
                }
                None => ports.push(global),
            }
        }
        ports.sort_by_key(|global| rank(global));
        let wish = |global: &&Global| match (
            module.text(module[global.value].name),
            global.attributes.builtin.and_then(system_value),
        ) {
            (_, Some(system)) => &system.text["SV_".len()..],
            (name, None) => name,
        };
        for (member, &&global) in p.claim_members(ports.iter().map(wish)).into_iter().zip(&ports) {
            let symbol = p.verbatim(prefix, member);
            p.set_symbol(global.value, symbol);
            p.dialect.signature.push(Element { global, member });
        }
    }
}

fn has(p: &Printer<'_>, class: StorageClass) -> bool {
    p.dialect.signature.iter().any(|element| element.global.class == class)
}

pub(crate) fn declare(p: &mut Printer<'_>) {
    let signature = std::mem::take(&mut p.dialect.signature);
    for elements in signature.chunk_by(|a, b| a.global.class == b.global.class) {
        p.put(if elements[0].global.class == StorageClass::Input { "struct StageInput" } else { "struct StageOutput" });
        p.open_brace();
        for element in elements {
            p.origin = p.module[element.global.value].offset;
            p.indent();
            qualifiers(p, &element.global);
            p.declarator(element.global.ty, element.member);
            p.put(" : ");
            semantic(p, &element.global);
            p.put(";\n");
        }
        p.close_brace();
        p.put(";\n\n");
    }
}

fn qualifiers(p: &mut Printer<'_>, global: &Global) {
    let (entry, attributes, is_input) = (&p.program.entry, global.attributes, global.class == StorageClass::Input);
    if attributes.has(Qualifiers::PER_VERTEX | Qualifiers::EXPLICIT_INTERPOLATION)
        || attributes.capture_buffer.is_some()
    {
        p.refuse("spvx cannot write per-vertex inputs or transform feedback in HLSL yet", None);
    }
    let bounds_depth = entry.has_mode(ExecutionMode::DepthGreater) || entry.has_mode(ExecutionMode::DepthLess);
    p.put(if attributes.has(Qualifiers::INVARIANT) && !is_input { "precise " } else { "" });
    match attributes.builtin {
        Some(BuiltIn::FragCoord) if bounds_depth => p.put("noperspective centroid "),
        Some(BuiltIn::BaryCoordNoPerspKHR) => p.put("noperspective "),
        None if is_input == (entry.stage == Stage::Fragment) => {
            if attributes.has(Qualifiers::FLAT) || global.ty.is_int() {
                return p.put("nointerpolation ");
            }
            for (qualifier, word) in [
                (Qualifiers::NO_PERSPECTIVE, "noperspective "),
                (Qualifiers::CENTROID, "centroid "),
                (Qualifiers::SAMPLE, "sample "),
            ] {
                p.put(if attributes.has(qualifier) { word } else { "" });
            }
        }
        _ => {}
    }
}

fn semantic(p: &mut Printer<'_>, global: &Global) {
    let (entry, attributes) = (&p.program.entry, global.attributes);
    let location = attributes.location.unwrap_or(0);
    let (text, index) = match attributes.builtin {
        None if (entry.stage, global.class) == (Stage::Fragment, StorageClass::Output) => {
            if location.saturating_add(attributes.index) >= MAX_TARGETS {
                p.refuse("Direct3D has only 8 render targets", None);
            }
            ("SV_Target", Some(location.saturating_add(attributes.index)))
        }
        None => {
            let count = p
                .program
                .ports
                .iter()
                .filter_map(|&port| p.module.global(port))
                .filter(|other| other.class == global.class)
                .count();
            if location >= MAX_REGISTERS && count > MAX_REGISTERS as usize {
                p.refuse("Direct3D has only 32 registers between two stages", None);
            }
            ("TEXCOORD", Some(location))
        }
        Some(BuiltIn::ClipDistance) => ("SV_ClipDistance", Some(attributes.index)),
        Some(BuiltIn::CullDistance) => ("SV_CullDistance", Some(attributes.index)),
        Some(BuiltIn::BaryCoordNoPerspKHR) => ("SV_Barycentrics", Some(1)),
        Some(BuiltIn::FragDepth) if entry.has_mode(ExecutionMode::DepthGreater) => ("SV_DepthGreaterEqual", None),
        Some(BuiltIn::FragDepth) if entry.has_mode(ExecutionMode::DepthLess) => ("SV_DepthLessEqual", None),
        Some(builtin) => match system_value(builtin) {
            Some(system) => (system.text, None),
            None => return p.refuse(format!("HLSL has no built-in like {builtin:?}"), None),
        },
    };
    p.put(text);
    index.inspect(|&index| p.number(index));
}

pub(crate) fn begin_entry(p: &mut Printer<'_>) {
    let (module, entry) = (p.module, &p.program.entry);
    for mode in &entry.modes {
        p.origin = mode.offset;
        match mode.mode {
            ExecutionMode::EarlyFragmentTests => p.put("[earlydepthstencil]\n"),
            ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR => {
                require(p, Feature::ComputeDerivatives)
            }
            ExecutionMode::DepthGreater | ExecutionMode::DepthLess | ExecutionMode::PostDepthCoverage => {}
            other => p.check_mode(other),
        }
    }
    if entry.stage == Stage::Compute {
        p.origin = entry.offset;
        let defaults =
            entry.workgroup_size.map(|sizes| sizes.map(|size| module.default_bits(module.resolve(size)).unwrap_or(1)));
        if defaults.is_none_or(|[x, y, z]| z > 64 || x.saturating_mul(y).saturating_mul(z) > 1024) {
            p.refuse("a Direct3D workgroup has at most 1024 invocations, and 64 in Z", None);
        }
        p.put("[numthreads(");
        p.list(entry.workgroup_size.into_iter().flatten().map(|size| module.resolve(size)), |p, size| {
            match module.bits(size) {
                Some(count) => p.number(count),
                None => p.expression(size, Precedence::Any),
            }
        });
        p.put(")]\n");
    }
    p.put(if has(p, StorageClass::Output) { "StageOutput main(" } else { "void main(" });
    p.put(if has(p, StorageClass::Input) { "StageInput stage_input)" } else { ")" });
    p.open_brace();
    p.put(if has(p, StorageClass::Output) { "    StageOutput stage_output = (StageOutput)0;\n" } else { "" });
}

pub(crate) fn end_entry(p: &mut Printer<'_>) {
    p.put(if has(p, StorageClass::Output) { "    return stage_output;\n" } else { "" });
}
