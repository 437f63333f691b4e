//! Types. Scalars, vectors and matrices are encoded in the handle itself; the rest are interned in [`Types`].
//!
//! Equal handles mean equal types. Array strides are part of the type, and two structs are never merged.

use std::fmt;
use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use spirv::StorageClass;

use crate::{Attributes, ImageType, Name, Qualifiers, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    /// `bfloat16`
    BF16,
    /// The 8-bit floats, by their bits of exponent and of mantissa.
    E4M3,
    E5M2,
}

impl Scalar {
    const ALL: [Self; 15] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, E4M3, E5M2]
    };

    /// Widths other than 8, 16 and 64 give a 32-bit integer.
    pub const fn int(bits: u32, signed: bool) -> Self {
        let base = match bits {
            8 => Self::I8,
            16 => Self::I16,
            64 => Self::I64,
            _ => Self::I32,
        };
        Self::ALL[base as usize + !signed as usize]
    }

    /// A boolean has no bits.
    pub const fn bits(self) -> u32 {
        [0, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 8, 8][self as usize]
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Self::F16 as u8
    }

    pub const fn is_int(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// All of the scalar's bits set.
    pub const fn mask(self) -> u64 {
        if self.bits() == 0 { 1 } else { u64::MAX >> (64 - self.bits()) }
    }

    /// Reads `bits` as a float of this width.
    pub fn float_value(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::BF16 => f32::from_bits((bits as u32) << 16).into(),
            Self::E5M2 => Self::F16.float_value(bits << 8),
            // Its exponent is biased by 7 in place of 15, and it has no infinity.
            Self::E4M3 if bits & 0x7F == 0x7F => f64::NAN,
            Self::E4M3 => Self::F16.float_value((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 256.0,
            Self::F16 => {
                let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
                let magnitude = match exponent {
                    0 => fraction * 2f64.powi(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    _ => (fraction + 1024.0) * 2f64.powi(exponent - 25),
                };
                if bits & 0x8000 == 0 { magnitude } else { -magnitude }
            }
            _ => f32::from_bits(bits as u32).into(),
        }
    }

    /// Reads `bits` as a signed number of this width.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = self.mask().leading_zeros();
        (bits << unused) as i64 >> unused
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// Handles below this are `scalar << 4 | (columns - 1) << 2 | (lanes - 1)`.
const NUMERIC_END: u32 = (Scalar::ALL.len() as u32) << 4;
const FIRST_INTERNED: u32 = NUMERIC_END + 1;

impl Type {
    pub const VOID: Self = Self(NUMERIC_END);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const INT: Self = Self::of(Scalar::I32);
    pub const UINT: Self = Self::of(Scalar::U32);
    pub const FLOAT: Self = Self::of(Scalar::F32);

    pub const fn of(scalar: Scalar) -> Self {
        Self((scalar as u32) << 4)
    }

    /// One lane gives the scalar itself.
    pub const fn vector(scalar: Scalar, lanes: u32) -> Self {
        Self::of(scalar).with_lanes(lanes)
    }

    pub const fn matrix(column: Self, columns: u32) -> Self {
        Self(column.0 & !0xC | (columns - 1) << 2)
    }

    /// Whether this is a scalar, vector or matrix. The methods below describe only those.
    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    /// The component type. Other types than numeric ones give `Bool`, which is neither integer nor float.
    pub const fn scalar(self) -> Scalar {
        if self.is_numeric() { Scalar::ALL[(self.0 >> 4) as usize] } else { Scalar::Bool }
    }

    /// The components of a vector or of a matrix column: 1 for a scalar, 0 for what is not numeric.
    pub const fn lanes(self) -> u32 {
        if self.is_numeric() { (self.0 & 3) + 1 } else { 0 }
    }

    pub const fn columns(self) -> u32 {
        if self.is_numeric() { (self.0 >> 2 & 3) + 1 } else { 0 }
    }

    pub const fn bits(self) -> u32 {
        self.scalar().bits()
    }

    pub const fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & 0xF == 0
    }

    pub const fn is_vector(self) -> bool {
        self.columns() == 1 && self.lanes() > 1
    }

    pub const fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    /// Whether this is a float scalar or vector.
    pub const fn is_float(self) -> bool {
        self.columns() == 1 && self.scalar().is_float()
    }

    /// Whether this is an integer scalar or vector.
    pub const fn is_int(self) -> bool {
        self.scalar().is_int()
    }

    /// Whether this is a boolean scalar or vector.
    pub const fn is_bool(self) -> bool {
        self.0 < 4
    }

    pub const fn is_signed(self) -> bool {
        self.scalar().is_signed()
    }

    /// The scalar as a type.
    pub const fn component(self) -> Self {
        Self::of(self.scalar())
    }

    /// A vector of the same scalar.
    pub const fn with_lanes(self, lanes: u32) -> Self {
        debug_assert!(1 <= lanes && lanes <= 4);
        Self(self.component().0 | (lanes - 1))
    }

    /// The same shape with another scalar.
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self(Self::of(scalar).0 | self.0 & 0xF)
    }

    /// The integer type of the same shape and width.
    pub const fn with_sign(self, signed: bool) -> Self {
        self.with_scalar(Scalar::int(self.bits(), signed))
    }

    /// The column of a matrix.
    pub const fn column(self) -> Self {
        self.with_lanes(self.lanes())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.columns(), self.lanes()) {
            (0, _) if *self == Self::VOID => write!(f, "void"),
            (0, _) => write!(f, "type{}", self.0 - FIRST_INTERNED),
            (1, 1) => write!(f, "{:?}", self.scalar()),
            (1, lanes) => write!(f, "{:?}x{lanes}", self.scalar()),
            (columns, lanes) => write!(f, "{:?}x{lanes}x{columns}", self.scalar()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// A specialisation constant, or an operation on some.
    Specialized(Value),
    Runtime,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Struct(u32);
entity_impl!(Struct, "struct");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeDef {
    Void,
    /// A scalar, vector or matrix: ask the [`Type`].
    Numeric,
    /// `stride` is 0 without an explicit layout.
    Array {
        element: Type,
        length: Length,
        stride: u32,
    },
    Struct(Struct),
    Pointer {
        class: StorageClass,
        pointee: Type,
    },
    /// A `PhysicalStorageBuffer` pointer. It is known by a number, because its pointee may contain it.
    Address(u32),
    Image(ImageType),
    Sampler,
    SampledImage(ImageType),
    /// See [`Types::extension`].
    Extension(u32),
    /// A type that spvx does not know, declared at this word offset.
    Unknown(u32),
}

bitflags::bitflags! {
    /// What a type is or contains, at any depth and also behind a logical pointer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const INT8 = 1 << 0;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        const ARRAY = 1 << 3;
        const STRUCT = 1 << 4;
        const RUNTIME_ARRAY = 1 << 5;
        const SPECIALIZED = 1 << 6;
        /// An image or a sampler.
        const HANDLE = 1 << 7;
        const POINTER = 1 << 8;
        const ADDRESS = 1 << 9;
        const UNKNOWN = 1 << 10;
        const ROW_MAJOR = 1 << 11;
        const COLUMN_MAJOR = 1 << 12;
        const INT64 = 1 << 13;
        const NON_SQUARE_MATRIX = 1 << 14;
        const NESTED_ARRAY = 1 << 15;
        /// An acceleration structure or a tensor.
        const OPAQUE = 1 << 16;
        /// A ray query or a hit object.
        const QUERY = 1 << 17;
        /// A cooperative matrix or vector.
        const COOPERATIVE = 1 << 18;
        /// What names memory or a resource, and so cannot be kept in a variable.
        const REFERENCE = Self::POINTER.bits() | Self::HANDLE.bits() | Self::OPAQUE.bits();
    }
}

/// A type that an extension adds.
#[derive(Clone, Debug)]
pub struct ExtensionType {
    /// The instruction that declares it.
    pub op: spirv::Op,
    /// Void if it has none.
    pub component: Type,
    /// The constants that the declaration goes on with.
    pub parameters: Vec<Value>,
}

/// What a `PhysicalStorageBuffer` pointer leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addressed {
    pub pointee: Type,
    /// The bytes from one pointee to the next, or 0.
    pub stride: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ty: Type,
    pub name: Name,
    pub attributes: Attributes,
}

impl Member {
    pub fn new(ty: Type, name: Name) -> Self {
        Self { ty, name, attributes: Attributes::default() }
    }
}

#[derive(Clone, Debug)]
pub struct StructDef {
    pub name: Name,
    pub qualifiers: Qualifiers,
    /// The word offset of the declaration.
    pub offset: u32,
    members: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    traits: Traits,
    depth: u16,
}

#[derive(Clone, Debug)]
pub struct Types {
    interned: IndexSet<TypeDef, FxBuildHasher>,
    summaries: Vec<Summary>,
    structs: PrimaryMap<Struct, StructDef>,
    members: Vec<Member>,
    pub(crate) addressed: Vec<Addressed>,
    pub(crate) extensions: Vec<ExtensionType>,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            interned: IndexSet::with_capacity_and_hasher(48, FxBuildHasher),
            summaries: Vec::with_capacity(48),
            structs: PrimaryMap::new(),
            members: Vec::with_capacity(16),
            addressed: Vec::new(),
            extensions: Vec::new(),
        }
    }
}

