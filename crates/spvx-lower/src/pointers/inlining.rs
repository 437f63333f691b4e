//! Inlines each function that has an instruction which the target takes only in the entry function. [`entry_only`] says
//! which those are.
//!
//! ```text
//! before:  void emit() { EmitVertex(); }   void main() { emit(); }
//! after:   void main() { EmitVertex(); }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Function, Op, Result, Type, Value};

use crate::rewrite::{Cursor, Step, entry_only};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !entry_only::may_occur(c) {
        return Ok(());
    }
    let mut inlined = FxHashSet::default();
    for function in c.functions.clone() {
        c.rewrite(function, |c, inst| match c.op(inst) {
            Op::Call if inlined.contains(&c.callee(inst)) => inline_call(c, inst, c.callee(inst)),
            _ => Ok(Step::Keep),
        })?;
        if function != c.entry.function
            && c.module.functions[function].body.iter().any(|&inst| entry_only::is_entry_only(c, inst))
        {
            inlined.insert(function);
        }
    }
    c.functions.retain(|function| !inlined.contains(function));
    c.update_calls()
}

fn inline_call(c: &mut Cursor<'_>, call: Value, callee: Function) -> Result<Step> {
    let def = c.module.functions[callee].clone();
    let mut copies: FxHashMap<Value, Value> =
        def.parameters.iter().copied().zip(c.args(call).iter().copied()).collect();
    let body = c.aside(|c| {
        c.copy_body(&def.body, &mut copies);
        Ok(())
    })?;
    let result = (def.result != Type::VOID).then(|| c.temporary(def.result));
    c.splice(body, result, |_, _| Ok(Step::Keep))?;
    Ok(result.map_or(Step::Remove, |result| Step::Replace(c.load(result))))
}
