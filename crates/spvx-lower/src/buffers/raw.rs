//! Buffers as plain words: each access computes its address from the declared offsets and strides.

use spvx_analysis::layout::{MatrixLayout, Packing, declared_size};
use spvx_ir::{Error, Length, Member, Op, Qualifiers, ResourceKind, Result, Scalar, Type, TypeDef, Value};

use super::Locator;
use crate::BufferForm;
use crate::builder::Builder;

/// How the words of a buffer are reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Words {
    ByByte,
    /// An array of `uint`.
    Single,
    /// An array of `uvec4`, since a uniform block pads anything smaller.
    Rows,
    /// The same as an array of `vec4`, which is a uniform by itself.
    FloatRows,
}

pub(super) fn declare(
    b: &mut Builder<'_>,
    block: Type,
    kind: ResourceKind,
    packing: Option<Packing>,
) -> Result<(Type, BufferForm, Words)> {
    let (element, length, stride, words) = match (kind, packing) {
        (ResourceKind::StorageBuffer, None) => (Type::UINT, Length::Runtime, 4, Words::ByByte),
        (ResourceKind::StorageBuffer, Some(_)) => (Type::UINT, Length::Runtime, 4, Words::Single),
        (ResourceKind::Addressed, _) => (Type::UINT, Length::Runtime, 4, Words::Single),
        _ => {
            let rows = declared_size(b, block, MatrixLayout::default()).div_ceil(16).max(1);
            let rows = u32::try_from(rows).map_err(|_| b.unsupported("the block is too large for a uniform buffer"))?;
            let (scalar, words) = if packing.is_some() {
                (Scalar::U32, Words::Rows)
            } else {
                (super::flat_scalar(b, block), Words::FloatRows)
            };
            (Type::vector(scalar, 4), Length::Fixed(rows), 16, words)
        }
    };
    let block_name = b.types.struct_def(block).map(|def| def.name).unwrap_or_default();
    let (name, form) = match (words, packing) {
        (Words::FloatRows, _) => (block_name, BufferForm::Loose),
        (_, None) => (block_name, BufferForm::Bytes),
        (_, Some(packing)) => (
            b.add_name(if words == Words::Rows { "rows" } else { "words" }),
            BufferForm::Block { packing, explicit_offsets: false },
        ),
    };
    let mut member = Member::new(b.types.intern(TypeDef::Array { element, length, stride }), name);
    member.attributes.offset = Some(0);
    let qualifiers = if length == Length::Runtime { Qualifiers::BUFFER_BLOCK } else { Qualifiers::BLOCK };
    Ok((b.module.types.add_struct(block_name, qualifiers, b.origin, &[member]), form, words))
}

/// Where the part at `path` lies in a value of type `ty`.
pub(super) fn byte_offset(b: &mut Builder<'_>, ty: Type, path: &[Value]) -> Result<Value> {
    let start = Cursor::new(b.uint(0), ty, Words::ByByte);
    Ok(path.iter().try_fold(start, |cursor, &index| cursor.part(b, index))?.address.in_units_of(b, 1))
}

/// `dynamic * unit + constant` bytes.
#[derive(Clone, Copy)]
struct Address {
    dynamic: Option<Value>,
    unit: u32,
    /// A power of two that divides the dynamic part.
    alignment: u32,
    constant: u32,
}

impl Address {
    fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    fn indexed(self, b: &mut Builder<'_>, index: Value, stride: u32) -> Self {
        if let Some(index) = b.index(index) {
            return self.plus(index.wrapping_mul(stride));
        }
        let alignment = self.alignment.min(1 << stride.trailing_zeros().min(4));
        let unit = self.unit.min(alignment);
        let index = b.convert(index, Scalar::U32);
        let mut sum = scaled(b, index, stride / unit);
        if let Some(dynamic) = self.dynamic {
            let dynamic = scaled(b, dynamic, self.unit / unit);
            sum = b.binary(Op::IAdd, dynamic, sum);
        }
        Self { dynamic: Some(sum), unit, alignment, constant: self.constant }
    }

    /// The address divided by `size`, a power of two, and rounded down.
    fn in_units_of(self, b: &mut Builder<'_>, size: u32) -> Value {
        let Some(dynamic) = self.dynamic else { return b.uint(self.constant / size) };
        let unit = self.unit.min(size);
        let mut sum = scaled(b, dynamic, self.unit / unit);
        if self.constant >= unit {
            sum = b.binary(Op::IAdd, sum, i64::from(self.constant / unit));
        }
        if unit == size { sum } else { b.binary(Op::ShiftRightLogical, sum, i64::from((size / unit).ilog2())) }
    }

