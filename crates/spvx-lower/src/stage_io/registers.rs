//! Makes the signatures of Direct3D stages agree, although each stage is translated alone.
//!
//! Direct3D links by register, and its compilers pack varyings by their sizes and their interpolation. So the position
//! always has the first register, and each location is *spread* over a whole one, with padding for those not in use.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Attributes, Qualifiers, Stage, Type, Value};

use super::leaves::Leaf;
use super::tessellation;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Policies};

/// The code of the warning that a stage could not spread its varyings.
pub const PACKED_VARYINGS: &str = "packed-varyings";

/// How many scalars one invocation of a geometry shader may emit, over all its vertices.
const MAX_EMITTED_SCALARS: u32 = 1024;
/// How many scalars the control points of a hull shader may have in all.
pub const MAX_PATCH_SCALARS: u32 = 3968;
const MAX_MESH_SCALARS: u32 = 8192;

const REGISTER: Type = Type::FLOAT.with_lanes(4);

fn has_varyings(stage: Stage, class: StorageClass) -> bool {
    match stage {
        Stage::Vertex | Stage::Mesh => class == StorageClass::Output,
        Stage::Fragment => class == StorageClass::Input,
        _ => matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry),
    }
}

/// Whether a built-in takes one component of a register, in which nothing is interpolated.
pub fn is_scalar_in_register(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(
        builtin,
        Layer
            | ViewportIndex
            | PrimitiveId
            | FrontFacing
            | SampleId
            | SamplePosition
            | PrimitiveShadingRateKHR
            | ShadingRateKHR
    )
}

pub(super) fn can_spread(c: &mut Cursor<'_>, class: StorageClass, leaves: &[Leaf], computed: &[Value]) -> bool {
    if !c.follows(Policies::LINK_BY_REGISTER) || c.target.options.packed_varyings || !has_varyings(c.entry.stage, class)
    {
        return false;
    }
    let locations = |is_patch: bool| {
        let own = leaves.iter().filter(|leaf| leaf.attributes.has(Qualifiers::PATCH) == is_patch);
        own.filter_map(|leaf| leaf.attributes.location).max().map_or(0, |last| last.saturating_add(1))
    };
    let of_fragments =
        computed.iter().filter(|_| c.entry.stage == Stage::Fragment).filter_map(|&shadow| c.global(shadow));
    let builtins = leaves
        .iter()
        .map(|leaf| leaf.attributes)
        .chain(of_fragments.map(|input| input.attributes))
        .filter_map(|own| own.builtin);
    // Distances share their registers with nothing else.
    let distances =
        builtins.clone().filter(|builtin| matches!(builtin, BuiltIn::ClipDistance | BuiltIn::CullDistance)).count();
    let scalars = builtins.filter(|&builtin| is_scalar_in_register(builtin)).count();
    let registers = locations(false).saturating_add(1 + (distances.div_ceil(4) + scalars.div_ceil(4)) as u32);
    let copies = |mode| c.entry.mode_operand(mode).unwrap_or(1).max(1);
    let limit = match (c.entry.stage, class) {
        (Stage::Geometry, StorageClass::Output) => MAX_EMITTED_SCALARS / 4 / copies(ExecutionMode::OutputVertices),
        (Stage::TessellationControl, StorageClass::Output) => {
            MAX_PATCH_SCALARS / 4 / copies(ExecutionMode::OutputVertices)
        }
        (Stage::Mesh, _) => {
            let most = copies(ExecutionMode::OutputVertices).max(copies(ExecutionMode::OutputPrimitivesEXT));
            MAX_MESH_SCALARS / 4 / most.checked_next_multiple_of(32).unwrap_or(u32::MAX)
        }
        _ => u32::MAX,
    };
    // Each of up to six tessellation factors takes a register of the patch.
    let fits =
        registers <= limit.min(if c.can(Capabilities::LARGE_SIGNATURES) { 32 } else { 16 }) && locations(true) <= 26;
    if !fits {
        c.origin = c.entry.offset;
        c.warn(
            PACKED_VARYINGS,
            "the varyings do not fit with a register for each location, so the neighbouring stage has to pack its own too",
        );
    }
    fits
}

