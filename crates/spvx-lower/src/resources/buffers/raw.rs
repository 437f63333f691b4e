//! Buffers as plain words: each access computes its address from the declared offsets and strides.

use spvx_analysis::layout::{MatrixLayout, Packing, declared_size};
use spvx_ir::{Length, Member, Op, Qualifiers, ResourceKind, Result, Scalar, Type, TypeDef, Value};

use super::{Locator, read_only};
use crate::interface::{BufferForm, Supplied};
use crate::rewrite::{Address, Cursor, Position, float_combination, supplied};
use crate::target::Capabilities;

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
    /// The texels of a texture of `uvec4`.
    Texels,
}

pub(super) fn declare(
    c: &mut Cursor<'_>,
    block: Type,
    kind: ResourceKind,
    packing: Option<Packing>,
) -> Result<(Type, BufferForm, Words)> {
    let words = match (kind, packing) {
        (ResourceKind::StorageBuffer, None) => Words::ByByte,
        (ResourceKind::StorageBuffer | ResourceKind::Addressed, _) => Words::Single,
        _ => return declare_rows(c, block, declared_size(c, block, MatrixLayout::default()), packing),
    };
    Ok(declare_array(
        c,
        block,
        TypeDef::Array { element: Type::UINT, length: Length::Runtime, stride: 4 },
        words,
        packing,
    ))
}

/// Declares `block` as rows of 16 bytes, for a uniform buffer or a plain uniform.
pub(super) fn declare_rows(
    c: &mut Cursor<'_>,
    block: Type,
    bytes: u64,
    packing: Option<Packing>,
) -> Result<(Type, BufferForm, Words)> {
    let rows = u32::try_from(bytes.div_ceil(16).max(1))
        .map_err(|_| c.unsupported("the block is too large for a uniform buffer"))?;
    let (scalar, words) =
        if packing.is_some() { (Scalar::U32, Words::Rows) } else { (super::flat_scalar(c, block), Words::FloatRows) };
    let array = TypeDef::Array { element: Type::vector(scalar, 4), length: Length::Fixed(rows), stride: 16 };
    Ok(declare_array(c, block, array, words, packing))
}

fn declare_array(
    c: &mut Cursor<'_>,
    block: Type,
    array: TypeDef,
    words: Words,
    packing: Option<Packing>,
) -> (Type, BufferForm, Words) {
    let block_name = c.types.struct_def(block).map(|def| def.name).unwrap_or_default();
    let (name, form) = match (words, packing) {
        (Words::FloatRows, _) => (block_name, BufferForm::Loose),
        (_, None) => (block_name, BufferForm::Bytes),
        (_, Some(packing)) => (
            c.add_name(if words == Words::Rows { "rows" } else { "words" }),
            BufferForm::Block { packing, explicit_offsets: false },
        ),
    };
    let mut member = Member::new(c.types.intern(array), name);
    member.attributes.offset = Some(0);
    let qualifiers =
        if matches!(words, Words::ByByte | Words::Single) { Qualifiers::BUFFER_BLOCK } else { Qualifiers::BLOCK };
    (c.module.types.add_struct(block_name, qualifiers, c.origin, &[member]), form, words)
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
            Words::Rows | Words::FloatRows | Words::Texels => 16,
        };
        Self { buffer, words, at: Position::start(ty, unit) }
    }

    /// The place that `OpRawAccessChainNV` names, for an access to a value of type `accessed` that lies there or further
    /// on. The place is aligned to the largest scalar of that value.
    pub fn at_bytes(self, c: &mut Cursor<'_>, chain: Value, accessed: Type) -> Self {
        let [stride, index, mut bytes] = [1, 2, 3].map(|position| c.with_sign(c.arg(chain, position), false));
        if c.bits(stride) != Some(0) {
            let element = c.binary(Op::IMul, index, stride);
            bytes = c.binary(Op::IAdd, element, bytes);
        }
        let is_below = |bits| super::has_only(c, accessed, &|ty| ty.bits() < bits);
        let size: u32 = if is_below(16) {
            1
        } else if is_below(32) {
            2
        } else {
            4
        };
        let index = c.binary(Op::ShiftRightLogical, bytes, i64::from(size.ilog2()));
        Self { at: self.at.stepped(c, c.pointee(chain), index, size), ..self }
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
            _ => &[member, address.in_units_of(c, 16), address.position(c, 4, 16)],
        };
        c.chain(self.buffer, path)
    }

    /// Loads the 16 bytes that hold `address`.
    fn row(&self, c: &mut Cursor<'_>, address: Address) -> Value {
        let path = [c.int(0), address.in_units_of(c, 16)];
        if self.words == Words::Texels {
            return read_only::fetch(c, self.buffer, path[1]);
        }
        let row = c.chain(self.buffer, &path);
        c.load(row)
    }

    fn load_words(&self, c: &mut Cursor<'_>, count: u32) -> Value {
        let first = self.at.address.constant % 16 / 4;
        if self.words == Words::ByByte {
            let pointer = self.pointer(c, self.at.address, Type::UINT.with_lanes(count));
            return c.load(pointer);
        }
        let words: spvx_ir::Path =
            if self.words != Words::Single && self.at.address.alignment >= 16 && first + count <= 4 {
                let row = self.row(c, self.at.address);
                (first..first + count).map(|lane| c.extract(row, lane)).collect()
            } else {
                let word = |index: u32| {
                    let address = self.at.address.plus(4 * index);
                    if self.words == Words::Texels {
                        let args = [self.row(c, address), address.position(c, 4, 16)];
                        return c.emit(Op::VectorExtractDynamic, Type::UINT, &args);
                    }
                    let pointer = self.pointer(c, address, Type::UINT);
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
        if self.at.ty.scalar() == Scalar::F32 && c.ty(bits).is_int() && !c.can(Capabilities::BIT_CASTS) {
            return read_only::floats_from_bits(c, bits);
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

    fn array_length(&self, c: &mut Cursor<'_>, member: u32, result: Type) -> Result<Value> {
        let member = c.types.members(self.at.ty)[member as usize];
        let stride = if let TypeDef::Array { stride, .. } = c.types.get(member.ty) { stride } else { 0 };
        let mut bytes = match self.words {
            Words::ByByte => c.emit(Op::ByteLength, Type::UINT, &[self.buffer]),
            Words::Single => {
                let words = c.emit_with(Op::ArrayLength, Type::UINT, &[self.buffer], &[0]);
                c.binary(Op::IMul, words, 4)
            }
            _ => {
                let given = supplied::about(c, self.buffer, Supplied::BufferSize, "size", Type::INT)?;
                c.with_sign(given, false)
            }
        };
        if let Some(offset @ 1..) = member.attributes.offset {
            bytes = c.binary(Op::ISub, bytes, i64::from(offset));
        }
        let length = c.binary(Op::UDiv, bytes, i64::from(stride));
        Ok(c.convert(length, result.scalar()))
    }
}
