//! Splits an unreachable block that is both a merge block and a continue target.
//!
//! The block keeps the role that its code suits: continue target if it leads back to the loop's header, and otherwise
//! merge block. A new merge block is `OpUnreachable`, and a new continue target branches to its header.

use std::collections::BTreeMap;

use spirv::Op;
use spvx_ir::{Binary, Block, Patch, Result};

use crate::body::Body;
use crate::flow::Flow;
use crate::{Change, Role};

pub(crate) fn split(
    binary: &Binary,
    body: &Body<'_>,
    flow: &Flow,
    patch: &mut Patch<'_>,
    changes: &mut Vec<Change>,
) -> Result<()> {
    let mut roles = BTreeMap::<Block, Vec<(Block, Role)>>::new();
    for (header, block) in &body.blocks {
        // A loop of one block is its own continue target, wherever it stands.
        let continuing = block.continuing.filter(|&target| target != header);
        for (target, role) in [(block.merge, Role::Merge), (continuing, Role::Continue)] {
            if let Some(target) = target.filter(|&target| !flow.dominators.is_reachable(target)) {
                roles.entry(target).or_default().push((header, role));
            }
        }
    }

    let (mut merge_operands, mut structural) = (BTreeMap::new(), None);
    for (shared, mut roles) in roles {
        let first = |wanted: Role| roles.iter().position(|&(_, role)| role == wanted);
        let (Some(merge), Some(_)) = (first(Role::Merge), first(Role::Continue)) else { continue };
        let Flow { cfg, dominators } = &*structural.get_or_insert_with(|| Flow::structural(body));
        let leads_back = |header| cfg.predecessors(header).iter().any(|&from| dominators.dominates(shared, from));
        let closed = roles.iter().position(|&(header, role)| role == Role::Continue && leads_back(header));
        let (owner, _) = roles.remove(closed.unwrap_or(merge));
        for (header, role) in roles {
            let (label, words) = (patch.new_id()?, &body.blocks[shared].words);
            let is_inner = header > owner || (header == owner && role == Role::Continue);
            let place = if is_inner { words.start } else { words.end };
            patch.insert(place, Op::Label, &[label])?;
            let block = &body.blocks[header];
            match role {
                Role::Merge => patch.insert(place, Op::Unreachable, &[])?,
                Role::Continue => {
                    patch.insert(place, Op::Branch, &[block.label])?;
                    // The new edge is never taken, so each phi may as well name itself as the value for it.
                    for phi in binary.instructions_in(block.words.clone()).flatten().filter(|raw| raw.is(Op::Phi)) {
                        patch.replace(phi, Op::Phi, &[phi.operands, &[phi.word(1)?, label]].concat())?;
                    }
                }
            }
            let raw = block.merge_instruction.expect("a header has a merge instruction");
            let operands = merge_operands.entry(header).or_insert_with(|| raw.operands.to_vec());
            operands[usize::from(role == Role::Continue)] = label;
            let op = if block.continuing.is_some() { Op::LoopMerge } else { Op::SelectionMerge };
            patch.replace(raw, op, operands)?;
            changes.push(Change::Split {
                block: body.blocks[shared].label,
                header: block.label,
                role,
                new_block: label,
            });
        }
    }
    Ok(())
}
