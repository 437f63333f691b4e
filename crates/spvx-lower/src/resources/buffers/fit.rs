//! Finds types that one of the target's packings lays out at the offsets which the module declares.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvx_analysis::layout::{Extent, MatrixLayout, Packing};
use spvx_ir::{Length, Member, Scalar, Sorting, Traits, Type, TypeDef};

use crate::interface::BufferForm;
use crate::rewrite::Cursor;
use crate::target::{Capabilities, Workarounds};

/// For each struct that was padded or sorted: where each of the original's members went.
pub(super) type Positions = FxHashMap<Type, Vec<u32>>;

pub(super) struct Fitter<'a, 'm> {
    c: &'a mut Cursor<'m>,
    positions: &'a mut Positions,
    packing: Packing,
    explicit_offsets: bool,
    /// The result of fitting each struct, by the struct and the least size that was asked for.
    known: FxHashMap<(Type, u64), Option<(Type, Extent)>>,
    /// The members of every struct that is being fitted, the innermost last. Types can nest deeply, so these are kept
    /// off the stack.
    members: SmallVec<[Member; 16]>,
}

impl Fitter<'_, '_> {
    /// Fits `block` to one of `packings`. Prefers a packing that takes the block unchanged, and otherwise the first
    /// that fits.
    pub fn best(
        c: &mut Cursor<'_>,
        positions: &mut Positions,
        block: Type,
        packings: &[Packing],
    ) -> Option<(Type, BufferForm)> {
        if c.types.traits(block).intersects(c.target.profile.widened) {
            return None;
        }
        let mut best = None;
        for &packing in packings {
            let mut fitter = Fitter {
                c,
                positions,
                packing,
                explicit_offsets: false,
                known: FxHashMap::default(),
                members: SmallVec::new(),
            };
            let Some((ty, _)) = fitter.structure(block, 0, true) else { continue };
            let found = (ty, BufferForm::Block { packing, explicit_offsets: fitter.explicit_offsets });
            if ty == block {
                return Some(found);
            }
            best = best.or(Some(found));
        }
        best
    }

    #[inline(always)]
    fn fit(&mut self, ty: Type, matrix: MatrixLayout, least_size: u64) -> Option<(Type, Extent)> {
        if ty.columns() == 1 {
            return (ty.bits() > 0).then(|| (ty, self.packing.vector(ty)));
        }
        self.fit_composite(ty, matrix, least_size)
    }

    fn fit_composite(&mut self, ty: Type, matrix: MatrixLayout, least_size: u64) -> Option<(Type, Extent)> {
        let packing = self.packing;
        match self.c.types.get(ty) {
            TypeDef::Numeric => {
                let (line, count) = matrix.lines(ty);
                let line = packing.vector(line);
                (packing.stride(line) == matrix.stride.into()).then(|| (ty, packing.array(line, count)))
            }
            TypeDef::Array { element, length, stride } => {
                let mut fitted = self.fit(element, matrix, 0)?;
                if self.c.types.is_struct(element) && packing.stride(fitted.1) < stride.into() {
                    fitted = self.fit(element, matrix, stride.into())?;
                }
                let (element, extent) = Some(fitted).filter(|&(_, extent)| packing.stride(extent) == stride.into())?;
                if self.is_resizable(element) {
                    return None;
                }
                let count = self.c.default_length(length).unwrap_or(0);
                Some((self.c.types.intern(TypeDef::Array { element, length, stride }), packing.array(extent, count)))
            }
            TypeDef::Struct(_) => {
                if let Some(&known) = self.known.get(&(ty, least_size)) {
                    return known;
                }
                let fitted = self.structure(ty, least_size, false);
                *self.known.entry((ty, least_size)).or_insert(fitted)
            }
            _ => None,
        }
    }

