//! Type declarations.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use spirv::{Dim, FPEncoding, ImageFormat, Op as Spv, StorageClass};

use super::Decoder;
use super::ids::{Def, bad_id};
use crate::types::{Addressed, ExtensionType};
use crate::{
    Error, Flags, ImageType, Length, Limits, Member, Name, RawInstruction, Result, Scalar, Traits, Type, TypeDef, Value,
};

// The values that the operands of a cooperative matrix or a tensor may have.
const COUNT: RangeInclusive<u64> = 1..=0x7FFF_FFFF;
const SCOPE: RangeInclusive<u64> = spirv::Scope::Workgroup as u64..=spirv::Scope::Subgroup as u64;
const MATRIX_USE: RangeInclusive<u64> = 0..=spirv::CooperativeMatrixUse::MatrixAccumulatorKHR as u64;

impl Decoder<'_> {
    pub(super) fn type_declaration(&mut self, op: Spv, raw: RawInstruction<'_>) -> Result<()> {
        let id = raw.word(0)?;
        if op == Spv::TypeFunction {
            return self.ids.define(raw, id, Def::Other);
        }
        if op == Spv::TypePointer
            && self.module.traits.contains(Traits::ADDRESS)
            && let Def::Type(declared) = self.ids.get(id).def
            && let TypeDef::Address(index) = self.module.types.get(declared)
        {
            self.module.types.addressed[index as usize].pointee = self.ty(raw, raw.word(2)?)?;
            return Ok(());
        }
        let ty = match self.known_type(op, raw)? {
            Some(ty) => ty,
            None => self.other_type(raw),
        };
        if !ty.is_numeric() {
            self.check_depth(raw, ty)?;
        } else if ty.scalar().is_unusual_float() {
            // In a buffer of words, such a float is read and written as an integer of its width.
            self.module.traits |= if ty.bits() == 8 { Traits::INT8 } else { Traits::INT16 };
        }
        self.module.traits |= self.module.types.traits(ty);
        self.ids.define(raw, id, Def::Type(ty))
    }

    /// Refuses a type that nests too deeply, since later stages recurse over types.
    fn check_depth(&self, raw: RawInstruction<'_>, ty: Type) -> Result<()> {
        let (types, limits) = (&self.module.types, self.binary.limits);
        if types.depth(ty) > limits.type_depth {
            return Err(Limits::refusal(raw.offset, "types are nested too deeply", "type-depth", limits.type_depth));
        }
        Ok(())
    }

    /// The type that `raw` declares. Gives `None` for a type that spvx does not know, but that an extension may allow.
    fn known_type(&mut self, op: Spv, raw: RawInstruction<'_>) -> Result<Option<Type>> {
        let ([id], operands) = raw.split()?;
        let def = match (op, operands) {
            (Spv::TypeVoid, _) => return Ok(Some(Type::VOID)),
            (Spv::TypeBool, _) => return Ok(Some(Type::BOOL)),
            (Spv::TypeInt, &[bits, signed]) => {
                return Ok(matches!(bits, 8 | 16 | 32 | 64).then(|| Type::of(Scalar::int(bits, signed != 0))));
            }
            (Spv::TypeFloat, [16]) => return Ok(Some(Type::of(Scalar::F16))),
            (Spv::TypeFloat, [32]) => return Ok(Some(Type::FLOAT)),
            (Spv::TypeFloat, [64]) => return Ok(Some(Type::of(Scalar::F64))),
            (Spv::TypeFloat, [16, 0]) => return Ok(Some(Type::of(Scalar::BF16))),
            (Spv::TypeFloat, &[8, encoding]) if let Some(encoding) = FPEncoding::from_u32(encoding) => {
                return Ok(Some(Type::of(if encoding == FPEncoding::Float8E4M3EXT {
                    Scalar::E4M3
                } else {
                    Scalar::E5M2
                })));
            }
            (Spv::TypeFloat, [_, ..]) => return Ok(None),
            (
                Spv::TypeAccelerationStructureKHR | Spv::TypeRayQueryKHR | Spv::TypeHitObjectNV | Spv::TypeHitObjectEXT,
                _,
            ) => self.extension(raw, op, Type::VOID, &[])?,
            (Spv::TypeVectorIdEXT, &[component, count]) => {
                return self.vector_of(raw, self.ty(raw, component)?, self.global_value(raw, count)?);
            }
            (Spv::TypeCooperativeMatrixKHR, &[component, _, _, _, _])
            | (Spv::TypeCooperativeMatrixNV, &[component, _, _, _])
            | (Spv::TypeTensorARM, &[component, _, ..]) => {
                let component = self.ty(raw, component)?;
                if !component.is_scalar() {
                    return Ok(None);
                }
                // A tensor's shape is no part of its type in any target.
                let allowed: &[_] = if op == Spv::TypeTensorARM {
                    &[COUNT]
                } else {
                    &[SCOPE, COUNT, COUNT, MATRIX_USE][..operands.len() - 1]
                };
                for (&id, allowed) in operands[1..].iter().zip(allowed) {
                    if self.module.bits(self.global_value(raw, id)?).is_some_and(|bits| !allowed.contains(&bits)) {
                        return Err(bad_id(raw, id, "has a value that the type does not allow"));
                    }
                }
                self.extension(raw, op, component, &operands[1..=allowed.len()])?
            }
            (Spv::TypeTensorARM, _) => return Ok(None),
            (Spv::TypeVector, &[component, lanes]) => {
                let component = self.ty(raw, component)?;
                if !(2..=4).contains(&lanes) && self.binary.declares(spirv::Capability::LongVectorEXT) {
                    let count = self.module.constant(Type::UINT, lanes.into(), raw.offset);
                    return self.vector_of(raw, component, count);
                }
                return Ok((component.is_scalar() && (2..=4).contains(&lanes)).then(|| component.with_lanes(lanes)));
            }
            (Spv::TypeMatrix, &[column, columns]) => {
                let column = self.ty(raw, column)?;
                let is_known = column.is_vector() && column.is_float() && (2..=4).contains(&columns);
                return Ok(is_known.then(|| Type::matrix(column, columns)));
            }
            (Spv::TypeImage, &[texel, dim, depth, arrayed, multisampled, sampled, format, ..]) => {
                let texel = self.ty(raw, texel)?;
                let (Some(dim), Some(format)) = (Dim::from_u32(dim), ImageFormat::from_u32(format)) else {
                    return Ok(None);
                };
                let has_layers = matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::DimCube);
                let has_samples = matches!(dim, Dim::Dim2D | Dim::DimSubpassData);
                let (arrayed, multisampled) = (arrayed != 0, multisampled != 0);
                if !texel.is_scalar() || texel.is_bool() || dim == Dim::DimTileImageDataEXT {
                    return Ok(None);
                }
                if (arrayed && !has_layers) || (multisampled && !has_samples) {
                    return Ok(None);
                }
                let (texel, depth, storage) = (texel.scalar(), depth == 1, sampled == 2);
                TypeDef::Image(ImageType { texel, dim, depth, arrayed, multisampled, storage, format })
            }
            (Spv::TypeSampler, _) => TypeDef::Sampler,
            (Spv::TypeSampledImage, &[image]) => match self.module.types.get(self.ty(raw, image)?) {
                TypeDef::Image(image) => TypeDef::SampledImage(image),
                TypeDef::Unknown(_) => return Ok(None),
                _ => return Err(bad_id(raw, image, "is not an image type")),
            },
            (Spv::TypeArray, &[element, length]) => {
                let (element, length) = (self.part_type(raw, element)?, self.length(raw, length)?);
                TypeDef::Array { element, length, stride: self.attributes(id).stride }
            }
            (Spv::TypeRuntimeArray, &[element]) => TypeDef::Array {
                element: self.part_type(raw, element)?,
                length: Length::Runtime,
                stride: self.attributes(id).stride,
            },
            (Spv::TypeStruct, _) => return self.struct_type(raw, id, operands).map(Some),
            (Spv::TypeForwardPointer, _) => self.address(id, Type::VOID),
            (Spv::TypePointer, &[class, pointee]) => match (StorageClass::from_u32(class), self.ty(raw, pointee)?) {
                (Some(StorageClass::PhysicalStorageBuffer), pointee) => self.address(id, pointee),
                (Some(class), pointee) => return Ok(Some(self.pointer(class, pointee))),
                (None, _) => return Ok(None),
            },
            _ => return Err(Error::invalid(raw.offset, "the type has the wrong number of operands")),
        };
        Ok(Some(self.module.types.intern(def)))
    }

    #[inline]
    pub(super) fn pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        if !pointee.is_numeric() {
            let (module, held) = (
                &mut self.module,
                if matches!(class, StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM) {
                    Traits::POINTER
                } else {
                    Traits::REFERENCE
                },
            );
            if module.types.traits(pointee).intersects(held) {
                module.traits |= Traits::HELD_REFERENCE;
            }
            if matches!(class, StorageClass::Function | StorageClass::Private) && module.types.is_array(pointee) {
                module.traits |= Traits::OWN_ARRAY;
            }
        }
        self.module.types.pointer(class, pointee)
    }

    fn address(&mut self, id: u32, pointee: Type) -> TypeDef {
        let stride = self.attributes(id).stride;
        self.module.types.addressed.push(Addressed { pointee, stride });
        TypeDef::Address(self.module.types.addressed.len() as u32 - 1)
    }

    fn extension(&mut self, raw: RawInstruction<'_>, op: Spv, component: Type, ids: &[u32]) -> Result<TypeDef> {
        let parameters = ids.iter().map(|&id| self.global_value(raw, id)).collect::<Result<Vec<_>>>()?;
        if !parameters.iter().all(|&value| self.module.ty(value).is_int() && self.module.ty(value).is_scalar()) {
            return Err(Error::invalid(raw.offset, "the type has an operand that is not an integer"));
        }
        Ok(self.extension_of(op, component, parameters))
    }

    pub(super) fn extension_of(&mut self, op: Spv, component: Type, parameters: Vec<Value>) -> TypeDef {
        self.module.types.add_extension(ExtensionType { op, component, parameters, verbatim_at: None })
    }

    fn part_type(&self, raw: RawInstruction<'_>, id: u32) -> Result<Type> {
        match self.ty(raw, id)? {
            Type::VOID => Err(bad_id(raw, id, "is void, which no composite can hold")),
            ty => Ok(ty),
        }
    }

    fn length(&self, raw: RawInstruction<'_>, id: u32) -> Result<Length> {
        let value = self.global_value(raw, id)?;
        let ty = self.module.ty(value);
        match self.module.bits(value).map(u32::try_from) {
            _ if !(ty.is_int() && ty.is_scalar()) => Err(bad_id(raw, id, "is not an integer")),
            Some(Ok(count @ 1..=0x7FFF_FFFF)) => Ok(Length::Fixed(count)),
            None if self.module.has(value, Flags::SPECIALIZED) => Ok(Length::Specialized(value)),
            _ => Err(bad_id(raw, id, "is not a valid array length")),
        }
    }

    fn struct_type(&mut self, raw: RawInstruction<'_>, id: u32, member_ids: &[u32]) -> Result<Type> {
        let mut members = SmallVec::<[Member; 16]>::new();
        members.reserve_exact(member_ids.len());
        for &member in member_ids {
            members.push(Member::new(self.part_type(raw, member)?, Name::NONE));
        }
        self.annotate_members(id, &mut members);
        let (name, qualifiers) = (self.ids.get(id).name, self.qualifiers(id));
        Ok(self.module.types.add_struct(name, qualifiers, raw.offset, &members))
    }
}
