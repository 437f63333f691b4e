//! Makes the source shorter and easier to read, without changing what it does.
//!
//! **Leaves** short circuits whose right side can be one expression: it has no effects, and nothing else uses its
//! values.

mod short_circuits;

use rustc_hash::FxHashSet;
use spvx_ir::{Effects, Op, Result, Value};

use crate::rewrite::{Breach, Cursor, ensure};

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<()> {
    c.pass("short-circuits", short_circuits::run)?;
    c.end_phase("simplify", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    // The values of each right side that is open, and those of the closed ones.
    let (mut open, mut closed) = (Vec::<Vec<Value>>::new(), FxHashSet::default());
    for inst in c.instructions() {
        let op = c.op(inst);
        ensure(!c.args(inst).iter().any(|arg| closed.contains(arg)), inst, "it uses a value of a right side")?;
        ensure(open.is_empty() || (op.effects() - Effects::READ).is_empty(), inst, "it has an effect in a right side")?;
        match op {
            Op::RightSide => open.push(Vec::new()),
            Op::AndThen | Op::OrElse => {
                let values = open.pop();
                ensure(values.is_some(), inst, "it has no right side")?;
                closed.extend(values.into_iter().flatten());
            }
            _ => {}
        }
        open.last_mut().into_iter().for_each(|values| values.push(inst));
    }
    Ok(())
}
