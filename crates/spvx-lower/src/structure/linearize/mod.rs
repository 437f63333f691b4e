//! Turns each function's blocks into a structured body, following its region tree.
//!
//! A phi becomes a variable: each edge stores to it, and the phi itself is a load. A load is a snapshot, so the copies
//! of one edge are parallel with no further care, and the scheduler adds a temporary only where a cycle needs one.
//!
//! ```text
//! before:  start: branch c ? add : join;   add: s = a + b; branch join;   join: r = phi(add: s, start: a)
//! after:   r = a;  if (c) { r = a + b; }
//! ```

mod code;
mod graph;
mod phis;
mod switches;
mod threading;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spvx_analysis::cfg::Cfg;
use spvx_analysis::dominators::{Dominators, PostDominators};
use spvx_analysis::structure::{Node, Regions};
use spvx_ir::{Block, Effects, Error, Flags, Function, FunctionDef, Merge, Op, Result, Traits, Value};

use self::graph::Graph;
use self::phis::PhiCopy;
use self::switches::OpenSwitch;
use self::threading::Floating;
use crate::rewrite::{Census, Cursor};
use crate::target::Capabilities;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<Census> {
    let has_heaps = c.binary.declares(spirv::Capability::DescriptorHeapEXT);
    if has_heaps && !c.can(Capabilities::DESCRIPTOR_HEAPS) {
        c.fix_descriptor_sizes();
    }
    let (mut census, mut is_threaded) = (Census { has_non_uniform: has_heaps, ..Census::default() }, false);
    let (mut defined_in, decoded) = (Vec::new(), c.value_count());
    let (mut first_block, foreign) = (1, Traits::UNKNOWN | c.target.profile.lacking);
    let looks_at_all =
        c.traits.intersects(foreign | Traits::HELD_REFERENCE) || c.ops.contains_any(&[Op::Unknown, Op::Verbatim]);
    for index in 0..c.functions.len() {
        let function = c.functions[index];
        let def = &c.module.functions[function];
        let is_straight = def.blocks.len() == 1
            && def.notable.is_empty()
            && def.body.last().is_some_and(|&last| c.op(last).is_jump());
        let def = &mut c.module.functions[function];
        // A single block of ordinary instructions is structured already.
        if is_straight && !looks_at_all {
            def.blocks.clear();
            continue;
        }
        defined_in.resize(decoded, 0);
        let (body, blocks) = (mem::take(&mut def.body), mem::take(&mut def.blocks));
        let def = FunctionDef {
            body,
            blocks,
            notable: mem::take(&mut def.notable),
            ..FunctionDef::new(def.name, def.result, def.offset)
        };
        if def.blocks.is_empty() {
            return Err(Error::unsupported(def.offset, "the function has no body").with_help("link the module first"));
        }
        let Graph { def, cfg, dominators, regions, copies, floating, unthreaded } = Graph::of(c, function, def)?;
        is_threaded |= unthreaded.is_some();
        c.out.clear();
        // The extra room is for the instructions that later passes add.
        c.out.reserve(def.body.len() + def.body.len() / 4 + regions.nodes.len() + 32);
        let mut linearizer = Linearizer {
            first_label: c.new_labels(regions.label_count()),
            max_depth: c.binary.limits.nesting_depth,
            has_foreign_types: c.traits.intersects(foreign),
            looks_at_all: looks_at_all || unthreaded.is_some(),
            census: &mut census,
            released: FxHashSet::default(),
            c,
            function,
            def: &def,
            cfg: &cfg,
            dominators: &dominators,
            post_dominators: None,
            regions: &regions,
            defined_in: &mut defined_in,
            first_block,
            copies: &copies,
            floating: &floating,
            unthreaded: unthreaded.as_ref(),
            open: SmallVec::new(),
            switches: Vec::new(),
        };
        regions.nodes.iter().try_for_each(|&node| linearizer.node(node))?;
        first_block += def.blocks.len() as u32;
        c.module.functions[function].body = mem::replace(&mut c.out, def.body);
    }
    // A function may have been called only from a branch that is gone.
    if is_threaded && c.functions.len() > 1 {
        c.summarize_calls()?;
    }
    Ok(census)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// A `Once` that no jump leaves, so that nothing is emitted for it.
    Elided,
    Once,
    /// `is_wrapped` says that a `Once` surrounds the `If`, because a jump has to leave it and an `If` cannot be left.
    If {
        is_wrapped: bool,
        negated: bool,
    },
    Loop {
        header: Block,
        label: u32,
        is_continuing: bool,
    },
    Switch,
}

