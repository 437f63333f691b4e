//! Keeps a compiler from fusing or reordering operations, where the target lacks the qualifier that forbids it.
//!
//! Without `precise`, each operand and each result passes through a function that the compiler cannot see through.
//! Without `invariant`, all that a varying depends on is precise, so that every program computes it alike.

use rustc_hash::FxHashSet;
use spirv::StorageClass;
use spvx_analysis::dependence::Dependence;
use spvx_ir::{Flags, Memory, Op, Path, Qualifiers, Result, Scalar, Stage, Type, Value};

use crate::builder::{Builder, Step};
use crate::stage_io::supplied;
use crate::{Abilities, Supplied};

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    // In a linked program, both sides of a varying get the qualifier.
    if !b.can(Abilities::INVARIANT_VARYINGS) && b.options.neighbours.is_none() && b.entry.stage != Stage::Fragment {
        keep_invariant(b)?;
    }
    if b.can(Abilities::PRECISE) {
        return Ok(());
    }
    let mut hidden = FxHashSet::default();
    b.rewrite_all_where(&|b, inst| b.has(inst, Flags::PRECISE), |b, inst| {
        b[inst].flags.remove(Flags::PRECISE);
        let ty = b.ty(inst);
        if !b.op(inst).is_float_arithmetic() {
            return Ok(Step::Keep);
        }
        if ty.scalar() != Scalar::F32 || !b.can(Abilities::BIT_CASTS) {
            let message = "the target has no `precise`, so its compiler may fuse or reorder this operation";
            b.approximate("precise-dropped", message, "use glsl330, essl300 or later, and glsl400 for doubles");
            return Ok(Step::Keep);
        }
        for position in 0..b.args(inst).len() {
            let operand = b.arg(inst, position);
            let is_given = b.op(operand) == Op::Load && b.memory(b.arg(operand, 0)) == Memory::Constant;
            if b.ty(operand).scalar() == Scalar::F32 && !is_given && !b.floats(operand) && !hidden.contains(&operand) {
                b.args_mut(inst)[position] = hide(b, operand);
            }
        }
        let result = b.reissue(inst, ty);
        let result = hide(b, result);
        hidden.insert(result);
        Ok(Step::Replace(result))
    })
}

/// The same value, of which the compiler knows nothing.
fn hide(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.ty(value);
    if ty.is_matrix() {
        let column = |index| {
            let column = b.extract(value, index);
            hide(b, column)
        };
        let columns: Path = (0..ty.columns()).map(column).collect();
        return b.emit(Op::CompositeConstruct, ty, &columns);
    }
    b.support("rounded", ["x"], [value], |b, [x]| {
        let zero = supplied::uniform(b, Supplied::Zero, "spvx_zero");
        let (bits, zeros) = (b.bitcast(x, Type::INT.with_lanes(ty.lanes())), b.splat(zero, ty.lanes()));
        // A value may pass through here twice, and two exclusive ors would cancel.
        let same = b.binary(Op::BitwiseOr, bits, zeros);
        b.bitcast(same, ty)
    })
}

fn keep_invariant(b: &mut Builder<'_>) -> Result<()> {
    let is_invariant = |port: &Value| {
        b.global(*port).is_some_and(|port| {
            let members = b.types.members(b.types.innermost(port.ty)).iter().map(|member| member.attributes);
            let asks = members.chain([port.attributes]).any(|own| own.has(Qualifiers::INVARIANT));
            asks && port.class == StorageClass::Output && port.attributes.builtin.is_none()
        })
    };
    let varyings: Path = b.ports.iter().copied().filter(is_invariant).collect();
    let Some(&first) = varyings.first() else { return Ok(()) };
    b.summarize_calls()?;
    let writers = b
        .instructions()
        .filter(|&inst| b.op(inst) != Op::Load && b.args(inst).iter().any(|&arg| varyings.contains(&b.root(arg))));
    let mut sources: Vec<Value> = Dependence::compute(b, &b.calls).behind(writers).collect();
    // The analysis does not look into functions that have no effects.
    if sources.iter().any(|&inst| b.op(inst) == Op::Call) {
        let callees = b.functions.iter().filter(|&&function| function != b.entry.function);
        sources.extend(callees.flat_map(|&function| &b.module.functions[function].body));
    }
    sources.retain(|&inst| b.op(inst).is_float_arithmetic());
    if b.can(Abilities::PRECISE) || b.can(Abilities::BIT_CASTS) {
        sources.into_iter().for_each(|inst| b[inst].flags |= Flags::PRECISE);
    } else if !sources.is_empty() {
        b.origin = b[first].offset;
        let message = "the target links an invariant varying only if both stages declare it so";
        b.approximate("invariant-dropped", message, "translate the stages together with `link`");
    }
    Ok(())
}
