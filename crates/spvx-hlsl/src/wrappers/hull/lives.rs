//! The values and the variables that a phase of a hull shader takes over from an earlier one.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spvx_analysis::calls::CallGraph;
use spvx_ir::{Function, Op, Result, Traits, Value};
use spvx_lower::rewrite::Cursor;

type Values = IndexSet<Value, FxBuildHasher>;

/// The first and the last phase that have to do with a value or a variable.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    pub last: usize,
}

/// What one phase uses, itself or through its calls.
#[derive(Default)]
pub(super) struct Needs {
    /// Its local and private variables, and the values of earlier phases that a variable can hold.
    pub held: Values,
    /// The pointers and handles of earlier phases, which no variable can hold. It forms them again, in this order.
    pub repeated: Values,
}

/// A function that uses private variables: those that it names, and its callees that use some too.
struct User {
    variables: Values,
    callees: IndexSet<Function, FxBuildHasher>,
}

fn users_of(c: &Cursor<'_>, privates: &FxHashSet<Value>) -> Result<FxHashMap<Function, User>> {
    let mut users = FxHashMap::default();
    for &function in CallGraph::compute(c, c.entry.function)?.order() {
        let body = &c.module.functions[function].body;
        let operands = body.iter().flat_map(|&inst| c.args(inst)).map(|&operand| c.resolve(operand));
        let user = User {
            variables: operands.filter(|operand| privates.contains(operand)).collect(),
            callees: callees(c, body).filter(|callee| users.contains_key(callee)).collect(),
        };
        if !user.variables.is_empty() || !user.callees.is_empty() {
            users.insert(function, user);
        }
    }
    Ok(users)
}

fn callees(c: &Cursor<'_>, code: &[Value]) -> impl Iterator<Item = Function> {
    code.iter().filter(|&&inst| c.op(inst) == Op::Call).map(|&call| c.callee(call))
}

pub(super) struct Lives {
    privates: FxHashSet<Value>,
    pub spans: IndexMap<Value, Span, FxBuildHasher>,
    pub needs: Vec<Needs>,
}

impl Lives {
    pub fn of(c: &Cursor<'_>, sections: &[&[Value]], privates: FxHashSet<Value>) -> Result<Self> {
        let users = users_of(c, &privates)?;
        let mut this = Self { privates, spans: IndexMap::default(), needs: Vec::new() };
        let mut steps = 0;
        for (phase, section) in sections.iter().enumerate() {
            let mut needs = Needs::default();
            for &inst in *section {
                c.args(inst).iter().for_each(|&arg| this.note_use(c, arg, phase, &mut needs));
                this.spans.insert(inst, Span { first: phase, last: phase });
            }
            let (mut pending, mut seen) = (Vec::from_iter(callees(c, section)), FxHashSet::default());
            while let Some(function) = pending.pop() {
                let Some(user) = users.get(&function).filter(|_| seen.insert(function)) else { continue };
                user.variables.iter().for_each(|&variable| this.note_use(c, variable, phase, &mut needs));
                pending.extend(&user.callees);
                steps += user.variables.len() + user.callees.len();
            }
            steps += needs.repeated.len();
            if steps > c.binary.max_values() {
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
