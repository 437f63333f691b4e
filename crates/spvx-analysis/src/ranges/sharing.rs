//! Lets local variables whose lives do not overlap share a slot of the state. Each branch and each trip of a loop costs as
//! much as the state is long, so a slot for every variable would make the time grow with the square of a function.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use spvx_ir::{Flags, Module, Op, Sorting, Value};

/// How many free slots may lie between those in use.
const MAX_GAPS: usize = 64;

/// A variable's stay in its slot.
pub(super) struct Stay {
    pub variable: Value,
    /// It is counted from the function's first slot.
    pub slot: usize,
    /// The instruction before which the slot has to be cleared.
    pub start: Value,
}

/// Finds a slot for each of the `variables` of `body`, and gives the number of slots too.
pub(super) fn share_slots(module: &Module, body: &[Value], variables: &[Value]) -> (Vec<Stay>, usize) {
    let lives = lives(module, body, variables);
    let (mut by_start, mut by_end) = (Vec::from_iter(0..lives.len()), Vec::from_iter(0..lives.len()));
    by_start.order_by(|&index| *lives[index].start());
    by_end.order_by(|&index| *lives[index].end());

    let mut stays: Vec<Stay> = variables
        .iter()
        .zip(&lives)
        .map(|(&variable, life)| Stay { variable, slot: 0, start: body[*life.start()] })
        .collect();
    let (mut ending, mut is_taken) = (by_end.into_iter().peekable(), Vec::new());
    let (mut live, mut count) = (0, 0);
    for index in by_start {
        while let Some(ended) = ending.next_if(|&other| lives[other].end() < lives[index].start()) {
            is_taken[stays[ended].slot] = false;
            live -= 1;
        }
        stays[index].slot = take_slot(&mut is_taken, live);
        (live, count) = (live + 1, count.max(is_taken.len()));
    }
    (stays, count)
}

/// Takes the slot after the last one in use, unless that would leave too many gaps. A join remembers only the first few
/// variables that differ, so the older ones, which count and end the loops around it, should stay in front.
fn take_slot(is_taken: &mut Vec<bool>, live: usize) -> usize {
    while is_taken.pop_if(|is_taken| !*is_taken).is_some() {}
    let gap = (is_taken.len() > live + MAX_GAPS).then(|| is_taken.iter().rposition(|&is_taken| !is_taken)).flatten();
    let slot = gap.unwrap_or(is_taken.len());
    is_taken.resize(is_taken.len().max(slot + 1), false);
    is_taken[slot] = true;
    slot
}

/// A part of a construct that is entered only at its start.
struct Arm {
    /// The position of the construct, and the index of the arm that it stands in.
    construct: usize,
    outer: usize,
    is_open: bool,
}

#[derive(Clone, Copy)]
struct Life {
    /// The index of the arm in which it starts.
    home: usize,
    first: usize,
    /// The position of its last use, or of the loop that it has to outlast.
    last: usize,
    /// Whether every path from `first` to a read assigns the variable, so that it keeps nothing for a later trip.
    starts_afresh: bool,
}

/// The positions between which each variable may hold something. Every path to a use passes the first, and none that leads
/// beyond the last comes back for what the variable held.
fn lives(module: &Module, body: &[Value], variables: &[Value]) -> Vec<RangeInclusive<usize>> {
    let indices: FxHashMap<Value, usize> = variables.iter().copied().zip(0..).collect();
    let mut lives = vec![None; variables.len()];
    let (mut arms, mut arm) = (vec![Arm { construct: 0, outer: 0, is_open: true }], 0);
    // The position of each open loop and the arm that it stands in, and the end of each loop by its position.
    let (mut loops, mut loop_ends) = (Vec::<(usize, usize)>::new(), FxHashMap::default());
    for (position, &inst) in body.iter().enumerate() {
        let op = module.op(inst);
        for &index in module.args(inst).iter().filter_map(|&operand| indices.get(&module.root(operand))) {
            let is_temporary = module.has(variables[index], Flags::TEMPORARY);
            let starts_afresh = is_temporary || (op == Op::Store && module.arg(inst, 0) == variables[index]);
            let life = lives[index].get_or_insert(Life { home: arm, first: position, last: position, starts_afresh });
            // If the arm in which it started has ended, a path can come here without passing that start.
            while let Arm { construct, outer, is_open: false } = arms[life.home] {
                (life.first, life.home, life.starts_afresh) = (construct, outer, is_temporary);
            }
            // It may carry a value into the next trip of any loop around it.
            if let Some(&outermost) = loops.first().filter(|&&(start, _)| start < life.first && !life.starts_afresh) {
                (life.first, life.home) = outermost;
            }
            // A loop that has begun since its start may come back to this use.
            let entered_since = &loops[loops.partition_point(|&(start, _)| start < life.first)..];
            life.last = entered_since.first().map_or(position, |&(start, _)| start);
        }
        match op {
            _ if op.opens_construct() => {
                loops.extend((op == Op::Loop).then_some((position, arm)));
                arms.push(Arm { construct: position, outer: arm, is_open: true });
                arm = arms.len() - 1;
            }
            Op::Else | Op::Case | Op::Continuing => {
                arms[arm].is_open = false;
                arms.push(Arm { is_open: true, ..arms[arm] });
                arm = arms.len() - 1;
            }
            Op::End => {
                let ended = loops.pop_if(|&mut (start, _)| start == arms[arm].construct);
                loop_ends.extend(ended.map(|(start, _)| (start, position)));
                (arms[arm].is_open, arm) = (false, arms[arm].outer);
            }
            _ => {}
        }
    }
    let span = |Life { first, last, .. }| first..=loop_ends.get(&last).copied().unwrap_or(last);
    lives.into_iter().map(|life| life.map_or(0..=0, span)).collect()
}
