//! Where an array cannot be assigned, it cannot be an `out` parameter either. A private variable takes the place of
//! such a parameter, and each caller copies to and from it. There is no recursion, so one variable is enough.
//!
//! ```text
//! before:  void fill(inout float pair[2]) { .. }   fill(own);
//! after:   float pair[2];  void fill() { .. }   pair = own;  fill();  own = pair;    (element by element)
//! ```

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{Attributes, Flags, Op, Path, Result, Traits, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::ARRAY_VALUES) || !c.traits.contains(Traits::ARRAY) {
        return Ok(());
    }
    let mut variables = FxHashMap::default();
    for function in c.functions.clone() {
        for parameter in c.module.functions[function].parameters.clone() {
            if c.has(parameter, Flags::COPY_OUT) && c.types.is_array(c.pointee(parameter)) {
                let (name, ty) = (c[parameter].name, c.pointee(parameter));
                variables.insert(parameter, c.new_global(name, StorageClass::Private, ty, Attributes::default()));
            }
        }
    }
    if variables.is_empty() {
        return Ok(());
    }
    c.rewrite_all(|c, inst| visit(c, inst, &variables))?;
    for function in c.functions.clone() {
        c.module.functions[function].parameters.retain(|parameter| !variables.contains_key(parameter));
    }
    // The callees now have effects beyond their parameters.
    c.calls = CallGraph::compute(c.module, c.entry.function)?;
    Ok(())
}

fn visit(c: &mut Cursor<'_>, inst: Value, variables: &FxHashMap<Value, Value>) -> Result<Step> {
    for argument in c.args_mut(inst) {
        *argument = variables.get(argument).copied().unwrap_or(*argument);
    }
    if c.op(inst) == Op::AccessChain {
        c[inst].ty = c.pointer_like(c.arg(inst, 0), c.pointee(inst));
    }
    if c.op(inst) != Op::Call {
        return Ok(Step::Keep);
    }
    let (callee, mut passed, mut copied) = (c.callee(inst), Path::new(), Vec::new());
    for (&argument, parameter) in c.args(inst).iter().zip(&c.module.functions[callee].parameters) {
        match variables.get(parameter) {
            Some(&variable) => copied.push((argument, variable, c.has(*parameter, Flags::COPY_IN))),
            None => passed.push(argument),
        }
    }
    if copied.is_empty() {
        return Ok(Step::Keep);
    }
    for &(argument, variable, _) in copied.iter().filter(|&&(_, _, is_read)| is_read) {
        c.copy_memory(variable, argument)?;
    }
    let call = c.call(callee, &passed);
    copied.into_iter().try_for_each(|(argument, variable, _)| c.copy_memory(argument, variable))?;
    Ok(Step::Replace(call))
}
