//! A jump across several constructs sets a flag and breaks. After each construct on its way, the flag is tested.

use smallvec::SmallVec;
use spvx_analysis::calls::Behaviour;
use spvx_ir::{ControlHint, Effects, Function, Op, Result, Sorting, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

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
    /// The position of the construct's opening instruction in the new body.
    position: usize,
    escapes: SmallVec<[Escape; 2]>,
}

/// How many of the innermost breakable constructs a jump cannot cross by itself.
fn crossed(c: &Cursor<'_>, open: &[Breakable], op: Op, label: u32) -> usize {
    let count = open.iter().rev().take_while(|construct| construct.label != label).count();
    let most_switches = match () {
        _ if op != Op::Continue || c.avoids(Workarounds::FXC_CONTINUE_IN_SWITCH) => 0,
        _ if c.avoids(Workarounds::MESA_CONTINUE_IN_SWITCHES) => 1,
        _ => usize::MAX,
    };
    let are_switches = open[open.len() - count..].iter().all(|construct| construct.op == Op::Switch);
    if are_switches && count <= most_switches { 0 } else { count }
}

pub(super) fn forward_jumps(c: &mut Cursor<'_>, function: Function) -> Result<()> {
    let mut open: Vec<Breakable> = Vec::new();
    let mut is_breakable = SmallVec::<[bool; 16]>::new();
    let mut resets: Vec<(usize, Value)> = Vec::new();
    let marks_derivatives =
        c.avoids(Workarounds::FXC_UNROLLED_DERIVATIVES) && c.calls.behaviour(function).contains(Behaviour::DERIVATIVES);
    let concerns =
        |c: &Cursor<'_>, inst| c.op(inst).has(Effects::CONTROL | Effects::DERIVATIVE) || c.op(inst) == Op::Call;
    c.rewrite_where(function, &concerns, |c, inst| {
        match c.op(inst) {
            _ if marks_derivatives
                && !open.is_empty()
                && c.calls.of_instruction(c, inst).contains(Behaviour::DERIVATIVES) =>
            {
                for construct in open.iter().filter(|construct| construct.op == Op::Loop) {
                    let marker = c.out[construct.position];
                    c.set_control_hint(marker, ControlHint::Keep);
                }
            }
            op if !op.has(Effects::CONTROL) => {}
            Op::If => is_breakable.push(false),
            op if op.opens_construct() => {
                is_breakable.push(true);
                open.push(Breakable { op, label: c.literal(inst, 0), position: c.out.len(), escapes: SmallVec::new() });
            }
            op @ (Op::Exit | Op::Continue) => {
                let label = c.literal(inst, 0);
                let count = crossed(c, &open, op, label);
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
                        let flag = c.temporary(Type::BOOL);
                        c[flag].name = c.add_name(if op == Op::Exit { "leaves" } else { "continues" });
                        resets.push((open[outermost].position, flag));
                        flag
                    });
                for construct in
                    open[outermost..].iter_mut().rev().take_while(|construct| !construct.escapes.iter().any(is_same))
                {
                    construct.escapes.push(Escape { op, label, flag });
                }
                let yes = c.splat_bits(Type::BOOL, 1);
                c.store(flag, yes);
                c.statement(Op::Exit, &[], &[open[innermost].label]);
                return Ok(Step::Remove);
            }
            Op::Case if !c.can(Capabilities::SWITCH_FALLTHROUGH) => end_case(c, &open),
            Op::End if is_breakable.pop() == Some(true) => {
                end_case(c, &open);
                c.out.push(inst);
                for escape in open.pop().into_iter().flat_map(|construct| construct.escapes) {
                    let is_last_level = crossed(c, &open, escape.op, escape.label) == 0;
                    let (op, label) =
                        if is_last_level { (escape.op, escape.label) } else { (Op::Exit, open[open.len() - 1].label) };
                    let is_escaping = c.load(escape.flag);
                    c.when(is_escaping, |c| c.statement(op, &[], &[label]));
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
    resets.order_by(|&(position, _)| position);
    let mut resets = resets.into_iter().peekable();
    c.rewrite_where(function, &|c, inst| c.op(inst).opens_construct(), |c, _| {
        while let Some((_, flag)) = resets.next_if(|&(at, _)| at == c.position) {
            let no = c.splat_bits(Type::BOOL, 0);
            c.store(flag, no);
        }
        Ok(Step::Keep)
    })
}

/// Ends a case with `break`, unless it ends with a jump that every compiler recognises.
fn end_case(c: &mut Cursor<'_>, open: &[Breakable]) {
    let last = c.out.last().map_or(Op::Switch, |&inst| c.op(inst));
    if let Some(switch) = open.last().filter(|construct| construct.op == Op::Switch)
        && last != Op::Switch
        && (!last.is_jump() || last == Op::Kill)
    {
        c.statement(Op::Exit, &[], &[switch.label]);
    }
}
