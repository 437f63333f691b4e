//! Byte layouts: the one that a module declares, and those that the targets' packing rules give.

use spvx_ir::{Length, Member, Module, Qualifiers, Type, TypeDef};

/// How the matrices in a member lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub stride: u32,
    pub row_major: bool,
}

impl MatrixLayout {
    pub fn of(member: &Member) -> Self {
        Self { stride: member.attributes.stride, row_major: member.attributes.has(Qualifiers::ROW_MAJOR) }
    }

    /// The type of the vectors that `matrix` is stored as, and how many there are.
    pub fn lines(self, matrix: Type) -> (Type, u32) {
        if self.row_major {
            (matrix.with_lanes(matrix.columns()), matrix.lanes())
        } else {
            (matrix.column(), matrix.columns())
        }
    }
}

/// Where the last byte of a value ends, going by its declared offsets and strides. A runtime array is empty, and a
/// specialised length has its default.
pub fn declared_size(module: &Module, ty: Type, matrix: MatrixLayout) -> u64 {
    let spanned = |count: u32, stride: u32, last: u64| match count {
        0 => 0,
        _ => (u64::from(count - 1) * u64::from(stride)).saturating_add(last),
    };
    match module.types.get(ty) {
        TypeDef::Numeric if ty.is_matrix() => {
            let (line, count) = matrix.lines(ty);
            spanned(count, matrix.stride, vector_size(line))
        }
        TypeDef::Numeric => vector_size(ty),
        TypeDef::Array { element, length, stride } => {
            spanned(module.default_length(length).unwrap_or(0), stride, declared_size(module, element, matrix))
        }
        // Members do not overlap, so the one that starts last ends last.
        TypeDef::Struct(_) => {
            module.types.members(ty).iter().max_by_key(|member| member.attributes.offset).map_or(0, |last| {
                declared_size(module, last.ty, MatrixLayout::of(last))
                    .saturating_add(last.attributes.offset.unwrap_or(0).into())
            })
        }
        _ => 8,
    }
}

fn vector_size(ty: Type) -> u64 {
    (ty.lanes() * ty.bits() / 8).into()
}

/// Rounds `offset` up, without a division. An alignment is always a power of two.
#[inline]
fn aligned(offset: u64, alignment: u64) -> u64 {
    debug_assert!(alignment.is_power_of_two());
    (offset + alignment - 1) & !(alignment - 1)
}

/// The rules by which a target lays out a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
    /// Direct3D's constant buffers.
    Cbuffer,
}

/// The room that a value takes under some packing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

impl Packing {
    /// The extent of a scalar or a vector.
    #[inline]
    pub fn vector(self, ty: Type) -> Extent {
        let component = vector_size(ty.component());
        let alignment = match self {
            Self::Std140 | Self::Std430 => component * u64::from(ty.lanes().next_power_of_two()),
            Self::Scalar | Self::Cbuffer => component,
        };
        Extent { size: vector_size(ty), alignment }
    }

    fn aggregate_alignment(self, part: u64) -> u64 {
        match self {
            Self::Std140 | Self::Cbuffer => part.max(16),
            Self::Std430 | Self::Scalar => part,
        }
    }

    /// The distance between the elements of an array, or the lines of a matrix.
    pub fn stride(self, element: Extent) -> u64 {
        aligned(element.size, self.aggregate_alignment(element.alignment))
    }

    pub fn array(self, element: Extent, count: u32) -> Extent {
        let whole = self.stride(element).saturating_mul(count.into());
        let size = match self {
            Self::Scalar | Self::Cbuffer => whole.saturating_sub(self.stride(element) - element.size),
            Self::Std140 | Self::Std430 => whole,
        };
        Extent { size: size.min(1 << 48), alignment: self.aggregate_alignment(element.alignment) }
    }

    /// The extent of a struct whose members end at `end`, given the strictest of their alignments.
    pub fn structure(self, end: u64, member_alignment: u64) -> Extent {
        let alignment = self.aggregate_alignment(member_alignment);
        let size = match self {
            Self::Scalar | Self::Cbuffer => end,
            Self::Std140 | Self::Std430 => aligned(end, alignment),
        };
        Extent { size, alignment }
    }

    /// Where a member goes when the one before it ends at `end`.
    pub fn place(self, end: u64, member: Extent) -> u64 {
        let offset = aligned(end, member.alignment);
        let straddles = self == Self::Cbuffer && offset % 16 + member.size > 16;
        if straddles { offset.next_multiple_of(16) } else { offset }
    }
}

/// How many bytes transform feedback writes for a value of this type.
pub fn captured_size(module: &Module, ty: Type) -> u32 {
    match module.types.get(ty) {
        TypeDef::Array { element, length, .. } => {
            captured_size(module, element).saturating_mul(module.default_length(length).unwrap_or(1))
        }
        TypeDef::Struct(_) => {
            module.types.members(ty).iter().fold(0, |sum, member| captured_size(module, member.ty).saturating_add(sum))
        }
        _ => ty.columns() * vector_size(ty) as u32,
    }
}

/// How many locations a stage input or output of this type takes.
pub fn location_count(module: &Module, ty: Type) -> u32 {
    match module.types.get(ty) {
        TypeDef::Numeric => ty.columns() * if vector_size(ty) > 16 { 2 } else { 1 },
        TypeDef::Array { element, length: length @ (Length::Fixed(_) | Length::Specialized(_)), .. } => {
            location_count(module, element).saturating_mul(module.default_length(length).unwrap_or(1))
        }
        TypeDef::Struct(_) => {
            module.types.members(ty).iter().fold(0, |sum, member| location_count(module, member.ty).saturating_add(sum))
        }
        _ => 1,
    }
}

#[cfg(test)]
mod tests;
