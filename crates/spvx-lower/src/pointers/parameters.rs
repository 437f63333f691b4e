//! Gives pointer parameters their direction, and removes the temporaries that producers pass arguments through.
//!
//! ```text
//! before:  void twice(uint *x, uint *y) { *y = *x * 2; }   uint param = a;  twice(&param, &b);
//! after:   void twice(uint x, out uint y) { y = x * 2; }   twice(a, b);
//! ```

use cranelift_entity::SecondaryMap;
use spirv::StorageClass;
use spvx_analysis::assignment::{Direction, direction};
use spvx_ir::{Effects, Flags, Function, Op, Result, Sorting, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::Capabilities;

/// How many instructions before a call are searched for the stores to its arguments.
const MAX_ARGUMENT_CODE: usize = 64;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if c.functions.len() == 1 {
        return Ok(());
    }
    let mut forwarded = SecondaryMap::with_capacity(c.value_count());
    let (mut uses, mut has_outputs) = (SecondaryMap::new(), false);
    forwarded.resize(c.value_count());
    for index in 0..c.functions.len() {
        let function = c.functions[index];
        if has_outputs {
            pass_variables_directly(c, function, &mut uses);
        }
        let has_work = find_forwarded(c, function, &mut forwarded);
        let result = pass_result_out(c, function);
        has_outputs |= result.is_some();
        if has_work || result.is_some() {
            let concerns = |c: &Cursor<'_>, inst| match c.op(inst) {
                Op::Load | Op::Store => matches!(forwarded[c.arg(inst, 0)], Handover::Stored(..)),
                op => matches!(op, Op::Call | Op::ReturnValue),
            };
            c.rewrite_where(function, &concerns, |c, inst| Ok(visit(c, inst, &forwarded, result)))?;
        }
        for parameter in c.module.functions[function].parameters.clone() {
            if c.is_pointer(parameter) && Some(parameter) != result {
                let may_be_written = matches!(forwarded[parameter], Handover::Kept);
                let flags = match if may_be_written { direction(c, function, parameter) } else { Direction::In } {
                    Direction::In => Flags::COPY_IN,
                    Direction::Out => Flags::COPY_OUT,
                    Direction::InOut => Flags::COPY_IN | Flags::COPY_OUT,
                };
                c[parameter].flags |= flags;
                has_outputs |= flags.contains(Flags::COPY_OUT);
            }
        }
    }
    Ok(())
}

/// Whether `variable` looks like a temporary that passes an argument. glslang and DXC call those `param` or `param.*`,
/// unless the names are stripped.
fn is_argument_copy(c: &Cursor<'_>, variable: Value) -> bool {
    let is_unnamed = |name: &str| matches!(name.strip_prefix("param").unwrap_or(name).as_bytes(), [] | [b'.', ..]);
    c.op(variable) == Op::Local && is_unnamed(c.text(c[variable].name))
}

/// `param = x; f(param); x = param;` becomes `f(x)`, where only this function can see `x`.
fn pass_variables_directly(c: &mut Cursor<'_>, function: Function, uses: &mut SecondaryMap<Value, u32>) {
    let mut body = std::mem::take(&mut c.module.functions[function].body);
    let (mut is_counted, mut removed) = (false, Vec::new());
    let mut rest = 0;
    while let Some(passed) = body[rest..].iter().position(|&inst| c.op(inst) == Op::Call) {
        let (at, call) = (rest + passed, body[rest + passed]);
        rest = at + 1;
        for position in 0..c.args(call).len() {
            let (copy, parameter) = (c.arg(call, position), c.module.functions[c.callee(call)].parameters[position]);
            if !c.has(parameter, Flags::COPY_OUT) || !is_argument_copy(c, copy) {
                continue;
            }
            let Some((variable, back)) = copied_back(c, &body[at..], copy) else { continue };
            if !std::mem::replace(&mut is_counted, true) {
                uses.resize(c.value_count());
                body.iter().flat_map(|&inst| c.args(inst)).for_each(|&arg| uses[arg] += 1);
            }
            let first = copied_in(c, &body[..at], copy, variable);
            if (first.is_some() || !c.has(parameter, Flags::COPY_IN))
                && uses[copy] == 2 + u32::from(first.is_some())
                && uses[back[0]] == 1
            {
                c.args_mut(call)[position] = variable;
                removed.extend(back.into_iter().chain(first));
            }
        }
    }
    if !removed.is_empty() {
        removed.order();
        body.retain(|inst| removed.binary_search(inst).is_err());
    }
    c.module.functions[function].body = body;
}

/// `code` starts with a call. Gives the variable that `copy` is copied back to right after the call, with the load and
/// the store that do so.
fn copied_back(c: &Cursor<'_>, code: &[Value], copy: Value) -> Option<(Value, [Value; 2])> {
    let args = c.args(code[0]);
    let pairs = code[1..].as_chunks().0.iter().take(args.len()).take_while(|&&[load, store]| {
        c.op(load) == Op::Load
            && is_argument_copy(c, c.arg(load, 0))
            && c.op(store) == Op::Store
            && c.arg(store, 1) == load
    });
    let &[load, store] = pairs.clone().find(|&&[load, _]| c.arg(load, 0) == copy)?;
    let variable = c.arg(store, 0);
    let is_alone = pairs.filter(|&&[_, other]| c.root(c.arg(other, 0)) == variable).count() == 1
        && args.iter().all(|&arg| c.root(arg) != variable);
    (matches!(c.op(variable), Op::Local | Op::Parameter) && is_alone).then_some((variable, [load, store]))
}

