//! What is known of each value, and what a condition shows.

use spvx_ir::{Effects, Op, Scalar, Traits, Type, Value};

use super::state::{Fact, State};
use super::{Interpreter, Interval, floats, operations};

/// How deeply `&&`, `||` and `!` are looked into.
const MAX_CONDITION_DEPTH: u32 = 4;

impl Interpreter<'_> {
    pub(super) fn fresh(&mut self, range: Interval) -> Fact {
        self.identities += 1;
        Fact { identity: self.identities, range, drift: None }
    }

    /// Whether a value of this type is a boolean, or has integers in it.
    pub(super) fn is_tracked(&self, ty: Type) -> bool {
        let types = &self.module.types;
        let has_integers = || types.innermost(ty).is_int() || types.traits(ty).contains(Traits::INTEGER_MEMBER);
        ty == Type::BOOL || ty.is_int() || (types.is_aggregate(ty) && has_integers())
    }

    /// The range of the integers in a constant.
    pub(super) fn constant(&mut self, value: Value) -> Interval {
        let (module, ty) = (self.module, self.module.ty(value));
        match module.op(value) {
            Op::ConstantComposite => {
                if let Some(&known) = self.constants.get(&value) {
                    return known;
                }
                let parts = module.args(value).iter().filter(|&&part| !module.ty(part).is_bool());
                let range = parts.fold(Interval::EMPTY, |all, &part| all.hull(self.constant(part)));
                *self.constants.entry(value).or_insert(range)
            }
            _ if ty.is_float() || ty.is_matrix() => Interval::EMPTY,
            _ => Interval::exactly(Scalar::I32.sign_extend(module.default_bits(value).unwrap_or(0)) as f64),
        }
    }

    pub(super) fn fact(&mut self, value: Value, state: &State) -> Fact {
        match self.facts[value.as_u32() as usize] {
            known if known.identity != 0 => state.current(known),
            _ if self.module.op(value).is_constant() && self.module.op(value) != Op::Undef => {
                let range = self.constant(value);
                self.facts[value.as_u32() as usize] = self.fresh(range);
                self.facts[value.as_u32() as usize]
            }
            _ => Fact::UNDEFINED,
        }
    }

    /// The range of an operand. An undefined operand may as well be zero.
    fn range(&mut self, value: Value, state: &State) -> Interval {
        Some(self.fact(value, state).range).filter(|range| !range.is_empty()).unwrap_or(Interval::exactly(0.0))
    }

    /// The range of a value of type `ty` that comes from the host.
    pub(super) fn given(&self, ty: Type) -> Interval {
        match ty {
            Type::BOOL => Interval::BOOLEAN,
            _ if ty.is_int() && !ty.is_signed() => Interval::new(0.0, self.limit),
            _ => Interval::new(-self.limit, self.limit),
        }
    }

    /// What is known of the result of `inst`, which is no call and has a tracked type.
    pub(super) fn evaluate(&mut self, inst: Value, state: &State) -> Fact {
        let module = self.module;
        let (op, ty, args) = (module.op(inst), module.ty(inst), module.args(inst));
        let range = match op {
            Op::Load => return self.load(inst, state),
            Op::SpecConstant => self.given(ty).hull(self.constant(inst)),
            Op::CopyObject | Op::CopyLogical | Op::Bitcast if self.is_tracked(module.ty(args[0])) => {
                return self.fact(args[0], state);
            }
            Op::IAdd | Op::ISub => return self.sum(op, args, state),
            Op::Select => return self.select(args, state),
            _ if ty == Type::BOOL => {
                let [may_fail, may_hold] = [false, true].map(|outcome| self.is_possible(inst, outcome, state));
                Interval::new(f64::from(u8::from(!may_fail && may_hold)), f64::from(u8::from(may_hold)))
            }
            Op::CompositeExtract | Op::VectorExtractDynamic | Op::Swizzle | Op::Splat => {
                // A part takes the range of the whole, and what a test shows of the part says nothing of the rest.
                let whole = self.fact(args[0], state);
                return Fact { drift: whole.drift, ..self.fresh(whole.range) };
            }
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle | Op::VectorInsertDynamic => {
                let parts = &args[..if op == Op::VectorInsertDynamic { 2 } else { args.len() }];
                let parts = parts.iter().filter(|&&part| !module.ty(part).is_bool());
                return parts.fold(Fact::UNDEFINED, |all, &part| {
                    let part = self.fact(part, state);
                    self.either(all, part)
                });
            }
            Op::BoolToNumber => Interval::BOOLEAN,
            Op::ConvertFToS | Op::ConvertFToU => self.converted(inst, state),
            _ if op.is_image_query() => Interval::new(0.0, self.limit),
            _ if op.has(Effects::READ) || op.is_image_access() => self.given(ty),
            _ => {
                let operands: smallvec::SmallVec<[_; 4]> = args.iter().map(|&arg| self.range(arg, state)).collect();
                let operand = |index: usize| operands.get(index).copied().unwrap_or(Interval::ANY);
                operations::integer(op, operand).unwrap_or(Interval::ANY)
            }
        };
        self.fresh(range)
    }

    pub(super) fn either(&mut self, one: Fact, other: Fact) -> Fact {
        Fact { identity: self.fresh(Interval::EMPTY).identity, ..one.or(other) }
    }

    fn load(&mut self, inst: Value, state: &State) -> Fact {
        let (pointer, ty) = (self.module.arg(inst, 0), self.module.ty(inst));
        let root = self.module.root(pointer);
        match self.slots.get(&root).map(|&slot| state.variables[slot]) {
            Some(whole) if pointer == root && !whole.range.is_empty() => whole,
            Some(whole) if ty != Type::BOOL => Fact { drift: whole.drift, ..self.fresh(whole.range) },
            _ if operations::counts_from_zero(self.module, inst) => self.fresh(Interval::new(0.0, self.limit)),
            _ => self.fresh(self.given(ty)),
        }
    }

    fn sum(&mut self, op: Op, args: &[Value], state: &State) -> Fact {
        let [left, mut right] =
            [0, 1].map(|index| Fact { range: self.range(args[index], state), ..self.fact(args[index], state) });
        if op == Op::ISub {
            right = Fact { range: right.range.negated(), drift: None, ..right };
        }
        let (main, amount) = left.by_uncertainty(right);
        Fact { drift: main.moved(amount.range), ..self.fresh(left.range.plus(right.range)) }
    }

    fn select(&mut self, args: &[Value], state: &State) -> Fact {
        let [accepted, rejected] = [(true, args[1]), (false, args[2])].map(|(outcome, value)| {
            let state = self.assume(Some(state.clone()), args[0], outcome);
            state.map_or(Fact::UNDEFINED, |state| self.fact(value, &state))
        });
        self.either(accepted, rejected)
    }

    /// The range of a conversion from a float. A float that only the host bounds is taken to be within the limit.
    fn converted(&mut self, inst: Value, state: &State) -> Interval {
        let (module, float) = (self.module, self.module.arg(inst, 0));
        let integer = |value: Value, _| match self.facts[value.as_u32() as usize] {
            _ if module.ty(value).is_float() => Interval::ANY,
            Fact { identity: 0, .. } => Interval::ANY,
            known => state.current(known).range,
        };
        let Interval { low, high } = floats::range(module, float, &integer, 0);
        let limit = self.limit.max(self.floats.designed_size(module, float, 0));
        // The target rounds each step, so an end may be a little further out.
        let end = |end: f64, outwards: f64, otherwise: f64| {
            if end.is_finite() { end + outwards * end.abs() * 1e-6 } else { otherwise }
        };
        let range = Interval::new(end(low, -1.0, (-limit).min(high)), end(high, 1.0, limit.max(low))).map(f64::trunc);
        if module.op(inst) == Op::ConvertFToU { range.greatest(Interval::exactly(0.0)) } else { range }
    }

    fn is_possible(&mut self, condition: Value, outcome: bool, state: &State) -> bool {
        let (op, args) = (self.module.op(condition), self.module.args(condition));
        let mut may_be = |index: usize, outcome: bool| {
            self.range(args[index], state).contains(Interval::exactly(f64::from(u8::from(outcome))))
        };
        match op {
            Op::LogicalNot => may_be(0, !outcome),
            Op::LogicalAnd | Op::LogicalOr if outcome == (op == Op::LogicalAnd) => {
                may_be(0, outcome) && may_be(1, outcome)
            }
            Op::LogicalAnd | Op::LogicalOr => may_be(0, outcome) || may_be(1, outcome),
            _ => self
                .compared(condition, outcome, state)
                .is_none_or(|ranges| !ranges.iter().any(|range| range.is_empty())),
        }
    }

    /// What the operands of a comparison of integers can be, given its outcome.
    fn compared(&mut self, condition: Value, outcome: bool, state: &State) -> Option<[Interval; 2]> {
        use Op::*;
        let (op, &[left, right]) = (self.module.op(condition), self.module.args(condition)) else { return None };
        if !self.module.ty(left).is_int() || !self.module.ty(left).is_scalar() {
            return None;
        }
        let [left, right] = [left, right].map(|operand| self.range(operand, state));
        let (is_less, is_strict) = match op {
            IEqual | INotEqual if outcome == (op == IEqual) => return Some([left.within(right); 2]),
            IEqual | INotEqual => {
                return Some([operations::apart_from(left, right), operations::apart_from(right, left)]);
            }
            SLessThan | ULessThan => (true, true),
            SLessThanEqual | ULessThanEqual => (true, false),
            SGreaterThan | UGreaterThan => (false, true),
            SGreaterThanEqual | UGreaterThanEqual => (false, false),
            _ => return None,
        };
        let is_swapped = is_less != outcome;
        let (mut lesser, greater) = if is_swapped { (right, left) } else { (left, right) };
        if op.sign() == spvx_ir::Sign::Unsigned {
            // A negative number here is a very large unsigned one, so as the greater operand it bounds nothing.
            if greater.may_be_negative() {
                return None;
            }
            lesser = lesser.within(Interval::new(0.0, f64::INFINITY));
        }
        let [lesser, greater] = operations::ordered(lesser, greater, is_strict != outcome);
        Some(if is_swapped { [greater, lesser] } else { [lesser, greater] })
    }

    /// What is known once `condition` has had that outcome, or `None` if it cannot have it.
    pub(super) fn assume(&mut self, state: Option<State>, condition: Value, outcome: bool) -> Option<State> {
        self.assume_at(state?, condition, outcome, 0)
    }

    fn assume_at(&mut self, mut state: State, condition: Value, outcome: bool, depth: u32) -> Option<State> {
        self.spend(state.variables.len());
        if self.module.ty(condition) != Type::BOOL || depth > MAX_CONDITION_DEPTH {
            return Some(state);
        }
        let own = Interval::exactly(f64::from(u8::from(outcome)));
        self.narrow(&mut state, condition, own)?;
        let (op, args) = (self.module.op(condition), self.module.args(condition));
        match op {
            Op::LogicalNot => return self.assume_at(state, args[0], !outcome, depth + 1),
            Op::LogicalAnd | Op::LogicalOr if outcome == (op == Op::LogicalAnd) => {
                return args.iter().try_fold(state, |state, &side| self.assume_at(state, side, outcome, depth + 1));
            }
            _ => {}
        }
        for (&operand, range) in args.iter().zip(self.compared(condition, outcome, &state).into_iter().flatten()) {
            self.narrow(&mut state, operand, range)?;
        }
        Some(state)
    }

    /// Records in `state` that `value` lies in `range`. Gives `None` if it cannot.
    pub(super) fn narrow(&mut self, state: &mut State, value: Value, range: Interval) -> Option<()> {
        let known = self.fact(value, state);
        if known.range.is_empty() {
            return Some(());
        }
        let common = Some(known.range.within(range)).filter(|common| !common.is_empty())?;
        if common != known.range {
            state.narrow(Fact { range: common, ..known });
        }
        Some(())
    }
}
