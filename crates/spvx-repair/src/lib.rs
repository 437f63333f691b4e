//! Finds and repairs three faults that producers of SPIR-V leave. Internal to `spvx`: nothing here is stable.
//!
//! It edits the original words and never decodes them, so whatever it does not know passes through.

mod body;
mod flow;
mod interfaces;
mod order;
mod shared_blocks;

use std::mem::discriminant;

use spvx_ir::{Binary, Definitions, Patch, Result, Suspicion};

use crate::body::Body;
use crate::flow::Flow;

/// One repair. Everything but an offset is an id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Interface {
        /// The word offset of the `OpEntryPoint`.
        offset: u32,
        missing: Vec<u32>,
        repeated: Vec<u32>,
        /// The variables that were listed, although before SPIR-V 1.4 a list may hold only inputs and outputs.
        foreign: Vec<u32>,
    },
    /// `new_block` has taken over from `block` as the merge block or the continue target of `header`.
    Split { block: u32, header: u32, role: Role, new_block: u32 },
    /// The blocks have been reordered. `early` is a block that stood too early, with the block that it has to follow.
    Order { function: u32, early: Option<(u32, u32)> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Merge,
    Continue,
}

pub struct Outcome {
    /// The repaired module, if there are changes.
    pub binary: Option<Binary>,
    pub changes: Vec<Change>,
}

/// The first change of each kind that [`repair`] would make, and how many there are of that kind. It searches only for the
/// faults that `suspicion` leaves possible. If an error or a limit ends the search, it gives those found before.
pub fn needed_changes(binary: &Binary, suspicion: Suspicion) -> Vec<(Change, usize)> {
    let mut kinds = Vec::<(Change, usize)>::new();
    if suspicion == Suspicion::None {
        return kinds;
    }
    let mut note = |change: Change| match kinds.last_mut() {
        Some((first, count)) if discriminant(first) == discriminant(&change) => *count += 1,
        _ => kinds.push((change, 1)),
    };
    let definitions = Definitions::new(binary);
    _ = interfaces::for_each_faulty(&definitions, &mut |_, _, change| {
        note(change);
        Ok(())
    });
    if suspicion == Suspicion::Any
        && let Ok(outcome) = repair_blocks(&definitions, Patch::new(binary), Vec::new(), false)
    {
        outcome.changes.into_iter().for_each(note);
    }
    kinds
}

/// Repairs a module. With `reorder`, every function gets its blocks in structured order, even if its order is valid.
pub fn repair(binary: &Binary, reorder: bool) -> Result<Outcome> {
    let (definitions, mut patch, mut changes) = (Definitions::new(binary), Patch::new(binary), Vec::new());
    interfaces::repair(&definitions, &mut patch, &mut changes)?;
    repair_blocks(&definitions, patch, changes, reorder)
}

/// Adds the repairs of blocks to those in `patch` and `changes`.
fn repair_blocks<'a>(
    definitions: &Definitions<'a>,
    mut patch: Patch<'a>,
    mut changes: Vec<Change>,
    reorder: bool,
) -> Result<Outcome> {
    let (binary, functions) = (definitions.binary(), functions(definitions)?);
    for (flow, body) in &functions {
        shared_blocks::split(binary, body, flow, &mut patch, &mut changes)?;
    }
    let offset = functions.first().map_or(0, |(_, body)| body.blocks[spvx_ir::Block::default()].words.start);
    // Ordering runs on the patched module, since the blocks that splitting has added need their places too.
    let binary = match patch.finish()? {
        // The graphs take many times the module's size, so each set is freed before the next is made.
        None => {
            let ordered = order::repair(definitions, &functions, reorder, &mut changes)?;
            drop(functions);
            ordered
        }
        Some(patched) => {
            drop(functions);
            let definitions = Definitions::new(&patched);
            order::repair(&definitions, &self::functions(&definitions)?, reorder, &mut changes)?.or(Some(patched))
        }
    };
    // Ordering a second time should change nothing. If it does, the control flow breaks the rules.
    if let Some(repaired) = &binary {
        let definitions = Definitions::new(repaired);
        if order::repair(&definitions, &self::functions(&definitions)?, reorder, &mut Vec::new())?.is_some() {
            return Err(spvx_ir::Error::invalid(
                offset,
                "the blocks of this function, or of a later one, have no structured order",
            ));
        }
    }
    Ok(Outcome { binary, changes })
}

/// The graph and the body of each function that has more than one block.
fn functions<'a>(definitions: &Definitions<'a>) -> Result<Vec<(Flow, Body<'a>)>> {
    let bodies = body::read(definitions)?.into_iter().filter(|body| body.blocks.len() > 1);
    Ok(bodies.map(|body| (Flow::real(&body), body)).collect())
}
