//! Descriptor heaps that a module lays out in bytes, perhaps with plain data among the descriptors.
//!
//! Each Vulkan device has its own sizes of descriptors. Here all take `DESCRIPTOR_SIZE` bytes, as they may on a device. A
//! descriptor's offset then gives its index in the array for its type, and plain data is read from a buffer that has the
//! heap's bytes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration, Op as Spv, StorageClass};

use super::Decoder;
use super::ids::Def;
use super::untyped::{HeapBuffer, Typed, ordering};
use crate::list::List;
use crate::{
    Attributes, Definitions, Inst, Length, Member, Name, Op, Qualifiers, RawInstruction, Traits, Type, TypeDef, Value,
};

const DESCRIPTOR_SIZE: u32 = 32;
/// How many run-time indices may lead to one place.
const MAX_TERMS: usize = 8;
/// How many decorations of a struct are searched for a member's offset.
const MAX_DECORATIONS: usize = 512;

/// A byte offset into a heap.
#[derive(Clone)]
pub(super) struct HeapPlace {
    heap: Value,
    constant: u32,
    /// Each index that is not constant, with its stride.
    terms: SmallVec<[(Value, u32); 2]>,
    /// The type that lies there.
    type_id: u32,
    /// The decorations of the innermost member that it is in.
    member: Option<Attributes>,
}

impl HeapPlace {
    fn ordering(&self) -> Attributes {
        ordering(self.member.unwrap_or_default())
    }
}

#[derive(Default)]
pub(super) struct HeapBytes {
    /// The place that each untyped pointer into a heap names.
    pub places: FxHashMap<u32, HeapPlace>,
    /// The values of the constants that are worked out from sizes of descriptors, once one has been asked for.
    sizes: Option<FxHashMap<Value, u64>>,
    /// The buffer that stands for the plain data.
    data: Option<Value>,
}

impl crate::Module {
    /// If a heap is laid out in bytes, makes constants of the sizes of descriptors that the code computes with.
    pub fn fix_descriptor_sizes(&mut self) {
        if self.ops.contains(Op::Unknown) && self.globals.iter().any(|global| global.heap_stride().is_some()) {
            let sizes = self.values().filter(|&value| self.is_descriptor_size(value));
            self.fix(&sizes.map(|size| (size, DESCRIPTOR_SIZE.into())).collect::<Vec<_>>());
        }
    }

    fn is_descriptor_size(&self, value: Value) -> bool {
        self.op(value) == Op::Unknown
            && self.binary.instruction(self[value].offset).is_ok_and(|raw| raw.is(Spv::ConstantSizeOfEXT))
    }
}

impl crate::Global {
    /// If it stands for a heap that is laid out in bytes, the bytes that each of its elements takes there.
    pub fn heap_stride(&self) -> Option<u32> {
        Some(self.attributes.stride).filter(|&stride| stride != 0 && self.attributes.has(Qualifiers::HEAP))
    }
}

impl<'a> Decoder<'a> {
    /// An access chain from the start of a heap, or from an earlier place in one.
    pub(super) fn chain_in_bytes(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let ([_, id, type_id, base_id], mut indices) = raw.split().ok()?;
        let mut place = match self.heap_bytes.places.get(&base_id) {
            Some(earlier) if earlier.type_id == type_id => earlier.clone(),
            Some(earlier) => HeapPlace { type_id, member: None, ..earlier.clone() },
            None => {
                let heap = self.global_value(raw, base_id).ok()?;
                HeapPlace { heap, constant: 0, terms: SmallVec::new(), type_id, member: None }
            }
        };
        while let [index, rest @ ..] = indices
            && self.module.types.is_aggregate(self.ty(raw, place.type_id).ok()?)
        {
            self.enter_part(raw, &mut place, *index)?;
            indices = rest;
        }
        if indices.is_empty() {
            self.heap_bytes.places.insert(id, place.clone());
        }
        let ty = self.ty(raw, place.type_id).ok()?;
        // An array of bytes outside any struct only serves to reach an offset.
        let is_offset = ty.is_int() && ty.bits() == 8 && place.member.is_none();
        if !self.has_descriptor(ty) && !is_offset {
            return self.data_at(raw, &place, ty, indices);
        }
        indices.is_empty().then_some(())?;
        if is_offset || self.module.types.is_aggregate(ty) {
            Some(Typed::Deferred)
        } else {
            self.descriptor_at(raw, id, &place, ty)
        }
    }

