//! Keeps full-precision operations from being narrowed in GLSL ES, where an operation takes its precision from its
//! operands.
//!
//! What is decorated `RelaxedPrecision` is declared `mediump`. If an operation that is not has only such operands and
//! constants, one operand is copied into a `highp` variable first. That copy is a `CopyObject`.

use spvx_ir::{Effects, Flags, Op, Qualifiers, Result, Scalar, Type, Value};

use crate::builder::{Builder, Step};
use crate::{Abilities, Precision};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let is_relaxed = |decoration: &spvx_ir::Decoration| decoration.kind == spirv::Decoration::RelaxedPrecision;
    let has_medium_default = [b.options.float_precision, b.options.int_precision].contains(&Precision::Medium);
    if b.can(Abilities::FULL_PRECISION) || !(has_medium_default || b.decorations.iter().any(is_relaxed)) {
        return Ok(());
    }
    // Whether each value may be `mediump`, however it is scheduled.
    let mut medium = vec![false; b.value_count()];
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        let is_medium =
            |value: Value| medium.get(value.as_u32() as usize) == Some(&true) || b.has(value, Flags::RELAXED_PRECISION);
        let inherits = match op {
            Op::Load => is_relaxed_place(b, b.arg(inst, 0)),
            Op::CompositeExtract => {
                is_medium(b.arg(inst, 0))
                    || has_relaxed_member(b, b.ty(b.arg(inst, 0)), b.literals(inst).iter().copied())
            }

            _ if op.is_image_access() => is_medium(b.arg(inst, 0)),
            _ if op == Op::Call
                || op.has(Effects::CONTROL | Effects::READ | Effects::WRITE)
                || !(b.ty(inst).is_numeric()) =>
            {
                false
            }
            _ => {
                let mut operands =
                    b.args(inst).iter().enumerate().filter(|&(position, &arg)| gives_precision(b, op, position, arg));
                let (first, all_medium) = (operands.clone().next(), operands.all(|(_, &arg)| is_medium(arg)));
                match first {
                    Some((position, &arg))
                        if all_medium && !b.has(inst, Flags::RELAXED_PRECISION) && !is_exact(b, inst) =>
                    {
                        b.args_mut(inst)[position] = b.unary(Op::CopyObject, arg);
                        false
                    }
                    // Mesa gives a constant that is shifted the precision of the count.
                    None if is_shift(op) && !b.has(inst, Flags::RELAXED_PRECISION) => {
                        b.args_mut(inst)[0] = b.unary(Op::CopyObject, b.arg(inst, 0));
                        false
                    }
                    // With no such operand it has no precision of its own, and takes that of whatever it meets.
                    _ => all_medium,
                }
            }
        };
        medium[inst.as_u32() as usize] = inherits;
        Ok(Step::Keep)
    })
}

/// Whether a colour output needs a private copy. ES takes only constant indices into one, and its first version
/// declares it `mediump`, which would narrow whatever is read back.
pub(crate) fn needs_copy(b: &Builder<'_>, colour: Value) -> bool {
    let is_narrowed = !b.can(Abilities::TRUE_INTEGERS) && !b.has(colour, Flags::RELAXED_PRECISION);
    let is_hindered = |&inst: &Value| match (b.op(inst), b.args(inst)) {
        (Op::AccessChain, [_, path @ ..]) => {
            b.root(inst) == colour && path.iter().any(|&index| b.bits(index).is_none())
        }
        (Op::Store | Op::StoreLanes, _) => false,
        (_, args) => is_narrowed && args.iter().any(|&arg| b.is_pointer(arg) && b.root(arg) == colour),
    };
    !b.can(Abilities::FULL_PRECISION)
        && b.functions.iter().flat_map(|&function| &b.module.functions[function].body).any(is_hindered)
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightArithmetic | Op::ShiftRightLogical)
}

fn gives_precision(b: &Builder<'_>, op: Op, position: usize, operand: Value) -> bool {
    // The count of a shift and the range of a bit field have no say.
    let deciding = match op {
        Op::VectorExtractDynamic | Op::BitFieldSExtract | Op::BitFieldUExtract => 1,
        _ if is_shift(op) => 1,
        Op::BitFieldInsert => 2,
        _ => usize::MAX,
    };
    position < deciding && b.ty(operand).bits() != 0 && !b.op(operand).is_constant()
}

/// Whether it gives the same at any precision, since it only moves or compares what `mediump` holds.
fn is_exact(b: &Builder<'_>, inst: Value) -> bool {
    let only_moves = b.ty(inst).is_bool()
        || matches!(
            b.op(inst),
            Op::Swizzle | Op::Splat | Op::CompositeConstruct | Op::Select | Op::VectorExtractDynamic
        );
    let fits = |scalar: Scalar, bits: u64| match scalar {
        Scalar::F32 => {
            bits & 0x1FFF == 0 && (bits == 0 || (2f64.powi(-14)..=16384.0).contains(&scalar.float_value(bits).abs()))
        }
        _ => scalar.sign_extend(bits).unsigned_abs() <= 1024 && (scalar.is_signed() || bits <= 1024),
    };
    let survives = |&arg: &Value| {
        (0..b.ty(arg).lanes()).all(|lane| b.lane_bits(arg, lane).is_none_or(|bits| fits(b.ty(arg).scalar(), bits)))
    };
    only_moves && b.args(inst).iter().all(survives)
}

fn is_relaxed_place(b: &Builder<'_>, pointer: Value) -> bool {
    let place = b.place(pointer);
    let path = place.path.iter().map(|&index| b.index(index).unwrap_or(0));
    b.has(place.root, Flags::RELAXED_PRECISION) || has_relaxed_member(b, b.pointee(place.root), path)
}

fn has_relaxed_member(b: &Builder<'_>, mut ty: Type, mut path: impl Iterator<Item = u32>) -> bool {
    path.any(|index| {
        let member = b.types.members(ty).get(index as usize);
        ty = b.types.part(ty, index).unwrap_or(Type::VOID);
        member.is_some_and(|member| member.attributes.has(Qualifiers::RELAXED_PRECISION))
    })
}
