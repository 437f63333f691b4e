//! Subgroup operations that a target lacks, built from ballots and reads of single lanes.

use spirv::{BuiltIn, GroupOperation};
use spvx_ir::{Op, Path, Scalar, Stage, Type, Value};

use super::{convert_operand, convert_result};
use crate::rewrite::Cursor;
use crate::rewrite::subgroups::{BALLOT, are_equal, from_ballots, from_shuffles, has_bit, includes, monoid};
use crate::target::{Capabilities, Subgroups};

pub(super) fn lower(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (c.op(inst), c.ty(inst));
    (1..c.args(inst).len()).for_each(|index| convert_operand(c, inst, index, Scalar::U32));
    let is_quad = matches!(op, Op::GroupQuadBroadcast | Op::GroupQuadSwap);
    let (is_complete, has_sums) = match c.target.profile.subgroups {
        Subgroups::All if op == Op::GroupQuadBroadcast => return broadcast_from_any(c, inst),
        Subgroups::All if c.can(Capabilities::PARTITIONS) || !is_partitioned(c, inst) => return None,
        Subgroups::All => (true, false),
        // Direct3D has quad operations only where it has derivatives.
        Subgroups::Waves if is_quad && !(c.entry.stage == Stage::Fragment || c.entry.stage.has_workgroups()) => {
            return from_ballots(c, inst, true);
        }
        Subgroups::Waves => (true, false),
        Subgroups::Ballots { shuffles, sums } => {
            if let Some(built) = from_ballots(c, inst, shuffles) {
                return Some(built);
            }
            (false, sums)
        }
    };
    if let Some(built) = from_shuffles(c, inst) {
        return Some(built);
    }
    let value = *c.args(inst).first()?;
    let operation = c.literals(inst).first().and_then(|&word| GroupOperation::from_u32(word));
    Some(match op {
        Op::GroupPartition if !(is_complete && c.can(Capabilities::PARTITIONS)) => partition_by_loop(c, value),
        _ if !op.is_subgroup_arithmetic() => return None,
        // HLSL combines bits only as unsigned integers of 32 bits or more.
        Op::GroupAnd | Op::GroupOr | Op::GroupXor if ty.is_bool() => {
            let one = c.splat_bits(ty.with_scalar(Scalar::U32), 1);
            c.args_mut(inst)[0] = c.select(value, one, 0);
            let bits = c.reissue(inst, c.ty(one));
            c.compare(Op::INotEqual, bits, 0)
        }
        Op::GroupAnd | Op::GroupOr | Op::GroupXor if ty.is_signed() || ty.bits() < 32 => {
            let wide = Scalar::int(ty.bits().max(32), false);
            convert_operand(c, inst, 0, wide);
            return convert_result(c, inst, wide);
        }
        _ => {
            let has_prefix = matches!(op, Op::GroupIAdd | Op::GroupFAdd | Op::GroupIMul | Op::GroupFMul);
            let is_sum = !matches!(op, Op::GroupIMul | Op::GroupFMul | Op::GroupAnd | Op::GroupOr | Op::GroupXor);
            let has_partitions = has_prefix && c.can(Capabilities::PARTITIONS);
            match operation? {
                operation if has_sums && is_sum && operation < GroupOperation::ClusteredReduce => return None,
                operation if !is_complete => combine_by_loop(c, inst, operation),
                GroupOperation::Reduce => return None,
                GroupOperation::ExclusiveScan if has_prefix => return None,
                GroupOperation::InclusiveScan if has_prefix => {
                    let before = c.emit_with(op, ty, &[value], &[GroupOperation::ExclusiveScan as u32]);
                    c.binary(monoid(op, ty).0, before, value)
                }
                GroupOperation::PartitionedExclusiveScanEXT if has_partitions => return None,
                GroupOperation::PartitionedInclusiveScanEXT if has_partitions => {
                    let (args, exclusive) = (Path::from(c.args(inst)), GroupOperation::PartitionedExclusiveScanEXT);
                    let before = c.emit_with(op, ty, &args, &[exclusive as u32]);
                    c.binary(monoid(op, ty).0, before, value)
                }
                operation => combine_by_loop(c, inst, operation),
            }
        }
    })
}

fn is_partitioned(c: &Cursor<'_>, inst: Value) -> bool {
    c.op(inst) == Op::GroupPartition || c.literals(inst).first() > Some(&(GroupOperation::ClusteredReduce as u32))
}

/// GLSL broadcasts only from a constant lane of the quad, so a lane that is not constant chooses among all four.
fn broadcast_from_any(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (value, wanted) = (c.arg(inst, 0), c.arg(inst, 1));
    (0..if c.bits(wanted).is_some() { 0 } else { 4 }).fold(None, |others, number| {
        let lane = c.uint(number);
        let own = c.emit(Op::GroupQuadBroadcast, c.ty(value), &[value, lane]);
        Some(others.map_or(own, |others| {
            let is_wanted = c.compare(Op::IEqual, wanted, lane);
            c.select(is_wanted, own, others)
        }))
    })
}

/// Each lane's value is shown to all in turn, and those that have the same one keep the ballot of that test.
pub(in crate::legalize) fn partition_by_loop(c: &mut Cursor<'_>, value: Value) -> Value {
    let (alone, yes) = (c.subgroup_mask(BuiltIn::SubgroupEqMask), c.splat_bits(Type::BOOL, 1));
    let (peers, active) = (c.spill(alone), c.emit(Op::GroupBallot, BALLOT, &[yes]));
    let size = c.builtin_input(BuiltIn::SubgroupSize, Type::UINT);
    c.repeat(size, |c, other| {
        let theirs = c.emit(Op::GroupBroadcast, c.ty(value), &[value, other]);
        let (is_equal, is_active) = (are_equal(c, value, theirs), has_bit(c, active, other));
        let matches = c.binary(Op::LogicalAnd, is_equal, is_active);
        let (ballot, so_far) = (c.emit(Op::GroupBallot, BALLOT, &[matches]), c.load(peers));
        let next = c.select(matches, ballot, so_far);
        c.store(peers, next);
    });
    c.load(peers)
}

/// Every active lane reads each lane in turn, and keeps what its own scan or cluster includes.
pub(in crate::legalize) fn combine_by_loop(c: &mut Cursor<'_>, inst: Value, operation: GroupOperation) -> Value {
    let (value, ty) = (c.arg(inst, 0), c.ty(inst));
    let (combine, identity) = monoid(c.op(inst), ty);
    let identity = c.operand(ty, identity);
    let (total, yes, lane) = (c.spill(identity), c.splat_bits(Type::BOOL, 1), c.own_lane());
    let (active, size) = (c.emit(Op::GroupBallot, BALLOT, &[yes]), c.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
    let active = if is_partitioned(c, inst) { c.binary(Op::BitwiseAnd, active, c.arg(inst, 1)) } else { active };
    c.repeat(size, |c, other| {
        let theirs = c.emit(Op::GroupBroadcast, c.ty(value), &[value, other]);
        let is_included = includes(c, inst, operation, lane, other);
        let is_active = has_bit(c, active, other);
        let (counts, so_far) = (c.binary(Op::LogicalAnd, is_included, is_active), c.load(total));
        let combined = c.binary(combine, so_far, theirs);
        let next = c.select(counts, combined, so_far);
        c.store(total, next);
    });
    c.load(total)
}