    /// Moves `place` to a member or an element of what lies there.
    fn enter_part(&mut self, raw: RawInstruction<'_>, place: &mut HeapPlace, index_id: u32) -> Option<()> {
        let (index, whole) = (self.value(raw, index_id).ok()?, place.type_id);
        let declaration = self.definition(whole)?;
        if declaration.is(Spv::TypeStruct) {
            let member = self.module.index(index)?;
            let mut own = self.module.types.members(self.ty(raw, whole).ok()?).get(member as usize)?.attributes;
            own.qualifiers |= place.ordering().qualifiers;
            let offset = own.offset.or_else(|| self.size_in(whole, Decoration::OffsetIdEXT, Some(member)))?;
            place.constant = place.constant.checked_add(offset)?;
            (place.type_id, place.member) = (declaration.word(1 + member as usize).ok()?, Some(own));
            return Some(());
        }
        place.type_id = declaration.word(1).ok()?;
        let stride = self.decoration(whole, Decoration::ArrayStride);
        let stride = stride.or_else(|| self.size_in(whole, Decoration::ArrayStrideIdEXT, None))?;
        // Descriptors that lie closer together were laid out for a device with smaller ones.
        (stride.is_multiple_of(DESCRIPTOR_SIZE) || !self.has_descriptor(self.ty(raw, place.type_id).ok()?))
            .then_some(())?;
        match self.size(index) {
            Some(count) => place.constant = place.constant.checked_add(count.checked_mul(stride)?)?,
            None => place.terms.push((index, stride)),
        }
        (place.terms.len() <= MAX_TERMS).then_some(())
    }

    /// The type of a buffer's descriptor is an unknown one.
    fn has_descriptor(&self, ty: Type) -> bool {
        self.module.types.traits(ty).intersects(Traits::HANDLE | Traits::OPAQUE | Traits::UNKNOWN)
    }

    fn descriptor_at(&mut self, raw: RawInstruction<'_>, id: u32, place: &HeapPlace, ty: Type) -> Option<Typed> {
        place.constant.is_multiple_of(DESCRIPTOR_SIZE).then_some(())?;
        let (heap, index) = (place.heap, self.offset_in_units(raw, place, DESCRIPTOR_SIZE)?);
        let attributes = Attributes { stride: DESCRIPTOR_SIZE, ..place.ordering() };
        if self.module.types.traits(ty).contains(Traits::UNKNOWN) {
            self.heap_buffers.insert(id, HeapBuffer { heap, index, class: StorageClass::StorageBuffer, attributes });
            return Some(Typed::Deferred);
        }
        let array = self.heap_array(heap, StorageClass::UniformConstant, ty, attributes);
        self.args.extend([array, index]);
        Some(Typed::As(Op::AccessChain, self.module.types.pointer(StorageClass::UniformConstant, ty)))
    }

    /// The part that `indices` pick of the plain `ty` at `place`.
    fn data_at(&mut self, raw: RawInstruction<'_>, place: &HeapPlace, ty: Type, indices: &[u32]) -> Option<Typed> {
        let heap_id = self.module.result_id(place.heap)?;
        (self.decoration(heap_id, Decoration::BuiltIn)? == BuiltIn::ResourceHeapEXT as u32).then_some(())?;
        // A struct of one member carries the layout of its matrices.
        let attributes = Attributes { offset: Some(0), ..place.member.unwrap_or_default() };
        let member = Member { attributes, ..Member::new(ty, Name::NONE) };
        let holder = self.module.types.add_struct(Name::NONE, Qualifiers::empty(), raw.offset, &[member]);
        let (data, offset) = (self.heap_data(place.heap), self.offset_in_units(raw, place, 1)?);
        let zero = self.module.constant(Type::UINT, 0, raw.offset);
        let pointer = self.module.types.pointer(StorageClass::StorageBuffer, holder);
        let start = self.computed(raw, Op::RawAccessChainNV, pointer, &[data, zero, zero, offset])?;
        self.args.extend([start, zero]);
        self.typed_chain(raw, indices)
    }