    /// Which part of `part` bytes it is, within its piece of `whole` bytes.
    fn position(self, b: &mut Builder<'_>, part: u32, whole: u32) -> Value {
        if self.alignment >= whole {
            return b.uint(self.constant % whole / part);
        }
        let parts = self.in_units_of(b, part);
        b.binary(Op::BitwiseAnd, parts, i64::from(whole / part - 1))
    }
}

fn scaled(b: &mut Builder<'_>, value: Value, factor: u32) -> Value {
    if factor == 1 { value } else { b.binary(Op::IMul, value, i64::from(factor)) }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    buffer: Value,
    words: Words,
    ty: Type,
    address: Address,
    matrix: MatrixLayout,
    /// The distance between lanes, in a column of a row-major matrix.
    lane_stride: Option<u32>,
}

impl Cursor {
    pub fn new(buffer: Value, ty: Type, words: Words) -> Self {
        let unit = match words {
            Words::ByByte => 1,
            Words::Single => 4,
            Words::Rows | Words::FloatRows => 16,
        };
        let address = Address { dynamic: None, unit, alignment: 16, constant: 0 };
        Self { buffer, words, ty, address, matrix: MatrixLayout::default(), lane_stride: None }
    }

    /// The place that `OpRawAccessChainNV` names. Its stride and its offset keep the pointee's components aligned.
    pub fn at_bytes(self, b: &mut Builder<'_>, chain: Value) -> Self {
        let ty = b.pointee(chain);
        let [stride, index, offset] = [1, 2, 3].map(|position| b.with_sign(b.arg(chain, position), false));
        let element = b.binary(Op::IMul, index, stride);
        let bytes = b.binary(Op::IAdd, element, offset);
        let size = (ty.bits() / 8).clamp(1, 4);
        let index = b.binary(Op::ShiftRightLogical, bytes, i64::from(size.ilog2()));
        Self { ty, address: self.address.indexed(b, index, size), ..self }
    }

    fn size(&self) -> u32 {
        self.ty.lanes() * self.ty.bits() / 8
    }

    fn is_whole_words(&self) -> bool {
        self.address.alignment >= 4 && self.address.constant.is_multiple_of(4) && self.size().is_multiple_of(4)
    }

    /// A pointer to the word that holds `address`, or to several where they are reached by byte.
    fn pointer(&self, b: &mut Builder<'_>, address: Address, ty: Type) -> Value {
        let member = b.int(0);
        let path = match self.words {
            Words::ByByte => {
                let offset = if address.alignment >= 4 {
                    Address { constant: address.constant & !3, ..address }.in_units_of(b, 1)
                } else {
                    let offset = address.in_units_of(b, 1);
                    b.binary(Op::BitwiseAnd, offset, !3)
                };
                let pointer = b.pointer_like(self.buffer, ty);
                return b.emit(Op::Words, pointer, &[self.buffer, offset]);
            }
            Words::Single => &[member, address.in_units_of(b, 4)][..],
            Words::Rows | Words::FloatRows => &[member, address.in_units_of(b, 16), address.position(b, 4, 16)],
        };
        b.chain(self.buffer, path)
    }

    fn load_words(&self, b: &mut Builder<'_>, count: u32) -> Value {
        let first = self.address.constant % 16 / 4;
        if self.words == Words::ByByte {
            let pointer = self.pointer(b, self.address, Type::UINT.with_lanes(count));
            return b.load(pointer);
        }
        let words: spvx_ir::Path = if self.words != Words::Single && self.address.alignment >= 16 && first + count <= 4
        {
            let path = [b.int(0), self.address.in_units_of(b, 16)];
            let row = b.chain(self.buffer, &path);
            let row = b.load(row);
            (first..first + count).map(|lane| b.extract(row, lane)).collect()
        } else {
            let word = |index: u32| {
                let pointer = self.pointer(b, self.address.plus(4 * index), Type::UINT);
                b.load(pointer)
            };
            (0..count).map(word).collect()
        };
        b.vector(&words)
    }

    /// How far a scalar that is smaller than a word lies from the word's low bit.
    fn shift(&self, b: &mut Builder<'_>) -> Value {
        let byte = self.address.position(b, 1, 4);
        b.binary(Op::IMul, byte, 8)
    }
}

impl Locator for Cursor {
    fn ty(&self) -> Type {
        self.ty
    }

