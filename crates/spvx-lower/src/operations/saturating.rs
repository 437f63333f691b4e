//! Vendors' arithmetic, which every target can build: sums that saturate, averages, and extrema of three.

use spvx_ir::{Op, Value};

use super::operands;
use crate::builder::Builder;

/// The signs of the operands match the operation's already, but for the extrema.
pub(super) fn lower(b: &mut Builder<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (b.op(inst), b.ty(inst));
    let (top, mask) = (i64::from(ty.bits()) - 1, ty.scalar().mask());
    let (min, max, shift_right) = match op {
        Op::FMin3AMD | Op::FMax3AMD | Op::FMid3AMD => (Op::FMin, Op::FMax, Op::Undef),
        Op::UMin3AMD | Op::UMax3AMD | Op::UMid3AMD => (Op::UMin, Op::UMax, Op::Undef),
        _ if op.sign() == spvx_ir::Sign::Unsigned => (Op::UMin, Op::UMax, Op::ShiftRightLogical),
        _ => (Op::SMin, Op::SMax, Op::ShiftRightArithmetic),
    };
    Some(match op {
        Op::FMin3AMD | Op::SMin3AMD | Op::UMin3AMD | Op::FMax3AMD | Op::SMax3AMD | Op::UMax3AMD => {
            let ([x, y, z], pick) =
                (of_type(b, inst), if matches!(op, Op::FMin3AMD | Op::SMin3AMD | Op::UMin3AMD) { min } else { max });
            let pair = b.binary(pick, x, y);
            b.binary(pick, pair, z)
        }
        Op::FMid3AMD | Op::SMid3AMD | Op::UMid3AMD => {
            let [x, y, z] = of_type(b, inst);
            let (low, high) = (b.binary(min, x, y), b.binary(max, x, y));
            let capped = b.binary(min, high, z);
            b.binary(max, low, capped)
        }
        Op::UCountLeadingZerosINTEL => {
            let (top, highest) = (b.operand(ty, top), b.unary(Op::FindUMsb, b.arg(inst, 0)));
            b.binary(Op::ISub, top, highest)
        }
        Op::UCountTrailingZerosINTEL => {
            let lowest = b.unary(Op::FindILsb, b.arg(inst, 0));
            b.binary(Op::UMin, lowest, top + 1)
        }
        Op::AbsISubINTEL | Op::AbsUSubINTEL => {
            let [x, y] = operands(b, inst);
            let (high, low) = (b.binary(max, x, y), b.binary(min, x, y));
            b.binary(Op::ISub, high, low)
        }
        Op::UAddSatINTEL => {
            let ([x, y], room) = (operands(b, inst), b.unary(Op::Not, b.arg(inst, 0)));
            let step = b.binary(Op::UMin, y, room);
            b.binary(Op::IAdd, x, step)
        }
        Op::USubSatINTEL => {
            let [x, y] = operands(b, inst);
            let step = b.binary(Op::UMin, x, y);
            b.binary(Op::ISub, x, step)
        }
        Op::IAddSatINTEL | Op::ISubSatINTEL => {
            let ([x, y], adds) = (operands(b, inst), op == Op::IAddSatINTEL);
            let wrapped = b.binary(if adds { Op::IAdd } else { Op::ISub }, x, y);
            // It overflows where the result's sign differs from the first operand's, and the second made it grow.
            let (changed, other) =
                (b.binary(Op::BitwiseXor, x, wrapped), b.binary(Op::BitwiseXor, y, if adds { wrapped } else { x }));
            let (both, sign) = (b.binary(Op::BitwiseAnd, changed, other), b.binary(shift_right, x, top));
            let (overflows, limit) =
                (b.compare(Op::SLessThan, both, 0), b.binary(Op::BitwiseXor, sign, (mask >> 1) as i64));
            b.select(overflows, limit, wrapped)
        }
        Op::IAverageINTEL | Op::UAverageINTEL | Op::IAverageRoundedINTEL | Op::UAverageRoundedINTEL => {
            let ([x, y], rounds_up) =
                (operands(b, inst), matches!(op, Op::IAverageRoundedINTEL | Op::UAverageRoundedINTEL));
            let (base, differing) = (
                b.binary(if rounds_up { Op::BitwiseOr } else { Op::BitwiseAnd }, x, y),
                b.binary(Op::BitwiseXor, x, y),
            );
            let half = b.binary(shift_right, differing, 1);
            b.binary(if rounds_up { Op::ISub } else { Op::IAdd }, base, half)
        }
        Op::IMul32x16INTEL | Op::UMul32x16INTEL => {
            let at_top = b.binary(Op::ShiftLeftLogical, b.arg(inst, 1), 16);
            let factor = b.binary(shift_right, at_top, 16);
            b.binary(Op::IMul, b.arg(inst, 0), factor)
        }
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
            let (dot, add) = match op {
                Op::SDotAccSat => (Op::SDot, Op::IAddSatINTEL),
                Op::UDotAccSat => (Op::UDot, Op::UAddSatINTEL),
                _ => (Op::SUDot, Op::IAddSatINTEL),
            };
            let product = b.emit(dot, ty, &operands::<2>(b, inst));
            b.binary(add, product, b.arg(inst, 2))
        }
        _ => return None,
    })
}

fn of_type(b: &mut Builder<'_>, inst: Value) -> [Value; 3] {
    operands(b, inst).map(|operand| b.bitcast(operand, b.ty(inst)))
}
