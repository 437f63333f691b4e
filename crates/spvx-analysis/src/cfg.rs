//! The control-flow graph of one function. It holds only edges that can be taken: merge declarations add none.

use smallvec::smallvec;
use spvx_ir::{Block, FunctionDef, Module};

use crate::Table;

/// A directed graph over blocks, with each node's edges side by side in one list.
#[derive(Clone, Debug)]
pub struct Graph {
    starts: Table<u32>,
    targets: Table<Block>,
}

impl Graph {
    /// Each node keeps its edges in the order given.
    pub fn new(nodes: usize, edges: &[(Block, Block)]) -> Self {
        let mut starts: Table<u32> = smallvec![0; nodes + 1];
        for &(from, _) in edges {
            starts[index(from)] += 1;
        }
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut targets: Table<Block> = smallvec![Block::default(); edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[index(from)] -= 1;
            targets[starts[index(from)] as usize] = to;
        }
        Self { starts, targets }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self, from: Block) -> &[Block] {
        &self.targets[self.starts[index(from)] as usize..self.starts[index(from) + 1] as usize]
    }

    /// The nodes that `root` reaches. Earlier edges lead to earlier nodes, wherever there is a choice.
    fn reverse_postorder(&self, root: Block) -> Table<Block> {
        let mut seen: Table<bool> = smallvec![false; self.node_count()];
        let mut stack: Table<(Block, usize)> = smallvec![(root, self.edges(root).len())];
        let mut order = Table::new();
        seen[index(root)] = true;
        while let Some((node, remaining)) = stack.last_mut() {
            if *remaining == 0 {
                order.push(*node);
                stack.pop();
                continue;
            }
            *remaining -= 1;
            let next = self.edges(*node)[*remaining];
            if !std::mem::replace(&mut seen[index(next)], true) {
                stack.push((next, self.edges(next).len()));
            }
        }
        order.reverse();
        order
    }
}

pub(crate) fn index(block: Block) -> usize {
    block.as_u32() as usize
}

/// A graph as seen from its root. What the root does not reach is nobody's predecessor.
#[derive(Clone, Debug)]
pub struct Cfg {
    successors: Graph,
    predecessors: Graph,
    order: Table<Block>,
}

impl Cfg {
    /// `function` has at least one block.
    pub fn compute(module: &Module, function: &FunctionDef) -> Self {
        // Most small shaders are one block.
        if function.blocks.len() == 1 && module.targets(function.terminator(Block::default())).next().is_none() {
            let point = || Graph { starts: smallvec![0, 0], targets: Table::new() };
            return Self { successors: point(), predecessors: point(), order: smallvec![Block::default()] };
        }
        let mut edges: Table<(Block, Block)> = Table::new();
        let mut last_source: Table<Option<Block>> = smallvec![None; function.blocks.len()];
        for from in function.blocks.keys() {
            for to in module.targets(function.terminator(from)) {
                if last_source[index(to)].replace(from) != Some(from) {
                    edges.push((from, to));
                }
            }
        }
        Self::from_graph(Graph::new(function.blocks.len(), &edges), Block::default())
    }

    pub fn from_graph(successors: Graph, root: Block) -> Self {
        let order = successors.reverse_postorder(root);
        let reversed: Table<_> =
            order.iter().flat_map(|&from| successors.edges(from).iter().map(move |&to| (to, from))).collect();
        Self { predecessors: Graph::new(successors.node_count(), &reversed), successors, order }
    }

    /// The same edges backwards, from a new root that leads to every block with no successor.
    pub fn reversed(&self) -> Self {
        let exit = Block::from_u32(self.block_count() as u32);
        let mut edges = Table::new();
        for &block in self.order() {
            edges.extend(self.predecessors(block).iter().map(|&from| (block, from)));
            edges.extend(self.successors(block).is_empty().then_some((exit, block)));
        }
        Self::from_graph(Graph::new(self.block_count() + 1, &edges), exit)
    }

    pub fn block_count(&self) -> usize {
        self.successors.node_count()
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Each once.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.edges(block)
    }

    /// Each once, in reverse postorder.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.edges(block)
    }
}

#[cfg(test)]
mod tests;
