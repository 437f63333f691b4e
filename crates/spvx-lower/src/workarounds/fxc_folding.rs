//! FXC folds a constant expression in arithmetic of its own, which does not wrap, and rounds halves otherwise than a GPU.
//! It is right about variables, so one operand goes through one. Tests: `fxc-folds-specialization-constants.comp` and
//! `fxc-folds-constant-vectors.comp`.

use rustc_hash::FxHashSet;
use spvx_ir::{Flags, Op, Result, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// Whether FXC may fold this operation wrongly.
pub(crate) fn is_misfolded(b: &Builder<'_>, inst: Value) -> bool {
    use Op::*;
    !b.can(Abilities::EXACT_FOLDING)
        && !b.is_direct3d9()
        && matches!(b.op(inst), IAdd | ISub | IMul | SNegate | SDiv | UDiv | SRem | SMod | UMod | Round | RoundEven)
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::EXACT_FOLDING) || b.is_direct3d9() {
        return Ok(());
    }
    let (mut constant, mut misfolded) = (FxHashSet::default(), FxHashSet::default());
    for inst in b.instructions() {
        let is_constant = |&arg: &Value| {
            b.op(arg).is_constant() || b.has(arg, Flags::SPECIALIZED | Flags::TABLE) || constant.contains(&arg)
        };
        let is_expression = b.op(inst).is_arithmetic() || matches!(b.op(inst), Op::Select | Op::AccessChain | Op::Load);
        if is_expression && b.args(inst).iter().all(is_constant) {
            (if is_misfolded(b, inst) { &mut misfolded } else { &mut constant }).insert(inst);
        }
    }
    b.rewrite_all_where(&|_, inst| misfolded.contains(&inst), |b, inst| {
        let variable = b.spill(b.arg(inst, 0));
        b.args_mut(inst)[0] = b.load(variable);
        Ok(Step::Keep)
    })
}
