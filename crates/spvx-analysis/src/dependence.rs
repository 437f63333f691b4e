//! What a value may depend on, through operands, private memory, calls and the conditions under which it is computed.
//!
//! The answer may be too large, but is never too small: all the parts of a variable and all its writes count as one,
//! and so do all the calls of a function that has effects. A load from shared memory depends only on its address.

use rustc_hash::FxHashMap;
use spvx_ir::{Effects, Function, Memory, Module, Op, Value};

use crate::calls::{Behaviour, CallGraph};

#[derive(Clone, Copy)]
enum Node {
    /// A value. For a variable this means its contents, and for a construct whether control is inside it.
    Value(Value),
    /// Whether control gets past a construct or a call.
    After(Value),
    /// Whether control gets to an instruction that writes.
    Reached(Value),
    Called(Function),
    Result(Function),
    Discards(Function),
}

/// How many kinds of node a value has, and how many a function has.
const KINDS: usize = 3;

/// Numbers the nodes without gaps, so that tables can be indexed by them. Those of the functions come first.
#[derive(Clone, Copy)]
struct Numbering {
    functions: usize,
}

impl Numbering {
    fn number(self, node: Node) -> usize {
        let of_value = |value: Value| self.functions + value.as_u32() as usize;
        let (owner, kind) = match node {
            Node::Value(value) => (of_value(value), 0),
            Node::After(value) => (of_value(value), 1),
            Node::Reached(value) => (of_value(value), 2),
            Node::Called(function) => (function.as_u32() as usize, 0),
            Node::Result(function) => (function.as_u32() as usize, 1),
            Node::Discards(function) => (function.as_u32() as usize, 2),
        };
        owner * KINDS + kind
    }

    /// The value of the `Node::Value` that has this number, if one has.
    fn value(self, number: usize) -> Option<Value> {
        let index = (number / KINDS).checked_sub(self.functions).filter(|_| number.is_multiple_of(KINDS))?;
        Some(Value::from_u32(index as u32))
    }
}

struct Construct {
    opening: Value,
    outer: Node,
    /// The fewest constructs that any jump from inside this one leaves open.
    kept: usize,
}

pub struct Dependence {
    numbering: Numbering,
    node_count: usize,
    /// The numbers of an effect and of one of its causes.
    edges: Vec<[u32; 2]>,
}

impl Dependence {
    pub fn compute(module: &Module, calls: &CallGraph) -> Self {
        Self::build(module, calls, None)
    }

    /// Like `compute`, as if control went on past each `return` of `function` that stands in no loop.
    pub fn past_returns(module: &Module, calls: &CallGraph, function: Function) -> Self {
        Self::build(module, calls, Some(function))
    }

    fn build(module: &Module, calls: &CallGraph, goes_on: Option<Function>) -> Self {
        let numbering = Numbering { functions: module.functions.len() };
        let node_count = (numbering.functions + module.value_count()) * KINDS;
        let mut this = Self { numbering, node_count, edges: Vec::new() };
        for &function in calls.order() {
            let (control, open, depths) = (Node::Called(function), Vec::new(), FxHashMap::default());
            let passes_returns = goes_on == Some(function);
            let mut walk = Walk { module, calls, graph: &mut this, function, passes_returns, control, open, depths };
            module.functions[function].body.iter().for_each(|&inst| walk.visit(inst));
        }
        this
    }

    /// The values themselves, and all that they depend on.
    pub fn behind(&self, values: impl Iterator<Item = Value>) -> impl Iterator<Item = Value> {
        let (numbering, reached) = (self.numbering, self.reach(values, |[effect, cause]| (effect, cause)));
        (0..).zip(reached).filter_map(move |(number, is_reached)| numbering.value(number).filter(|_| is_reached))
    }

    /// The values themselves, and all that depends on them.
    pub fn ahead(&self, values: impl Iterator<Item = Value>) -> Affected {
        Affected { numbering: self.numbering, nodes: self.reach(values, |[effect, cause]| (cause, effect)) }
    }

    /// Says of each node whether a path leads to it from `values`. `direct` gives the start and the end of an edge.
    fn reach(&self, values: impl Iterator<Item = Value>, direct: fn([u32; 2]) -> (u32, u32)) -> Vec<bool> {
        // The edges that leave a node form a linked list. An index past the last edge ends it.
        let mut first = vec![u32::MAX; self.node_count];
        let link = |(index, &edge)| std::mem::replace(&mut first[direct(edge).0 as usize], index);
        let next: Vec<u32> = (0..).zip(&self.edges).map(link).collect();

        let mut pending: Vec<_> = values.map(|value| self.numbering.number(Node::Value(value))).collect();
        let mut reached = vec![false; self.node_count];
        while let Some(node) = pending.pop() {
            reached[node] = true;
            // Taking the list away makes a second visit end at once.
            let mut index = std::mem::replace(&mut first[node], u32::MAX) as usize;
            while let Some(&edge) = self.edges.get(index) {
                pending.push(direct(edge).1 as usize);
                index = next[index] as usize;
            }
        }
        reached
    }
}

/// All that depends on some values.
pub struct Affected {
    numbering: Numbering,
    nodes: Vec<bool>,
}

impl Affected {
    /// Whether the value is among them. For an instruction, the conditions that lead to it count too.
    pub fn contains(&self, value: Value) -> bool {
        self.has(Node::Value(value))
    }

