//! Dominators and post-dominators, by iterating over the blocks in reverse postorder until nothing changes.
//!
//! Each block also gets an interval in a preorder of the tree, so that asking about dominance compares two numbers.

use smallvec::smallvec;
use spvx_ir::Block;

use crate::Table;
use crate::cfg::{Cfg, index};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<Block>,
    /// Its place in reverse postorder.
    rank: u32,
    /// Its place in a preorder of the tree, and how many blocks it dominates.
    first: u32,
    size: u32,
    /// The last search for a common ancestor that has climbed past it.
    passed_in: u32,
}

#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Table<Node>,
    /// How many times the common ancestor of a block's predecessors has been searched for.
    searches: u32,
}

impl Dominators {
    pub fn compute(cfg: &Cfg) -> Self {
        let blank = Node { parent: None, rank: UNREACHED, first: 0, size: 0, passed_in: 0 };
        let mut this = Self { nodes: smallvec![blank; cfg.block_count()], searches: 0 };
        for (rank, &block) in (0..).zip(cfg.order()) {
            this.nodes[index(block)] = Node { rank, size: 1, ..blank };
        }
        while this.refine(cfg) {}
        this.number(cfg);
        this
    }

    fn node(&self, block: Block) -> Node {
        self.nodes[index(block)]
    }

    /// Recomputes each block's immediate dominator from its predecessors, and says whether any has changed.
    fn refine(&mut self, cfg: &Cfg) -> bool {
        let mut changed = false;
        for &block in &cfg.order()[1..] {
            self.searches += 1;
            let mut parent = None;
            for &from in cfg.predecessors(block) {
                if self.node(from).parent.is_some() || self.node(from).rank == 0 {
                    parent = Some(parent.map_or(from, |so_far| self.common_ancestor(so_far, from)));
                }
            }
            changed |= std::mem::replace(&mut self.nodes[index(block)].parent, parent) != parent;
        }
        changed
    }

    /// What the search has passed before lies below `so_far`, so that many ways into one block climb the tree only once
    /// in all.
    fn common_ancestor(&mut self, mut so_far: Block, mut other: Block) -> Block {
        while so_far != other && self.node(other).passed_in != self.searches {
            let later = if self.node(so_far).rank > self.node(other).rank { &mut so_far } else { &mut other };
            self.nodes[index(*later)].passed_in = self.searches;
            *later = self.node(*later).parent.expect("only the root has no parent, and it ranks first");
        }
        so_far
    }

    fn number(&mut self, cfg: &Cfg) {
        // The first loop places each subtree among its siblings, and the second places it in the whole tree.
        for &block in cfg.order().iter().rev() {
            if let Node { parent: Some(parent), size, .. } = self.node(block) {
                self.nodes[index(block)].first = self.node(parent).size;
                self.nodes[index(parent)].size += size;
            }
        }
        for &block in cfg.order() {
            self.nodes[index(block)].first += self.node(block).parent.map_or(0, |parent| self.node(parent).first);
        }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.node(block).rank != UNREACHED
    }

    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.node(block).parent
    }

    /// Whether every path to `b` passes through `a`. False if either is unreachable.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (self.node(a), self.node(b));
        b.size > 0 && b.first.wrapping_sub(a.first) < a.size
    }
}

#[derive(Clone, Debug)]
pub struct PostDominators(Dominators);

impl PostDominators {
    pub fn compute(cfg: &Cfg) -> Self {
        Self(Dominators::compute(&cfg.reversed()))
    }

    /// Whether some path leads from `block` out of the function.
    pub fn can_finish(&self, block: Block) -> bool {
        self.0.is_reachable(block)
    }

    /// Whether every path from `b` out of the function passes through `a`.
    pub fn post_dominates(&self, a: Block, b: Block) -> bool {
        self.0.dominates(a, b)
    }
}

#[cfg(test)]
mod tests;
