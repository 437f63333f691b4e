//! The instructions that may run between the beginning and the end of a fragment interlock.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use spvx_ir::{Block, Function, Module, Op, Value};

/// Whether each function may return inside the interlock: at index 0 if it is entered outside, and at 1 if inside.
type Exits = SecondaryMap<Function, [bool; 2]>;

/// The instructions that may run inside an interlock. `functions` are as decoded, each after all that it calls.
pub fn critical_section(module: &Module, functions: &[Function]) -> FxHashSet<Value> {
    let mut inside = FxHashSet::default();
    if !module.ops.contains(Op::BeginInvocationInterlockEXT) {
        return inside;
    }
    let mut exits = Exits::new();
    for &function in functions {
        exits[function] = [false, true].map(|starts_inside| walk(module, function, starts_inside, &exits, |_| {}));
    }
    let mut is_called_inside = SecondaryMap::<Function, bool>::new();
    for &function in functions.iter().rev() {
        walk(module, function, is_called_inside[function], &exits, |inst| {
            inside.insert(inst);
            if module.op(inst) == Op::Call {
                is_called_inside[module.callee(inst)] = true;
            }
        });
    }
    inside
}

/// Visits each instruction that may run inside the interlock, and says whether the function may return inside it.
fn walk(module: &Module, function: Function, starts_inside: bool, exits: &Exits, mut visit: impl FnMut(Value)) -> bool {
    let def = &module.functions[function];
    let mut pending: Vec<(Block, bool)> = def.blocks.keys().take(1).map(|entry| (entry, starts_inside)).collect();
    let (mut seen, mut returns_inside) = (FxHashSet::from_iter(pending.clone()), false);
    while let Some((block, mut is_inside)) = pending.pop() {
        for &inst in def.block(block) {
            if is_inside {
                visit(inst);
            }
            match module.op(inst) {
                Op::BeginInvocationInterlockEXT => is_inside = true,
                Op::EndInvocationInterlockEXT => is_inside = false,
                Op::Call => is_inside = exits[module.callee(inst)][usize::from(is_inside)],
                Op::Return | Op::ReturnValue => returns_inside |= is_inside,
                _ => {}
            }
        }
        let next = module.targets(def.terminator(block)).map(|target| (target, is_inside));
        pending.extend(next.filter(|&state| seen.insert(state)));
    }
    returns_inside
}
