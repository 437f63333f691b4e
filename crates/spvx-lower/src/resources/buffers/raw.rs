//! Buffers as plain words: each access computes its address from the declared offsets and strides.

use spvx_analysis::layout::{MatrixLayout, Packing, declared_size};
use spvx_ir::{Length, Member, Op, Qualifiers, ResourceKind, Result, Scalar, Type, TypeDef, Value};

use super::Locator;
use crate::interface::BufferForm;
use crate::rewrite::{Address, Cursor, Position, float_combination};

/// How the words of a buffer are reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Words {
    ByByte,
    /// An array of `uint`.
    Single,
    /// An array of `uvec4`, since a uniform block pads anything smaller.
    Rows,
    /// Like `Rows`, but the array is a plain uniform outside any block. `flat_scalar` chooses the type of its lanes.
    FloatRows,
}

pub(super) fn declare(
    c: &mut Cursor<'_>,
    block: Type,
    kind: ResourceKind,
    packing: Option<Packing>,
) -> Result<(Type, BufferForm, Words)> {
    let (element, length, stride, words) = match (kind, packing) {
        (ResourceKind::StorageBuffer, None) => (Type::UINT, Length::Runtime, 4, Words::ByByte),
        (ResourceKind::StorageBuffer, Some(_)) => (Type::UINT, Length::Runtime, 4, Words::Single),
        (ResourceKind::Addressed, _) => (Type::UINT, Length::Runtime, 4, Words::Single),
        _ => {
            let rows = declared_size(c, block, MatrixLayout::default()).div_ceil(16).max(1);
            let rows = u32::try_from(rows).map_err(|_| c.unsupported("the block is too large for a uniform buffer"))?;
            let (scalar, words) = if packing.is_some() {
                (Scalar::U32, Words::Rows)
            } else {
                (super::flat_scalar(c, block), Words::FloatRows)
            };
            (Type::vector(scalar, 4), Length::Fixed(rows), 16, words)
        }
    };
    let block_name = c.types.struct_def(block).map(|def| def.name).unwrap_or_default();
    let (name, form) = match (words, packing) {
        (Words::FloatRows, _) => (block_name, BufferForm::Loose),
        (_, None) => (block_name, BufferForm::Bytes),
        (_, Some(packing)) => (
            c.add_name(if words == Words::Rows { "rows" } else { "words" }),
            BufferForm::Block { packing, explicit_offsets: false },
        ),
    };
    let mut member = Member::new(c.types.intern(TypeDef::Array { element, length, stride }), name);
    member.attributes.offset = Some(0);
    let qualifiers = if length == Length::Runtime { Qualifiers::BUFFER_BLOCK } else { Qualifiers::BLOCK };
    Ok((c.module.types.add_struct(block_name, qualifiers, c.origin, &[member]), form, words))
}

#[derive(Clone, Copy)]
pub(super) struct WordPlace {
    buffer: Value,
    words: Words,
    at: Position,
}

impl WordPlace {
    pub fn new(buffer: Value, ty: Type, words: Words) -> Self {
        let unit = match words {
            Words::ByByte => 1,
            Words::Single => 4,
            Words::Rows | Words::FloatRows => 16,
        };
        Self { buffer, words, at: Position::start(ty, unit) }
    }

    /// The place that `OpRawAccessChainNV` names. Its stride and its offset keep the pointee's components aligned.
    pub fn at_bytes(self, c: &mut Cursor<'_>, chain: Value) -> Self {
        let ty = c.pointee(chain);
        let [stride, index, offset] = [1, 2, 3].map(|position| c.with_sign(c.arg(chain, position), false));
        let element = c.binary(Op::IMul, index, stride);
        let bytes = c.binary(Op::IAdd, element, offset);
        let size = (ty.bits() / 8).clamp(1, 4);
        let index = c.binary(Op::ShiftRightLogical, bytes, i64::from(size.ilog2()));
        Self { at: self.at.stepped(c, ty, index, size), ..self }
    }

    fn size(&self) -> u32 {
        self.at.ty.lanes() * self.at.ty.bits() / 8
    }

    fn is_whole_words(&self) -> bool {
        self.at.address.alignment >= 4 && self.at.address.constant.is_multiple_of(4) && self.size().is_multiple_of(4)
    }

    /// A pointer to the word that holds `address`, or to several where they are reached by byte.
    fn pointer(&self, c: &mut Cursor<'_>, address: Address, ty: Type) -> Value {
        let member = c.int(0);
        let path = match self.words {
            Words::ByByte => {
                let offset = if address.alignment >= 4 {
                    address.word_start().in_units_of(c, 1)
                } else {
                    let offset = address.in_units_of(c, 1);
                    c.binary(Op::BitwiseAnd, offset, !3)
                };
                let pointer = c.pointer_like(self.buffer, ty);
                return c.emit(Op::Words, pointer, &[self.buffer, offset]);
            }
            Words::Single => &[member, address.in_units_of(c, 4)][..],
            Words::Rows | Words::FloatRows => &[member, address.in_units_of(c, 16), address.position(c, 4, 16)],
        };
        c.chain(self.buffer, path)
    }

