//! Gives `Kill` and demotion their exact meaning on targets that have only the other one, or leave it open.

use spirv::StorageClass;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{Attributes, Effects, Memory, Op, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let behaviour = b.calls.behaviour(b.entry.function);
    // A lane that runs on after `discard` has no effects, so all that matters is that it cannot loop for ever.
    if behaviour.contains(Behaviour::KILLS | Behaviour::LOOPS) && !b.can(Abilities::TERMINATING_DISCARD) {
        leave_after_kill(b)?;
    }
    if behaviour.contains(Behaviour::DEMOTES) && !b.can(Abilities::DEMOTE) {
        emulate_demotion(b)?;
    }
    Ok(())
}

fn new_flag(b: &mut Builder<'_>, name: &str) -> Value {
    let name = b.add_name(name);
    let flag = b.new_global(name, StorageClass::Private, Type::BOOL, Attributes::default());
    b.declaration(flag).initializer = Some(b.splat_bits(Type::BOOL, 0));
    b.variables.push(flag);
    flag
}

fn raise(b: &mut Builder<'_>, flag: Value) {
    let yes = b.splat_bits(Type::BOOL, 1);
    b.store(flag, yes);
}

fn leave_after_kill(b: &mut Builder<'_>) -> Result<()> {
    let mut killed = None;
    for function in b.functions.clone() {
        let result = b.module.functions[function].result;
        let is_entry = function == b.entry.function;
        b.rewrite(function, |b, inst| {
            let calls_killer = b.op(inst) == Op::Call && b.calls.behaviour(b.callee(inst)).contains(Behaviour::KILLS);
            if b.op(inst) != Op::Kill && !calls_killer {
                return Ok(Step::Keep);
            }
            if !is_entry && !calls_killer {
                let flag = *killed.get_or_insert_with(|| new_flag(b, "killed"));
                raise(b, flag);
            }
            b.out.push(inst);
            match killed.filter(|_| calls_killer) {
                Some(flag) => {
                    let is_killed = b.load(flag);
                    b.when(is_killed, |b| b.return_anything(result));
                }
                None => b.return_anything(result),
            }
            Ok(Step::Remove)
        })?;
    }
    Ok(())
}

/// A demoted lane runs on with its writes to shared memory masked, and discards at the very end.
fn emulate_demotion(b: &mut Builder<'_>) -> Result<()> {
    let flag = new_flag(b, "demoted");
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        let reads_builtin = op == Op::Load
            && b.global(b.arg(inst, 0))
                .is_some_and(|global| global.attributes.builtin == Some(spirv::BuiltIn::HelperInvocation));
        if op == Op::DemoteToHelperInvocation {
            raise(b, flag);
            return Ok(Step::Remove);
        }
        if op == Op::IsHelperInvocationEXT || reads_builtin {
            let (was_helper, is_demoted) = (b.reissue(inst, Type::BOOL), b.load(flag));
            return Ok(Step::Replace(b.binary(Op::LogicalOr, was_helper, is_demoted)));
        }
        if !op.has(Effects::WRITE) || b.memory(b.arg(inst, 0)) != Memory::Shared {
            return Ok(Step::Keep);
        }
        let ty = b.ty(inst);
        let result = (ty != Type::VOID).then(|| b.zero(ty)).map(|zero| b.spill(zero));
        let is_demoted = b.load(flag);
        let is_live = b.not(is_demoted);
        b.when(is_live, |b| {
            let value = b.reissue(inst, ty);
            result.inspect(|&result| b.store(result, value));
        });
        Ok(result.map_or(Step::Remove, |result| Step::Replace(b.load(result))))
    })?;
    b.wrap_entry("shade", |b, inner| {
        b.call(inner, &[]);
        let is_demoted = b.load(flag);
        b.when(is_demoted, |b| b.mark(Op::Kill));
        Ok(())
    })
}
