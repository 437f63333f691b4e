//! Makes every buffer take the same bytes as on Vulkan.
//!
//! A block is declared as it is where one of the target's packings gives its offsets, and with padding where that is
//! enough ([`fit`]). Otherwise it is an array of words, and each access works out its own address ([`raw`]).
//!
//! ```text
//! before:  buffer Data { uint a; uint b; };   b = a;
//! after:   RWByteAddressBuffer Data;          Data.Store(4, Data.Load(0));
//! ```

mod aliases;
mod fit;
mod raw;
mod read_only;
mod workgroup;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, StorageClass};
use spvx_analysis::interface::{Access, Interface};
use spvx_analysis::layout::Packing;
use spvx_ir::{
    Effects, Flags, Length, Op, OrFault, Qualifiers, ResourceKind, Result, Rule, Scalar, Type, TypeDef, Value,
};

use self::aliases::Aliases;
use self::fit::{Fitter, Positions};
use self::raw::{WordPlace, Words};
pub(super) use self::read_only::{storage_texture, suits_texture};
use crate::interface::BufferForm;
use crate::rewrite::{Cursor, Step};
use crate::target::{Capabilities, Policies, UniformBlocks};

const MAX_STRUCTURE_BYTES: u32 = 2048;

/// A buffer whose accesses have to be rewritten.
#[derive(Clone, Copy)]
struct Buffer {
    /// The variable that the source declares. Aliases of one descriptor share it.
    variable: Value,
    /// The type that the module declared.
    logical: Type,
    words: Option<Words>,
}

pub(super) fn run(c: &mut Cursor<'_>, interface: &Interface) -> Result<()> {
    refuse_writes_to_uniforms(c, interface)?;
    let mut buffers = FxHashMap::default();
    let (mut positions, aliases, declared) = (Positions::default(), Aliases::find(c), declared_as_structured(c));
    let texture = storage_texture(c, interface);
    for index in 0..c.interface.resources.len() {
        outgrow_cbuffer(c, index);
        let (variable, kind) = (c.interface.resources[index].variable, c.interface.resources[index].kind);
        if let Some(buffer) = read_only::replace(c, interface, texture, index)? {
            buffers.insert(variable, buffer);
            continue;
        }
        let packings = match kind {
            ResourceKind::UniformBuffer => c.target.profile.uniform_packings,
            ResourceKind::ShaderRecord if c.follows(Policies::UNIFORM_SHADER_RECORDS) => {
                c.target.profile.uniform_packings
            }
            ResourceKind::StorageBuffer
            | ResourceKind::Addressed
            | ResourceKind::ShaderRecord
            | ResourceKind::TaskBlock => c.target.profile.storage_packings,
            ResourceKind::PushConstants => c.target.profile.push_packings,
            _ => continue,
        };
        c.origin = c[variable].offset;
        let logical = c.pointee(variable);
        let block = c.types.innermost(logical);
        let is_uniform = matches!(kind, ResourceKind::UniformBuffer | ResourceKind::PushConstants);
        let style = c.target.buffer_style(kind, c.result_id(variable));
        let typed = match style {
            UniformBlocks::Loose if c.types.traits(block).intersects(c.target.profile.widened) => {
                return Err(c.unsupported("a plain uniform cannot hold numbers of this width"));
            }
            UniformBlocks::Loose => Some((block, BufferForm::Loose)),
            UniformBlocks::Flat => None,
            UniformBlocks::Blocks
                if is_addressed_by_byte(c, variable) || aliases.representative(variable).is_some() =>
            {
                None
            }
            UniformBlocks::Blocks if kind == ResourceKind::StorageBuffer && c.follows(Policies::BYTE_BUFFERS) => {
                let is_among = |ids: &FxHashSet<u32>| c.result_id(variable).is_some_and(|id| ids.contains(&id));
                declared.as_ref().is_none_or(is_among).then(|| structured(c, &mut positions, variable)).flatten()
            }
            UniformBlocks::Blocks => Fitter::best(c, &mut positions, block, packings),
        };
        if kind == ResourceKind::ShaderRecord
            && c.follows(Policies::UNIFORM_SHADER_RECORDS)
            && c.types.traits(block).contains(spvx_ir::Traits::RUNTIME_ARRAY)
        {
            return Err(c.unsupported("a shader record is a constant buffer on Direct3D, so it needs a fixed size"));
        }
        let (physical, form, words) = match typed {
            Some((physical, form)) => (physical, form, None),
            None if is_uniform && style == UniformBlocks::Blocks && has_to_be_loose(c, block) => {
                c.note("plain-uniforms", "no block of the target has this layout, so each member is a plain uniform");
                (block, BufferForm::Loose, None)
            }
            None => raw::declare(c, block, kind, packings.first().copied().filter(|_| style == UniformBlocks::Blocks))
                .map(|(physical, form, words)| (physical, form, Some(words)))?,
        };
        if kind == ResourceKind::Addressed && words.is_some() && c.declaration(variable).attributes.stride < 4 {
            return Err(
                c.unsupported("GLSL has no layout for this block, and it is not aligned enough to be read as words")
            );
        }
        if style == UniformBlocks::Flat && logical == block {
            c[variable].name = spvx_ir::Name::NONE;
        }
        (c.interface.resources[index].form, c.interface.resources[index].contents) =
            (Some(form), c.types.with_innermost(logical, physical));
        let usage = interface.usage(c.global_index(variable).or_fault(c));
        if physical != block || usage.has(Access::AGGREGATE) {
            let physical = c.types.with_innermost(logical, physical);
            c.retype_global(variable, physical);
            buffers.insert(
                variable,
                Buffer { variable: aliases.representative(variable).unwrap_or(variable), logical, words },
            );
        }
    }
    workgroup::merge_blocks(c, &mut buffers)?;
    if buffers.is_empty() {
        return Ok(());
    }
    aliases.merge(c);
    let concerns = |c: &Cursor<'_>, inst: Value| match c.op(inst) {
        Op::Load | Op::Store | Op::AccessChain => !matches!(
            c.types.storage_class(c.ty(c.arg(inst, 0))),
            Some(StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output)
        ),
        op => op.operands().first() == Some(&Rule::Pointer) || op.has(Effects::OUTPUTS),
    };
    c.rewrite_all_where(&concerns, |c, inst| {
        let op = c.op(inst);
        let buffer_at = |c: &Cursor<'_>, position: usize| {
            (position < c.args(inst).len() && op.takes_pointer_at(position))
                .then(|| buffers.get(&c.root(c.arg(inst, position))).copied())
                .flatten()
        };
        for position in 1..if op.has(Effects::OUTPUTS) { c.args(inst).len() } else { 0 } {
            if let Some(buffer) = buffer_at(c, position) {
                access(c, inst, position, buffer, &positions)?;
            }
        }
        match buffer_at(c, 0) {
            None => Ok(Step::Keep),
            Some(_) if matches!(op, Op::AccessChain | Op::RawAccessChainNV) => Ok(Step::Remove),
            Some(buffer) => access(c, inst, 0, buffer, &positions),
        }
    })
}

