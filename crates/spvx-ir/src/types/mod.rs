//! Types, and the table that interns those which their handles cannot describe.
//!
//! Equal handles mean equal types. Array strides are part of the type, and two structs are never merged.

mod handle;
mod image;
mod scalar;
use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use spirv::StorageClass;

use self::handle::FIRST_INTERNED;
pub use self::handle::Type;
pub use self::image::ImageType;
pub use self::scalar::Scalar;
use crate::{Attributes, Name, Qualifiers, Value};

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
    /// A `PhysicalStorageBuffer` pointer. It holds an index in place of its pointee, which may contain the pointer
    /// itself.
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
        /// A storage buffer as SPIR-V 1.0 declares it, in the `Uniform` class.
        const BUFFER_BLOCK = 1 << 19;
        /// Set only in `Module::traits`: some variable or constant may hold a `REFERENCE`.
        const HELD_REFERENCE = 1 << 20;
        /// Set only in `Module::traits`: some pointer type points at a local or private array.
        const OWN_ARRAY = 1 << 21;
        const BOOLEAN = 1 << 22;
        /// A type that only the grammar knows.
        const VERBATIM = 1 << 23;
        /// Set only in `Module::traits`: some arrays stand for long vectors.
        const LONG_VECTOR = 1 << 24;
        const MATRIX = 1 << 25;
        /// A struct with a member of integers, or of arrays of them.
        const INTEGER_MEMBER = 1 << 26;
        /// What names memory or a resource, and so cannot be kept in a variable.
        const REFERENCE = Self::POINTER.bits() | Self::HANDLE.bits() | Self::OPAQUE.bits();
    }
}

/// A type that an extension adds.
#[derive(Clone, Debug)]
pub struct ExtensionType {
    /// The instruction that declares it.
    pub op: spirv::Op,
    /// The type of its components, or void if it has none.
    pub component: Type,
    /// The constants that follow the component type in the declaration, such as a matrix's scope and size.
    pub parameters: Vec<Value>,
    /// The word offset of the declaration, if only the grammar knows the type.
    pub verbatim_at: Option<u32>,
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
    /// The name that the module gave it, which stays when `name` is changed to suit a target.
    pub original_name: Name,
    pub attributes: Attributes,
}

