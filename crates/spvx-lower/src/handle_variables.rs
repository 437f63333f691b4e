//! Removes variables that hold images, samplers or acceleration structures, which no target can assign.
//!
//! That is possible where each load can only see one store: the variable's only one, or one just before it.

use rustc_hash::FxHashMap;
use spvx_ir::{Effects, Memory, Op, Result, Traits, Value};

use crate::builder::{Builder, Step};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.has_handle_variables {
        return Ok(());
    }
    let points_at_handle = |b: &Builder<'_>, pointer: Value| {
        let ty = b.pointee(pointer);
        b.memory(pointer) == Memory::Local
            && !b.types.is_aggregate(ty)
            && b.types.traits(ty).intersects(Traits::HANDLE | Traits::OPAQUE)
    };
    let holds_handle = |b: &Builder<'_>, variable: Value| b.op(variable) == Op::Local && points_at_handle(b, variable);
    // Callees come first, so a caller finds the parameters already taking the handle itself.
    for function in b.functions.clone() {
        let def = &b.module.functions[function];
        let mut stores = FxHashMap::<Value, u32>::default();
        for &store in def.body.iter().filter(|&&inst| b.op(inst) == Op::Store) {
            *stores.entry(b.arg(store, 0)).or_default() += 1;
        }
        // Each variable's value, with the stretch of straight code that stored it.
        let mut current = FxHashMap::<Value, (Value, u32)>::default();
        for parameter in def.parameters.clone() {
            if points_at_handle(b, parameter) && !stores.contains_key(&parameter) {
                b[parameter].ty = b.pointee(parameter);
                current.insert(parameter, (parameter, 0));
            }
        }
        let mut stretch = 0;
        b.rewrite(function, |b, inst| {
            let op = b.op(inst);
            stretch += u32::from(op.has(Effects::CONTROL));
            let held = |b: &Builder<'_>, variable: Value| match current.get(&variable) {
                Some(&(value, home)) if home == stretch || stores.get(&variable).is_none_or(|&count| count == 1) => {
                    Ok(Some(value))
                }
                None if !holds_handle(b, variable) => Ok(None),
                _ => Err(crate::handles::not_a_resource(b)),
            };
            match op {
                Op::Load => return Ok(held(b, b.arg(inst, 0))?.map_or(Step::Keep, Step::Replace)),
                Op::Store if holds_handle(b, b.arg(inst, 0)) => {
                    current.insert(b.arg(inst, 0), (b.arg(inst, 1), stretch));
                    return Ok(Step::Remove);
                }
                Op::Call => {
                    for position in 0..b.args(inst).len() {
                        let (arg, parameter) =
                            (b.arg(inst, position), b.module.functions[b.callee(inst)].parameters[position]);
                        match held(b, arg)? {
                            Some(value) if b.ty(value) == b.ty(parameter) => b.args_mut(inst)[position] = value,
                            Some(_) => return Err(crate::handles::not_a_resource(b)),
                            None if b.ty(arg) != b.ty(parameter) => return Err(crate::handles::not_a_resource(b)),
                            None => {}
                        }
                    }
                }
                _ => {}
            }
            Ok(Step::Keep)
        })?;
    }
    Ok(())
}
