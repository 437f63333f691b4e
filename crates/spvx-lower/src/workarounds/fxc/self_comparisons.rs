//! FXC goes wrong where it finds that both sides of a comparison are the same value.
//!
//! - Shader model 3 takes `y < z && x >= x` to be always true, and `if (b != b)` to be taken. So such numbers are compared
//!   by their difference, as the GPU does anyway, and such booleans as numbers. Test: `pass-self-comparisons.frag`.
//! - Shader model 3 may take a lane of two vectors to differ if it has the same constant in both. Such vectors are compared
//!   by their order, which gives the same, since the model has no NaN. Test: `fxc-compares-constant-lanes.frag`.
//! - Later models may crash on a jump that such a comparison guards, so one side is hidden. Test:
//!   `fxc-jumps-on-self-comparison.frag`.
//!
//! ```text
//! before:   x >= x            b != b                             u != v
//! model 3:  x - x >= 0        (b ? 1 : -1) * (b ? 1 : -1) < 0    u < v || v < u
//! later:    opaque(x) >= x
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Scalar, Value};

use super::comparisons::order;
use super::fingerprints::{CONSTANT, Fingerprints};
use super::opaque;
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

const EQUAL: [Op; 3] = [Op::IEqual, Op::FOrdEqual, Op::FUnordEqual];
const UNEQUAL: [Op; 3] = [Op::INotEqual, Op::FOrdNotEqual, Op::FUnordNotEqual];

pub(crate) fn run(c: &mut Cursor<'_>, fingerprints: &mut Fingerprints) -> Result<()> {
    if !c.avoids(Workarounds::FXC_SELF_COMPARISONS) {
        return Ok(());
    }
    let has_bits = c.can(Capabilities::TRUE_INTEGERS);
    let found = find(c, has_bits, fingerprints);
    if found.is_empty() {
        return Ok(());
    }
    c.rewrite_all_where(&|_, inst| found.contains(&inst), if has_bits { hide_side } else { compare_otherwise })?;
    c.update_calls()
}

fn hide_side(c: &mut Cursor<'_>, comparison: Value) -> Result<Step> {
    c.args_mut(comparison)[0] = opaque::hide(c, c.arg(comparison, 0))?;
    Ok(Step::Keep)
}

fn compare_otherwise(c: &mut Cursor<'_>, comparison: Value) -> Result<Step> {
    let (op, sides) = (c.op(comparison), [c.arg(comparison, 0), c.arg(comparison, 1)]);
    let ty = c.ty(sides[0]);
    Ok(Step::Replace(if ty.is_bool() {
        let one = c.operand(ty.with_scalar(Scalar::F32), 1.0);
        let [left, right] = sides.map(|side| c.select(side, one, -1.0));
        let product = c.binary(Op::FMul, left, right);
        c.compare(if op == Op::LogicalEqual { Op::FOrdGreaterThan } else { Op::FOrdLessThan }, product, 0.0)
    } else if EQUAL.contains(&op) || UNEQUAL.contains(&op) {
        let less_than = if ty.is_float() { Op::FOrdLessThan } else { Op::SLessThan };
        let (is_less, is_more) = (c.compare(less_than, sides[0], sides[1]), c.compare(less_than, sides[1], sides[0]));
        let differs = c.binary(Op::LogicalOr, is_less, is_more);
        if EQUAL.contains(&op) { c.unary(Op::LogicalNot, differs) } else { differs }
    } else {
        let difference = c.binary(if ty.is_float() { Op::FSub } else { Op::ISub }, sides[0], sides[1]);
        let zero = c.splat_bits(ty, 0);
        c.compare(op, difference, zero)
    }))
}

/// Two variables count as the same value if their last stores gave them one. In model 3 any two booleans do, since FXC
/// finds even the results of different calls to be equal. FXC has to recognise a loop's own test, and in later models a
/// counter's too, so those are left out.
fn find(c: &Cursor<'_>, has_bits: bool, fingerprints: &mut Fingerprints) -> FxHashSet<Value> {
    let equalities = if has_bits { [Op::IEqual, Op::INotEqual] } else { [Op::LogicalEqual, Op::LogicalNotEqual] };
    let mut found = FxHashSet::default();
    for inst in c.instructions().filter(|&inst| c.ty(inst).is_bool() || c.op(inst) == Op::While) {
        let mut sides = |lane| [0, 1].map(|side| fingerprints.update(c).of(c, c.arg(inst, side), lane));
        if !has_bits && c.ty(inst).is_vector() && (EQUAL.contains(&c.op(inst)) || UNEQUAL.contains(&c.op(inst))) {
            let has_constants = |lane| sides(lane).iter().all(|side| side & CONSTANT != 0);
            found.extend((0..c.ty(inst).lanes()).any(has_constants).then_some(inst));
        } else if equalities.contains(&c.op(inst)) || order(c, inst).is_some() {
            let is_own = |lane| {
                let [left, right] = sides(lane);
                (left == right && !(has_bits && left & CONSTANT != 0)) || c.ty(c.arg(inst, 0)).is_bool()
            };
            let has_constant = c.args(inst).iter().any(|&side| c.op(side).is_constant());
            found.extend((!has_constant && (0..c.ty(inst).lanes()).any(is_own)).then_some(inst));
        } else if c.op(inst) == Op::While {
            found.remove(&c.arg(inst, 0));
        }
    }
    found
}
