//! Finds every number in a buffer, so that each gets a fitting input and a fitting comparison.

use anyhow::{Context, Result, bail};
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{Decoration, Op, Word};

use super::Reflection;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub offset: usize,
    pub size: usize,
    pub number: Number,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer,
    Float,
    /// A channel of a render target that the shader has no output for.
    Undefined,
    /// A buffer reference, which differs from run to run.
    Address,
}

/// Where a value lies, and what the enclosing member says about matrices.
#[derive(Clone, Copy, Default)]
struct Place {
    offset: usize,
    matrix_stride: usize,
    row_major: bool,
    /// The distance between the components of a vector, unless they are adjacent.
    component_stride: Option<usize>,
}

impl Reflection {
    /// The numbers in a `block` that is bound to `size` bytes, which a runtime array fills.
    pub fn cells(&self, block: Word, size: usize) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        self.add_cells(block, Place::default(), size, &mut cells)?;
        Ok(cells)
    }

    fn add_cells(&self, id: Word, place: Place, limit: usize, cells: &mut Vec<Cell>) -> Result<()> {
        let array_stride = || self.decoration(id, Decoration::ArrayStride).context("an array has no stride");
        let mut repeat = |element, count: usize, stride: usize, first: Place| {
            (0..count).try_for_each(|index| {
                self.add_cells(element, Place { offset: first.offset + index * stride, ..first }, limit, cells)
            })
        };
        match self.definition(id) {
            (opcode @ (Op::TypeInt | Op::TypeFloat | Op::TypePointer), _) => {
                let (number, size) = match opcode {
                    Op::TypePointer => (Number::Address, 8),
                    Op::TypeFloat => (Number::Float, self.scalar_size(id)),
                    _ => (Number::Integer, self.scalar_size(id)),
                };
                let cell = Cell { offset: place.offset, size, number };
                if cell.offset + cell.size > limit {
                    bail!("a block is larger than its {limit} bytes");
                }
                cells.push(cell);
                Ok(())
            }
            (Op::TypeVector, &[IdRef(scalar), LiteralBit32(count)]) => {
                repeat(scalar, count as usize, place.component_stride.unwrap_or(self.scalar_size(id)), place)
            }
            (Op::TypeMatrix, &[IdRef(column), LiteralBit32(count)]) if place.row_major => {
                let first = Place { component_stride: Some(place.matrix_stride), ..place };
                repeat(column, count as usize, self.scalar_size(id), first)
            }
            (Op::TypeMatrix, &[IdRef(column), LiteralBit32(count)]) => {
                repeat(column, count as usize, place.matrix_stride, place)
            }
            (Op::TypeArray, &[IdRef(element), IdRef(length)]) => {
                repeat(element, self.length(length)? as usize, array_stride()? as usize, place)
            }
            (Op::TypeRuntimeArray, &[IdRef(element)]) => {
                let stride = array_stride()? as usize;
                repeat(element, (limit - place.offset) / stride, stride, place)
            }
            (Op::TypeStruct, members) => (0..).zip(members).try_for_each(|(index, member)| {
                let decoration = |decoration| self.member_decoration(id, index, decoration).map(|value| value as usize);
                let place = Place {
                    offset: place.offset + decoration(Decoration::Offset).context("a member has no offset")?,
                    matrix_stride: decoration(Decoration::MatrixStride).unwrap_or(0),
                    row_major: decoration(Decoration::RowMajor).is_some(),
                    component_stride: None,
                };
                self.add_cells(member.unwrap_id_ref(), place, limit, cells)
            }),
            (opcode, _) => bail!("the harness cannot put an Op{opcode:?} in a buffer"),
        }
    }

    /// The bytes in a scalar, or in one scalar of a vector or matrix.
    fn scalar_size(&self, id: Word) -> usize {
        match self.definition(id).1[0] {
            IdRef(part) => self.scalar_size(part),
            ref bits => bits.unwrap_literal_bit32() as usize / 8,
        }
    }
}
