//! FXC folds a constant expression in arithmetic of its own, which does not wrap, and rounds halves differently from a
//! GPU. It gets variables right, so one operand goes through a variable. Tests:
//! `fxc-folds-specialization-constants.comp` and `fxc-folds-constant-vectors.comp`.
//!
//! ```text
//! before:  x = BIG * 3;
//! after:   int big = BIG;  x = big * 3;
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Flags, Op, Result, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.avoids(Workarounds::FXC_FOLDING) {
        return Ok(());
    }
    let (mut constant, mut misfolded) = (FxHashSet::default(), FxHashSet::default());
    for inst in c.instructions() {
        let is_constant = |&arg: &Value| {
            c.op(arg).is_constant() || c.has(arg, Flags::SPECIALIZED | Flags::TABLE) || constant.contains(&arg)
        };
        let is_expression = c.op(inst).is_arithmetic() || matches!(c.op(inst), Op::Select | Op::AccessChain | Op::Load);
        if is_expression && c.args(inst).iter().all(is_constant) {
            (if c.target.profile.workarounds.misfolds(c.op(inst)) { &mut misfolded } else { &mut constant })
                .insert(inst);
        }
    }
    c.rewrite_all_where(&|_, inst| misfolded.contains(&inst), |c, inst| {
        let variable = c.spill(c.arg(inst, 0));
        c.args_mut(inst)[0] = c.load(variable);
        Ok(Step::Keep)
    })
}
