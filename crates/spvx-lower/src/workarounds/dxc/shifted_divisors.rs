//! DXC assumes that `INT_MIN >> n` is a power of two, and so divides by it as by an unsigned number. A signed shift
//! that a divisor depends on is therefore built from an unsigned shift. Test: `divide-by-shifted-minimum.comp`.
//!
//! ```text
//! before:  a / (x >> n)
//! after:   a / (int(uint(x ^ sign) >> n) ^ sign)    (`sign` is -1 if x is negative, and otherwise 0)
//! ```

use rustc_hash::FxHashSet;
use spvx_analysis::dependence::Dependence;
use spvx_ir::{Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

const DIVISIONS: [Op; 5] = [Op::SDiv, Op::SRem, Op::SMod, Op::UDiv, Op::UMod];

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::DXC_SHIFTED_DIVISORS)
        || !c.ops.contains(Op::ShiftRightArithmetic)
        || !c.ops.contains_any(&DIVISIONS)
    {
        return Ok(());
    }
    let is_shift = |&inst: &Value| c.op(inst) == Op::ShiftRightArithmetic && !c.is_unplaced(c.arg(inst, 1));
    let divisions = c.instructions().filter(|&inst| DIVISIONS.contains(&c.op(inst)));
    let divisors: Vec<Value> =
        divisions.map(|inst| c.arg(inst, 1)).filter(|&divisor| !c.is_unplaced(divisor)).collect();
    if divisors.is_empty() || !c.instructions().any(|inst| is_shift(&inst)) {
        return Ok(());
    }
    c.summarize_calls()?;
    let is_shift = |&inst: &Value| c.op(inst) == Op::ShiftRightArithmetic && !c.is_unplaced(c.arg(inst, 1));
    let sources: Vec<Value> = Dependence::compute(c, &c.calls).behind(divisors.into_iter()).collect();
    // The analysis does not look across the calls of functions that have no effects.
    let shifts: FxHashSet<Value> = if sources.iter().any(|&value| matches!(c.op(value), Op::Call | Op::Parameter)) {
        c.instructions().filter(is_shift).collect()
    } else {
        sources.into_iter().filter(is_shift).collect()
    };
    c.rewrite_all_where(&|_, inst| shifts.contains(&inst), |c, inst| {
        let x = c.arg(inst, 0);
        let sign = c.binary(Op::ShiftRightArithmetic, x, i64::from(c.ty(x).bits() - 1));
        let magnitude = c.binary(Op::BitwiseXor, x, sign);
        let shifted = c.binary(Op::ShiftRightLogical, magnitude, c.arg(inst, 1));
        let result = c.binary(Op::BitwiseXor, shifted, sign);
        Ok(Step::Replace(c.bitcast(result, c.ty(inst))))
    })
}
