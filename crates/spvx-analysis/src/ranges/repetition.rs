//! What holds at the start of every trip of a loop, and how many trips it makes.
//!
//! The body is first tried until the ranges stop growing, which leaves many of them infinite. Each trial also shows how
//! far a trip moves each variable. A variable that moves steadily towards a finite end bounds the number of trips, and
//! that number in turn bounds every variable that moves by bounded steps.

use spvx_ir::Value;

use super::state::{Drift, Fact, State};
use super::{Interpreter, Interval};

/// After this many trials, a variable whose range still grows is taken to have any value.
const MAX_WIDENINGS: usize = 4;
/// The most rounds of narrowing. Each round can bound the variables that are stepped by those bounded in the last.
const MAX_NARROWINGS: usize = 3;
/// The most trips that are tried one by one. By then, a value that doubles in each is too large for a float to hold
/// exactly.
const MAX_TRIED_TRIPS: f64 = 24.0;

/// The variables at the start and at the end of one trip.
struct Trial {
    start: State,
    end: Option<State>,
}

impl Trial {
    /// How the variable in `slot` at the end of the trip relates to its own value at the start, if it does.
    fn drift(&self, slot: usize) -> Option<Drift> {
        self.end.as_ref()?.variables[slot].drift.filter(|drift| drift.origin == self.start.variables[slot].identity)
    }

    /// How often the loop can go round, judging by the variable in `slot`, whose range on entering the loop is `entry`.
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
    /// Gives a state that holds at the start of every trip of the loop `code`, which runs from its `Loop` to its `End`.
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
            // An enclosing loop needs to know how far the variable has moved since that loop's trip began.
            let drift = trial.drift(slot).and_then(|own| {
                let total = total(own, repeats.unwrap_or(self.limit));
                let outer = start.variables[slot].moved(total)?;
                Some(Drift { otherwise: outer.otherwise.hull(own.otherwise.plus(total)), ..outer })
            });
            start.variables[slot] = Fact { drift, ..self.fresh(range) };
        }
        start
    }

    /// Tries to bound the ranges that are still infinite. Narrowing misses a variable that is only copied back and
    /// forth, or that grows other than by steps. Here such a range starts again, and grows only as far as each trial
    /// shows. That succeeds if it stops growing, or if the loop is short enough to try all its trips.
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
        // Jumps out of the loop during a trial must not reach the real targets, so those are set aside.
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

/// Widens each range in `changing` that the trial has outgrown, and says whether there was one.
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

/// Narrows the ranges in `changing` by what the trial shows, and says whether an infinite end has become finite.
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
