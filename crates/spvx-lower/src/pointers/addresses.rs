//! Holds buffer addresses as integers.
//!
//! Each type of block that an address can point at gets an imaginary array of buffers, whose index is the address. An
//! access goes through that array, so later passes treat it like any other buffer. Where a pointer into a block is
//! itself used as data, its address is computed.
//!
//! On a target with no addresses, the high word is the number of a storage buffer, from 1 up, and the low word is an offset
//! into it.
//!
//! ```text
//! before:  Cell cell = push.cell;  x = cell.value;
//! after:   uvec2 cell = push.cell;  x = cells[cell].value;    (printed as `Cell(cell).value`)
//! ```

use rustc_hash::FxHashMap;
use spirv::{MemoryAccess, Op as Spv, StorageClass};
use spvx_ir::{
    Attributes, Length, Member, Name, Op, OrFault, Path, Qualifiers, Result, Scalar, Traits, Type, TypeDef, Value,
};

use super::addressed_memory;
use crate::rewrite::{Cursor, Originals, Position, Retyper, Step};
use crate::target::Capabilities;

const LONG: Type = Type::of(Scalar::U64);

/// A place in memory: an address, the type that lies there, and a path into that type.
#[derive(Clone)]
struct Route {
    address: Value,
    ty: Type,
    path: Path,
}

struct Addresses<F> {
    /// The integer type that holds an address.
    ty: Type,
    retyper: Retyper<F>,
    originals: Originals,
    /// The place that each access chain leads to.
    routes: FxHashMap<Value, Route>,
    /// The imaginary array of buffers for each type that is pointed at.
    arrays: FxHashMap<Type, Value>,
}

pub(super) fn run(c: &mut Cursor<'_>) -> Result<()> {
    if !c.traits.contains(Traits::ADDRESS) {
        return Ok(());
    }
    // A device may have buffer addresses and no 64-bit integers.
    let ty = if c.traits.contains(Traits::INT64) && c.can(Capabilities::BUFFER_ADDRESSES) {
        LONG
    } else {
        Type::UINT.with_lanes(2)
    };
    let change = |c: &mut Cursor<'_>, old| if matches!(c.types.get(old), TypeDef::Address(_)) { ty } else { old };
    let mut retyper = Retyper::new(Traits::ADDRESS, change);
    let originals = retyper.apply(c, |_, _| false);
    let mut this = Addresses { ty, retyper, originals, routes: FxHashMap::default(), arrays: FxHashMap::default() };
    c.rewrite_all(|c, inst| this.visit(c, inst))
}

