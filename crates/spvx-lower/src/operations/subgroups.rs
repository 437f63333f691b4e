//! Subgroup operations that a target lacks, built from ballots and reads of single lanes.

use spirv::{BuiltIn, GroupOperation};
use spvx_ir::{Op, Path, Scalar, Type, Value};

use super::{convert_operand, convert_result};
use crate::Subgroups;
use crate::builder::{Builder, Operand};

const BALLOT: Type = Type::vector(Scalar::U32, 4);

impl Builder<'_> {
    /// The bits of all lanes below `count`.
    fn lanes_below(&mut self, count: Value) -> Value {
        self.support("lanes_below", ["count"], [count], |b, [count]| {
            let words = [0, 32, 64, 96].map(|first| {
                let count = b.with_sign(count, true);
                let rest = b.binary(Op::ISub, count, first);
                let (rest, zero, ones) = (b.ternary(Op::SClamp, rest, 0, 32), b.uint(0), b.uint(u32::MAX));
                b.emit(Op::BitFieldInsert, Type::UINT, &[zero, ones, zero, rest])
            });
            b.vector(&words)
        })
    }

    pub(crate) fn subgroup_mask(&mut self, mask: BuiltIn) -> Value {
        let (lane, size) = (own_lane(self), self.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
        let (zero, next) = (self.uint(0), self.binary(Op::IAdd, lane, 1));
        let (first, end) = match mask {
            BuiltIn::SubgroupEqMask => (lane, next),
            BuiltIn::SubgroupGeMask => (lane, size),
            BuiltIn::SubgroupGtMask => (next, size),
            BuiltIn::SubgroupLeMask => (zero, next),
            _ => (zero, lane),
        };
        let (before, until) = (self.lanes_below(first), self.lanes_below(end));
        self.binary(Op::BitwiseXor, before, until)
    }
}

fn own_lane(b: &mut Builder<'_>) -> Value {
    b.builtin_input(BuiltIn::SubgroupLocalInvocationId, Type::UINT)
}

fn has_bit(b: &mut Builder<'_>, ballot: Value, lane: Value) -> Value {
    let (index, shift) = (b.binary(Op::ShiftRightLogical, lane, 5), b.binary(Op::BitwiseAnd, lane, 31));
    let word = b.emit(Op::VectorExtractDynamic, Type::UINT, &[ballot, index]);
    let moved = b.binary(Op::ShiftRightLogical, word, shift);
    let bit = b.binary(Op::BitwiseAnd, moved, 1);
    b.compare(Op::INotEqual, bit, 0)
}

