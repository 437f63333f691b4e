//! The commonest instructions in their commonest forms, in a loop of their own.
//!
//! The loop reports no errors. At anything unusual it stops, and leaves that instruction to the general decoder.

use spirv::Op as Spv;

use super::Decoder;
use super::ids::{Def, Slot};
use crate::check::{is_plainly_typed, swizzles};
use crate::{Inst, Op, RawInstruction, Type, Value};

impl Decoder<'_> {
    /// Decodes the open block's instructions from `offset` on while they are plain. Gives the offset at which it
    /// stopped.
    #[inline(never)]
    pub(super) fn plain_instructions(&mut self, mut offset: u32) -> u32 {
        let mut rest = &self.binary.words()[offset as usize..];
        while let Some(raw) = RawInstruction::take(&mut rest, offset)
            && let Some(value) = self.plain_instruction(raw)
        {
            self.append(value);
            offset = raw.end();
        }
        offset
    }

    #[inline(always)]
    fn plain_instruction(&mut self, raw: RawInstruction<'_>) -> Option<Value> {
        match *raw.operands {
            [_, _, pointer] if raw.is(Spv::Load) => self.define_plainly(raw, Op::Load, [pointer], &[]),
            [pointer, stored] if raw.is(Spv::Store) => {
                let args = [self.known(pointer)?, self.known(stored)?];
                Some(self.add_plainly(Inst::new(Op::Store, Type::VOID, raw.offset), &args, &[]))
            }
            [_, _, base, index] if raw.is(Spv::AccessChain) => {
                self.define_plainly(raw, Op::AccessChain, [base, index], &[])
            }
            [_, _, base, outer, inner] if raw.is(Spv::AccessChain) => {
                self.define_plainly(raw, Op::AccessChain, [base, outer, inner], &[])
            }
            [ty, _, first, second, ref lanes @ ..] if raw.is(Spv::VectorShuffle) && first == second => {
                let (result, vector) = (self.declared_type(ty)?, self.known(first)?);
                let source = self.module.ty(vector);
                let is_identity = || source == result && lanes.iter().copied().eq(0..source.lanes());
                (swizzles(result, source, lanes) && !is_identity()).then_some(())?;
                self.define_plainly(raw, Op::Swizzle, [first], lanes)
            }
            [_, _, first, second, ref lanes @ ..] if raw.is(Spv::VectorShuffle) => {
                self.define_plainly(raw, Op::VectorShuffle, [first, second], lanes)
            }
            [_, _, operand] if raw.is(Spv::FNegate) => self.define_plainly(raw, Op::FNegate, [operand], &[]),
            [_, _, whole, part] if raw.is(Spv::CompositeExtract) => {
                self.define_plainly(raw, Op::CompositeExtract, [whole], &[part])
            }
            [_, _, x, y, z] if raw.is(Spv::CompositeConstruct) => {
                self.define_plainly(raw, Op::CompositeConstruct, [x, y, z], &[])
            }
            [_, _, x, y, z, w] if raw.is(Spv::CompositeConstruct) => {
                self.define_plainly(raw, Op::CompositeConstruct, [x, y, z, w], &[])
            }
            [_, _, left, right] if let Some(op) = binary_arithmetic(raw) => {
                self.define_plainly(raw, op, [left, right], &[])
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn known(&mut self, id: u32) -> Option<Value> {
        let Def::Value(value) = self.ids.dense.get(id as usize)?.def else { return None };
        self.vicinity.note_operand(value);
        Some(value)
    }

    #[inline(always)]
    fn declared_type(&self, id: u32) -> Option<Type> {
        if let Def::Type(ty) = self.ids.dense.get(id as usize)?.def { Some(ty) } else { None }
    }

    /// Defines the result of `raw` as `op` on the values of `ids`. Gives `None` if the result has been mentioned as an
    /// operand or defined before, or if its type or an operand is not what it should be.
    #[inline(always)]
    fn define_plainly<const N: usize>(
        &mut self,
        raw: RawInstruction<'_>,
        op: Op,
        ids: [u32; N],
        literals: &[u32],
    ) -> Option<Value> {
        let (&[ty, id], mut args) = (raw.operands.first_chunk()?, [Value::from_bits(0); N]);
        for (arg, id) in args.iter_mut().zip(ids) {
            *arg = self.known(id)?;
        }
        let ty = self.declared_type(ty)?;
        let slot = self.ids.dense.get_mut(id as usize).filter(|slot| matches!(slot.def, Def::Undefined) && id != 0)?;
        slot.def = Def::Value(self.module.next_value());
        let Slot { name, annotations, .. } = *slot;
        let value = self.add_plainly(Inst { name, ..Inst::new(op, ty, raw.offset) }, &args, literals);
        if annotations != 0 {
            self.decorate_value(id, value);
        }
        Some(value)
    }

    /// Like `add`, but checks the operands while they are still in registers.
    #[inline(always)]
    fn add_plainly(&mut self, inst: Inst, args: &[Value], literals: &[u32]) -> Value {
        let is_typed = is_plainly_typed(&self.module, inst.op, inst.ty, args, literals);
        let value = self.module.add(inst, args, literals);
        if !is_typed {
            self.defer(value);
        }
        value
    }
}

/// The operation of `raw`, if it is arithmetic, a comparison or an operation on bits, and has two operands.
#[inline(always)]
fn binary_arithmetic(raw: RawInstruction<'_>) -> Option<Op> {
    let codes = Spv::IAdd as u16..=Spv::BitwiseAnd as u16;
    codes.contains(&raw.opcode).then(|| Op::from_core(raw.opcode.into()))?.filter(|op| op.operands().len() == 2)
}
