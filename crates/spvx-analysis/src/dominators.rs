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
}

#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Table<Node>,
}

impl Dominators {
    pub fn compute(cfg: &Cfg) -> Self {
        let blank = Node { parent: None, rank: UNREACHED, first: 0, size: 0 };
        let mut this = Self { nodes: smallvec![blank; cfg.block_count()] };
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
            let is_placed = |&from: &Block| self.node(from).parent.is_some() || self.node(from).rank == 0;
            // Latest predecessor first, so that many exits to one block climb the tree only once in all.
            let placed = cfg.predecessors(block).iter().rev().copied().filter(is_placed);
            let parent = placed.reduce(|a, b| self.common_ancestor(a, b));
            changed |= std::mem::replace(&mut self.nodes[index(block)].parent, parent) != parent;
        }
        changed
    }

    fn common_ancestor(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.node(a).rank > self.node(b).rank { &mut a } else { &mut b };
            *later = self.node(*later).parent.expect("only the root has no parent, and it ranks first");
        }
        a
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