    fn structure(&mut self, ty: Type, least_size: u64, is_block: bool) -> Option<(Type, Extent)> {
        let declared = self.c.types.members(ty);
        let mut order: SmallVec<[u32; 16]> = (0..declared.len() as u32).collect();
        let mut is_changed = !declared.is_sorted_by_key(|member| member.attributes.offset);
        if is_changed {
            order.order_by(|&index| declared[index as usize].attributes.offset);
        }
        // An empty struct is printed with a member, which would take room.
        order.first()?;
        let first = self.members.len();
        let mut positions: SmallVec<[u32; 16]> = smallvec::smallvec![0; order.len()];
        let (mut end, mut alignment, mut follows_open_end) = (0, 1, false);
        for (rank, index) in order.iter().map(|&index| index as usize).enumerate() {
            let member = self.c.types.members(ty)[index];
            let offset = u64::from(member.attributes.offset?);
            let next = order.get(rank + 1).and_then(|&next| self.c.types.members(ty)[next as usize].attributes.offset);
            let sized = next
                .filter(|_| self.is_resizable(member.ty))
                .map_or(member.ty, |next| self.filling(member.ty, u64::from(next) - offset));
            let (fitted, extent) = self.fit(sized, MatrixLayout::of(&member), 0)?;
            if next.is_some() && self.is_resizable(fitted) {
                return None;
            }
            // In GLSL only a block's own members can be declared row-major or column-major, so one member cannot mix
            // both.
            let is_mixed = self.c.types.has(member.ty, Traits::STRUCT)
                && self.c.types.matrix_order(&member) == Traits::ROW_MAJOR | Traits::COLUMN_MAJOR;
            if offset < end
                || self.packing.place(offset, extent) != offset
                || follows_open_end
                || (is_mixed && !self.c.can(Capabilities::INNER_MATRIX_ORDER))
            {
                return None;
            }
            if self.packing.place(end, extent) != offset {
                let takes_offset = is_block
                    && self.c.can(Capabilities::MEMBER_OFFSETS)
                    && !(self.c.avoids(Workarounds::MESA_RUNTIME_ARRAY_OFFSET)
                        && self.c.types.traits(member.ty).contains(Traits::RUNTIME_ARRAY))
                    && !(self.packing == Packing::Cbuffer && self.is_arrayed(ty));
                self.explicit_offsets |= takes_offset;
                if !takes_offset {
                    alignment = alignment.max(self.pad(end, offset)?);
                    is_changed = true;
                }
            }
            positions[index] = (self.members.len() - first) as u32;
            self.members.push(Member { ty: fitted, ..member });
            is_changed |= fitted != member.ty;
            follows_open_end = self.c.types.has(fitted, Traits::RUNTIME_ARRAY);
            (end, alignment) = (offset + extent.size, alignment.max(extent.alignment));
        }
        if least_size > end {
            alignment = alignment.max(self.pad(end, least_size)?);
            (end, is_changed) = (least_size, true);
        }
        let extent = self.packing.structure(end, alignment);
        if !is_changed {
            self.members.truncate(first);
            return Some((ty, extent));
        }
        let def = self.c.types.struct_def(ty)?.clone();
        let padded = self.c.types.add_struct(def.name, def.qualifiers, def.offset, &self.members[first..]);
        self.members.truncate(first);
        self.positions.insert(padded, positions.into_vec());
        Some((padded, extent))
    }

    /// Whether a specialisation constant changes the room that the target gives to `ty`, and so moves what follows it.
    /// Vulkan GLSL keeps the offsets that the default gives.
    fn is_resizable(&self, ty: Type) -> bool {
        self.c.types.has(ty, Traits::SPECIALIZED) && !self.c.can(Capabilities::FIXED_OFFSETS)
    }

    /// Replaces a resizable array with the longest fixed array that fits in `room` bytes. A struct that holds one stays as
    /// it is.
    fn filling(&mut self, ty: Type, room: u64) -> Type {
        match self.c.types.get(ty) {
            TypeDef::Array { element, length: length @ Length::Specialized(_), stride } => {
                let count = room.checked_div(stride.into()).unwrap_or(0) as u32;
                let length = Length::Fixed(count.max(self.c.default_length(length).unwrap_or(1)));
                self.c.types.intern(TypeDef::Array { element, length, stride })
            }
            _ => ty,
        }
    }

    /// Whether `block` is the element of an array of buffers. HLSL declares such an array through a struct, whose
    /// members cannot be given offsets.
    fn is_arrayed(&self, block: Type) -> bool {
        let types = &self.c.types;
        self.c
            .interface
            .resources
            .iter()
            .map(|resource| self.c.pointee(resource.variable))
            .any(|ty| ty != block && types.innermost(ty) == block)
    }

    /// Fills the bytes from `start` to `end`, and gives the alignment of the filling.
    #[inline(never)]
    fn pad(&mut self, mut start: u64, end: u64) -> Option<u64> {
        if !start.is_multiple_of(4) || !end.is_multiple_of(4) {
            return None;
        }
        let (row, name) = (Type::vector(Scalar::U32, 4), self.c.add_name("padding"));
        let mut alignment = 4;
        while start < end {
            let rows = if start.is_multiple_of(16) { (end - start) / 16 } else { 0 };
            let mut member = Member::new(Type::UINT, name);
            member.attributes.offset = Some(start as u32);
            if rows > 0 {
                member.ty = self.c.types.intern(TypeDef::Array {
                    element: row,
                    length: Length::Fixed(rows as u32),
                    stride: 16,
                });
                alignment = self.packing.vector(row).alignment;
            }
            self.members.push(member);
            start += (16 * rows).max(4);
        }
        Some(alignment)
    }
}
