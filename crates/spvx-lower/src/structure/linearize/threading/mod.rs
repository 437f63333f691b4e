//! Removes the branches whose outcome is known: everywhere, or on each of the edges that lead to them.
//!
//! Producers turn `break`, `return` and Rust's `Option` into a phi of constants, and a branch on that phi. *Threading*
//! sends each edge straight to where that branch would take it. This is easy on blocks and hard on a tree, so it is done
//! here rather than in `simplify`.
//!
//! ```text
//! before:  if (i < n) { some = 1; } else { some = 0; }  switch (some) { case 0: break loop;  case 1: x(); }
//! after:   if (i >= n) break loop;  x();
//! ```
//!
//! No code is copied, and none moves to where other lanes would run it. The blocks that are skipped hold only phis and
//! cheap operations on them. Those values *float*: they are computed again at each use, from the phis' variables.

mod knowledge;
mod routes;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::cfg::Cfg;
use spvx_analysis::dominators::Dominators;
use spvx_ir::{Block, FunctionDef, Merge, Op, Sorting, Value};

use self::routes::Plan;
use super::phis::{self, PhiCopy};
use crate::rewrite::Cursor;

/// The most instructions that computing one floating value again may take.
const MAX_FLOATING_DEPTH: u32 = 6;

#[derive(Clone, Copy)]
pub(super) struct Floating {
    /// The block that it was defined in.
    pub home: Block,
    /// More than that of any floating value that it is computed from.
    pub depth: u32,
}

pub(super) struct Threaded {
    pub def: FunctionDef,
    pub copies: Vec<PhiCopy>,
    pub floating: FxHashMap<Value, Floating>,
}

/// Whether threading may find anything to do.
pub(super) fn is_promising(c: &Cursor<'_>, def: &FunctionDef, cfg: &Cfg) -> bool {
    cfg.order().iter().any(|&block| may_be_decided(c, def, block))
}

fn may_be_decided(c: &Cursor<'_>, def: &FunctionDef, block: Block) -> bool {
    let Some((&branch, code)) = def.block(block).split_last() else { return false };
    // A block that computes nothing may test again what an earlier branch has tested.
    let tests_again = || c.op(c.arg(branch, 0)) != Op::Phi && code.iter().all(|&inst| c.op(inst) == Op::Phi);
    matches!(c.op(branch), Op::BranchConditional | Op::BranchTable)
        && (knowledge::may_be_known(c, c.arg(branch, 0), 0) || tests_again())
}

/// Gives a changed copy of `def`, unless there is nothing to change. `copies` are those of all its phis.
pub(super) fn run(
    c: &mut Cursor<'_>,
    def: &FunctionDef,
    cfg: &Cfg,
    dominators: &Dominators,
    copies: &[PhiCopy],
) -> Option<Threaded> {
    let mut threader = Threader {
        c,
        def: def.clone(),
        cfg,
        dominators,
        blocks: SecondaryMap::with_capacity(def.blocks.len()),
        floating: FxHashMap::default(),
    };
    threader.describe(copies);
    let changes = cfg.order().iter().filter(|&&block| threader.visit(block)).count();
    (changes > 0).then(|| threader.finish())
}

#[derive(Clone)]
struct Edge {
    from: Block,
    /// The copies for every block that the edge skips, and then for the one that it leads to.
    copies: SmallVec<[PhiCopy; 2]>,
    /// Whether it skips the merge block of a loop that it starts in.
    leaves_loop: bool,
}

#[derive(Clone, Default)]
struct BlockState {
    /// Removing an edge from a long list is slow, so this may hold some that are gone. `Threader::edges` skips them.
    incoming: SmallVec<[Edge; 2]>,
    is_gone: bool,
    /// The one successor that is left, if the block's branch has been decided.
    only_successor: Option<Block>,
    /// The header whose merge block or continue target this is.
    declared_by: Option<Block>,
}

struct Threader<'a, 'm> {
    c: &'a mut Cursor<'m>,
    def: FunctionDef,
    /// The graph and the dominators of the function as it was.
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    blocks: SecondaryMap<Block, BlockState>,
    floating: FxHashMap<Value, Floating>,
}

