//! Instructions that a target allows only in `main`.
//!
//! In GLSL these are interlocks and the barrier of a tessellation control shader, which also have to stand outside any
//! construct and before any `return`. In HLSL they include whatever needs a parameter of `main`.

use spirv::{Scope, StorageClass};
use spvx_ir::{Error, Op, Result, Stage, Value};

use super::{Cursor, Step};
use crate::target::{INTERPOLATIONS, Policies};

/// Whether the shader may have any entry-only instruction. This is a quick test that reads no body.
pub fn may_occur(c: &Cursor<'_>) -> bool {
    let needs_main = || {
        matches!(c.entry.stage, Stage::Geometry | Stage::Task | Stage::Mesh | Stage::AnyHit)
            || c.ops.contains_any(&INTERPOLATIONS)
    };
    c.entry.stage == Stage::TessellationControl
        || c.ops.contains(Op::BeginInvocationInterlockEXT)
        || (c.follows(Policies::PORTS_IN_SIGNATURE) && needs_main())
}

pub fn is_entry_only(c: &Cursor<'_>, inst: Value) -> bool {
    let is_payload = |&arg: &Value| c.types.storage_class(c.ty(arg)) == Some(StorageClass::TaskPayloadWorkgroupEXT);
    match c.op(inst) {
        Op::Barrier => c.entry.stage == Stage::TessellationControl && c.literal(inst, 0) == Scope::Workgroup as u32,
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => true,
        _ if !c.follows(Policies::PORTS_IN_SIGNATURE) => false,
        Op::EmitVertex | Op::EmitStreamVertex | Op::EndPrimitive | Op::EndStreamPrimitive => true,
        op if op.ends_invocation() || INTERPOLATIONS.contains(&op) => true,
        _ => c.entry.stage == Stage::Mesh && c.args(inst).iter().any(is_payload),
    }
}

/// Moves the start of each outermost `Once` down past the entry-only instructions in it, as long as no jump leaves the
/// `Once` before them. Optimisers wrap a whole function in a `Once` to get rid of its returns.
fn uncover(c: &mut Cursor<'_>) {
    let mut body = std::mem::take(&mut c.module.functions[c.entry.function].body);
    let (mut depth, mut once) = (0, None);
    for position in 0..body.len() {
        let (inst, op) = (body[position], c.op(body[position]));
        match once {
            _ if depth == 0 => once = (op == Op::Once).then_some(position),
            Some(start) if op == Op::Exit && c.literals(inst) == c.literals(body[start]) => once = None,
            Some(start) if depth == 1 && is_entry_only(c, inst) => {
                body[start..=position].rotate_left(1);
                once = Some(position);
            }
            _ => {}
        }
        depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
    }
    c.module.functions[c.entry.function].body = body;
}

/// The first entry-only instruction that stands inside a construct, or after a `return`.
fn misplaced(c: &Cursor<'_>) -> Option<Value> {
    c.functions.iter().find_map(|&function| {
        let (mut depth, mut is_clear) = (0, function == c.entry.function);
        c.module.functions[function].body.iter().copied().find(|&inst| {
            let op = c.op(inst);
            depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
            is_clear &= op != Op::Return;
            is_entry_only(c, inst) && (depth > 0 || !is_clear)
        })
    })
}

/// Moves entry-only instructions out of all constructs. Where that fails, an interlock grows to cover the whole shader,
/// and a barrier is refused.
pub fn bring_to_top_level(c: &mut Cursor<'_>) -> Result<()> {
    uncover(c);
    let Some(inst) = misplaced(c) else { return Ok(()) };
    if c.op(inst) == Op::Barrier {
        return Err(Error::unsupported(
            c[inst].offset,
            "the target allows this barrier only outside any branch or loop, and before any `return`",
        ));
    }
    c.rewrite_all(|c, inst| Ok(if is_entry_only(c, inst) { Step::Remove } else { Step::Keep }))?;
    c.wrap_entry("interlocked", |c, inner| {
        c.mark(Op::BeginInvocationInterlockEXT);
        c.call(inner, &[]);
        c.mark(Op::EndInvocationInterlockEXT);
        Ok(())
    })
}