/// The store near the end of `code` that copies `variable` to `copy`, provided that `variable` has not changed since.
fn copied_in(c: &Cursor<'_>, code: &[Value], copy: Value, variable: Value) -> Option<Value> {
    let spares_it = |&&[_, inst]: &&[Value; 2]| match c.op(inst) {
        Op::Store => c.root(c.arg(inst, 0)) != variable,
        op => op != Op::Call && !op.has(Effects::CONTROL | Effects::OUTPUTS),
    };
    let mut recent = code.array_windows().rev().take(MAX_ARGUMENT_CODE).take_while(spares_it);
    let &[load, store] = recent.find(|&&[_, store]| c.op(store) == Op::Store && c.arg(store, 0) == copy)?;
    (c.arg(store, 1) == load && c.op(load) == Op::Load && c.arg(load, 0) == variable).then_some(store)
}

/// What is known of a variable that may do nothing but hand one value over, so that the value can replace it.
#[derive(Clone, Copy, Default)]
enum Handover {
    #[default]
    Unseen,
    /// Stored once, in the stretch of straight code with this number.
    Stored(Value, u32),
    Kept,
}

/// Fills in `found` for the function's variables, and marks each parameter that may be written as `Kept`. Gives whether
/// the function has a call or a handover to rewrite.
fn find_forwarded(c: &Cursor<'_>, function: Function, found: &mut SecondaryMap<Value, Handover>) -> bool {
    let (mut stretch, mut has_work) = (0, false);
    for &inst in &c.module.functions[function].body {
        let read = |found: &mut SecondaryMap<Value, Handover>, variable: Value| {
            if matches!(found[variable], Handover::Stored(_, home) if home != stretch)
                || (matches!(found[variable], Handover::Unseen) && c.op(variable) == Op::Local)
            {
                found[variable] = Handover::Kept;
            }
        };
        match c.op(inst) {
            Op::Load => read(found, c.arg(inst, 0)),
            Op::Store => {
                let (pointer, root) = (c.arg(inst, 0), c.root(c.arg(inst, 0)));
                let is_handover = matches!(found[root], Handover::Unseen) && is_argument_copy(c, pointer);
                found[root] = if is_handover { Handover::Stored(c.arg(inst, 1), stretch) } else { Handover::Kept };
                has_work |= is_handover;
            }
            Op::AccessChain if c.op(c.arg(inst, 0)) == Op::Local => found[c.arg(inst, 0)] = Handover::Kept,
            Op::AccessChain => {}
            Op::Call => {
                has_work = true;
                for (&arg, &parameter) in c.args(inst).iter().zip(&c.module.functions[c.callee(inst)].parameters) {
                    if c.has(parameter, Flags::COPY_OUT) {
                        found[c.root(arg)] = Handover::Kept
                    } else {
                        read(found, arg)
                    }
                }
            }
            op if op.has(Effects::CONTROL) => stretch += 1,
            op if op.has(Effects::OUTPUTS) || op.operands().first() == Some(&spvx_ir::Rule::Pointer) => {
                c.args(inst).iter().for_each(|&arg| found[c.root(arg)] = Handover::Kept)
            }
            _ => {}
        }
    }
    has_work
}

/// Where the target cannot return an array, adds an `out` parameter for it.
fn pass_result_out(c: &mut Cursor<'_>, function: Function) -> Option<Value> {
    let ty = c.module.functions[function].result;
    if c.can_copy(ty) && (c.can(Capabilities::ARRAY_RESULTS) || !c.types.is_array(ty)) {
        return None;
    }
    let (pointer, name) = (c.types.pointer(StorageClass::Function, ty), c.add_name("result"));
    let parameter = c.unplaced(Op::Parameter, pointer, name);
    // The parameter is copied in too, since a path that ends in `discard` assigns nothing.
    c[parameter].flags = Flags::COPY_IN | Flags::COPY_OUT;
    let def = &mut c.module.functions[function];
    def.parameters.push(parameter);
    def.result = Type::VOID;
    Some(parameter)
}

fn visit(c: &mut Cursor<'_>, inst: Value, forwarded: &SecondaryMap<Value, Handover>, result: Option<Value>) -> Step {
    let handed_over = |c: &Cursor<'_>, position: usize| match forwarded[c.arg(inst, position)] {
        Handover::Stored(value, _) => Some(c.resolve(value)),
        _ => None,
    };
    match (c.op(inst), result) {
        (Op::Store, _) if handed_over(c, 0).is_some() => Step::Remove,
        (Op::Load, _) => handed_over(c, 0).map_or(Step::Keep, Step::Replace),
        (Op::ReturnValue, Some(result)) => {
            c.store(result, c.arg(inst, 0));
            c.mark(Op::Return);
            Step::Remove
        }
        (Op::Call, _) => {
            for position in 0..c.args(inst).len() {
                c.args_mut(inst)[position] = handed_over(c, position).unwrap_or(c.arg(inst, position));
            }
            if c.module.functions[c.callee(inst)].result == c.ty(inst) {
                return Step::Keep;
            }
            let variable = c.temporary(c.ty(inst));
            let args: spvx_ir::Path = c.args(inst).iter().copied().chain([variable]).collect();
            c.call(c.callee(inst), &args);
            Step::Replace(c.load(variable))
        }
        _ => Step::Keep,
    }
}
