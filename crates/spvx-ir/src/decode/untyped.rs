//! Untyped pointers and descriptor heaps, which are given types here.
//!
//! A heap becomes one array variable for each type of descriptor that is taken from it. An untyped variable has the
//! type that it declares, and an access chain the type that it arrives at. Any other use is an unknown instruction.

use spirv::{BuiltIn, Decoration, Op as Spv, StorageClass};

use super::Decoder;
use super::ids::Def;
use crate::{Attributes, Inst, Length, Op, Qualifiers, RawInstruction, Result, Traits, Type, TypeDef, Value};

/// How deeply the selections that give a heap's stride may nest.
const MAX_CHOICES: u32 = 4;

/// What an untyped instruction becomes. Its operands have been pushed to the decoder's `args` and `literals`.
pub(super) enum Typed {
    As(Op, Type),
    /// No instruction yet: the id only names a `HeapBuffer` or a place in a heap, which gets its type from a later access.
    Deferred,
}

/// A buffer in a heap, whose type is known only once something is read from it.
#[derive(Clone, Copy)]
pub(super) struct HeapBuffer {
    pub heap: Value,
    pub index: Value,
    pub class: StorageClass,
    pub attributes: Attributes,
}

/// The part of `attributes` that says how accesses through a descriptor are ordered.
pub(super) fn ordering(attributes: Attributes) -> Attributes {
    Attributes {
        qualifiers: attributes.qualifiers & (Qualifiers::COHERENT | Qualifiers::VOLATILE),
        ..Attributes::default()
    }
}

