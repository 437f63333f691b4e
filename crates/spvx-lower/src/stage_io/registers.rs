//! Makes the signatures of Direct3D stages agree, although each stage is translated alone.
//!
//! Direct3D links by register, and its compilers pack varyings by their sizes and their interpolation. So the position
//! always has the first register, and each location is *spread* over a whole one, with padding for those not in use.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Qualifiers, Stage, Type};

use super::leaves::Leaf;
use super::tessellation;
use crate::Abilities;
use crate::builder::Builder;

/// The code of the warning that a stage could not spread its varyings.
pub const PACKED_VARYINGS: &str = "packed-varyings";

/// What a geometry shader may emit in all.
const MAX_EMITTED_SCALARS: u32 = 1024;
const MAX_MESH_SCALARS: u32 = 8192;

const REGISTER: Type = Type::FLOAT.with_lanes(4);

fn has_varyings(stage: Stage, class: StorageClass) -> bool {
    match stage {
        Stage::Vertex | Stage::Mesh => class == StorageClass::Output,
        Stage::Fragment => class == StorageClass::Input,
        _ => matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry),
    }
}

pub(super) fn can_spread(b: &mut Builder<'_>, class: StorageClass, leaves: &[Leaf]) -> bool {
    if !b.is_direct3d() || b.is_direct3d9() || b.options.packed_varyings || !has_varyings(b.entry.stage, class) {
        return false;
    }
    let locations = |is_patch: bool| {
        let own = leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::PATCH) == is_patch);
        own.filter_map(|leaf| leaf.attributes.location).max().map_or(0, |last| last.saturating_add(1))
    };
    let is_system = |leaf: &&Leaf| leaf.attributes.builtin.is_some_and(|builtin| builtin != BuiltIn::Position);
    let system_scalars = leaves.iter().filter(is_system).filter(|leaf| !leaf.attributes.has(Qualifiers::PATCH)).count();
    let registers = locations(false).saturating_add(1 + system_scalars.div_ceil(4) as u32);
    let copies = |mode| b.entry.mode_operand(mode).unwrap_or(1).max(1);
    let limit = match (b.entry.stage, class) {
        (Stage::Geometry, StorageClass::Output) => MAX_EMITTED_SCALARS / 4 / copies(ExecutionMode::OutputVertices),
        (Stage::Mesh, _) => {
            let most = copies(ExecutionMode::OutputVertices).max(copies(ExecutionMode::OutputPrimitivesEXT));
            MAX_MESH_SCALARS / 4 / most.next_multiple_of(32)
        }
        _ => u32::MAX,
    };
    // Each of up to six tessellation factors takes a register of the patch.
    let fits =
        registers <= limit.min(if b.can(Abilities::LARGE_SIGNATURES) { 32 } else { 16 }) && locations(true) <= 26;
    if !fits {
        b.origin = b.entry.offset;
        b.warn(
            PACKED_VARYINGS,
            "the varyings do not fit with a register for each location, so the neighbouring stage has to pack its own too",
        );
    }
    fits
}

/// Adds the ports that Direct3D or the neighbouring stage needs, although this one has no use for them.
pub(super) fn complete(b: &mut Builder<'_>, class: StorageClass, is_spread: bool) {
    if !b.is_direct3d() {
        return;
    }
    b.origin = b.entry.offset;
    let stage = b.entry.stage;
    let is_arrayed = matches!(stage, Stage::TessellationControl | Stage::Mesh)
        || (class == StorageClass::Input && stage != Stage::Fragment);
    let qualifiers = if is_arrayed { Qualifiers::ARRAYED } else { Qualifiers::empty() };
    if b.is_direct3d9() && (stage, class) == (Stage::Fragment, StorageClass::Output) {
        // The colours have no gaps, and there is always one.
        let count = locations_in_use(b, class, false).max(1);
        return pad(b, class, count, Qualifiers::empty());
    }
    if !has_varyings(stage, class) {
        return;
    }
    let needs_position = match stage {
        Stage::Fragment => !b.is_direct3d9() && !b.options.follows_cross(),
        _ if b.is_direct3d9() || !b.options.follows_cross() => true,
        Stage::Geometry if class == StorageClass::Input => locations_in_use(b, class, false) == 0,
        _ => stage != Stage::Vertex,
    };
    if needs_position {
        let builtin = if stage == Stage::Fragment { BuiltIn::FragCoord } else { BuiltIn::Position };
        require(b, class, Attributes { builtin: Some(builtin), qualifiers, ..Attributes::default() }, REGISTER);
    }
    if matches!(
        (stage, class),
        (Stage::TessellationControl, StorageClass::Output) | (Stage::TessellationEvaluation, StorageClass::Input)
    ) {
        for builtin in [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner] {
            if tessellation::factors(b, builtin) > 0 {
                let (ty, qualifiers) = (tessellation::factor_type(b, builtin), Qualifiers::PATCH);
                require(b, class, Attributes { builtin: Some(builtin), qualifiers, ..Attributes::default() }, ty);
            }
        }
    }
    if is_spread {
        pad(b, class, locations_in_use(b, class, false), qualifiers);
        pad(b, class, locations_in_use(b, class, true), Qualifiers::PATCH);
    }
}

fn locations_in_use(b: &Builder<'_>, class: StorageClass, is_patch: bool) -> u32 {
    let ports = b.ports.iter().filter_map(|&port| b.global(port));
    let own = ports.filter(|port| port.class == class && port.attributes.has(Qualifiers::PATCH) == is_patch);
    own.filter(|port| port.attributes.stream == 0)
        .filter_map(|port| port.attributes.location)
        .max()
        .map_or(0, |last| last.saturating_add(1).min(32))
}

fn pad(b: &mut Builder<'_>, class: StorageClass, count: u32, qualifiers: Qualifiers) {
    let qualifiers = qualifiers | Qualifiers::PADDING;
    let is_alike = |port: &&spvx_ir::Global| {
        let Attributes { builtin, index, stream, .. } = port.attributes;
        (port.class, builtin, index, stream, port.attributes.has(Qualifiers::PATCH))
            == (class, None, 0, 0, qualifiers.contains(Qualifiers::PATCH))
    };
    let locations =
        b.ports.iter().filter_map(|&port| b.global(port)).filter(is_alike).filter_map(|port| port.attributes.location);
    let taken = locations.fold(0u32, |all, location| all | 1u32.checked_shl(location).unwrap_or(0));
    for location in (0..count).filter(|location| taken >> location & 1 == 0) {
        let name = b.add_name("unused");
        b.new_port(name, class, REGISTER, Attributes { location: Some(location), qualifiers, ..Attributes::default() });
    }
}

fn require(b: &mut Builder<'_>, class: StorageClass, attributes: Attributes, ty: Type) {
    let key = |of: &Attributes| (of.builtin, of.location, of.index, of.stream, of.has(Qualifiers::PATCH));
    let mut ports = b.ports.iter().filter_map(|&port| b.global(port));
    if !ports.any(|port| port.class == class && key(&port.attributes) == key(&attributes)) {
        b.new_port(spvx_ir::Name::NONE, class, ty, attributes);
    }
}
