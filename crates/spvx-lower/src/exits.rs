//! Leaves only the jumps that `break` and `continue` can make, and only continuing sections that fit a loop's header.
//!
//! A jump across several constructs sets a flag and breaks; after each construct on its way, the flag is tested. A
//! continuing section that does not fit joins the body, which a `Once` then wraps if anything continues.

use smallvec::SmallVec;
use spvx_analysis::calls::Behaviour;
use spvx_analysis::loops::{self, Counter, Loop};
use spvx_ir::{Effects, Flags, Function, Op, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};
use crate::legacy::loops::Spans;

const BREAKABLES: [Op; 3] = [Op::Loop, Op::Switch, Op::Once];
const MAX_CONTINUING: usize = 32;
const MAX_HEADER_STORES: usize = 3;

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    let has_breakables = b.ops.contains_any(&BREAKABLES);
    for index in 0..b.functions.len() {
        let function = b.functions[index];
        if has_breakables && b.module.functions[function].body.iter().any(|&inst| BREAKABLES.contains(&b.op(inst))) {
            shape_loops(b, function)?;
            if !b.can(Abilities::NESTED_RETURNS) && has_nested_return(b, &b.module.functions[function].body) {
                merge_returns(b, function)?;
            }
            forward_jumps(b, function)?;
        }
        if !b.can(Abilities::NEGATED_COMPARISONS) && b.ops.contains(Op::LogicalNot) {
            protect_negated_comparisons(b, function);
        }
        finish_body(b, function)?;
    }
    Ok(())
}

fn finish_body(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let def = &b.module.functions[function];
    let (result, last) = (def.result, def.body.last().map(|&inst| b.op(inst)));
    if last == Some(Op::Return) {
        b.module.functions[function].body.pop();
    } else if result != Type::VOID && last != Some(Op::ReturnValue) {
        let ending = b.aside(|b| {
            b.return_anything(result);
            Ok(())
        })?;
        b.module.functions[function].body.extend(ending);
    }
    Ok(())
}

/// `(a < b) == false` is left alone where `!(a < b)` would be turned into `a >= b`.
fn protect_negated_comparisons(b: &mut Builder<'_>, function: Function) {
    use Op::{FOrdGreaterThan, FOrdGreaterThanEqual, FOrdLessThan, FOrdLessThanEqual};
    for position in 0..b.module.functions[function].body.len() {
        let inst = b.module.functions[function].body[position];
        if let (Op::LogicalNot, &[comparison]) = (b.op(inst), b.args(inst))
            && matches!(b.op(comparison), FOrdLessThan | FOrdLessThanEqual | FOrdGreaterThan | FOrdGreaterThanEqual)
        {
            let no = b.splat_bits(b.ty(inst), 0);
            b.redefine(inst, Op::LogicalEqual, &[comparison, no], &[]);
        }
    }
}

/// Whether a `return` stands in a `Once` that stands in a loop.
fn has_nested_return(b: &Builder<'_>, body: &[Value]) -> bool {
    // For each open construct: whether it is in a loop, and whether in such a `Once`.
    let mut open = vec![(false, false)];
    body.iter().any(|&inst| {
        let (op, (is_in_loop, is_nested)) = (b.op(inst), open[open.len() - 1]);
        match op {
            Op::End => drop(open.pop()),
            _ if op.opens_construct() => {
                open.push((is_in_loop || op == Op::Loop, is_nested || (is_in_loop && op == Op::Once)))
            }
            _ => {}
        }
        is_nested && matches!(op, Op::Return | Op::ReturnValue)
    })
}

/// Leaves one `return`, at the end.
fn merge_returns(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let def = &mut b.module.functions[function];
    let (ty, body) = (def.result, std::mem::take(&mut def.body));
    b.module.functions[function].body = b.aside(|b| {
        let result = (ty != Type::VOID).then(|| b.temporary(ty));
        crate::entry_only::splice(b, body, result, |_, _| Ok(Step::Keep))?;
        if let Some(value) = result.map(|result| b.load(result)) {
            b.statement(Op::ReturnValue, &[value], &[]);
        }
        Ok(())
    })?;
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The continuing section goes in the header.
    Kept,
    /// It joins the body, but for the step of the counter.
    Counted,
    Joined,
    /// It joins the body, and `continue` leaves the `Once` with this label.
    Wrapped(u32),
}