impl Types {
    #[inline]
    pub fn get(&self, ty: Type) -> TypeDef {
        match ty.0.checked_sub(FIRST_INTERNED) {
            Some(index) => self.interned[index as usize],
            None if ty == Type::VOID => TypeDef::Void,
            None => TypeDef::Numeric,
        }
    }

    pub fn intern(&mut self, def: TypeDef) -> Type {
        debug_assert!(!matches!(def, TypeDef::Void | TypeDef::Numeric));
        let (index, is_new) = self.interned.insert_full(def);
        if is_new {
            self.summaries.push(self.summarize(def));
        }
        Type(FIRST_INTERNED + index as u32)
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.intern(TypeDef::Pointer { class, pointee })
    }

    /// An array with no explicit layout.
    pub fn array(&mut self, element: Type, length: Length) -> Type {
        self.intern(TypeDef::Array { element, length, stride: 0 })
    }

    pub fn add_struct(&mut self, name: Name, qualifiers: Qualifiers, offset: u32, members: &[Member]) -> Type {
        let start = self.members.len() as u32;
        self.members.extend_from_slice(members);
        let id = self.structs.push(StructDef { name, qualifiers, offset, members: start..self.members.len() as u32 });
        self.intern(TypeDef::Struct(id))
    }

    pub fn struct_def(&self, ty: Type) -> Option<&StructDef> {
        match self.get(ty) {
            TypeDef::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// Empty for other types than structs.
    #[inline]
    pub fn members(&self, ty: Type) -> &[Member] {
        self.struct_def(ty).map_or(&[], |def| &self.members[def.members.start as usize..def.members.end as usize])
    }

    /// Renames a struct and its members, and sets which of those have relaxed precision.
    pub fn relabel(&mut self, ty: Type, name: Name, members: &[(Name, bool)]) {
        let TypeDef::Struct(id) = self.get(ty) else { return };
        let def = &mut self.structs[id];
        def.name = name;
        let own = &mut self.members[def.members.start as usize..def.members.end as usize];
        for (member, &(name, is_relaxed)) in own.iter_mut().zip(members) {
            member.name = name;
            member.attributes.qualifiers.set(Qualifiers::RELAXED_PRECISION, is_relaxed);
        }
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.get(ty) {
            TypeDef::Pointer { pointee, .. } => Some(pointee),
            TypeDef::Address(index) => Some(self.addressed[index as usize].pointee),
            _ => None,
        }
    }

    #[inline]
    pub fn storage_class(&self, ty: Type) -> Option<StorageClass> {
        match self.get(ty) {
            TypeDef::Pointer { class, .. } => Some(class),
            TypeDef::Address(_) => Some(StorageClass::PhysicalStorageBuffer),
            _ => None,
        }
    }

    /// How far `PtrAccessChain` moves a `PhysicalStorageBuffer` pointer for each element, or 0.
    pub fn address_stride(&self, ty: Type) -> u32 {
        if let TypeDef::Address(index) = self.get(ty) { self.addressed[index as usize].stride } else { 0 }
    }

    pub fn extension(&self, ty: Type) -> Option<&ExtensionType> {
        if let TypeDef::Extension(index) = self.get(ty) { Some(&self.extensions[index as usize]) } else { None }
    }

    /// The component type of a cooperative matrix or vector.
    pub fn cooperative(&self, ty: Type) -> Option<Type> {
        self.extension(ty).filter(|_| self.traits(ty).contains(Traits::COOPERATIVE)).map(|def| def.component)
    }

    /// The image type of an image or a sampled image.
    pub fn image(&self, ty: Type) -> Option<ImageType> {
        match self.get(ty) {
            TypeDef::Image(image) | TypeDef::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// The type of part `index` of a composite. Only a struct's index is checked.
    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.get(ty) {
            TypeDef::Numeric if ty.is_matrix() => Some(ty.column()),
            TypeDef::Numeric if ty.is_vector() => Some(ty.component()),
            TypeDef::Array { element, .. } => Some(element),
            TypeDef::Struct(_) => self.members(ty).get(index as usize).map(|member| member.ty),
            TypeDef::Extension(_) => self.cooperative(ty),
            _ => None,
        }
    }

    /// How many parts a composite has, where that is fixed.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.get(ty) {
            TypeDef::Numeric if ty.is_matrix() => Some(ty.columns()),
            TypeDef::Numeric if ty.is_vector() => Some(ty.lanes()),
            TypeDef::Array { length: Length::Fixed(count), .. } => Some(count),
            TypeDef::Struct(_) => Some(self.members(ty).len() as u32),
            _ => None,
        }
    }

    #[inline]
    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self.get(ty), TypeDef::Struct(_))
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.get(ty), TypeDef::Array { .. })
    }

    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.get(ty), TypeDef::Array { .. } | TypeDef::Struct(_))
    }

    /// The lengths of nested arrays, outermost first.
    pub fn lengths(&self, mut ty: Type) -> impl Iterator<Item = Length> {
        std::iter::from_fn(move || {
            let TypeDef::Array { element, length, .. } = self.get(ty) else { return None };
            ty = element;
            Some(length)
        })
    }

    /// What is left without any array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeDef::Array { element, .. } = self.get(ty) {
            ty = element;
        }
        ty
    }

    /// `ty` with the same array dimensions around another type.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let TypeDef::Array { element, length, stride } = self.get(ty) else { return innermost };
        let element = self.with_innermost(element, innermost);
        self.intern(TypeDef::Array { element, length, stride })
    }

    #[inline]
    pub fn traits(&self, ty: Type) -> Traits {
        self.summary(ty).traits
    }

    /// How deeply composites and pointers nest in `ty`.
    pub fn depth(&self, ty: Type) -> u32 {
        self.summary(ty).depth.into()
    }

    #[inline]
    fn summary(&self, ty: Type) -> Summary {
        if let Some(index) = ty.0.checked_sub(FIRST_INTERNED) {
            return self.summaries[index as usize];
        }
        let traits = match ty.scalar() {
            Scalar::I8 | Scalar::U8 => Traits::INT8,
            Scalar::I16 | Scalar::U16 => Traits::INT16,
            Scalar::F16 => Traits::FLOAT16,
            Scalar::I64 | Scalar::U64 => Traits::INT64,
            _ => Traits::empty(),
        };
        let is_oblong = ty.is_matrix() && ty.lanes() != ty.columns();
        Summary { traits: if is_oblong { traits | Traits::NON_SQUARE_MATRIX } else { traits }, depth: 0 }
    }

    fn summarize(&self, def: TypeDef) -> Summary {
        let around = |inner: Type, traits: Traits| {
            let inner = self.summary(inner);
            Summary { traits: inner.traits | traits, depth: inner.depth.saturating_add(1) }
        };
        let leaf = |traits| Summary { traits, depth: 0 };
        match def {
            TypeDef::Void | TypeDef::Numeric => Summary::default(),
            TypeDef::Array { element, length, .. } => {
                let mut traits = Traits::ARRAY;
                traits.set(Traits::SPECIALIZED, matches!(length, Length::Specialized(_)));
                traits.set(Traits::RUNTIME_ARRAY, length == Length::Runtime);
                traits.set(Traits::NESTED_ARRAY, self.is_array(element));
                around(element, traits)
            }
            TypeDef::Extension(index) => leaf(match self.extensions[index as usize].op {
                spirv::Op::TypeAccelerationStructureKHR | spirv::Op::TypeTensorARM => Traits::OPAQUE,
                spirv::Op::TypeRayQueryKHR | spirv::Op::TypeHitObjectNV => Traits::QUERY,
                _ => Traits::COOPERATIVE,
            }),
            TypeDef::Struct(id) => {
                let Range { start, end } = self.structs[id].members;
                self.members[start as usize..end as usize].iter().fold(leaf(Traits::STRUCT), |all, member| {
                    let one = around(member.ty, self.matrix_order(member));
                    Summary { traits: all.traits | one.traits, depth: all.depth.max(one.depth) }
                })
            }
            TypeDef::Pointer { pointee, .. } => around(pointee, Traits::POINTER),
            TypeDef::Address(_) => leaf(Traits::ADDRESS),
            TypeDef::Image(_) | TypeDef::Sampler | TypeDef::SampledImage(_) => leaf(Traits::HANDLE),
            TypeDef::Unknown(_) => leaf(Traits::UNKNOWN),
        }
    }

    /// `ROW_MAJOR`, `COLUMN_MAJOR`, both or neither, for all the matrices in a member.
    pub fn matrix_order(&self, member: &Member) -> Traits {
        match (self.innermost(member.ty).is_matrix(), member.attributes.has(Qualifiers::ROW_MAJOR)) {
            (true, true) => Traits::ROW_MAJOR,
            (true, false) => Traits::COLUMN_MAJOR,
            (false, _) => self.traits(member.ty) & (Traits::ROW_MAJOR | Traits::COLUMN_MAJOR),
        }
    }
}
