//! The modes that tell the tessellator what to make. Either tessellation stage may have them.

use spirv::ExecutionMode::{self, *};
use spvx_ir::{EntryPoint, Mode};

pub const DOMAINS: &[ExecutionMode] = &[Triangles, Quads, Isolines];
pub const SPACINGS: &[ExecutionMode] = &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd];
pub const WINDINGS: &[ExecutionMode] = &[VertexOrderCcw, VertexOrderCw];
/// A stage has at most one mode of each kind.
pub const KINDS: [&[ExecutionMode]; 4] = [DOMAINS, SPACINGS, WINDINGS, &[PointMode]];

pub fn is_mode(mode: ExecutionMode) -> bool {
    KINDS.iter().any(|kind| kind.contains(&mode))
}

pub fn mode_of(entry: &EntryPoint, kind: &[ExecutionMode]) -> Option<ExecutionMode> {
    kind.iter().copied().find(|&mode| entry.has_mode(mode))
}

pub fn add_mode(entry: &mut EntryPoint, mode: ExecutionMode, literals: &[u32]) {
    entry.modes.push(Mode { mode, literals: literals.into(), offset: entry.offset });
}
