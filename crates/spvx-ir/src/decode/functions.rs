//! Functions, their blocks and their branches.

use spirv::Op as Spv;

use super::Decoder;
use super::ids::{DEFINED_TWICE, Def, bad_id};
use crate::{
    Block, Effects, Error, Flags, Function, FunctionDef, Inst, Merge, Name, Op, RawInstruction, Result, Scalar, Type,
    Value,
};

/// Stands for the result type of a function that has been called but not yet defined. It is a matrix of booleans, which
/// no decoded type can be.
pub(super) const UNDEFINED: Type = Type::matrix(Type::vector(Scalar::Bool, 2), 2);

pub(super) struct OpenFunction {
    pub handle: Function,
    pub def: FunctionDef,
    /// The `Def::Label` number of the function's block 0. It is the function's word offset: a function has more words
    /// than labels, so the numbers of two functions never overlap.
    pub first_label: u32,
}

impl Decoder<'_> {
    /// The handle of function `id`, which may be defined later.
    fn function_handle(&mut self, raw: RawInstruction<'_>, id: u32) -> Result<Function> {
        if let Def::Function(function) = self.ids.get(id).def {
            return Ok(function);
        }
        let function = self.module.functions.push(FunctionDef::new(Name::NONE, UNDEFINED, raw.offset));
        self.ids.define(raw, id, Def::Function(function))?;
        Ok(function)
    }

    pub(super) fn begin_function(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([result, id], _) = raw.split()?;
        if self.module.functions.is_empty() {
            self.module.shared_values = self.module.value_count();
        }
        let handle = self.function_handle(raw, id)?;
        if self.module.functions[handle].result != UNDEFINED {
            return Err(bad_id(raw, id, DEFINED_TWICE));
        }
        let mut def = FunctionDef::new(self.ids.get(id).name, self.ty(raw, result)?, raw.offset);
        def.uncommon.start = self.module.uncommon.len() as u32;
        self.vicinity.begin_function(&self.module);
        self.vicinity.is_notable = self.has_untyped_pointers || !self.binary.has_fast_paths();
        self.function = Some(OpenFunction { handle, def, first_label: raw.offset });
        Ok(())
    }

    #[inline(always)]
    pub(super) fn function_instruction(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        if raw.is(Spv::Load) {
            self.load(raw)
        } else if raw.is(Spv::Store) {
            self.store(raw)
        } else if let Some(op) = Op::from_core(raw.opcode.into()) {
            self.regular(op, raw)
        } else if raw.is(Spv::ExtInst) {
            self.clear_operands();
            self.extended_instruction(raw)
        } else if raw.is(Spv::Label) {
            self.label(raw)
        } else if raw.is(Spv::Variable) {
            self.local_variable(raw)
        } else {
            self.irregular(raw)
        }
    }

    #[inline(never)]
    fn irregular(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        self.clear_operands();
        let Some(spv) = raw.op() else { return self.unknown(raw) };
        match spv {
            Spv::Nop | Spv::Line | Spv::NoLine => Ok(()),
            Spv::FunctionParameter => self.parameter(raw),
            Spv::FunctionEnd => self.end_function(raw),
            Spv::Function => Err(Error::invalid(raw.offset, "a function starts inside another")),
            Spv::UntypedVariableKHR => self.local_variable(raw),
            Spv::UntypedAccessChainKHR
            | Spv::UntypedInBoundsAccessChainKHR
            | Spv::UntypedArrayLengthKHR
            | Spv::UntypedImageTexelPointerEXT
            | Spv::BufferPointerEXT => self.untyped(spv, raw),
            Spv::Undef => self.constant(spv, raw),
            Spv::SelectionMerge | Spv::LoopMerge => self.merge(spv, raw),
            Spv::Branch => {
                self.push_blocks(raw, &[raw.word(0)?])?;
                self.statement(raw, Op::Branch).map(drop)
            }
            Spv::BranchConditional => {
                let ([condition, accept, reject], _) = raw.split()?;
                self.push_values(raw, &[condition])?;
                self.push_blocks(raw, &[accept, reject])?;
                self.statement(raw, Op::BranchConditional).map(drop)
            }
            Spv::Switch => self.switch(raw),
            Spv::Phi => {
                for &[value, block] in raw.split::<2>()?.1.as_chunks().0 {
                    self.push_values(raw, &[value])?;
                    self.push_blocks(raw, &[block])?;
                }
                self.expression(raw, Op::Phi).map(drop)
            }
            Spv::FunctionCall => {
                let ([_, _, callee], args) = raw.split()?;
                let callee = self.function_handle(raw, callee)?;
                self.literals.push(callee.as_u32());
                self.push_values(raw, args)?;
                self.expression(raw, Op::Call).map(drop)
            }
            _ => self.rearranged(spv, raw),
        }
    }

    fn push_blocks(&mut self, raw: RawInstruction<'_>, labels: &[u32]) -> Result<()> {
        for &label in labels {
            let block = self.block(raw, label)?;
            self.literals.push(block.as_u32());
        }
        Ok(())
    }

    /// Appends an instruction whose first two operands are its result type and id.
    pub(super) fn expression(&mut self, raw: RawInstruction<'_>, op: Op) -> Result<Value> {
        let ([ty, id], _) = raw.split()?;
        let value = self.define_value(raw, id, op, self.ty(raw, ty)?)?;
        self.append_to_block(raw, value)
    }

    /// Appends an instruction with no result.
    pub(super) fn statement(&mut self, raw: RawInstruction<'_>, op: Op) -> Result<Value> {
        let inst = self.with_operands(Inst::new(op, Type::VOID, raw.offset));
        let value = self.add(inst);
        self.append_to_block(raw, value)?;
        if op.has(Effects::CONTROL)
            && let (Some(block), Some(function)) = (self.block.take(), &mut self.function)
        {
            function.def.blocks[block].range.end = self.body.len() as u32;
            self.vicinity.draw_line(&self.module, 0);
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn append_to_block(&mut self, raw: RawInstruction<'_>, value: Value) -> Result<Value> {
        self.open_block(raw)?;
        self.append(value);
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn append(&mut self, value: Value) {
        if self.vicinity.is_notable {
            self.note_position();
        }
        self.body.push(value);
    }

    #[cold]
    fn note_position(&mut self) {
        self.vicinity.is_notable = self.has_untyped_pointers || !self.binary.has_fast_paths();
        self.function.iter_mut().for_each(|function| function.def.notable.push(self.body.len() as u32));
    }

    #[inline(always)]
    fn open_block(&self, raw: RawInstruction<'_>) -> Result<Block> {
        self.block.ok_or_else(|| Error::invalid(raw.offset, "the instruction stands outside any block"))
    }

    fn open_function(&mut self, raw: RawInstruction<'_>) -> Result<&mut OpenFunction> {
        self.function.as_mut().ok_or_else(|| Error::invalid(raw.offset, "the instruction stands outside any function"))
    }

    fn parameter(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([ty, id], _) = raw.split()?;
        let owner = self.open_function(raw)?.handle;
        self.literals.push(owner.as_u32());
        let value = self.define_value(raw, id, Op::Parameter, self.ty(raw, ty)?)?;
        let (limit, parameters) = (self.binary.limits.parameters, &mut self.open_function(raw)?.def.parameters);
        parameters.push(value);
        if parameters.len() > limit as usize {
            return Err(crate::Limits::refusal(
                raw.offset,
                "the function has too many parameters",
                "parameters",
                limit,
            ));
        }
        Ok(())
    }

    #[inline(never)]
    fn local_variable(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let (id, (ty, initializer)) = (raw.word(1)?, self.variable(raw)?);
        let initializer = initializer.first().map(|&id| self.global_value(raw, id)).transpose()?;
        let owner = self.open_function(raw)?.handle;
        let variable = self.define_as(
            raw,
            id,
            Inst { literals: crate::list::List::of([owner.as_u32()]), ..Inst::new(Op::Local, ty, raw.offset) },
        )?;
        let name = self.module[variable].name;
        let is_struct = self.module.types.is_struct(self.module.pointee(variable));
        let def = &mut self.open_function(raw)?.def;
        def.has_unnamed_variables |= name == Name::NONE;
        def.has_struct_variables |= is_struct;
        if let Some(initializer) = initializer {
            self.clear_operands();
            self.args.extend([variable, initializer]);
            self.statement(raw, Op::Store)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn label(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        self.close_after_unknown(raw)?;
        let id = raw.word(0)?;
        let block = self.block(raw, id)?;
        if self.block.replace(block).is_some() {
            return Err(Error::invalid(raw.offset, "the block before this label has no terminator"));
        }
        let start = self.body.len() as u32;
        let def = &mut self.open_function(raw)?.def.blocks[block];
        if !def.range.is_empty() {
            return Err(bad_id(raw, id, DEFINED_TWICE));
        }
        (def.range.start, def.offset) = (start, raw.offset);
        Ok(())
    }

    fn merge(&mut self, spv: Spv, raw: RawInstruction<'_>) -> Result<()> {
        let merge = self.block(raw, raw.word(0)?)?;
        let merge = match spv {
            Spv::LoopMerge => Merge::Loop { merge, continuing: self.block(raw, raw.word(1)?)? },
            _ => Merge::Selection(merge),
        };
        let block = self.open_block(raw)?;
        // The masks of loops and of selections agree in these two bits.
        let mask = spirv::LoopControl::from_bits_retain(raw.word(1 + usize::from(spv == Spv::LoopMerge)).unwrap_or(0));
        let mut wishes = Flags::empty();
        wishes.set(Flags::WISHES_UNROLLED, mask.contains(spirv::LoopControl::UNROLL));
        wishes.set(Flags::WISHES_KEPT, mask.contains(spirv::LoopControl::DONT_UNROLL));
        self.module.has_control_wishes |= !wishes.is_empty();
        let def = &mut self.open_function(raw)?.def.blocks[block];
        (def.merge, def.wishes) = (merge, wishes);
        Ok(())
    }

    fn switch(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([selector, default], cases) = raw.split()?;
        self.push_values(raw, &[selector])?;
        self.push_blocks(raw, &[default])?;
        let is_wide = self.operand_type(raw, self.args[0])?.bits() == 64;
        let width = if is_wide { 3 } else { 2 };
        if cases.len() % width != 0 {
            return Err(raw.too_short());
        }
        for case in cases.chunks_exact(width) {
            self.literals.extend([case[0], if is_wide { case[1] } else { 0 }]);
            self.push_blocks(raw, &case[width - 1..])?;
        }
        self.statement(raw, Op::BranchTable).map(drop)
    }

    fn end_function(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        self.close_after_unknown(raw)?;
        let (Some(OpenFunction { handle, mut def, .. }), None) = (self.function.take(), self.block) else {
            return Err(Error::invalid(raw.offset, "the function's last block has no terminator"));
        };
        def.uncommon.end = self.module.uncommon.len() as u32;
        // Leaves room for the instructions that lowering adds.
        def.body.reserve_exact(self.body.len() + self.body.len() / 4 + 8);
        def.body.append(&mut self.body);
        for (block, contents) in &def.blocks {
            if contents.range.is_empty() {
                return Err(Error::invalid(contents.offset, "the instruction names a block that the function lacks"));
            }
            let exit = def.terminator(block);
            let returned = match self.module.op(exit) {
                Op::Return => Type::VOID,
                Op::ReturnValue => self.module.ty(self.module.arg(exit, 0)),
                _ => continue,
            };
            if returned != def.result {
                return Err(Error::invalid(
                    self.module[exit].offset,
                    "the function returns another type than it declares",
                ));
            }
        }
        self.module.functions[handle] = def;
        Ok(())
    }
}
