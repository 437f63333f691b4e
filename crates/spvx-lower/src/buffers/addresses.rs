//! Holds physical buffer pointers as integers.
//!
//! All the blocks of one type become one array of buffers, which is indexed by address. An access goes through that
//! array, and from there on is like any other. A pointer into a block that is used as data gets its address computed.

use rustc_hash::FxHashMap;
use spirv::{MemoryAccess, Op as Spv, StorageClass};
use spvx_ir::{
    Attributes, Length, Member, Name, Op, Path, Qualifiers, Result, Rule, Scalar, Traits, Type, TypeDef, Value,
};

use super::raw;
use crate::Api;
use crate::builder::{Builder, Originals, Retyper, Step};

const LONG: Type = Type::of(Scalar::U64);

/// A part of what lies at an address.
#[derive(Clone)]
struct Route {
    address: Value,
    ty: Type,
    path: Path,
}

struct Addresses<F> {
    /// How an address is held.
    ty: Type,
    retyper: Retyper<F>,
    originals: Originals,
    /// By access chain.
    routes: FxHashMap<Value, Route>,
    /// The array for each pointee.
    arrays: FxHashMap<Type, Value>,
}

pub(crate) fn run(b: &mut Builder<'_>) -> Result<()> {
    if !b.traits.contains(Traits::ADDRESS) {
        return Ok(());
    }
    // A device may have buffer addresses and no 64-bit integers.
    let ty = if b.traits.contains(Traits::INT64) { LONG } else { Type::UINT.with_lanes(2) };
    let change = |b: &mut Builder<'_>, old| if matches!(b.types.get(old), TypeDef::Address(_)) { ty } else { old };
    let mut retyper = Retyper::new(Traits::ADDRESS, change);
    let originals = retyper.apply(b, |_, _| false);
    let mut this = Addresses { ty, retyper, originals, routes: FxHashMap::default(), arrays: FxHashMap::default() };
    b.rewrite_all(|b, inst| this.visit(b, inst))
}

impl<F: Fn(&mut Builder<'_>, Type) -> Type> Addresses<F> {
    fn is_address(&self, b: &Builder<'_>, value: Value) -> bool {
        matches!(b.types.get(self.originals.of(value)), TypeDef::Address(_))
    }

    /// Each instruction is changed in place, so that its original type is still known at its uses.
    fn visit(&mut self, b: &mut Builder<'_>, inst: Value) -> Result<Step> {
        let op = b.op(inst);
        let result = match op {
            Op::ConvertUToPtr => {
                let unsigned = b.with_sign(b.arg(inst, 0), false);
                let long = b.convert(unsigned, Scalar::U64);
                b.bitcast(long, self.ty)
            }
            Op::ConvertPtrToU => {
                let long = b.bitcast(b.arg(inst, 0), LONG);
                b.convert(long, b.ty(inst).scalar())
            }
            Op::AccessChain | Op::PtrAccessChain if self.is_address(b, inst) => self.chain(b, inst)?,
            _ => {
                for (position, _) in op.operands().iter().enumerate().filter(|&(_, &rule)| rule == Rule::Pointer) {
                    if self.is_address(b, b.arg(inst, position)) {
                        b.args_mut(inst)[position] = self.pointer(b, inst, b.arg(inst, position))?;
                    }
                }
                return Ok(Step::Keep);
            }
        };
        b.redefine(inst, Op::CopyObject, &[result], &[]);
        Ok(Step::Keep)
    }

    fn route(&mut self, b: &mut Builder<'_>, pointer: Value) -> Route {
        self.routes.get(&pointer).cloned().unwrap_or_else(|| Route {
            address: pointer,
            ty: self.pointee(b, pointer),
            path: Path::new(),
        })
    }

    fn pointee(&mut self, b: &mut Builder<'_>, pointer: Value) -> Type {
        self.retyper.map(b, b.types.pointee(self.originals.of(pointer)).unwrap_or(Type::VOID))
    }

    /// Gives the address, which is dropped later unless something needs it as a number.
    fn chain(&mut self, b: &mut Builder<'_>, inst: Value) -> Result<Value> {
        let (base, mut indices) = (b.arg(inst, 0), Path::from(&b.args(inst)[1..]));
        let mut route = self.route(b, base);
        if let Some(element) =
            (b.op(inst) == Op::PtrAccessChain).then(|| indices.remove(0)).filter(|&element| b.bits(element) != Some(0))
        {
            let stride = b.types.address_stride(self.originals.of(base));
            if stride == 0 {
                return Err(spvx_ir::Error::invalid(b.origin, "the pointer's type has no array stride"));
            }
            let element = b.with_sign(element, true);
            let element = b.convert(element, Scalar::U64);
            let bytes = b.binary(Op::IMul, element, i64::from(stride));
            route = Route { address: self.plus(b, base, bytes), ty: self.pointee(b, base), path: Path::new() };
        }
        route.path.extend(indices);
        let bytes = raw::byte_offset(b, route.ty, &route.path)?;
        let address = self.plus(b, route.address, bytes);
        self.routes.insert(inst, route);
        Ok(address)
    }

    fn plus(&self, b: &mut Builder<'_>, address: Value, bytes: Value) -> Value {
        if b.bits(bytes) == Some(0) {
            return address;
        }
        let (long, bytes) = (b.bitcast(address, LONG), b.convert(bytes, Scalar::U64));
        let sum = b.binary(Op::IAdd, long, bytes);
        b.bitcast(sum, self.ty)
    }

    /// The logical pointer through which `access` reaches what `address` points at.
    fn pointer(&mut self, b: &mut Builder<'_>, access: Value, address: Value) -> Result<Value> {
        if b.profile.api != Api::Vulkan {
            return Err(b.unsupported("the target has no buffer addresses").with_help("needs vulkan"));
        }
        let Route { address, ty, mut path } = self.route(b, address);
        let array = *self.arrays.entry(ty).or_insert_with(|| declare(b, ty));
        if !b.types.is_struct(ty) {
            path.insert(0, b.int(0));
        }
        path.insert(0, address);
        let pointer = b.chain(array, &path);
        let alignment = alignment(b, access).unwrap_or(b.types.innermost(b.pointee(pointer)).bits() / 8).clamp(1, 16);
        let least = &mut b.declaration(array).attributes.stride;
        *least = alignment.min(*least);
        Ok(pointer)
    }
}

/// The array's `stride` attribute is the alignment that every access to it can count on.
fn declare(b: &mut Builder<'_>, mut ty: Type) -> Value {
    if !b.types.is_struct(ty) {
        let (name, mut member) = (b.add_name("Pointer"), Member::new(ty, b.add_name("value")));
        member.attributes.offset = Some(0);
        ty = b.module.types.add_struct(name, Qualifiers::BLOCK, b.origin, &[member]);
    }
    let array = b.types.array(ty, Length::Runtime);
    b.new_global(
        Name::NONE,
        StorageClass::PhysicalStorageBuffer,
        array,
        Attributes { stride: 16, ..Attributes::default() },
    )
}

/// The `Aligned` operand of a load or a store.
fn alignment(b: &Builder<'_>, access: Value) -> Option<u32> {
    let raw = b.binary.instruction(b[access].offset).ok()?;
    match (raw.op()?, raw.operands) {
        (Spv::Load, &[_, _, _, mask, bytes, ..]) | (Spv::Store | Spv::CopyMemory, &[_, _, mask, bytes, ..]) => {
            (mask & MemoryAccess::ALIGNED.bits() != 0 && bytes.is_power_of_two()).then_some(bytes)
        }
        _ => None,
    }
}
