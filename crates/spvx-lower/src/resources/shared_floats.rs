//! Before shader model 6.6, Direct3D has atomics only on integers. Floats in workgroup memory that an atomic reaches
//! are therefore kept as their bits.
//!
//! ```text
//! before:  shared float total;  x = atomicExchange(total, 1.0);
//! after:   shared uint total;   x = asfloat(atomicExchange(total, asuint(1.0)));
//! ```

use rustc_hash::FxHashSet;
use spirv::StorageClass;
use spvx_ir::{Op, Path, Result, Type, Value};

use crate::rewrite::{Cursor, Step, float_combination};
use crate::target::Capabilities;

const FLOAT_ATOMICS: [Op; 5] = [Op::AtomicFAdd, Op::AtomicFMin, Op::AtomicFMax, Op::AtomicExchange, Op::AtomicStore];

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.can(Capabilities::FLOAT_ATOMICS) || c.can(Capabilities::FLOAT_EXCHANGE) || !c.ops.contains_any(&FLOAT_ATOMICS)
    {
        return Ok(());
    }
    let instructions = c.functions.iter().flat_map(|&function| &c.module.functions[function].body);
    let targets = instructions.filter(|&&inst| FLOAT_ATOMICS.contains(&c.op(inst))).map(|&inst| c.root(c.arg(inst, 0)));
    let is_floats = |global: &spvx_ir::Global| {
        global.class == StorageClass::Workgroup && c.types.innermost(global.ty) == Type::FLOAT
    };
    let variables: FxHashSet<Value> = targets.filter(|&root| c.global(root).is_some_and(is_floats)).collect();
    if variables.is_empty() {
        return Ok(());
    }
    for variable in c.globals.iter().map(|own| own.value).filter(|own| variables.contains(own)).collect::<Vec<_>>() {
        let ty = c.module.types.with_innermost(c.module.pointee(variable), Type::UINT);
        c.retype_global(variable, ty);
    }
    c.rewrite_all(|c, inst| {
        let op = c.op(inst);
        if c.args(inst).first().is_none_or(|&pointer| !variables.contains(&c.root(pointer))) {
            return Ok(Step::Keep);
        }
        if !op.is_atomic() {
            return c.access_retyped(inst).map(Step::Replace);
        }
        let (mut args, semantics): (Path, _) = (c.args(inst).into(), c.literal(inst, 0));
        let old = match float_combination(op) {
            Some(combine) => c.update_bits_atomically(args[0], semantics, combine, args[1]),
            None => {
                args[1..].iter_mut().for_each(|arg| *arg = c.bitcast(*arg, Type::UINT));
                c.emit_with(op, if op == Op::AtomicStore { Type::VOID } else { Type::UINT }, &args, &[semantics])
            }
        };
        Ok(Step::Replace(c.bitcast(old, c.ty(inst))))
    })
}
