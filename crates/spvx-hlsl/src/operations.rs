//! The operations that HLSL writes in its own way.

use spirv::{GroupOperation, Scope};
use spvx_emit::{Barrier, Precedence, Symbol, comparison, shared_function};
use spvx_ir::{Op, Scalar, Stage, Type, Value};

use crate::features::{Feature, require};
use crate::support::{self, Function};
use crate::{Printer, images, types};

fn function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::FMix => "lerp",
        Op::Fract => "frac",
        Op::InverseSqrt => "rsqrt",
        Op::RoundEven => "round",
        Op::Atan2 => "atan2",
        Op::Fma => "mad",
        // These prefer the number, as they do in Direct3D.
        Op::NMin => "min",
        Op::NMax => "max",
        Op::BitReverse => "reversebits",
        Op::BitCount => "countbits",
        Op::FindILsb => "firstbitlow",
        Op::FindUMsb => "firstbithigh",
        Op::HalfBits => "f32tof16",
        Op::HalfValue => "f16tof32",
        Op::DPdx => "ddx",
        Op::DPdy => "ddy",
        Op::DPdxFine => "ddx_fine",
        Op::DPdyFine => "ddy_fine",
        Op::DPdxCoarse => "ddx_coarse",
        Op::DPdyCoarse => "ddy_coarse",
        Op::InterpolateAtCentroid => "EvaluateAttributeCentroid",
        Op::InterpolateAtSample => "EvaluateAttributeAtSample",
        _ => return shared_function(op),
    })
}

fn takes_doubles(op: Op) -> bool {
    matches!(op, Op::FAbs | Op::FMin | Op::FMax | Op::NMin | Op::NMax | Op::FClamp | Op::Fma | Op::Transpose)
}

pub(crate) fn write(p: &mut Printer<'_>, value: Value, result: Option<Symbol>, outer: Precedence) {
    let module = p.module;
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    let is_double = args.first().is_some_and(|&first| module.ty(first).scalar() == Scalar::F64);
    // Both compilers see through a plain copy of an input, but not through an array of copies.
    let interpolates = matches!(op, Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset);
    if interpolates && module.op(args[0]) != Op::Global {
        p.refuse("HLSL can interpolate a part of an input only in the entry function", None);
    }
    if let Some(name) = function(op) {
        if is_double && !takes_doubles(op) {
            p.refuse("HLSL would compute this in single precision", None);
        }
        if op == Op::BitReverse && ty.is_signed() {
            return cast(p, value, |p| intrinsic(p, name, args));
        }
        return intrinsic(p, if is_double && op == Op::Fma { "fma" } else { name }, args);
    }
    match op {
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => p.template("mul($1, $0)", args),
        Op::Load => words(p, args[0], ".Load", None),
        Op::Store => words(p, args[0], ".Store", Some(args[1])),
        Op::ByteLength => {
            p.template("#0.GetDimensions(", args);
            p.symbol(result.unwrap_or_default());
            p.put(")");
        }
        Op::Bitcast => {
            let name = match ty.scalar() {
                Scalar::F32 => "asfloat(",
                Scalar::I32 => "asint(",
                Scalar::U32 => "asuint(",
                Scalar::F16 => "asfloat16(",
                Scalar::I16 => "asint16(",
                _ => "asuint16(",
            };
            p.put(name);
            p.expression(args[0], Precedence::Any);
            p.put(")");
        }
        _ if let Some(operator) = comparison(op) => p.infix(value, operator, Precedence::Comparison, outer),
        Op::LogicalNot => p.prefix("!", args[0], outer),
        // HLSL 2021 has functions in place of these operators on vectors, and DXC has them in every version.
        Op::LogicalAnd | Op::LogicalOr if p.dialect.is_fxc() => p.logic(value, outer),
        Op::Select if p.dialect.is_fxc() => p.conditional(args, outer),
        Op::LogicalAnd => p.call("and", args),
        Op::LogicalOr => p.call("or", args),
        Op::Select => p.call("select", args),
        Op::FSign | Op::SSign => cast(p, value, |p| intrinsic(p, "sign", args)),
        Op::FindSMsb => cast(p, value, |p| intrinsic(p, "firstbithigh", args)),
        Op::PackDouble2x32 => support::call(p, Function::PackDouble, args),
        Op::UnpackDouble2x32 => support::call(p, Function::UnpackDouble, args),
        Op::InterpolateAtOffset => {
            p.template("EvaluateAttributeSnapped($0, clamp(int2(floor(#1 * 16.0f)), -8, 7))", args)
        }
        Op::DemoteToHelperInvocation => p.put("discard"),
        Op::IsHelperInvocationEXT => {
            require(p, Feature::HelperLanes);
            p.put("IsHelperLane()");
        }
        Op::Barrier => barrier(p, Barrier::of(module, value)),
        _ if op.is_atomic() => atomic(p, value, result),
        _ if op.is_subgroup() => wave(p, value),
        _ if op.is_image_access() || op.is_image_query() => images::write(p, value, result),
        _ => p.refuse("spvx cannot write this instruction in HLSL yet", None),
    }
}

