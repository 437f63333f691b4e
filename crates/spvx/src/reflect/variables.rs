//! Global variables: resources, stage inputs and outputs, built-ins and the rest.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, StorageClass};
use spvx_analysis::footprint::{Footprint, Footprints, Touch, UNBOUNDED};
use spvx_ir::{RawInstruction, Sorting};

use super::data::data;
use super::types::{Table, data_type};
use super::{Annotation, Count, EntryPoint, MemberId, Source, Type, TypeId, TypeKind, VariableId, annotations};

/// What a [`Variable`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum VariableKind {
    /// A uniform buffer.
    UniformBuffer,
    /// A storage buffer.
    StorageBuffer,
    /// The push constants.
    PushConstants,
    /// The data of a record in the shader binding table.
    ShaderRecordBuffer,
    /// A uniform outside any block, as OpenGL has them.
    PlainUniform,
    /// An atomic counter, as OpenGL has them.
    AtomicCounter,
    /// An image and its sampler.
    CombinedSampler,
    /// A sampled image or a uniform texel buffer, without a sampler.
    Texture,
    /// A storage image or a storage texel buffer.
    StorageImage,
    /// A sampler without an image.
    Sampler,
    /// An input attachment.
    SubpassInput,
    /// An acceleration structure.
    AccelerationStructure,
    /// A tensor.
    Tensor,
    /// The heap of resources or of samplers.
    DescriptorHeap,
    /// A stage input that is no built-in.
    Input,
    /// A stage output that is no built-in.
    Output,
    /// An input that is a built-in, or a block of them.
    BuiltInInput,
    /// An output that is a built-in, or a block of them.
    BuiltInOutput,
    /// Memory that a workgroup shares.
    Workgroup,
    /// Memory of one invocation.
    Private,
    /// Anything else, such as a ray payload. Its [storage class](Variable::storage_class) tells what.
    Other,
}

data! {
    /// A global variable.
    pub struct Variable {
        /// Its handle.
        id: VariableId,
        /// Where it is declared, in words from the start of the module.
        word_offset: u32,
        /// What it is for.
        kind: VariableKind,
        /// Such as `Uniform` or `RayPayloadKHR`.
        storage_class: String => &str,
        /// Its name, which for a block is the name of the instance.
        name: String => &str,
        /// The name of its block, if it is one.
        block_name: Option<String> => Option<&str>,
        /// Its type, with any array dimensions.
        ty: TypeId,
        /// Its type without them.
        element_type: TypeId,
        /// The array dimensions, outermost first.
        array_sizes: Vec<Count> => &[Count],
        /// Its descriptor set.
        set: Option<u32>,
        /// Its binding.
        binding: Option<u32>,
        /// Its location. The members of a block may have their own instead.
        location: Option<u32>,
        /// All its decorations, with their word offsets.
        decorations: Vec<Annotation> => &[Annotation],
        /// The [declared size](Type::size) of a buffer in bytes, with any runtime array empty.
        block_size: Option<u64>,
        /// The stride of the runtime array that a buffer ends with.
        runtime_array_stride: Option<u32>,
        /// Whether an instruction that is reached names it, which is what obliges a host to bind it.
        is_used: bool,
        /// Whether its contents may be read. Asking for the size of an image or of an array is no read.
        is_read: bool,
        /// Whether its contents may be written.
        is_written: bool,
        /// Whether an image or a sampler is used for depth comparison.
        is_compared: bool,
        /// Whether it may be read or written inside a fragment interlock.
        is_interlocked: bool,
        /// The bytes of a buffer that may be read, in order. An index that is known only at run time gives one range
        /// from the first byte that it can reach to the last.
        read_ranges: Vec<ByteRange> => &[ByteRange],
        /// Likewise, the bytes that may be written.
        written_ranges: Vec<ByteRange> => &[ByteRange],
        /// The buffer that holds the counter of this HLSL structured buffer.
        counter_buffer: Option<VariableId>,
        /// The HLSL semantic that it had.
        user_semantic: Option<String> => Option<&str>,
    }

    /// Some bytes of a buffer.
    #[derive(Copy, Eq)]
    pub struct ByteRange {
        /// The offset of the first.
        start: u64,
        /// The offset after the last, or `None` if they go on to the end of a runtime array.
        end: Option<u64>,
    }

    /// A built-in: a variable, or a member of a block such as `gl_PerVertex`.
    pub struct BuiltIn {
        /// Such as `Position`.
        name: String => &str,
        /// The variable that is it, or holds it.
        variable: VariableId,
        /// The member that is it.
        member: Option<MemberId>,
        /// Its type.
        ty: TypeId,
        /// Whether it may be read.
        is_read: bool,
        /// Whether it may be written.
        is_written: bool,
    }
}

