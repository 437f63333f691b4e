//! Builds subgroup operations from simpler ones.

use spirv::{BuiltIn, GroupOperation};
use spvx_ir::{Op, Path, Scalar, Type, Value};

use super::{Cursor, Operand};

pub(crate) const BALLOT: Type = Type::vector(Scalar::U32, 4);

pub(crate) fn has_bit(c: &mut Cursor<'_>, ballot: Value, lane: Value) -> Value {
    let (index, shift) = (c.binary(Op::ShiftRightLogical, lane, 5), c.binary(Op::BitwiseAnd, lane, 31));
    let word = c.emit(Op::VectorExtractDynamic, Type::UINT, &[ballot, index]);
    let moved = c.binary(Op::ShiftRightLogical, word, shift);
    let bit = c.binary(Op::BitwiseAnd, moved, 1);
    c.compare(Op::INotEqual, bit, 0)
}

pub(crate) fn are_equal(c: &mut Cursor<'_>, left: Value, right: Value) -> Value {
    let ty = c.ty(left);
    let equal = match () {
        _ if ty.is_float() => Op::FOrdEqual,
        _ if ty.is_int() => Op::IEqual,
        _ => Op::LogicalEqual,
    };
    let same = c.compare(equal, left, right);
    if ty.is_vector() { c.emit(Op::All, Type::BOOL, &[same]) } else { same }
}

/// Builds the votes, the broadcasts and the quad operations from ballots and from reads of single lanes.
pub(crate) fn from_ballots(c: &mut Cursor<'_>, inst: Value, has_shuffles: bool) -> Option<Value> {
    let (op, ty, args) = (c.op(inst), c.ty(inst), Path::from(c.args(inst)));
    let first_lane = |c: &mut Cursor<'_>| {
        let yes = c.splat_bits(Type::BOOL, 1);
        let active = c.emit(Op::GroupBallot, BALLOT, &[yes]);
        c.emit(Op::GroupBallotFindLsb, Type::UINT, &[active])
    };
    Some(match op {
        Op::GroupElect => {
            let (lane, first) = (c.own_lane(), first_lane(c));
            c.compare(Op::IEqual, lane, first)
        }
        Op::GroupAny => {
            let ballot = c.emit(Op::GroupBallot, BALLOT, &args);
            let words = c.compare(Op::INotEqual, ballot, 0);
            c.emit(Op::Any, ty, &[words])
        }
        Op::GroupAll => {
            let fails = c.not(args[0]);
            let any_fails = c.unary(Op::GroupAny, fails);
            c.not(any_fails)
        }
        Op::GroupAllEqual => {
            let first = c.unary(Op::GroupBroadcastFirst, args[0]);
            let same = are_equal(c, args[0], first);
            c.unary(Op::GroupAll, same)
        }
        Op::GroupBroadcastFirst => {
            let first = first_lane(c);
            c.emit(Op::GroupBroadcast, ty, &[args[0], first])
        }
        Op::GroupQuadBroadcast | Op::GroupQuadSwap => {
            let lane = c.own_lane();
            let source = if op == Op::GroupQuadSwap {
                c.binary(Op::BitwiseXor, lane, c.default_bits(args[1]).unwrap_or(0) as i64 + 1)
            } else {
                let quad = c.binary(Op::BitwiseAnd, lane, !3);
                c.binary(Op::IAdd, quad, args[1])
            };
            c.emit(Op::GroupShuffle, ty, &[args[0], source])
        }
        Op::GroupBroadcast | Op::GroupShuffle if ty.is_bool() => {
            let number = c.emit(Op::BoolToNumber, ty.with_scalar(Scalar::U32), &args[..1]);
            let moved = c.emit(op, c.ty(number), &[number, args[1]]);
            c.compare(Op::INotEqual, moved, 0)
        }
        Op::GroupBroadcast | Op::GroupShuffle if ty.bits() == 64 => c.by_lane([args[0]], |c, [lane]| {
            let words = c.bitcast(lane, Type::UINT.with_lanes(2));
            let moved = c.emit(op, c.ty(words), &[words, args[1]]);
            c.bitcast(moved, ty.component())
        }),
        Op::GroupShuffle if !has_shuffles => {
            let (result, size) = (c.spill(args[0]), c.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
            c.repeat(size, |c, other| {
                let (theirs, is_source, so_far) = (
                    c.emit(Op::GroupBroadcast, ty, &[args[0], other]),
                    c.compare(Op::IEqual, other, args[1]),
                    c.load(result),
                );
                let next = c.select(is_source, theirs, so_far);
                c.store(result, next);
            });
            c.load(result)
        }
        _ => return None,
    })
}

fn search_ballot(c: &mut Cursor<'_>, op: Op, ballot: Value, operation: Option<GroupOperation>) -> Value {
    let count = match operation {
        Some(GroupOperation::ExclusiveScan) => c.own_lane(),
        Some(GroupOperation::InclusiveScan) => {
            let lane = c.own_lane();
            c.binary(Op::IAdd, lane, 1)
        }
        _ => c.builtin_input(BuiltIn::SubgroupSize, Type::UINT),
    };
    let mask = c.lanes_below(count);
    let ballot = c.binary(Op::BitwiseAnd, ballot, mask);
    let (each, combine) = match op {
        Op::GroupBallotBitCount => (Op::BitCount, Op::IAdd),
        Op::GroupBallotFindLsb => (Op::FindILsb, Op::UMin),
        _ => (Op::FindUMsb, Op::SMax),
    };
    let mut words = c.emit(each, BALLOT, &[ballot]);
    if op != Op::GroupBallotBitCount {
        // An empty word gives all ones, which the `|` below leaves unchanged.
        let firsts = [0, 32, 64, 96].map(|first| c.uint(first));
        let firsts = c.vector(&firsts);
        words = c.binary(Op::BitwiseOr, words, firsts);
    }
    let lanes: Path = c.lanes(words).into_iter().collect();
    lanes[1..].iter().fold(lanes[0], |all, &word| c.binary(combine, all, word))
}

