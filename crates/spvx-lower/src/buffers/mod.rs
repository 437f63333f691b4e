//! Makes every buffer take the same bytes as on Vulkan.
//!
//! A block is declared as it is where one of the target's packings gives its offsets, and with padding where that is
//! enough ([`fit`]). Otherwise it is an array of words, and each access works out its own address ([`raw`]).

pub(crate) mod addresses;
mod aliases;
mod fit;
pub(crate) mod load_order;
mod raw;

use rustc_hash::FxHashMap;
use spirv::{Decoration, StorageClass};
use spvx_analysis::interface::{Access, Interface};
use spvx_analysis::layout::{MatrixLayout, Packing, declared_size};
use spvx_ir::{Effects, Flags, Length, Op, Qualifiers, ResourceKind, Result, Rule, Scalar, Type, TypeDef, Value};

use self::aliases::Aliases;
use self::fit::{Fitter, Positions};
use self::raw::{Cursor, Words};
use crate::builder::{Builder, Step};
use crate::{Abilities, Api, BufferForm, Cross, Resource, UniformBlocks};

const MAX_CBUFFER_BYTES: u64 = 1 << 16;
const MAX_STRUCTURE_BYTES: u32 = 2048;

/// A buffer whose accesses have to be rewritten.
#[derive(Clone, Copy)]
struct Buffer {
    /// The variable that is declared for it.
    variable: Value,
    /// What the module declared.
    logical: Type,
    words: Option<Words>,
}

pub(crate) fn run(b: &mut Builder<'_>, interface: &Interface) -> Result<()> {
    let mut buffers = FxHashMap::default();
    let (mut positions, aliases) = (Positions::default(), Aliases::find(b));
    for index in 0..b.resources.len() {
        outgrow_cbuffer(b, index);
        let (variable, kind) = (b.resources[index].variable, b.resources[index].kind);
        let packings = match kind {
            ResourceKind::UniformBuffer => b.profile.uniform_packings,
            ResourceKind::ShaderRecord if b.is_direct3d() => b.profile.uniform_packings,
            ResourceKind::StorageBuffer | ResourceKind::Addressed | ResourceKind::ShaderRecord => {
                b.profile.storage_packings
            }
            ResourceKind::PushConstants => b.profile.push_packings,
            _ => continue,
        };
        b.origin = b[variable].offset;
        let logical = b.pointee(variable);
        let block = b.types.innermost(logical);
        let is_uniform = matches!(kind, ResourceKind::UniformBuffer | ResourceKind::PushConstants);
        let style = style(b, kind);
        let typed = match style {
            UniformBlocks::Loose if b.types.traits(block).intersects(b.profile.widened) => {
                return Err(b.unsupported("a plain uniform cannot hold 8- or 16-bit values"));
            }
            UniformBlocks::Loose => Some((block, BufferForm::Loose)),
            UniformBlocks::Flat => None,
            UniformBlocks::Blocks
                if is_addressed_by_byte(b, variable) || aliases.representative(variable).is_some() =>
            {
                None
            }
            UniformBlocks::Blocks if kind == ResourceKind::StorageBuffer && b.is_direct3d() => {
                structured(b, &mut positions, variable)
            }
            UniformBlocks::Blocks => Fitter::best(b, &mut positions, block, packings),
        };
        if kind == ResourceKind::ShaderRecord
            && b.is_direct3d()
            && b.types.traits(block).contains(spvx_ir::Traits::RUNTIME_ARRAY)
        {
            return Err(b.unsupported("a shader record is a constant buffer on Direct3D, so it needs a fixed size"));
        }
        let (physical, form, words) = match typed {
            Some((physical, form)) => (physical, form, None),
            None if is_uniform && style == UniformBlocks::Blocks && has_to_be_loose(b, block) => {
                b.note("plain-uniforms", "no block of the target has this layout, so each member is a plain uniform");
                (block, BufferForm::Loose, None)
            }
            None => raw::declare(b, block, kind, packings.first().copied().filter(|_| style == UniformBlocks::Blocks))
                .map(|(physical, form, words)| (physical, form, Some(words)))?,
        };
        if kind == ResourceKind::Addressed && words.is_some() && b.declaration(variable).attributes.stride < 4 {
            return Err(
                b.unsupported("GLSL has no layout for this block, and it is not aligned enough to be read as words")
            );
        }
        if style == UniformBlocks::Flat && logical == block {
            b[variable].name = spvx_ir::Name::NONE;
        }
        (b.resources[index].form, b.resources[index].contents) =
            (Some(form), b.types.with_innermost(logical, physical));
        let usage = interface.usage(b.global_index(variable).unwrap_or(usize::MAX));
        if physical != block || usage.has(Access::AGGREGATE) {
            let physical = b.types.with_innermost(logical, physical);
            b.retype_global(variable, physical);
            buffers.insert(
                variable,
                Buffer { variable: aliases.representative(variable).unwrap_or(variable), logical, words },
            );
        }
    }
    if buffers.is_empty() {
        return Ok(());
    }
    aliases.merge(b);
    let concerns = |b: &Builder<'_>, inst: Value| match b.op(inst) {
        Op::Load | Op::Store | Op::AccessChain => !matches!(
            b.types.storage_class(b.ty(b.arg(inst, 0))),
            Some(StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output)
        ),
        op => op.operands().first() == Some(&Rule::Pointer) || op.has(Effects::OUTPUTS),
    };
    b.rewrite_all_where(&concerns, |b, inst| {
        let op = b.op(inst);
        let buffer_at = |b: &Builder<'_>, position: usize| {
            (op.operands().get(position) == Some(&Rule::Pointer))
                .then(|| buffers.get(&b.root(b.arg(inst, position))).copied())
                .flatten()
        };
        for position in 1..if op.has(Effects::OUTPUTS) { op.operands().len() } else { 0 } {
            if let Some(buffer) = buffer_at(b, position) {
                access(b, inst, position, buffer, &positions)?;
            }
        }
        match buffer_at(b, 0) {
            None => Ok(Step::Keep),
            Some(_) if matches!(op, Op::AccessChain | Op::RawAccessChainNV) => Ok(Step::Remove),
            Some(buffer) => access(b, inst, 0, buffer, &positions),
        }
    })
}