impl<F: Fn(&mut Cursor<'_>, Type) -> Type> Addresses<F> {
    fn is_address(&self, c: &Cursor<'_>, value: Value) -> bool {
        matches!(c.types.get(self.originals.of(value)), TypeDef::Address(_))
    }

    /// Each instruction is changed in place, so that its original type is still known at its uses.
    fn visit(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Step> {
        let op = c.op(inst);
        let result = match op {
            Op::ConvertUToPtr => {
                let unsigned = c.with_sign(c.arg(inst, 0), false);
                let long = c.convert(unsigned, Scalar::U64);
                c.bitcast(long, self.ty)
            }
            Op::ConvertPtrToU => {
                let long = c.bitcast(c.arg(inst, 0), LONG);
                c.convert(long, c.ty(inst).scalar())
            }
            Op::AccessChain | Op::PtrAccessChain if self.is_address(c, inst) => self.chain(c, inst)?,
            _ => {
                for position in 0..c.args(inst).len() {
                    if op.takes_pointer_at(position) && self.is_address(c, c.arg(inst, position)) {
                        c.args_mut(inst)[position] = self.pointer(c, inst, c.arg(inst, position))?;
                    }
                }
                return Ok(Step::Keep);
            }
        };
        c.redefine(inst, Op::CopyObject, &[result], &[]);
        Ok(Step::Keep)
    }

    fn route(&mut self, c: &mut Cursor<'_>, pointer: Value) -> Route {
        self.routes.get(&pointer).cloned().unwrap_or_else(|| Route {
            address: pointer,
            ty: self.pointee(c, pointer),
            path: Path::new(),
        })
    }

    fn pointee(&mut self, c: &mut Cursor<'_>, pointer: Value) -> Type {
        self.retyper.map(c, c.types.pointee(self.originals.of(pointer)).or_fault(c))
    }

    /// Records the route of an access chain, and gives its address. The scheduler drops that computation unless the
    /// address is used as a number.
    fn chain(&mut self, c: &mut Cursor<'_>, inst: Value) -> Result<Value> {
        let (base, mut indices) = (c.arg(inst, 0), Path::from(&c.args(inst)[1..]));
        let mut route = self.route(c, base);
        if let Some(element) =
            (c.op(inst) == Op::PtrAccessChain).then(|| indices.remove(0)).filter(|&element| c.bits(element) != Some(0))
        {
            let stride = c.types.address_stride(self.originals.of(base));
            if stride == 0 {
                return Err(spvx_ir::Error::invalid(c.origin, "the pointer's type has no array stride"));
            }
            let element = c.with_sign(element, true);
            let element =
                c.convert(element, if c.can(Capabilities::BUFFER_ADDRESSES) { Scalar::U64 } else { Scalar::U32 });
            let bytes = c.binary(Op::IMul, element, i64::from(stride));
            route = Route { address: self.plus(c, base, bytes), ty: self.pointee(c, base), path: Path::new() };
        }
        route.path.extend(indices);
        let part = route.path.iter().try_fold(Position::start(route.ty, 1), |whole, &index| whole.part(c, index))?;
        let bytes = part.address.in_units_of(c, 1);
        let address = self.plus(c, route.address, bytes);
        self.routes.insert(inst, route);
        Ok(address)
    }

    fn plus(&self, c: &mut Cursor<'_>, address: Value, bytes: Value) -> Value {
        if c.bits(bytes) == Some(0) {
            return address;
        }
        if !c.can(Capabilities::BUFFER_ADDRESSES) {
            let offset = c.convert(bytes, Scalar::U32);
            let step = c.resize(offset, 2);
            return c.binary(Op::IAdd, address, step);
        }
        let (long, bytes) = (c.bitcast(address, LONG), c.convert(bytes, Scalar::U64));
        let sum = c.binary(Op::IAdd, long, bytes);
        c.bitcast(sum, self.ty)
    }

    /// The logical pointer through which `access` reaches what `address` points at.
    fn pointer(&mut self, c: &mut Cursor<'_>, access: Value, address: Value) -> Result<Value> {
        let Route { address, ty, mut path } = self.route(c, address);
        if !c.can(Capabilities::BUFFER_ADDRESSES) {
            let start = addressed_memory::pointer(c, address, ty)?;
            return Ok(c.chain(start, &path));
        }
        let array = *self.arrays.entry(ty).or_insert_with(|| declare(c, ty));
        if !c.types.is_struct(ty) {
            path.insert(0, c.int(0));
        }
        // glslang folds a cast of a constant address, and then mistakes the member for the address.
        let address = if is_constant(c, address) { c.unary(Op::Pin, address) } else { address };
        path.insert(0, address);
        let pointer = c.chain(array, &path);
        let alignment = alignment(c, access).unwrap_or(c.types.innermost(c.pointee(pointer)).bits() / 8).clamp(1, 16);
        let least = &mut c.declaration(array).attributes.stride;
        *least = alignment.min(*least);
        Ok(pointer)
    }
}

fn is_constant(c: &Cursor<'_>, mut address: Value) -> bool {
    while matches!(c.op(address), Op::CopyObject | Op::Bitcast | Op::UConvert) {
        address = c.arg(address, 0);
    }
    c.op(address).is_constant()
}

/// Declares the imaginary array of buffers for `ty`. Its `stride` attribute holds the alignment that every access can
/// count on.
fn declare(c: &mut Cursor<'_>, mut ty: Type) -> Value {
    if !c.types.is_struct(ty) {
        let (name, mut member) = (c.add_name("Pointer"), Member::new(ty, c.add_name("value")));
        member.attributes.offset = Some(0);
        ty = c.module.types.add_struct(name, Qualifiers::BLOCK, c.origin, &[member]);
    }
    let array = c.types.array(ty, Length::Runtime);
    c.new_global(
        Name::NONE,
        StorageClass::PhysicalStorageBuffer,
        array,
        Attributes { stride: 16, ..Attributes::default() },
    )
}

/// The `Aligned` operand of a load or a store.
fn alignment(c: &Cursor<'_>, access: Value) -> Option<u32> {
    let raw = c.binary.instruction(c[access].offset).ok()?;
    match (raw.op()?, raw.operands) {
        (Spv::Load, &[_, _, _, mask, bytes, ..]) | (Spv::Store | Spv::CopyMemory, &[_, _, mask, bytes, ..]) => {
            (mask & MemoryAccess::ALIGNED.bits() != 0 && bytes.is_power_of_two()).then_some(bytes)
        }
        _ => None,
    }
}
