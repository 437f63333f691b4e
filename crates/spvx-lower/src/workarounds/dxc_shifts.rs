//! DXC takes the least integer, shifted right, for a power of two, and so divides by it as by an unsigned number. A signed
//! shift that a divisor depends on is written with an unsigned one. Test: `divide-by-shifted-minimum.comp`.

use rustc_hash::FxHashSet;
use spvx_analysis::dependence::Dependence;
use spvx_ir::{Op, Result, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

const DIVISIONS: [Op; 5] = [Op::SDiv, Op::SRem, Op::SMod, Op::UDiv, Op::UMod];

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::SHIFTED_DIVISORS)
        || !b.ops.contains(Op::ShiftRightArithmetic)
        || !b.ops.contains_any(&DIVISIONS)
    {
        return Ok(());
    }
    let is_shift = |&inst: &Value| b.op(inst) == Op::ShiftRightArithmetic && !b.floats(b.arg(inst, 1));
    let divisions = b.instructions().filter(|&inst| DIVISIONS.contains(&b.op(inst)));
    let divisors: Vec<Value> = divisions.map(|inst| b.arg(inst, 1)).filter(|&divisor| !b.floats(divisor)).collect();
    if divisors.is_empty() || !b.instructions().any(|inst| is_shift(&inst)) {
        return Ok(());
    }
    b.summarize_calls()?;
    let is_shift = |&inst: &Value| b.op(inst) == Op::ShiftRightArithmetic && !b.floats(b.arg(inst, 1));
    let sources: Vec<Value> = Dependence::compute(b, &b.calls).behind(divisors.into_iter()).collect();
    // The analysis does not look across the calls of functions that have no effects.
    let shifts: FxHashSet<Value> = if sources.iter().any(|&value| matches!(b.op(value), Op::Call | Op::Parameter)) {
        b.instructions().filter(is_shift).collect()
    } else {
        sources.into_iter().filter(is_shift).collect()
    };
    b.rewrite_all_where(&|_, inst| shifts.contains(&inst), |b, inst| {
        let x = b.arg(inst, 0);
        let sign = b.binary(Op::ShiftRightArithmetic, x, i64::from(b.ty(x).bits() - 1));
        let magnitude = b.binary(Op::BitwiseXor, x, sign);
        let shifted = b.binary(Op::ShiftRightLogical, magnitude, b.arg(inst, 1));
        let result = b.binary(Op::BitwiseXor, shifted, sign);
        Ok(Step::Replace(b.bitcast(result, b.ty(inst))))
    })
}