struct Linearizer<'a, 'm> {
    c: &'a mut Cursor<'m>,
    census: &'a mut Census,
    /// The phis of finished loops whose variables still hold their values.
    released: FxHashSet<Value>,
    function: Function,
    def: &'a FunctionDef,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    post_dominators: Option<PostDominators>,
    regions: &'a Regions,
    /// The block that defines each value emitted so far. Blocks are numbered from 1 across the whole module.
    defined_in: &'a mut [u32],
    first_block: u32,
    first_label: u32,
    has_foreign_types: bool,
    /// Whether every instruction has to be checked, because the module has unusual types or operations that
    /// `FunctionDef::notable` does not list.
    looks_at_all: bool,
    max_depth: u32,
    copies: &'a [PhiCopy],
    floating: &'a FxHashMap<Value, Floating>,
    unthreaded: Option<&'a Dominators>,
    open: SmallVec<[Open; 16]>,
    switches: Vec<OpenSwitch>,
}

impl Linearizer<'_, '_> {
    fn node(&mut self, node: Node) -> Result<()> {
        match node {
            Node::Code(block) => {
                if let Some(from) = self.only_way_into(block) {
                    self.copy(from, block)?;
                }
                self.code(block)?
            }
            Node::Copies { to, .. } if self.only_way_into(to).is_some() => {}
            Node::Copies { from, to } => self.copy(from, to)?,
            Node::If { header, label, negated } => {
                let condition = self.branch_operand(header)?;
                let is_wrapped = self.regions.is_exited(label);
                if is_wrapped {
                    self.labelled(Op::Once, label);
                }
                let condition = if negated { self.c.not(condition) } else { condition };
                self.c.open(Op::If, &[condition]);
                if matches!(self.def.blocks[header].merge, Merge::Selection(_)) {
                    self.wish(self.def.blocks[header].wishes);
                }
                self.open.push(Open::If { is_wrapped, negated });
            }
            Node::Else => self.begin_else(),
            Node::Loop { header, label } => self.begin_loop(header, label),
            Node::Continuing => {
                if let Some(Open::Loop { is_continuing, .. }) = self.open.last_mut() {
                    *is_continuing = true;
                }
                self.c.mark(Op::Continuing);
            }
            Node::Switch { header, label, falls_through } => self.begin_switch(header, label, falls_through)?,
            Node::Case(target) => self.begin_case(target),
            Node::Once(label) if self.regions.is_exited(label) => {
                self.labelled(Op::Once, label);
                self.open.push(Open::Once);
            }
            Node::Once(_) => self.open.push(Open::Elided),
            Node::End => self.end(),
            Node::Exit(label) => self.labelled(Op::Exit, label),
            Node::Continue(label) => self.labelled(Op::Continue, label),
        }
        if self.open.len() > self.max_depth as usize {
            return Err(spvx_ir::Limits::refusal(
                self.c.origin,
                "control flow is nested too deeply",
                "nesting-depth",
                self.max_depth,
            ));
        }
        Ok(())
    }

    /// The one predecessor that threading has left a block. The copies for that edge stand in the block itself, where
    /// they do not keep the exit of a loop from becoming its condition.
    fn only_way_into(&self, block: Block) -> Option<Block> {
        let &[from] = self.unthreaded.map(|_| self.cfg.predecessors(block))? else { return None };
        Some(from)
    }

    fn copy(&mut self, from: Block, to: Block) -> Result<()> {
        for copy in phis::of_edge(self.copies, from, to) {
            self.c.origin = self.c[copy.phi].offset;
            let (variable, value) = (self.c.arg(copy.phi, 0), self.operand(copy.source, copy.value)?);
            self.c.store(variable, value);
        }
        Ok(())
    }

    /// Gives the marker that was emitted last these wishes.
    fn wish(&mut self, wishes: Flags) {
        if let Some(&marker) = self.c.out.last() {
            self.c[marker].flags |= wishes;
        }
    }

    fn labelled(&mut self, op: Op, label: u32) {
        self.c.statement(op, &[], &[self.first_label + label]);
    }

    fn post_dominators(&mut self) -> &PostDominators {
        self.post_dominators.get_or_insert_with(|| PostDominators::compute(self.cfg))
    }

