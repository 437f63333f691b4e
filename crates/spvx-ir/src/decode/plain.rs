//! The commonest instructions in their commonest forms, in a loop of their own.
//!
//! The loop reports no errors. At anything unusual it stops, and leaves that instruction to the general decoder.

use spirv::Op as Spv;

use super::Decoder;
use super::ids::{Def, Slot};
use crate::check::swizzles;
use crate::list::List;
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
        let inst = |op: Op, args: List<Value>| Inst { args, ..Inst::new(op, Type::VOID, raw.offset) };
        match *raw.operands {
            [ty, id, pointer] if raw.is(Spv::Load) => {
                let args = List::of([self.known(pointer)?]);
                self.define_plainly(ty, id, inst(Op::Load, args))
            }
            [pointer, stored] if raw.is(Spv::Store) => {
                let args = List::of([self.known(pointer)?, self.known(stored)?]);
                Some(self.add(inst(Op::Store, args)))
            }
            [ty, id, base, index] if raw.is(Spv::AccessChain) => {
                let args = List::of([self.known(base)?, self.known(index)?]);
                self.define_plainly(ty, id, inst(Op::AccessChain, args))
            }
            [ty, id, base, outer, inner] if raw.is(Spv::AccessChain) => {
                let args = List::of([self.known(base)?, self.known(outer)?, self.known(inner)?]);
                self.define_plainly(ty, id, inst(Op::AccessChain, args))
            }
            [ty, id, first, second, ref lanes @ ..] if raw.is(Spv::VectorShuffle) && first == second => {
                let (result, vector) = (self.declared_type(ty)?, self.known(first)?);
                let source = self.module.ty(vector);
                let is_identity = || source == result && lanes.iter().copied().eq(0..source.lanes());
                (swizzles(result, source, lanes) && !is_identity()).then_some(())?;
                let literals = List::new(lanes, &mut self.module.literals);
                self.define_plainly(ty, id, Inst { literals, ..inst(Op::Swizzle, List::of([vector])) })
            }
            [ty, id, first, second, ref lanes @ ..] if raw.is(Spv::VectorShuffle) => {
                let args = List::of([self.known(first)?, self.known(second)?]);
                let literals = List::new(lanes, &mut self.module.literals);
                self.define_plainly(ty, id, Inst { literals, ..inst(Op::VectorShuffle, args) })
            }
            [ty, id, operand] if raw.is(Spv::FNegate) => {
                let args = List::of([self.known(operand)?]);
                self.define_plainly(ty, id, inst(Op::FNegate, args))
            }
            [ty, id, whole, part] if raw.is(Spv::CompositeExtract) => {
                let (args, literals) = (List::of([self.known(whole)?]), List::of([part]));
                self.define_plainly(ty, id, Inst { literals, ..inst(Op::CompositeExtract, args) })
            }
            [ty, id, left, right] if let Some(op) = binary_arithmetic(raw) => {
                let args = List::of([self.known(left)?, self.known(right)?]);
                self.define_plainly(ty, id, inst(op, args))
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

    /// Defines `id` as `inst`, with the type whose id is `ty`. Gives `None` if `id` has been mentioned as an operand or
    /// defined before, or if `ty` is no type.
    #[inline(always)]
    fn define_plainly(&mut self, ty: u32, id: u32, inst: Inst) -> Option<Value> {
        let ty = self.declared_type(ty)?;
        let slot = self.ids.dense.get_mut(id as usize).filter(|slot| matches!(slot.def, Def::Undefined) && id != 0)?;
        slot.def = Def::Value(self.module.next_value());
        let slot: Slot = *slot;
        Some(self.add_described(id, slot, Inst { ty, ..inst }))
    }
}

/// The operation of `raw`, if it is arithmetic, a comparison or an operation on bits, and has two operands.
#[inline(always)]
fn binary_arithmetic(raw: RawInstruction<'_>) -> Option<Op> {
    let codes = Spv::IAdd as u16..=Spv::BitwiseAnd as u16;
    codes.contains(&raw.opcode).then(|| Op::from_core(raw.opcode.into()))?.filter(|op| op.operands().len() == 2)
}