fn choose_form(b: &mut Builder<'_>, body: &[Value], shape: &Loop) -> Form {
    let section = body.get(shape.continuing + 1..shape.end).unwrap_or_default();
    let is_expression = |&inst: &Value| {
        let (op, ty) = (b.op(inst), b.ty(inst));
        let is_plain =
            (op.effects() - Effects::READ).is_empty() || matches!(op, Op::Store | Op::StoreLanes | Op::While);
        let moves_aggregate = b.types.is_aggregate(if op == Op::Store { b.ty(b.arg(inst, 1)) } else { ty });
        let stores_bytes = op == Op::Store && b.op(b.arg(inst, 0)) == Op::Words;
        is_plain
            && !moves_aggregate
            && !stores_bytes
            && !crate::has_out_argument(op)
            && (op != Op::Call || ty != Type::VOID)
    };
    let stores = section.iter().filter(|&&inst| b.op(inst).has(Effects::WRITE)).count();
    let tests = section.last().is_some_and(|&last| b.op(last) == Op::While);
    // A condition should be one expression. With a comma in it, DXC writes invalid SPIR-V.
    let needs_no_name = |&inst: &Value| {
        b.op(inst) == Op::Load || section.iter().flat_map(|&user| b.args(user)).filter(|&&arg| arg == inst).count() < 2
    };
    let fits = shape.is_continuing_straight
        && section.len() <= MAX_CONTINUING
        && section.iter().all(is_expression)
        && (!tests || (stores == 0 && section.iter().all(needs_no_name)));
    if shape.has_continue {
        return if fits { Form::Kept } else { Form::Wrapped(b.new_labels(1)) };
    }
    let stands_alone = || {
        let is_at_hand = |&arg: &Value| b.floats(arg) || b.op(arg) == Op::Load || section.contains(&arg);
        section.iter().all(|&inst| b.args(inst).iter().all(is_at_hand))
    };
    // The copies for phis read better in the body, and need fewer temporaries there.
    let only_copies =
        stores > 1 && section.iter().all(|&inst| b.op(inst) != Op::Store || b.has(b.arg(inst, 0), Flags::TEMPORARY));
    let is_long = shape.counter.is_some() && (only_copies || section.len() > 4 * stores);
    if fits && stores <= MAX_HEADER_STORES && !is_long && stands_alone() {
        return Form::Kept;
    }
    if shape.counter.is_some_and(|counter| steps_last(b, body, shape, counter)) { Form::Counted } else { Form::Joined }
}

fn steps_last(b: &Builder<'_>, body: &[Value], shape: &Loop, counter: Counter) -> bool {
    !body[counter.store + 1..shape.end]
        .iter()
        .any(|&inst| b.op(inst) == Op::While || b.args(inst).contains(&counter.variable))
}

/// Where only counted loops exist, a header has room for the index and nothing else.
fn choose_counted_form(b: &mut Builder<'_>, body: &[Value], shape: &Loop, spans: &Spans) -> Form {
    let section = body.get(shape.continuing + 1..shape.end).unwrap_or_default();
    let effects = section
        .iter()
        .filter(|&&inst| b.op(inst) == Op::Call || !(b.op(inst).effects() - Effects::READ).is_empty())
        .count();
    match spans.index(b, body, shape).filter(|&counter| steps_last(b, body, shape, counter)) {
        Some(_) if effects == 1 => Form::Kept,
        _ if shape.has_continue && effects > 0 => Form::Wrapped(b.new_labels(1)),
        Some(_) => Form::Counted,
        None => Form::Joined,
    }
}

