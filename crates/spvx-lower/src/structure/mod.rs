//! Turns each function's basic blocks into one structured body.
//!
//! **Leaves** well-typed bodies with no phi and no branch, in which constructs nest and each value comes before its
//! uses.

mod linearize;
mod long_vectors;
mod verbatim;

use spvx_ir::Result;

use crate::rewrite::{Breach, Census, Cursor};

pub(crate) fn run(c: &mut Cursor<'_>) -> Result<Census> {
    let census = c.pass("linearize", linearize::run)?;
    c.pass("long-vectors", long_vectors::run)?;
    c.pass("split-barriers", verbatim::join_barriers)?;
    c.end_phase("structure", leaves)?;
    Ok(census)
}

fn leaves(c: &Cursor<'_>) -> Result<(), Breach> {
    let verify = |&function| spvx_ir::verify(c, function).map_err(|(culprit, fault)| Breach(culprit, fault.into()));
    c.functions.iter().try_for_each(verify)
}
