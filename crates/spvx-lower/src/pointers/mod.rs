//! Removes the pointers that neither GLSL nor HLSL has.
//!
//! **Leaves** only pointers that lead, by access chains, to a variable or to a parameter. Such a parameter points at a
//! caller's local variable, and if it is written, nothing else in the call reaches that variable. So `inout` can stand
//! for it.

mod addressed_memory;
mod addresses;
mod array_parameters;
mod handle_variables;
mod heap_indices;
mod inlining;
mod parameters;
mod specialize;
mod task_blocks;
mod variable_pointers;

use spvx_ir::{Flags, Memory, Op, Result, Traits};

use crate::rewrite::{Breach, Census, Cursor, ensure};

pub(crate) fn run(c: &mut Cursor<'_>, census: Census) -> Result<()> {
    c.pass("addresses", addresses::run)?;
    c.pass("task-blocks", task_blocks::run)?;
    c.pass("inlining", inlining::run)?;
    c.pass("handle-variables", |c| handle_variables::run(c, census))?;
    c.pass("variable-pointers", |c| variable_pointers::run(c, census))?;
    c.pass("specialize", |c| specialize::run(c, census))?;
    c.pass("parameters", parameters::run)?;
    c.pass("array-parameters", array_parameters::run)?;
    c.pass("heap-indices", heap_indices::run)?;
    c.end_phase("pointers", leaves)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    for inst in c.instructions() {
        let (op, args) = (c.op(inst), c.args(inst));
        ensure(!c.types.traits(c.ty(inst)).contains(Traits::ADDRESS), inst, "it is a buffer address")?;
        let is_derived = matches!(op, Op::AccessChain | Op::ImageTexelPointer | Op::RawAccessChainNV | Op::Words);
        ensure(is_derived || !c.is_pointer(inst), inst, "it is a pointer that is chosen at run time")?;
        if op != Op::Call {
            continue;
        }
        for (&arg, &parameter) in args.iter().zip(&c.module.functions[c.callee(inst)].parameters) {
            let shares_variable = args.iter().filter(|&&other| c.root(other) == c.root(arg)).count() > 1;
            let is_written = c.has(parameter, Flags::COPY_OUT);
            ensure(!(is_written && shares_variable), inst, "an argument that is written has an alias")?;
            ensure(
                !c.is_pointer(arg) || c.memory(arg) != Memory::Shared,
                inst,
                "it passes a pointer to shared memory",
            )?;
        }
    }
    Ok(())
}
