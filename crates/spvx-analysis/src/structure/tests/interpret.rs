//! Runs a function under given branch decisions, either by its edges or by its region tree.

use std::collections::HashMap;

use spvx_ir::{Block, FunctionDef, Module};

use crate::structure::{Label, Node, Regions};

/// Loops may be endless.
const MAX_STEPS: usize = 120;

/// Each block that ran, with the predecessor whose values its phis had.
type Trace = Vec<(Block, Option<Block>)>;

pub struct Run<'a> {
    pub module: &'a Module,
    pub function: &'a FunctionDef,
    /// Which target each step takes, over and over.
    pub decisions: &'a [u8],
}

pub fn opened(node: Node) -> Option<Label> {
    match node {
        Node::If { label, .. } | Node::Loop { label, .. } | Node::Switch { label, .. } | Node::Once(label) => {
            Some(label)
        }
        _ => None,
    }
}

impl Run<'_> {
    fn targets(&self, block: Block) -> Vec<Block> {
        self.module.targets(self.function.terminator(block)).collect()
    }

    /// Where `block` goes when it runs as step number `step`.
    fn decide(&self, block: Block, step: usize) -> Option<Block> {
        let targets = self.targets(block);
        Some(targets[usize::from(self.decisions[step % self.decisions.len()]).checked_rem(targets.len())?])
    }

    pub fn through_cfg(&self) -> Trace {
        let mut trace = vec![(Block::default(), None)];
        while let Some(&(from, _)) = trace.last().filter(|_| trace.len() < MAX_STEPS)
            && let Some(to) = self.decide(from, trace.len() - 1)
        {
            trace.push((to, Some(from)));
        }
        trace
    }

    pub fn through_regions(&self, regions: &Regions) -> Trace {
        let tree = Tree::new(&regions.nodes);
        let (mut trace, mut copied, mut decided) = (Trace::new(), HashMap::new(), HashMap::new());
        let mut at = 0;
        while trace.len() < MAX_STEPS {
            // Each arm gives the node after which to go on.
            at = 1 + match *regions.nodes.get(at).expect("control never falls off the end") {
                Node::Code(block) => {
                    trace.push((block, copied.remove(&block)));
                    let Some(to) = self.decide(block, trace.len() - 1) else { break };
                    decided.insert(block, to);
                    at
                }
                Node::Copies { from, to } => {
                    copied.insert(to, from);
                    at
                }
                Node::If { header, negated, .. } if (decided[&header] == self.targets(header)[0]) == negated => {
                    tree.part(at, Node::Else).unwrap_or(tree.end(at))
                }
                Node::Switch { header, .. } => {
                    let case = |to| tree.part(at, Node::Case(to));
                    case(decided[&header]).or(case(self.targets(header)[0])).unwrap_or(tree.end(at))
                }
                Node::Else => tree.end(tree.owner(at)),
                Node::End if matches!(regions.nodes[tree.owner(at)], Node::Loop { .. }) => tree.owner(at),
                Node::Exit(label) => {
                    assert!(regions.is_exited(label));
                    tree.end(tree.around(at, label))
                }
                Node::Continue(label) => {
                    let start = tree.around(at, label);
                    tree.part(start, Node::Continuing).unwrap_or(start)
                }
                _ => at,
            };
        }
        trace
    }
}

/// Finds the parts of constructs, each of which is known by the position of the node that opens it.
struct Tree<'a> {
    nodes: &'a [Node],
    owners: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    fn new(nodes: &'a [Node]) -> Self {
        let (mut open, mut owners) = (Vec::new(), Vec::new());
        for (at, &node) in nodes.iter().enumerate() {
            owners.push(if node == Node::End { open.pop() } else { open.last().copied() });
            open.extend(opened(node).map(|_| at));
        }
        assert!(open.is_empty(), "every construct is closed");
        Self { nodes, owners }
    }

    fn owner(&self, at: usize) -> usize {
        self.owners[at].expect("the node stands in a construct")
    }

    fn around(&self, at: usize, label: Label) -> usize {
        let mut constructs = std::iter::successors(self.owners[at], |&inner| self.owners[inner]);
        constructs.find(|&start| opened(self.nodes[start]) == Some(label)).expect("a jump stands in what it names")
    }

    fn part(&self, construct: usize, node: Node) -> Option<usize> {
        (construct..self.nodes.len()).find(|&at| self.nodes[at] == node && self.owners[at] == Some(construct))
    }

    fn end(&self, construct: usize) -> usize {
        self.part(construct, Node::End).expect("every construct is closed")
    }
}
