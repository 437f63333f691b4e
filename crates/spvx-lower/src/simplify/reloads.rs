//! Loads a variable again where its old value is used, if nothing can have changed it on the way there. The scheduler goes
//! by the order of the text, so it would keep a copy.
//!
//! ```text
//! before:  old = sum;  if (c) { sum = old + a; } else { sum = old * b; }
//! after:   if (c) { sum += a; } else { sum *= b; }
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Function, Op, Result, Value};

use super::accesses::{Access, Accesses, Variable, is_temporary};
use crate::rewrite::{Cursor, Step};

pub(super) fn run(c: &mut Cursor<'_>, function: Function, accesses: &mut Accesses) -> Result<()> {
    accesses.find(c, function);
    let changing = accesses.variables().filter(|&(variable, own)| own.stores.len() > 1 && is_temporary(c, variable));
    let before_a_store = |own: &Variable, load: &Access| {
        load.is_whole && own.stores.last().is_some_and(|last| last.position > load.position)
    };
    let loads = changing.flat_map(|(_, own)| {
        own.loads.iter().filter(move |load| before_a_store(own, load)).map(move |&load| (load.inst, (load, own)))
    });
    let loads: FxHashMap<Value, (Access, &Variable)> = loads.collect();
    if loads.is_empty() {
        return Ok(());
    }
    let known = |c: &Cursor<'_>, arg: Value| (c.op(arg) == Op::Load).then(|| loads.get(&arg)).flatten();
    c.rewrite_where(function, &|c, inst| c.args(inst).iter().any(|&arg| known(c, arg).is_some()), |c, inst| {
        let user = accesses.at(inst, c.position as u32);
        for index in 0..c.args(inst).len() {
            let Some(&(load, own)) = known(c, c.arg(inst, index)) else { continue };
            if load.stretch != user.stretch && accesses.is_unchanged(&own.stores, load, user) {
                c.args_mut(inst)[index] = c.reissue(load.inst, c.ty(load.inst));
            }
        }
        Ok(Step::Keep)
    })
}
