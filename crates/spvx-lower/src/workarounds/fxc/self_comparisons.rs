//! In shader model 3, FXC goes wrong where it finds that both sides of a comparison are the same value. It takes
//! `y < z && x >= x` to be always true, and `if (b != b)` to be taken. So such numbers are compared by their difference,
//! as the GPU does anyway, and such booleans as numbers. Test: `pass-self-comparisons.frag`.
//!
//! ```text
//! before:  x >= x        b != b
//! after:   x - x >= 0    (b ? 1 : -1) != (b ? 1 : -1)
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Scalar, Value};

use super::comparisons::order;
use super::fingerprints::Fingerprints;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SELF_COMPARISONS) {
        return Ok(());
    }
    let found = find(c);
    c.rewrite_all_where(&|_, inst| found.contains(&inst), |c, inst| {
        let (op, sides) = (c.op(inst), [c.arg(inst, 0), c.arg(inst, 1)]);
        let ty = c.ty(sides[0]);
        Ok(Step::Replace(if ty.is_bool() {
            let one = c.operand(ty.with_scalar(Scalar::F32), 1.0);
            let [left, right] = sides.map(|side| c.select(side, one, -1.0));
            c.compare(if op == Op::LogicalEqual { Op::FOrdEqual } else { Op::FUnordNotEqual }, left, right)
        } else {
            let difference = c.binary(if ty.is_float() { Op::FSub } else { Op::ISub }, sides[0], sides[1]);
            let zero = c.splat_bits(ty, 0);
            c.compare(op, difference, zero)
        }))
    })
}

/// Two variables count as the same value if their last stores gave them one. Any two booleans do, since FXC finds even the
/// results of different calls to be equal. A loop's own test is left out, since FXC has to recognise it.
fn find(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut fingerprints, mut found) = (Fingerprints::new(c), FxHashSet::default());
    for inst in c.instructions() {
        if matches!(c.op(inst), Op::LogicalEqual | Op::LogicalNotEqual) || order(c, inst).is_some() {
            let is_own = |lane| {
                let [left, right] = [0, 1].map(|side| fingerprints.of(c, c.arg(inst, side), lane));
                left == right || c.ty(c.arg(inst, 0)).is_bool()
            };
            let has_constant = c.args(inst).iter().any(|&side| c.op(side).is_constant());
            found.extend((!has_constant && (0..c.ty(inst).lanes()).any(is_own)).then_some(inst));
        } else if c.op(inst) == Op::While {
            found.remove(&c.arg(inst, 0));
        }
        fingerprints.record(c, inst);
    }
    found
}
