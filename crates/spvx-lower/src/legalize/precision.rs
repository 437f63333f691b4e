//! Keeps full-precision operations from being narrowed in GLSL ES, where an operation takes its precision from its
//! operands.
//!
//! A value that is decorated `RelaxedPrecision` is declared `mediump`. If a full-precision operation has only `mediump`
//! operands and constants, one operand is first copied into a `highp` variable. That copy is an `Op::Pin`.
//!
//! ```text
//! before:  mediump float a;  highp float b = a * a;
//! after:   mediump float a;  highp float wide = a;  highp float b = wide * a;
//! ```

use spvx_ir::{Effects, Flags, Op, OrFault, Qualifiers, Result, Scalar, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Precision, Workarounds};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let is_relaxed = |decoration: &spvx_ir::Decoration| decoration.kind == spirv::Decoration::RelaxedPrecision;
    let has_medium_default =
        [c.target.options.float_precision, c.target.options.int_precision].contains(&Precision::Medium);
    if c.can(Capabilities::FULL_PRECISION) || !(has_medium_default || c.decorations.iter().any(is_relaxed)) {
        return Ok(());
    }
    // Whether each value may be `mediump`, however it is scheduled.
    let mut medium = vec![false; c.value_count()];
    c.rewrite_all(|c, inst| {
        let op = c.op(inst);
        let is_medium =
            |value: Value| medium.get(value.as_u32() as usize) == Some(&true) || c.has(value, Flags::RELAXED_PRECISION);
        let inherits = match op {
            Op::Load => is_relaxed_place(c, c.arg(inst, 0)),
            Op::CompositeExtract => {
                is_medium(c.arg(inst, 0))
                    || has_relaxed_member(c, c.ty(c.arg(inst, 0)), c.literals(inst).iter().copied())
            }

            _ if op.is_image_access() => is_medium(c.arg(inst, 0)),
            _ if op == Op::Call
                || op.has(Effects::CONTROL | Effects::READ | Effects::WRITE)
                || !(c.ty(inst).is_numeric()) =>
            {
                false
            }
            _ => {
                let mut operands =
                    c.args(inst).iter().enumerate().filter(|&(position, &arg)| gives_precision(c, op, position, arg));
                let (first, all_medium) = (operands.clone().next(), operands.all(|(_, &arg)| is_medium(arg)));
                match first {
                    Some((position, &arg))
                        if all_medium && !c.has(inst, Flags::RELAXED_PRECISION) && !is_exact(c, inst) =>
                    {
                        c.args_mut(inst)[position] = c.unary(Op::Pin, arg);
                        false
                    }

                    None if is_shift(op)
                        && c.avoids(Workarounds::MESA_SHIFT_PRECISION)
                        && !c.has(inst, Flags::RELAXED_PRECISION) =>
                    {
                        c.args_mut(inst)[0] = c.unary(Op::Pin, c.arg(inst, 0));
                        false
                    }
                    // The result is `mediump` if all the deciding operands are. With no deciding operand, it may take
                    // that precision from its user.
                    _ => all_medium,
                }
            }
        };
        medium[inst.as_u32() as usize] = inherits;
        Ok(Step::Keep)
    })
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightArithmetic | Op::ShiftRightLogical)
}

fn gives_precision(c: &Cursor<'_>, op: Op, position: usize, operand: Value) -> bool {
    // The count of a shift and the range of a bit field have no say.
    let deciding = match op {
        Op::VectorExtractDynamic | Op::BitFieldSExtract | Op::BitFieldUExtract => 1,
        _ if is_shift(op) => 1,
        Op::BitFieldInsert => 2,
        _ => usize::MAX,
    };
    position < deciding && c.ty(operand).bits() != 0 && !c.op(operand).is_constant()
}

/// Whether `inst` gives the same result at any precision, since it only moves or compares values that `mediump` holds
/// exactly.
fn is_exact(c: &Cursor<'_>, inst: Value) -> bool {
    let only_moves = c.ty(inst).is_bool()
        || matches!(
            c.op(inst),
            Op::Swizzle | Op::Splat | Op::CompositeConstruct | Op::Select | Op::VectorExtractDynamic
        );
    let fits = |scalar: Scalar, bits: u64| match scalar {
        Scalar::F32 => {
            bits & 0x1FFF == 0 && (bits == 0 || (2f64.powi(-14)..=16384.0).contains(&scalar.float_value(bits).abs()))
        }
        _ => scalar.sign_extend(bits).unsigned_abs() <= 1024 && (scalar.is_signed() || bits <= 1024),
    };
    let survives = |&arg: &Value| {
        (0..c.ty(arg).lanes()).all(|lane| c.lane_bits(arg, lane).is_none_or(|bits| fits(c.ty(arg).scalar(), bits)))
    };
    only_moves && c.args(inst).iter().all(survives)
}

fn is_relaxed_place(c: &Cursor<'_>, pointer: Value) -> bool {
    let place = c.place(pointer);
    let path = place.path.iter().map(|&index| c.index(index).unwrap_or(0));
    c.has(place.root, Flags::RELAXED_PRECISION) || has_relaxed_member(c, c.pointee(place.root), path)
}

fn has_relaxed_member(c: &Cursor<'_>, mut ty: Type, mut path: impl Iterator<Item = u32>) -> bool {
    path.any(|index| {
        let member = c.types.members(ty).get(index as usize);
        ty = c.types.part(ty, index).or_fault(c);
        member.is_some_and(|member| member.attributes.has(Qualifiers::RELAXED_PRECISION))
    })
}
