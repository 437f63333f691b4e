//! The execution modes that say how to round, and what becomes of subnormals, signed zeros, infinities and NaN.
//!
//! Afterwards the entry point has only those of them that the back end has to ask for.

use spirv::ExecutionMode::*;
use spirv::FPFastMathMode as Freedoms;
use spvx_ir::{Definitions, Effects, Flags, Mode, Op, Result, Scalar, Traits, Value};

use crate::Abilities;
use crate::builder::Builder;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.entry.modes.iter().any(|mode| crate::is_float_control(mode.mode)) {
        return Ok(());
    }
    for mode in std::mem::take(&mut b.entry.modes) {
        b.origin = mode.offset;
        let needed = match mode.mode {
            FPFastMathDefault => restate_fast_math(b, &mode).filter(|restated| has_to_be_asked_for(b, restated)),
            other if crate::is_float_control(other) => Some(mode).filter(|mode| has_to_be_asked_for(b, mode)),
            _ => Some(mode),
        };
        b.entry.modes.extend(needed);
    }
    Ok(())
}

/// No source can state this mode. What it forbids is `precise`, or `SignedZeroInfNanPreserve`, which is returned.
fn restate_fast_math(b: &mut Builder<'_>, mode: &Mode) -> Option<Mode> {
    let definitions = Definitions::new(&b.binary);
    let word = |operand: usize, index| definitions.get(*mode.literals.get(operand)?)?.word(index).ok();
    let (width, freedoms) = (word(0, 1)?, Freedoms::from_bits_retain(word(1, 2).unwrap_or(0)));
    if !freedoms.contains(Freedoms::ALLOW_CONTRACT | Freedoms::ALLOW_REASSOC) {
        mark_precise(b, width);
    }
    let preserves = !freedoms.contains(Freedoms::NOT_NAN | Freedoms::NOT_INF | Freedoms::NSZ);
    preserves.then(|| Mode { mode: SignedZeroInfNanPreserve, literals: [width][..].into(), offset: mode.offset })
}

fn has_to_be_asked_for(b: &mut Builder<'_>, mode: &Mode) -> bool {
    let width = mode.literals.first().copied().unwrap_or(32);
    let is_widened = width == 16 && b.profile.widened.contains(Traits::FLOAT16);
    if b.can(Abilities::SPIRV_INTRINSICS) && !is_widened {
        return true;
    }
    if !b.instructions().any(|inst| computes_in(b, inst, width)) {
        return false;
    }
    // Direct3D 10 and later specify their arithmetic. OpenGL and Direct3D 9 promise none of this.
    match (mode.mode, width) {
        _ if !b.is_direct3d() || b.is_direct3d9() => {}
        (DenormFlushToZero, 32) | (DenormPreserve, 16 | 64) | (RoundingModeRTE, 64) => return false,
        (RoundingModeRTE, 16) if !is_widened => return false,
        (DenormPreserve, 32) if b.can(Abilities::SUBNORMAL_FLAG) => return true,
        (SignedZeroInfNanPreserve, _) if b.can(Abilities::NEGATIVE_ZEROS) || !has_negative_zero(b, width) => {
            mark_precise(b, width);
            return true;
        }
        _ => {}
    }
    b.approximate(
        "float-controls",
        format!("the target cannot promise {:?} for {width}-bit floats", mode.mode),
        "use vulkan, or remove the mode with `--clear-mode` if the shader does not depend on it",
    );
    false
}

/// Whether `inst` does more with a float of that width than to move it.
fn computes_in(b: &Builder<'_>, inst: Value, width: u32) -> bool {
    use Op::*;
    let op = b.op(inst);
    let only_moves = matches!(op, CompositeConstruct | CompositeExtract | CompositeInsert | VectorShuffle | Swizzle)
        || matches!(op, VectorExtractDynamic | VectorInsertDynamic | Splat | Bitcast | Transpose | BoolToNumber);
    let computes = (op.is_arithmetic() && !only_moves)
        || op.is_float_arithmetic()
        || op.is_subgroup_arithmetic()
        || (op.has(Effects::DERIVATIVE) && !op.is_about_images())
        || matches!(op, AtomicFAdd | AtomicFMin | AtomicFMax | CooperativeMatrixMulAddKHR);
    let has_width = |&value: &Value| {
        let ty = b.types.cooperative(b.ty(value)).unwrap_or(b.ty(value));
        ty.is_numeric() && ty.scalar().is_float() && ty.bits() == width
    };
    computes && b.args(inst).iter().chain([&inst]).any(has_width)
}

fn mark_precise(b: &mut Builder<'_>, width: u32) {
    let is_marked = |&inst: &Value| b.op(inst).is_float_arithmetic() && b.ty(inst).bits() == width;
    for inst in b.instructions().filter(is_marked).collect::<Vec<_>>() {
        b[inst].flags |= Flags::PRECISE;
    }
}

fn has_negative_zero(b: &Builder<'_>, width: u32) -> bool {
    let scalar = [Scalar::F16, Scalar::F32, Scalar::F64].into_iter().find(|scalar| scalar.bits() == width);
    b.values().any(|value| Some(b.ty(value).scalar()) == scalar && b.bits(value) == Some(1 << (width - 1)))
}
