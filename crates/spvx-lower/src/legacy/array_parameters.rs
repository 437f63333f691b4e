//! Where an array cannot be assigned, it cannot be an `out` parameter either. A private variable takes the place of
//! such a parameter, and each caller copies to and from it. There is no recursion, so one variable is enough.

use rustc_hash::FxHashMap;
use spirv::StorageClass;
use spvx_analysis::calls::CallGraph;
use spvx_ir::{Attributes, Flags, Op, Path, Result, Traits, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::ARRAY_VALUES) || !b.traits.contains(Traits::ARRAY) {
        return Ok(());
    }
    let mut variables = FxHashMap::default();
    for function in b.functions.clone() {
        for parameter in b.module.functions[function].parameters.clone() {
            if b.has(parameter, Flags::COPY_OUT) && b.types.is_array(b.pointee(parameter)) {
                let (name, ty) = (b[parameter].name, b.pointee(parameter));
                variables.insert(parameter, b.new_global(name, StorageClass::Private, ty, Attributes::default()));
            }
        }
    }
    if variables.is_empty() {
        return Ok(());
    }
    b.rewrite_all(|b, inst| visit(b, inst, &variables))?;
    for function in b.functions.clone() {
        b.module.functions[function].parameters.retain(|parameter| !variables.contains_key(parameter));
    }
    // The callees now have effects beyond their parameters.
    b.calls = CallGraph::compute(b.module, b.entry.function)?;
    Ok(())
}

fn visit(b: &mut Builder<'_>, inst: Value, variables: &FxHashMap<Value, Value>) -> Result<Step> {
    for argument in b.args_mut(inst) {
        *argument = variables.get(argument).copied().unwrap_or(*argument);
    }
    if b.op(inst) == Op::AccessChain {
        b[inst].ty = b.pointer_like(b.arg(inst, 0), b.pointee(inst));
    }
    if b.op(inst) != Op::Call {
        return Ok(Step::Keep);
    }
    let (callee, mut passed, mut copied) = (b.callee(inst), Path::new(), Vec::new());
    for (&argument, parameter) in b.args(inst).iter().zip(&b.module.functions[callee].parameters) {
        match variables.get(parameter) {
            Some(&variable) => copied.push((argument, variable, b.has(*parameter, Flags::COPY_IN))),
            None => passed.push(argument),
        }
    }
    if copied.is_empty() {
        return Ok(Step::Keep);
    }
    for &(argument, variable, _) in copied.iter().filter(|&&(_, _, is_read)| is_read) {
        b.copy_memory(variable, argument)?;
    }
    let call = b.call(callee, &passed);
    copied.into_iter().try_for_each(|(argument, variable, _)| b.copy_memory(argument, variable))?;
    Ok(Step::Replace(call))
}
