//! Gives pointer parameters their direction, and removes the temporaries that producers pass arguments through.

use cranelift_entity::SecondaryMap;
use spirv::StorageClass;
use spvx_analysis::assignment::{Direction, direction};
use spvx_ir::{Effects, Flags, Function, Op, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

/// How far before a call its arguments are looked for.
const MAX_ARGUMENT_CODE: usize = 64;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.functions.len() == 1 {
        return Ok(());
    }
    let mut forwarded = SecondaryMap::with_capacity(b.value_count());
    let (mut uses, mut has_outputs) = (SecondaryMap::new(), false);
    forwarded.resize(b.value_count());
    for index in 0..b.functions.len() {
        let function = b.functions[index];
        if has_outputs {
            pass_variables_directly(b, function, &mut uses);
        }
        let has_work = find_forwarded(b, function, &mut forwarded);
        let result = pass_result_out(b, function);
        has_outputs |= result.is_some();
        if has_work || result.is_some() {
            let concerns = |b: &Builder<'_>, inst| match b.op(inst) {
                Op::Load | Op::Store => matches!(forwarded[b.arg(inst, 0)], Handover::Stored(..)),
                op => matches!(op, Op::Call | Op::ReturnValue),
            };
            b.rewrite_where(function, &concerns, |b, inst| Ok(visit(b, inst, &forwarded, result)))?;
        }
        for parameter in b.module.functions[function].parameters.clone() {
            if b.is_pointer(parameter) && Some(parameter) != result {
                let may_be_written = matches!(forwarded[parameter], Handover::Kept);
                let flags = match if may_be_written { direction(b, function, parameter) } else { Direction::In } {
                    Direction::In => Flags::COPY_IN,
                    Direction::Out => Flags::COPY_OUT,
                    Direction::InOut => Flags::COPY_IN | Flags::COPY_OUT,
                };
                b[parameter].flags |= flags;
                has_outputs |= flags.contains(Flags::COPY_OUT);
            }
        }
    }
    Ok(())
}

/// glslang and DXC name their temporaries so.
fn is_argument_copy(b: &Builder<'_>, variable: Value) -> bool {
    let is_unnamed = |name: &str| matches!(name.strip_prefix("param").unwrap_or(name).as_bytes(), [] | [b'.', ..]);
    b.op(variable) == Op::Local && is_unnamed(b.text(b[variable].name))
}

/// `param = x; f(param); x = param;` becomes `f(x)`, where only this function can see `x`.
fn pass_variables_directly(b: &mut Builder<'_>, function: Function, uses: &mut SecondaryMap<Value, u32>) {
    let mut body = std::mem::take(&mut b.module.functions[function].body);
    let (mut is_counted, mut removed) = (false, Vec::new());
    let mut rest = 0;
    while let Some(passed) = body[rest..].iter().position(|&inst| b.op(inst) == Op::Call) {
        let (at, call) = (rest + passed, body[rest + passed]);
        rest = at + 1;
        for position in 0..b.args(call).len() {
            let (copy, parameter) = (b.arg(call, position), b.module.functions[b.callee(call)].parameters[position]);
            if !b.has(parameter, Flags::COPY_OUT) || !is_argument_copy(b, copy) {
                continue;
            }
            let Some((variable, back)) = copied_back(b, &body[at..], copy) else { continue };
            if !std::mem::replace(&mut is_counted, true) {
                uses.resize(b.value_count());
                body.iter().flat_map(|&inst| b.args(inst)).for_each(|&arg| uses[arg] += 1);
            }
            let first = copied_in(b, &body[..at], copy, variable);
            if (first.is_some() || !b.has(parameter, Flags::COPY_IN))
                && uses[copy] == 2 + u32::from(first.is_some())
                && uses[back[0]] == 1
            {
                b.args_mut(call)[position] = variable;
                removed.extend(back.into_iter().chain(first));
            }
        }
    }
    if !removed.is_empty() {
        removed.sort_unstable();
        body.retain(|inst| removed.binary_search(inst).is_err());
    }
    b.module.functions[function].body = body;
}

/// The variable that gets `copy` right after the call that `code` starts with, and the load and store that do it.
fn copied_back(b: &Builder<'_>, code: &[Value], copy: Value) -> Option<(Value, [Value; 2])> {
    let args = b.args(code[0]);
    let pairs = code[1..].as_chunks().0.iter().take(args.len()).take_while(|&&[load, store]| {
        b.op(load) == Op::Load
            && is_argument_copy(b, b.arg(load, 0))
            && b.op(store) == Op::Store
            && b.arg(store, 1) == load
    });
    let &[load, store] = pairs.clone().find(|&&[load, _]| b.arg(load, 0) == copy)?;
    let variable = b.arg(store, 0);
    let is_alone = pairs.filter(|&&[_, other]| b.root(b.arg(other, 0)) == variable).count() == 1
        && args.iter().all(|&arg| b.root(arg) != variable);
    (matches!(b.op(variable), Op::Local | Op::Parameter) && is_alone).then_some((variable, [load, store]))
}

