//! The values and the variables that a phase of a hull shader takes over from an earlier one.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use spvx_ir::{Op, Result, Traits, Value};
use spvx_lower::rewrite::Cursor;

type Values = IndexSet<Value, FxBuildHasher>;

/// The first and the last phase that have to do with a value or a variable.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    pub last: usize,
}

/// What one phase uses.
#[derive(Default)]
pub(super) struct Needs {
    /// Its local and private variables, and the values of earlier phases that a variable can hold.
    pub held: Values,
    /// The pointers and handles of earlier phases, which no variable can hold. It forms them again, in this order.
    pub repeated: Values,
}

pub(super) struct Lives {
    privates: FxHashSet<Value>,
    pub spans: IndexMap<Value, Span, FxBuildHasher>,
    pub needs: Vec<Needs>,
}

impl Lives {
    pub fn of(c: &Cursor<'_>, sections: &[&[Value]], privates: FxHashSet<Value>) -> Result<Self> {
        let callees = c.functions.iter().filter(|&&function| function != c.entry.function);
        let operands = callees.flat_map(|&function| &c.module.functions[function].body).flat_map(|&inst| c.args(inst));
        let used_by_callees: Values =
            operands.map(|&operand| c.resolve(operand)).filter(|operand| privates.contains(operand)).collect();

        let mut this = Self { privates, spans: IndexMap::default(), needs: Vec::new() };
        let mut copied = 0;
        for (phase, section) in sections.iter().enumerate() {
            let mut needs = Needs::default();
            for &inst in *section {
                c.args(inst).iter().for_each(|&arg| this.note_use(c, arg, phase, &mut needs));
                this.spans.insert(inst, Span { first: phase, last: phase });
            }
            if section.iter().any(|&inst| c.op(inst) == Op::Call) {
                used_by_callees.iter().for_each(|&variable| this.note_use(c, variable, phase, &mut needs));
            }
            copied += needs.held.len() + needs.repeated.len();
            if copied > c.binary.max_values() {
                return Err(c.binary.too_much_growth(c.entry.offset));
            }
            this.needs.push(needs);
        }
        Ok(this)
    }

    /// The values and the variables that outlive a phase.
    pub fn carried(&self) -> impl Iterator<Item = Value> {
        self.spans.iter().filter(|(_, span)| span.first < span.last).map(|(&value, _)| value)
    }

    fn note_use(&mut self, c: &Cursor<'_>, value: Value, phase: usize, needs: &mut Needs) {
        if c.op(value) == Op::Local || self.privates.contains(&value) {
            self.spans.entry(value).or_insert(Span { first: phase, last: phase }).last = phase;
            needs.held.insert(value);
            return;
        }
        let Some(span) = self.spans.get_mut(&value).filter(|span| span.first < phase) else { return };
        if !c.types.traits(c.ty(value)).intersects(Traits::REFERENCE) {
            span.last = phase;
            needs.held.insert(value);
        } else if !needs.repeated.contains(&value) {
            c.args(value).iter().for_each(|&arg| self.note_use(c, arg, phase, needs));
            needs.repeated.insert(value);
        }
    }
}