fn shape_loops(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let mut body = std::mem::take(&mut b.module.functions[function].body);
    let shapes = loops::find(b, &body);
    let spans = (!b.can(Abilities::GENERAL_LOOPS) && !shapes.is_empty()).then(|| Spans::of(b, &body));
    let form = |shape| match &spans {
        Some(spans) => choose_counted_form(b, &body, shape, spans),
        None => choose_form(b, &body, shape),
    };
    let forms: SmallVec<[Form; 16]> = shapes.iter().map(form).collect();
    if forms.iter().all(|&form| form == Form::Kept) {
        for shape in &shapes {
            shape.counter.inspect(|counter| initialize_last(b, &mut body[..shape.start], counter.variable));
        }
        b.module.functions[function].body = body;
        return Ok(());
    }
    let mut upcoming = shapes.iter().zip(forms);
    // Each open loop with its marker.
    let mut open = SmallVec::<[(&Loop, Form, Value); 8]>::new();
    let concerns = |b: &Builder<'_>, inst| b.op(inst).has(Effects::CONTROL | Effects::WRITE);
    b.module.functions[function].body = b.rewrite_list(body, &concerns, |b, inst| {
        let (op, position) = (b.op(inst), b.position);
        if op == Op::Loop {
            let (shape, form) = upcoming.next().expect("every loop has a shape");
            shape.counter.inspect(|counter| initialize_last(b.module, &mut b.out, counter.variable));
            open.push((shape, form, inst));
        }
        let Some(&(shape, form, marker)) = open.last() else { return Ok(Step::Keep) };
        match (op, form) {
            (_, Form::Wrapped(label)) if position == shape.guard.unwrap_or(shape.start) => {
                b.out.push(inst);
                b.statement(Op::Once, &[], &[label]);
            }
            (Op::While, Form::Wrapped(_)) if position < shape.continuing => {
                let ends = b.not(b.arg(inst, 0));
                b.when(ends, |b| b.statement(Op::Exit, &[], &[b.literal(marker, 0)]));
            }
            (Op::Continue, _) => {
                match open.iter().rfind(|&&(_, _, marker)| b.literal(marker, 0) == b.literal(inst, 0)) {
                    Some(&(_, Form::Wrapped(label), _)) => {
                        b.statement(Op::Exit, &[], &[label]);
                    }
                    _ => return Ok(Step::Keep),
                }
            }
            (Op::Continuing, Form::Wrapped(_)) => b.mark(Op::End),
            (Op::Continuing, Form::Counted | Form::Joined) => {}
            (Op::Store, Form::Counted) if shape.counter.is_some_and(|counter| counter.store == position) => {}
            (Op::End, _) if position == shape.end => {
                if let Some(counter) = shape.counter.filter(|_| form == Form::Counted) {
                    step_counter(b, counter);
                }
                open.pop();
                return Ok(Step::Keep);
            }
            _ => return Ok(Step::Keep),
        }
        Ok(Step::Remove)
    })?;
    Ok(())
}

/// Emits a continuing section that does nothing but step the counter.
pub(crate) fn step_counter(b: &mut Builder<'_>, counter: Counter) {
    b.mark(Op::Continuing);
    let current = b.load(counter.variable);
    let step = b.reissue(counter.step, b.ty(counter.step));
    b.args_mut(step)[0] = current;
    b.store(counter.variable, step);
}

/// Moves the counter's store to the end of the stores before its loop, from where it can go into the header.
fn initialize_last(module: &spvx_ir::Module, before: &mut [Value], counter: Value) {
    let stores_local = |&&inst: &&Value| module.op(inst) == Op::Store && module.op(module.arg(inst, 0)) == Op::Local;
    if let Some(back) =
        before.iter().rev().take(16).take_while(stores_local).position(|&store| module.arg(store, 0) == counter)
    {
        let start = before.len() - 1 - back;
        before[start..].rotate_left(1);
    }
}

/// A jump that has to cross a construct.
#[derive(Clone, Copy)]
struct Escape {
    op: Op,
    label: u32,
    flag: Value,
}

struct Breakable {
    op: Op,
    label: u32,
    /// Where its marker is in the new body.
    position: usize,
    escapes: SmallVec<[Escape; 2]>,
}

/// How many of the innermost breakable constructs a jump cannot cross by itself.
fn crossed(b: &Builder<'_>, open: &[Breakable], op: Op, label: u32) -> usize {
    let count = open.iter().rev().take_while(|construct| construct.label != label).count();
    let only_one_switch = count == 1 && open[open.len() - 1].op == Op::Switch;
    if op == Op::Continue && only_one_switch && b.can(Abilities::CONTINUE_IN_SWITCH) { 0 } else { count }
}

