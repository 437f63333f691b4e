//! Instructions that a target allows only in `main`.
//!
//! In GLSL those are interlocks and the barrier of a tessellation control shader, which also have to stand outside any
//! construct and before any `return`. In HLSL they include whatever needs a parameter of `main`.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Scope, StorageClass};
use spvx_ir::{Error, Function, Op, Result, Stage, Type, Value};

use crate::builder::{Builder, Step};
use crate::specialize::copy_body;
use crate::stage_io::INTERPOLATIONS;

fn may_occur(b: &Builder<'_>) -> bool {
    let needs_main = || {
        matches!(b.entry.stage, Stage::Geometry | Stage::Task | Stage::Mesh | Stage::AnyHit)
            || b.ops.contains_any(&INTERPOLATIONS)
    };
    b.entry.stage == Stage::TessellationControl
        || b.ops.contains(Op::BeginInvocationInterlockEXT)
        || (b.is_direct3d() && needs_main())
}

pub(crate) fn is_entry_only(b: &Builder<'_>, inst: Value) -> bool {
    let is_payload = |&arg: &Value| b.types.storage_class(b.ty(arg)) == Some(StorageClass::TaskPayloadWorkgroupEXT);
    match b.op(inst) {
        Op::Barrier => b.entry.stage == Stage::TessellationControl && b.literal(inst, 0) == Scope::Workgroup as u32,
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => true,
        _ if !b.is_direct3d() => false,
        Op::EmitVertex | Op::EmitStreamVertex | Op::EndPrimitive | Op::EndStreamPrimitive => true,
        op if op.ends_invocation() || INTERPOLATIONS.contains(&op) => true,
        _ => b.entry.stage == Stage::Mesh && b.args(inst).iter().any(is_payload),
    }
}

/// Inlines every function that has one.
pub(crate) fn inline(b: &mut Builder<'_>) -> Result<()> {
    if !may_occur(b) {
        return Ok(());
    }
    let mut inlined = FxHashSet::default();
    for function in b.functions.clone() {
        b.rewrite(function, |b, inst| match b.op(inst) {
            Op::Call if inlined.contains(&b.callee(inst)) => inline_call(b, inst, b.callee(inst)),
            _ => Ok(Step::Keep),
        })?;
        if function != b.entry.function && b.module.functions[function].body.iter().any(|&inst| is_entry_only(b, inst))
        {
            inlined.insert(function);
        }
    }
    b.functions.retain(|function| !inlined.contains(function));
    b.update_calls()
}

fn inline_call(b: &mut Builder<'_>, call: Value, callee: Function) -> Result<Step> {
    let def = b.module.functions[callee].clone();
    let mut copies: FxHashMap<Value, Value> =
        def.parameters.iter().copied().zip(b.args(call).iter().copied()).collect();
    let body = b.aside(|b| {
        copy_body(b, &def.body, &mut copies);
        Ok(())
    })?;
    let result = (def.result != Type::VOID).then(|| b.temporary(def.result));
    splice(b, body, result, |_, _| Ok(Step::Keep))?;
    Ok(result.map_or(Step::Remove, |result| Step::Replace(b.load(result))))
}

/// Puts the body of the old entry function in its wrapper, and shows `visit` each instruction.
pub(crate) fn inline_entry(
    b: &mut Builder<'_>,
    entry: Function,
    visit: impl FnMut(&mut Builder<'_>, Value) -> Result<Step>,
) -> Result<()> {
    b.functions.retain(|&function| function != entry);
    let body = std::mem::take(&mut b.module.functions[entry].body);
    splice(b, body, None, visit)
}

/// Emits a function's body, whose returns then go to its end.
pub(crate) fn splice(
    b: &mut Builder<'_>,
    body: Vec<Value>,
    result: Option<Value>,
    mut visit: impl FnMut(&mut Builder<'_>, Value) -> Result<Step>,
) -> Result<()> {
    let returns = |b: &Builder<'_>, inst: Value| matches!(b.op(inst), Op::Return | Op::ReturnValue);
    let returns_early = body.iter().rev().skip(1).any(|&inst| returns(b, inst));
    let label = returns_early.then(|| b.open(Op::Once, &[]));
    let mut visit = |b: &mut Builder<'_>, inst: Value| {
        if !returns(b, inst) {
            return visit(b, inst);
        }
        result.inspect(|&result| b.store(result, b.arg(inst, 0)));
        label.map(|label| b.statement(Op::Exit, &[], &[label]));
        Ok(Step::Remove)
    };
    body.into_iter().try_for_each(|inst| b.step(inst, &mut visit))?;
    label.inspect(|_| b.mark(Op::End));
    b.check_growth()
}

/// Opens each outermost `Once` only after the last of them, if nothing leaves it before. Optimisers wrap a whole
/// function in one to get rid of its returns.
fn uncover(b: &mut Builder<'_>) {
    let mut body = std::mem::take(&mut b.module.functions[b.entry.function].body);
    let (mut depth, mut once) = (0, None);
    for position in 0..body.len() {
        let (inst, op) = (body[position], b.op(body[position]));
        match once {
            _ if depth == 0 => once = (op == Op::Once).then_some(position),
            Some(start) if op == Op::Exit && b.literals(inst) == b.literals(body[start]) => once = None,
            Some(start) if depth == 1 && is_entry_only(b, inst) => {
                body[start..=position].rotate_left(1);
                once = Some(position);
            }
            _ => {}
        }
        depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
    }
    b.module.functions[b.entry.function].body = body;
}

/// The first of them that stands inside a construct, or after a `return`.
fn misplaced(b: &Builder<'_>) -> Option<Value> {
    b.functions.iter().find_map(|&function| {
        let (mut depth, mut is_clear) = (0, function == b.entry.function);
        b.module.functions[function].body.iter().copied().find(|&inst| {
            let op = b.op(inst);
            depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
            is_clear &= op != Op::Return;
            is_entry_only(b, inst) && (depth > 0 || !is_clear)
        })
    })
}

/// An interlock that is still misplaced grows to cover the whole shader. A barrier is refused.
pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.is_direct3d() || !may_occur(b) { Ok(()) } else { bring_to_top_level(b) }
}

pub(crate) fn bring_to_top_level(b: &mut Builder<'_>) -> Result<()> {
    uncover(b);
    let Some(inst) = misplaced(b) else { return Ok(()) };
    if b.op(inst) == Op::Barrier {
        return Err(Error::unsupported(
            b[inst].offset,
            "the target allows this barrier only outside any branch or loop, and before any `return`",
        ));
    }
    b.rewrite_all(|b, inst| Ok(if is_entry_only(b, inst) { Step::Remove } else { Step::Keep }))?;
    b.wrap_entry("interlocked", |b, inner| {
        b.mark(Op::BeginInvocationInterlockEXT);
        b.call(inner, &[]);
        b.mark(Op::EndInvocationInterlockEXT);
        Ok(())
    })
}
