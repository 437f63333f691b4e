//! A tessellation control shader may write only its own control point, and GLSL wants to see that: the index has to
//! be `gl_InvocationID` itself, and no copy of it.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, StorageClass};
use spvx_ir::{Effects, Op, Qualifiers, Result, Stage, Type, Value};

use crate::builder::{Builder, Step};

pub(super) fn index_by_invocation(b: &mut Builder<'_>) -> Result<()> {
    if b.entry.stage != Stage::TessellationControl {
        return Ok(());
    }
    // Linking has handed them to the evaluation shader.
    let own = b.entry.modes.iter().find(|mode| crate::is_tessellation_mode(mode.mode));
    if let Some(mode) = own.filter(|_| b.options.neighbours.is_none()) {
        b.origin = mode.offset;
        b.note(
            "tessellation-modes",
            "GLSL takes the domain, spacing and winding only from the evaluation shader, which needs them too",
        );
    }
    let others = find_others(b);
    b.rewrite_all(|b, inst| {
        let is_point = |global: &spvx_ir::Global| {
            global.class == StorageClass::Output && global.attributes.has(Qualifiers::ARRAYED)
        };
        if b.op(inst) != Op::Store || !b.global(b.root(b.arg(inst, 0))).is_some_and(is_point) {
            return Ok(Step::Keep);
        }
        let mut place = b.place(b.arg(inst, 0));
        if !is_own_index(b, place.path[0], &others) {
            return Err(b.unsupported("GLSL can write a control point only if its index is plainly the invocation's"));
        }
        place.path[0] = b.builtin_input(BuiltIn::InvocationId, Type::INT);
        b.args_mut(inst)[0] = b.chain(place.root, &place.path);
        Ok(Step::Keep)
    })
}

/// `others` are the variables and parameters that may hold something else.
fn is_own_index(b: &Builder<'_>, mut value: Value, others: &FxHashSet<Value>) -> bool {
    while matches!(b.op(value), Op::Bitcast | Op::SConvert | Op::UConvert | Op::Load) {
        value = b.arg(value, 0);
    }
    match b.global(value) {
        Some(global) if global.class != StorageClass::Private => {
            global.attributes.builtin == Some(BuiltIn::InvocationId)
        }
        Some(global) => global.initializer.is_none() && !others.contains(&value),
        None => matches!(b.op(value), Op::Local | Op::Parameter) && !others.contains(&value),
    }
}

fn find_others(b: &Builder<'_>) -> FxHashSet<Value> {
    let mut others = FxHashSet::default();
    loop {
        let known = others.len();
        for &inst in b.functions.iter().rev().flat_map(|&function| &b.module.functions[function].body) {
            let mut flows = |from: Value, to: Value| {
                if !is_own_index(b, from, &others) {
                    others.insert(to);
                }
            };
            match (b.op(inst), b.args(inst)) {
                (Op::Store, &[pointer, value]) => flows(value, b.root(pointer)),
                (Op::Call, args) => {
                    for (&arg, &parameter) in args.iter().zip(&b.module.functions[b.callee(inst)].parameters) {
                        flows(arg, parameter);
                        if b.has(parameter, spvx_ir::Flags::COPY_OUT) {
                            flows(parameter, b.root(arg));
                        }
                    }
                }
                (op, args) if op.has(Effects::OUTPUTS) => others.extend(args.iter().map(|&arg| b.root(arg))),
                _ => {}
            }
        }
        if others.len() == known {
            return others;
        }
    }
}
