//! The shape of each loop in a structured function, and the variable that counts it.
//!
//! A counter is a local variable whose only write in the loop is in the continuing section, and adds a constant to
//! it. That write becomes the step of a `for`. Positions are indices into the function's body.

use spvx_ir::{Effects, Flags, Function, Module, Op, Value};

use crate::Table;

/// How many variables are tried as a loop's counter. Each try takes a walk over the loop.
const MAX_CANDIDATES: usize = 8;
/// How many instructions before a loop are searched for its counter's first value.
pub const MAX_PREAMBLE: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter {
    pub variable: Value,
    /// The position of the store that steps it.
    pub store: usize,
    /// What is stored: the counter's value, plus or minus a constant.
    pub step: Value,
    /// The loop's condition ends it before a signed step could overflow.
    pub is_bounded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loop {
    pub start: usize,
    /// The position of `Continuing`, or else of `End`.
    pub continuing: usize,
    pub end: usize,
    /// The position of a `While` that comes before any other control flow of the body.
    pub guard: Option<usize>,
    pub has_continue: bool,
    /// Whether the continuing section has no control flow but for a `While` at its very end.
    pub is_continuing_straight: bool,
    pub counter: Option<Counter>,
}

impl Loop {
    /// The loop's condition, if it compares the counter with a constant and nothing happens before it.
    pub fn constant_test(&self, module: &Module, body: &[Value]) -> Option<Value> {
        let (guard, counter) = (self.guard?, self.counter?);
        let condition = module.arg(body[guard], 0);
        let &[current, limit] = module.args(condition) else { return None };
        let compares = (Op::IEqual as u16..=Op::FOrdGreaterThanEqual as u16).contains(&(module.op(condition) as u16));
        let is_quiet =
            |&inst: &Value| module.op(inst) != Op::Call && (module.op(inst).effects() - Effects::READ).is_empty();
        let reads_counter = module.op(current) == Op::Load && module.arg(current, 0) == counter.variable;
        let is_constant = module.op(limit).is_constant() || module.has(limit, Flags::SPECIALIZED);
        (compares && reads_counter && is_constant && body[self.start + 1..guard].iter().all(is_quiet))
            .then_some(condition)
    }

    /// How many trips the loop makes at most, if its counter steps from one constant towards another. A specialisation
    /// constant counts with its default value.
    pub fn constant_trips(&self, module: &Module, body: &[Value]) -> Option<f64> {
        self.progression(module, body).map(|(_, _, steps)| steps + 1.0)
    }

    /// Whether the loop has `constant_trips`, and no specialisation constant can change them.
    pub fn has_fixed_trips(&self, module: &Module, body: &[Value]) -> bool {
        let is_fixed = |inst: Value| !module.has(module.arg(inst, 1), Flags::SPECIALIZED);
        self.progression(module, body).is_some()
            && self.constant_test(module, body).is_some_and(is_fixed)
            && self.first_store(module, body).is_some_and(is_fixed)
    }

    /// The store that gives the counter its first value, just before the loop.
    pub fn first_store(&self, module: &Module, body: &[Value]) -> Option<Value> {
        let (counter, mut before) = (self.counter?, body[..self.start].iter().rev().take(MAX_PREAMBLE));
        let &last = before
            .find(|&&inst| module.op(inst).has(Effects::CONTROL) || module.args(inst).contains(&counter.variable))?;
        (module.op(last) == Op::Store).then_some(last)
    }

    /// The first and the last value that such a counter has in the loop's body, if it is an integer.
    pub fn counted_values(&self, module: &Module, body: &[Value]) -> Option<(f64, f64)> {
        use Op::*;
        let (first, step, steps) = self.progression(module, body)?;
        let test = module.op(self.constant_test(module, body)?);
        let is_inclusive = matches!(test, SLessThanEqual | ULessThanEqual | SGreaterThanEqual | UGreaterThanEqual);
        Some((first, first + step * if is_inclusive { steps.floor() } else { (steps.ceil() - 1.0).max(0.0) }))
    }

    /// The counter's first value, its step, and how many steps lead from there to its limit.
    fn progression(&self, module: &Module, body: &[Value]) -> Option<(f64, f64, f64)> {
        use Op::*;
        let (counter, test) = (self.counter?, self.constant_test(module, body)?);
        let number = |value: Value| {
            let (scalar, bits) = (module.ty(value).scalar(), module.default_bits(value)?);
            Some(if scalar.is_float() { scalar.float_value(bits) } else { scalar.sign_extend(bits) as f64 })
        };
        let first = number(module.arg(self.first_store(module, body)?, 1))?;
        let step = number(module.arg(counter.step, 1))?
            * if matches!(module.op(counter.step), ISub | FSub) { -1.0 } else { 1.0 };
        let limit = number(module.arg(test, 1))?;
        let steps = (limit - first) / step;
        // As an unsigned number, a negative one is huge, and a counter that passes zero starts again from the top.
        let last = first + step * if module.op(test) == UGreaterThan { steps.ceil() } else { steps.floor() + 1.0 };
        if module.op(test).sign() == spvx_ir::Sign::Unsigned && (first.min(limit) < 0.0 || (step < 0.0 && last < 0.0)) {
            return None;
        }
        let arrives = match module.op(test) {
            SLessThan | SLessThanEqual | ULessThan | ULessThanEqual | FOrdLessThan | FOrdLessThanEqual => step > 0.0,
            SGreaterThan | SGreaterThanEqual | UGreaterThan | UGreaterThanEqual => step < 0.0,
            FOrdGreaterThan | FOrdGreaterThanEqual => step < 0.0,
            INotEqual => steps >= 0.0 && steps.fract() == 0.0,
            _ => false,
        };
        arrives.then_some((first, step, steps.max(0.0)))
    }
}

/// The loops of all the `functions`, each with the function that it stands in.
pub fn find_all(module: &Module, functions: &[Function]) -> Vec<(Function, Loop)> {
    let functions = functions.iter().filter(|_| module.ops.contains(Op::Loop));
    let of = |&function: &Function| {
        find(module, &module.functions[function].body).into_iter().map(move |shape| (function, shape))
    };
    functions.flat_map(of).collect()
}

/// The loops of `body`, in the order in which they start.
pub fn find(module: &Module, body: &[Value]) -> Vec<Loop> {
    let mut loops: Vec<Loop> = Vec::new();
    // For each open construct, its index if it is a loop.
    let mut open: Table<Option<usize>> = Table::new();
    let mut last_control = 0;
    let first = body.iter().position(|&inst| module.op(inst) == Op::Loop).unwrap_or(body.len());
    for (position, &inst) in (first..).zip(&body[first..]).filter(|&(_, &inst)| module.op(inst).has(Effects::CONTROL)) {
        let op = module.op(inst);
        match (op, open.last().copied().flatten()) {
            (Op::Loop, _) => {
                open.push(Some(loops.len()));
                loops.push(Loop { start: position, ..Loop::default() });
            }
            _ if open.is_empty() => {}
            _ if op.opens_construct() => open.push(None),
            (Op::While, Some(index)) if last_control == loops[index].start => loops[index].guard = Some(position),
            (Op::Continuing, Some(index)) => loops[index].continuing = position,
            (Op::Continue, _) => {
                let is_target =
                    |&&index: &&usize| module.literal(body[loops[index].start], 0) == module.literal(inst, 0);
                if let Some(&index) = open.iter().flatten().rfind(is_target) {
                    loops[index].has_continue = true;
                }
            }
            (Op::End, index) => {
                open.pop();
                if let Some(index) = index {
                    finish(module, body, &mut loops[index], position);
                }
            }
            _ => {}
        }
        last_control = position;
    }
    loops
}

fn finish(module: &Module, body: &[Value], shape: &mut Loop, end: usize) {
    shape.end = end;
    if shape.continuing == 0 {
        (shape.continuing, shape.is_continuing_straight) = (end, true);
        return;
    }
    let last = end - usize::from(module.op(body[end - 1]) == Op::While);
    shape.is_continuing_straight =
        !body[shape.continuing + 1..last].iter().any(|&inst| module.op(inst).has(Effects::CONTROL));
    if !shape.is_continuing_straight {
        return;
    }
    let code = &body[shape.start..end];
    let loads = |value: Value, variable: Value| module.op(value) == Op::Load && module.arg(value, 0) == variable;
    let condition = shape.guard.map(|guard| module.arg(body[guard], 0));
    let test_of = |variable: Value| {
        condition.filter(|&test| {
            module.args(test).first().is_some_and(|&left| loads(left, variable) && code.contains(&left))
        })
    };
    let steps = (shape.continuing..end).rev().filter_map(|store| {
        let &[variable, step] = module.args(body[store]) else { return None };
        let steps = module.op(body[store]) == Op::Store
            && module.op(variable) == Op::Local
            && matches!(module.op(step), Op::IAdd | Op::ISub | Op::FAdd | Op::FSub)
            && module.op(module.arg(step, 1)) == Op::Constant
            && loads(module.arg(step, 0), variable);
        steps.then_some(Counter { variable, store, step, is_bounded: false })
    });
    let counts = |counter: &Counter| {
        let writes = |&&inst: &&Value| {
            (module.op(inst).has(Effects::WRITE | Effects::OUTPUTS) || module.op(inst) == Op::Call)
                && module.args(inst).contains(&counter.variable)
        };
        code.iter().rev().any(|&inst| inst == module.arg(counter.step, 0)) && code.iter().filter(writes).count() == 1
    };
    // The variable that the loop's condition tests is the first choice of counter.
    let tested = steps.clone().find(|counter| test_of(counter.variable).is_some());
    shape.counter = tested.into_iter().chain(steps.take(MAX_CANDIDATES)).find(counts).map(|counter| Counter {
        is_bounded: test_of(counter.variable).is_some_and(|test| stays_in_range(module, test, counter.step)),
        ..counter
    });
}

/// Whether a counter that passes `test` can take `step` without signed overflow.
fn stays_in_range(module: &Module, test: Value, step: Value) -> bool {
    let scalar = module.ty(step).scalar();
    let signed = |value: Value| module.bits(value).map(|bits| i128::from(scalar.sign_extend(bits)));
    let (Some(amount), &[_, bound]) = (signed(module.arg(step, 1)), module.args(test)) else { return false };
    let amount = if module.op(step) == Op::ISub { -amount } else { amount };
    let max = i128::from(scalar.mask() >> 1);
    let (highest, lowest) = (signed(bound).unwrap_or(max), signed(bound).unwrap_or(-max - 1));
    match module.op(test) {
        Op::SLessThan => amount > 0 && highest - 1 + amount <= max,
        Op::SLessThanEqual => amount > 0 && highest + amount <= max,
        Op::SGreaterThan => amount < 0 && lowest + 1 + amount >= -max - 1,
        Op::SGreaterThanEqual => amount < 0 && lowest + amount >= -max - 1,
        _ => false,
    }
}

/// For each position in `code`, the end of the outermost loop around it, or else the position itself.
pub fn outermost_ends(module: &Module, code: &[Value]) -> Vec<usize> {
    let (mut ends, mut depth) = (Vec::with_capacity(code.len()), 0);
    for (position, op) in code.iter().map(|&inst| module.op(inst)).enumerate() {
        depth += u32::from(op == Op::Loop || (depth > 0 && op.opens_construct()));
        depth -= u32::from(depth > 0 && op == Op::End);
        if depth == 0 {
            ends.resize(position + 1, position);
        }
    }
    ends
}

#[cfg(test)]
mod tests;
