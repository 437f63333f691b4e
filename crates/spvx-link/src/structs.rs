//! Sorts the structs of a program's interface into classes, each of which has to be declared in one way.
//!
//! Two blocks may share a struct in one stage and use two structs in another. All three then have to be declared alike,
//! so classes are merged as in a disjoint-set forest.

use rustc_hash::FxHashMap;
use spvx_ir::Type;

use crate::Lowered;

/// The position of a stage, and a type in it.
pub(crate) type StageType = (usize, Type);

#[derive(Default)]
pub(crate) struct Class {
    pub structs: Vec<StageType>,
    /// Whether the source writes the struct's name. It does not for a struct that is only a block.
    pub is_named: bool,
}

#[derive(Default)]
pub(crate) struct Classes {
    /// Every class. One that has been merged into another stays here, empty.
    pub all: Vec<Class>,
    class_of: FxHashMap<StageType, usize>,
}

impl Classes {
    /// Adds the structs in a type, and gives the class of the outermost.
    pub fn add(&mut self, stages: &[Lowered], (stage, ty): StageType, is_named: bool) -> Option<usize> {
        let types = &stages[stage].module.types;
        let ty = Some(types.innermost(ty)).filter(|&ty| types.is_struct(ty))?;
        if !self.class_of.contains_key(&(stage, ty)) {
            for member in types.members(ty) {
                self.add(stages, (stage, member.ty), true);
            }
            self.class_of.insert((stage, ty), self.all.len());
            self.all.push(Class { structs: vec![(stage, ty)], is_named: false });
        }
        let class = self.class_of[&(stage, ty)];
        self.all[class].is_named |= is_named;
        Some(class)
    }

    /// Puts two types of the same shape in one class, and likewise each pair of their members.
    pub fn merge(&mut self, stages: &[Lowered], left: StageType, right: StageType) {
        let (Some(own), Some(other)) = (self.add(stages, left, false), self.add(stages, right, false)) else { return };
        if own == other {
            return;
        }
        let (kept, merged) = (own.min(other), std::mem::take(&mut self.all[own.max(other)]));
        self.class_of.extend(merged.structs.iter().map(|&each| (each, kept)));
        self.all[kept].structs.extend(merged.structs);
        self.all[kept].is_named |= merged.is_named;
        let members = |(stage, ty): StageType| {
            let types = &stages[stage].module.types;
            types.members(types.innermost(ty)).iter().map(move |member| (stage, member.ty))
        };
        members(left).zip(members(right)).for_each(|(left, right)| self.merge(stages, left, right));
    }
}
