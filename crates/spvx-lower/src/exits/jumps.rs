//! A jump across several constructs sets a flag and breaks. After each construct on its way, the flag is tested.

use crate::Abilities;
use crate::builder::{Builder, Step};
use smallvec::SmallVec;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{ControlHint, Effects, Function, Op, Result, Type, Value};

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

pub(super) fn forward_jumps(b: &mut Builder<'_>, function: Function) -> Result<()> {
    let mut open: Vec<Breakable> = Vec::new();
    let mut is_breakable = SmallVec::<[bool; 16]>::new();
    let mut resets: Vec<(usize, Value)> = Vec::new();
    // FXC unrolls a loop that takes derivatives, and fails if it cannot (X3511).
    let marks_derivatives = !b.can(Abilities::LENIENT) && b.calls.behaviour(function).contains(Behaviour::DERIVATIVES);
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
                    b.set_control_hint(marker, ControlHint::Keep);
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