/// SPIR-V forbids these writes, and the rest of this pass relies on that.
fn refuse_writes_to_uniforms(c: &Cursor<'_>, interface: &Interface) -> Result<()> {
    let resources = c.interface.resources.iter();
    let uniforms =
        resources.filter(|own| matches!(own.kind, ResourceKind::UniformBuffer | ResourceKind::PushConstants));
    let suspects: FxHashSet<Value> =
        uniforms.map(|own| own.variable).filter(|&variable| read_only::is_written(c, interface, variable)).collect();
    if suspects.is_empty() {
        return Ok(());
    }
    // The usage also counts a pointer as written if it is only passed to an instruction that may write.
    let writes = |&inst: &Value| {
        (c.op(inst) == Op::Store || (c.op(inst).is_atomic() && c.op(inst).has(Effects::WRITE)))
            && suspects.contains(&c.root(c.arg(inst, 0)))
    };
    let message = "it writes to a uniform buffer or to push constants, which are read-only";
    c.instructions().find(writes).map_or(Ok(()), |write| Err(spvx_ir::Error::invalid(c[write].offset, message)))
}

/// The scalar type of the vectors that a flat block is made of. The bits of an integer may be those of a subnormal
/// float, which a driver may flush. So floats are used only for a block of floats, unless a policy or a lack of bit
/// casts forces them.
fn flat_scalar(c: &Cursor<'_>, block: Type) -> Scalar {
    let has_only = |scalar: &Scalar| has_only(c, block, &|ty| ty.scalar() == *scalar);
    if c.follows(Policies::TYPED_FLAT_BLOCKS) {
        [Scalar::I32, Scalar::U32].into_iter().find(has_only).unwrap_or(Scalar::F32)
    } else if has_only(&Scalar::F32) || !c.can(Capabilities::BIT_CASTS) {
        Scalar::F32
    } else {
        Scalar::U32
    }
}

