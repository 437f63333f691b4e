//! Vendors' arithmetic, which every target can build: sums that saturate, averages, and extrema of three.

use spvx_ir::{Op, Value};

use super::operands;
use crate::rewrite::Cursor;

/// Builds one of these operations from plain ones. The operands already have the operation's sign, except for those of
/// the extrema of three.
pub(super) fn lower(c: &mut Cursor<'_>, inst: Value) -> Option<Value> {
    let (op, ty) = (c.op(inst), c.ty(inst));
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
                (of_type(c, inst), if matches!(op, Op::FMin3AMD | Op::SMin3AMD | Op::UMin3AMD) { min } else { max });
            let pair = c.binary(pick, x, y);
            c.binary(pick, pair, z)
        }
        Op::FMid3AMD | Op::SMid3AMD | Op::UMid3AMD => {
            let [x, y, z] = of_type(c, inst);
            let (low, high) = (c.binary(min, x, y), c.binary(max, x, y));
            let capped = c.binary(min, high, z);
            c.binary(max, low, capped)
        }
        Op::UCountLeadingZerosINTEL => {
            let (top, highest) = (c.operand(ty, top), c.unary(Op::FindUMsb, c.arg(inst, 0)));
            c.binary(Op::ISub, top, highest)
        }
        Op::UCountTrailingZerosINTEL => {
            let lowest = c.unary(Op::FindILsb, c.arg(inst, 0));
            c.binary(Op::UMin, lowest, top + 1)
        }
        Op::AbsISubINTEL | Op::AbsUSubINTEL => {
            let [x, y] = operands(c, inst);
            let (high, low) = (c.binary(max, x, y), c.binary(min, x, y));
            c.binary(Op::ISub, high, low)
        }
        Op::UAddSatINTEL => {
            let ([x, y], room) = (operands(c, inst), c.unary(Op::Not, c.arg(inst, 0)));
            let step = c.binary(Op::UMin, y, room);
            c.binary(Op::IAdd, x, step)
        }
        Op::USubSatINTEL => {
            let [x, y] = operands(c, inst);
            let step = c.binary(Op::UMin, x, y);
            c.binary(Op::ISub, x, step)
        }
        Op::IAddSatINTEL | Op::ISubSatINTEL => {
            let ([x, y], adds) = (operands(c, inst), op == Op::IAddSatINTEL);
            let wrapped = c.binary(if adds { Op::IAdd } else { Op::ISub }, x, y);
            // The result overflows if `y` moves `x` further from zero, and yet the result's sign differs from that of
            // `x`.
            let (changed, other) =
                (c.binary(Op::BitwiseXor, x, wrapped), c.binary(Op::BitwiseXor, y, if adds { wrapped } else { x }));
            let (both, sign) = (c.binary(Op::BitwiseAnd, changed, other), c.binary(shift_right, x, top));
            let (overflows, limit) =
                (c.compare(Op::SLessThan, both, 0), c.binary(Op::BitwiseXor, sign, (mask >> 1) as i64));
            c.select(overflows, limit, wrapped)
        }
        Op::IAverageINTEL | Op::UAverageINTEL | Op::IAverageRoundedINTEL | Op::UAverageRoundedINTEL => {
            let ([x, y], rounds_up) =
                (operands(c, inst), matches!(op, Op::IAverageRoundedINTEL | Op::UAverageRoundedINTEL));
            let (base, differing) = (
                c.binary(if rounds_up { Op::BitwiseOr } else { Op::BitwiseAnd }, x, y),
                c.binary(Op::BitwiseXor, x, y),
            );
            let half = c.binary(shift_right, differing, 1);
            c.binary(if rounds_up { Op::ISub } else { Op::IAdd }, base, half)
        }
        Op::IMul32x16INTEL | Op::UMul32x16INTEL => {
            let at_top = c.binary(Op::ShiftLeftLogical, c.arg(inst, 1), 16);
            let factor = c.binary(shift_right, at_top, 16);
            c.binary(Op::IMul, c.arg(inst, 0), factor)
        }
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
            let (dot, add) = match op {
                Op::SDotAccSat => (Op::SDot, Op::IAddSatINTEL),
                Op::UDotAccSat => (Op::UDot, Op::UAddSatINTEL),
                _ => (Op::SUDot, Op::IAddSatINTEL),
            };
            let product = c.emit(dot, ty, &operands::<2>(c, inst));
            c.binary(add, product, c.arg(inst, 2))
        }
        _ => return None,
    })
}

fn of_type(c: &mut Cursor<'_>, inst: Value) -> [Value; 3] {
    operands(c, inst).map(|operand| c.bitcast(operand, c.ty(inst)))
}
