//! From the ids of the words to the values of a decoded module.

use rustc_hash::FxHashMap;

use crate::{Module, Type, Value};

impl Module {
    pub fn values_by_id(&self) -> FxHashMap<u32, Value> {
        // Where one instruction became several values, its result is the last that has a type.
        let typed = self.values().filter(|&value| self.ty(value) != Type::VOID);
        typed.filter_map(|value| Some((self.binary.instruction(self[value].offset).ok()?.result()?, value))).collect()
    }
}
