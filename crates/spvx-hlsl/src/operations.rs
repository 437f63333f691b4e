//! The operations that HLSL writes in its own way.

use spvx_emit::{Barrier, Precedence, Symbol, comparison, shared_function};
use spvx_ir::{Op, Scalar, Value};

use crate::calls::intrinsic;
use crate::features::{Feature, require};
use crate::support::{self, Function};
use crate::{Printer, entry, images, payloads, rays, synchronization, types, waves};

fn function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::FMix => "lerp",
        Op::Fract => "frac",
        Op::InverseSqrt => "rsqrt",
        Op::RoundEven => "round",
        Op::Atan2 => "atan2",
        Op::Fma => "mad",
        // Direct3D's `min` and `max` give the other operand if one is NaN, which is what these operations ask for.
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
        Op::InterpolateAtVertexAMD => "GetAttributeAtVertex",
        Op::SetMeshOutputsEXT => "SetMeshOutputCounts",
        _ => return shared_function(op),
    })
}

#[inline]
fn feature(op: Op) -> Option<Feature> {
    Some(match op {
        Op::Bitcast | Op::HalfBits | Op::HalfValue => Feature::BitCasts,
        Op::BitReverse | Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => Feature::TrueIntegers,
        Op::DPdxFine | Op::DPdyFine => Feature::FineDerivatives,
        Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => Feature::PulledInterpolation,
        Op::InterpolateAtVertexAMD => Feature::Barycentrics,
        Op::IsHelperInvocationEXT => Feature::HelperLanes,
        _ => return None,
    })
}

fn takes_doubles(op: Op) -> bool {
    matches!(op, Op::FAbs | Op::FMin | Op::FMax | Op::NMin | Op::NMax | Op::FClamp | Op::Fma | Op::Transpose)
}

pub(crate) fn write(p: &mut Printer<'_>, value: Value, result: Option<Symbol>, outer: Precedence) {
    let module = p.module;
    let (op, ty, args) = (module.op(value), module.ty(value), module.args(value));
    let is_double = args.first().is_some_and(|&first| module.ty(first).scalar() == Scalar::F64);
    feature(op).inspect(|&feature| require(p, feature));
    if op.has(spvx_ir::Effects::DERIVATIVE) && p.program.entry.stage != spvx_ir::Stage::Fragment {
        require(p, Feature::ComputeDerivatives);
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
            require(p, Feature::BufferSizes);
            p.template("#0.GetDimensions(", args);
            p.symbol(result.unwrap_or_default());
            p.put(")");
        }
        // Naming the type refuses it. No other part of the expression would.
        Op::Bitcast if ty.scalar().is_unusual_float() => p.type_name(ty),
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
        // HLSL 2021 replaces `&&`, `||` and `?:` on vectors with functions, which DXC has in every language version.
        Op::LogicalAnd | Op::LogicalOr if p.dialect.is_fxc() => p.logic(value, outer),
        Op::Select if p.dialect.is_fxc() => p.conditional(args, outer),
        Op::LogicalAnd => p.call("and", args),
        Op::LogicalOr => p.call("or", args),
        Op::Select => p.call("select", args),
        Op::FSign | Op::SSign => cast(p, value, |p| intrinsic(p, "sign", args)),
        Op::FindSMsb => cast(p, value, |p| intrinsic(p, "firstbithigh", args)),
        Op::PackDouble2x32 => support::call(p, Function::PackDouble, args),
        Op::UnpackDouble2x32 => support::call(p, Function::UnpackDouble, args),
        Op::InterpolateAtOffset => p.template("EvaluateAttributeSnapped($0, int2($1))", args),
        Op::DemoteToHelperInvocation => p.put("discard"),
        Op::IsHelperInvocationEXT => p.put("IsHelperLane()"),
        Op::ArrayLength => {
            require(p, Feature::BufferSizes);
            p.block_part(args[0], 0);
            p.put(".GetDimensions(");
            p.symbol(result.unwrap_or_default());
            p.put(", spvx_stride)");
            p.dialect.asks_for_strides = true;
        }
        Op::EmitVertex | Op::EmitStreamVertex | Op::EndPrimitive | Op::EndStreamPrimitive => {
            entry::use_stream(p, value)
        }
        Op::EmitMeshTasksEXT => {
            p.template("DispatchMesh($0, $1, $2, ", args);
            payloads::argument(p, Some(args[3]));
            p.put(")");
        }
        Op::TraceRayKHR
        | Op::ExecuteCallableKHR
        | Op::ReportIntersectionKHR
        | Op::IgnoreIntersectionKHR
        | Op::TerminateRayKHR => rays::write(p, value),
        Op::ImageSparse => images::sparse(p, value, result.unwrap_or_default()),
        Op::ImageSparseTexelsResident => p.template("bool($0)", args),
        Op::Barrier => synchronization::barrier(p, Barrier::of(module, value)),
        _ if op.is_atomic() => synchronization::atomic(p, value, result),
        _ if op.is_subgroup() => waves::write(p, value),
        _ if op.is_ray_query() => rays::query(p, value),
        _ if op.is_image_access() || op.is_image_query() => images::write(p, value, result),
        _ => p.refuse_instruction(),
    }
}

/// Writes `inner` with a cast to the type of `value`, for an intrinsic whose result has another type.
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
