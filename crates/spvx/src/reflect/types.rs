//! Types, with their explicit layouts. They refer to each other by handle, since a buffer may point at its own type.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};
use spvx_ir::RawInstruction;

use super::data::data;
use super::{Annotation, Count, MemberId, Source, TypeId, annotations, constants};

macro_rules! scalars {
    ($($scalar:ident $name:literal $bits:literal,)*) => {
        /// The type of a number. It is displayed and serialised by the name that is given here.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub enum Scalar {
            $(#[doc = concat!("`", $name, "`")] #[cfg_attr(feature = "serde", serde(rename = $name))] $scalar,)*
        }

        impl Scalar {
            /// Its size in bytes. A boolean has none.
            pub fn size(self) -> Option<u64> {
                Some(match self { $(Self::$scalar => $bits / 8,)* }).filter(|&size| size > 0)
            }
        }

        impl fmt::Display for Scalar {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$scalar => $name,)* })
            }
        }
    };
}

scalars! {
    Bool "bool" 0,
    I8 "i8" 8, U8 "u8" 8, I16 "i16" 16, U16 "u16" 16, I32 "i32" 32, U32 "u32" 32, I64 "i64" 64, U64 "u64" 64,
    F16 "f16" 16, F32 "f32" 32, F64 "f64" 64, BF16 "bf16" 16, F8E4M3 "f8e4m3" 8, F8E5M2 "f8e5m2" 8,
}

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "kind", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TypeKind {
    /// A scalar, a vector or a matrix. How a matrix lies in memory is up to the [`Member`] that holds it.
    #[non_exhaustive]
    Numeric {
        /// The type of each component.
        scalar: Scalar,
        /// The components of a vector or of each column. A scalar has 1.
        rows: u32,
        /// Only a matrix has more than 1.
        columns: u32,
    },
    /// One dimension of an array.
    #[non_exhaustive]
    Array {
        /// The type of each element.
        element: TypeId,
        /// How many there are.
        length: Count,
        /// The bytes from one to the next, in an explicit layout.
        stride: Option<u32>,
    },
    /// A struct or a block.
    #[non_exhaustive]
    Struct {
        /// In the order of their declaration, which need not be that of their offsets.
        members: Vec<Member>,
    },
    /// A pointer.
    #[non_exhaustive]
    Pointer {
        /// What it points at.
        pointee: TypeId,
        /// Whether it is a physical buffer pointer, which is a 64-bit address.
        is_physical: bool,
        /// The bytes from one pointee to the next, if it can be indexed like an array.
        stride: Option<u32>,
    },
    /// An image without a sampler.
    #[non_exhaustive]
    Image {
        /// The type of each component of a texel.
        texel: TypeId,
        /// `1D`, `2D`, `3D`, `Cube`, `Rect`, `Buffer` or `SubpassData`.
        dimension: String,
        /// What the module declares, which is only a hint. [`is_compared`](super::Variable::is_compared) tells the use.
        is_depth: bool,
        /// Whether it has layers.
        is_arrayed: bool,
        /// Whether it has several samples for each texel.
        is_multisampled: bool,
        /// Whether it is used with no sampler.
        is_storage: bool,
        /// Such as `Rgba8`, or `Unknown`.
        format: String,
    },
    /// An image with its sampler.
    #[non_exhaustive]
    SampledImage {
        /// The image.
        image: TypeId,
    },
    /// A sampler.
    Sampler,
    /// An acceleration structure.
    AccelerationStructure,
    /// A tensor.
    #[non_exhaustive]
    Tensor {
        /// The type of each element.
        element: TypeId,
        /// How many dimensions it has, if it says so.
        rank: Option<u32>,
    },
    /// Anything else, such as a cooperative matrix.
    #[non_exhaustive]
    Other {
        /// The instruction that declares it, such as `OpTypeRayQueryKHR`.
        instruction: String,
    },
}

/// A type of the module.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Type {
    id: TypeId,
    name: String,
    #[cfg_attr(feature = "serde", serde(flatten))]
    kind: TypeKind,
    size: Option<u64>,
    decorations: Vec<Annotation>,
}

impl Type {
    /// Its handle.
    pub fn id(&self) -> TypeId {
        self.id
    }

    /// Its name. Usually only structs have one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is made of.
    pub fn kind(&self) -> &TypeKind {
        &self.kind
    }

    /// The members of a struct. Other types have none.
    pub fn members(&self) -> &[Member] {
        if let TypeKind::Struct { members } = &self.kind { members } else { &[] }
    }

    /// Its declared size in bytes, if it has an explicit layout. An array takes a whole stride for each element, a
    /// runtime array is empty, and a struct ends with the member that starts last.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// Its decorations.
    pub fn decorations(&self) -> &[Annotation] {
        &self.decorations
    }
}

