//! Makes every buffer take the same bytes as on Vulkan.
//!
//! A block is declared as it is where one of the target's packings gives its offsets, and with padding where that is
//! enough ([`fit`]). Otherwise it is an array of words, and each access works out its own address ([`raw`]).

mod fit;
mod raw;

use rustc_hash::FxHashMap;
use spvx_analysis::interface::{Access, Interface};
use spvx_analysis::layout::{MatrixLayout, declared_size};
use spvx_ir::{Flags, Op, Qualifiers, ResourceKind, Result, Rule, Type, Value};

use self::fit::{Fitter, Positions};
use self::raw::{Cursor, Words};
use crate::builder::{Builder, Step};
use crate::{Api, Resource};

const MAX_CBUFFER_BYTES: u64 = 1 << 16;

/// A buffer whose accesses have to be rewritten.
#[derive(Clone, Copy)]
struct Buffer {
    /// What the module declared.
    logical: Type,
    words: Option<Words>,
}

pub(crate) fn run(b: &mut Builder<'_>, interface: &Interface) -> Result<()> {
    let mut buffers = FxHashMap::default();
    let mut positions = Positions::default();
    for index in 0..b.resources.len() {
        outgrow_cbuffer(b, index);
        let (variable, kind) = (b.resources[index].variable, b.resources[index].kind);
        let packings = match kind {
            ResourceKind::UniformBuffer => b.profile.uniform_packings,
            ResourceKind::StorageBuffer => b.profile.storage_packings,
            ResourceKind::PushConstants => b.profile.push_packings,
            _ => continue,
        };
        b.origin = b[variable].offset;
        let logical = b.pointee(variable);
        let block = b.types.innermost(logical);
        let (physical, form, words) = match Fitter::best(b, &mut positions, block, packings) {
            Some((physical, form)) => (physical, form, None),
            None => raw::declare(b, block, kind, packings.first().copied())
                .map(|(physical, form, words)| (physical, form, Some(words)))?,
        };
        b.resources[index].form = Some(form);
        let usage = interface.usage(b.global_index(variable).unwrap_or(usize::MAX));
        if physical != block || usage.has(Access::AGGREGATE) {
            let physical = b.types.with_innermost(logical, physical);
            b.retype_global(variable, physical);
            buffers.insert(variable, Buffer { logical, words });
        }
    }
    if buffers.is_empty() {
        return Ok(());
    }
    b.rewrite_all(|b, inst| {
        let op = b.op(inst);
        let buffer =
            (op.operands().first() == Some(&Rule::Pointer)).then(|| buffers.get(&b.root(b.arg(inst, 0)))).flatten();
        match buffer {
            None => Ok(Step::Keep),
            Some(_) if op == Op::AccessChain => Ok(Step::Remove),
            Some(&buffer) => access(b, inst, buffer, &positions),
        }
    })
}

/// A uniform block that is too large for a constant buffer becomes a read-only storage buffer.
fn outgrow_cbuffer(b: &mut Builder<'_>, index: usize) {
    let Resource { variable, kind, .. } = b.resources[index];
    let size = || declared_size(b, b.types.innermost(b.pointee(variable)), MatrixLayout::default());
    if b.profile.api == Api::Direct3D && kind == ResourceKind::UniformBuffer && size() > MAX_CBUFFER_BYTES {
        b.origin = b[variable].offset;
        b.warn("large-uniform-block", "a constant buffer holds at most 64 KiB, so this block is a `ByteAddressBuffer`");
        b.resources[index].kind = ResourceKind::StorageBuffer;
        b.declaration(variable).attributes.qualifiers |= Qualifiers::NON_WRITABLE;
    }
}

fn access(b: &mut Builder<'_>, inst: Value, buffer: Buffer, positions: &Positions) -> Result<Step> {
    let place = b.place(b.arg(inst, 0));
    let dimensions = usize::from(b.types.is_array(buffer.logical));
    let Some((element, path)) = place.path.split_at_checked(dimensions) else {
        return Err(b.unsupported("an array of buffers cannot be copied as a whole"));
    };
    let (block, ty) = (b.chain(place.root, element), b.types.innermost(buffer.logical));
    match buffer.words {
        Some(words) => {
            let cursor = path.iter().try_fold(Cursor::new(block, ty, words), |cursor, &index| cursor.part(b, index))?;
            perform(b, inst, cursor)
        }
        None => {
            let cursor =
                path.iter().try_fold(Typed { pointer: block, ty, is_block: true, positions }, |cursor, &index| {
                    cursor.part(b, index)
                })?;
            perform(b, inst, cursor)
        }
    }
}

