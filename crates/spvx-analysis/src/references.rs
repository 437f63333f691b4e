//! The global variables that an entry point uses statically: directly, through its calls, or through the initialiser
//! of another global.
//!
//! This reads the words by the grammar, so it also sees what the IR drops: instructions that spvx cannot translate,
//! and debug instructions. That is the rule by which `spirv-val` checks an interface list.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use spvx_ir::{Binary, Definitions, RawInstruction, Result, Sorting};

/// Whether to count the words of an instruction that is newer than the grammar as references. They may be ids or
/// literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Ignore,
    Count,
}

/// Bounds the steps that following all the entry points takes. Each is followed separately, however much code they
/// share.
pub struct Budget<'a> {
    binary: &'a Binary,
    spent: usize,
}

impl<'a> Budget<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        Self { binary, spent: 0 }
    }

    pub fn spend(&mut self, steps: usize) {
        self.spent += steps;
    }

    /// Refuses the entry point at `offset` if those before it have used up the budget.
    pub fn check(&self, offset: u32) -> Result<()> {
        if self.spent / 8 > self.binary.max_values() { Err(self.binary.too_much_growth(offset)) } else { Ok(()) }
    }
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

/// A set of ids that may seem to hold others too. It shows that most instructions name no node, which saves reading
/// them by the grammar.
struct Sieve(Vec<bool>);

impl Sieve {
    fn new(binary: &Binary) -> Self {
        Self(vec![false; (binary.bound() as usize).min(binary.words().len()).next_power_of_two()])
    }

    fn slot(&self, id: u32) -> usize {
        id as usize & (self.0.len() - 1)
    }

    fn insert(&mut self, id: u32) {
        let slot = self.slot(id);
        self.0[slot] = true;
    }

    fn may_hold_any(&self, words: &[u32]) -> bool {
        words.iter().any(|&word| self.0[self.slot(word)])
    }
}

pub struct References {
    nodes: FxHashMap<u32, Node>,
}

impl References {
    pub fn compute(definitions: &Definitions<'_>) -> Self {
        let mut this = Self { nodes: FxHashMap::default() };
        let (mut open, mut sieve): (Option<(u32, Vec<_>)>, _) = (None, Sieve::new(definitions.binary()));
        let functions = definitions.binary().instructions().flatten().filter(|raw| raw.is(Op::Function));
        functions.filter_map(|raw| raw.result()).for_each(|id| sieve.insert(id));
        for raw in definitions.binary().instructions().flatten() {
            match &mut open {
                None if raw.is(Op::Function) => open = raw.result().map(|id| (id, Vec::new())),
                None => this.add_global(definitions, raw, &mut sieve),
                Some((id, references)) if raw.is(Op::FunctionEnd) => {
                    references.order();
                    references.dedup();
                    this.nodes.insert(*id, Node { kind: Kind::Function, references: std::mem::take(references) });
                    open = None;
                }
                Some((_, references)) if sieve.may_hold_any(possible_references(raw)) => {
                    this.collect(definitions, raw, references)
                }
                Some(_) => {}
            }
        }
        this
    }

    fn add_global<'a>(&mut self, definitions: &Definitions<'a>, raw: RawInstruction<'a>, sieve: &mut Sieve) {
        let may_lead_on = is_variable(raw) || sieve.may_hold_any(possible_references(raw));
        let Some(id) = raw.result().filter(|_| may_lead_on) else { return };
        // A debug instruction that describes a function does not call it.
        let leads_on = |id: &u32| self.nodes.get(id).is_some_and(|node| node.kind != Kind::Function);
        let references: Vec<_> = definitions.references(raw).filter(leads_on).map(|id| (id, true)).collect();
        if is_variable(raw) || !references.is_empty() {
            let kind = if is_variable(raw) { Kind::Variable(raw.offset) } else { Kind::Carrier };
            self.nodes.insert(id, Node { kind, references });
            sieve.insert(id);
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

    /// The ids of the variables that the function with this id uses, in the order of their declarations.
    pub fn variables(&self, function: u32, doubt: Doubt, budget: &mut Budget<'_>) -> Vec<u32> {
        let (mut seen, mut pending, mut found) = (FxHashSet::from_iter([function]), vec![function], Vec::new());
        while let Some(id) = pending.pop() {
            let Some(node) = self.nodes.get(&id) else { continue };
            budget.spend(1 + node.references.len());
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

/// The words of `raw` that may name a node. The commonest literals are left out, since they are small numbers, as the ids
/// of variables often are.
fn possible_references(raw: RawInstruction<'_>) -> &[u32] {
    let words = match raw.op() {
        Some(Op::ExtInst) => raw.operands.get(4..),
        Some(Op::CompositeExtract) => raw.operands.get(..3),
        Some(Op::CompositeInsert | Op::VectorShuffle) => raw.operands.get(..4),
        _ => None,
    };
    words.unwrap_or(raw.operands)
}

/// Whether `raw` declares a variable, typed or untyped. Either kind has its storage class as its third operand.
pub fn is_variable(raw: RawInstruction<'_>) -> bool {
    raw.is(Op::Variable) || raw.is(Op::UntypedVariableKHR)
}
