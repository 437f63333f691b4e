//! Measures each translator on one module.

use std::hint::black_box;
use std::panic;
use std::time::{Duration, Instant};

use crate::allocations;
use crate::translators::{Input, TRANSLATORS, Target, Translator};

const RUNS: usize = 5;

#[derive(Clone, Copy)]
pub struct Cost {
    /// The best of all runs.
    pub time: Duration,
    pub allocations: Option<u64>,
}

pub struct Row<'input> {
    pub input: &'input Input,
    /// In the order of [`TRANSLATORS`]; `None` where one does not translate the module.
    pub costs: [Option<Cost>; TRANSLATORS.len()],
}

impl<'input> Row<'input> {
    pub fn measure(input: &'input Input, target: Target) -> Self {
        Self { input, costs: TRANSLATORS.map(|translator| cost(&translator, input, target)) }
    }
}

fn cost(translator: &Translator, input: &Input, target: Target) -> Option<Cost> {
    let translate = || black_box(translator.translate)(black_box(input), target).is_ok();
    if !panic::catch_unwind(translate).unwrap_or(false) {
        return None;
    }
    let timed = |_| {
        let start = Instant::now();
        translate();
        start.elapsed()
    };
    Some(Cost { time: (0..RUNS).map(timed).min()?, allocations: allocations::count(translate) })
}
