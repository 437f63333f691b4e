//! What of a loop's continuing section goes in its header. One that does not fit joins the body, which a `Once` then
//! wraps if anything continues.

use crate::Abilities;
use crate::builder::{Builder, Step};
use crate::legacy::loops::Spans;
use smallvec::SmallVec;
use spvx_analysis::loops::{self, Counter, Loop};
use spvx_ir::{Effects, Flags, Function, Op, Result, Type, Value};

const MAX_CONTINUING: usize = 32;
const MAX_HEADER_STORES: usize = 3;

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

/// Whether nothing in the loop looks at the counter after its step.
pub(crate) fn steps_last(b: &Builder<'_>, body: &[Value], shape: &Loop, counter: Counter) -> bool {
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
    match spans.index(b, body, shape) {
        Some(_) if effects == 1 => Form::Kept,
        _ if shape.has_continue && effects > 0 => Form::Wrapped(b.new_labels(1)),
        Some(_) => Form::Counted,
        None => Form::Joined,
    }
}

pub(super) fn shape_loops(b: &mut Builder<'_>, function: Function) -> Result<()> {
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
