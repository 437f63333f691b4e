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
    /// A graph of `nodes` nodes, each of which keeps its edges in the order given.
    pub fn new(nodes: usize, edges: &[(Block, Block)]) -> Self {
        let mut this = Self { starts: smallvec![0; nodes + 1], targets: smallvec![Block::default(); edges.len()] };
        let (starts, targets) = (&mut this.starts[..], &mut this.targets[..]);
        for &(from, _) in edges {
            starts[index(from)] += 1;
        }
        let mut end = 0;
        for start in &mut *starts {
            end += *start;
            *start = end;
        }
        for &(from, to) in edges.iter().rev() {
            starts[index(from)] -= 1;
            targets[starts[index(from)] as usize] = to;
        }
        this
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn edges(&self, from: Block) -> &[Block] {
        let bounds = &self.starts[index(from)..][..2];
        &self.targets[bounds[0] as usize..bounds[1] as usize]
    }

    /// The nodes that `root` reaches, in reverse postorder. Where there is a choice, an earlier edge's target comes
    /// first.
    fn reverse_postorder(&self, root: Block) -> Table<Block> {
        let seen = &mut Table::from_elem(false, self.node_count())[..];
        let (mut stack, mut order) = (Table::new(), Table::with_capacity(self.node_count()));
        let (mut node, mut remaining) = (root, self.edges(root));
        seen[index(root)] = true;
        loop {
            match remaining.split_last() {
                Some((&next, earlier)) if std::mem::replace(&mut seen[index(next)], true) => remaining = earlier,
                Some((&next, earlier)) => {
                    stack.push((node, earlier));
                    (node, remaining) = (next, self.edges(next));
                }
                None => {
                    order.push(node);
                    let Some(outer) = stack.pop() else { break };
                    (node, remaining) = outer;
                }
            }
        }
        order.reverse();
        order
    }
}

pub(crate) fn index(block: Block) -> usize {
    block.as_u32() as usize
}

/// A graph as seen from its root. A block that the root does not reach is not listed as a predecessor.
#[derive(Clone, Debug)]
pub struct Cfg {
    successors: Graph,
    predecessors: Graph,
    order: Table<Block>,
}

impl Cfg {
    /// The graph of `function`, which has to have at least one block.
    pub fn compute(module: &Module, function: &FunctionDef) -> Self {
        // Most small shaders are one block.
        if function.blocks.len() == 1 && module.targets(function.terminator(Block::default())).next().is_none() {
            let point = || Graph { starts: smallvec![0, 0], targets: Table::new() };
            return Self { successors: point(), predecessors: point(), order: smallvec![Block::default()] };
        }
        let mut edges = Table::with_capacity(function.blocks.len() * 3 / 2);
        let last_source = &mut Table::from_elem(None, function.blocks.len())[..];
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
        let mut reversed = Table::with_capacity(successors.targets.len());
        for &from in &order {
            successors.edges(from).iter().for_each(|&to| reversed.push((to, from)));
        }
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

    /// The blocks that `block` branches to, each once.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        self.successors.edges(block)
    }

    /// The reachable blocks that branch to `block`, each once, in reverse postorder.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.edges(block)
    }
}

#[cfg(test)]
mod tests;