/// The store near the end of `code` that gives `copy` the value that `variable` still has.
fn copied_in(b: &Builder<'_>, code: &[Value], copy: Value, variable: Value) -> Option<Value> {
    let spares_it = |&&[_, inst]: &&[Value; 2]| match b.op(inst) {
        Op::Store => b.root(b.arg(inst, 0)) != variable,
        op => op != Op::Call && !op.has(Effects::CONTROL | Effects::OUTPUTS),
    };
    let mut recent = code.array_windows().rev().take(MAX_ARGUMENT_CODE).take_while(spares_it);
    let &[load, store] = recent.find(|&&[_, store]| b.op(store) == Op::Store && b.arg(store, 0) == copy)?;
    (b.arg(store, 1) == load && b.op(load) == Op::Load && b.arg(load, 0) == variable).then_some(store)
}

/// What is known of a variable that may be only a way to hand one value over.
#[derive(Clone, Copy, Default)]
enum Handover {
    #[default]
    Unseen,
    /// Stored once, in the stretch of straight code with this number.
    Stored(Value, u32),
    Kept,
}

/// Says whether the function has a call or such a variable at all. A parameter that may be written is marked as kept.
fn find_forwarded(b: &Builder<'_>, function: Function, found: &mut SecondaryMap<Value, Handover>) -> bool {
    let (mut stretch, mut has_work) = (0, false);
    for &inst in &b.module.functions[function].body {
        let read = |found: &mut SecondaryMap<Value, Handover>, variable: Value| {
            if matches!(found[variable], Handover::Stored(_, home) if home != stretch)
                || (matches!(found[variable], Handover::Unseen) && b.op(variable) == Op::Local)
            {
                found[variable] = Handover::Kept;
            }
        };
        match b.op(inst) {
            Op::Load => read(found, b.arg(inst, 0)),
            Op::Store => {
                let (pointer, root) = (b.arg(inst, 0), b.root(b.arg(inst, 0)));
                let is_handover = matches!(found[root], Handover::Unseen) && is_argument_copy(b, pointer);
                found[root] = if is_handover { Handover::Stored(b.arg(inst, 1), stretch) } else { Handover::Kept };
                has_work |= is_handover;
            }
            Op::AccessChain if b.op(b.arg(inst, 0)) == Op::Local => found[b.arg(inst, 0)] = Handover::Kept,
            Op::AccessChain => {}
            Op::Call => {
                has_work = true;
                for (&arg, &parameter) in b.args(inst).iter().zip(&b.module.functions[b.callee(inst)].parameters) {
                    if b.has(parameter, Flags::COPY_OUT) {
                        found[b.root(arg)] = Handover::Kept
                    } else {
                        read(found, arg)
                    }
                }
            }
            op if op.has(Effects::CONTROL) => stretch += 1,
            op if op.has(Effects::OUTPUTS) || op.operands().first() == Some(&spvx_ir::Rule::Pointer) => {
                b.args(inst).iter().for_each(|&arg| found[b.root(arg)] = Handover::Kept)
            }
            _ => {}
        }
    }
    has_work
}

/// Where the target cannot return an array, adds an `out` parameter for it.
fn pass_result_out(b: &mut Builder<'_>, function: Function) -> Option<Value> {
    let ty = b.module.functions[function].result;
    if b.can_copy(ty) && (b.can(Abilities::ARRAY_RESULTS) || !b.types.is_array(ty)) {
        return None;
    }
    let (pointer, name) = (b.types.pointer(StorageClass::Function, ty), b.add_name("result"));
    let parameter = b.floating(Op::Parameter, pointer, name);
    // Also copied in, since a path that ends in `discard` assigns nothing.
    b[parameter].flags = Flags::COPY_IN | Flags::COPY_OUT;
    let def = &mut b.module.functions[function];
    def.parameters.push(parameter);
    def.result = Type::VOID;
    Some(parameter)
}

fn visit(b: &mut Builder<'_>, inst: Value, forwarded: &SecondaryMap<Value, Handover>, result: Option<Value>) -> Step {
    let handed_over = |b: &Builder<'_>, position: usize| match forwarded[b.arg(inst, position)] {
        Handover::Stored(value, _) => Some(b.resolve(value)),
        _ => None,
    };
    match (b.op(inst), result) {
        (Op::Store, _) if handed_over(b, 0).is_some() => Step::Remove,
        (Op::Load, _) => handed_over(b, 0).map_or(Step::Keep, Step::Replace),
        (Op::ReturnValue, Some(result)) => {
            b.store(result, b.arg(inst, 0));
            b.mark(Op::Return);
            Step::Remove
        }
        (Op::Call, _) => {
            for position in 0..b.args(inst).len() {
                b.args_mut(inst)[position] = handed_over(b, position).unwrap_or(b.arg(inst, position));
            }
            if b.module.functions[b.callee(inst)].result == b.ty(inst) {
                return Step::Keep;
            }
            let variable = b.temporary(b.ty(inst));
            let args: spvx_ir::Path = b.args(inst).iter().copied().chain([variable]).collect();
            b.call(b.callee(inst), &args);
            Step::Replace(b.load(variable))
        }
        _ => Step::Keep,
    }
}
