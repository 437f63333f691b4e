//! What is known at one point of a shader.

use smallvec::SmallVec;

use super::Interval;

/// How many outcomes of comparisons are remembered for values that no variable holds.
const MAX_NARROWED: usize = 16;

/// How a value relates to what a variable held at the start of a loop's trip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Drift {
    /// The [`Fact::identity`] of the variable's value at that start.
    pub origin: u32,
    /// The value is that one plus a number in this range,
    pub offset: Interval,
    /// or it lies in this one.
    pub otherwise: Interval,
}

/// What is known of a value: of all the integers in it, if it has several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fact {
    /// Two facts with one identity are about the same value, so what a test shows of one holds for the other.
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

    /// The drift of a value that is one of the two.
    pub fn drift_with(self, other: Self) -> Option<Drift> {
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

    /// First the one whose drift is worth following: the other is well described by its range.
    pub fn by_uncertainty(self, other: Self) -> (Self, Self) {
        let rank = |fact: Self| (fact.drift.is_some(), fact.range.magnitude());
        if rank(self) >= rank(other) { (self, other) } else { (other, self) }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub variables: Vec<Fact>,
    /// By identity.
    narrowed: SmallVec<[(u32, Interval); 4]>,
}

impl State {
    /// `fact` with what the tests on the way here have shown.
    pub fn current(&self, fact: Fact) -> Fact {
        let known = self.narrowed.iter().find(|&&(identity, _)| identity == fact.identity);
        known.map_or(fact, |&(_, range)| Fact { range: fact.range.within(range), ..fact })
    }

    pub fn narrow(&mut self, identity: u32, range: Interval) {
        for variable in self.variables.iter_mut().filter(|variable| variable.identity == identity) {
            variable.range = variable.range.within(range);
        }
        self.narrowed.retain(|&mut (known, _)| known != identity);
        if self.narrowed.len() == MAX_NARROWED {
            self.narrowed.remove(0);
        }
        self.narrowed.push((identity, range));
    }

    /// Becomes what holds if control may also come from `other`.
    pub fn join(&mut self, other: &Self, mut new_identity: impl FnMut() -> u32) {
        for (own, &other) in self.variables.iter_mut().zip(&other.variables) {
            if own.identity != other.identity {
                (own.identity, own.drift) = (new_identity(), own.drift_with(other));
            }
            own.range = own.range.hull(other.range);
        }
        self.narrowed.retain(|(identity, range)| {
            let theirs = other.narrowed.iter().find(|(known, _)| known == identity);
            theirs.inspect(|(_, theirs)| *range = range.hull(*theirs)).is_some()
        });
    }
}
