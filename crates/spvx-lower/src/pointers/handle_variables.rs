//! Removes variables that hold images, samplers or acceleration structures, which no target can assign.
//!
//! That is possible where each load can only see one store: the variable's only store, or an earlier store in the same
//! stretch of straight code.
//!
//! ```text
//! before:  sampler2D copy = picture;  o = texture(copy, uv);
//! after:   o = texture(picture, uv);
//! ```

use rustc_hash::FxHashMap;
use spvx_ir::{Effects, Memory, Op, Result, Traits, Value};

use crate::rewrite::{Census, Cursor, Step};

pub(super) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    if !census.has_handle_variables {
        return Ok(());
    }
    let points_at_handle = |c: &Cursor<'_>, pointer: Value| {
        let ty = c.pointee(pointer);
        c.memory(pointer) == Memory::Local
            && !c.types.is_aggregate(ty)
            && c.types.traits(ty).intersects(Traits::HANDLE | Traits::OPAQUE)
    };
    let holds_handle = |c: &Cursor<'_>, variable: Value| c.op(variable) == Op::Local && points_at_handle(c, variable);
    // Callees come first, so by the time a call is rewritten, the callee takes the handle itself and not a pointer.
    for function in c.functions.clone() {
        let def = &c.module.functions[function];
        let mut stores = FxHashMap::<Value, u32>::default();
        for &store in def.body.iter().filter(|&&inst| c.op(inst) == Op::Store) {
            *stores.entry(c.arg(store, 0)).or_default() += 1;
        }
        // Each variable's value, with the stretch of straight code that stored it.
        let mut current = FxHashMap::<Value, (Value, u32)>::default();
        for parameter in def.parameters.clone() {
            if points_at_handle(c, parameter) && !stores.contains_key(&parameter) {
                c[parameter].ty = c.pointee(parameter);
                current.insert(parameter, (parameter, 0));
            }
        }
        let mut stretch = 0;
        c.rewrite(function, |c, inst| {
            let op = c.op(inst);
            stretch += u32::from(op.has(Effects::CONTROL));
            let held = |c: &Cursor<'_>, variable: Value| match current.get(&variable) {
                Some(&(value, home)) if home == stretch || stores.get(&variable).is_none_or(|&count| count == 1) => {
                    Ok(Some(value))
                }
                None if !holds_handle(c, variable) => Ok(None),
                _ => Err(c.not_a_resource()),
            };
            match op {
                Op::Load => return Ok(held(c, c.arg(inst, 0))?.map_or(Step::Keep, Step::Replace)),
                Op::Store if holds_handle(c, c.arg(inst, 0)) => {
                    current.insert(c.arg(inst, 0), (c.arg(inst, 1), stretch));
                    return Ok(Step::Remove);
                }
                Op::Call => {
                    for position in 0..c.args(inst).len() {
                        let (arg, parameter) =
                            (c.arg(inst, position), c.module.functions[c.callee(inst)].parameters[position]);
                        match held(c, arg)? {
                            Some(value) if c.ty(value) == c.ty(parameter) => c.args_mut(inst)[position] = value,
                            Some(_) => return Err(c.not_a_resource()),
                            None if c.ty(arg) != c.ty(parameter) => return Err(c.not_a_resource()),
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
