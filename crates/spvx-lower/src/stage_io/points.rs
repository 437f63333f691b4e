//! From version 10 on, Direct3D draws each point as one pixel, and has neither a size nor a coordinate for it.

use spirv::{BuiltIn, ExecutionMode, StorageClass};
use spvx_ir::{Effects, Op, Stage, Value};

use crate::Topology;
use crate::builder::Builder;

const REMEDY: &str = "say what the pipeline draws with `--topology` (for `points`, `link` makes exact sprites)";

fn may_draw_points(b: &Builder<'_>) -> bool {
    use ExecutionMode::*;
    let has_any = |modes: &[ExecutionMode]| modes.iter().any(|&mode| b.entry.has_mode(mode));
    match b.entry.stage {
        Stage::Geometry | Stage::Mesh => has_any(&[OutputPoints]),
        // A stage that states its spacing states the other modes too.
        Stage::TessellationEvaluation if has_any(&[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]) => {
            has_any(&[PointMode])
        }
        _ => b.options.topology.is_none_or(|topology| topology == Topology::Points),
    }
}

fn is_size(b: &Builder<'_>, pointer: Value, class: StorageClass) -> bool {
    let port = b.global(b.root(pointer));
    port.is_some_and(|port| (port.class, port.attributes.builtin) == (class, Some(BuiltIn::PointSize)))
}

pub(super) fn check_size(b: &mut Builder<'_>) {
    let is_size_port =
        |&port: &Value| b.global(port).is_some_and(|port| port.attributes.builtin == Some(BuiltIn::PointSize));
    if b.is_direct3d9() || !b.ports.iter().any(is_size_port) {
        return;
    }
    let sets_size = |inst: Value| b.op(inst) == Op::Store && is_size(b, b.arg(inst, 0), StorageClass::Output);
    let is_given_size = |&value: &Value| b.op(value) == Op::Load && is_size(b, b.arg(value, 0), StorageClass::Input);
    let size_matters = b.options.feeds_rasterizer(b.entry.stage) && may_draw_points(b);
    let is_lost = |&inst: &Value| match b.op(inst) {
        _ if sets_size(inst) => size_matters && b.bits(b.arg(inst, 1)) != Some(1f32.to_bits().into()),
        op if op == Op::Call || op.has(Effects::OUTPUTS) => {
            let may_set = |&arg: &Value| size_matters && is_size(b, arg, StorageClass::Output);
            b.args(inst).iter().any(|arg| may_set(arg) || is_given_size(arg))
        }
        _ => b.args(inst).iter().any(is_given_size),
    };
    let lost = b.instructions().find(is_lost);
    if let Some(inst) = lost {
        b.origin = b[inst].offset;
        b.approximate("point-size", "Direct3D draws each point as one pixel, and has no `PointSize`", REMEDY);
    }
}

/// What stands for `PointCoord`.
pub(super) fn coordinate(b: &mut Builder<'_>) -> Value {
    if may_draw_points(b) {
        b.approximate("point-coord", "Direct3D draws each point as one pixel, and has no `PointCoord`", REMEDY);
    }
    b.operand(spvx_ir::Type::FLOAT.with_lanes(2), 0.5)
}
