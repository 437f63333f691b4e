//! The global variables that an entry point uses statically: directly, through its calls, or through the initialiser
//! of another global.
//!
//! This reads the words by the grammar, so it also sees what the IR drops: instructions that spvx cannot translate,
//! and debug instructions. That is the rule by which `spirv-val` checks an interface list.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use spvx_ir::{Definitions, RawInstruction, Sorting};

/// Whether to count the words of an instruction that is newer than the grammar as references. They may be ids or
/// literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Ignore,
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A global variable, with the word offset of its declaration.
    Variable(u32),
    Function,
    /// Something else at module scope that leads to a variable.
    Carrier,
}

struct Node {
    kind: Kind,
    /// The ids that it refers to, each with whether it is surely an id, and not a word of an unknown instruction.
    references: Vec<(u32, bool)>,
}

pub struct References {
    nodes: FxHashMap<u32, Node>,
}

impl References {
    pub fn compute(definitions: &Definitions<'_>) -> Self {
        let mut this = Self { nodes: FxHashMap::default() };
        let mut open: Option<(u32, Vec<_>)> = None;
        for raw in definitions.binary().instructions().flatten() {
            match &mut open {
                None if raw.is(Op::Function) => open = raw.result().map(|id| (id, Vec::new())),
                None => this.add_global(definitions, raw),
                Some((id, references)) if raw.is(Op::FunctionEnd) => {
                    references.order();
                    references.dedup();
                    this.nodes.insert(*id, Node { kind: Kind::Function, references: std::mem::take(references) });
                    open = None;
                }
                Some((_, references)) => this.collect(definitions, raw, references),
            }
        }
        this
    }

    fn add_global<'a>(&mut self, definitions: &Definitions<'a>, raw: RawInstruction<'a>) {
        let Some(id) = raw.result() else { return };
        // A debug instruction that describes a function does not call it.
        let leads_on = |id: &u32| self.nodes.get(id).is_some_and(|node| node.kind != Kind::Function);
        let references: Vec<_> = definitions.references(raw).filter(leads_on).map(|id| (id, true)).collect();
        if is_variable(raw) {
            self.nodes.insert(id, Node { kind: Kind::Variable(raw.offset), references });
        } else if !references.is_empty() {
            self.nodes.insert(id, Node { kind: Kind::Carrier, references });
        }
    }

    fn collect<'a>(&self, definitions: &Definitions<'a>, raw: RawInstruction<'a>, found: &mut Vec<(u32, bool)>) {
        let leads_on =
            |id: &u32| self.nodes.contains_key(id) || definitions.get(*id).is_some_and(|other| other.is(Op::Function));
        if raw.op().is_some() {
            found.extend(definitions.references(raw).filter(leads_on).map(|id| (id, true)));
        } else {
            found.extend(raw.operands.iter().copied().filter(leads_on).map(|id| (id, false)));
        }
    }

    /// The most steps that [`Self::variables`] takes.
    pub fn size(&self) -> usize {
        self.nodes.values().map(|node| 1 + node.references.len()).sum()
    }

    /// The ids of the variables that the function with this id uses, in the order of their declarations.
    pub fn variables(&self, function: u32, doubt: Doubt) -> Vec<u32> {
        let (mut seen, mut pending, mut found) = (FxHashSet::from_iter([function]), vec![function], Vec::new());
        while let Some(id) = pending.pop() {
            let Some(node) = self.nodes.get(&id) else { continue };
            if let Kind::Variable(offset) = node.kind {
                found.push((offset, id));
            }
            let counted = node.references.iter().filter(|&&(_, is_sure)| is_sure || doubt == Doubt::Count);
            pending.extend(counted.map(|&(id, _)| id).filter(|&id| seen.insert(id)));
        }
        found.order();
        found.into_iter().map(|(_, id)| id).collect()
    }
}

/// Whether `raw` declares a variable, typed or untyped. Either kind has its storage class as its third operand.
pub fn is_variable(raw: RawInstruction<'_>) -> bool {
    raw.is(Op::Variable) || raw.is(Op::UntypedVariableKHR)
}
