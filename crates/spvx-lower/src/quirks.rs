//! Facts about the targets that both lowering and a dialect act on.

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

/// Whether HLSL gives this pure result through an `out` argument, so that it is no expression there.
pub fn has_out_argument(op: Op) -> bool {
    matches!(op, Op::ByteLength | Op::ArrayLength | Op::ImageQuerySize)
}

/// Whether GLSL ES gives this result less than full precision, unless it is put in a variable first.
#[inline]
pub fn has_low_precision(module: &Module, value: Value, is_es100: bool) -> bool {
    match module.op(value) {
        Op::BitCount | Op::FindILsb | Op::FindUMsb | Op::FindSMsb => true,
        // Made to give an operand full precision.
        Op::CopyObject => true,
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

/// Whether a mode tells the tessellator what to make. Either tessellation stage may have it.
pub fn is_tessellation_mode(mode: spirv::ExecutionMode) -> bool {
    use spirv::ExecutionMode::*;
    matches!(
        mode,
        Triangles
            | Quads
            | Isolines
            | SpacingEqual
            | SpacingFractionalEven
            | SpacingFractionalOdd
            | VertexOrderCw
            | VertexOrderCcw
            | PointMode
    )
}
