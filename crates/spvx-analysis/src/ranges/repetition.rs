//! What holds at the start of every trip of a loop, and how many trips it makes.
//!
//! The body is first tried until the ranges stop growing, which leaves many without an end. Each trial also shows by how
//! much a trip moves each variable. One that moves steadily towards an end bounds the trips, and the trips bound all the
//! variables that move by bounded steps.

use spvx_ir::Value;

use super::state::{Drift, Fact, State};
use super::{Interpreter, Interval};

/// After so many trials, every variable that changes is given up.
const MAX_WIDENINGS: usize = 4;
/// Each round can bound the variables that are stepped by those of the round before.
const MAX_NARROWINGS: usize = 3;
/// A product that doubles in each trip has left the exact range by then.
const MAX_TRIED_TRIPS: f64 = 24.0;

/// The variables at the start and at the end of one trip.
struct Trial {
    start: State,
    end: Option<State>,
}

impl Trial {
    /// How a variable has moved from its own value.
    fn drift(&self, slot: usize) -> Option<Drift> {
        self.end.as_ref()?.variables[slot].drift.filter(|drift| drift.origin == self.start.variables[slot].identity)
    }

    /// How often the loop can go round, by one variable.
    fn repeats_by(&self, slot: usize, entry: Interval) -> Option<f64> {
        let (Drift { offset, otherwise, .. }, end) = (self.drift(slot)?, self.end.as_ref()?.variables[slot].range);
        let repeats = match offset {
            _ if !otherwise.is_empty() || entry.is_empty() => return None,
            Interval { low: 1.0.., .. } => (end.high - entry.low) / offset.low,
            Interval { high: ..0.0, .. } => (entry.high - end.low) / -offset.high,
            _ => return None,
        };
        repeats.is_finite().then(|| repeats.floor().max(0.0))
    }
}

