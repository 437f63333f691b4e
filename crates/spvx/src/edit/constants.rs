//! Fixes specialisation constants, and folds what depends on them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};
use spvx_ir::{Binary, Module, Patch, Scalar, Value};

use super::{Editor, Edits, Outcome, Refusal, refuse};
use crate::Error;
use crate::reflect::{ConstantId, ConstantValue};

impl Editor<'_> {
    /// Fixes the `chosen` constants, and those in `sizes`, which new workgroup sizes fix. The values in `sizes` have to
    /// agree with each other and with `chosen`.
    pub(super) fn fix_constants(
        &mut self,
        chosen: &[(ConstantId, ConstantValue)],
        sizes: &[(ConstantId, ConstantValue)],
    ) -> Outcome {
        let mut by_spec_id = FxHashMap::default();
        for &(constant, value) in chosen {
            let (spec_id, bits) = self.setting(constant, value)?;
            by_spec_id.insert(spec_id, bits);
        }
        for &(constant, value) in sizes {
            let (spec_id, bits) = self.setting(constant, value)?;
            if let Some(other) = by_spec_id.insert(spec_id, bits).filter(|&other| other != bits) {
                return refuse(format!(
                    "the workgroup size needs constant {spec_id} to be {bits}, but it is also {other}"
                ));
            }
        }
        let module = self.source.module;
        for &value in module.specialized.iter().filter(|&&value| module.op(value) == spvx_ir::Op::SpecConstant) {
            let Some(subject) = module.result_id(value).map(|id| (id, None)) else { continue };
            if let Some(&bits) = self.source.number(subject, Decoration::SpecId).and_then(|id| by_spec_id.get(&id)) {
                make_constant(&mut self.patch, module, value, bits)?;
                self.retain_decorations(subject, |found| found != Decoration::SpecId as u32);
            }
        }
        Ok(())
    }

    /// The `SpecId` of a constant, and the bits that `value` has in its type.
    fn setting(&self, constant: ConstantId, value: ConstantValue) -> Outcome<(u32, u64)> {
        let (module, subject) = (self.source.module, self.subject(constant.into())?);
        let declared = self.source.value(constant.0).filter(|&found| module.op(found) == spvx_ir::Op::SpecConstant);
        let (Some(declared), Some(spec_id)) = (declared, self.source.number(subject, Decoration::SpecId)) else {
            return refuse(format!("%{} is no specialisation constant, or has been fixed already", constant.0));
        };
        Ok((spec_id, checked_bits(module, declared, value).map_err(Refusal::Edit)?))
    }
}

impl Edits {
    /// The edits that give `values` to the constants with those `SpecId`s.
    pub(crate) fn fixing(module: &Module, values: &[(u32, ConstantValue)]) -> Self {
        let with_id = |(constant, value)| Some((ConstantId(module.result_id(constant)?), value));
        Self { constants: matching(module, values).filter_map(with_id).collect(), ..Self::new() }
    }
}

/// Each constant that has one of the `SpecId`s in `values`, with the bits that its value has in its type.
pub(crate) fn settings(module: &Module, values: &[(u32, ConstantValue)]) -> Result<Vec<(Value, u64)>, Error> {
    matching(module, values).map(|(constant, value)| Ok((constant, checked_bits(module, constant, value)?))).collect()
}

fn matching(module: &Module, values: &[(u32, ConstantValue)]) -> impl Iterator<Item = (Value, ConstantValue)> {
    let values: FxHashMap<_, _> = values.iter().copied().collect();
    let constants = module.specialized.iter().filter(|&&value| module.op(value) == spvx_ir::Op::SpecConstant);
    constants.filter_map(move |&constant| Some((constant, *values.get(&spec_id(module, constant))?)))
}

fn spec_id(module: &Module, constant: Value) -> u32 {
    module.literal(constant, 2)
}

fn checked_bits(module: &Module, constant: Value, value: ConstantValue) -> Result<u64, Error> {
    let scalar = module.ty(constant).scalar();
    bits(scalar, value).ok_or_else(|| {
        let (id, ty) = (spec_id(module, constant), format!("{scalar:?}").to_ascii_lowercase());
        Error::edit(&format!("specialisation constant {id} has the type {ty}, which cannot hold {value}"), None)
    })
}

fn bits(scalar: Scalar, value: ConstantValue) -> Option<u64> {
    let float = |value: f64| {
        let bits = scalar.float_bits(value);
        (scalar.float_value(bits).is_finite() == value.is_finite()).then_some(bits)
    };
    let integer = match value {
        ConstantValue::Bool(value) => return (scalar == Scalar::Bool).then_some(value.into()),
        ConstantValue::Float(value) => return scalar.is_float().then(|| float(value))?,
        ConstantValue::Int(value) => i128::from(value),
        ConstantValue::Uint(value) => i128::from(value),
    };
    if scalar.is_float() {
        return float(integer as f64);
    }
    let bits = integer as u64 & scalar.mask();
    let held = if scalar.is_signed() { scalar.sign_extend(bits).into() } else { i128::from(bits) };
    (held == integer).then_some(bits)
}

/// Replaces the declaration of the scalar `value` with an ordinary constant that has these bits.
fn make_constant(patch: &mut Patch<'_>, module: &Module, value: Value, bits: u64) -> spvx_ir::Result<()> {
    let (raw, scalar) = (module.binary.instruction(module[value].offset)?, module.ty(value).scalar());
    let bits = if scalar.is_signed() { scalar.sign_extend(bits) as u64 } else { bits & scalar.mask() };
    let op = match (scalar, bits) {
        (Scalar::Bool, 0) => Op::ConstantFalse,
        (Scalar::Bool, _) => Op::ConstantTrue,
        _ => Op::Constant,
    };
    let words = [raw.word(0)?, raw.word(1)?, bits as u32, (bits >> 32) as u32];
    patch.replace(raw, op, &words[..2 + scalar.bits().div_ceil(32) as usize])
}

/// Decodes edited words. Scalars that fold are written back and decoded again, so that types get them as lengths.
pub(super) fn decode_folded(binary: Arc<Binary>) -> Result<Module, Error> {
    let decode = |binary: &Arc<Binary>| {
        let mut module = Module::decode(binary).map_err(|error| {
            Error::edit(
                &format!("the edits make the module invalid: {}", error.message()),
                Some((error.offset(), binary)),
            )
        })?;
        let folded = module.fold_specialized();
        Ok((module, folded))
    };
    let (module, folded) = decode(&binary)?;
    let mut patch = Patch::new(&binary);
    let mut scalars = folded.into_iter().filter_map(|value| Some((value, module.bits(value)?)));
    let written = scalars.try_for_each(|(value, bits)| make_constant(&mut patch, &module, value, bits));
    match written.and_then(|()| patch.finish()).map_err(|error| Error::from_ir(&error, Some(&binary)))? {
        Some(binary) => decode(&Arc::new(binary)).map(|(module, _)| module),
        None => Ok(module),
    }
}
