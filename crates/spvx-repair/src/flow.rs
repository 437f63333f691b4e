//! The graphs of a function, with their dominators.

use spvx_analysis::cfg::{Cfg, Graph};
use spvx_analysis::dominators::Dominators;
use spvx_ir::Block;

use crate::body::{Body, RawBlock};

pub(crate) type Edges = Vec<(Block, Block)>;

pub(crate) struct Flow {
    pub cfg: Cfg,
    pub dominators: Dominators,
}

impl Flow {
    /// The graph of the edges that can be taken.
    pub fn real(body: &Body<'_>) -> Self {
        Self::new(body, &edges(body, |_, block| block.targets.iter().copied()))
    }

    /// The graph that also has edges from each header to its continue target and its merge block.
    pub fn structural(body: &Body<'_>) -> Self {
        Self::new(body, &edges(body, |_, block| block.structural_successors()))
    }

    fn new(body: &Body<'_>, edges: &Edges) -> Self {
        let cfg = graph(body, edges, Block::default());
        Self { dominators: Dominators::compute(&cfg), cfg }
    }
}

pub(crate) fn edges<'a, Successors: Iterator<Item = Block>>(
    body: &'a Body<'_>,
    successors: impl Fn(Block, &'a RawBlock<'_>) -> Successors,
) -> Edges {
    body.blocks.iter().flat_map(|(from, block)| successors(from, block).map(move |to| (from, to))).collect()
}

/// The graph of `edges` as seen from `root`. It has a spare node after the blocks, which may serve as the root.
pub(crate) fn graph(body: &Body<'_>, edges: &Edges, root: Block) -> Cfg {
    Cfg::from_graph(Graph::new(body.blocks.len() + 1, edges), root)
}
