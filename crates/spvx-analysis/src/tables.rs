//! Lookup tables: local and private arrays that only ever hold one constant.
//!
//! An array qualifies if it is given a constant once, as a whole or element by element, and nothing else can write
//! it. Where the stores stand does not matter: a read before them is undefined, so the constant is as good as any.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::StorageClass;
use spvx_ir::{Effects, Function, Module, Op, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Whole(Value),
    Elements(Vec<Value>),
}

#[derive(Default)]
enum State {
    #[default]
    Unwritten,
    Whole(Value),
    Elements(FxHashMap<u32, Value>),
    Varies,
}

impl State {
    fn write(&mut self, element: Option<u32>, constant: Value) {
        match (&mut *self, element) {
            (Self::Unwritten, None) => *self = Self::Whole(constant),
            (Self::Unwritten, Some(index)) => *self = Self::Elements([(index, constant)].into_iter().collect()),
            (Self::Elements(elements), Some(index)) if !elements.contains_key(&index) => {
                elements.insert(index, constant);
            }
            _ => *self = Self::Varies,
        }
    }
}

/// The tables among the variables that `functions` use, each with its contents.
pub fn find(module: &Module, functions: &[Function]) -> Vec<(Value, Contents)> {
    let mut states = IndexMap::<Value, State, FxBuildHasher>::default();
    for global in module.globals.iter().filter(|global| global.class == StorageClass::Private) {
        if module.types.is_array(global.ty) {
            states.insert(global.value, global.initializer.map_or(State::Unwritten, State::Whole));
        }
    }
    for &inst in functions.iter().flat_map(|&function| &module.functions[function].body) {
        let op = module.op(inst);
        let may_write_array = match op {
            Op::Store if module.ty(module.arg(inst, 1)).is_numeric() => {
                let pointer = module.arg(inst, 0);
                module.op(pointer) == Op::AccessChain && module.types.is_array(module.pointee(module.root(pointer)))
            }
            _ => op.has(Effects::WRITE | Effects::OUTPUTS) || op == Op::Call,
        };
        if !may_write_array {
            continue;
        }
        for &pointer in module.args(inst) {
            let root = module.root(pointer);
            let state = match module.op(root) {
                Op::Local if module.types.is_array(module.pointee(root)) => states.entry(root).or_default(),
                Op::Global if let Some(state) = states.get_mut(&root) => state,
                _ => continue,
            };
            let constant = (op == Op::Store).then(|| module.arg(inst, 1));
            match (constant.filter(|&value| module.op(value).is_constant()), &module.place(pointer).path[..]) {
                (Some(constant), []) => state.write(None, constant),
                (Some(constant), &[index]) if let Some(index) = module.index(index) => {
                    state.write(Some(index), constant)
                }
                _ => *state = State::Varies,
            }
        }
    }
    let contents = |variable: Value, state: State| match state {
        State::Whole(value) if matches!(module.op(value), Op::ConstantComposite) => Some(Contents::Whole(value)),
        State::Elements(elements) => {
            let indices = 0..module.types.part_count(module.pointee(variable))?;
            indices.map(|index| elements.get(&index).copied()).collect::<Option<_>>().map(Contents::Elements)
        }
        _ => None,
    };
    states.into_iter().filter_map(|(variable, state)| Some((variable, contents(variable, state)?))).collect()
}

#[cfg(test)]
mod tests;