pub(super) fn lower(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    (1..b.args(inst).len()).for_each(|index| convert_operand(b, inst, index, Scalar::U32));
    let (is_complete, has_sums) = match b.profile.subgroups {
        Subgroups::All => return None,
        Subgroups::Waves => (true, false),
        Subgroups::Ballots { shuffles, sums } => {
            if let Some(built) = from_ballots(b, inst, shuffles) {
                return Some(built);
            }
            (false, sums)
        }
    };
    let value = *b.args(inst).first()?;
    let operation = b.literals(inst).first().and_then(|&word| GroupOperation::from_u32(word));
    let shuffle = |b: &mut Builder<'_>, combine: Op| {
        let lane = own_lane(b);
        let source = b.binary(combine, lane, b.arg(inst, 1));
        b.emit(Op::GroupShuffle, ty, &[value, source])
    };
    Some(match op {
        Op::GroupShuffleXor => shuffle(b, Op::BitwiseXor),
        Op::GroupShuffleUp => shuffle(b, Op::ISub),
        Op::GroupShuffleDown => shuffle(b, Op::IAdd),
        Op::GroupRotate => {
            let size =
                b.args(inst).get(2).copied().unwrap_or_else(|| b.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
            let (lane, mask) = (own_lane(b), b.binary(Op::ISub, size, 1));
            let (moved, outside) = (b.binary(Op::IAdd, lane, b.arg(inst, 1)), b.unary(Op::Not, mask));
            let (within, cluster) = (b.binary(Op::BitwiseAnd, moved, mask), b.binary(Op::BitwiseAnd, lane, outside));
            let source = b.binary(Op::BitwiseOr, cluster, within);
            b.emit(Op::GroupShuffle, ty, &[value, source])
        }
        Op::GroupQuadAll | Op::GroupQuadAny => [0, 1].into_iter().fold(value, |own, direction| {
            let direction = b.uint(direction);
            let other = b.emit(Op::GroupQuadSwap, ty, &[own, direction]);
            b.binary(if op == Op::GroupQuadAll { Op::LogicalAnd } else { Op::LogicalOr }, own, other)
        }),
        Op::GroupBallotBitExtract => has_bit(b, value, b.arg(inst, 1)),
        Op::GroupInverseBallot => {
            let lane = own_lane(b);
            has_bit(b, value, lane)
        }
        Op::GroupBallotBitCount | Op::GroupBallotFindLsb | Op::GroupBallotFindMsb => {
            let counted = search_ballot(b, op, value, operation);
            b.bitcast(counted, ty)
        }
        _ if !op.is_subgroup_arithmetic() => return None,
        // HLSL combines bits only as unsigned integers.
        Op::GroupAnd | Op::GroupOr | Op::GroupXor if ty.is_bool() => {
            let one = b.splat_bits(ty.with_scalar(Scalar::U32), 1);
            b.args_mut(inst)[0] = b.select(value, one, 0);
            let bits = b.reissue(inst, b.ty(one));
            b.compare(Op::INotEqual, bits, 0)
        }
        Op::GroupAnd | Op::GroupOr | Op::GroupXor if ty.is_signed() => {
            b.args_mut(inst)[0] = b.with_sign(value, false);
            return convert_result(b, inst, ty.with_sign(false).scalar());
        }
        _ => {
            let has_prefix = matches!(op, Op::GroupIAdd | Op::GroupFAdd | Op::GroupIMul | Op::GroupFMul);
            let is_sum = !matches!(op, Op::GroupIMul | Op::GroupFMul | Op::GroupAnd | Op::GroupOr | Op::GroupXor);
            match operation? {
                operation if has_sums && is_sum && operation != GroupOperation::ClusteredReduce => return None,
                operation if !is_complete => combine_by_loop(b, inst, operation),
                GroupOperation::Reduce => return None,
                GroupOperation::ExclusiveScan if has_prefix => return None,
                GroupOperation::InclusiveScan if has_prefix => {
                    let before = b.emit_with(op, ty, &[value], &[GroupOperation::ExclusiveScan as u32]);
                    b.binary(monoid(op, ty).0, before, value)
                }
                operation => combine_by_loop(b, inst, operation),
            }
        }
    })
}

/// What HLSL has, and OpenGL's older extensions do not.
fn from_ballots(b: &mut Builder<'_>, inst: Value, has_shuffles: bool) -> Option<Value> {
    let (op, ty, args) = (b.op(inst), b.ty(inst), Path::from(b.args(inst)));
    let first_lane = |b: &mut Builder<'_>| {
        let yes = b.splat_bits(Type::BOOL, 1);
        let active = b.emit(Op::GroupBallot, BALLOT, &[yes]);
        b.emit(Op::GroupBallotFindLsb, Type::UINT, &[active])
    };
    Some(match op {
        Op::GroupElect => {
            let (lane, first) = (own_lane(b), first_lane(b));
            b.compare(Op::IEqual, lane, first)
        }
        Op::GroupAny => {
            let ballot = b.emit(Op::GroupBallot, BALLOT, &args);
            let words = b.compare(Op::INotEqual, ballot, 0);
            b.emit(Op::Any, ty, &[words])
        }
        Op::GroupAll => {
            let fails = b.not(args[0]);
            let any_fails = b.unary(Op::GroupAny, fails);
            b.not(any_fails)
        }
        Op::GroupAllEqual => {
            let (first, compared) = (b.unary(Op::GroupBroadcastFirst, args[0]), b.ty(args[0]));
            let equal = if compared.is_float() {
                Op::FOrdEqual
            } else if compared.is_int() {
                Op::IEqual
            } else {
                Op::LogicalEqual
            };
            let mut same = b.compare(equal, args[0], first);
            if compared.is_vector() {
                same = b.emit(Op::All, ty, &[same]);
            }
            b.unary(Op::GroupAll, same)
        }
        Op::GroupBroadcastFirst => {
            let first = first_lane(b);
            b.emit(Op::GroupBroadcast, ty, &[args[0], first])
        }
        Op::GroupQuadBroadcast | Op::GroupQuadSwap => {
            let lane = own_lane(b);
            let source = if op == Op::GroupQuadSwap {
                b.binary(Op::BitwiseXor, lane, b.default_bits(args[1]).unwrap_or(0) as i64 + 1)
            } else {
                let quad = b.binary(Op::BitwiseAnd, lane, !3);
                b.binary(Op::IAdd, quad, args[1])
            };
            b.emit(Op::GroupShuffle, ty, &[args[0], source])
        }
        Op::GroupBroadcast | Op::GroupShuffle if ty.is_bool() => {
            let number = b.emit(Op::BoolToNumber, ty.with_scalar(Scalar::U32), &args[..1]);
            let moved = b.emit(op, b.ty(number), &[number, args[1]]);
            b.compare(Op::INotEqual, moved, 0)
        }
        Op::GroupBroadcast | Op::GroupShuffle if ty.bits() == 64 => b.by_lane([args[0]], |b, [lane]| {
            let words = b.bitcast(lane, Type::UINT.with_lanes(2));
            let moved = b.emit(op, b.ty(words), &[words, args[1]]);
            b.bitcast(moved, ty.component())
        }),
        Op::GroupShuffle if !has_shuffles => {
            let (result, size) = (b.spill(args[0]), b.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
            b.repeat(size, |b, other| {
                let (theirs, is_source, so_far) = (
                    b.emit(Op::GroupBroadcast, ty, &[args[0], other]),
                    b.compare(Op::IEqual, other, args[1]),
                    b.load(result),
                );
                let next = b.select(is_source, theirs, so_far);
                b.store(result, next);
            });
            b.load(result)
        }
        _ => return None,
    })
}