impl Threader<'_, '_> {
    fn describe(&mut self, copies: &[PhiCopy]) {
        for &to in self.cfg.order() {
            for &from in self.cfg.predecessors(to) {
                let copies = SmallVec::from_slice(phis::of_edge(copies, from, to));
                self.blocks[to].incoming.push(Edge { from, copies, leaves_loop: false });
            }
            let declared = match self.def.blocks[to].merge {
                Merge::None => [None, None],
                Merge::Selection(merge) => [Some(merge), None],
                Merge::Loop { merge, continuing } => [Some(merge), Some(continuing)],
            };
            declared.into_iter().flatten().for_each(|block| self.blocks[block].declared_by = Some(to));
        }
    }

    fn edges(&self, to: Block) -> impl Iterator<Item = &Edge> {
        self.blocks[to].incoming.iter().filter(move |edge| {
            let from = &self.blocks[edge.from];
            !from.is_gone && from.only_successor.is_none_or(|only| only == to)
        })
    }

    /// Decides or threads the branch that ends `block`, if it can. Gives whether anything has changed.
    fn visit(&mut self, block: Block) -> bool {
        let is_entered = self.edges(block).any(|edge| !self.dominators.dominates(block, edge.from));
        if !is_entered && block != Block::default() {
            self.blocks[block].is_gone = true;
            return false;
        }
        if !may_be_decided(self.c, &self.def, block) {
            return false;
        }
        match self.plan(block) {
            Some(Plan::Decide(target)) => self.decide(block, target),
            Some(Plan::Thread(threading)) => self.thread(block, threading),
            None => return false,
        }
        true
    }

    /// Gives `block` a new terminator. The old one still belongs to the function as it was.
    fn set_terminator(&mut self, block: Block, op: Op, args: &[Value], literals: &[u32]) {
        let branch = self.c.duplicate(self.def.terminator(block));
        self.c.redefine(branch, op, args, literals);
        self.def.body[self.def.blocks[block].range.end as usize - 1] = branch;
    }

    fn decide(&mut self, block: Block, target: Block) {
        self.set_terminator(block, Op::Branch, &[], &[target.as_u32()]);
        self.blocks[block].only_successor = Some(target);
    }

    fn thread(&mut self, block: Block, threading: routes::Threading) {
        let routes::Threading { routes, skipped, floating, follower, back_edge } = threading;
        self.floating.extend(floating);
        for &gone in &skipped {
            self.blocks[gone].incoming.clear();
            if gone != block || back_edge.is_none() {
                self.blocks[gone].is_gone = true;
                self.replace_merge(gone, follower);
            }
        }
        if let Some(header) = back_edge {
            self.decide(block, header);
        }
        for route in routes {
            let (from, branch) = (route.edge.from, self.def.terminator(route.edge.from));
            let (arguments, mut literals) = (self.c.args(branch).to_vec(), self.c.literals(branch).to_vec());
            let targets = literals.iter_mut().step_by(if self.c.op(branch) == Op::BranchTable { 3 } else { 1 });
            targets.filter(|target| **target == route.old.as_u32()).for_each(|target| *target = route.new.as_u32());
            self.set_terminator(from, self.c.op(branch), &arguments, &literals);
            self.blocks[from].only_successor = self.blocks[from].only_successor.map(|_| route.new);
            self.blocks[route.new].incoming.push(route.edge);
        }
    }

    /// Has the construct whose merge block is `gone` end at `follower`. An `if` needs no merge block: the structurer
    /// finds where its arms meet.
    fn replace_merge(&mut self, gone: Block, follower: Option<Block>) {
        let Some(header) = self.blocks[gone].declared_by else { return };
        let is_switch = self.c.op(self.def.terminator(header)) == Op::BranchTable;
        self.def.blocks[header].merge = match (self.def.blocks[header].merge, follower) {
            (Merge::Loop { continuing, .. }, Some(merge)) => Merge::Loop { merge, continuing },
            (Merge::Selection(_), Some(merge)) if is_switch => Merge::Selection(merge),
            (Merge::Selection(_), _) => {
                self.def.blocks[header].merge = Merge::None;
                return;
            }
            _ => return,
        };
        follower.inspect(|&merge| self.blocks[merge].declared_by = Some(header));
    }

    fn finish(self) -> Threaded {
        let mut copies = Vec::new();
        for &to in self.cfg.order() {
            for edge in self.edges(to) {
                copies.extend(edge.copies.iter().map(|&copy| PhiCopy { from: edge.from, to, ..copy }));
            }
        }
        copies.order_by_number(|copy| phis::edge_key(copy.from, copy.to));
        Threaded { def: self.def, copies, floating: self.floating }
    }
}
