//! The instructions of a block.
//!
//! This walk is the first to see only what is reached. So it also checks that definitions dominate their uses, and
//! refuses what spvx does not know.

use super::Linearizer;
use crate::builder::Builder;
use smallvec::SmallVec;
use spvx_ir::{Block, Error, Flags, Op, Result, Rule, Traits, Value};

impl Linearizer<'_, '_> {
    /// Checks that `value` may be used at this point of `block`, and gives what stands for it.
    pub(super) fn operand(&mut self, block: Block, value: Value) -> Result<Value> {
        let b = &*self.b;
        let home =
            self.defined_in.get(value.as_u32() as usize).map_or(0, |&number| number.wrapping_sub(self.first_block));
        let is_visible = home == block.as_u32()
            || match b.op(value) {
                Op::Local | Op::Parameter => b.literal(value, 0) == self.function.as_u32(),
                Op::Unknown => return Err(unknown_instruction(b[value].offset)),
                op if op != Op::Alias && b.floats(value) => true,
                _ => (home as usize) < self.def.blocks.len() && self.dominators.dominates(Block::from_u32(home), block),
            };
        if !is_visible {
            return Err(Error::invalid(b.origin, "an operand's definition does not dominate this use"));
        }
        let value = b.resolve(value);
        if b.has(value, Flags::TEMPORARY) && b.op(value) == Op::Load {
            return Ok(self.b.load(self.b.arg(value, 0)));
        }
        Ok(value)
    }

    pub(super) fn code(&mut self, block: Block) -> Result<()> {
        let (def, here) = (self.def, self.first_block + block.as_u32());
        // The regions stand for the branches.
        let is_branch =
            matches!(self.b.op(def.terminator(block)), Op::Branch | Op::BranchConditional | Op::BranchTable);
        let (mut start, end) = (def.blocks[block].range.start, def.blocks[block].range.end - u32::from(is_branch));
        let mut notable = def.notable[def.notable.partition_point(|&position| position < start)..].iter();
        while start < end {
            let next =
                if self.looks_at_all { start } else { notable.next().map_or(end, |&position| position.min(end)) };
            let ordinary = &def.body[start as usize..next as usize];
            ordinary.iter().for_each(|inst| self.defined_in[inst.as_u32() as usize] = here);
            self.b.out.extend_from_slice(ordinary);
            if next < end {
                self.instruction(block, def.body[next as usize])?;
            }
            start = next + 1;
        }
        Ok(())
    }

    fn instruction(&mut self, block: Block, inst: Value) -> Result<()> {
        let op = self.b.op(inst);
        self.b.origin = self.b[inst].offset;
        match op {
            // What follows an `Unreachable` does not matter, so control may simply fall on.
            Op::Unreachable => return Ok(()),
            Op::Unknown => return Err(unknown_instruction(self.b.origin)),
            Op::Phi => {
                let from = self.cfg.predecessors(block).first().copied();
                let only = self.b.incoming(inst).find(|&(_, source)| Some(source) == from);
                let (value, _) = only
                    .ok_or_else(|| Error::invalid(self.b.origin, "the phi has no value for the block's predecessor"))?;
                self.b.redefine(inst, Op::CopyObject, &[value], &[]);
            }
            _ => {}
        }
        for index in 0..self.b.args(inst).len() {
            let arg = self.b.arg(inst, index);
            // The variable of a phi is newer than the table.
            if (arg.as_u32() as usize) < self.defined_in.len() {
                let arg = self.operand(block, arg)?;
                self.b.args_mut(inst)[index] = arg;
            }
        }
        self.defined_in[inst.as_u32() as usize] = self.first_block + block.as_u32();
        if self.looks_at_all || !self.b.ty(inst).is_numeric() || op.operands().first() == Some(&Rule::Pointer) {
            self.note_types(inst)?;
        }
        if self.b.has(inst, Flags::NON_UNIFORM) {
            self.b.has_non_uniform = true;
            mark_non_uniform(self.b, inst);
        }
        match self.b.op(inst) {
            Op::CopyObject | Op::AccessChain if self.b.args(inst).len() == 1 => {
                self.b.replace(inst, self.b.arg(inst, 0))
            }
            // Later passes then meet stores only, wherever the pointer leads.
            Op::Modf | Op::Frexp if self.b.op(self.b.arg(inst, 1)) != Op::Local => {
                let target = self.b.arg(inst, 1);
                let variable = self.b.temporary(self.b.pointee(target));
                self.b.args_mut(inst)[1] = variable;
                self.b.out.push(inst);
                let value = self.b.load(variable);
                self.b.store(target, value);
            }

            _ => self.b.out.push(inst),
        }
        Ok(())
    }

    fn note_types(&mut self, inst: Value) -> Result<()> {
        let b = &mut *self.b;
        let (op, traits) = (b.op(inst), b.types.traits(b.ty(inst)));
        b.has_handle_variables |=
            op == Op::Store && b.types.traits(b.ty(b.arg(inst, 1))).intersects(Traits::HANDLE | Traits::OPAQUE);
        if self.has_foreign_types {
            let all = b.args(inst).iter().fold(traits, |all, &arg| all | b.types.traits(b.ty(arg)));
            crate::variables::check_known(b, all)?;
        }
        b.has_variable_pointers |= match op {
            Op::AccessChain | Op::CopyObject | Op::ImageTexelPointer | Op::RawAccessChainNV => false,
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => true,
            Op::Store => b.types.traits(b.ty(b.arg(inst, 1))).contains(Traits::POINTER),
            _ => traits.contains(Traits::POINTER),
        };
        if op.operands().first() == Some(&Rule::Pointer) {
            b.has_variable_pointers |= matches!(b.op(b.arg(inst, 0)), Op::Null | Op::Undef);
        }
        Ok(())
    }
}

fn unknown_instruction(offset: u32) -> Error {
    Error::unsupported(offset, "spvx cannot translate this instruction yet")
}

/// `NonUniform` may decorate anything between a resource's index and its use. Later passes look at the index alone.
fn mark_non_uniform(b: &mut Builder<'_>, inst: Value) {
    let mut pending: SmallVec<[Value; 4]> = SmallVec::from_slice(&[inst]);
    while let Some(value) = pending.pop() {
        let is_reference = |arg: &Value| b.types.traits(b.ty(*arg)).intersects(Traits::REFERENCE);
        match (b.op(value), b.args(value)) {
            (Op::AccessChain, &[base, index, ..]) if b.op(base) != Op::AccessChain => {
                if !b.floats(index) || b.op(index) == Op::Parameter {
                    b[index].flags |= Flags::NON_UNIFORM;
                }
            }
            (Op::Select | Op::Call, _) => {}
            (_, args) => pending.extend(args.iter().copied().filter(is_reference)),
        }
    }
}
