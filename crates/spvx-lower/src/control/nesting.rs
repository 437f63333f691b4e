//! Keeps statements within the depth to which the target's compiler nests them. Each `else if` counts as a level too. In a
//! shader that is too deep, the outer `If`s become conditions, which guard their statements side by side.
//!
//! ```text
//! before:  if (a) { x(); } else if (b) { y(); } else { z(); }
//! after:   if (a) { x(); }  if (!a && b) { y(); }  if (!a && !b) { z(); }
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use spvx_ir::{Error, Op, Result, Value};

use crate::rewrite::{Cursor, Step};

/// An `If` stays if it has no more than this many levels, with those inside it.
const KEPT_LEVELS: u32 = 4;

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    let limit = c.target.profile.max_nesting;
    // No construct can be inside itself, so there are no more levels than labels.
    if c.new_labels(0) <= limit {
        return Ok(());
    }
    c.update_calls()?;
    let mut tall = FxHashSet::default();
    let note = |marker, levels| tall.extend((levels > KEPT_LEVELS && c.op(marker) == Op::If).then_some(marker));
    if count_levels(c, note) <= limit {
        return Ok(());
    }
    for function in c.functions.clone() {
        let mut flattener = Flattener::default();
        c.rewrite(function, |c, inst| Ok(flattener.visit(c, inst, tall.contains(&inst))))?;
    }
    let mut culprit = c.entry.offset;
    if count_levels(c, |marker, levels| culprit = if levels == limit + 1 { c[marker].offset } else { culprit }) > limit
    {
        return Err(Error::unsupported(culprit, format!("the target nests loops and switches at most {limit} deep")));
    }
    Ok(())
}

/// Shows `note` each construct with its number of levels, through calls too, and gives that of the whole shader.
fn count_levels(c: &Cursor<'_>, mut note: impl FnMut(Value, u32)) -> u32 {
    let (mut of_function, mut most) = (FxHashMap::default(), 0);
    for &function in &c.functions {
        let (mut open, mut levels) = (Vec::new(), 0);
        for &inst in &c.module.functions[function].body {
            match c.op(inst) {
                Op::Call => levels = of_function.get(&c.callee(inst)).map_or(levels, |&own: &u32| own.max(levels)),
                Op::End if let Some((marker, beside)) = open.pop() => {
                    note(marker, levels + 1);
                    levels = u32::max(beside, levels + 1);
                }
                op if op.opens_construct() => open.push((inst, std::mem::take(&mut levels))),
                _ => {}
            }
        }
        of_function.insert(function, levels);
        most = most.max(levels);
    }
    most
}

#[derive(Default)]
struct Flattener {
    /// The condition under which the code in hand runs, within the innermost construct that stays.
    condition: Option<Value>,
    /// Whether an `If` of that condition is open.
    is_guarded: bool,
    /// For each open construct, the condition around it, and its own if it is an `If` that goes.
    open: Vec<(Option<Value>, Option<Value>)>,
}

impl Flattener {
    fn visit(&mut self, c: &mut Cursor<'_>, inst: Value, goes: bool) -> Step {
        let op = c.op(inst);
        match (op, self.open.last().copied()) {
            (Op::If, _) if goes => {
                self.open.push((self.condition, Some(c.arg(inst, 0))));
                self.enter(c, self.condition, Some(c.arg(inst, 0)));
            }
            (Op::Else, Some((outer, Some(own)))) => {
                self.enter(c, outer, None);
                let fails = c.not(own);
                self.enter(c, outer, Some(fails));
            }
            (Op::End, Some((outer, own))) => {
                self.open.pop();
                self.enter(c, outer, None);
                if own.is_none() {
                    self.is_guarded = outer.is_some();
                    return Step::Keep;
                }
            }
            _ => {
                if let Some(condition) = self.condition.filter(|_| !std::mem::replace(&mut self.is_guarded, true)) {
                    c.open(Op::If, &[condition]);
                }
                if op.opens_construct() {
                    self.open.push((self.condition.take(), None));
                    self.is_guarded = false;
                }
                return Step::Keep;
            }
        }
        Step::Remove
    }

    /// Closes the open guard. What follows runs if both conditions hold.
    fn enter(&mut self, c: &mut Cursor<'_>, outer: Option<Value>, own: Option<Value>) {
        if std::mem::take(&mut self.is_guarded) {
            c.mark(Op::End);
        }
        self.condition = outer.into_iter().chain(own).reduce(|outer, own| c.binary(Op::LogicalAnd, outer, own));
    }
}
