//! Values that are used before their definitions, as they are when a block precedes its dominator.

use super::Decoder;
use crate::{Definitions, Error, Op, RawInstruction, Result, Type, Value};

impl Decoder<'_> {
    /// The type of an operand, which may be defined later.
    #[inline]
    pub(super) fn operand_type(&mut self, raw: RawInstruction<'_>, value: Value) -> Result<Type> {
        if self.module.op(value) == Op::Pending { self.later_type(raw, value) } else { Ok(self.module.ty(value)) }
    }

    #[cold]
    fn later_type(&mut self, raw: RawInstruction<'_>, value: Value) -> Result<Type> {
        let id = self.module.literal(value, 0);
        let definitions = self.definitions.get_or_insert_with(|| Definitions::new(self.binary));
        match definitions.get(id).and_then(|later| later.result_type()) {
            Some(ty) => self.ty(raw, ty),
            None => Err(super::ids::bad_id(raw, id, "is used but never defined")),
        }
    }

    /// Refuses a value that is its own first operand, directly or not. Analyses follow pointers and handles back
    /// through first operands, and would never finish.
    #[cold]
    pub(super) fn check_cycles(&self) -> Result<()> {
        let module = &self.module;
        let source = |&value: &Value| module.args(value).first().copied().filter(|_| module.op(value) != Op::Phi);
        let mut reached_from = vec![None; module.value_count()];
        for start in module.values() {
            for value in std::iter::successors(Some(start), source) {
                match &mut reached_from[value.as_u32() as usize] {
                    unseen @ None => *unseen = Some(start),
                    Some(other) if *other != start => break,
                    Some(_) => {
                        return Err(Error::invalid(module[value].offset, "the value is defined by way of itself"));
                    }
                }
            }
        }
        Ok(())
    }
}
