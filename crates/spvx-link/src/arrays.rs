//! Gives each array of resources one length in all stages, where lowering had to choose it.

use std::collections::BTreeMap;

use spvx_lower::interface::ChosenLength;

use crate::Lowered;

/// A length for each set and binding.
pub type ArrayLengths = Vec<((u32, u32), u32)>;

/// The lengths to lower the stages with again, if they have chosen different ones.
pub fn agree_on_lengths(stages: &[Lowered]) -> Option<ArrayLengths> {
    settle(stages, 1)
}

/// Shorter lengths, for stages that together need more slots than there are. Gives `None` if none can be shorter.
pub fn halve_guesses(stages: &[Lowered]) -> Option<ArrayLengths> {
    settle(stages, 2)
}

/// Takes the least guess for each array and divides it, but leaves what any stage's constant indices need. Gives `None` if
/// that changes nothing.
fn settle(stages: &[Lowered], divisor: u32) -> Option<ArrayLengths> {
    let chosen = || stages.iter().flat_map(|stage| &stage.program.facts.chosen_lengths);
    let mut bounds = BTreeMap::<(u32, u32), (u32, Option<u32>)>::new();
    for &ChosenLength { descriptor, needed, length } in chosen() {
        let (least, guess) = bounds.entry(descriptor).or_insert((1, None));
        match needed {
            Some(needed) => *least = needed.max(*least),
            None => *guess = Some(length.min(guess.unwrap_or(length))),
        }
    }
    let length_of = |descriptor| {
        let (least, guess) = bounds[&descriptor];
        least.max(guess.unwrap_or(0) / divisor)
    };
    let differs = chosen().any(|own| own.length != length_of(own.descriptor));
    differs.then(|| bounds.keys().map(|&descriptor| (descriptor, length_of(descriptor))).collect())
}
