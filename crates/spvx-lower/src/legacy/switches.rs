//! Turns switches into chains of `if` and `else if`. No case falls through by now.
//!
//! A target without `switch` needs that for all. FXC needs it for those around a loop or another switch, on some of
//! which it fails internally.

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Type, Value};

use crate::Abilities;
use crate::builder::{Builder, Step};

struct Chain {
    selector: Value,
    label: u32,
    /// Where its `Once` is in the new body.
    start: usize,
    /// How many `If`s it has opened.
    depth: usize,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if b.can(Abilities::SWITCH | Abilities::LOOPS_IN_SWITCH) || !b.ops.contains(Op::Switch) {
        return Ok(());
    }
    let chosen = b.can(Abilities::SWITCH).then(|| around_breakables(b));
    let mut open = Vec::<Option<Chain>>::new();
    b.rewrite_all(|b, inst| {
        match (b.op(inst), open.last_mut()) {
            (Op::Switch, _) if chosen.as_ref().is_none_or(|chosen| chosen.contains(&inst)) => {
                let (label, start) = (b.literal(inst, 0), b.out.len());
                b.statement(Op::Once, &[], &[label]);
                open.push(Some(Chain { selector: b.arg(inst, 0), label, start, depth: 0 }));
                return Ok(Step::Remove);
            }
            (Op::Case, Some(Some(chain))) => {
                chain.begin_case(b, inst);
                return Ok(Step::Remove);
            }
            (Op::End, _) => return Ok(open.pop().flatten().map_or(Step::Keep, |chain| chain.end(b))),
            (op, _) if op.opens_construct() => open.push(None),
            _ => {}
        }
        Ok(Step::Keep)
    })
}

/// Every construct that has one inside it that `break` can leave.
fn around_breakables(b: &Builder<'_>) -> FxHashSet<Value> {
    let (mut found, mut open) = (FxHashSet::default(), Vec::new());
    for &inst in b.functions.iter().flat_map(|&function| &b.module.functions[function].body) {
        if b.op(inst).opens_construct() {
            open.push(inst);
        } else if b.op(inst) == Op::End
            && open.pop().is_some_and(|inner| b.op(inner) != Op::If || found.contains(&inner))
        {
            found.extend(open.last());
        }
    }
    found
}

impl Chain {
    fn is_exit(&self, b: &Builder<'_>, inst: Value) -> bool {
        b.op(inst) == Op::Exit && b.literal(inst, 0) == self.label
    }

    fn end_case(&self, b: &mut Builder<'_>) {
        if b.out.last().is_some_and(|&last| self.is_exit(b, last)) {
            b.out.pop();
        }
    }

    /// The default comes last.
    fn begin_case(&mut self, b: &mut Builder<'_>, case: Value) {
        self.end_case(b);
        if self.depth > 0 {
            b.mark(Op::Else);
        }
        let constants = if b.literal(case, 0) == 0 { b.args(case).to_vec() } else { Vec::new() };
        let matches = constants.into_iter().fold(None, |others, constant| {
            let one = b.emit(Op::IEqual, Type::BOOL, &[self.selector, constant]);
            Some(others.map_or(one, |others| b.binary(Op::LogicalOr, others, one)))
        });
        if let Some(matches) = matches {
            b.open(Op::If, &[matches]);
            self.depth += 1;
        }
    }

    fn end(self, b: &mut Builder<'_>) -> Step {
        self.end_case(b);
        if b.out.last().is_some_and(|&last| b.op(last) == Op::Else) {
            b.out.pop();
        }
        (0..self.depth).for_each(|_| b.mark(Op::End));
        if b.out[self.start..].iter().any(|&inst| self.is_exit(b, inst)) {
            return Step::Keep;
        }
        b.out.remove(self.start);
        Step::Remove
    }
}
