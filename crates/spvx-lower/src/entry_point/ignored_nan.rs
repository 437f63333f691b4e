//! Under the policy `IGNORE_NAN`, replaces each operation that treats NaN specially with the plain one.
//!
//! ```text
//! before:  NMin a, b    (which gives the other operand if one is NaN)
//! after:   min(a, b)
//! ```

use spvx_ir::{Op, Result};

use crate::rewrite::{Cursor, Step};
use crate::target::Policies;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.follows(Policies::IGNORE_NAN) {
        return Ok(());
    }
    c.rewrite_all(|c, inst| {
        c[inst].op = ignoring_nan(c.op(inst)).unwrap_or(c.op(inst));
        let op = c.op(inst);
        c.ops.insert(op);
        Ok(Step::Keep)
    })
}

/// The operation that differs from `op` only on NaN, and that both languages have built in.
fn ignoring_nan(op: Op) -> Option<Op> {
    Some(match op {
        Op::NMin => Op::FMin,
        Op::NMax => Op::FMax,
        Op::NClamp => Op::FClamp,
        Op::FUnordEqual => Op::FOrdEqual,
        Op::FOrdNotEqual => Op::FUnordNotEqual,
        Op::FUnordLessThan => Op::FOrdLessThan,
        Op::FUnordLessThanEqual => Op::FOrdLessThanEqual,
        Op::FUnordGreaterThan => Op::FOrdGreaterThan,
        Op::FUnordGreaterThanEqual => Op::FOrdGreaterThanEqual,
        _ => return None,
    })
}