impl Member {
    pub fn new(ty: Type, name: Name) -> Self {
        Self { ty, name, original_name: Name::NONE, attributes: Attributes::default() }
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
    depth: u32,
    /// See [`Types::leaf_count`].
    leaves: u32,
    /// See [`Types::unfolded_size`].
    unfolded: u32,
}

impl Summary {
    /// The summary of a type that contains this one, and has `traits` of its own.
    #[inline]
    fn inside(self, traits: Traits) -> Self {
        Self { traits: self.traits | traits, depth: self.depth + 1, ..self }
    }
}

#[inline]
fn numeric_traits(ty: Type) -> Traits {
    let traits = match ty.scalar() {
        Scalar::I8 | Scalar::U8 => Traits::INT8,
        Scalar::I16 | Scalar::U16 => Traits::INT16,
        Scalar::F16 => Traits::FLOAT16,
        Scalar::I64 | Scalar::U64 => Traits::INT64,
        Scalar::Bool if ty.is_numeric() => Traits::BOOLEAN,
        _ => Traits::empty(),
    };
    match ty.is_matrix() {
        true if ty.lanes() != ty.columns() => traits | Traits::MATRIX | Traits::NON_SQUARE_MATRIX,
        true => traits | Traits::MATRIX,
        false => traits,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    interned: Vec<(TypeDef, Summary)>,
    /// The handle of each interned type. Structs are left out, since each equals no other type.
    handles: FxHashMap<TypeDef, Type>,
    structs: PrimaryMap<Struct, StructDef>,
    members: Vec<Member>,
    pub(crate) addressed: Vec<Addressed>,
    pub(crate) extensions: Vec<ExtensionType>,
}

impl Types {
    /// Forgets every type, and leaves room for the types of a typical module with about `member_count` members.
    pub(crate) fn reset(&mut self, member_count: usize) {
        let Self { interned, handles, structs, members, addressed, extensions } = self;
        interned.clear();
        interned.reserve(24);
        handles.clear();
        structs.clear();
        structs.reserve(8);
        members.clear();
        members.reserve(member_count);
        addressed.clear();
        extensions.clear();
    }

    /// The definition of an interned type.
    #[inline(always)]
    fn entry(&self, ty: Type) -> Option<&(TypeDef, Summary)> {
        self.interned.get(ty.0.wrapping_sub(FIRST_INTERNED) as usize)
    }

    #[inline(always)]
    pub fn get(&self, ty: Type) -> TypeDef {
        match (self.entry(ty), ty.encoded_class().zip(ty.encoded_pointee())) {
            (Some(&(def, _)), _) => def,
            (_, Some((class, pointee))) => TypeDef::Pointer { class, pointee },
            _ if ty == Type::VOID => TypeDef::Void,
            _ => TypeDef::Numeric,
        }
    }

    pub fn intern(&mut self, def: TypeDef) -> Type {
        debug_assert!(!matches!(def, TypeDef::Void | TypeDef::Numeric | TypeDef::Struct(_)));
        if let TypeDef::Pointer { class, pointee } = def
            && let Some(ty) = Type::encode_pointer(class, pointee)
        {
            return ty;
        }
        let fresh = Type(FIRST_INTERNED + self.interned.len() as u32);
        let ty = *self.handles.entry(def).or_insert(fresh);
        if ty == fresh { self.push(def) } else { ty }
    }

    fn push(&mut self, def: TypeDef) -> Type {
        self.interned.push((def, self.summarize(def)));
        Type(FIRST_INTERNED + self.interned.len() as u32 - 1)
    }

    #[inline]
    pub fn pointer(&mut self, class: StorageClass, pointee: Type) -> Type {
        Type::encode_pointer(class, pointee).unwrap_or_else(|| self.intern(TypeDef::Pointer { class, pointee }))
    }

    /// An array with no explicit layout.
    pub fn array(&mut self, element: Type, length: Length) -> Type {
        self.intern(TypeDef::Array { element, length, stride: 0 })
    }

    pub fn add_struct(&mut self, name: Name, qualifiers: Qualifiers, offset: u32, members: &[Member]) -> Type {
        let start = self.members.len() as u32;
        self.members.extend_from_slice(members);
        let id = self.structs.push(StructDef { name, qualifiers, offset, members: start..self.members.len() as u32 });
        self.push(TypeDef::Struct(id))
    }

    #[inline]
    pub fn struct_def(&self, ty: Type) -> Option<&StructDef> {
        match self.entry(ty)?.0 {
            TypeDef::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// The members of a struct. Any other type has none.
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

    #[inline(always)]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        ty.encoded_pointee().or_else(|| Some(self.interned_pointer(ty)?.1))
    }

    #[inline(always)]
    pub fn storage_class(&self, ty: Type) -> Option<StorageClass> {
        ty.encoded_class().or_else(|| Some(self.interned_pointer(ty)?.0))
    }

    #[cold]
    fn interned_pointer(&self, ty: Type) -> Option<(StorageClass, Type)> {
        match self.entry(ty)?.0 {
            TypeDef::Pointer { class, pointee } => Some((class, pointee)),
            TypeDef::Address(index) => {
                Some((StorageClass::PhysicalStorageBuffer, self.addressed[index as usize].pointee))
            }
            _ => None,
        }
    }

    /// Whether `ty` is a logical pointer.
    #[inline]
    pub fn is_pointer(&self, ty: Type) -> bool {
        ty.encoded_pointee().is_some() || matches!(self.entry(ty), Some((TypeDef::Pointer { .. }, _)))
    }

    /// How far `PtrAccessChain` moves a `PhysicalStorageBuffer` pointer for each element, or 0.
    pub fn address_stride(&self, ty: Type) -> u32 {
        if let TypeDef::Address(index) = self.get(ty) { self.addressed[index as usize].stride } else { 0 }
    }

    #[inline]
    pub fn extension(&self, ty: Type) -> Option<&ExtensionType> {
        if let TypeDef::Extension(index) = self.entry(ty)?.0 { Some(&self.extensions[index as usize]) } else { None }
    }

    pub(crate) fn add_extension(&mut self, def: ExtensionType) -> TypeDef {
        self.extensions.push(def);
        TypeDef::Extension(self.extensions.len() as u32 - 1)
    }

    /// The component type of a cooperative matrix or vector.
    #[inline]
    pub fn cooperative(&self, ty: Type) -> Option<Type> {
        self.extension(ty).filter(|_| self.traits(ty).contains(Traits::COOPERATIVE)).map(|def| def.component)
    }

    /// The image type of an image or a sampled image.
    #[inline]
    pub fn image(&self, ty: Type) -> Option<ImageType> {
        match self.entry(ty)?.0 {
            TypeDef::Image(image) | TypeDef::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    /// The type of part `index` of a composite. The index is checked against the number of parts only for a struct.
    #[inline(always)]
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.entry(ty) {
            None if ty.is_vector() => Some(ty.component()),
            None => ty.is_matrix().then(|| ty.column()),
            Some(&(TypeDef::Array { element, .. }, _)) => Some(element),
            Some((TypeDef::Struct(_), _)) => self.members(ty).get(index as usize).map(|member| member.ty),
            Some(_) => self.cooperative(ty),
        }
    }

    /// Like `part`, but gives `None` for an index that is out of range.
    #[inline(always)]
    pub fn existing_part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.entry(ty) {
            None if ty.is_vector() => (index < ty.lanes()).then(|| ty.component()),
            None => (ty.is_matrix() && index < ty.columns()).then(|| ty.column()),
            Some(&(TypeDef::Array { length: Length::Fixed(count), .. }, _)) if index >= count => None,
            Some(_) => self.part(ty, index),
        }
    }

    /// How many parts a composite has, where that is fixed.
    #[inline(always)]
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.entry(ty) {
            None if ty.is_vector() => Some(ty.lanes()),
            None => ty.is_matrix().then(|| ty.columns()),
            Some(&(TypeDef::Array { length: Length::Fixed(count), .. }, _)) => Some(count),
            Some(&(TypeDef::Struct(id), _)) => Some(self.structs[id].members.len() as u32),
            Some(_) => None,
        }
    }

    #[inline]
    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self.entry(ty), Some((TypeDef::Struct(_), _)))
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.entry(ty), Some((TypeDef::Array { .. }, _)))
    }

    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.entry(ty), Some((TypeDef::Array { .. } | TypeDef::Struct(_), _)))
    }

    /// The lengths of nested arrays, outermost first.
    pub fn lengths(&self, mut ty: Type) -> impl Iterator<Item = Length> {
        std::iter::from_fn(move || {
            let TypeDef::Array { element, length, .. } = self.entry(ty)?.0 else { return None };
            ty = element;
            Some(length)
        })
    }

    /// The element type of an array, through all its dimensions. Any other type gives itself.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(&(TypeDef::Array { element, .. }, _)) = self.entry(ty) {
            ty = element;
        }
        ty
    }

    /// The type with the array dimensions of `ty`, and `innermost` as its element.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let TypeDef::Array { element, length, stride } = self.get(ty) else { return innermost };
        let element = self.with_innermost(element, innermost);
        self.intern(TypeDef::Array { element, length, stride })
    }

    #[inline]
    pub fn traits(&self, ty: Type) -> Traits {
        self.summary(ty).traits
    }

    /// Whether `ty` has any of `traits`. It is quicker than [`Self::traits`], but knows only the traits that no number and
    /// no pointer has by itself.
    #[inline(always)]
    pub fn has(&self, ty: Type, traits: Traits) -> bool {
        self.entry(ty.encoded_pointee().unwrap_or(ty)).is_some_and(|(_, summary)| summary.traits.intersects(traits))
    }

    #[inline(always)]
    pub fn has_handle(&self, ty: Type) -> bool {
        self.has(ty, Traits::HANDLE)
    }

    /// How many scalars, vectors, matrices and structs it takes to spell out a value of `ty`. It saturates.
    pub fn leaf_count(&self, ty: Type) -> u32 {
        self.summary(ty).leaves
    }

    /// How many types a walk over `ty` meets. This is `leaf_count` with each array taken to have one element.
    pub fn unfolded_size(&self, ty: Type) -> u32 {
        self.summary(ty).unfolded
    }

    /// The word offset of the first struct whose unfolded size is above `limit`.
    pub(crate) fn first_larger_than(&self, limit: u32) -> Option<u32> {
        self.interned.iter().find_map(|&(def, summary)| match def {
            TypeDef::Struct(id) if summary.unfolded > limit => Some(self.structs[id].offset),
            _ => None,
        })
    }

    /// How deeply composites and pointers nest in `ty`.
    pub fn depth(&self, ty: Type) -> u32 {
        self.summary(ty).depth
    }

    #[inline(always)]
    fn summary(&self, ty: Type) -> Summary {
        let inner = ty.encoded_pointee().unwrap_or(ty);
        let own = self.entry(inner).map_or_else(
            || Summary { traits: numeric_traits(inner), depth: 0, leaves: 1, unfolded: 1 },
            |&(_, summary)| summary,
        );
        if inner == ty { own } else { own.inside(Traits::POINTER) }
    }

    fn summarize(&self, def: TypeDef) -> Summary {
        let around = |inner: Type, traits: Traits| self.summary(inner).inside(traits);
        let leaf = |traits| Summary { traits, depth: 0, leaves: 1, unfolded: 1 };
        match def {
            TypeDef::Void | TypeDef::Numeric => Summary::default(),
            TypeDef::Array { element, length, .. } => {
                let mut traits = Traits::ARRAY;
                traits.set(Traits::SPECIALIZED, matches!(length, Length::Specialized(_)));
                traits.set(Traits::RUNTIME_ARRAY, length == Length::Runtime);
                traits.set(Traits::NESTED_ARRAY, self.is_array(element));
                let (one, count) = (around(element, traits), if let Length::Fixed(count) = length { count } else { 1 });
                Summary { leaves: one.leaves.saturating_mul(count), ..one }
            }
            TypeDef::Extension(index) => leaf(match self.extensions[index as usize].op {
                spirv::Op::TypeAccelerationStructureKHR | spirv::Op::TypeTensorARM => Traits::OPAQUE,
                spirv::Op::TypeRayQueryKHR | spirv::Op::TypeHitObjectNV | spirv::Op::TypeHitObjectEXT => Traits::QUERY,
                _ if self.extensions[index as usize].verbatim_at.is_some() => Traits::VERBATIM,
                _ => Traits::COOPERATIVE,
            }),
            TypeDef::Struct(id) => {
                let Range { start, end } = self.structs[id].members;
                let mut own = Traits::STRUCT;
                own.set(Traits::BUFFER_BLOCK, self.structs[id].qualifiers.contains(Qualifiers::BUFFER_BLOCK));
                self.members[start as usize..end as usize].iter().fold(leaf(own), |all, member| {
                    let mut one = around(member.ty, self.matrix_order(member));
                    if self.innermost(member.ty).is_int() {
                        one.traits |= Traits::INTEGER_MEMBER;
                    }
                    Summary {
                        traits: all.traits | one.traits,
                        depth: all.depth.max(one.depth),
                        leaves: all.leaves.saturating_add(one.leaves),
                        unfolded: all.unfolded.saturating_add(one.unfolded),
                    }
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
