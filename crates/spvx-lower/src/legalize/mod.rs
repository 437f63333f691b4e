//! Replaces the types and the operations that the target lacks. The phases before it use both freely.
//!
//! **Leaves** only the target's types, and none of the operations that SPIR-V has in a shape of its own, such as
//! shuffles, insertions and unordered comparisons. The operands of an integer operation have the sign that it reads
//! them by.

mod helper_lanes;
mod integer_ranges;
mod long_integers;
mod narrow;
mod nested_arrays;
mod operations;
mod precise;
mod precision;
mod square_matrices;

use spvx_ir::{OpSet, Result, Sign, Traits, Value};

use crate::rewrite::{Breach, Cursor, LoopBounds, ensure};
use crate::target::Capabilities;

/// The operations that no target has.
const FOREIGN: OpSet = {
    use spvx_ir::Op::*;
    OpSet::of(&[VectorShuffle, CompositeInsert, VectorInsertDynamic, CopyObject, ModfStruct, FrexpStruct, FOrdNotEqual])
        .with(&[FUnordEqual, FUnordLessThan, FUnordLessThanEqual, FUnordGreaterThan, FUnordGreaterThanEqual])
        .with(&[IAddCarry, ISubBorrow, UMulExtended, SMulExtended, SDot, UDot, SUDot, SMod, FRem])
};

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<LoopBounds> {
    c.pass("long-integers", long_integers::run)?;
    c.pass("narrow", narrow::run)?;
    c.pass("nested-arrays", nested_arrays::run)?;
    c.pass("square-matrices", square_matrices::run)?;
    let bounds = c.pass("integer-ranges", integer_ranges::run)?;
    c.pass("precise", precise::run)?;
    c.pass("operations", operations::run)?;
    c.pass("helper-lanes", helper_lanes::run)?;
    c.update_calls()?;
    c.pass("precision", precision::run)?;
    c.end_phase("legalize", leaves)?;
    Ok(bounds)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    let mut lacking = c.target.profile.widened;
    lacking.set(Traits::NON_SQUARE_MATRIX, !c.can(Capabilities::NON_SQUARE_MATRICES));
    lacking.set(Traits::NESTED_ARRAY, !c.target.keeps_nested_arrays());
    for inst in c.instructions().filter(|&inst| !c.is_cooperative_arithmetic(inst)) {
        let (op, ty) = (c.op(inst), c.ty(inst));
        ensure(c.is_pointer(inst) || !c.types.traits(ty).intersects(lacking), inst, "the target lacks its type")?;
        ensure(!FOREIGN.contains(op), inst, "no target has this operation")?;
        // Without unsigned integers, every integer is written as a signed one.
        let is_comparison = c.can(Capabilities::TRUE_INTEGERS)
            && ty.is_bool()
            && matches!(op.sign(), Sign::Signed | Sign::Unsigned)
            && op.is_arithmetic();
        let has_sign = |&arg: &Value| c.ty(arg).is_signed() == (op.sign() == Sign::Signed);
        ensure(!is_comparison || c.args(inst).iter().all(has_sign), inst, "an operand has the wrong sign")?;
    }
    Ok(())
}