/// The ids of the variables that the module says were structured buffers in HLSL, if only those are to stay so.
fn declared_as_structured(c: &Cursor<'_>) -> Option<FxHashSet<u32>> {
    (c.target.options.structured_buffers && c.follows(Policies::DECLARED_VIEWS)).then(|| {
        let types = c.decorations.iter().filter(|found| found.kind == Decoration::UserTypeGOOGLE);
        // The string follows the opcode, the target and the kind.
        let texts =
            types.filter_map(|found| Some((found.target, c.binary.instruction(found.offset - 3).ok()?.text(2)?)));
        texts.filter(|(_, text)| text.contains("structuredbuffer")).map(|(id, _)| id).collect()
    })
}

/// The declaration of `variable` as a structured buffer, if an option asks for that and the block is one array of
/// tightly packed elements.
fn structured(c: &mut Cursor<'_>, positions: &mut Positions, variable: Value) -> Option<(Type, BufferForm)> {
    // Only a byte-address buffer can exchange floats by their bits on every model.
    if !c.target.options.structured_buffers || c.ops.contains_any(&[Op::AtomicFAdd, Op::AtomicFMin, Op::AtomicFMax]) {
        return None;
    }
    let block = c.pointee(variable);
    let &[member] = c.types.members(block) else { return None };
    let TypeDef::Array { element, length: Length::Runtime, stride } = c.types.get(member.ty) else { return None };
    // An element cannot be a bare matrix, since only a member can be declared row-major. It has only 32-bit numbers,
    // since the compilers pad a struct by its widest number.
    let is_plain =
        (element.columns() == 1 || c.types.is_struct(element)) && has_only(c, element, &|ty| ty.bits() == 32);
    if member.attributes.offset != Some(0) || !is_plain || stride > MAX_STRUCTURE_BYTES {
        return None;
    }
    Fitter::best(c, positions, block, &[Packing::Scalar]).map(|(ty, _)| (ty, BufferForm::Structured { stride }))
}

fn has_only(c: &Cursor<'_>, ty: Type, is_wanted: &impl Fn(Type) -> bool) -> bool {
    let ty = c.types.innermost(ty);
    if ty.is_numeric() {
        is_wanted(ty)
    } else {
        c.types.members(ty).iter().all(|member| has_only(c, member.ty, is_wanted))
    }
}

/// Whether a block that fits no packing has to become plain uniforms. Without bit casts, an array of words cannot hold
/// its floats.
fn has_to_be_loose(c: &Cursor<'_>, block: Type) -> bool {
    c.can(Capabilities::PLAIN_UNIFORMS)
        && !c.can(Capabilities::BIT_CASTS)
        && !c.types.traits(block).intersects(c.target.profile.widened)
}

fn is_addressed_by_byte(c: &Cursor<'_>, variable: Value) -> bool {
    c.ops.contains(Op::RawAccessChainNV)
        && c.functions
            .iter()
            .flat_map(|&function| &c.module.functions[function].body)
            .any(|&inst| c.op(inst) == Op::RawAccessChainNV && c.root(inst) == variable)
}

/// A uniform block that is too large for a constant buffer becomes a read-only storage buffer.
fn outgrow_cbuffer(c: &mut Cursor<'_>, index: usize) {
    let variable = c.interface.resources[index].variable;
    if c.outgrows_uniform_buffer(&c.interface.resources[index]) {
        c.origin = c[variable].offset;
        c.note("large-uniform-block", "a constant buffer holds at most 64 KiB, so this block is a `ByteAddressBuffer`");
        c.interface.resources[index].kind = ResourceKind::StorageBuffer;
        c.declaration(variable).attributes.qualifiers |= Qualifiers::NON_WRITABLE;
    }
}

/// Rewrites an access to a buffer. `position` is the index of the operand that points into the buffer.
fn access(c: &mut Cursor<'_>, inst: Value, position: usize, buffer: Buffer, positions: &Positions) -> Result<Step> {
    let inner = c.place(c.arg(inst, position));
    let by_byte = (c.op(inner.root) == Op::RawAccessChainNV).then_some(inner.root);
    let place = by_byte.map_or_else(|| inner.clone(), |chain| c.place(c.arg(chain, 0)));
    let dimensions = usize::from(c.types.is_array(buffer.logical));
    let Some((element, path)) = place.path.split_at_checked(dimensions) else {
        return Err(c.unsupported("an array of buffers cannot be copied as a whole"));
    };
    let (block, ty) = (c.chain(buffer.variable, element), c.types.innermost(buffer.logical));
    match buffer.words {
        Some(words) => {
            let mut at = path.iter().try_fold(WordPlace::new(block, ty, words), |at, &index| at.part(c, index))?;
            if let Some(chain) = by_byte {
                at = inner
                    .path
                    .iter()
                    .try_fold(at.at_bytes(c, chain, c.pointee(c.arg(inst, position))), |at, &index| {
                        at.part(c, index)
                    })?;
            }
            perform(c, inst, position, at)
        }
        None => {
            let at = path
                .iter()
                .try_fold(Typed { pointer: block, ty, is_block: true, positions }, |at, &index| at.part(c, index))?;
            perform(c, inst, position, at)
        }
    }
}

