//! Before shader model 6.6, Direct3D has atomics only on integers. Floats in workgroup memory that an atomic reaches
//! are therefore kept as their bits.

use smallvec::SmallVec;
use spirv::StorageClass;
use spvx_ir::{Op, Path, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

const FLOAT_ATOMICS: [Op; 5] = [Op::AtomicFAdd, Op::AtomicFMin, Op::AtomicFMax, Op::AtomicExchange, Op::AtomicStore];

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.is_direct3d() || b.can(Abilities::FLOAT_EXCHANGE) || !b.ops.contains_any(&FLOAT_ATOMICS) {
        return Ok(());
    }
    let instructions = b.functions.iter().flat_map(|&function| &b.module.functions[function].body);
    let targets = instructions.filter(|&&inst| FLOAT_ATOMICS.contains(&b.op(inst))).map(|&inst| b.root(b.arg(inst, 0)));
    let is_floats = |global: &spvx_ir::Global| {
        global.class == StorageClass::Workgroup && b.types.innermost(global.ty) == Type::FLOAT
    };
    let variables: SmallVec<[Value; 4]> = targets.filter(|&root| b.global(root).is_some_and(is_floats)).collect();
    if variables.is_empty() {
        return Ok(());
    }
    for &variable in &variables {
        let ty = b.module.types.with_innermost(b.module.pointee(variable), Type::UINT);
        b.retype_global(variable, ty);
    }
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        if b.args(inst).first().is_none_or(|&pointer| !variables.contains(&b.root(pointer))) {
            return Ok(Step::Keep);
        }
        if !op.is_atomic() {
            return b.access_retyped(inst).map(Step::Replace);
        }
        let (mut args, semantics): (Path, _) = (b.args(inst).into(), b.literal(inst, 0));
        let old = match crate::operations::float_combination(op) {
            Some(combine) => b.update_bits_atomically(args[0], semantics, combine, args[1]),
            None => {
                args[1..].iter_mut().for_each(|arg| *arg = b.bitcast(*arg, Type::UINT));
                b.emit_with(op, if op == Op::AtomicStore { Type::VOID } else { Type::UINT }, &args, &[semantics])
            }
        };
        Ok(Step::Replace(b.bitcast(old, b.ty(inst))))
    })
}
