//! A quick proof that a module has none of the faults that `spvx-repair` mends, which saves searching its words for them.
//! Most modules pass. One that does not may still be sound.

use smallvec::{SmallVec, smallvec};
use spirv::StorageClass;

use crate::{Block, FunctionDef, Global, Merge, Module, Op};

/// Which of the faults that `spvx-repair` mends a module may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    None,
    /// Only faults of the entry points' interface lists. The quick proof cannot rule these out where a list leaves
    /// out a variable, as most do in a module with several entry points.
    InterfaceLists,
    Any,
}

pub(super) fn suspicion(module: &Module) -> Suspicion {
    let is_in_order = |def: &FunctionDef| def.blocks.len() < 2 || has_plain_order(module, def);
    if module.ops.contains(Op::Unknown) || !module.functions.values().all(is_in_order) {
        Suspicion::Any
    } else if has_full_interfaces(module) {
        Suspicion::None
    } else {
        Suspicion::InterfaceLists
    }
}

/// Whether each entry point lists, once each, exactly the variables that a list may hold.
fn has_full_interfaces(module: &Module) -> bool {
    let lists_all = module.binary.version() >= (1, 4);
    // Repair goes by the class in the declaration, which in a faulty module differs from that of its type.
    let class = |global: &Global| module.binary.words().get(module[global.value].offset as usize + 3).copied();
    let ports = [StorageClass::Input, StorageClass::Output].map(|class| Some(class as u32));
    let belongs = |global: &Global| lists_all || ports.contains(&class(global));
    let count = module.globals.iter().filter(|global| belongs(global)).count();
    // For each variable, the number of the last entry point that has listed it.
    let mut listed_by: SmallVec<[u32; 64]> = smallvec![0; module.globals.len()];
    (1..).zip(&module.entry_points).all(|(number, entry)| {
        let mut is_new = |index: usize| {
            belongs(&module.globals[index]) && std::mem::replace(&mut listed_by[index], number) != number
        };
        entry.interface.len() == count
            && entry.interface.iter().all(|&variable| module.global_index(variable).is_some_and(&mut is_new))
    })
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Roles: u8 {
        const FOLLOWS_EARLIER = 1 << 0;
        const FOLLOWS_LATER = 1 << 1;
        const MERGE = 1 << 2;
        const CONTINUE_TARGET = 1 << 3;
    }
}

/// Whether an earlier block leads to each block, so that none can precede its dominator. The only exception is a block
/// that nothing leads to, that has one role, and that uses no value and leads to no later block.
fn has_plain_order(module: &Module, def: &FunctionDef) -> bool {
    let start = |block: Block| def.blocks[block].range.start;
    let mut roles: SmallVec<[Roles; 64]> = smallvec![Roles::empty(); def.blocks.len()];
    let mut add = |block: Block, role: Roles| roles[block.as_u32() as usize] |= role;
    for (block, own) in &def.blocks {
        for target in module.targets(def.terminator(block)) {
            add(target, if start(block) < start(target) { Roles::FOLLOWS_EARLIER } else { Roles::FOLLOWS_LATER });
        }
        if let Merge::Selection(merge) | Merge::Loop { merge, .. } = own.merge {
            add(merge, Roles::MERGE);
        }
        if let Merge::Loop { continuing, .. } = own.merge {
            add(continuing, Roles::CONTINUE_TARGET);
        }
    }
    def.blocks.keys().zip(roles).skip(1).all(|(block, roles)| {
        let is_idle = || {
            let &[exit] = def.block(block) else { return false };
            module.args(exit).is_empty() && module.targets(exit).all(|target| start(target) < start(block))
        };
        roles.contains(Roles::FOLLOWS_EARLIER)
            || (!roles.contains(Roles::FOLLOWS_LATER)
                && !roles.contains(Roles::MERGE | Roles::CONTINUE_TARGET)
                && is_idle())
    })
}
