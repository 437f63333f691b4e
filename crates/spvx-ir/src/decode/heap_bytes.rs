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
use super::untyped::{HeapBuffer, Typed};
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

impl<'a> Decoder<'a> {
    /// An access chain from the start of a heap, or from an earlier place in one.
    pub(super) fn chain_in_bytes(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let ([_, id, mut type_id, base_id], mut indices) = raw.split().ok()?;
        let mut place = match self.heap_bytes.places.get(&base_id) {
            Some(earlier) => earlier.clone(),
            None => HeapPlace { heap: self.global_value(raw, base_id).ok()?, constant: 0, terms: SmallVec::new() },
        };
        // A member's decorations say how its matrices lie.
        let mut layout = Attributes::default();
        while let [index, rest @ ..] = indices
            && self.module.types.is_aggregate(self.ty(raw, type_id).ok()?)
        {
            let (index, declaration) = (self.value(raw, *index).ok()?, self.definition(type_id)?);
            if declaration.is(Spv::TypeStruct) {
                let member = self.module.index(index)?;
                layout = self.module.types.members(self.ty(raw, type_id).ok()?).get(member as usize)?.attributes;
                let offset = layout.offset.or_else(|| self.size_in(type_id, Decoration::OffsetIdEXT, Some(member)))?;
                place.constant = place.constant.checked_add(offset)?;
                type_id = declaration.word(1 + member as usize).ok()?;
            } else {
                let stride = self.decoration(type_id, Decoration::ArrayStride);
                let stride = stride.or_else(|| self.size_in(type_id, Decoration::ArrayStrideIdEXT, None))?;
                // Descriptors that lie closer together were laid out for a device with smaller ones.
                let element = self.ty(raw, declaration.word(1).ok()?).ok()?;
                (stride.is_multiple_of(DESCRIPTOR_SIZE) || !self.has_descriptor(element)).then_some(())?;
                match self.size(index) {
                    Some(count) => place.constant = place.constant.checked_add(count.checked_mul(stride)?)?,
                    None => place.terms.push((index, stride)),
                }
                type_id = declaration.word(1).ok()?;
            }
            indices = rest;
        }
        (place.terms.len() <= MAX_TERMS).then_some(())?;
        if indices.is_empty() {
            self.heap_bytes.places.insert(id, place.clone());
        }
        let ty = self.ty(raw, type_id).ok()?;
        // An array of bytes only serves to reach an offset.
        let is_byte = ty.is_int() && ty.bits() == 8 && layout.offset.is_none();
        match (self.has_descriptor(ty), self.module.types.is_aggregate(ty)) {
            (true, false) if indices.is_empty() => self.descriptor_at(raw, id, &place, ty),
            (false, _) if !is_byte => {
                self.data_at(raw, &place, Member { attributes: layout, ..Member::new(ty, Name::NONE) }, indices)
            }
            _ => indices.is_empty().then_some(Typed::Deferred),
        }
    }

    /// The type of a buffer's descriptor is an unknown one.
    fn has_descriptor(&self, ty: Type) -> bool {
        self.module.types.traits(ty).intersects(Traits::HANDLE | Traits::OPAQUE | Traits::UNKNOWN)
    }

    fn descriptor_at(&mut self, raw: RawInstruction<'_>, id: u32, place: &HeapPlace, ty: Type) -> Option<Typed> {
        place.constant.is_multiple_of(DESCRIPTOR_SIZE).then_some(())?;
        let (heap, index) = (place.heap, self.offset_in_units(raw, place, DESCRIPTOR_SIZE)?);
        let attributes = Attributes { stride: DESCRIPTOR_SIZE, ..Attributes::default() };
        if self.module.types.traits(ty).contains(Traits::UNKNOWN) {
            self.heap_buffers.insert(id, HeapBuffer { heap, index, class: StorageClass::StorageBuffer, attributes });
            return Some(Typed::Deferred);
        }
        let array = self.heap_array(heap, StorageClass::UniformConstant, ty, attributes);
        self.args.extend([array, index]);
        Some(Typed::As(Op::AccessChain, self.module.types.pointer(StorageClass::UniformConstant, ty)))
    }

    /// The part that `indices` pick of the plain `member` at `place`.
    fn data_at(
        &mut self,
        raw: RawInstruction<'_>,
        place: &HeapPlace,
        mut member: Member,
        indices: &[u32],
    ) -> Option<Typed> {
        let heap_id = self.module.result_id(place.heap)?;
        (self.decoration(heap_id, Decoration::BuiltIn)? == BuiltIn::ResourceHeapEXT as u32).then_some(())?;
        member.attributes.offset = Some(0);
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
            let is_size =
                || self.binary.instruction(module[value].offset).is_ok_and(|raw| raw.is(Spv::ConstantSizeOfEXT));
            module.bits(value).or(sizes.get(&value).copied()).or_else(|| is_size().then_some(DESCRIPTOR_SIZE.into()))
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