/// A place in a buffer, known by its type in the module.
trait Locator: Copy {
    fn ty(&self) -> Type;
    fn part(&self, b: &mut Builder<'_>, index: Value) -> Result<Self>;
    /// Whether `load` and `store` can take it in one piece.
    fn is_direct(&self, b: &Builder<'_>) -> bool;
    fn load(&self, b: &mut Builder<'_>) -> Value;
    fn store(&self, b: &mut Builder<'_>, value: Value);
    fn atomic(&self, b: &mut Builder<'_>, inst: Value) -> Result<Value>;
    fn array_length(&self, b: &mut Builder<'_>, member: u32, result: Type) -> Value;
}

fn perform(b: &mut Builder<'_>, inst: Value, place: impl Locator) -> Result<Step> {
    b.inherited = b[inst].flags & Flags::VOLATILE;
    let result = match b.op(inst) {
        Op::Load => load(b, place).map(Step::Replace),
        Op::Store => store(b, place, b.arg(inst, 1)).map(|()| Step::Remove),
        Op::ArrayLength => Ok(Step::Replace(place.array_length(b, b.literals(inst)[0], b.ty(inst)))),
        op if op.is_atomic() => place.atomic(b, inst).map(Step::Replace),
        _ => Err(b.unsupported("the instruction cannot take a pointer into a buffer")),
    };
    b.inherited = Flags::empty();
    result
}

fn load(b: &mut Builder<'_>, place: impl Locator) -> Result<Value> {
    if place.is_direct(b) {
        return Ok(place.load(b));
    }
    b.assemble(place.ty(), &mut |b, index| place.part(b, index).and_then(|part| load(b, part)))
}

fn store(b: &mut Builder<'_>, place: impl Locator, value: Value) -> Result<()> {
    if place.is_direct(b) {
        place.store(b, value);
        return Ok(());
    }
    b.disassemble(value, &mut |b, index, value| place.part(b, index).and_then(|part| store(b, part, value)))
}

/// A place in a block that is declared with types.
#[derive(Clone, Copy)]
struct Typed<'a> {
    pointer: Value,
    ty: Type,
    /// A block is no value in either language.
    is_block: bool,
    positions: &'a Positions,
}

impl Typed<'_> {
    fn position(&self, b: &Builder<'_>, member: Option<u32>) -> Option<u32> {
        Some(self.positions.get(&b.pointee(self.pointer))?[member? as usize])
    }
}

impl Locator for Typed<'_> {
    fn ty(&self) -> Type {
        self.ty
    }

    fn part(&self, b: &mut Builder<'_>, index: Value) -> Result<Self> {
        let physical = self.position(b, b.index(index)).map_or(index, |position| b.int(position));
        Ok(Self {
            pointer: b.chain(self.pointer, &[physical]),
            ty: b.part_type(self.ty, index),
            is_block: false,
            ..*self
        })
    }

    fn is_direct(&self, b: &Builder<'_>) -> bool {
        !self.is_block && b.pointee(self.pointer) == self.ty
    }

    fn load(&self, b: &mut Builder<'_>) -> Value {
        b.load(self.pointer)
    }

    fn store(&self, b: &mut Builder<'_>, value: Value) {
        b.store(self.pointer, value);
    }

    fn atomic(&self, b: &mut Builder<'_>, inst: Value) -> Result<Value> {
        let copy = b.reissue(inst, b.ty(inst));
        b.args_mut(copy)[0] = self.pointer;
        Ok(copy)
    }

    fn array_length(&self, b: &mut Builder<'_>, member: u32, result: Type) -> Value {
        let member = self.position(b, Some(member)).unwrap_or(member);
        b.emit_with(Op::ArrayLength, result, &[self.pointer], &[member])
    }
}