#[inline]
pub(crate) fn style(b: &Builder<'_>, kind: ResourceKind) -> UniformBlocks {
    let chosen = b.profile.uniform_blocks;
    match kind {
        ResourceKind::PushConstants
            if b.options.follows_cross() && b.profile.api == Api::OpenGl && chosen != UniformBlocks::Flat =>
        {
            let is_block = b.options.cross.contains(Cross::PUSH_CONSTANT_BLOCK) && !b.profile.push_packings.is_empty();
            if is_block { UniformBlocks::Blocks } else { UniformBlocks::Loose }
        }
        ResourceKind::UniformBuffer | ResourceKind::PushConstants => chosen,
        _ => UniformBlocks::Blocks,
    }
}

/// What the vectors of a flat block hold. The bits of an integer may be those of a subnormal float, which a driver may
/// flush, so only a block of floats is passed as floats. SPIRV-Cross does so unless all are integers of one sign.
fn flat_scalar(b: &Builder<'_>, block: Type) -> Scalar {
    let has_only = |scalar: &Scalar| has_only(b, block, &|ty| ty.scalar() == *scalar);
    if b.options.follows_cross() {
        [Scalar::I32, Scalar::U32].into_iter().find(has_only).unwrap_or(Scalar::F32)
    } else if has_only(&Scalar::F32) || !b.can(Abilities::BIT_CASTS) {
        Scalar::F32
    } else {
        Scalar::U32
    }
}

/// Whether the module says that this was a structured buffer in HLSL.
fn was_structured(b: &Builder<'_>, variable: Value) -> bool {
    let id = b.result_id(variable);
    let types =
        b.decorations.iter().filter(|found| found.kind == Decoration::UserTypeGOOGLE && Some(found.target) == id);
    // The string follows the opcode, the target and the kind.
    let mut texts = types.filter_map(|found| b.binary.instruction(found.offset - 3).ok()?.text(2));
    texts.any(|text| text.contains("structuredbuffer"))
}

/// On request, a block that is one array of tightly packed elements.
fn structured(b: &mut Builder<'_>, positions: &mut Positions, variable: Value) -> Option<(Type, BufferForm)> {
    // Only a byte-address buffer can exchange floats by their bits on every model.
    if !b.options.structured_buffers || b.ops.contains_any(&[Op::AtomicFAdd, Op::AtomicFMin, Op::AtomicFMax]) {
        return None;
    }
    if b.options.follows_cross() && !was_structured(b, variable) {
        return None;
    }
    let block = b.pointee(variable);
    let &[member] = b.types.members(block) else { return None };
    let TypeDef::Array { element, length: Length::Runtime, stride } = b.types.get(member.ty) else { return None };
    // Only a member can say how its matrices lie, and the compilers pad a struct by its widest number.
    let is_plain =
        (element.columns() == 1 || b.types.is_struct(element)) && has_only(b, element, &|ty| ty.bits() == 32);
    if member.attributes.offset != Some(0) || !is_plain || stride > MAX_STRUCTURE_BYTES {
        return None;
    }
    Fitter::best(b, positions, block, &[Packing::Scalar]).map(|(ty, _)| (ty, BufferForm::Structured { stride }))
}