    /// Whether they decide if control gets to `inst`, which is a write, a barrier or a subgroup operation.
    pub fn controls(&self, inst: Value) -> bool {
        self.has(Node::Reached(inst))
    }

    fn has(&self, node: Node) -> bool {
        self.nodes.get(self.numbering.number(node)) == Some(&true)
    }
}

/// Whether a function changes nothing but its arguments, and reads nothing that can change. The result of each call then
/// depends on that call's arguments alone, and the analysis does not look for causes in the body.
pub(crate) fn is_like_an_operation(behaviour: Behaviour) -> bool {
    (behaviour - Behaviour::LOOPS - Behaviour::WRITES_ARGUMENTS).is_empty()
}

struct Walk<'a> {
    module: &'a Module,
    calls: &'a CallGraph,
    graph: &'a mut Dependence,
    function: Function,
    passes_returns: bool,
    /// The node that decides whether control gets to the instruction in hand.
    control: Node,
    open: Vec<Construct>,
    /// Each label's place in `open`.
    depths: FxHashMap<u32, usize>,
}

impl Walk<'_> {
    fn depends(&mut self, effect: Node, cause: Node) {
        self.graph.edges.push([effect, cause].map(|node| self.graph.numbering.number(node) as u32));
    }

    fn visit(&mut self, inst: Value) {
        let module = self.module;
        let (op, args, own) = (module.op(inst), module.args(inst), Node::Value(inst));
        args.iter().for_each(|&arg| self.depends(own, Node::Value(arg)));
        if !only_names_a_value(op) {
            self.depends(own, self.control);
        }
        if op.has(Effects::WRITE) || op.is_subgroup() || op == Op::Barrier {
            self.depends(Node::Reached(inst), self.control);
        }
        match op {
            _ if op.opens_construct() => {
                self.depths.insert(module.literal(inst, 0), self.open.len());
                self.open.push(Construct { opening: inst, outer: self.control, kept: usize::MAX });
                self.control = own;
            }
            Op::Else | Op::Case | Op::Continuing => {
                self.control = self.open.last().map_or(self.control, |construct| Node::Value(construct.opening));
            }
            Op::End => self.close(),
            Op::Exit | Op::Continue | Op::While => self.jump(own, self.depths[&module.literal(inst, 0)] + 1),
            Op::Return if self.passes_returns && self.open.iter().all(|own| module.op(own.opening) != Op::Loop) => {}
            Op::Return | Op::ReturnValue => {
                self.depends(Node::Result(self.function), own);
                self.jump(own, 0);
            }
            Op::Call => self.call(inst),
            _ if op.has(Effects::DISCARD) => self.discard(own),
            _ if op.has(Effects::WRITE) => self.assign(args[0], own),
            _ if op.has(Effects::OUTPUTS) => args.iter().for_each(|&arg| self.assign(arg, own)),
            _ => {}
        }
    }

    fn assign(&mut self, pointer: Value, cause: Node) {
        if self.module.is_pointer(pointer) && matches!(self.module.memory(pointer), Memory::Local | Memory::Private) {
            self.depends(Node::Value(self.module.root(pointer)), cause);
        }
    }

    fn jump(&mut self, cause: Node, kept: usize) {
        if let Some(construct) = self.open.last_mut() {
            construct.kept = construct.kept.min(kept);
            let after = Node::After(construct.opening);
            self.depends(after, cause);
        }
    }

    fn discard(&mut self, cause: Node) {
        self.depends(Node::Discards(self.function), cause);
        self.jump(cause, 0);
    }

    fn close(&mut self) {
        let Some(Construct { opening, outer, kept }) = self.open.pop() else { return };
        self.control = outer;
        if self.module.op(opening) == Op::Loop {
            self.depends(Node::Value(opening), Node::After(opening));
        }
        if kept <= self.open.len() {
            self.control = Node::After(opening);
            self.jump(self.control, kept);
        }
    }

    fn call(&mut self, inst: Value) {
        let (module, own) = (self.module, Node::Value(inst));
        let callee = module.callee(inst);
        let behaviour = self.calls.behaviour(callee);
        if behaviour.contains(Behaviour::WRITES_ARGUMENTS) {
            module.args(inst).iter().for_each(|&arg| self.assign(arg, own));
        }
        for (&parameter, &arg) in module.functions[callee].parameters.iter().zip(module.args(inst)) {
            self.depends(Node::Value(parameter), Node::Value(arg));
        }
        if is_like_an_operation(behaviour) {
            return;
        }
        self.depends(Node::Called(callee), self.control);
        self.depends(own, Node::Result(callee));
        for (&parameter, &arg) in module.functions[callee].parameters.iter().zip(module.args(inst)) {
            if behaviour.contains(Behaviour::WRITES_ARGUMENTS) {
                self.assign(arg, Node::Value(parameter));
            }
        }
        if behaviour.intersects(Behaviour::KILLS | Behaviour::DEMOTES) {
            self.control = Node::After(inst);
            self.depends(self.control, Node::Discards(callee));
            self.discard(self.control);
        }
    }
}

/// Whether `op` only selects or names a value. It computes nothing, so it does not depend on control flow.
fn only_names_a_value(op: Op) -> bool {
    matches!(
        op,
        Op::Load
            | Op::AccessChain
            | Op::CompositeExtract
            | Op::VectorShuffle
            | Op::Swizzle
            | Op::SampledImage
            | Op::Image
    )
}
