//! How pointers and handles pass from value to value, and which instructions use them.

use rustc_hash::FxHashMap;
use spvx_ir::{Definitions, Function, Module, Op, Traits, Type, TypeDef, Value};

/// What becomes of a place on its way to another value.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Same,
    /// The receiving value is an access chain, whose indices narrow the place.
    Chain,
    DropSampler,
    /// The receiving value may point anywhere in the place's variable.
    Anywhere,
}

#[derive(Default)]
pub(super) struct Flows {
    pub edges: FxHashMap<Value, Vec<(Value, Step)>>,
    /// Each use of a pointer or a handle: the instruction, the operand's position, and the operand.
    pub uses: Vec<(Value, usize, Value)>,
    /// For each function, the one `ReturnValue` that stands for everything it returns.
    results: FxHashMap<Function, Value>,
}

impl Flows {
    pub fn collect(module: &Module, definitions: &Definitions<'_>, functions: &[Function]) -> Self {
        let mut this = Self::default();
        let values = if module.ops.contains(Op::Unknown) { module.values_by_id() } else { FxHashMap::default() };
        for global in module.globals.iter().filter(|global| is_reference(module, global.ty)) {
            global.initializer.into_iter().for_each(|initializer| this.add(initializer, global.value, Step::Same));
        }
        for &function in functions {
            for &inst in &module.functions[function].body {
                if module.op(inst) != Op::Unknown {
                    this.instruction(module, function, inst, module.args(inst));
                } else if let Ok(raw) = module.binary.instruction(module[inst].offset) {
                    // An `Unknown` has no operands in the IR, so they are read from the words. If the grammar lacks the
                    // opcode, any word may be an id.
                    let ids =
                        if raw.op().is_some() { definitions.references(raw).collect() } else { raw.operands.to_vec() };
                    let args: Vec<Value> = ids.iter().filter_map(|id| values.get(id).copied()).collect();
                    this.instruction(module, function, inst, &args);
                }
            }
        }
        this
    }

    fn add(&mut self, from: Value, to: Value, step: Step) {
        self.edges.entry(from).or_default().push((to, step));
    }

    fn instruction(&mut self, module: &Module, function: Function, inst: Value, args: &[Value]) {
        let op = module.op(inst);
        let holds_references = |pointer: Value| is_reference(module, module.pointee(pointer));
        if op == Op::Call
            && let Some(&result) = self.results.get(&module.callee(inst))
        {
            self.add(result, inst, Step::Same);
        }
        for (position, &arg) in args.iter().enumerate().filter(|&(_, &arg)| is_reference(module, module.ty(arg))) {
            match op {
                Op::Call => {
                    let parameter = module.functions[module.callee(inst)].parameters[position];
                    self.add(arg, parameter, Step::Same);
                    // The callee may store a reference for its caller.
                    if holds_references(arg) && module.op(module.root(arg)) == Op::Local {
                        self.add(parameter, module.root(arg), Step::Same);
                    }
                }
                Op::ReturnValue => {
                    let result = *self.results.entry(function).or_insert(inst);
                    self.add(arg, result, Step::Same);
                }
                Op::Store if holds_references(args[0]) => {
                    if position == 1 {
                        self.add(arg, module.root(args[0]), Step::Same);
                    }
                }
                _ if !is_reference(module, module.ty(inst)) => self.uses.push((inst, position, arg)),
                Op::AccessChain if !holds_references(arg) => self.add(arg, inst, Step::Chain),
                Op::Image => self.add(arg, inst, Step::DropSampler),
                Op::AccessChain
                | Op::Load
                | Op::CopyObject
                | Op::Phi
                | Op::Select
                | Op::SampledImage
                | Op::CompositeConstruct
                | Op::CompositeExtract
                | Op::CompositeInsert => self.add(arg, inst, Step::Same),
                _ => self.add(arg, inst, Step::Anywhere),
            }
        }
    }
}

/// Whether `ty` is or holds a logical pointer or a handle.
fn is_reference(module: &Module, ty: Type) -> bool {
    use spirv::Op::{TypeBufferEXT, TypeTensorARM, TypeUntypedPointerKHR};
    match module.types.get(module.types.innermost(ty)) {
        TypeDef::Unknown(offset) => matches!(
            module.binary.instruction(offset).ok().and_then(|raw| raw.op()),
            Some(TypeUntypedPointerKHR | TypeTensorARM | TypeBufferEXT)
        ),
        _ => module.types.traits(ty).intersects(Traits::REFERENCE),
    }
}
