//! The instruction that defines each id, for work on a module as it was written. It accepts damaged modules.

use rspirv::grammar::{ExtInstOp, ExtendedInstruction, InstructionTable, ext_inst_table};
use rustc_hash::FxHashMap;
use spirv::Op;

use crate::{Binary, Operands, RawInstruction};

pub struct Definitions<'a> {
    binary: &'a Binary,
    /// The word offset of each id's definition, or 0. It has at most one entry for each word of the module, and higher
    /// ids go in `sparse`.
    dense: Vec<u32>,
    sparse: FxHashMap<u32, u32>,
    instruction_sets: FxHashMap<u32, &'static InstructionTable<ExtInstOp>>,
}

impl<'a> Definitions<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        let dense = vec![0; (binary.bound() as usize).min(binary.words().len())];
        let mut this = Self { binary, dense, sparse: FxHashMap::default(), instruction_sets: FxHashMap::default() };
        for raw in binary.instructions().flatten() {
            let Some(id) = raw.result().filter(|&id| id < binary.limits.id_bound) else { continue };
            let slot = this.dense.get_mut(id as usize).unwrap_or_else(|| this.sparse.entry(id).or_default());
            if *slot == 0 {
                *slot = raw.offset;
            }
            if raw.is(Op::ExtInstImport) {
                this.instruction_sets.extend(raw.text(1).and_then(|name| Some((id, ext_inst_table(&name)?))));
            }
        }
        this
    }

    pub fn binary(&self) -> &'a Binary {
        self.binary
    }

    pub fn get(&self, id: u32) -> Option<RawInstruction<'a>> {
        let &offset = self.dense.get(id as usize).or_else(|| self.sparse.get(&id)).filter(|&&offset| offset != 0)?;
        self.binary.instruction(offset).ok()
    }

    /// The declaration of the type of value `id`.
    pub fn type_of(&self, id: u32) -> Option<RawInstruction<'a>> {
        self.get(self.get(id)?.result_type()?)
    }

    pub fn operands(&self, raw: RawInstruction<'a>) -> Operands<'a> {
        let mut operands = Operands::new(raw);
        if raw.is(Op::Switch) {
            let selector = raw.operands.first().and_then(|&id| self.type_of(id));
            operands.case_words = if selector.is_some_and(|ty| matches!(ty.operands, [_, 64, _])) { 2 } else { 1 };
        }
        // Only the two older sets of debug instructions take literals.
        let has_literals = |row: &&ExtendedInstruction<'_>| {
            matches!(row.opcode, ExtInstOp::Debuginfo(_) | ExtInstOp::OpenclDebuginfo100(_))
        };
        operands.extended = self.extended_instruction(raw).filter(has_literals).map(|row| row.operands);
        operands
    }

    /// The ids that an instruction refers to.
    pub fn references(&self, raw: RawInstruction<'a>) -> impl Iterator<Item = u32> + use<'a> {
        self.operands(raw).filter_map(|operand| operand.id())
    }

    pub(crate) fn extended_instruction(
        &self,
        raw: RawInstruction<'_>,
    ) -> Option<&'static ExtendedInstruction<'static>> {
        match raw.operands {
            &[_, _, set, number, ..] if raw.is(Op::ExtInst) || raw.is(Op::ExtInstWithForwardRefsKHR) => {
                self.instruction_sets.get(&set)?.lookup_opcode(number)
            }
            _ => None,
        }
    }
}
