//! Makes each `OpEntryPoint` list, once each, the variables that it lists already and those that it uses.

use rustc_hash::FxHashSet;
use spirv::{Op, StorageClass};
use spvx_analysis::references::{Budget, Doubt, References, is_variable};
use spvx_ir::{Definitions, Patch, RawInstruction, Result};

use crate::Change;

pub(crate) fn repair(definitions: &Definitions<'_>, patch: &mut Patch<'_>, changes: &mut Vec<Change>) -> Result<()> {
    for_each_faulty(definitions, &mut |raw, operands, change| {
        changes.push(change);
        patch.replace(raw, Op::EntryPoint, operands)
    })
}

/// What to do with a faulty `OpEntryPoint`, given the operands that it should have.
type Visit<'a> = dyn FnMut(RawInstruction<'_>, &[u32], Change) -> Result<()> + 'a;

pub(crate) fn for_each_faulty(definitions: &Definitions<'_>, visit: &mut Visit<'_>) -> Result<()> {
    let binary = definitions.binary();
    let references = References::compute(definitions);
    let is_foreign = |id: u32| {
        let class = definitions.get(id).filter(|&raw| is_variable(raw)).and_then(|raw| raw.word(2).ok());
        let ports = [StorageClass::Input as u32, StorageClass::Output as u32];
        binary.version() < (1, 4) && class.is_some_and(|class| !ports.contains(&class))
    };
    let mut budget = Budget::new(binary);
    for raw in binary.instructions().flatten().filter(|raw| raw.is(Op::EntryPoint)) {
        let (function, list_start) = (raw.word(1)?, raw.string(2)?.1);
        let (head, list) = raw.operands.split_at(list_start);
        let (mut listed, mut reported) = (FxHashSet::default(), FxHashSet::default());
        let (mut operands, mut repeated, mut foreign) = (head.to_vec(), Vec::new(), Vec::new());
        for &id in list {
            match (listed.insert(id), is_foreign(id)) {
                (true, false) => operands.push(id),
                (true, true) => foreign.push(id),
                (false, false) if reported.insert(id) => repeated.push(id),
                (false, _) => {}
            }
        }
        budget.check(raw.offset)?;
        let mut missing = |doubt| -> Vec<u32> {
            let used = references.variables(function, doubt, &mut budget).into_iter();
            used.filter(|&id| !listed.contains(&id) && !is_foreign(id)).collect()
        };
        if repeated.is_empty() && foreign.is_empty() && missing(Doubt::Ignore).is_empty() {
            continue;
        }
        // The list is faulty anyway, so doubtful uses count too: too long a list is better than too short a one.
        let missing = missing(Doubt::Count);
        operands.extend(&missing);
        visit(raw, &operands, Change::Interface { offset: raw.offset, missing, repeated, foreign })?;
    }
    Ok(())
}