    fn branch_operand(&mut self, header: Block) -> Result<Value> {
        let branch = self.def.terminator(header);
        self.c.origin = self.c[branch].offset;
        self.operand(header, self.c.arg(branch, 0))
    }

    /// Once a loop is over, a phi's variable still has the phi's value, unless the copies stood before the last test.
    /// Later uses of such a phi load the variable again, so that the loop needs no snapshot for them.
    fn release_phis(&mut self, header: Block) {
        let is_back_edge = |&&from: &&Block| self.dominators.dominates(header, from);
        if self.copies.is_empty()
            || self
                .cfg
                .predecessors(header)
                .iter()
                .filter(is_back_edge)
                .any(|&from| self.cfg.successors(from).len() > 1)
        {
            return;
        }
        for &phi in self.def.block(header) {
            if self.c.op(phi) == Op::Load && self.c.has(self.c.arg(phi, 0), Flags::TEMPORARY) {
                self.released.insert(phi);
            }
        }
    }

    /// The instruction that was emitted `back` places ago, if it is an `op`.
    fn recent(&self, back: usize, op: Op) -> Option<Value> {
        self.c.out.iter().copied().nth_back(back).filter(|&inst| self.c.op(inst) == op)
    }

    /// Takes back the `If` that was emitted last, and gives the opposite of its condition.
    fn retract_if(&mut self, marker: Value) -> Value {
        self.c.out.pop();
        self.c.not(self.c.arg(marker, 0))
    }

    fn begin_else(&mut self) {
        let Some(marker) = self.recent(0, Op::If) else { return self.c.mark(Op::Else) };
        let condition = self.retract_if(marker);
        self.c.open(Op::If, &[condition]);
        self.wish(self.c[marker].flags);
        if let Some(Open::If { negated, .. }) = self.open.last_mut() {
            *negated = !*negated;
        }
    }

    fn end(&mut self) {
        match self.open.pop() {
            None | Some(Open::Elided) => {}
            Some(Open::If { is_wrapped, negated }) => {
                self.end_if(negated && !is_wrapped);
                if is_wrapped {
                    self.c.mark(Op::End);
                }
            }
            Some(Open::Switch) => {
                if self.switches.pop().is_some_and(|switch| matches!(switch.chain, Some(Some(_)))) {
                    self.c.mark(Op::End);
                }
                self.c.mark(Op::End);
            }
            Some(Open::Once) => self.c.mark(Op::End),
            Some(Open::Loop { header, .. }) => {
                self.c.mark(Op::End);
                self.release_phis(header);
            }
        }
    }

    fn end_if(&mut self, negated: bool) {
        if self.recent(0, Op::Else).is_some() {
            self.c.out.pop();
        }
        if self.recent(0, Op::If).is_some() {
            self.c.out.pop();
            return;
        }
        // An `If` that does nothing but leave the enclosing loop may become that loop's condition.
        if let (Some(marker), Some(exit)) = (self.recent(1, Op::If), self.recent(0, Op::Exit))
            && let Some(&Open::Loop { label, is_continuing, .. }) =
                self.open.iter().rfind(|&&open| open != Open::Elided)
            && self.c.literal(exit, 0) == label
            && (negated || is_continuing || self.is_first_in_loop())
        {
            self.c.out.pop();
            let condition = self.retract_if(marker);
            self.c.statement(Op::While, &[condition], &[label]);
            return;
        }
        self.c.mark(Op::End);
    }

    /// Whether the `If` and `Exit` that were emitted last have only a little plain computing before them in their loop.
    fn is_first_in_loop(&self) -> bool {
        let mut earlier = self.c.out.iter().rev().skip(2).take(16).map(|&inst| self.c.op(inst));
        earlier.find(|op| op.has(Effects::CONTROL | Effects::WRITE)) == Some(Op::Loop)
    }

    fn begin_loop(&mut self, header: Block, label: u32) {
        self.c.origin = self.def.blocks[header].offset;
        let has_merge =
            matches!(self.def.blocks[header].merge, Merge::Loop { merge, .. } if self.dominators.is_reachable(merge));
        let needs_bound =
            !self.c.can(Capabilities::ENDLESS_LOOPS) && !has_merge && !self.post_dominators().can_finish(header);
        if needs_bound {
            self.c.open_finite_loop(self.first_label + label)
        } else {
            self.labelled(Op::Loop, label);
            self.wish(self.def.blocks[header].wishes);
        }
        self.open.push(Open::Loop { header, label: self.first_label + label, is_continuing: false });
    }
}
