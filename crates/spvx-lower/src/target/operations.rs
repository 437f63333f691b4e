//! Facts about operations that both lowering and a printer act on.

use spvx_ir::{Module, Op, Value};

/// Whether a mode says how to round, or what to do with subnormals, infinities and NaN.
pub fn is_float_control(mode: spirv::ExecutionMode) -> bool {
    use spirv::ExecutionMode::*;
    matches!(
        mode,
        DenormPreserve
            | DenormFlushToZero
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | RoundingModeRTZ
            | FPFastMathDefault
    )
}

/// Whether `op` is pure, but HLSL gives its result through an `out` argument, so that it cannot be an expression.
pub fn has_out_argument(op: Op) -> bool {
    matches!(op, Op::ByteLength | Op::ArrayLength | Op::ImageQuerySize)
}

/// Whether GLSL ES gives this result less than full precision, unless it is put in a variable first.
#[inline]
pub fn has_low_precision(module: &Module, value: Value, is_es100: bool) -> bool {
    match module.op(value) {
        Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => true,
        Op::UnpackHalf2x16 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 => true,
        Op::Load => module
            .global(module.root(module.arg(value, 0)))
            .and_then(|global| global.attributes.builtin)
            .is_some_and(|builtin| {
                use spirv::BuiltIn::*;
                matches!(builtin, PointCoord | SampleId | SamplePosition | SubgroupSize | SubgroupLocalInvocationId)
                    || (is_es100 && matches!(builtin, FragCoord | PointSize))
            }),
        _ => false,
    }
}

/// The operations that interpolate an input at a chosen point.
pub const INTERPOLATIONS: [Op; 4] =
    [Op::InterpolateAtVertexAMD, Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset];

/// The accesses that an `ImageSparse` can stand for. Its second literal is an index into this list.
pub const SPARSE_KINDS: [Op; 5] =
    [Op::ImageSampleImplicit, Op::ImageSampleExplicit, Op::ImageGather, Op::ImageFetch, Op::ImageRead];

/// The comparison that holds exactly when `op` does not. Floats have none, because of NaN.
pub fn opposite(op: Op) -> Option<Op> {
    const PAIRS: [(Op, Op); 5] = [
        (Op::IEqual, Op::INotEqual),
        (Op::SLessThan, Op::SGreaterThanEqual),
        (Op::SGreaterThan, Op::SLessThanEqual),
        (Op::ULessThan, Op::UGreaterThanEqual),
        (Op::UGreaterThan, Op::ULessThanEqual),
    ];
    PAIRS.iter().find_map(|&(a, c)| (op == a).then_some(c).or((op == c).then_some(a)))
}
