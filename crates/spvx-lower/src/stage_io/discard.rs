//! SPIR-V has two ways to discard a fragment. `Kill` ends the invocation, and a demotion lets it run on as a helper
//! lane. A target's `discard` is one of the two, or may be either. This pass builds the kind that the module needs from
//! the kind that the target has.
//!
//! ```text
//! before:  if (c) discard;  while (..) { .. }
//! after:   if (c) { discard; return; }  while (..) { .. }
//! ```

use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Memory, Op, Result, Type};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let behaviour = c.calls.behaviour(c.entry.function);
    // A lane that runs on after `discard` has no effects, so all that matters is that it cannot loop for ever.
    if behaviour.contains(Behaviour::KILLS | Behaviour::LOOPS) && !c.can(Capabilities::TERMINATING_DISCARD) {
        leave_after_kill(c)?;
    }
    if behaviour.contains(Behaviour::DEMOTES) && !c.can(Capabilities::DEMOTE) {
        emulate_demotion(c)?;
    }
    Ok(())
}

fn leave_after_kill(c: &mut Cursor<'_>) -> Result<()> {
    let mut killed = None;
    for function in c.functions.clone() {
        let result = c.module.functions[function].result;
        let is_entry = function == c.entry.function;
        let kills = |c: &Cursor<'_>, inst| match c.op(inst) {
            Op::Call => c.calls.behaviour(c.callee(inst)).contains(Behaviour::KILLS),
            op => op == Op::Kill,
        };
        c.rewrite_where(function, &kills, |c, inst| {
            let calls_killer = c.op(inst) == Op::Call;
            if !is_entry && !calls_killer {
                let flag = *killed.get_or_insert_with(|| c.new_state("killed", Type::BOOL));
                c.raise(flag);
            }
            c.out.push(inst);
            match killed.filter(|_| calls_killer) {
                Some(flag) => {
                    let is_killed = c.load(flag);
                    c.when(is_killed, |c| c.return_anything(result));
                }
                None => c.return_anything(result),
            }
            Ok(Step::Remove)
        })?;
    }
    Ok(())
}

/// A demoted lane runs on with its writes to shared memory masked, and discards at the very end.
fn emulate_demotion(c: &mut Cursor<'_>) -> Result<()> {
    let flag = c.new_state("demoted", Type::BOOL);
    c.rewrite_all(|c, inst| {
        let op = c.op(inst);
        let reads_builtin = op == Op::Load
            && c.global(c.arg(inst, 0))
                .is_some_and(|global| global.attributes.builtin == Some(spirv::BuiltIn::HelperInvocation));
        if op == Op::DemoteToHelperInvocation {
            c.raise(flag);
            return Ok(Step::Remove);
        }
        if op == Op::IsHelperInvocationEXT || reads_builtin {
            let (was_helper, is_demoted) = (c.reissue(inst, Type::BOOL), c.load(flag));
            return Ok(Step::Replace(c.binary(Op::LogicalOr, was_helper, is_demoted)));
        }
        if !op.has(Effects::WRITE) || c.memory(c.arg(inst, 0)) != Memory::Shared {
            return Ok(Step::Keep);
        }
        let ty = c.ty(inst);
        let result = (ty != Type::VOID).then(|| c.zero(ty)).map(|zero| c.spill(zero));
        let is_demoted = c.load(flag);
        let is_live = c.not(is_demoted);
        c.when(is_live, |c| {
            let value = c.reissue(inst, ty);
            result.inspect(|&result| c.store(result, value));
        });
        Ok(result.map_or(Step::Remove, |result| Step::Replace(c.load(result))))
    })?;
    c.wrap_entry("shade", |c, inner| {
        c.call(inner, &[]);
        let is_demoted = c.load(flag);
        c.when(is_demoted, |c| c.mark(Op::Kill));
        Ok(())
    })
}
