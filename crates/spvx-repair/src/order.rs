//! Puts the blocks of a function in structured order.
//!
//! That is a reverse postorder in which a header's last successors are its continue target and its merge block. It
//! depends on the graph and its labels alone, so ordering twice changes nothing.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use spvx_ir::{Binary, Block, Definitions, Patch, Result, Sorting};

use crate::Change;
use crate::body::Body;
use crate::flow::{Edges, Flow, edges, graph};

pub(crate) fn repair<'a>(
    definitions: &Definitions<'a>,
    functions: &[(Flow, Body<'a>)],
    reorder: bool,
    changes: &mut Vec<Change>,
) -> Result<Option<Binary>> {
    let binary = definitions.binary();
    let mut patch = Patch::new(binary);
    for (flow, body) in functions {
        let early =
            body.blocks.keys().find_map(|block| Some((block, missed_dominator(definitions, body, flow, block)?)));
        if early.is_none() && !reorder {
            continue;
        }
        let order = structured_order(body, flow)?;
        if order.is_sorted() {
            continue;
        }
        let ranges = order.iter().map(|&block| body.blocks[block].words.clone());
        let words: Vec<u32> =
            ranges.flat_map(|range| &binary.words()[range.start as usize..range.end as usize]).copied().collect();
        let start = body.blocks[Block::default()].words.start;
        patch.splice(start..start + words.len() as u32, words);
        let early = early.map(|(block, dominator)| (body.blocks[block].label, body.blocks[dominator].label));
        changes.push(Change::Order { function: body.function, early });
    }
    patch.finish()
}

/// A later block that `block` has to follow, if there is one. That is its dominator, or for an unreachable block, one
/// whose values it uses.
fn missed_dominator<'a>(definitions: &Definitions<'a>, body: &Body<'a>, flow: &Flow, block: Block) -> Option<Block> {
    if flow.dominators.is_reachable(block) {
        return flow.dominators.immediate(block).filter(|&dominator| dominator > block);
    }
    let words = body.blocks[block].words.clone();
    let uses = definitions.binary().instructions_in(words.clone()).flatten().filter(|raw| !raw.is(Op::Phi));
    let used = uses.flat_map(|raw| definitions.references(raw)).filter_map(|id| definitions.get(id));
    used.filter(|found| found.offset >= words.end && !found.is(Op::Label)).find_map(|found| {
        let blocks = body.blocks.values().as_slice();
        let index = blocks.partition_point(|other| other.words.end <= found.offset);
        (index < blocks.len()).then(|| Block::from_u32(index as u32))
    })
}

fn structured_order(body: &Body<'_>, flow: &Flow) -> Result<Vec<Block>> {
    let structural = Flow::structural(body);
    for (header, block) in body.blocks.iter().filter(|&(header, _)| flow.dominators.is_reachable(header)) {
        let encloses = |end: Block| structural.dominators.dominates(header, end);
        if let Some(raw) = block
            .merge_instruction
            .filter(|_| block.merge == Some(header) || !block.merge.into_iter().chain(block.continuing).all(encloses))
        {
            return Err(spvx_ir::Error::invalid(
                raw.offset,
                "the header does not dominate its merge block or its continue target",
            ));
        }
    }
    let edges = edges(body, |from, block| {
        // Of several edges to one block the last decides its place, so the ordered cases override the targets.
        let cases = if block.terminator.is(Op::Switch) { cases(body, &structural, from) } else { Vec::new() };
        block.targets.iter().copied().chain(cases).chain(block.continuing).chain(block.merge)
    });
    Ok(with_strays(body, flow, &edges, graph(body, &edges, Block::default()).order()))
}

/// The targets of a switch, each once. They are in operand order, except that a case follows the one that falls into
/// it.
fn cases(body: &Body<'_>, Flow { cfg, dominators }: &Flow, header: Block) -> Vec<Block> {
    let block = &body.blocks[header];
    let mut is_target = FxHashSet::default();
    let targets: Vec<Block> =
        block.targets.iter().copied().filter(|&to| Some(to) != block.merge && is_target.insert(to)).collect();
    let is_child = |block: &Block| dominators.immediate(*block) == Some(header);
    let source = |case: Block| {
        let is_foreign = |&&from: &&Block| from != header && !dominators.dominates(case, from);
        let &from = cfg.predecessors(case).iter().find(is_foreign)?;
        let mut ancestors = std::iter::successors(Some(from), |&block| dominators.immediate(block));
        ancestors.find(is_child).filter(|source| is_target.contains(source))
    };
    let falls: FxHashMap<Block, Block> =
        targets.iter().copied().filter(is_child).filter_map(|case| Some((source(case)?, case))).collect();
    let fallen_into: FxHashSet<Block> = falls.values().copied().collect();
    let heads = targets.iter().filter(|case| !fallen_into.contains(case));
    heads.flat_map(|&head| std::iter::successors(Some(head), |case| falls.get(case).copied())).collect()
}

/// `placed` with the strays added: the blocks that are not even a merge block or continue target of a placed one. A
/// stray goes last, unless it leads to a placed block that is unreachable. That block may use the stray's values, so
/// the stray goes right before it.
fn with_strays(body: &Body<'_>, flow: &Flow, edges: &Edges, placed: &[Block]) -> Vec<Block> {
    let mut slots = SecondaryMap::<Block, usize>::with_default(placed.len());
    placed.iter().enumerate().for_each(|(rank, &block)| slots[block] = rank);
    let mut order = order_strays(body, edges, |block| slots[block] == placed.len());
    for &stray in order.iter().rev() {
        let followers = body.blocks[stray].structural_successors().filter(|&to| !flow.dominators.is_reachable(to));
        slots[stray] = followers.map(|to| slots[to]).min().unwrap_or(placed.len());
    }
    order.extend(placed);
    order.order_by(|&block| slots[block]);
    order
}

/// The stray blocks in reverse postorder. The search starts from those that nothing leads to, and then from the headers
/// of loops that nothing enters.
fn order_strays(body: &Body<'_>, edges: &Edges, is_stray: impl Fn(Block) -> bool) -> Vec<Block> {
    let mut strays: Vec<Block> = body.blocks.keys().filter(|&block| is_stray(block)).collect();
    strays.order_by(|&block| (body.blocks[block].continuing.is_none(), body.blocks[block].label));
    let mut edges: Edges = edges.iter().copied().filter(|&(from, to)| is_stray(from) && is_stray(to)).collect();
    let is_entered: FxHashSet<Block> = edges.iter().map(|&(_, to)| to).collect();
    // The search takes a node's last edge first, so the preferred starts come last.
    let (root, entries) = (body.blocks.next_key(), strays.iter().filter(|block| !is_entered.contains(block)));
    edges.extend(strays.iter().rev().chain(entries).map(|&block| (root, block)));
    graph(body, &edges, root).order()[1..].to_vec()
}
