//! SPIR-V has two ways to discard a fragment. `Kill` ends the invocation, and a demotion lets it run on as a helper
//! lane. A target's `discard` is one of the two, or may be either. This pass builds the kind that the module needs from
//! the kind that the target has. FXC fails on a `discard` in a loop or a switch, so there a flag defers it to the
//! shader's end.
//!
//! ```text
//! before:  if (c) discard;  while (..) { .. }
//! after:   if (c) { discard; return; }  while (..) { .. }
//! ```

use spvx_analysis::calls::Behaviour;
use spvx_ir::{Effects, Memory, Op, Result, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let behaviour = c.calls.behaviour(c.entry.function);
    let is_deferred = c.avoids(Workarounds::FXC_NESTED_DISCARDS) && has_fragile_discard(c, behaviour);
    // A lane that runs on after `discard` has no effects, so all that matters is that it cannot loop for ever.
    let may_loop_on = behaviour.contains(Behaviour::LOOPS) && !c.can(Capabilities::TERMINATING_DISCARD);
    if behaviour.contains(Behaviour::KILLS) && (may_loop_on || is_deferred) {
        leave_after_kill(c, is_deferred)?;
    }
    if behaviour.contains(Behaviour::DEMOTES) && (is_deferred || !c.can(Capabilities::DEMOTE)) {
        emulate_demotion(c)?;
    }
    Ok(())
}

/// Whether something discards in a construct other than an `If`. A switch or a `Once` may be written as a loop,
/// and so may a whole function that returns from two such constructs at once.
fn has_fragile_discard(c: &Cursor<'_>, of_entry: Behaviour) -> bool {
    let discards = Behaviour::KILLS | Behaviour::DEMOTES;
    let mut depths = Vec::new();
    of_entry.intersects(discards)
        && c.instructions().any(|inst| {
            let (op, depth) = (c.op(inst), depths.last().copied().unwrap_or(0));
            if op.opens_construct() {
                depths.push(depth + u32::from(op != Op::If));
            } else if op == Op::End {
                depths.pop();
            }
            (depth > 0 && c.calls.of_instruction(c, inst).intersects(discards))
                || (depth > 1 && matches!(op, Op::Return | Op::ReturnValue))
        })
}

fn leave_after_kill(c: &mut Cursor<'_>, is_deferred: bool) -> Result<()> {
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
            if (is_deferred || !is_entry) && !calls_killer {
                let flag = *killed.get_or_insert_with(|| c.new_state("killed", Type::BOOL));
                c.raise(flag);
            }
            c.out.extend((calls_killer || !is_deferred).then_some(inst));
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
    killed.filter(|_| is_deferred).map_or(Ok(()), |flag| discard_at_end(c, flag))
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
    discard_at_end(c, flag)
}

fn discard_at_end(c: &mut Cursor<'_>, flag: Value) -> Result<()> {
    c.wrap_entry("shade", |c, inner| {
        c.call(inner, &[]);
        let is_raised = c.load(flag);
        c.when(is_raised, |c| c.mark(Op::Kill));
        Ok(())
    })
}