impl Variable {
    /// Its decoration of this name, such as `Binding`.
    pub fn decoration(&self, name: &str) -> Option<&Annotation> {
        annotations::find(&self.decorations, name)
    }

    /// The declared size of a buffer whose runtime array, if it has one, has this many elements.
    pub fn block_size_with(&self, runtime_array_length: u64) -> Option<u64> {
        runtime_array_length.checked_mul(self.runtime_array_stride.unwrap_or(0).into())?.checked_add(self.block_size?)
    }
}

pub(super) fn describe(
    source: &Source<'_>,
    types: &Table,
    entry_points: &[EntryPoint],
    footprints: &Footprints,
) -> Vec<Variable> {
    let used: FxHashSet<_> = entry_points.iter().flat_map(|entry| &entry.uses).collect();
    let mut variables: Vec<_> = source.variables.iter().map(|&raw| variable(source, types, footprints, raw)).collect();
    // Before the `CounterBuffer` decoration, glslang marked a counter only by `@count` at the end of its name.
    let counters: FxHashMap<String, VariableId> =
        variables.iter().filter_map(|found| Some((found.name.strip_suffix("@count")?.into(), found.id))).collect();
    for variable in &mut variables {
        // NVIDIA's first ray-tracing extension names a payload by its location and not by its id, so a read counts too.
        variable.is_used = used.contains(&variable.id) || variable.is_read;
        variable.counter_buffer = variable.counter_buffer.or(counters.get(&variable.name).copied());
    }
    variables.order_by_number(|variable| variable.id.0.into());
    variables
}

fn variable<'a>(source: &Source<'a>, types: &Table, footprints: &Footprints, raw: RawInstruction<'a>) -> Variable {
    let (id, ty) = (raw.operands[1], data_type(source, raw));
    let (subject, (array_sizes, element)) = ((id, None), types.dimensions(ty));
    let decorations = source.annotations(subject);
    let kind = kind(StorageClass::from_u32(raw.operands[2]), element, &decorations);
    let is_block = ["Block", "BufferBlock"].iter().any(|name| annotations::find(element.decorations(), name).is_some());
    let is_buffer = matches!(
        kind,
        VariableKind::UniformBuffer
            | VariableKind::StorageBuffer
            | VariableKind::PushConstants
            | VariableKind::ShaderRecordBuffer
    );
    let block_size = element.size().filter(|_| is_buffer);
    let runtime_array_stride = types.runtime_array_stride(element).filter(|_| is_buffer);

    let untouched = Footprint::default();
    let footprint = source.value(id).and_then(|value| footprints.of(value)).unwrap_or(&untouched);
    let limit = block_size.filter(|_| runtime_array_stride.is_none());
    let range =
        |&Range { start, end }: &Range<u64>| ByteRange { start, end: if end == UNBOUNDED { limit } else { Some(end) } };
    let ranges = |ranges: &[Range<u64>]| ranges.iter().filter(|_| is_buffer).map(range).collect();
    Variable {
        id: VariableId(id),
        word_offset: raw.offset,
        kind,
        storage_class: source.operands(raw, 2).take(1).map(|class| class.to_string()).collect(),
        name: source.name(subject),
        block_name: is_block.then(|| element.name().into()),
        ty,
        element_type: element.id(),
        array_sizes,
        set: source.number(subject, Decoration::DescriptorSet),
        binding: source.number(subject, Decoration::Binding),
        location: source.number(subject, Decoration::Location),
        block_size,
        runtime_array_stride,
        is_used: false,
        is_read: footprint.touch.contains(Touch::READ),
        is_written: footprint.touch.contains(Touch::WRITTEN),
        is_compared: footprint.touch.contains(Touch::COMPARED),
        is_interlocked: footprint.touch.contains(Touch::INTERLOCKED),
        read_ranges: ranges(&footprint.read),
        written_ranges: ranges(&footprint.written),
        counter_buffer: source.number(subject, Decoration::CounterBuffer).map(VariableId),
        user_semantic: annotations::text(&decorations, "UserSemantic"),
        decorations,
    }
}