data! {
    /// A member of a struct.
    pub struct Member {
        /// Its handle.
        id: MemberId,
        /// Its name.
        name: String => &str,
        /// Its type.
        ty: TypeId,
        /// The bytes from the start of the struct.
        offset: Option<u32>,
        /// Its declared size in bytes. A matrix takes a whole stride for each column, or for each row.
        size: Option<u64>,
        /// For a matrix or an array of matrices, the bytes from one column, or row, to the next.
        matrix_stride: Option<u32>,
        /// Whether it is the rows that lie a stride apart.
        is_row_major: bool,
        /// Its location, if it has its own.
        location: Option<u32>,
        /// The HLSL semantic that it had.
        user_semantic: Option<String> => Option<&str>,
        /// Its decorations.
        decorations: Vec<Annotation> => &[Annotation],
    }
}

pub(super) fn scalar(raw: RawInstruction<'_>) -> Option<Scalar> {
    use Scalar::*;
    const E4M3: u32 = spirv::FPEncoding::Float8E4M3EXT as u32;
    const E5M2: u32 = spirv::FPEncoding::Float8E5M2EXT as u32;
    Some(match (raw.op()?, raw.operands.get(1..)?) {
        (Op::TypeBool, _) => Bool,
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed]) => {
            [[U8, I8], [U16, I16], [U32, I32], [U64, I64]][bits.ilog2() as usize - 3][usize::from(signed != 0)]
        }
        (Op::TypeFloat, [16]) => F16,
        (Op::TypeFloat, [32]) => F32,
        (Op::TypeFloat, [64]) => F64,
        (Op::TypeFloat, [16, _]) => BF16,
        (Op::TypeFloat, [8, E4M3]) => F8E4M3,
        (Op::TypeFloat, [8, E5M2]) => F8E5M2,
        _ => return None,
    })
}

/// Every type of a module. An id that a type or a variable uses as a type is here too, even if nothing declares it.
pub(super) struct Table(FxHashMap<TypeId, Type>);

impl Table {
    pub fn new(source: &Source<'_>) -> Self {
        let mut this = Self(FxHashMap::default());
        // A type comes after its parts, unless they are pointers.
        for raw in source.instructions().filter(|raw| raw.name().is_some_and(|name| name.starts_with("Type"))) {
            let Some(id) = raw.result() else { continue };
            let kind = this.kind(source, raw).unwrap_or_else(|| other(raw.name()));
            let size = match &kind {
                TypeKind::Numeric { scalar, rows, columns: 1 } => scalar.size().map(|size| size * u64::from(*rows)),
                TypeKind::Array { length, stride, .. } => {
                    stride.map(|stride| u64::from(stride) * u64::from(length.value.unwrap_or(0)))
                }
                // The last member gives the size, since in Direct3D's packing it may lie in the padding of the one
                // before.
                TypeKind::Struct { members } => members
                    .iter()
                    .max_by_key(|member| member.offset)
                    .map_or(Some(0), |last| Some(last.size?.saturating_add(last.offset?.into()))),
                TypeKind::Pointer { is_physical: true, .. } => Some(8),
                _ => None,
            };
            let (name, decorations) = (source.name((id, None)), source.annotations((id, None)));
            this.0.entry(TypeId(id)).or_insert(Type { id: TypeId(id), name, kind, size, decorations });
        }
        let data_types = source.variables.iter().map(|&raw| data_type(source, raw));
        for id in this.0.values().flat_map(parts).chain(data_types).collect::<Vec<_>>() {
            let unknown = Type { id, name: String::new(), kind: other(None), size: None, decorations: Vec::new() };
            this.0.entry(id).or_insert(unknown);
        }
        this
    }

    fn kind(&self, source: &Source<'_>, raw: RawInstruction<'_>) -> Option<TypeKind> {
        let count = |id: &u32| source.value(*id).map(|value| constants::count(source.module, value));
        let numeric = |id: u32| match self.get(TypeId(id))?.kind {
            TypeKind::Numeric { scalar, rows, .. } => Some((scalar, rows)),
            _ => None,
        };
        let (&id, operands) = raw.operands.split_first()?;
        Some(match (raw.op()?, operands) {
            (Op::TypeVector, &[component, rows]) => {
                TypeKind::Numeric { scalar: numeric(component)?.0, rows, columns: 1 }
            }
            (Op::TypeMatrix, &[column, columns]) => {
                numeric(column).map(|(scalar, rows)| TypeKind::Numeric { scalar, rows, columns })?
            }
            (Op::TypeArray | Op::TypeRuntimeArray, [element, length @ ..]) => TypeKind::Array {
                element: TypeId(*element),
                length: length.first().and_then(count).unwrap_or_default(),
                stride: source.number((id, None), Decoration::ArrayStride),
            },
            (Op::TypeStruct, _) => {
                let member = |(index, &ty)| self.member(source, MemberId { parent: TypeId(id), index }, TypeId(ty));
                TypeKind::Struct { members: (0..).zip(operands).map(member).collect() }
            }
            (Op::TypePointer, &[class, pointee]) => TypeKind::Pointer {
                pointee: TypeId(pointee),
                is_physical: class == StorageClass::PhysicalStorageBuffer as u32,
                stride: source.number((id, None), Decoration::ArrayStride),
            },
            (Op::TypeImage, &[texel, _, depth, arrayed, multisampled, sampled, _, ..]) => TypeKind::Image {
                texel: TypeId(texel),
                dimension: source.operands(raw, 2).next()?.to_string(),
                is_depth: depth == 1,
                is_arrayed: arrayed != 0,
                is_multisampled: multisampled != 0,
                is_storage: sampled == 2,
                format: source.operands(raw, 7).next()?.to_string(),
            },
            (Op::TypeSampledImage, &[image]) => TypeKind::SampledImage { image: TypeId(image) },
            (Op::TypeSampler, _) => TypeKind::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => TypeKind::AccelerationStructure,
            (Op::TypeTensorARM, [element, shape @ ..]) => TypeKind::Tensor {
                element: numeric(*element).map(|_| TypeId(*element))?,
                rank: shape.first().and_then(count).and_then(|rank| rank.value),
            },
            _ => TypeKind::Numeric { scalar: scalar(raw)?, rows: 1, columns: 1 },
        })
    }

