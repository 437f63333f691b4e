//! FXC crashes on a selection that compares the bits of a float and also gives them, if the float's range decides the
//! comparison. It does not once the bits have been through an operation. Test: `pass-selected-bits.comp`.
//!
//! ```text
//! before:  2 < asint(f) ? a : asint(f)
//! after:   2 < asint(f) ? a : asint(f) ^ 0
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Value};

use super::comparisons::order;
use super::fingerprints::Fingerprints;
use crate::rewrite::{Cursor, Step};
use crate::target::Workarounds;

pub(crate) fn run(c: &mut Cursor<'_>, fingerprints: &mut Fingerprints) -> Result<()> {
    let is_bits = |inst: Value| c.op(inst) == Op::Bitcast && c.ty(c.arg(inst, 0)).is_float();
    if !c.avoids(Workarounds::FXC_SELECTED_BITS) || !c.ops.contains(Op::Select) || !c.instructions().any(is_bits) {
        return Ok(());
    }
    // `arms` has each selection with the position of the operand that has to change.
    let (fingerprints, mut bits, mut arms) = (fingerprints.update(c), FxHashSet::default(), FxHashSet::default());
    for inst in c.instructions() {
        let of = |value: Value| fingerprints.of(c, value, 0);
        if is_bits(inst) {
            bits.insert(of(inst));
        } else if c.op(inst) == Op::Select && c.ty(inst).is_int() && order(c, c.arg(inst, 0)).is_some() {
            let is_compared = |arm| c.args(c.arg(inst, 0)).iter().any(|&side| of(side) == of(arm));
            let is_risky =
                |&(_, at): &(Value, usize)| bits.contains(&of(c.arg(inst, at))) && is_compared(c.arg(inst, at));
            arms.extend([(inst, 1), (inst, 2)].into_iter().filter(is_risky));
        }
    }
    c.rewrite_all_where(&|c, inst| c.op(inst) == Op::Select, |c, select| {
        for at in [1, 2].into_iter().filter(|&at| arms.contains(&(select, at))) {
            c.args_mut(select)[at] = c.binary(Op::BitwiseXor, c.arg(select, at), 0);
        }
        Ok(Step::Keep)
    })
}
