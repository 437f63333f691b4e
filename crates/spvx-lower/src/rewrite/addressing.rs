//! Works out where a part of a buffer lies, from the offsets and strides that the module declares.

use spvx_analysis::layout::MatrixLayout;
use spvx_ir::{Error, Op, OrFault, Result, Scalar, Type, TypeDef, Value};

use super::Cursor;

/// An offset into a buffer, of `dynamic * unit + constant` bytes.
#[derive(Clone, Copy)]
pub struct Address {
    dynamic: Option<Value>,
    unit: u32,
    /// A power of two that divides the dynamic part.
    pub alignment: u32,
    pub constant: u32,
}

impl Address {
    pub fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    pub fn indexed(self, c: &mut Cursor<'_>, index: Value, stride: u32) -> Self {
        if let Some(index) = c.index(index) {
            return self.plus(index.wrapping_mul(stride));
        }
        let alignment = self.alignment.min(1 << stride.trailing_zeros().min(4));
        let unit = self.unit.min(alignment);
        let index = c.convert(index, Scalar::U32);
        let mut sum = scaled(c, index, stride / unit);
        if let Some(dynamic) = self.dynamic {
            let dynamic = scaled(c, dynamic, self.unit / unit);
            sum = c.binary(Op::IAdd, dynamic, sum);
        }
        Self { dynamic: Some(sum), unit, alignment, constant: self.constant }
    }

    /// The address divided by `size`, a power of two, and rounded down.
    pub fn in_units_of(self, c: &mut Cursor<'_>, size: u32) -> Value {
        let Some(dynamic) = self.dynamic else { return c.uint(self.constant / size) };
        let unit = self.unit.min(size);
        let mut sum = scaled(c, dynamic, self.unit / unit);
        if self.constant >= unit {
            sum = c.binary(Op::IAdd, sum, i64::from(self.constant / unit));
        }
        if unit == size { sum } else { c.binary(Op::ShiftRightLogical, sum, i64::from((size / unit).ilog2())) }
    }

    /// The start of the word that holds this address, whose dynamic part has to be whole words.
    pub fn word_start(self) -> Self {
        Self { constant: self.constant & !3, ..self }
    }

    /// The index of the `part`-byte piece that holds this address, within its aligned piece of `whole` bytes.
    pub fn position(self, c: &mut Cursor<'_>, part: u32, whole: u32) -> Value {
        if self.alignment >= whole {
            return c.uint(self.constant % whole / part);
        }
        let parts = self.in_units_of(c, part);
        c.binary(Op::BitwiseAnd, parts, i64::from(whole / part - 1))
    }
}

fn scaled(c: &mut Cursor<'_>, value: Value, factor: u32) -> Value {
    if factor == 1 { value } else { c.binary(Op::IMul, value, i64::from(factor)) }
}

/// A value of type `ty` somewhere in a buffer.
#[derive(Clone, Copy)]
pub struct Position {
    pub ty: Type,
    pub address: Address,
    matrix: MatrixLayout,
    /// The distance between lanes, in a column of a row-major matrix.
    pub lane_stride: Option<u32>,
}

impl Position {
    /// The start of a buffer that will be addressed in pieces of `unit` bytes.
    pub fn start(ty: Type, unit: u32) -> Self {
        let address = Address { dynamic: None, unit, alignment: 16, constant: 0 };
        Self { ty, address, matrix: MatrixLayout::default(), lane_stride: None }
    }

    pub fn part(&self, c: &mut Cursor<'_>, index: Value) -> Result<Self> {
        let mut part = Self { ty: c.part_type(self.ty, index), lane_stride: None, ..*self };
        let component = self.ty.bits() / 8;
        let stride = match c.types.get(self.ty) {
            TypeDef::Struct(_) => {
                let member = c.types.members(self.ty)[c.index(index).or_fault(c) as usize];
                let offset = member
                    .attributes
                    .offset
                    .ok_or_else(|| Error::invalid(c.origin, "a member of a buffer has no offset"))?;
                return Ok(Self { address: self.address.plus(offset), matrix: MatrixLayout::of(&member), ..part });
            }
            TypeDef::Array { stride, .. } => stride,
            _ if self.ty.is_matrix() && self.matrix.row_major => {
                part.lane_stride = Some(self.matrix.stride);
                component
            }
            _ if self.ty.is_matrix() => self.matrix.stride,
            _ => self.lane_stride.unwrap_or(component),
        };
        if stride == 0 {
            return Err(Error::invalid(c.origin, "a buffer holds a boolean, or an array or a matrix with no stride"));
        }
        Ok(Self { address: self.address.indexed(c, index, stride), ..part })
    }

    /// The position of a value of type `ty` that lies `index` steps of `stride` bytes further on.
    pub fn stepped(self, c: &mut Cursor<'_>, ty: Type, index: Value, stride: u32) -> Self {
        Self { ty, address: self.address.indexed(c, index, stride), ..self }
    }
}