    fn member(&self, source: &Source<'_>, id: MemberId, ty: TypeId) -> Member {
        let subject = (id.parent.0, Some(id.index));
        let decorations = source.annotations(subject);
        let matrix_stride = source.number(subject, Decoration::MatrixStride);
        let is_row_major = annotations::find(&decorations, "RowMajor").is_some();
        let size = match self.get(ty) {
            Some(&Type { kind: TypeKind::Numeric { rows, columns: columns @ 2.., .. }, .. }) => {
                matrix_stride.map(|stride| u64::from(stride) * u64::from(if is_row_major { rows } else { columns }))
            }
            Some(known) => known.size,
            None => source.definitions.get(ty.0).filter(|raw| raw.is(Op::TypePointer)).map(|_| 8),
        };
        Member {
            id,
            name: source.name(subject),
            ty,
            offset: source.number(subject, Decoration::Offset),
            size,
            matrix_stride,
            is_row_major,
            location: source.number(subject, Decoration::Location),
            user_semantic: annotations::text(&decorations, "UserSemantic"),
            decorations,
        }
    }

    pub fn get(&self, id: TypeId) -> Option<&Type> {
        self.0.get(&id)
    }

    /// The lengths of nested arrays, outermost first, and what is left without them.
    pub fn dimensions(&self, id: TypeId) -> (Vec<Count>, &Type) {
        let (mut lengths, mut ty) = (Vec::new(), &self.0[&id]);
        while let TypeKind::Array { element, length, .. } = ty.kind {
            lengths.push(length);
            ty = &self.0[&element];
        }
        (lengths, ty)
    }

    /// The stride of the runtime array that a block ends with.
    pub fn runtime_array_stride<'a>(&'a self, mut ty: &'a Type) -> Option<u32> {
        while let Some(last) = ty.members().last() {
            ty = self.get(last.ty)?;
        }
        match ty.kind {
            TypeKind::Array { length: Count { value: None, is_specialized: false, .. }, stride, .. } => stride,
            _ => None,
        }
    }

    /// The structs, the arrays and the physical pointers.
    pub fn composites(&self) -> impl Iterator<Item = TypeId> {
        let is_composite = |ty: &&Type| {
            matches!(
                ty.kind,
                TypeKind::Struct { .. } | TypeKind::Array { .. } | TypeKind::Pointer { is_physical: true, .. }
            )
        };
        self.0.values().filter(is_composite).map(Type::id)
    }

    pub fn reached_from(&self, roots: impl Iterator<Item = TypeId>) -> BTreeSet<TypeId> {
        let (mut reached, mut pending) = (BTreeSet::new(), roots.collect::<Vec<_>>());
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self.get(id).into_iter().flat_map(parts));
            }
        }
        reached
    }
}

/// The type of what a variable holds. An untyped variable that does not say has only the type of its pointer.
pub(super) fn data_type(source: &Source<'_>, variable: RawInstruction<'_>) -> TypeId {
    let pointer = variable.operands[0];
    let declared = match source.definitions.get(pointer) {
        Some(raw) if raw.is(Op::TypePointer) => raw.operands.get(2),
        _ => variable.operands.get(3).filter(|_| variable.is(Op::UntypedVariableKHR)),
    };
    TypeId(declared.copied().unwrap_or(pointer))
}

fn other(name: Option<&str>) -> TypeKind {
    TypeKind::Other { instruction: name.map_or_else(|| "unknown".into(), |name| format!("Op{name}")) }
}

pub(super) fn parts(ty: &Type) -> impl Iterator<Item = TypeId> {
    let part = match ty.kind {
        TypeKind::Array { element: part, .. }
        | TypeKind::Pointer { pointee: part, .. }
        | TypeKind::Image { texel: part, .. }
        | TypeKind::SampledImage { image: part }
        | TypeKind::Tensor { element: part, .. } => Some(part),
        _ => None,
    };
    part.into_iter().chain(ty.members().iter().map(|member| member.ty))
}
