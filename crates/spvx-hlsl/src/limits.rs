//! Refuses what passes one of Direct3D's limits on registers and memory.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_analysis::layout::{captured_size, location_count};
use spvx_ir::{Global, Op, Qualifiers, Stage, Value};
use spvx_lower::interface::BufferForm;
use spvx_lower::stage_io::{MAX_PATCH_SCALARS, is_scalar_in_register};

use crate::Printer;
use crate::features::{Feature, has, require};
use crate::signature::{Element, Group, is_flat};

const KIB: u32 = 1024;
pub(crate) const MESH_WORKGROUP_BYTES: u32 = 28 * KIB;

/// How many registers FXC has for the arrays of one invocation.
const MAX_TEMPORARIES: u32 = 4096;

fn is_distance(port: &Global) -> bool {
    matches!(port.attributes.builtin, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
}

/// How many registers a struct takes. The compilers put each element in the first register that has room for it, and
/// whose other elements are interpolated alike.
fn registers(p: &Printer<'_>, elements: &[Element]) -> u32 {
    let is_attribute = (p.program.entry.stage, elements[0].group) == (Stage::Vertex, Group::Input);
    let (mut used, mut whole) = (SmallVec::<[(Qualifiers, u32); 32]>::new(), 0u32);
    for element in elements {
        let (port, ty) = (&element.port, element.ty(p));
        let kind = match port.attributes.builtin.filter(|_| port.attributes.location.is_none()) {
            None if is_flat(port) => Qualifiers::FLAT,
            None => {
                port.attributes.qualifiers & (Qualifiers::NO_PERSPECTIVE | Qualifiers::CENTROID | Qualifiers::SAMPLE)
            }
            Some(BuiltIn::Position | BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner) => Qualifiers::empty(),
            _ if !has(p, Feature::SystemValues) => continue,
            Some(BuiltIn::FragCoord | BuiltIn::VertexIndex | BuiltIn::InstanceIndex) => Qualifiers::empty(),
            Some(builtin) if is_scalar_in_register(builtin) => Qualifiers::FLAT,
            _ if is_distance(port) => Qualifiers::BLOCK,
            _ => continue,
        };
        if is_attribute || !has(p, Feature::SystemValues) || !ty.is_numeric() {
            whole = whole.saturating_add(location_count(p.module, ty));
        } else if let Some(register) = used.iter_mut().find(|own| own.0 == kind && own.1 + ty.lanes() <= 4) {
            register.1 += ty.lanes();
        } else {
            used.push((kind, ty.lanes()));
        }
    }
    whole.saturating_add(used.len() as u32)
}

pub(crate) fn check_registers(p: &mut Printer<'_>, elements: &[Element]) {
    let (stage, class, used) = (p.program.entry.stage, elements[0].port.class, registers(p, elements));
    let points = p.program.entry.mode_operand(ExecutionMode::OutputVertices).unwrap_or(1).max(1);
    let limit = match (stage, class) {
        (Stage::TessellationControl, _) if elements[0].group == Group::Output(0) => {
            (MAX_PATCH_SCALARS / 4 / points).min(32)
        }
        _ if has(p, Feature::LargeSignatures) => 32,
        (Stage::Vertex, StorageClass::Input) => 16,
        (Stage::Vertex, _) if !has(p, Feature::SystemValues) => 12,
        _ if !has(p, Feature::SystemValues) => 10,
        (Stage::Vertex, _) | (Stage::Geometry, StorageClass::Input) => 16,
        _ => 32,
    };
    let distances: u32 = elements.iter().filter(|own| is_distance(&own.port)).map(|own| own.ty(p).lanes()).sum();
    let reads = |builtin| {
        class == StorageClass::Input && elements.iter().any(|own| own.port.attributes.builtin == Some(builtin))
    };
    p.origin = p.module[elements[elements.len() - 1].port.value].offset;
    if used > limit {
        p.refuse(format!("the stage needs {used} registers here, and the target has {limit}"), None);
    } else if distances > 8 {
        p.refuse("Direct3D has 8 clip and cull distances in all", None);
    } else if reads(BuiltIn::SampleMask) && reads(BuiltIn::FullyCoveredEXT) {
        p.refuse("Direct3D gives a shader either the sample mask or the test for full coverage", None);
    }
}

pub(crate) fn check_workgroup_memory(p: &mut Printer<'_>) {
    let (module, stage) = (p.module, p.program.entry.stage);
    let (mut bytes, most) = (0u32, if stage == Stage::Mesh { MESH_WORKGROUP_BYTES / KIB } else { 32 });
    // A task shader keeps its payload there.
    let is_shared = |variable: &&Global| {
        variable.class == StorageClass::Workgroup
            || (variable.class, stage) == (StorageClass::TaskPayloadWorkgroupEXT, Stage::Task)
    };
    for variable in p
        .program
        .variables
        .iter()
        .chain(&p.program.ports)
        .filter_map(|&variable| module.global(variable))
        .filter(is_shared)
    {
        p.origin = module[variable.value].offset;
        require(p, Feature::FullCompute);
        bytes = bytes.saturating_add(captured_size(module, variable.ty));
        if bytes > most * KIB {
            p.refuse(format!("this Direct3D stage has {most} KiB of workgroup memory"), None);
        }
    }
}

pub(crate) fn check_interface(p: &mut Printer<'_>) {
    let module = p.module;
    for port in p.program.ports.iter().filter_map(|&port| module.global(port)) {
        let (what, most) = match port.class {
            StorageClass::TaskPayloadWorkgroupEXT => ("the payload of a task shader", 16 * KIB),
            StorageClass::HitAttributeKHR => ("hit attributes", 32),
            _ => continue,
        };
        if captured_size(module, port.ty) > most {
            p.origin = module[port.value].offset;
            p.refuse(format!("Direct3D has {most} bytes for {what}"), None);
        }
    }
    if p.program.entry.stage == Stage::Mesh {
        check_mesh_outputs(p);
    }
    if p.dialect.is_fxc() {
        check_indexed_arrays(p);
    }
}

/// Each output takes a whole register, for a multiple of 32 vertices or primitives.
fn check_mesh_outputs(p: &mut Printer<'_>) {
    let size = |group: Group, mode| {
        let count = p.program.entry.mode_operand(mode).unwrap_or(1).clamp(1, 256).next_multiple_of(32);
        let own: SmallVec<[Element; 16]> =
            p.dialect.signature.iter().filter(|own| own.group == group).copied().collect();
        if own.is_empty() { 0 } else { 16 * registers(p, &own) * count }
    };
    let outputs = size(Group::Output(0), ExecutionMode::OutputVertices)
        + size(Group::Primitive, ExecutionMode::OutputPrimitivesEXT);
    let payloads = p
        .program
        .ports
        .iter()
        .filter_map(|&port| p.module.global(port))
        .filter(|port| port.class == StorageClass::TaskPayloadWorkgroupEXT);
    let payload = payloads.map(|port| captured_size(p.module, port.ty)).max().unwrap_or(0);
    if outputs > 32 * KIB || outputs.saturating_add(payload) > 47 * KIB {
        p.origin = p.program.entry.offset;
        p.refuse("a Direct3D mesh shader has 32 KiB for its outputs, and 47 KiB for those and its payload", None);
    }
}

/// FXC keeps every element of an array that is indexed at run time in a register: a constant one for a uniform of shader
/// model 3, and a temporary one for a variable.
fn check_indexed_arrays(p: &mut Printer<'_>) {
    let (module, program) = (p.module, p.program);
    let most_constants = crate::constant_registers::limit(program.entry.stage);
    let loose = program.resources.iter().filter(|own| own.form == Some(BufferForm::Loose));
    let uniforms: FxHashSet<Value> = loose.map(|own| own.variable).collect();
    let (mut counted, mut constants) = (FxHashSet::default(), 0u32);
    for &chain in program.calls.order().iter().flat_map(|&function| &module.functions[function].body) {
        if module.op(chain) != Op::AccessChain || module.args(chain)[1..].iter().all(|&index| module.is_unplaced(index))
        {
            continue;
        }
        let place = module.place(chain);
        let member = module.index(place.path[0]).filter(|_| module.types.is_struct(module.pointee(place.root)));
        let ty = member
            .and_then(|member| module.types.part(module.pointee(place.root), member))
            .unwrap_or(module.pointee(place.root));
        let is_own = module.op(place.root) == Op::Local
            || module.global(place.root).is_some_and(|own| own.class == StorageClass::Private);
        p.origin = module[chain].offset;
        if is_own && location_count(module, ty) > MAX_TEMPORARIES {
            p.refuse(format!("FXC has {MAX_TEMPORARIES} registers for an array"), None);
        } else if uniforms.contains(&place.root) && counted.insert((place.root, member)) {
            constants = constants.saturating_add(location_count(module, ty));
        }
        if constants > most_constants {
            let message = format!("the target has {most_constants} registers for the uniforms of this stage");
            return p.refuse(message, None);
        }
    }
}
