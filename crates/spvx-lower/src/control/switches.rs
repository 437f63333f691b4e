//! Turns switches into chains of `if` and `else if`. No case falls through by now.
//!
//! A target without `switch` needs this for every switch. FXC needs it for a switch that contains a loop or another
//! switch, a jump in an `if` or an emitted vertex, since it rejects some of those, and for one that stores to memory, since
//! it may drop that store. Tests: `fxc-drops-stores-around-jumps.comp`, `fxc-breaks-early-from-case.comp`,
//! `fxc-switches-under-certain-branch.frag` and `fxc-flattens-guarded-vertex.geom`.
//!
//! ```text
//! before:  switch (a) { case 1: x(); break;  default: y(); }
//! after:   if (a == 1) { x(); } else { y(); }
//! ```

use rustc_hash::FxHashSet;
use spvx_ir::{Op, Result, Type, Value};

use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Workarounds};

struct Chain {
    selector: Value,
    label: u32,
    /// The position in the new body of the `Once` that replaces the switch.
    start: usize,
    /// How many `If`s the chain has opened.
    depth: usize,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if (c.can(Capabilities::SWITCH) && !c.avoids(Workarounds::FXC_NESTED_SWITCHES)) || !c.ops.contains(Op::Switch) {
        return Ok(());
    }
    let chosen = c.can(Capabilities::SWITCH).then(|| unsafe_as_switches(c));
    let mut open = Vec::<Option<Chain>>::new();
    c.rewrite_all(|c, inst| {
        match (c.op(inst), open.last_mut()) {
            (Op::Switch, _) if chosen.as_ref().is_none_or(|chosen| chosen.contains(&inst)) => {
                let (label, start) = (c.literal(inst, 0), c.out.len());
                c.statement(Op::Once, &[], &[label]);
                open.push(Some(Chain { selector: c.arg(inst, 0), label, start, depth: 0 }));
                return Ok(Step::Remove);
            }
            (Op::Case, Some(Some(chain))) => {
                chain.begin_case(c, inst);
                return Ok(Step::Remove);
            }
            (Op::End, _) => return Ok(open.pop().flatten().map_or(Step::Keep, |chain| chain.end(c))),
            (op, _) if op.opens_construct() => open.push(None),
            _ => {}
        }
        Ok(Step::Keep)
    })
}

/// The constructs that contain a loop, a switch, a `Once`, a jump in an `If` or an endangered store, at any depth.
fn unsafe_as_switches(c: &Cursor<'_>) -> FxHashSet<Value> {
    let (mut found, mut open) = (FxHashSet::default(), Vec::new());
    for inst in c.instructions() {
        let is_hazard = match c.op(inst) {
            Op::End => open.pop().is_some_and(|inner| c.op(inner) != Op::If || found.contains(&inner)),
            op if op.opens_construct() => {
                open.push(inst);
                false
            }
            op if op.is_jump() => open.last().is_some_and(|&inner| c.op(inner) == Op::If),
            _ if open.is_empty() || !c.avoids(Workarounds::FXC_STORES_AROUND_JUMPS) => false,
            _ => c.may_store_to_memory(inst) || c.writes_shared(inst),
        };
        found.extend(open.last().filter(|_| is_hazard));
    }
    found
}

impl Chain {
    fn is_exit(&self, c: &Cursor<'_>, inst: Value) -> bool {
        c.op(inst) == Op::Exit && c.literal(inst, 0) == self.label
    }

    fn end_case(&self, c: &mut Cursor<'_>) {
        if c.out.last().is_some_and(|&last| self.is_exit(c, last)) {
            c.out.pop();
        }
    }

    /// Starts the arm for `case`. The default has to be the last case, since it becomes the final `else`.
    fn begin_case(&mut self, c: &mut Cursor<'_>, case: Value) {
        self.end_case(c);
        if self.depth > 0 {
            c.mark(Op::Else);
        }
        let constants = if c.literal(case, 0) == 0 { c.args(case).to_vec() } else { Vec::new() };
        let matches = constants.into_iter().fold(None, |others, constant| {
            let one = c.emit(Op::IEqual, Type::BOOL, &[self.selector, constant]);
            Some(others.map_or(one, |others| c.binary(Op::LogicalOr, others, one)))
        });
        if let Some(matches) = matches {
            c.open(Op::If, &[matches]);
            self.depth += 1;
        }
    }

    fn end(self, c: &mut Cursor<'_>) -> Step {
        self.end_case(c);
        if c.out.last().is_some_and(|&last| c.op(last) == Op::Else) {
            c.out.pop();
        }
        (0..self.depth).for_each(|_| c.mark(Op::End));
        if c.out[self.start..].iter().any(|&inst| self.is_exit(c, inst)) {
            return Step::Keep;
        }
        c.out.remove(self.start);
        Step::Remove
    }
}
