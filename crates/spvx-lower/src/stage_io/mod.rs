//! Stage inputs and outputs.
//!
//! A struct is split into a variable for each member. A variable that the target cannot declare as it is becomes a
//! private *shadow*, which is copied from and to ports that it can declare. In HLSL that is every variable, since
//! ports exist only in the signature of `main`.

mod blocks;
mod builtins;
mod control_points;
mod copies;
mod hull;
mod interpolation;
mod leaves;
mod meshes;
mod points;
mod rays;
mod registers;
mod samples;
mod shadows;
mod sprites;
pub(crate) mod supplied;
pub(crate) mod tessellation;
mod workgroups;

use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Attributes, Global, Name, Qualifiers, Result, Stage, Type, Types, Value};

pub(crate) use self::interpolation::INTERPOLATIONS;
pub use self::registers::PACKED_VARYINGS;
pub use self::workgroups::is_declared_flat;
use crate::builder::Builder;
use crate::{Abilities, Topology, attachments, coordinates};

/// Every component of every location, in both directions.
const MAX_PORTS: usize = 8 * leaves::MAX_LOCATIONS as usize;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    blocks::run(b)?;
    check_count(b, b.ports.len())?;
    coordinates::release_captured_position(b);
    if b.entry.stage == Stage::Fragment {
        samples::keep_sample_rate(b)?;
        check_flat_inputs(b);
    }
    sprites::run(b)?;
    builtins::compute_at_loads(b)?;
    if b.is_direct3d() {
        points::check_size(b);
        samples::conform_coverage(b)?;
        tessellation::settle(b)?;
        builtins::check_pixel_position(b)?;
        interpolation::snap_offsets(b)?;
        if let Some(mode) = b.entry.modes.iter().find(|mode| mode.mode == spirv::ExecutionMode::Xfb) {
            b.origin = mode.offset;
            b.note(
                "stream-output",
                "Direct3D captures outputs by a declaration that the host gives: the manifest's `stream_output` has it",
            );
        }
    } else {
        tessellation::check_evaluation_modes(b);
        builtins::convert_signs(b)?;
        control_points::index_by_invocation(b)?;
    }
    builtins::mark_volatile(b);
    interpolation::take_whole_vectors(b)?;
    shadows::run(b)?;
    attachments::declare(b)
}

/// The oldest targets interpolate every varying. That cannot matter for a point, or for an input that is not read.
fn check_flat_inputs(b: &mut Builder<'_>) {
    if b.can(Abilities::TRUE_INTEGERS) || b.options.topology == Some(Topology::Points) {
        return;
    }
    let is_flat = |&variable: &Value| {
        b.global(variable)
            .is_some_and(|port| port.class == StorageClass::Input && port.attributes.has(Qualifiers::FLAT))
    };
    let read = b.instructions().flat_map(|inst| b.args(inst)).copied().find(is_flat);
    if let Some(port) = read {
        b.origin = b[port].offset;
        let message = "the target interpolates every varying, so this one is right only if all vertices agree on it";
        b.approximate("flat-interpolated", message, b.newer_target());
    }
}

/// Ports are compared in pairs, so far too many are refused first.
fn check_count(b: &Builder<'_>, ports: usize) -> Result<()> {
    if ports > MAX_PORTS {
        return Err(b.unsupported(format!("no target has room for more than {MAX_PORTS} inputs and outputs")));
    }
    Ok(())
}

/// Whether the first dimension of a stage variable picks a vertex or a primitive.
pub fn has_vertex_dimension(types: &Types, stage: Stage, global: &Global) -> bool {
    use BuiltIn::*;
    let may_be = match (stage, global.class) {
        (Stage::TessellationControl, _) | (Stage::TessellationEvaluation | Stage::Geometry, StorageClass::Input) => {
            matches!(global.attributes.builtin, None | Some(Position | PointSize | ClipDistance | CullDistance))
        }
        (Stage::Mesh, StorageClass::Output) => !matches!(
            global.attributes.builtin,
            Some(PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT)
        ),
        _ => global.attributes.has(Qualifiers::PER_VERTEX),
    };
    may_be && types.is_array(global.ty) && !is_patch(types, global)
}

pub(crate) fn is_arrayed(b: &Builder<'_>, global: &Global) -> bool {
    // Direct3D copies a mesh's indices out like its other outputs.
    let is_mesh_output = b.is_direct3d() && (b.entry.stage, global.class) == (Stage::Mesh, StorageClass::Output);
    has_vertex_dimension(&b.types, b.entry.stage, global) || (is_mesh_output && b.types.is_array(global.ty))
}

fn is_patch(types: &Types, global: &Global) -> bool {
    let members = types.members(types.innermost(global.ty));
    global.attributes.has(Qualifiers::PATCH) || members.iter().any(|member| member.attributes.has(Qualifiers::PATCH))
}

/// How many vertices a geometry shader's primitive has.
fn primitive_size(b: &Builder<'_>) -> Option<u32> {
    use spirv::ExecutionMode::*;
    let sizes =
        [(InputPoints, 1), (InputLines, 2), (Triangles, 3), (InputLinesAdjacency, 4), (InputTrianglesAdjacency, 6)];
    sizes.into_iter().find(|&(mode, _)| b.entry.has_mode(mode)).map(|(_, count)| count)
}

impl Builder<'_> {
    /// A port that only lowering knows of.
    pub(crate) fn new_port(&mut self, name: Name, class: StorageClass, ty: Type, attributes: Attributes) -> Value {
        let port = self.new_global(name, class, ty, attributes);
        self.ports.push(port);
        port
    }
}