fn has_only(b: &Builder<'_>, ty: Type, is_wanted: &impl Fn(Type) -> bool) -> bool {
    let ty = b.types.innermost(ty);
    if ty.is_numeric() {
        is_wanted(ty)
    } else {
        b.types.members(ty).iter().all(|member| has_only(b, member.ty, is_wanted))
    }
}

/// Without bit casts, an array of words cannot hold floats.
fn has_to_be_loose(b: &Builder<'_>, block: Type) -> bool {
    b.profile.api == Api::OpenGl && !b.can(Abilities::BIT_CASTS) && !b.types.traits(block).intersects(b.profile.widened)
}

fn is_addressed_by_byte(b: &Builder<'_>, variable: Value) -> bool {
    b.ops.contains(Op::RawAccessChainNV)
        && b.functions
            .iter()
            .flat_map(|&function| &b.module.functions[function].body)
            .any(|&inst| b.op(inst) == Op::RawAccessChainNV && b.root(inst) == variable)
}

/// A uniform block that is too large for a constant buffer becomes a read-only storage buffer.
fn outgrow_cbuffer(b: &mut Builder<'_>, index: usize) {
    let Resource { variable, kind, .. } = b.resources[index];
    let size = || declared_size(b, b.types.innermost(b.pointee(variable)), MatrixLayout::default());
    if b.is_direct3d() && !b.is_direct3d9() && kind == ResourceKind::UniformBuffer && size() > MAX_CBUFFER_BYTES {
        b.origin = b[variable].offset;
        b.note("large-uniform-block", "a constant buffer holds at most 64 KiB, so this block is a `ByteAddressBuffer`");
        b.resources[index].kind = ResourceKind::StorageBuffer;
        b.declaration(variable).attributes.qualifiers |= Qualifiers::NON_WRITABLE;
    }
}

/// `position` is that of the operand which points into the buffer.
fn access(b: &mut Builder<'_>, inst: Value, position: usize, buffer: Buffer, positions: &Positions) -> Result<Step> {
    let inner = b.place(b.arg(inst, position));
    let by_byte = (b.op(inner.root) == Op::RawAccessChainNV).then_some(inner.root);
    let place = by_byte.map_or_else(|| inner.clone(), |chain| b.place(b.arg(chain, 0)));
    let dimensions = usize::from(b.types.is_array(buffer.logical));
    let Some((element, path)) = place.path.split_at_checked(dimensions) else {
        return Err(b.unsupported("an array of buffers cannot be copied as a whole"));
    };
    let (block, ty) = (b.chain(buffer.variable, element), b.types.innermost(buffer.logical));
    match buffer.words {
        Some(words) => {
            let mut cursor =
                path.iter().try_fold(Cursor::new(block, ty, words), |cursor, &index| cursor.part(b, index))?;
            if let Some(chain) = by_byte {
                cursor =
                    inner.path.iter().try_fold(cursor.at_bytes(b, chain), |cursor, &index| cursor.part(b, index))?;
            }
            perform(b, inst, position, cursor)
        }
        None => {
            let cursor =
                path.iter().try_fold(Typed { pointer: block, ty, is_block: true, positions }, |cursor, &index| {
                    cursor.part(b, index)
                })?;
            perform(b, inst, position, cursor)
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
    /// A pointer of the type that the module expects, if there is one.
    fn pointer_to(&self, b: &Builder<'_>) -> Option<Value>;
    fn array_length(&self, b: &mut Builder<'_>, member: u32, result: Type) -> Value;
}

fn perform(b: &mut Builder<'_>, inst: Value, position: usize, place: impl Locator) -> Result<Step> {
    b.inherited = b[inst].flags & Flags::VOLATILE;
    let result = match b.op(inst) {
        Op::Load => load(b, place).map(Step::Replace),
        Op::Store => store(b, place, b.arg(inst, 1)).map(|()| Step::Remove),
        Op::ArrayLength => Ok(Step::Replace(place.array_length(b, b.literal(inst, 0), b.ty(inst)))),
        op if op.is_atomic() => place.atomic(b, inst).map(Step::Replace),
        _ if let Some(pointer) = place.pointer_to(b) => {
            b.args_mut(inst)[position] = pointer;
            Ok(Step::Keep)
        }
        _ => Err(b.unsupported("the instruction cannot take a pointer into a buffer of this layout")),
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

    fn pointer_to(&self, b: &Builder<'_>) -> Option<Value> {
        self.is_direct(b).then_some(self.pointer)
    }

    fn array_length(&self, b: &mut Builder<'_>, member: u32, result: Type) -> Value {
        let member = self.position(b, Some(member)).unwrap_or(member);
        b.emit_with(Op::ArrayLength, result, &[self.pointer], &[member])
    }
}
