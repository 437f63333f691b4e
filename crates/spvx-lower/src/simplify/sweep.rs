//! Drops what the other passes have left unused, so that it does not count as a read: arithmetic, loads of local memory,
//! and empty arms.

use spvx_ir::{Flags, Function, Memory, Op, Value};

use crate::rewrite::Cursor;

/// A set of values that is quick to empty, so that all functions can share its memory.
#[derive(Default)]
pub(super) struct Marks {
    stamps: Vec<u32>,
    current: u32,
}

pub(super) fn run(c: &mut Cursor<'_>, function: Function, used: &mut Marks) {
    used.current += 1;
    used.stamps.resize(c.value_count(), 0);
    let mut body = std::mem::take(&mut c.module.functions[function].body);
    // What stays is gathered at the end of the body, from this index on.
    let mut kept = body.len();
    for position in (0..body.len()).rev() {
        let inst = body[position];
        let is_unused = used.stamps[inst.as_u32() as usize] != used.current;
        let op = c.op(inst);
        let next = matches!(op, Op::If | Op::Else).then(|| body.get(kept).map(|&next| c.op(next))).flatten();
        match op {
            _ if is_unused && op.is_arithmetic() => continue,
            Op::Load | Op::AccessChain if is_unused && is_local(c, inst) => continue,
            Op::Else if next == Some(Op::End) => continue,
            Op::If if next == Some(Op::End) => {
                kept += 1;
                continue;
            }
            _ => {}
        }
        let mut mark = |c: &Cursor<'_>, user: Value| {
            c.args(user).iter().for_each(|arg| used.stamps[arg.as_u32() as usize] = used.current);
        };
        kept -= 1;
        body[kept] = inst;
        if op == Op::If && next == Some(Op::Else) {
            // The `If` takes the place of its `Else`, which leaves room for the negation.
            c.out.clear();
            c.args_mut(inst)[0] = c.not(c.arg(inst, 0));
            body[kept + 1] = inst;
            if let Some(negation) = c.out.pop() {
                body[kept] = negation;
                mark(c, negation);
                continue;
            }
            kept += 1;
        }
        mark(c, inst);
    }
    body.drain(..kept);
    c.module.functions[function].body = body;
}

fn is_local(c: &Cursor<'_>, access: Value) -> bool {
    c.memory(c.arg(access, 0)) == Memory::Local && !c.has(access, Flags::VOLATILE)
}
