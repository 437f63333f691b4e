//! What is known at one point of a shader.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Interval;

/// How many outcomes of comparisons are remembered for values that no variable holds.
const MAX_NARROWED: usize = 24;

/// How a value relates to what a variable held at the start of a loop's trip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Drift {
    /// The [`Fact::identity`] of the variable's value at that start.
    pub origin: u32,
    /// The value is the variable's value at that start plus a number in this range, unless it lies in `otherwise`.
    pub offset: Interval,
    /// The range of the value on the paths where it does not derive from the variable. It is empty if there are none.
    pub otherwise: Interval,
}

/// What is known of a value: of all the integers in it, if it has several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    /// Facts with equal identities are about the same value, so what a test shows of one holds for all.
    pub identity: u32,
    pub range: Interval,
    pub drift: Option<Drift>,
}

impl Fact {
    /// A variable that has not been assigned.
    pub const UNDEFINED: Self = Self { identity: 0, range: Interval::EMPTY, drift: None };

    /// The drift of this value plus a number in `amount`.
    pub fn moved(self, amount: Interval) -> Option<Drift> {
        let Drift { origin, offset, otherwise } = self.drift?;
        Some(Drift { origin, offset: offset.plus(amount), otherwise: otherwise.plus(amount) })
    }

    /// What is known of a value that is either `self` or `other`. It keeps the identity of `self`.
    pub fn or(self, other: Self) -> Self {
        Self { range: self.range.hull(other.range), drift: self.drift_with(other), ..self }
    }

    fn drift_with(self, other: Self) -> Option<Drift> {
        match (self.drift, other.drift) {
            (Some(one), Some(two)) if one.origin == two.origin => {
                Some(Drift { offset: one.offset.hull(two.offset), otherwise: one.otherwise.hull(two.otherwise), ..one })
            }
            _ => {
                let (main, rest) = self.by_uncertainty(other);
                main.drift.map(|drift| Drift { otherwise: drift.otherwise.hull(rest.range), ..drift })
            }
        }
    }

    /// Both facts, with the one whose drift is worth following first: the one that has a drift, or else the larger
    /// range.
    pub fn by_uncertainty(self, other: Self) -> (Self, Self) {
        let rank = |fact: Self| (fact.drift.is_some(), fact.range.magnitude());
        if rank(self) >= rank(other) { (self, other) } else { (other, self) }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub variables: Vec<Fact>,
    narrowed: SmallVec<[Fact; 4]>,
    /// For each value that differed at the last join, what it was on either side, under the identity that the join gave
    /// it. A later test of such a value may show which side control came from. That matters because producers leave a
    /// loop by testing a flag that an `if` has set.
    sides: Option<Rc<[[Fact; 2]]>>,
}

impl State {
    /// `fact`, narrowed by what the tests on the way here have shown.
    pub fn current(&self, fact: Fact) -> Fact {
        let known = |identity: u32| self.narrowed.iter().find(|known| known.identity == identity);
        let fact = known(fact.identity).map_or(fact, |known| Fact { range: fact.range.within(known.range), ..*known });
        // A test of a counter's old value also bounds the value that has already been stepped from it.
        let by_origin =
            fact.drift.and_then(|drift| Some(known(drift.origin)?.range.plus(drift.offset).hull(drift.otherwise)));
        Fact { range: fact.range.within(by_origin.unwrap_or(Interval::ANY)), ..fact }
    }

    pub fn brought_up_to_date(self) -> Self {
        Self { variables: self.variables.iter().map(|&variable| self.current(variable)).collect(), ..self }
    }

    /// Records a narrower range for a value. If that rules out one side of the last join, all that held on the other
    /// side is recorded too.
    pub fn narrow(&mut self, fact: Fact) {
        let sides = self.sides.clone().unwrap_or_default();
        let own = sides.iter().find(|[one, _]| one.identity == fact.identity);
        let is_excluded = |side: Fact| !side.range.is_empty() && side.range.within(fact.range).is_empty();
        if let Some(excluded) = own.and_then(|own| own.iter().position(|&side| is_excluded(side))) {
            self.sides = None;
            sides.iter().for_each(|both| self.learn(both[1 - excluded]));
        }
        self.learn(fact);
    }

    fn learn(&mut self, fact: Fact) {
        let fact = Fact { range: self.current(fact).range, ..fact };
        self.variables.iter_mut().filter(|variable| variable.identity == fact.identity).for_each(|variable| {
            *variable = Fact { range: variable.range.within(fact.range), ..fact };
        });
        self.narrowed.retain(|known| known.identity != fact.identity);
        if self.narrowed.len() == MAX_NARROWED {
            self.narrowed.remove(0);
        }
        self.narrowed.push(fact);
    }

    /// Widens this state so that it also holds when control comes from `other`.
    pub fn join(&mut self, other: &Self, mut new_identity: impl FnMut() -> u32) {
        let mut sides = Vec::new();
        let mut merge = |own: &mut Fact, other: Fact| {
            let identity = if own.identity == other.identity { own.identity } else { new_identity() };
            if (own.identity != other.identity || own.range != other.range) && sides.len() < MAX_NARROWED / 2 {
                sides.push([*own, other].map(|side| Fact { identity, ..side }));
            }
            *own = Fact { identity, ..own.or(other) };
        };
        self.variables.iter_mut().zip(&other.variables).for_each(|(own, &other)| merge(own, other));
        self.narrowed.retain(|own| {
            let theirs = other.narrowed.iter().find(|known| known.identity == own.identity);
            theirs.inspect(|&&theirs| merge(own, theirs)).is_some()
        });
        self.sides = Some(sides.into());
    }
}