    fn part(&self, b: &mut Builder<'_>, index: Value) -> Result<Self> {
        let mut part = Self { ty: b.part_type(self.ty, index), lane_stride: None, ..*self };
        let component = self.ty.bits() / 8;
        let stride = match b.types.get(self.ty) {
            TypeDef::Struct(_) => {
                let member = b.types.members(self.ty)[b.index(index).unwrap_or(0) as usize];
                let offset = member
                    .attributes
                    .offset
                    .ok_or_else(|| Error::invalid(b.origin, "a member of a buffer has no offset"))?;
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
            return Err(Error::invalid(b.origin, "a buffer holds a boolean, or an array or a matrix with no stride"));
        }
        Ok(Self { address: self.address.indexed(b, index, stride), ..part })
    }

    fn is_direct(&self, _: &Builder<'_>) -> bool {
        let is_run_of_words =
            self.ty.is_vector() && self.lane_stride.is_none() && self.is_whole_words() && self.size() <= 16;
        self.size() > 0 && (self.ty.is_scalar() || is_run_of_words)
    }

    fn load(&self, b: &mut Builder<'_>) -> Value {
        let mut bits = self.load_words(b, self.size().div_ceil(4));
        if self.size() < 4 {
            let shift = self.shift(b);
            bits = b.with_sign(bits, false);
            bits = b.binary(Op::ShiftRightLogical, bits, shift);
            bits = b.convert(bits, Scalar::int(8 * self.size(), false));
        }
        b.bitcast(bits, self.ty)
    }

    fn store(&self, b: &mut Builder<'_>, value: Value) {
        if self.size() < 4 {
            // Another invocation may be writing the rest of the word.
            let (pointer, shift) = (self.pointer(b, self.address, Type::UINT), self.shift(b));
            let (bits, mask) = (b.with_sign(value, false), b.uint(self.ty.scalar().mask() as u32));
            let (bits, mask) = (b.convert(bits, Scalar::U32), b.binary(Op::ShiftLeftLogical, mask, shift));
            let (bits, others) = (b.binary(Op::ShiftLeftLogical, bits, shift), b.unary(Op::Not, mask));
            b.emit_with(Op::AtomicAnd, Type::UINT, &[pointer, others], &[0]);
            b.emit_with(Op::AtomicOr, Type::UINT, &[pointer, bits], &[0]);
            return;
        }
        let words = b.bitcast(value, Type::UINT.with_lanes(self.size() / 4));
        let pieces = if self.words == Words::ByByte { [words][..].into() } else { b.lanes(words) };
        for (index, piece) in (0..).zip(pieces) {
            let pointer = self.pointer(b, self.address.plus(4 * index), b.ty(piece));
            b.store(pointer, piece);
        }
    }

    fn atomic(&self, b: &mut Builder<'_>, inst: Value) -> Result<Value> {
        let op = b.op(inst);
        let word = match (self.words, self.size()) {
            (Words::ByByte, 4 | 8) => self.ty.with_sign(matches!(op, Op::AtomicSMin | Op::AtomicSMax)),
            (Words::Single, 4) => Type::UINT,
            _ => return Err(b.unsupported("the target has no atomics of this size in a buffer with this layout")),
        };
        let mut args: spvx_ir::Path = b.args(inst).into();
        args[0] = self.pointer(b, self.address, word);
        let semantics = b.literal(inst, 0);
        if let Some(combine) = crate::operations::float_combination(op) {
            let old = b.update_bits_atomically(args[0], semantics, combine, args[1]);
            return Ok(b.bitcast(old, self.ty));
        }
        args[1..].iter_mut().for_each(|arg| *arg = b.bitcast(*arg, word));
        if op == Op::AtomicStore {
            return Ok(b.statement(op, &args, &[semantics]));
        }
        let old = b.emit_with(op, word, &args, &[semantics]);
        Ok(b.bitcast(old, self.ty))
    }

    fn pointer_to(&self, _: &Builder<'_>) -> Option<Value> {
        None
    }

    fn array_length(&self, b: &mut Builder<'_>, member: u32, result: Type) -> Value {
        let member = b.types.members(self.ty)[member as usize];
        let stride = if let TypeDef::Array { stride, .. } = b.types.get(member.ty) { stride } else { 0 };
        let mut bytes = if self.words == Words::ByByte {
            b.emit(Op::ByteLength, Type::UINT, &[self.buffer])
        } else {
            let words = b.emit_with(Op::ArrayLength, Type::UINT, &[self.buffer], &[0]);
            scaled(b, words, 4)
        };
        if let Some(offset @ 1..) = member.attributes.offset {
            bytes = b.binary(Op::ISub, bytes, i64::from(offset));
        }
        let length = b.binary(Op::UDiv, bytes, i64::from(stride));
        b.convert(length, result.scalar())
    }
}