fn kind(class: Option<StorageClass>, element: &Type, decorations: &[Annotation]) -> VariableKind {
    use VariableKind::*;
    let mut all = std::iter::once(decorations).chain(element.members().iter().map(|member| member.decorations()));
    let is_built_in = all.any(|decorations| annotations::find(decorations, "BuiltIn").is_some());
    let Some(class) = class else { return Other };
    match (class, element.kind()) {
        (StorageClass::Uniform, _) if annotations::find(element.decorations(), "BufferBlock").is_some() => {
            StorageBuffer
        }
        (StorageClass::Uniform, _) => UniformBuffer,
        (StorageClass::StorageBuffer, _) => StorageBuffer,
        (StorageClass::PushConstant, _) => PushConstants,
        (StorageClass::ShaderRecordBufferKHR, _) => ShaderRecordBuffer,
        (StorageClass::AtomicCounter, _) => AtomicCounter,
        (StorageClass::UniformConstant, _) if is_built_in => DescriptorHeap,
        (StorageClass::UniformConstant, kind) => match kind {
            TypeKind::Image { dimension, .. } if dimension == "SubpassData" => SubpassInput,
            TypeKind::Image { is_storage: true, .. } => StorageImage,
            TypeKind::Image { .. } => Texture,
            TypeKind::SampledImage { .. } => CombinedSampler,
            TypeKind::Sampler => Sampler,
            TypeKind::AccelerationStructure => AccelerationStructure,
            TypeKind::Tensor { .. } => Tensor,
            TypeKind::Other { .. } => Other,
            _ => PlainUniform,
        },
        (StorageClass::Input, _) if is_built_in => BuiltInInput,
        (StorageClass::Input, _) => Input,
        (StorageClass::Output, _) if is_built_in => BuiltInOutput,
        (StorageClass::Output, _) => Output,
        (StorageClass::Workgroup, _) => Workgroup,
        (StorageClass::Private, _) => Private,
        _ => Other,
    }
}

pub(super) fn built_ins(
    source: &Source<'_>,
    types: &Table,
    variables: &[Variable],
    footprints: &Footprints,
) -> Vec<BuiltIn> {
    let mut found = Vec::new();
    for variable in variables.iter().filter(|variable| variable.kind != VariableKind::Private) {
        let footprint = source.value(variable.id.0).and_then(|value| footprints.of(value));
        let members = types.get(variable.element_type).map_or(&[][..], Type::members);
        let members = members.iter().map(|member| (Some(member.id), member.ty, &member.decorations));
        for (member, ty, decorations) in std::iter::once((None, variable.ty, &variable.decorations)).chain(members) {
            let Some(name) = annotations::text(decorations, "BuiltIn") else { continue };
            let touch = footprint.map(|all| member.map_or(all.touch, |one| all.member(one.index))).unwrap_or_default();
            let (is_read, is_written) = (touch.contains(Touch::READ), touch.contains(Touch::WRITTEN));
            found.push(BuiltIn { name, variable: variable.id, member, ty, is_read, is_written });
        }
    }
    found
}
