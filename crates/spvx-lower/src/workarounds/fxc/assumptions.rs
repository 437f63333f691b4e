//! In the arm of a test for equality, FXC puts the constant in place of what was tested. It then rejects an index or a
//! divisor that this makes invalid, although the arm may never be reached. Test: `undefined-by-equality.comp`.

use rustc_hash::FxHashMap;
use spvx_ir::{Op, Value};

use crate::rewrite::Cursor;

/// How many of the innermost constructs are searched, which keeps the walk linear.
const MAX_DEPTH: usize = 16;

/// The constant that FXC takes an operand to be, by the instruction and the operand's position.
pub(crate) fn find(c: &Cursor<'_>, concerns: impl Fn(Value) -> bool) -> FxHashMap<(Value, usize), f64> {
    // Two loads of one variable count as the same value.
    let source = |value: Value| if c.op(value) == Op::Load { c.arg(value, 0) } else { value };
    let tested = |marker: Value, op: Op| {
        let condition = (c.op(marker) == Op::If).then(|| c.arg(marker, 0)).filter(|&test| c.op(test) == op)?;
        (0..2).find_map(|side| Some((source(c.arg(condition, side)), c.lane_number(c.arg(condition, 1 - side), 0)?)))
    };
    // Each open construct, with what its current part assumes.
    let (mut open, mut found) = (Vec::<(Value, Option<(Value, f64)>)>::new(), FxHashMap::default());
    for inst in c.instructions() {
        match (c.op(inst), open.last_mut()) {
            (op, _) if op.opens_construct() => open.push((inst, tested(inst, Op::IEqual))),
            (Op::Else, Some((marker, assumed))) => *assumed = tested(*marker, Op::INotEqual),
            (Op::Case, Some((marker, assumed))) => {
                let label = if let &[only] = c.args(inst) { c.lane_number(only, 0) } else { None };
                *assumed = label.map(|label| (source(c.arg(*marker, 0)), label));
            }
            (Op::End, _) => _ = open.pop(),
            _ if concerns(inst) => {
                for (subject, constant) in open.iter().rev().take(MAX_DEPTH).filter_map(|&(_, assumed)| assumed) {
                    let positions = (0..c.args(inst).len()).filter(|&at| source(c.arg(inst, at)) == subject);
                    found.extend(positions.map(|at| ((inst, at), constant)));
                }
            }
            _ => {}
        }
    }
    found
}
