//! Subgroup operations, through `GL_KHR_shader_subgroup`, or the few that the older extensions have.

use spirv::GroupOperation;
use spvx_ir::{Op, Scalar, Value};

use crate::Printer;
use crate::features::Feature;
use crate::target::require;

pub(crate) fn write(p: &mut Printer<'_>, value: Value) {
    use Feature::*;
    let module = p.module;
    let (op, mut args) = (module.op(value), module.args(value));
    let operation = module.literals(value).first().and_then(|&word| GroupOperation::from_u32(word));
    if let spvx_lower::target::Subgroups::Ballots { shuffles, .. } = p.dialect.subgroups {
        return by_older_extension(p, op, args, operation, shuffles);
    }
    let (name, mut feature) = match op {
        Op::GroupQuadAll => ("QuadAll", QuadControl),
        Op::GroupQuadAny => ("QuadAny", QuadControl),
        Op::GroupRotate => (if args.len() == 3 { "ClusteredRotate" } else { "Rotate" }, SubgroupRotate),
        Op::GroupPartition => ("Partition", SubgroupPartitions),
        Op::GroupElect => ("Elect", Subgroups),
        Op::GroupAll => ("All", SubgroupVote),
        Op::GroupAny => ("Any", SubgroupVote),
        Op::GroupAllEqual => ("AllEqual", SubgroupVote),
        Op::GroupBroadcast if module.bits(args[1]).is_some() => ("Broadcast", SubgroupBallot),
        Op::GroupBroadcastFirst => ("BroadcastFirst", SubgroupBallot),
        Op::GroupBallot => ("Ballot", SubgroupBallot),
        Op::GroupInverseBallot => ("InverseBallot", SubgroupBallot),
        Op::GroupBallotBitExtract => ("BallotBitExtract", SubgroupBallot),
        Op::GroupBallotBitCount => ("BitCount", SubgroupBallot),
        Op::GroupBallotFindLsb => ("BallotFindLSB", SubgroupBallot),
        Op::GroupBallotFindMsb => ("BallotFindMSB", SubgroupBallot),
        Op::GroupBroadcast | Op::GroupShuffle => ("Shuffle", SubgroupShuffle),
        Op::GroupShuffleXor => ("ShuffleXor", SubgroupShuffle),
        Op::GroupShuffleUp => ("ShuffleUp", SubgroupShuffleRelative),
        Op::GroupShuffleDown => ("ShuffleDown", SubgroupShuffleRelative),
        Op::GroupQuadBroadcast => ("QuadBroadcast", SubgroupQuad),
        Op::GroupQuadSwap => {
            let direction = module.default_bits(args[1]).unwrap_or(0) as usize;
            args = &args[..1];
            (["QuadSwapHorizontal", "QuadSwapVertical", "QuadSwapDiagonal"][direction], SubgroupQuad)
        }
        Op::GroupIAdd | Op::GroupFAdd => ("Add", SubgroupArithmetic),
        Op::GroupIMul | Op::GroupFMul => ("Mul", SubgroupArithmetic),
        Op::GroupSMin | Op::GroupUMin | Op::GroupFMin => ("Min", SubgroupArithmetic),
        Op::GroupSMax | Op::GroupUMax | Op::GroupFMax => ("Max", SubgroupArithmetic),
        Op::GroupAnd => ("And", SubgroupArithmetic),
        Op::GroupOr => ("Or", SubgroupArithmetic),
        _ => ("Xor", SubgroupArithmetic),
    };
    p.put(if op == Op::GroupBallotBitCount { "subgroupBallot" } else { "subgroup" });
    match operation {
        Some(GroupOperation::InclusiveScan) => p.put("Inclusive"),
        Some(GroupOperation::ExclusiveScan) => p.put("Exclusive"),
        Some(GroupOperation::ClusteredReduce) => {
            feature = SubgroupClustered;
            p.put("Clustered");
        }
        Some(partitioned) if partitioned > GroupOperation::ClusteredReduce => {
            feature = SubgroupPartitions;
            p.put(match partitioned {
                GroupOperation::PartitionedInclusiveScanEXT => "PartitionedInclusive",
                GroupOperation::PartitionedExclusiveScanEXT => "PartitionedExclusive",
                _ => "Partitioned",
            });
        }
        _ => {}
    }
    if feature == QuadControl {
        require(p, SubgroupVote);
    }
    require(p, feature);
    match args.first().map(|&first| module.ty(first).scalar()) {
        Some(Scalar::I8 | Scalar::U8) => require(p, SubgroupInt8),
        Some(Scalar::I16 | Scalar::U16) => require(p, SubgroupInt16),
        Some(Scalar::I64 | Scalar::U64) => require(p, SubgroupInt64),
        Some(Scalar::F16) => require(p, SubgroupFloat16),
        _ => {}
    }
    p.put(name);
    p.call(if feature == SubgroupPartitions { "NV" } else { "" }, args);
}

/// Writes a subgroup operation with the ARB, NV or AMD functions. Lowering has built the other operations from these.
fn by_older_extension(p: &mut Printer<'_>, op: Op, args: &[Value], operation: Option<GroupOperation>, is_nv: bool) {
    let (text, features): (_, &[Feature]) = match op {
        Op::GroupBallot if is_nv => ("uvec4(ballotThreadNV($0), 0u, 0u, 0u)", &[Feature::NvBallot]),
        Op::GroupBallot => ("uvec4(unpackUint2x32(ballotARB($0)), 0u, 0u)", &[Feature::ArbBallot, Feature::Int64]),
        _ if is_nv => ("shuffleNV($0, $1, gl_WarpSizeNV)", &[Feature::NvBallot, Feature::NvShuffle]),
        Op::GroupBroadcast => ("readInvocationARB($0, $1)", &[Feature::ArbBallot]),
        _ => {
            p.put(match op {
                Op::GroupIAdd | Op::GroupFAdd => "add",
                Op::GroupSMin | Op::GroupUMin | Op::GroupFMin => "min",
                _ => "max",
            });
            let text = match operation {
                Some(GroupOperation::InclusiveScan) => "InvocationsInclusiveScanNonUniformAMD($0)",
                Some(GroupOperation::ExclusiveScan) => "InvocationsExclusiveScanNonUniformAMD($0)",
                _ => "InvocationsNonUniformAMD($0)",
            };
            (text, &[Feature::AmdBallot])
        }
    };
    features.iter().for_each(|&feature| require(p, feature));
    p.template(text, args);
}