/// With nothing but literals to go by, DXC would pick a 64-bit overload.
fn intrinsic(p: &mut Printer<'_>, name: &str, args: &[Value]) {
    if !args.iter().any(|&arg| p.module.ty(arg) == Type::INT)
        || !args.iter().all(|&arg| p.module.op(arg).is_constant() || p.module.ty(arg) != Type::INT)
    {
        return p.call(name, args);
    }
    p.put(name);
    p.put("(");
    p.list(args, |p, &arg| p.typed(arg, Precedence::Any));
    p.put(")");
}

/// For an intrinsic whose result has another type than its operand.
fn cast(p: &mut Printer<'_>, value: Value, inner: impl FnOnce(&mut Printer<'_>)) {
    types::numeric(p, p.module.ty(value));
    p.put("(");
    inner(p);
    p.put(")");
}

fn words(p: &mut Printer<'_>, pointer: Value, method: &str, stored: Option<Value>) {
    let args = p.module.args(pointer);
    p.expression(args[0], Precedence::Postfix);
    p.put(method);
    let ty = p.module.pointee(pointer);
    if ty.bits() == 64 {
        p.put("<");
        types::numeric(p, ty);
        p.put(">");
    }
    p.put(["(", "2(", "3(", "4("][ty.lanes() as usize - 1]);
    p.index(args[1]);
    stored.inspect(|&stored| p.template(", $0", &[stored]));
    p.put(")");
}

fn atomic(p: &mut Printer<'_>, value: Value, result: Option<Symbol>) {
    let module = p.module;
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    let (kind, place) = (module.op(args[0]), module.args(args[0]));
    if ty.bits() == 64 {
        require(p, Feature::Atomics64);
    }
    if ty.is_float() || ty.bits() < 32 {
        p.refuse("spvx cannot write atomics of this type in HLSL yet", None);
    }
    if kind == Op::Words {
        p.template("#0.", place);
    }
    p.put(match op {
        Op::AtomicExchange => "InterlockedExchange",
        Op::AtomicCompareExchange => "InterlockedCompareExchange",
        Op::AtomicSMin | Op::AtomicUMin => "InterlockedMin",
        Op::AtomicSMax | Op::AtomicUMax => "InterlockedMax",
        Op::AtomicAnd => "InterlockedAnd",
        Op::AtomicOr => "InterlockedOr",
        Op::AtomicXor => "InterlockedXor",
        _ => "InterlockedAdd",
    });
    match kind {
        Op::Words => {
            p.put(if ty.bits() == 64 { "64(" } else { "(" });
            p.index(place[1]);
        }
        Op::ImageTexelPointer => {
            if module
                .types
                .image(module.pointee(place[0]))
                .is_some_and(|image| image.multisampled || image.channels() != 1)
            {
                p.refuse("HLSL has atomics only on images of one channel and one sample", None);
            }
            p.template("(#0[$1]", place);
        }
        _ => p.template("($0", args),
    }
    for &operand in &args[1..] {
        p.put(", ");
        p.typed(operand, Precedence::Any);
    }
    if let Some(result) = result {
        p.put(", ");
        p.symbol(result);
    }
    p.put(")");
}

/// Rounds up where HLSL has nothing as narrow.
fn barrier(p: &mut Printer<'_>, barrier: Barrier) {
    let is_compute = p.program.entry.stage == Stage::Compute;
    p.put(match (barrier.workgroup_memory && is_compute, barrier.buffers || barrier.images || !is_compute) {
        (true, true) => "AllMemoryBarrier",
        (false, true) => "DeviceMemoryBarrier",
        (_, false) => "GroupMemoryBarrier",
    });
    // The lanes of a wave run together, so they have nothing to wait for.
    let waits = barrier.waits.is_some_and(|scope| scope != Scope::Subgroup);
    if waits && !is_compute {
        p.refuse("only a compute shader can wait for its workgroup", None);
    }
    p.put(if waits { "WithGroupSync()" } else { "()" });
}

fn wave(p: &mut Printer<'_>, value: Value) {
    let module = p.module;
    let (op, args) = (module.op(value), module.args(value));
    require(p, Feature::Waves);
    let is_prefix = module.literals(value).first() == Some(&(GroupOperation::ExclusiveScan as u32));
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
