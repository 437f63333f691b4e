//! Ray-tracing stages on Direct3D, where the payload and the hit attributes that come in are parameters of `main`.

use spirv::StorageClass::{self, *};
use spvx_ir::{Attributes, Length, Op, Result, Stage, Type, Value};

use crate::builder::{Builder, Step};

/// Makes the shader's one variable of a class a port. An unused one counts too, since both sides have to agree on its size.
pub(super) fn take_payload(b: &mut Builder<'_>, class: StorageClass) -> Option<Value> {
    let listed = b.variables.iter().chain(&b.entry.interface).filter_map(|&variable| b.global(variable));
    // Before SPIR-V 1.4 an entry point does not list them.
    let unlisted = b.globals.iter().filter(|_| b.entry_points.len() == 1);
    let payload = listed.chain(unlisted).find(|global| global.class == class)?.value;
    b.variables.retain(|&variable| variable != payload);
    b.ports.push(payload);
    Some(payload)
}

/// Gives the parameter for an incoming variable, and the variable, which becomes of class `own`.
fn receive(b: &mut Builder<'_>, class: StorageClass, own: StorageClass, otherwise: Type) -> (Value, Option<Value>) {
    let variable = take_payload(b, class);
    let name = b.add_name(if class == HitAttributeKHR { "stage_attributes" } else { "stage_payload" });
    let ty = variable.map_or(otherwise, |variable| b.pointee(variable));
    if let Some(variable) = variable {
        b.declaration(variable).class = own;
    } else if class != HitAttributeKHR && b.options.payload_size.is_none() {
        b.approximate(
            "payload-assumed",
            "Direct3D wants the shader to take a payload of the caller's size, and the module declares none",
            "give the size with `--payload-size`",
        );
    }
    (b.new_port(name, class, ty, Attributes::default()), variable)
}

pub(super) fn wrap(b: &mut Builder<'_>) -> Result<()> {
    b.origin = b.entry.offset;
    let (stage, barycentrics) = (b.entry.stage, Type::FLOAT.with_lanes(2));
    let is_outgoing = |variable: &mut Value| {
        b.module.global(*variable).is_some_and(|global| matches!(global.class, RayPayloadKHR | CallableDataKHR))
    };
    b.ports.extend(b.variables.extract_if(.., is_outgoing));
    let words = match b.options.payload_size.map(|bytes| bytes.div_ceil(4)) {
        Some(count @ 2..) => b.types.array(Type::UINT, Length::Fixed(count)),
        _ => Type::UINT,
    };
    let payload = match stage {
        Stage::Callable => receive(b, IncomingCallableDataKHR, CallableDataKHR, words),
        Stage::AnyHit | Stage::ClosestHit | Stage::Miss => receive(b, IncomingRayPayloadKHR, RayPayloadKHR, words),
        Stage::Intersection if take_payload(b, HitAttributeKHR).is_none() => {
            let name = b.add_name("attributes");
            b.new_port(name, HitAttributeKHR, barycentrics, Attributes::default());
            return Ok(());
        }
        _ => return Ok(()),
    };
    let attributes =
        matches!(stage, Stage::AnyHit | Stage::ClosestHit).then(|| receive(b, HitAttributeKHR, Private, barycentrics));
    let verdicts = defer_verdicts(b)?;
    b.wrap_entry(if stage == Stage::Callable { "callable_main" } else { "ray_main" }, |b, inner| {
        for (parameter, variable) in [payload].into_iter().chain(attributes) {
            variable.map_or(Ok(()), |variable| b.copy_memory(variable, parameter))?;
        }
        b.call(inner, &[]);
        payload.1.map_or(Ok(()), |variable| b.copy_memory(payload.0, variable))?;
        for (op, flag) in verdicts {
            let is_raised = b.load(flag);
            b.when(is_raised, |b| b.mark(op));
        }
        Ok(())
    })?;
    b.summarize_calls()
}

/// `IgnoreHit` and its like end the shader at once, so they have to wait until the payload has been copied back.
fn defer_verdicts(b: &mut Builder<'_>) -> Result<Vec<(Op, Value)>> {
    let mut verdicts: Vec<(Op, Value)> = Vec::new();
    b.rewrite(b.entry.function, |b, inst| {
        let op = b.op(inst);
        if !op.ends_invocation() {
            return Ok(Step::Keep);
        }
        let flag = verdicts.iter().find(|verdict| verdict.0 == op).map(|verdict| verdict.1).unwrap_or_else(|| {
            let flag =
                b.new_state(if op == Op::IgnoreIntersectionKHR { "ignores_hit" } else { "ends_search" }, Type::BOOL);
            verdicts.push((op, flag));
            flag
        });
        b.raise(flag);
        Ok(Step::Replace(b.statement(Op::Return, &[], &[])))
    })?;
    Ok(verdicts)
}
