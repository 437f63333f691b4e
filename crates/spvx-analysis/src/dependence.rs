//! What a value may depend on, through operands, private memory, calls and the conditions under which it is computed.
//!
//! The answer may be too large, but is never too small: all the parts of a variable and all its writes count as one,
//! and so do all the calls of a function that has effects. A load from shared memory depends only on its address.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spvx_ir::{Effects, Function, Memory, Module, Op, Value};

use crate::calls::{Behaviour, CallGraph};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

struct Construct {
    opening: Value,
    outer: Node,
    /// The fewest constructs that any jump from inside this one leaves open.
    kept: usize,
}

#[derive(Default)]
pub struct Dependence {
    causes: FxHashMap<Node, SmallVec<[Node; 4]>>,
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
        let mut this = Self::default();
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
        self.nodes_behind(values).filter_map(|node| if let Node::Value(value) = node { Some(value) } else { None })
    }

    /// The values themselves, and all that depends on them.
    pub fn ahead(&self, values: impl Iterator<Item = Value>) -> Affected {
        let mut reversed = Self::default();
        for (&effect, causes) in &self.causes {
            causes.iter().for_each(|&cause| reversed.causes.entry(cause).or_default().push(effect));
        }
        Affected(reversed.nodes_behind(values).collect())
    }

    fn nodes_behind(&self, values: impl Iterator<Item = Value>) -> impl Iterator<Item = Node> {
        let (mut pending, mut seen) = (values.map(Node::Value).collect::<Vec<_>>(), FxHashSet::default());
        std::iter::from_fn(move || {
            let node = std::iter::from_fn(|| pending.pop()).find(|&node| seen.insert(node))?;
            pending.extend(self.causes.get(&node).into_iter().flatten());
            Some(node)
        })
    }
}

/// All that depends on some values.
pub struct Affected(FxHashSet<Node>);

impl Affected {
    /// Whether the value is among them. For an instruction, the conditions that lead to it count too.
    pub fn contains(&self, value: Value) -> bool {
        self.0.contains(&Node::Value(value))
    }

    /// Whether they decide if control gets to `inst`, which is a write, a barrier or a subgroup operation.
    pub fn controls(&self, inst: Value) -> bool {
        self.0.contains(&Node::Reached(inst))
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
        self.graph.causes.entry(effect).or_default().push(cause);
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
