//! Ray-tracing stages on Direct3D, where the payload and the hit attributes that come in are parameters of `main`.

use spirv::StorageClass::{self, *};
use spvx_ir::{Attributes, Length, Op, Result, Stage, Type, Value};
use spvx_lower::rewrite::{Cursor, Step};

/// Makes the shader's one variable of `class` a port, and gives it. An unused variable counts too, since the caller and
/// the callee have to agree on its size.
pub(super) fn take_payload(c: &mut Cursor<'_>, class: StorageClass) -> Option<Value> {
    let listed = c.interface.variables.iter().chain(&c.entry.interface).filter_map(|&variable| c.global(variable));
    // Before SPIR-V 1.4 an entry point does not list its payloads, so a module's only entry point owns them all.
    let unlisted = c.globals.iter().filter(|_| c.entry_points.len() == 1);
    let payload = listed.chain(unlisted).find(|global| global.class == class)?.value;
    c.interface.variables.retain(|&variable| variable != payload);
    c.interface.ports.push(payload);
    Some(payload)
}

/// Makes the parameter of `main` for the incoming variable of `class`, and moves that variable to the class `own`.
/// Gives both. If the shader has no such variable, the parameter gets the type `otherwise`.
fn receive(c: &mut Cursor<'_>, class: StorageClass, own: StorageClass, otherwise: Type) -> (Value, Option<Value>) {
    let variable = take_payload(c, class);
    let name = c.add_name(if class == HitAttributeKHR { "stage_attributes" } else { "stage_payload" });
    let ty = variable.map_or(otherwise, |variable| c.pointee(variable));
    if let Some(variable) = variable {
        c.declaration(variable).class = own;
    } else if class != HitAttributeKHR && c.target.options.payload_size.is_none() {
        c.approximate(
            "payload-assumed",
            "Direct3D wants the shader to take a payload of the caller's size, and the module declares none",
            "give the size with `--payload-size`",
        );
    }
    (c.new_port(name, class, ty, Attributes::default()), variable)
}

/// The type of a payload that the module does not declare: as many words as an option says, or else one.
pub(super) fn assumed_payload(c: &mut Cursor<'_>) -> Type {
    match c.target.options.payload_size.map(|bytes| bytes.div_ceil(4)) {
        Some(count @ 2..) => c.types.array(Type::UINT, Length::Fixed(count)),
        _ => Type::UINT,
    }
}

pub(super) fn wrap(c: &mut Cursor<'_>) -> Result<()> {
    c.origin = c.entry.offset;
    let (stage, barycentrics) = (c.entry.stage, Type::FLOAT.with_lanes(2));
    let is_outgoing = |variable: &mut Value| {
        c.module.global(*variable).is_some_and(|global| matches!(global.class, RayPayloadKHR | CallableDataKHR))
    };
    c.interface.ports.extend(c.interface.variables.extract_if(.., is_outgoing));
    let words = assumed_payload(c);
    let payload = match stage {
        Stage::Callable => receive(c, IncomingCallableDataKHR, CallableDataKHR, words),
        Stage::AnyHit | Stage::ClosestHit | Stage::Miss => receive(c, IncomingRayPayloadKHR, RayPayloadKHR, words),
        Stage::Intersection if take_payload(c, HitAttributeKHR).is_none() => {
            let name = c.add_name("attributes");
            c.new_port(name, HitAttributeKHR, barycentrics, Attributes::default());
            return Ok(());
        }
        _ => return Ok(()),
    };
    let attributes =
        matches!(stage, Stage::AnyHit | Stage::ClosestHit).then(|| receive(c, HitAttributeKHR, Private, barycentrics));
    let verdicts = defer_verdicts(c)?;
    c.wrap_entry(if stage == Stage::Callable { "callable_main" } else { "ray_main" }, |c, inner| {
        for (parameter, variable) in [payload].into_iter().chain(attributes) {
            variable.map_or(Ok(()), |variable| c.copy_memory(variable, parameter))?;
        }
        c.call(inner, &[]);
        payload.1.map_or(Ok(()), |variable| c.copy_memory(payload.0, variable))?;
        for (op, flag) in verdicts {
            let is_raised = c.load(flag);
            c.when(is_raised, |c| c.mark(op));
        }
        Ok(())
    })?;
    c.summarize_calls()
}

/// Replaces each instruction that ends the shader with a flag and a return, and gives each operation with its flag.
/// `IgnoreHit` and `AcceptHitAndEndSearch` take effect at once, so they have to wait until the payload is copied back.
fn defer_verdicts(c: &mut Cursor<'_>) -> Result<Vec<(Op, Value)>> {
    let mut verdicts: Vec<(Op, Value)> = Vec::new();
    c.rewrite(c.entry.function, |c, inst| {
        let op = c.op(inst);
        if !op.ends_invocation() {
            return Ok(Step::Keep);
        }
        let flag = verdicts.iter().find(|verdict| verdict.0 == op).map(|verdict| verdict.1).unwrap_or_else(|| {
            let flag =
                c.new_state(if op == Op::IgnoreIntersectionKHR { "ignores_hit" } else { "ends_search" }, Type::BOOL);
            verdicts.push((op, flag));
            flag
        });
        c.raise(flag);
        Ok(Step::Replace(c.statement(Op::Return, &[], &[])))
    })?;
    Ok(verdicts)
}