    fn heap_data(&mut self, heap: Value) -> Value {
        let module = &mut self.module;
        *self.heap_bytes.data.get_or_insert_with(|| {
            let words = module.types.intern(TypeDef::Array { element: Type::UINT, length: Length::Runtime, stride: 4 });
            let [block_name, member_name, name] = ["HeapData", "words", "heap_data"].map(|text| self.names.add(text));
            let mut member = Member::new(words, member_name);
            member.attributes.offset = Some(0);
            let block = module.types.add_struct(block_name, Qualifiers::BLOCK, module[heap].offset, &[member]);
            let qualifiers = Qualifiers::HEAP | Qualifiers::NON_WRITABLE;
            let inst = Inst { name, ..Inst::new(Op::Global, block, module[heap].offset) };
            // Like the arrays of descriptors, it has the bytes that each of its elements takes in the heap.
            module.add_global(
                inst,
                StorageClass::StorageBuffer,
                block,
                Attributes { qualifiers, stride: 1, ..Attributes::default() },
            )
        })
    }

    /// The offset of `place`, divided by `unit`.
    fn offset_in_units(&mut self, raw: RawInstruction<'_>, place: &HeapPlace, unit: u32) -> Option<Value> {
        let with = |this: &mut Self, op: Op, left: Value, right: u32| {
            let right = this.module.constant(Type::UINT, right.into(), raw.offset);
            this.computed(raw, op, Type::UINT, &[left, right])
        };
        let step = if place.terms.iter().all(|&(_, stride)| stride.is_multiple_of(unit)) { unit } else { 1 };
        let mut sum = None;
        for &(index, stride) in &place.terms {
            let is_word = self.module.ty(index).bits() == 32;
            let index = if is_word { index } else { self.computed(raw, Op::SConvert, Type::INT, &[index])? };
            let term = if stride == step { index } else { with(self, Op::IMul, index, stride / step)? };
            sum = sum.map_or(Some(term), |sum| self.computed(raw, Op::IAdd, Type::UINT, &[sum, term]));
        }
        let Some(sum) = sum else {
            return Some(self.module.constant(Type::UINT, (place.constant / unit).into(), raw.offset));
        };
        let sum = if place.constant == 0 { sum } else { with(self, Op::IAdd, sum, place.constant / step)? };
        if step == unit { Some(sum) } else { with(self, Op::UDiv, sum, unit) }
    }

    /// Appends an instruction that helps to stand for `raw`.
    pub(super) fn computed(&mut self, raw: RawInstruction<'_>, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let args = List::new(args, &mut self.module.args);
        let value = self.add(Inst { args, ..Inst::new(op, ty, raw.offset) });
        self.append_to_block(raw, value).ok()
    }

    fn definition(&mut self, id: u32) -> Option<RawInstruction<'a>> {
        self.definitions.get_or_insert_with(|| Definitions::new(self.binary)).get(id)
    }

    /// The value of the constant that a decoration of the type `id` names.
    fn size_in(&mut self, id: u32, kind: Decoration, member: Option<u32>) -> Option<u32> {
        let found = self.decorations(id).take(MAX_DECORATIONS).find(|own| (own.kind, own.member) == (kind, member))?;
        let Def::Value(value) = self.ids.get(found.value).def else { return None };
        self.size(value)
    }

    /// The value of a constant that depends on nothing but the sizes of descriptors.
    fn size(&mut self, value: Value) -> Option<u32> {
        let module = &self.module;
        let known = |sizes: &FxHashMap<Value, u64>, value: Value| {
            let own = || module.is_descriptor_size(value).then_some(DESCRIPTOR_SIZE.into());
            module.bits(value).or(sizes.get(&value).copied()).or_else(own)
        };
        let sizes = self.heap_bytes.sizes.get_or_insert_with(|| {
            let mut sizes = FxHashMap::default();
            for &own in &module.specialized {
                let bits = module.evaluate_with(own, |index| known(&sizes, *module.args(own).get(index)?));
                sizes.extend(bits.map(|bits| (own, bits)));
            }
            sizes
        });
        known(sizes, value)?.try_into().ok()
    }
}
