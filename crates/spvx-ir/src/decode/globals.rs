//! Constants, specialisation constants and module-scope variables.

use spirv::{BuiltIn, Op as Spv, StorageClass};

use super::Decoder;
use super::ids::bad_id;
use crate::list::List;
use crate::{Effects, Error, Flags, Global, Inst, Op, RawInstruction, Result, Rule, Traits, Type, TypeDef, Value};

impl Decoder<'_> {
    #[inline]
    pub(super) fn constant(&mut self, spv: Spv, raw: RawInstruction<'_>) -> Result<()> {
        let ([ty, id], operands) = raw.split()?;
        let ty = self.ty(raw, ty)?;
        let (Spv::Constant, Type::FLOAT | Type::INT | Type::UINT, &[word]) = (spv, ty, operands) else {
            return self.other_constant(spv, raw, ty);
        };
        self.define_as(raw, id, Inst { literals: List::of([word, 0]), ..Inst::new(Op::Constant, ty, raw.offset) })
            .map(drop)
    }

    #[inline(never)]
    fn other_constant(&mut self, spv: Spv, raw: RawInstruction<'_>, ty: Type) -> Result<()> {
        let ([_, id], operands) = raw.split()?;
        self.clear_operands();
        let op = match spv {
            Spv::Undef => Op::Undef,
            Spv::ConstantNull => Op::Null,
            _ if self.module.types.traits(ty).intersects(Traits::UNKNOWN | Traits::VERBATIM)
                && !self.module.types.is_aggregate(ty) =>
            {
                Op::Unknown
            }
            Spv::ConstantComposite if operands.is_empty() && self.is_long_vector(ty) => Op::Null,
            Spv::ConstantTrue | Spv::ConstantFalse | Spv::Constant => self.scalar(raw, spv, ty, None)?,
            Spv::SpecConstantTrue | Spv::SpecConstantFalse | Spv::SpecConstant => {
                self.scalar(raw, spv, ty, self.attributes(id).spec_id)?
            }
            Spv::SpecConstantOp => self.specialized_operation(raw)?,
            _ => {
                self.push_values(raw, operands)?;
                if matches!(spv, Spv::ConstantCompositeReplicateEXT | Spv::SpecConstantCompositeReplicateEXT) {
                    self.replicate(raw, ty)?;
                }
                let is_constant = self.args.iter().all(|&part| self.module.op(part).is_constant());
                if is_constant { Op::ConstantComposite } else { Op::CompositeConstruct }
            }
        };
        let is_specialized = |part: Value| self.module.has(part, Flags::SPECIALIZED);
        if !self.args.iter().all(|&part| self.module.op(part).is_constant() || is_specialized(part)) {
            return Err(Error::invalid(raw.offset, "a constant has an operand that is not constant"));
        }
        if !ty.is_numeric() && self.module.types.traits(ty).intersects(Traits::POINTER | Traits::ADDRESS) {
            self.module.traits |= Traits::HELD_REFERENCE;
        }
        let value = self.define_value(raw, id, op, ty)?;
        if !op.is_constant() {
            self.check(value)?;
            self.module[value].flags |= Flags::SPECIALIZED;
            self.module.specialized.push(value);
            if let Some(bits) = self.module.evaluate(value) {
                self.module.defaults.insert(value, bits);
            }
        }
        if ty.is_vector() && ty.is_int() && self.attributes(id).builtin == Some(BuiltIn::WorkgroupSize) {
            self.workgroup_size = Some(value);
        }
        Ok(())
    }

    /// Pushes the literals of a scalar constant, and gives its operation. A specialisation constant without a `SpecId`
    /// can never change, so it becomes an ordinary constant.
    fn scalar(&mut self, raw: RawInstruction<'_>, spv: Spv, ty: Type, spec_id: Option<u32>) -> Result<Op> {
        let bits = match (spv, ty.bits(), &raw.operands[2..]) {
            (Spv::ConstantTrue | Spv::SpecConstantTrue, 0, []) => Some(1),
            (Spv::ConstantFalse | Spv::SpecConstantFalse, 0, []) => Some(0),
            (_, 1..=32, &[word]) => Some(u64::from(word) & ty.scalar().mask()),
            (_, 64, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        };
        let Some(bits) = bits.filter(|_| ty.is_scalar()) else {
            return Err(Error::invalid(raw.offset, "the constant does not suit its type"));
        };
        self.literals.extend([bits as u32, (bits >> 32) as u32]);
        self.literals.extend(spec_id);
        Ok(if spec_id.is_some() { Op::SpecConstant } else { Op::Constant })
    }

    fn specialized_operation(&mut self, raw: RawInstruction<'_>) -> Result<Op> {
        let ([_, _, opcode], operands) = raw.split()?;
        if opcode == Spv::CooperativeMatrixLengthKHR as u32 || opcode == Spv::CooperativeMatrixLengthNV as u32 {
            return self.push_undefined(raw, raw.word(3)?).map(|()| Op::CooperativeMatrixLength);
        }
        let is_arithmetic = |op: &Op| op.effects() == Effects::empty() && !op.operands().contains(&Rule::Pointer);
        let Some(op) = Op::from_core(opcode).filter(is_arithmetic) else { return Ok(Op::Unknown) };
        self.regular_operands(raw, op, operands)?;
        Ok(op)
    }

    /// Repeats the one operand for each part of `ty`.
    pub(super) fn replicate(&mut self, raw: RawInstruction<'_>, ty: Type) -> Result<()> {
        match (self.module.types.part_count(ty), self.args.first()) {
            (Some(count), Some(&part)) => {
                self.binary.check_constant_size(count.into(), raw.offset)?;
                if self.module.args.len() + count as usize > 8 * self.binary.max_values() {
                    return Err(self.binary.too_much_growth(raw.offset));
                }
                self.args.resize(count as usize, part)
            }
            (_, None) => return Err(raw.too_short()),
            _ if self.module.types.cooperative(ty).is_some() => {}
            _ => return Err(Error::unsupported(raw.offset, "a replicated composite must have a fixed size")),
        }
        Ok(())
    }

    /// The type of a variable's pointer, and the operands that may hold its initialiser.
    pub(super) fn variable<'a>(&mut self, raw: RawInstruction<'a>) -> Result<(Type, &'a [u32])> {
        let ([pointer, _, _], rest) = raw.split()?;
        match (raw.opcode == Spv::UntypedVariableKHR as u16).then(|| self.variable_type(raw)).flatten() {
            Some(typed) => Ok((typed, &rest[1..])),
            None => Ok((self.ty(raw, pointer)?, rest)),
        }
    }

    pub(super) fn global_variable(&mut self, raw: RawInstruction<'_>) -> Result<()> {
        let ([pointer_id, id], _) = raw.split()?;
        let (pointer, initializer_id) = self.variable(raw)?;
        let (class, ty) = match self.module.types.get(pointer) {
            TypeDef::Pointer { class, pointee } if class != StorageClass::Function && pointee != Type::VOID => {
                (class, pointee)
            }
            TypeDef::Unknown(_) => return self.unknown(raw),
            _ => return Err(bad_id(raw, pointer_id, "is not a pointer to global memory")),
        };
        let initializer = initializer_id.first().map(|&id| self.global_value(raw, id)).transpose()?;
        if initializer.is_some_and(|value| self.module.ty(value) != ty) {
            return Err(Error::invalid(raw.offset, "the initialiser has another type than the variable"));
        }
        let literals = List::of([self.module.globals.len() as u32]);
        let value = self.define_as(raw, id, Inst { literals, ..Inst::new(Op::Global, pointer, raw.offset) })?;
        let attributes = self.attributes(id);
        self.module.globals.push(Global { value, class, ty, initializer, attributes });
        let outgoing = match class {
            StorageClass::RayPayloadKHR | StorageClass::IncomingRayPayloadKHR => Some(StorageClass::RayPayloadKHR),
            StorageClass::CallableDataKHR | StorageClass::IncomingCallableDataKHR => {
                Some(StorageClass::CallableDataKHR)
            }
            _ => None,
        };
        if let Some(key) = outgoing.zip(attributes.location) {
            self.payloads.entry(key).or_insert(value);
        }
        // Each variable is laid out and declared separately, so a type that several share counts once for each.
        self.declared_size += self.module.types.members(self.module.types.innermost(ty)).len();
        if self.declared_size > self.binary.max_values() {
            return Err(self.binary.too_much_growth(raw.offset));
        }
        Ok(())
    }
}