/// The operation that combines two values for the subgroup operation `op`, and its identity.
pub(crate) fn monoid(op: Op, ty: Type) -> (Op, Operand) {
    let (mask, highest) = (ty.scalar().mask() as i64, (ty.scalar().mask() >> 1) as i64);
    match op {
        Op::GroupIAdd => (Op::IAdd, Operand::Int(0)),
        Op::GroupIMul => (Op::IMul, Operand::Int(1)),
        Op::GroupAnd if ty.is_bool() => (Op::LogicalAnd, Operand::Int(1)),
        Op::GroupOr if ty.is_bool() => (Op::LogicalOr, Operand::Int(0)),
        Op::GroupXor if ty.is_bool() => (Op::LogicalNotEqual, Operand::Int(0)),
        Op::GroupAnd => (Op::BitwiseAnd, Operand::Int(mask)),
        Op::GroupOr => (Op::BitwiseOr, Operand::Int(0)),
        Op::GroupXor => (Op::BitwiseXor, Operand::Int(0)),
        Op::GroupSMin => (Op::SMin, Operand::Int(highest)),
        Op::GroupSMax => (Op::SMax, Operand::Int(!highest)),
        Op::GroupUMin => (Op::UMin, Operand::Int(mask)),
        Op::GroupUMax => (Op::UMax, Operand::Int(0)),
        Op::GroupFAdd => (Op::FAdd, Operand::Float(0.0)),
        Op::GroupFMul => (Op::FMul, Operand::Float(1.0)),
        Op::GroupFMin => (Op::NMin, Operand::Float(f64::INFINITY)),
        _ => (Op::NMax, Operand::Float(f64::NEG_INFINITY)),
    }
}

/// Builds the relative shuffles from a plain one, and the operations on a ballot from arithmetic.
pub(crate) fn from_shuffles(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty, value) = (c.op(inst), c.ty(inst), *c.args(inst).first()?);
    let operation = c.literals(inst).first().and_then(|&word| GroupOperation::from_u32(word));
    let shuffle = |c: &mut Cursor<'_>, combine: Op| {
        let lane = c.own_lane();
        let source = c.binary(combine, lane, c.arg(inst, 1));
        c.emit(Op::GroupShuffle, ty, &[value, source])
    };
    Some(match op {
        Op::GroupShuffleXor => shuffle(c, Op::BitwiseXor),
        Op::GroupShuffleUp => shuffle(c, Op::ISub),
        Op::GroupShuffleDown => shuffle(c, Op::IAdd),
        Op::GroupRotate => {
            let size =
                c.args(inst).get(2).copied().unwrap_or_else(|| c.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
            let (lane, mask) = (c.own_lane(), c.binary(Op::ISub, size, 1));
            let (moved, outside) = (c.binary(Op::IAdd, lane, c.arg(inst, 1)), c.unary(Op::Not, mask));
            let (within, cluster) = (c.binary(Op::BitwiseAnd, moved, mask), c.binary(Op::BitwiseAnd, lane, outside));
            let source = c.binary(Op::BitwiseOr, cluster, within);
            c.emit(Op::GroupShuffle, ty, &[value, source])
        }
        Op::GroupQuadAll | Op::GroupQuadAny => [0, 1].into_iter().fold(value, |own, direction| {
            let direction = c.uint(direction);
            let other = c.emit(Op::GroupQuadSwap, ty, &[own, direction]);
            c.binary(if op == Op::GroupQuadAll { Op::LogicalAnd } else { Op::LogicalOr }, own, other)
        }),
        Op::GroupBallotBitExtract => has_bit(c, value, c.arg(inst, 1)),
        Op::GroupInverseBallot => {
            let lane = c.own_lane();
            has_bit(c, value, lane)
        }
        Op::GroupBallotBitCount | Op::GroupBallotFindLsb | Op::GroupBallotFindMsb => {
            let counted = search_ballot(c, op, value, operation);
            c.bitcast(counted, ty)
        }
        _ => return None,
    })
}

/// Whether the scan or the cluster of `lane` includes the lane `other`. Partitions are left to the caller.
pub(crate) fn includes(c: &mut Cursor<'_>, inst: Value, operation: GroupOperation, lane: Value, other: Value) -> Value {
    use GroupOperation::*;
    match operation {
        Reduce | PartitionedReduceEXT => c.splat_bits(Type::BOOL, 1),
        InclusiveScan | PartitionedInclusiveScanEXT => c.compare(Op::ULessThanEqual, other, lane),
        ExclusiveScan | PartitionedExclusiveScanEXT => c.compare(Op::ULessThan, other, lane),
        ClusteredReduce => {
            let distance = c.binary(Op::BitwiseXor, other, lane);
            c.compare(Op::ULessThan, distance, c.arg(inst, 1))
        }
    }
}
