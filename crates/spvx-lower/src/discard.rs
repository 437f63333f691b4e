//! Gives `Kill` and demotion their exact meaning on targets that have only the other one, or leave it open.

use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Memory, Op, Result, Type};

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

fn leave_after_kill(b: &mut Builder<'_>) -> Result<()> {
    let mut killed = None;
    for function in b.functions.clone() {
        let result = b.module.functions[function].result;
        let is_entry = function == b.entry.function;
        let kills = |b: &Builder<'_>, inst| match b.op(inst) {
            Op::Call => b.calls.behaviour(b.callee(inst)).contains(Behaviour::KILLS),
            op => op == Op::Kill,
        };
        b.rewrite_where(function, &kills, |b, inst| {
            let calls_killer = b.op(inst) == Op::Call;
            if !is_entry && !calls_killer {
                let flag = *killed.get_or_insert_with(|| b.new_state("killed", Type::BOOL));
                b.raise(flag);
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
    let flag = b.new_state("demoted", Type::BOOL);
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        let reads_builtin = op == Op::Load
            && b.global(b.arg(inst, 0))
                .is_some_and(|global| global.attributes.builtin == Some(spirv::BuiltIn::HelperInvocation));
        if op == Op::DemoteToHelperInvocation {
            b.raise(flag);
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