impl Interpreter<'_> {
    /// `code` is the loop with its markers. Gives the state at the start of every trip.
    pub(super) fn settle_loop(&mut self, code: &[Value], entry: State) -> State {
        let was_recording = std::mem::replace(&mut self.is_recording, false);
        // The range of each variable that the loop changes.
        let mut changing: Vec<Option<Interval>> = vec![None; entry.variables.len()];
        let mut trial = self.try_trip(code, &entry, &changing);
        for round in 1.. {
            if self.has_given_up() || !widen(&mut changing, &trial, round >= MAX_WIDENINGS) {
                break;
            }
            trial = self.try_trip(code, &entry, &changing);
        }
        let mut repeats = self.floats.repeats(code[0]);
        for round in 1.. {
            let slots = (0..changing.len()).filter(|&slot| changing[slot].is_some());
            let bounds = slots.filter_map(|slot| trial.repeats_by(slot, entry.variables[slot].range));
            repeats = bounds.chain(repeats).chain(trial.end.is_none().then_some(0.0)).reduce(f64::min);
            let has_gained = narrow(&mut changing, &trial, &entry, repeats.unwrap_or(self.limit));
            let is_open = changing.iter().flatten().any(|range| range.magnitude().is_infinite());
            if !has_gained || (!is_open && repeats.is_some()) || round == MAX_NARROWINGS {
                break;
            }
            trial = self.try_trip(code, &entry, &changing);
        }
        self.close_open_ends(code, &entry, &mut changing, repeats);
        self.is_recording = was_recording;
        if was_recording {
            let most = self.found.repeats.entry(code[0]).or_insert(0.0);
            *most = most.max(repeats.unwrap_or(f64::INFINITY));
        }

        let mut start = entry;
        for (slot, range) in changing.into_iter().enumerate().filter_map(|(slot, range)| Some((slot, range?))) {
            // A loop around this one wants to know how far the variable has moved since its own trip began.
            let drift = trial.drift(slot).and_then(|own| {
                let total = total(own, repeats.unwrap_or(self.limit));
                let outer = start.variables[slot].moved(total)?;
                Some(Drift { otherwise: outer.otherwise.hull(own.otherwise.plus(total)), ..outer })
            });
            start.variables[slot] = Fact { drift, ..self.fresh(range) };
        }
        start
    }

    /// A variable keeps the open end that widening gave it if it is only copied back and forth, or if it grows otherwise
    /// than by steps. Such ranges get another try, in which they grow only as far as each trial shows. That succeeds if
    /// they stop growing, or if the loop is short enough to try all its trips.
    fn close_open_ends(
        &mut self,
        code: &[Value],
        entry: &State,
        changing: &mut [Option<Interval>],
        repeats: Option<f64>,
    ) {
        let is_open = |range: Interval| range.magnitude().is_infinite();
        let has_opened = |&slot: &usize| changing[slot].is_some_and(is_open) && !is_open(entry.variables[slot].range);
        let slots: Vec<usize> = (0..changing.len()).filter(has_opened).collect();
        if slots.is_empty() {
            return;
        }
        let mut guess = changing.to_vec();
        slots.iter().for_each(|&slot| guess[slot] = Some(entry.variables[slot].range));
        let all_trips = repeats.filter(|&repeats| repeats <= MAX_TRIED_TRIPS).map(|repeats| repeats as usize);
        for round in 1..=all_trips.unwrap_or(MAX_WIDENINGS) {
            let (before, end) = (guess.clone(), self.try_trip(code, entry, &guess).end);
            for (&slot, end) in slots.iter().zip(end.iter().cycle()) {
                guess[slot] = guess[slot].map(|range| range.hull(end.variables[slot].range));
            }
            if guess == before || Some(round) == all_trips {
                return changing.copy_from_slice(&guess);
            }
        }
    }

    fn try_trip(&mut self, code: &[Value], entry: &State, changing: &[Option<Interval>]) -> Trial {
        let mut start = entry.clone();
        for (variable, range) in start.variables.iter_mut().zip(changing) {
            if let &Some(range) = range {
                *variable = self.fresh(range);
                variable.drift = Some(Drift {
                    origin: variable.identity,
                    offset: Interval::exactly(0.0),
                    otherwise: Interval::EMPTY,
                });
            }
        }
        // What leaves the loop in a trial goes nowhere.
        let outer = std::mem::take(&mut self.targets);
        let end = self.trip(code, start.clone()).0.map(State::brought_up_to_date);
        self.targets = outer;
        Trial { start, end }
    }
}

/// By how much any number of trips up to `repeats` moves a variable.
fn total(drift: Drift, repeats: f64) -> Interval {
    drift.offset.times(Interval::new(0.0, repeats))
}

/// Says whether anything has changed.
fn widen(changing: &mut [Option<Interval>], trial: &Trial, gives_up: bool) -> bool {
    let mut has_grown = false;
    let ends = trial.end.iter().flat_map(|end| &end.variables);
    for ((range, start), end) in changing.iter_mut().zip(&trial.start.variables).zip(ends) {
        if (range.is_none() && end.identity != start.identity) || !start.range.contains(end.range) {
            *range = Some(if gives_up { Interval::ANY } else { start.range.widened_to(end.range) });
            has_grown = true;
        }
    }
    has_grown
}

/// Says whether any range has gained an end.
fn narrow(changing: &mut [Option<Interval>], trial: &Trial, entry: &State, repeats: f64) -> bool {
    let mut has_gained = false;
    for (slot, range) in changing.iter_mut().enumerate().filter_map(|(slot, range)| Some((slot, range.as_mut()?))) {
        let first = entry.variables[slot].range;
        let later = trial.end.as_ref().map_or(Interval::EMPTY, |end| end.variables[slot].range);
        let moved = trial.drift(slot).map(|drift| first.hull(drift.otherwise).plus(total(drift, repeats)));
        let narrower =
            range.within(first.hull(later)).within(moved.filter(|moved| !moved.is_empty()).unwrap_or(Interval::ANY));
        let open_ends = |range: Interval| [range.low, range.high].map(f64::is_infinite);
        has_gained |= open_ends(narrower) != open_ends(*range);
        *range = narrower;
    }
    has_gained
}
