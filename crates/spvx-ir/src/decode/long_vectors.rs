//! Vectors of one component or of more than four. They are decoded as arrays, and lowering applies each operation to
//! one component at a time.

use smallvec::SmallVec;
use spirv::Capability;

use super::Decoder;
use crate::{Effects, Flags, Inst, Length, Op, Path, RawInstruction, Result, Traits, Type, TypeDef, Value};

impl Decoder<'_> {
    /// The type of a vector that has `count` components, if the module may have such a vector.
    pub(super) fn vector_of(&mut self, raw: RawInstruction<'_>, component: Type, count: Value) -> Result<Option<Type>> {
        let length = match self.module.index(count) {
            _ if !(component.is_scalar() && self.module.ty(count).is_int() && self.module.ty(count).is_scalar()) => {
                return Ok(None);
            }
            Some(0) => return Ok(None),
            // A cooperative vector is the same type, but the instructions that take one need it whole.
            _ if self.binary.declares(Capability::CooperativeVectorNV) => {
                let def = self.extension_of(spirv::Op::TypeVectorIdEXT, component, vec![count]);
                return Ok(Some(self.module.types.intern(def)));
            }
            Some(lanes @ 2..=4) => return Ok(Some(component.with_lanes(lanes))),
            Some(lanes @ 1..=0xFFFF) => Length::Fixed(lanes),
            None if self.module.has(count, Flags::SPECIALIZED) => Length::Specialized(self.at_least_one(raw, count)),
            _ => return Ok(None),
        };
        self.module.traits |= Traits::LONG_VECTOR;
        Ok(Some(self.module.types.intern(TypeDef::Array { element: component, length, stride: component.bits() / 8 })))
    }

    /// A vector may have no components until it is specialised, but an array needs one.
    fn at_least_one(&mut self, raw: RawInstruction<'_>, count: Value) -> Value {
        let module = &mut self.module;
        if module.default_bits(count) != Some(0) {
            return count;
        }
        let ty = module.ty(count);
        let mut recent = module.specialized.iter().rev().take(64).copied();
        let is_made = |&own: &Value| {
            module.op(own) == Op::Select
                && module.arg(own, 2) == count
                && module.binary.instruction(module[own].offset).is_ok_and(|maker| maker.is(spirv::Op::TypeVectorIdEXT))
        };
        if let Some(known) = recent.find(is_made) {
            return known;
        }
        let [zero, one] = [0, 1].map(|bits| module.constant(ty, bits, raw.offset));
        let mut add = |op, ty, args: &[Value]| {
            let value = module.add(Inst { flags: Flags::SPECIALIZED, ..Inst::new(op, ty, raw.offset) }, args, &[]);
            module.specialized.push(value);
            module.defaults.insert(value, 1);
            value
        };
        let is_empty = add(Op::IEqual, Type::BOOL, &[count, zero]);
        add(Op::Select, ty, &[is_empty, one, count])
    }

    /// Whether `ty` may be a long vector.
    pub(super) fn is_long_vector(&self, ty: Type) -> bool {
        let types = &self.module.types;
        self.module.traits.contains(Traits::LONG_VECTOR)
            && types.is_array(ty)
            && types.part(ty, 0).is_some_and(Type::is_scalar)
    }

    pub(super) fn is_on_long_vectors(&self, value: Value) -> bool {
        let (module, op) = (&self.module, self.module.op(value));
        let is_computation = op.is_arithmetic()
            || op.is_subgroup()
            || matches!(op, Op::Select | Op::Modf | Op::Frexp)
            || (op.has(Effects::DERIVATIVE) && !op.is_about_images());
        let mut types = module.args(value).iter().chain([&value]).map(|&own| module.ty(own));
        is_computation && !module.is_unplaced(value) && types.any(|ty| self.is_long_vector(ty))
    }

    pub(super) fn wrap_long_operation(&mut self, value: Value) {
        let module = &mut self.module;
        let args: Path = module.args(value).into();
        let literals: SmallVec<[u32; 8]> =
            module.literals(value).iter().copied().chain([module.op(value).number()]).collect();
        module.redefine(value, Op::OnLongVectors, &args, &literals);
    }
}