/// A place in a buffer, known by its type in the module.
trait Locator: Copy {
    fn ty(&self) -> Type;
    fn part(&self, c: &mut Cursor<'_>, index: Value) -> Result<Self>;
    /// Whether `load` and `store` can move the value at this place in one piece.
    fn is_direct(&self, c: &Cursor<'_>) -> bool;
    fn load(&self, c: &mut Cursor<'_>) -> Value;
    fn store(&self, c: &mut Cursor<'_>, value: Value);
    fn atomic(&self, c: &mut Cursor<'_>, inst: Value) -> Result<Value>;
    /// A pointer of the type that the module expects, if there is one.
    fn pointer_to(&self, c: &Cursor<'_>) -> Option<Value>;
    fn array_length(&self, c: &mut Cursor<'_>, member: u32, result: Type) -> Result<Value>;
}

fn perform(c: &mut Cursor<'_>, inst: Value, position: usize, place: impl Locator) -> Result<Step> {
    c.inherited = c[inst].flags & Flags::VOLATILE;
    let result = match c.op(inst) {
        Op::Load => load(c, place).map(Step::Replace),
        Op::Store => store(c, place, c.arg(inst, 1)).map(|()| Step::Remove),
        Op::ArrayLength => place.array_length(c, c.literal(inst, 0), c.ty(inst)).map(Step::Replace),
        op if op.is_atomic() => place.atomic(c, inst).map(Step::Replace),
        _ if let Some(pointer) = place.pointer_to(c) => {
            c.args_mut(inst)[position] = pointer;
            Ok(Step::Keep)
        }
        _ => Err(c.unsupported("the instruction cannot take a pointer into a buffer of this layout")),
    };
    c.inherited = Flags::empty();
    result
}

fn load(c: &mut Cursor<'_>, place: impl Locator) -> Result<Value> {
    if place.is_direct(c) {
        return Ok(place.load(c));
    }
    c.assemble(place.ty(), &mut |c, index| place.part(c, index).and_then(|part| load(c, part)))
}

fn store(c: &mut Cursor<'_>, place: impl Locator, value: Value) -> Result<()> {
    if place.is_direct(c) {
        place.store(c, value);
        return Ok(());
    }
    c.disassemble(value, &mut |c, index, value| place.part(c, index).and_then(|part| store(c, part, value)))
}

/// A place in a block that is declared with types.
#[derive(Clone, Copy)]
struct Typed<'a> {
    pointer: Value,
    ty: Type,
    /// Whether the place is the whole block, which neither language can load or store as one value.
    is_block: bool,
    positions: &'a Positions,
}

impl Typed<'_> {
    fn position(&self, c: &Cursor<'_>, member: Option<u32>) -> Option<u32> {
        Some(self.positions.get(&c.pointee(self.pointer))?[member? as usize])
    }
}

impl Locator for Typed<'_> {
    fn ty(&self) -> Type {
        self.ty
    }

    fn part(&self, c: &mut Cursor<'_>, index: Value) -> Result<Self> {
        let physical = self.position(c, c.index(index)).map_or(index, |position| c.int(position));
        Ok(Self {
            pointer: c.chain(self.pointer, &[physical]),
            ty: c.part_type(self.ty, index),
            is_block: false,
            ..*self
        })
    }

    fn is_direct(&self, c: &Cursor<'_>) -> bool {
        !self.is_block && c.pointee(self.pointer) == self.ty
    }

    fn load(&self, c: &mut Cursor<'_>) -> Value {
        c.load(self.pointer)
    }

    fn store(&self, c: &mut Cursor<'_>, value: Value) {
        c.store(self.pointer, value);
    }

    fn atomic(&self, c: &mut Cursor<'_>, inst: Value) -> Result<Value> {
        let copy = c.reissue(inst, c.ty(inst));
        c.args_mut(copy)[0] = self.pointer;
        Ok(copy)
    }

    fn pointer_to(&self, c: &Cursor<'_>) -> Option<Value> {
        self.is_direct(c).then_some(self.pointer)
    }

    fn array_length(&self, c: &mut Cursor<'_>, member: u32, result: Type) -> Result<Value> {
        let member = self.position(c, Some(member)).unwrap_or(member);
        Ok(c.emit_with(Op::ArrayLength, result, &[self.pointer], &[member]))
    }
}