fn forward_jumps(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let mut open: Vec<Breakable> = Vec::new();
    let mut is_breakable = SmallVec::<[bool; 16]>::new();
    let mut resets: Vec<(usize, Value)> = Vec::new();
    let marks_derivatives = b.is_direct3d() && b.calls.behaviour(function).contains(Behaviour::DERIVATIVES);
    let concerns =
        |b: &Builder<'_>, inst| b.op(inst).has(Effects::CONTROL | Effects::DERIVATIVE) || b.op(inst) == Op::Call;
    b.rewrite_where(function, &concerns, |b, inst| {
        match b.op(inst) {
            _ if marks_derivatives
                && !open.is_empty()
                && b.calls.of_instruction(b, inst).contains(Behaviour::DERIVATIVES) =>
            {
                for construct in open.iter().filter(|construct| construct.op == Op::Loop) {
                    let marker = b.out[construct.position];
                    b[marker].flags |= Flags::DERIVATIVES;
                }
            }
            op if !op.has(Effects::CONTROL) => {}
            Op::If => is_breakable.push(false),
            op if op.opens_construct() => {
                is_breakable.push(true);
                open.push(Breakable { op, label: b.literal(inst, 0), position: b.out.len(), escapes: SmallVec::new() });
            }
            op @ (Op::Exit | Op::Continue) => {
                let label = b.literal(inst, 0);
                let count = crossed(b, &open, op, label);
                if count == 0 {
                    return Ok(Step::Keep);
                }
                let (outermost, innermost) = (open.len() - count, open.len() - 1);
                let is_same = |escape: &Escape| (escape.op, escape.label) == (op, label);
                let flag = open[outermost]
                    .escapes
                    .iter()
                    .find(|escape| is_same(escape))
                    .map(|escape| escape.flag)
                    .unwrap_or_else(|| {
                        let flag = b.temporary(Type::BOOL);
                        b[flag].name = b.add_name(if op == Op::Exit { "leaves" } else { "continues" });
                        resets.push((open[outermost].position, flag));
                        flag
                    });
                for construct in
                    open[outermost..].iter_mut().rev().take_while(|construct| !construct.escapes.iter().any(is_same))
                {
                    construct.escapes.push(Escape { op, label, flag });
                }
                let yes = b.splat_bits(Type::BOOL, 1);
                b.store(flag, yes);
                b.statement(Op::Exit, &[], &[open[innermost].label]);
                return Ok(Step::Remove);
            }
            Op::Case if !b.can(Abilities::SWITCH_FALLTHROUGH) => end_case(b, &open),
            Op::End if is_breakable.pop() == Some(true) => {
                end_case(b, &open);
                b.out.push(inst);
                for escape in open.pop().into_iter().flat_map(|construct| construct.escapes) {
                    let is_last_level = crossed(b, &open, escape.op, escape.label) == 0;
                    let (op, label) =
                        if is_last_level { (escape.op, escape.label) } else { (Op::Exit, open[open.len() - 1].label) };
                    let is_escaping = b.load(escape.flag);
                    b.when(is_escaping, |b| b.statement(op, &[], &[label]));
                }
                return Ok(Step::Remove);
            }
            _ => {}
        }
        Ok(Step::Keep)
    })?;
    if resets.is_empty() {
        return Ok(());
    }
    resets.sort_by_key(|&(position, _)| position);
    let mut resets = resets.into_iter().peekable();
    b.rewrite_where(function, &|b, inst| b.op(inst).opens_construct(), |b, _| {
        while let Some((_, flag)) = resets.next_if(|&(at, _)| at == b.position) {
            let no = b.splat_bits(Type::BOOL, 0);
            b.store(flag, no);
        }
        Ok(Step::Keep)
    })
}

/// Ends a case with `break`, unless it ends with a jump that every compiler recognises.
fn end_case(b: &mut Builder<'_>, open: &[Breakable]) {
    let last = b.out.last().map_or(Op::Switch, |&inst| b.op(inst));
    if let Some(switch) = open.last().filter(|construct| construct.op == Op::Switch)
        && last != Op::Switch
        && (!last.is_jump() || last == Op::Kill)
    {
        b.statement(Op::Exit, &[], &[switch.label]);
    }
}
