//! Removes the `do { } while (false)` that an optimiser wraps a function in, so as to give it a single `return`. The
//! jumps out of it become returns or `break`s again, or else the code that they skip becomes an `else`.
//!
//! ```text
//! before:  do { if (c) { r = 0; break; }  r = f(); } while (false);  return r;
//! after:   if (c) { return 0; }  return f();
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_ir::{Effects, Function, Memory, Op, Result, Value};

use super::{Workspace, forwarding};
use crate::rewrite::{Cursor, Step};

/// The most instructions before a `return` that are copied with it.
const MAX_TAIL: usize = 8;
/// The most jumps that get such a copy, or an `else` each.
const MAX_EXITS: usize = 8;

#[derive(Default)]
struct Once {
    end: usize,
    exits: usize,
    first_exit: usize,
    /// The label and the start of the loop that it ends with, if it does.
    last_loop: Option<(u32, usize)>,
    /// Whether some jump out of it cannot be written with `else`.
    needs_jump: bool,
}

enum Removal {
    /// Each jump becomes a copy of this code, which returns.
    Returns(Vec<Value>),
    /// Each jump leaves the loop with this label, which ends where the `Once` ends.
    Breaks(u32),
    Else,
}

pub(super) fn run(c: &mut Cursor<'_>, space: &mut Workspace) -> Result<()> {
    for index in 0..if c.ops.contains(Op::Once) { c.functions.len() } else { 0 } {
        let function = c.functions[index];
        // Once the outer one is gone, the next may be followed by a `return`.
        for _ in 0..2 {
            let removals = plan(c, &c.module.functions[function].body);
            if removals.is_empty() {
                break;
            }
            remove(c, function, &removals)?;
            c.module.functions[function].is_generated = true;
            forwarding::run(c, function, space)?;
        }
    }
    Ok(())
}

fn plan(c: &Cursor<'_>, body: &[Value]) -> FxHashMap<u32, Removal> {
    struct Open {
        op: Op,
        label: u32,
        start: usize,
        has_else: bool,
        /// The labels of the constructs further out that a jump inside this one leaves.
        left: SmallVec<[u32; 2]>,
    }
    let (mut open, mut onces) = (Vec::<Open>::new(), FxHashMap::<u32, Once>::default());
    let op_at = |position: usize| body.get(position).map(|&inst| c.op(inst));
    for (position, &inst) in body.iter().enumerate().filter(|&(_, &inst)| c.op(inst).has(Effects::CONTROL)) {
        match c.op(inst) {
            op if op.opens_construct() => {
                onces.extend((op == Op::Once).then(|| (c.literal(inst, 0), Once::default())));
                open.push(Open {
                    op,
                    label: c.literal(inst, 0),
                    start: position,
                    has_else: false,
                    left: SmallVec::new(),
                });
            }
            Op::Else if let Some(inner) = open.last_mut() => inner.has_else = true,
            Op::Exit if let Some((once, inner)) = onces.get_mut(&c.literal(inst, 0)).zip(open.last_mut()) => {
                once.first_exit = if once.exits == 0 { position } else { once.first_exit };
                once.exits += 1;
                once.needs_jump |= op_at(position + 1) != Some(Op::End) || inner.has_else;
                inner.left.push(c.literal(inst, 0));
            }
            Op::End if let Some(closed) = open.pop() => {
                onces.entry(closed.label).and_modify(|once| once.end = position);
                let is_last_loop = closed.op == Op::Loop && op_at(position + 1) == Some(Op::End);
                if let Some(outer) = open.last().filter(|_| is_last_loop) {
                    onces.entry(outer.label).and_modify(|once| once.last_loop = Some((closed.label, closed.start)));
                }
                for label in closed.left.into_iter().filter(|&label| label != closed.label) {
                    let ends_in_exit =
                        c.op(body[position - 1]) == Op::Exit && c.literal(body[position - 1], 0) == label;
                    let is_last = matches!(op_at(position + 1), Some(Op::Else | Op::End));
                    let Some(once) = onces.get_mut(&label).filter(|once| !once.needs_jump) else { continue };
                    once.needs_jump = closed.op != Op::If || !(ends_in_exit || is_last) || once.exits > MAX_EXITS;
                    open.last_mut().into_iter().for_each(|outer| outer.left.push(label));
                }
            }
            _ => {}
        }
    }
    let removal = |once: &Once| match tail(c, &body[once.end + 1..]) {
        Some(tail) if tail.len() == 1 || once.exits <= MAX_EXITS => Some(Removal::Returns(tail.into())),
        _ if let Some((label, _)) = once.last_loop.filter(|&(_, start)| start < once.first_exit) => {
            Some(Removal::Breaks(label))
        }
        _ => (!once.needs_jump).then_some(Removal::Else),
    };
    onces.iter().filter_map(|(&label, once)| Some((label, removal(once)?))).collect()
}