/// Adds the ports that Direct3D or the neighbouring stage needs, although this stage has no use for them.
pub(super) fn complete(c: &mut Cursor<'_>, class: StorageClass, is_spread: bool) {
    if !c.follows(Policies::PORTS_IN_SIGNATURE) {
        return;
    }
    c.origin = c.entry.offset;
    let stage = c.entry.stage;
    let is_arrayed = matches!(stage, Stage::TessellationControl | Stage::Mesh)
        || (class == StorageClass::Input && stage != Stage::Fragment);
    let qualifiers = if is_arrayed { Qualifiers::ARRAYED } else { Qualifiers::empty() };
    if c.follows(Policies::MODEL3_PORTS) && (stage, class) == (Stage::Fragment, StorageClass::Output) {
        // Shader model 3 needs at least one colour output, and allows no gaps between them.
        let count = locations_in_use(c, class, false).max(1);
        return pad(c, class, count, Qualifiers::empty());
    }
    if !has_varyings(stage, class) {
        return;
    }
    let needs_position = match stage {
        Stage::Fragment => !c.follows(Policies::MODEL3_PORTS) && !c.follows(Policies::POSITION_LAST),
        _ if c.follows(Policies::MODEL3_PORTS) || !c.follows(Policies::POSITION_LAST) => true,
        Stage::Geometry if class == StorageClass::Input => locations_in_use(c, class, false) == 0,
        _ => stage != Stage::Vertex,
    };
    if needs_position {
        let builtin = if stage == Stage::Fragment { BuiltIn::FragCoord } else { BuiltIn::Position };
        require(c, class, Attributes { builtin: Some(builtin), qualifiers, ..Attributes::default() }, REGISTER);
    }
    if matches!(
        (stage, class),
        (Stage::TessellationControl, StorageClass::Output) | (Stage::TessellationEvaluation, StorageClass::Input)
    ) {
        for builtin in [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner] {
            if tessellation::factors(c, builtin) > 0 {
                let (ty, qualifiers) = (tessellation::factor_type(c, builtin), Qualifiers::PATCH);
                require(c, class, Attributes { builtin: Some(builtin), qualifiers, ..Attributes::default() }, ty);
            }
        }
    }
    if is_spread {
        pad(c, class, locations_in_use(c, class, false), qualifiers);
        pad(c, class, locations_in_use(c, class, true), Qualifiers::PATCH);
    }
}

fn locations_in_use(c: &Cursor<'_>, class: StorageClass, is_patch: bool) -> u32 {
    let ports = c.interface.ports.iter().filter_map(|&port| c.global(port));
    let own = ports.filter(|port| port.class == class && port.attributes.has(Qualifiers::PATCH) == is_patch);
    own.filter(|port| port.attributes.stream == 0)
        .filter_map(|port| port.attributes.location)
        .max()
        .map_or(0, |last| last.saturating_add(1).min(32))
}

fn pad(c: &mut Cursor<'_>, class: StorageClass, count: u32, qualifiers: Qualifiers) {
    let qualifiers = qualifiers | Qualifiers::PADDING;
    let is_alike = |port: &&spvx_ir::Global| {
        let Attributes { builtin, index, stream, .. } = port.attributes;
        (port.class, builtin, index, stream, port.attributes.has(Qualifiers::PATCH))
            == (class, None, 0, 0, qualifiers.contains(Qualifiers::PATCH))
    };
    let length = |port: &spvx_ir::Global| {
        let own = c
            .types
            .lengths(port.ty)
            .last()
            .filter(|_| c.types.lengths(port.ty).count() > usize::from(port.attributes.has(Qualifiers::ARRAYED)));
        own.and_then(|length| c.default_length(length)).unwrap_or(1).min(32)
    };
    let ports = c.interface.ports.iter().filter_map(|&port| c.global(port)).filter(is_alike);
    let locations = ports
        .filter_map(|port| port.attributes.location.map(|first| first..first.saturating_add(length(port))))
        .flatten();
    let taken = locations.fold(0u32, |all, location| all | 1u32.checked_shl(location).unwrap_or(0));
    for location in (0..count).filter(|location| taken >> location & 1 == 0) {
        let name = c.add_name("unused");
        c.new_port(name, class, REGISTER, Attributes { location: Some(location), qualifiers, ..Attributes::default() });
    }
}

fn require(c: &mut Cursor<'_>, class: StorageClass, attributes: Attributes, ty: Type) {
    let key = |of: &Attributes| (of.builtin, of.location, of.index, of.stream, of.has(Qualifiers::PATCH));
    let mut ports = c.interface.ports.iter().filter_map(|&port| c.global(port));
    if !ports.any(|port| port.class == class && key(&port.attributes) == key(&attributes)) {
        c.new_port(spvx_ir::Name::NONE, class, ty, attributes);
    }
}