    fn load_words(&self, c: &mut Cursor<'_>, count: u32) -> Value {
        let first = self.at.address.constant % 16 / 4;
        if self.words == Words::ByByte {
            let pointer = self.pointer(c, self.at.address, Type::UINT.with_lanes(count));
            return c.load(pointer);
        }
        let words: spvx_ir::Path =
            if self.words != Words::Single && self.at.address.alignment >= 16 && first + count <= 4 {
                let path = [c.int(0), self.at.address.in_units_of(c, 16)];
                let row = c.chain(self.buffer, &path);
                let row = c.load(row);
                (first..first + count).map(|lane| c.extract(row, lane)).collect()
            } else {
                let word = |index: u32| {
                    let pointer = self.pointer(c, self.at.address.plus(4 * index), Type::UINT);
                    c.load(pointer)
                };
                (0..count).map(word).collect()
            };
        c.vector(&words)
    }

    /// How far a scalar that is smaller than a word lies from the word's low bit.
    fn shift(&self, c: &mut Cursor<'_>) -> Value {
        let byte = self.at.address.position(c, 1, 4);
        c.binary(Op::IMul, byte, 8)
    }
}

impl Locator for WordPlace {
    fn ty(&self) -> Type {
        self.at.ty
    }

    fn part(&self, c: &mut Cursor<'_>, index: Value) -> Result<Self> {
        Ok(Self { at: self.at.part(c, index)?, ..*self })
    }

    fn is_direct(&self, _: &Cursor<'_>) -> bool {
        let is_run_of_words =
            self.at.ty.is_vector() && self.at.lane_stride.is_none() && self.is_whole_words() && self.size() <= 16;
        self.size() > 0 && (self.at.ty.is_scalar() || is_run_of_words)
    }

    fn load(&self, c: &mut Cursor<'_>) -> Value {
        let mut bits = self.load_words(c, self.size().div_ceil(4));
        if self.size() < 4 {
            let shift = self.shift(c);
            bits = c.with_sign(bits, false);
            bits = c.binary(Op::ShiftRightLogical, bits, shift);
            bits = c.convert(bits, Scalar::int(8 * self.size(), false));
        }
        c.bitcast(bits, self.at.ty)
    }

    fn store(&self, c: &mut Cursor<'_>, value: Value) {
        if self.size() < 4 {
            // Another invocation may be writing the rest of the word.
            let (pointer, shift) = (self.pointer(c, self.at.address, Type::UINT), self.shift(c));
            let (bits, mask) = (c.with_sign(value, false), c.uint(self.at.ty.scalar().mask() as u32));
            let (bits, mask) = (c.convert(bits, Scalar::U32), c.binary(Op::ShiftLeftLogical, mask, shift));
            let (bits, others) = (c.binary(Op::ShiftLeftLogical, bits, shift), c.unary(Op::Not, mask));
            c.emit_with(Op::AtomicAnd, Type::UINT, &[pointer, others], &[0]);
            c.emit_with(Op::AtomicOr, Type::UINT, &[pointer, bits], &[0]);
            return;
        }
        let words = c.bitcast(value, Type::UINT.with_lanes(self.size() / 4));
        let pieces = if self.words == Words::ByByte { [words][..].into() } else { c.lanes(words) };
        for (index, piece) in (0..).zip(pieces) {
            let pointer = self.pointer(c, self.at.address.plus(4 * index), c.ty(piece));
            c.store(pointer, piece);
        }
    }

    fn atomic(&self, c: &mut Cursor<'_>, inst: Value) -> Result<Value> {
        let op = c.op(inst);
        let word = match (self.words, self.size()) {
            (Words::ByByte, 4 | 8) => self.at.ty.with_sign(matches!(op, Op::AtomicSMin | Op::AtomicSMax)),
            (Words::Single, 4) => Type::UINT,
            _ => return Err(c.unsupported("the target has no atomics of this size in a buffer with this layout")),
        };
        let mut args: spvx_ir::Path = c.args(inst).into();
        args[0] = self.pointer(c, self.at.address, word);
        let semantics = c.literal(inst, 0);
        if let Some(combine) = float_combination(op) {
            let old = c.update_bits_atomically(args[0], semantics, combine, args[1]);
            return Ok(c.bitcast(old, self.at.ty));
        }
        args[1..].iter_mut().for_each(|arg| *arg = c.bitcast(*arg, word));
        if op == Op::AtomicStore {
            return Ok(c.statement(op, &args, &[semantics]));
        }
        let old = c.emit_with(op, word, &args, &[semantics]);
        Ok(c.bitcast(old, self.at.ty))
    }

    fn pointer_to(&self, _: &Cursor<'_>) -> Option<Value> {
        None
    }

    fn array_length(&self, c: &mut Cursor<'_>, member: u32, result: Type) -> Value {
        let member = c.types.members(self.at.ty)[member as usize];
        let stride = if let TypeDef::Array { stride, .. } = c.types.get(member.ty) { stride } else { 0 };
        let mut bytes = if self.words == Words::ByByte {
            c.emit(Op::ByteLength, Type::UINT, &[self.buffer])
        } else {
            let words = c.emit_with(Op::ArrayLength, Type::UINT, &[self.buffer], &[0]);
            c.binary(Op::IMul, words, 4)
        };
        if let Some(offset @ 1..) = member.attributes.offset {
            bytes = c.binary(Op::ISub, bytes, i64::from(offset));
        }
        let length = c.binary(Op::UDiv, bytes, i64::from(stride));
        c.convert(length, result.scalar())
    }
}