/// The start of `code`, if it returns after a few moves of values.
fn tail<'a>(c: &Cursor<'_>, code: &'a [Value]) -> Option<&'a [Value]> {
    let only_moves = |inst: Value| match c.op(inst) {
        Op::Load | Op::Store | Op::AccessChain => c.memory(c.arg(inst, 0)) != Memory::Shared,
        op => matches!(op, Op::CompositeExtract | Op::CompositeConstruct | Op::Swizzle | Op::Bitcast),
    };
    let last = code.iter().take(MAX_TAIL + 1).position(|&inst| !only_moves(inst))?;
    matches!(c.op(code[last]), Op::Return | Op::ReturnValue).then(|| &code[..=last])
}

fn remove(c: &mut Cursor<'_>, function: Function, removals: &FxHashMap<u32, Removal>) -> Result<()> {
    // For each open construct: its label, and how many `If`s in its current arm have yet to be ended.
    let mut open = Vec::<(u32, usize)>::new();
    let mut begins_else = false;
    let is_control = |c: &Cursor<'_>, inst| c.op(inst).has(Effects::CONTROL);
    c.rewrite_where(function, &is_control, |c, inst| {
        let op = c.op(inst);
        let removal = matches!(op, Op::Once | Op::Exit).then(|| removals.get(&c.literal(inst, 0))).flatten();
        match (op, removal) {
            _ if op.opens_construct() => open.push((c.literal(inst, 0), 0)),
            // The jump is the construct's last instruction.
            (Op::Exit, Some(_)) if open.last().is_some_and(|&(label, _)| label == c.literal(inst, 0)) => {}
            (Op::Exit, Some(Removal::Returns(tail))) => copy_tail(c, tail),
            (Op::Exit, Some(&Removal::Breaks(label))) => _ = c.statement(Op::Exit, &[], &[label]),
            (Op::Exit, Some(Removal::Else)) => begins_else = true,
            (Op::Else | Op::End, _) if let Some((label, unended)) = open.last_mut() => {
                (0..std::mem::take(unended)).for_each(|_| end_if(c));
                let is_removed = removals.contains_key(label);
                open.truncate(open.len() - usize::from(op == Op::End));
                if std::mem::take(&mut begins_else) {
                    begin_else(c);
                    open.last_mut().into_iter().for_each(|(_, unended)| *unended += 1);
                    return Ok(Step::Remove);
                }
                return Ok(if is_removed { Step::Remove } else { Step::Keep });
            }
            _ => {}
        }
        Ok(if removal.is_some() { Step::Remove } else { Step::Keep })
    })
}

fn copy_tail(c: &mut Cursor<'_>, tail: &[Value]) {
    // A variable maps to itself, or else it would be copied too.
    let variables = tail.iter().flat_map(|&inst| c.args(inst)).filter(|&&arg| c.op(arg) == Op::Local);
    let mut copies = variables.map(|&variable| (variable, variable)).collect();
    c.copy_body(tail, &mut copies);
}

fn begin_else(c: &mut Cursor<'_>) {
    let Some(branch) = c.out.pop_if(|&mut last| c.module.op(last) == Op::If) else { return c.mark(Op::Else) };
    c.args_mut(branch)[0] = c.not(c.arg(branch, 0));
    c.out.push(branch);
}

fn end_if(c: &mut Cursor<'_>) {
    c.out.pop_if(|&mut last| c.module.op(last) == Op::Else);
    c.mark(Op::End);
}