fn search_ballot(b: &mut Builder<'_>, op: Op, ballot: Value, operation: Option<GroupOperation>) -> Value {
    let count = match operation {
        Some(GroupOperation::ExclusiveScan) => own_lane(b),
        Some(GroupOperation::InclusiveScan) => {
            let lane = own_lane(b);
            b.binary(Op::IAdd, lane, 1)
        }
        _ => b.builtin_input(BuiltIn::SubgroupSize, Type::UINT),
    };
    let mask = b.lanes_below(count);
    let ballot = b.binary(Op::BitwiseAnd, ballot, mask);
    let (each, combine) = match op {
        Op::GroupBallotBitCount => (Op::BitCount, Op::IAdd),
        Op::GroupBallotFindLsb => (Op::FindILsb, Op::UMin),
        _ => (Op::FindUMsb, Op::SMax),
    };
    let mut words = b.emit(each, BALLOT, &[ballot]);
    if op != Op::GroupBallotBitCount {
        // An empty word gives all ones, which stays so.
        let firsts = [0, 32, 64, 96].map(|first| b.uint(first));
        let firsts = b.vector(&firsts);
        words = b.binary(Op::BitwiseOr, words, firsts);
    }
    let lanes: Path = b.lanes(words).into_iter().collect();
    lanes[1..].iter().fold(lanes[0], |all, &word| b.binary(combine, all, word))
}

/// How two values combine, and the value that changes nothing.
fn monoid(op: Op, ty: Type) -> (Op, Operand) {
    let (mask, highest) = (ty.scalar().mask() as i64, (ty.scalar().mask() >> 1) as i64);
    match op {
        Op::GroupIAdd => (Op::IAdd, Operand::Int(0)),
        Op::GroupIMul => (Op::IMul, Operand::Int(1)),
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

/// Every active lane reads each lane in turn, and keeps what its own scan or cluster includes.
fn combine_by_loop(b: &mut Builder<'_>, inst: Value, operation: GroupOperation) -> Value {
    let (value, ty) = (b.arg(inst, 0), b.ty(inst));
    let (combine, identity) = monoid(b.op(inst), ty);
    let identity = b.operand(ty, identity);
    let (total, yes, lane) = (b.spill(identity), b.splat_bits(Type::BOOL, 1), own_lane(b));
    let (active, size) = (b.emit(Op::GroupBallot, BALLOT, &[yes]), b.builtin_input(BuiltIn::SubgroupSize, Type::UINT));
    b.repeat(size, |b, other| {
        let theirs = b.emit(Op::GroupBroadcast, b.ty(value), &[value, other]);
        let is_included = match operation {
            GroupOperation::Reduce => yes,
            GroupOperation::InclusiveScan => b.compare(Op::ULessThanEqual, other, lane),
            GroupOperation::ExclusiveScan => b.compare(Op::ULessThan, other, lane),
            _ => {
                let distance = b.binary(Op::BitwiseXor, other, lane);
                b.compare(Op::ULessThan, distance, b.arg(inst, 1))
            }
        };
        let is_active = has_bit(b, active, other);
        let (counts, so_far) = (b.binary(Op::LogicalAnd, is_included, is_active), b.load(total));
        let combined = b.binary(combine, so_far, theirs);
        let next = b.select(counts, combined, so_far);
        b.store(total, next);
    });
    b.load(total)
}