impl Decoder<'_> {
    /// The instruction that declares `id`, if `id` is a type or a constant that the IR does not know and that
    /// instruction is an `op`.
    fn declaration(&self, id: u32, op: Spv) -> Option<RawInstruction<'_>> {
        let offset = match self.ids.get(id).def {
            Def::Type(ty) if let TypeDef::Unknown(offset) = self.module.types.get(ty) => offset,
            Def::Value(value) if self.module.op(value) == Op::Unknown => self.module[value].offset,
            _ => return None,
        };
        self.module.binary.instruction(offset).ok().filter(|raw| raw.op() == Some(op))
    }

    /// The first operand of a decoration of a heap or of its type. Every access asks again, so the search is cut short:
    /// real heaps have few decorations.
    pub(super) fn decoration(&self, id: u32, kind: Decoration) -> Option<u32> {
        self.decorations(id).take(64).find(|found| found.kind == kind).map(|found| found.value)
    }

    fn class_of(&self, pointer_type: u32) -> Option<StorageClass> {
        match self.ids.get(pointer_type).def {
            Def::Type(ty) if let Some(class) = self.module.types.storage_class(ty) => Some(class),
            _ => StorageClass::from_u32(self.declaration(pointer_type, Spv::TypeUntypedPointerKHR)?.word(1).ok()?),
        }
    }

    fn type_at(&self, raw: RawInstruction<'_>, index: usize) -> Option<Type> {
        self.ty(raw, raw.word(index).ok()?).ok()
    }

    /// The pointer type of an untyped variable that says what it holds.
    pub(super) fn variable_type(&mut self, raw: RawInstruction<'_>) -> Option<Type> {
        self.has_untyped_pointers = true;
        let (class, pointee) = (StorageClass::from_u32(raw.word(2).ok()?)?, self.type_at(raw, 3)?);
        Some(self.pointer(class, pointee))
    }

    pub(super) fn untyped(&mut self, spv: Spv, raw: RawInstruction<'_>) -> Result<()> {
        (self.has_untyped_pointers, self.vicinity.is_notable) = (true, true);
        let typed = match spv {
            Spv::BufferPointerEXT => self.buffer_pointer(raw),
            Spv::UntypedArrayLengthKHR => self.base(raw).zip(self.type_at(raw, 0)).map(|(base, ty)| {
                self.literals.extend(raw.word(4).ok());
                self.args.push(base);
                Typed::As(Op::ArrayLength, ty)
            }),
            Spv::UntypedImageTexelPointerEXT => self.texel_pointer(raw),
            _ => self.untyped_chain(raw),
        };
        match typed {
            None => self.unknown(raw),
            // The `Unknown` goes in no block, so it is refused only if some instruction takes it as an ordinary
            // operand.
            Some(Typed::Deferred) => {
                self.define_value(raw, raw.word(1)?, Op::Unknown, self.ty(raw, raw.word(0)?)?).map(drop)
            }
            Some(Typed::As(op, ty)) => {
                let value = self.define_value(raw, raw.word(1)?, op, ty)?;
                self.append_to_block(raw, value).map(drop)
            }
        }
    }

    fn texel_pointer(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let texel = self.module.types.image(self.type_at(raw, 2)?)?.texel;
        self.push_values(raw, raw.operands.get(3..)?).ok()?;
        Some(Typed::As(Op::ImageTexelPointer, self.module.types.pointer(StorageClass::Image, Type::of(texel))))
    }

    fn buffer_pointer(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let [pointer_type, id, descriptor] = raw.split().ok()?.0;
        let descriptor = *self.heap_buffers.get(&descriptor)?;
        let mut buffer = HeapBuffer { class: self.class_of(pointer_type)?, ..descriptor };
        buffer.attributes.qualifiers |= self.attributes(id).qualifiers;
        let Some(block) = self.module.types.pointee(self.type_at(raw, 0)?) else {
            self.heap_buffers.insert(id, buffer);
            return Some(Typed::Deferred);
        };
        let array = self.heap_array(buffer.heap, buffer.class, block, buffer.attributes);
        self.args.extend([array, buffer.index]);
        Some(Typed::As(Op::AccessChain, self.module.types.pointer(buffer.class, block)))
    }

    /// The typed pointer that the instruction starts from, if it has the type that the instruction names.
    fn base(&mut self, raw: RawInstruction<'_>) -> Option<Value> {
        let (ty, id) = (self.type_at(raw, 2)?, raw.word(3).ok()?);
        let Some(&HeapBuffer { heap, index, class, attributes }) = self.heap_buffers.get(&id) else {
            return self.value(raw, id).ok().filter(|&base| self.module.pointee(base) == ty);
        };
        let array = self.heap_array(heap, class, ty, attributes);
        let pointer = self.module.types.pointer(class, ty);
        self.computed(raw, Op::AccessChain, pointer, &[array, index])
    }

    fn untyped_chain(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let ([_, _, _, base_id], indices) = raw.split().ok()?;
        let is_heap = self.decoration(base_id, Decoration::BuiltIn).is_some_and(|builtin| {
            [BuiltIn::ResourceHeapEXT as u32, BuiltIn::SamplerHeapEXT as u32].contains(&builtin)
        });
        if is_heap && let Some(element) = self.element_of_heap(raw) {
            return Some(element);
        }
        self.clear_operands();
        if is_heap || self.heap_bytes.places.contains_key(&base_id) {
            return self.chain_in_bytes(raw);
        }
        let base = self.base(raw)?;
        self.args.push(base);
        self.typed_chain(raw, indices)
    }

    /// An access chain that takes a heap for one array of descriptors. That needs no sizes.
    fn element_of_heap(&mut self, raw: RawInstruction<'_>) -> Option<Typed> {
        let ([_, id, mut array_id, heap_id], mut indices) = raw.split().ok()?;
        let mut attributes = self.attributes(id);
        if let Some(member) = self.first_member(raw, array_id, indices) {
            let declared = self.module.types.members(self.ty(raw, array_id).ok()?).first()?.attributes;
            attributes.qualifiers |= ordering(declared).qualifiers;
            (array_id, indices) = (member, &indices[1..]);
        }
        let heap = self.global_value(raw, heap_id).ok()?;
        let element = self.descriptor_type(raw, heap, array_id)?;
        if !self.module.types.traits(element).intersects(Traits::HANDLE | Traits::OPAQUE) {
            let &[index] = indices else { return None };
            let index = self.value(raw, index).ok()?;
            self.heap_buffers.insert(id, HeapBuffer { heap, index, class: StorageClass::StorageBuffer, attributes });
            return Some(Typed::Deferred);
        }
        let array = self.heap_array(heap, StorageClass::UniformConstant, element, ordering(attributes));
        self.args.push(array);
        self.typed_chain(raw, indices)
    }

    /// Completes an access chain whose first operands have been pushed.
    pub(super) fn typed_chain(&mut self, raw: RawInstruction<'_>, indices: &[u32]) -> Option<Typed> {
        self.push_values(raw, indices).ok()?;
        let (base, part) =
            (self.args[0], |ty, &index| self.module.types.part(ty, self.module.index(index).unwrap_or(0)));
        let pointee = self.args[1..].iter().try_fold(self.module.pointee(base), part)?;
        let class = self.module.types.storage_class(self.module.ty(base));
        let class = class.filter(|&class| class != StorageClass::PhysicalStorageBuffer)?;
        Some(Typed::As(Op::AccessChain, self.module.types.pointer(class, pointee)))
    }

    /// The id of the type that `indices` lead to first, if that is a struct's first member and starts the heap.
    fn first_member(&mut self, raw: RawInstruction<'_>, struct_id: u32, indices: &[u32]) -> Option<u32> {
        let declared = self.module.types.struct_def(self.ty(raw, struct_id).ok()?)?.offset;
        let offset = self
            .decorations(struct_id)
            .take(64)
            .find(|own| own.kind == Decoration::OffsetIdEXT && own.member == Some(0))?;
        for id in [*indices.first()?, offset.value] {
            let number = self.value(raw, id).ok()?;
            (self.module.bits(number) == Some(0)).then_some(())?;
        }
        self.module.binary.instruction(declared).ok()?.word(1).ok()
    }

    /// The element type of an array of descriptors whose element `i` is the heap's. Its stride is either the size of its
    /// own kind of descriptor, or one that is chosen among several sizes and that all the heap's arrays have.
    fn descriptor_type(&mut self, raw: RawInstruction<'_>, heap: Value, array_id: u32) -> Option<Type> {
        let TypeDef::Array { element, .. } = self.module.types.get(self.ty(raw, array_id).ok()?) else { return None };
        let stride = self.decoration(array_id, Decoration::ArrayStrideIdEXT)?;
        let kind = |ty| std::mem::discriminant(&self.module.types.get(ty));
        let common = match self.declaration(stride, Spv::ConstantSizeOfEXT) {
            Some(size) => (kind(self.type_at(size, 2)?) == kind(element)).then_some(None)?,
            None => Some(self.is_some_size(stride, MAX_CHOICES).then_some(stride)?),
        };
        self.module.has_common_heap_stride |= common.is_some();
        let agrees = *self.heap_strides.entry(heap).or_insert(common) == common;
        (agrees && !self.module.types.is_aggregate(element)).then_some(element)
    }

    /// Whether a constant is the size of a descriptor, or a selection among such sizes that nests at most `depth` deep.
    fn is_some_size(&self, id: u32, depth: u32) -> bool {
        let Def::Value(value) = self.ids.get(id).def else { return false };
        let Ok(raw) = self.module.binary.instruction(self.module[value].offset) else { return false };
        match (raw.op(), raw.operands) {
            (Some(Spv::SpecConstantOp), &[_, _, op, _, accepted, rejected]) if op == Spv::Select as u32 => {
                depth > 0 && [accepted, rejected].into_iter().all(|size| self.is_some_size(size, depth - 1))
            }
            (op, _) => op == Some(Spv::ConstantSizeOfEXT),
        }
    }

    /// The array for one type of descriptor. Of `attributes`, it takes the qualifiers and the stride.
    pub(super) fn heap_array(
        &mut self,
        heap: Value,
        class: StorageClass,
        element: Type,
        attributes: Attributes,
    ) -> Value {
        let ty = self.module.types.array(element, Length::Runtime);
        let (qualifiers, stride) =
            ((attributes.qualifiers - Qualifiers::NON_UNIFORM) | Qualifiers::HEAP, attributes.stride);
        let module = &mut self.module;
        *self.heap_arrays.entry((ty, class, qualifiers.bits(), stride)).or_insert_with(|| {
            let inst = Inst { name: module[heap].name, ..Inst::new(Op::Global, ty, module[heap].offset) };
            module.add_global(inst, class, ty, Attributes { qualifiers, stride, ..Attributes::default() })
        })
    }
}
