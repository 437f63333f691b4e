//! Wave and quad intrinsics. Lowering has built the other subgroup operations from these.

use spirv::GroupOperation;
use spvx_ir::{Op, Value};

use crate::Printer;
use crate::calls::intrinsic;
use crate::features::{Feature, require};

pub(crate) fn write(p: &mut Printer<'_>, value: Value) {
    let module = p.module;
    let (op, args) = (module.op(value), module.args(value));
    require(p, Feature::Waves);
    let operation = module.literals(value).first().and_then(|&word| GroupOperation::from_u32(word));
    let is_prefix = operation == Some(GroupOperation::ExclusiveScan);
    let is_partitioned = operation == Some(GroupOperation::PartitionedExclusiveScanEXT);
    let name = match op {
        Op::GroupElect => "WaveIsFirstLane",
        Op::GroupAll => "WaveActiveAllTrue",
        Op::GroupAny => "WaveActiveAnyTrue",
        Op::GroupAllEqual if module.ty(args[0]).is_vector() => return p.template("all(WaveActiveAllEqual($0))", args),
        Op::GroupAllEqual => "WaveActiveAllEqual",
        Op::GroupBroadcastFirst => "WaveReadLaneFirst",
        Op::GroupBroadcast | Op::GroupShuffle => "WaveReadLaneAt",
        Op::GroupBallot => "WaveActiveBallot",
        Op::GroupQuadBroadcast => "QuadReadLaneAt",
        Op::GroupQuadSwap => {
            let direction = module.default_bits(args[1]).unwrap_or(0) as usize;
            return p.call(["QuadReadAcrossX", "QuadReadAcrossY", "QuadReadAcrossDiagonal"][direction], &args[..1]);
        }
        Op::GroupPartition => "WaveMatch",
        Op::GroupIAdd | Op::GroupFAdd if is_partitioned => "WaveMultiPrefixSum",
        Op::GroupIMul | Op::GroupFMul if is_partitioned => "WaveMultiPrefixProduct",
        Op::GroupIAdd | Op::GroupFAdd if is_prefix => "WavePrefixSum",
        Op::GroupIMul | Op::GroupFMul if is_prefix => "WavePrefixProduct",
        Op::GroupIAdd | Op::GroupFAdd => "WaveActiveSum",
        Op::GroupIMul | Op::GroupFMul => "WaveActiveProduct",
        Op::GroupSMin | Op::GroupUMin | Op::GroupFMin => "WaveActiveMin",
        Op::GroupSMax | Op::GroupUMax | Op::GroupFMax => "WaveActiveMax",
        Op::GroupAnd => "WaveActiveBitAnd",
        Op::GroupOr => "WaveActiveBitOr",
        _ => "WaveActiveBitXor",
    };
    intrinsic(p, name, args);
}
