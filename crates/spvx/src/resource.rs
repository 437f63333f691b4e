//! The manifest's entries: one for each thing that a host binds.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use spvx_ir::ResourceKind as Declared;
use spvx_lower::interface::{StandIn, Supplied};
use spvx_lower::slots::ImageShape;

use crate::record::Record;
use crate::text::joined;
use crate::{PlainUniform, SlotClass, Target};

/// What a host binds to a [`Resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform block or a constant buffer, which takes the same bytes as on Vulkan.
    UniformBuffer,
    /// A storage block or a byte-address buffer, which takes the same bytes as on Vulkan.
    StorageBuffer,
    /// The push constants. Except on `vulkan`, they are bound as a uniform buffer.
    PushConstants,
    /// A sampled image or a uniform texel buffer, without a sampler.
    Texture,
    /// A sampler without an image.
    Sampler,
    /// An image and its sampler.
    CombinedSampler,
    /// A storage image or a storage texel buffer.
    StorageImage,
    /// An input attachment. Except on `vulkan`, it is bound as a texture.
    SubpassInput,
    /// A uniform outside any block, which is set by name.
    PlainUniform,
    /// A uniform buffer that the host fills with two 32-bit integers: the draw's base vertex, then its base instance.
    DrawParameters,
    /// A uniform buffer that the host fills with three 32-bit integers: the dispatch's number of workgroups.
    WorkgroupCount,
    /// A `uniform int` that the host sets, by name, to the draw's base vertex. In a draw without indices, that is its
    /// first vertex.
    BaseVertex,
    /// A `uniform int` that the host sets, by name, to the draw's base instance.
    BaseInstance,
    /// A `uniform int` that the host sets, by name, to the number of the draw within a multi-draw. From `hlsl40` on, a
    /// constant buffer that holds that integer.
    DrawIndex,
    /// A `uniform vec4` that the host sets, by name, to the width, height and depth of the first level of the image with
    /// the same descriptor.
    ImageSize,
    /// A `uniform int` that the host sets, by name, to the height of the framebuffer in pixels.
    FramebufferHeight,
    /// On `hlsl30`, a `uniform float2` that the host sets to (-1 / width, 1 / height) of the viewport, so that pixels
    /// have their centres where Vulkan has them.
    HalfPixel,
    /// An acceleration structure.
    AccelerationStructure,
    /// The record of a ray-tracing shader in its binding table.
    ShaderRecord,
    /// A tensor.
    Tensor,
    /// A uniform buffer that the host fills with two floats: the width and the height of the viewport in pixels.
    ViewportSize,
    /// The storage buffers that buffer addresses lead into. See [`Resource::address_step`].
    AddressedMemory,
    /// A `uniform int` that the host sets, by name, to the size of the buffer with the same descriptor: in bytes, or in
    /// texels for a texel buffer. Like the next two, it is an array if that resource is one.
    BufferSize,
    /// A `uniform int` that the host sets, by name, to the number of levels of the image with the same descriptor.
    LevelCount,
    /// A `uniform int` that the host sets, by name, to the number of samples of the image with the same descriptor.
    SampleCount,
    /// A `uniform int` that the host sets, by name, to the view that it draws. From `hlsl40` on, a constant buffer that
    /// holds that integer.
    ViewIndex,
    /// A storage buffer with the bytes of the resource heap, of which the shader reads only the plain data. See
    /// [`Resource::heap_stride`].
    HeapData,
}

/// What the host binds in place of a resource that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ResourceForm {
    /// One storage buffer, with the 64-bit handle of `GL_ARB_bindless_texture` for each image of the array.
    Handles,
    /// A buffer texture with the buffer's bytes, padded to whole texels.
    BufferTexture,
    /// A 2D texture of any width and one level, which the buffer's bytes or texels fill row by row.
    #[cfg_attr(feature = "serde", serde(rename = "texture_2d"))]
    Texture2d,
    /// A uniform buffer with the storage buffer's bytes.
    UniformBlock,
    /// A layered 2D image with six layers for each cube, and a sampler that clamps to the edge.
    CubeFaces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
struct Descriptor {
    pub set: u32,
    pub binding: u32,
}

/// Something that the source declares and the host binds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Resource {
    name: SmolStr,
    kind: ResourceKind,
    descriptor: Option<Descriptor>,
    class: Option<SlotClass>,
    register_class: Option<char>,
    slot: Option<u32>,
    space: u32,
    count: Option<u32>,
    size: Option<u64>,
    dimension: Option<&'static str>,
    image_type: Option<SmolStr>,
    is_comparison: bool,
    stride: Option<u32>,
    sampler_slot: Option<u32>,
    sampler_space: Option<u32>,
    sampler_descriptor: Option<Descriptor>,
    sampler_element: Option<u32>,
    uniforms: Vec<PlainUniform>,
    form: Option<ResourceForm>,
    format: Option<&'static str>,
    length: Option<u32>,
    heap_index: Option<u32>,
    heap_stride: Option<u32>,
    address_step: Option<u64>,
    constant_register: Option<u32>,
    #[cfg_attr(feature = "serde", serde(skip))]
    result_ids: (Option<u32>, Option<u32>),
}

impl Resource {
    /// The result ids of the module's variable that it declares, and of the separate sampler that it is combined with.
    /// The JSON lacks them, as does the list of a whole program, whose stages have different modules.
    pub fn result_ids(&self) -> (Option<u32>, Option<u32>) {
        self.result_ids
    }

    /// The name by which a host finds it in the compiled source. For a block, that is the block's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What to bind.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// Its set and binding in the module. Push constants have none, nor has anything that spvx added.
    pub fn descriptor(&self) -> Option<(u32, u32)> {
        self.descriptor.map(|Descriptor { set, binding }| (set, binding))
    }

    /// Which slots [`slot`](Self::slot) counts among.
    pub fn class(&self) -> Option<SlotClass> {
        self.class
    }

    /// In HLSL, the letter of its register: `b`, `t`, `s` or `u`.
    pub fn register_class(&self) -> Option<char> {
        self.register_class
    }

    /// Its binding, texture unit, image unit or register number; for an array, the first.
    /// Plain uniforms have none, nor have push constants on `vulkan`.
    pub fn slot(&self) -> Option<u32> {
        self.slot
    }

    /// Its set on `vulkan`, its register space from `hlsl51` on, and otherwise 0.
    pub fn space(&self) -> u32 {
        self.space
    }

    /// The length of the array, 1 if it is none, or `None` if it is unbounded. Except on `vulkan`, each element takes a
    /// slot.
    pub fn count(&self) -> Option<u32> {
        self.count
    }

    /// The bytes to bind to a uniform buffer or to the push constants: what the source declares, rounded up to 16.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// What an image is declared as: `1d`, `2d`, `3d`, `cube`, `rectangle`, `buffer` or `subpass`. It differs from the
    /// module's where the target lacks that.
    pub fn dimension(&self) -> Option<&str> {
        self.dimension
    }

    /// The dimension, followed by what applies of `_ms` for several samples, `_array` for layers, and `_int` or `_uint`
    /// for integers: `2d_array_uint`, say.
    pub fn image_type(&self) -> Option<&str> {
        self.image_type.as_deref()
    }

    /// Whether its sampler has to compare depth.
    pub fn is_comparison(&self) -> bool {
        self.is_comparison
    }

    /// In HLSL, the size of an element if a storage buffer is a structured one, and not addressed by bytes.
    pub fn stride(&self) -> Option<u32> {
        self.stride
    }

    /// In HLSL, the `s` register of a combined sampler, whose `t` register is [`slot`](Self::slot).
    pub fn sampler_slot(&self) -> Option<u32> {
        self.sampler_slot
    }

    /// The register space of [`sampler_slot`](Self::sampler_slot).
    pub fn sampler_space(&self) -> Option<u32> {
        self.sampler_space
    }

    /// On OpenGL, the set and binding of the separate sampler that was combined with this image.
    pub fn sampler_descriptor(&self) -> Option<(u32, u32)> {
        self.sampler_descriptor.map(|Descriptor { set, binding }| (set, binding))
    }

    /// Which element of [`sampler_descriptor`](Self::sampler_descriptor) it was, if that is an array.
    pub fn sampler_element(&self) -> Option<u32> {
        self.sampler_element
    }

    /// The uniforms that stand for a uniform buffer or the push constants, if those are not declared as a block.
    pub fn uniforms(&self) -> &[PlainUniform] {
        &self.uniforms
    }

    /// What to bind in its place, if the target lacks such a resource.
    pub fn form(&self) -> Option<ResourceForm> {
        self.form
    }

    /// The format, by its name in GLSL, of a storage image or of the texture that stands for a storage buffer. That of a
    /// storage image has more channels than the module's where the target lacks that.
    pub fn format(&self) -> Option<&str> {
        self.format
    }

    /// The length that spvx gave an array in place of the module's. [`count`](Self::count) is a multiple of it where the
    /// images are combined with a whole array of samplers.
    pub fn length(&self) -> Option<u32> {
        self.length
    }

    /// For an array that stands for a part of a descriptor heap, the index there of its first element. If it has no
    /// [`slot`](Self::slot), the source indexes Direct3D's heaps itself.
    pub fn heap_index(&self) -> Option<u32> {
        self.heap_index
    }

    /// For an array that stands for a heap which the module lays out in bytes, the size to give every descriptor there.
    /// Element `i` is the descriptor at byte `i * heap_stride`.
    pub fn heap_stride(&self) -> Option<u32> {
        self.heap_stride
    }

    /// For [`AddressedMemory`](ResourceKind::AddressedMemory), how the host forms an address. That of a byte in element
    /// `i` is `(i + 1) * address_step` plus its offset, so that 0 stays the null address.
    pub fn address_step(&self) -> Option<u64> {
        self.address_step
    }

    /// On `hlsl30`, the first `c` register of a uniform that stands for no buffer. Each stage has its own registers, so a
    /// program's list has none.
    pub fn constant_register(&self) -> Option<u32> {
        self.constant_register
    }
}

/// The entries of a program, given those of its stages. A plain uniform is used if any stage uses it.
pub(crate) fn merge<'a>(of_stages: impl Iterator<Item = &'a Resource>) -> Vec<Resource> {
    let (mut merged, mut uses) = (Vec::new(), Vec::new());
    let mut by_name = FxHashMap::<&str, Vec<usize>>::default();
    for resource in of_stages {
        let mut shared = Resource { constant_register: None, result_ids: (None, None), ..resource.clone() };
        let own_uses: Vec<bool> = shared.uniforms.iter_mut().map(PlainUniform::forget_stage).collect();
        let namesakes = by_name.entry(&resource.name).or_default();
        let index = namesakes.iter().copied().find(|&earlier| merged[earlier] == shared).unwrap_or_else(|| {
            namesakes.push(merged.len());
            merged.push(shared);
            merged.len() - 1
        });
        uses.extend((!own_uses.is_empty()).then_some((index, own_uses)));
    }
    for (index, own_uses) in uses {
        merged[index].uniforms.iter_mut().zip(own_uses).for_each(|(uniform, is_used)| uniform.add_use(is_used));
    }
    merged
}

/// The entries for what the source declares. The two halves of a combined sampler in HLSL make one.
pub(crate) fn list(record: &Record) -> Vec<Resource> {
    // Where a combined sampler is split, this has the first declaration of each of its halves.
    let mut halves = FxHashMap::default();
    if record.resources.iter().any(|resource| resource.kind == Declared::Sampler) {
        for resource in &record.resources {
            if matches!(resource.kind, Declared::Sampler | Declared::CombinedSampler) {
                halves.entry((resource.origin, resource.kind == Declared::Sampler)).or_insert(resource);
            }
        }
    }
    let half = |resource: &spvx_lower::interface::Resource, kind| {
        halves.get(&(resource.origin, kind == Declared::Sampler)).copied()
    };
    let is_merged = |resource: &spvx_lower::interface::Resource| {
        resource.kind == Declared::Sampler
            && half(resource, Declared::CombinedSampler).is_some()
            && half(resource, Declared::Sampler).is_some_and(|first| std::ptr::eq(first, resource))
    };
    let entry = |(index, (resource, name)): (usize, (&spvx_lower::interface::Resource, &str))| {
        let first = record.uniforms.partition_point(|uniform| uniform.resource < index);
        let uniforms = record.uniforms[first..].iter().take_while(|uniform| uniform.resource == index);
        let sampler = if resource.kind == Declared::CombinedSampler { half(resource, Declared::Sampler) } else { None };
        Resource {
            name: name.into(),
            kind: kind(resource),
            descriptor: resource.descriptor.map(|(set, binding)| Descriptor { set, binding }),
            class: resource.class.and_then(SlotClass::from_lowered),
            register_class: register_class(resource, record.target),
            slot: resource.slot,
            space: resource.space,
            count: (resource.count != 0).then_some(resource.count),
            size: (resource.size != 0).then(|| resource.size.checked_next_multiple_of(16).unwrap_or(u64::MAX)),
            dimension: resource.image.map(|image| ImageShape::of(image).dimension),
            image_type: resource.image.map(|image| joined(&ImageShape::of(image).pieces())),
            is_comparison: sampler.unwrap_or(resource).compares,
            stride: match resource.form {
                Some(spvx_lower::interface::BufferForm::Structured { stride }) => Some(stride),
                _ => None,
            },
            sampler_slot: sampler.and_then(|sampler| sampler.slot),
            sampler_space: sampler.map(|sampler| sampler.space),
            sampler_descriptor: resource.pairing.map(|own| Descriptor { set: own.set, binding: own.binding }),
            sampler_element: resource.sampler.and_then(|(_, element)| element),
            uniforms: uniforms.map(|uniform| PlainUniform::new(uniform, record.target)).collect(),
            form: resource.stand_in.and_then(form),
            format: match resource.stand_in {
                Some(StandIn::StorageTexels | StandIn::StorageRows) => Some("rgba32ui"),
                _ => {
                    resource.image.filter(|_| resource.kind == Declared::StorageImage).and_then(|own| own.format_name())
                }
            },
            length: resource.length,
            heap_index: resource.heap_index,
            heap_stride: resource.heap_stride,
            constant_register: resource.constant_register,
            result_ids: resource.result_ids,
            address_step: (resource.supplied == Some(Supplied::AddressedMemory)).then_some(1 << 32),
        }
    };
    // The host binds nothing for memory that addresses reach or that a task passes on, nor for the uniform that is meant to stay zero.
    let mut entries = Vec::with_capacity(record.resources.len());
    let bound = record
        .named_resources()
        .enumerate()
        .filter(|(_, (resource, _))| {
            !is_merged(resource) && !matches!(resource.kind, Declared::Addressed | Declared::TaskBlock)
        })
        .filter(|(_, (resource, _))| resource.supplied != Some(Supplied::Zero));
    entries.extend(bound.map(entry));
    entries
}

fn form(stand_in: StandIn) -> Option<ResourceForm> {
    Some(match stand_in {
        StandIn::Heap => return None,
        StandIn::Handles => ResourceForm::Handles,
        StandIn::StorageTexels => ResourceForm::BufferTexture,
        StandIn::StorageRows | StandIn::TexelRows => ResourceForm::Texture2d,
        StandIn::StorageBlock => ResourceForm::UniformBlock,
        StandIn::CubeFaces => ResourceForm::CubeFaces,
    })
}

fn kind(resource: &spvx_lower::interface::Resource) -> ResourceKind {
    let is_storage =
        matches!(resource.stand_in, Some(StandIn::StorageTexels | StandIn::StorageRows | StandIn::StorageBlock));
    match (resource.supplied, if is_storage { Declared::StorageBuffer } else { resource.kind }) {
        (Some(Supplied::AddressedMemory), _) => ResourceKind::AddressedMemory,
        (Some(Supplied::HeapData), _) => ResourceKind::HeapData,
        (Some(Supplied::BufferSize), _) => ResourceKind::BufferSize,
        (Some(Supplied::LevelCount), _) => ResourceKind::LevelCount,
        (Some(Supplied::SampleCount), _) => ResourceKind::SampleCount,
        (Some(Supplied::ViewIndex), _) => ResourceKind::ViewIndex,
        (Some(Supplied::DrawParameters), _) => ResourceKind::DrawParameters,
        (Some(Supplied::WorkgroupCount), _) => ResourceKind::WorkgroupCount,
        (Some(Supplied::BaseVertex), _) => ResourceKind::BaseVertex,
        (Some(Supplied::BaseInstance), _) => ResourceKind::BaseInstance,
        (None, Declared::UniformBuffer) => ResourceKind::UniformBuffer,
        (None, Declared::StorageBuffer | Declared::Addressed | Declared::TaskBlock) => ResourceKind::StorageBuffer,
        (None, Declared::PushConstants) => ResourceKind::PushConstants,
        (None, Declared::Texture) => ResourceKind::Texture,
        (None, Declared::Sampler) => ResourceKind::Sampler,
        (None, Declared::CombinedSampler) => ResourceKind::CombinedSampler,
        (None, Declared::StorageImage) => ResourceKind::StorageImage,
        (None, Declared::SubpassInput) => ResourceKind::SubpassInput,
        (Some(Supplied::DrawIndex), _) => ResourceKind::DrawIndex,
        (Some(Supplied::ImageSize), _) => ResourceKind::ImageSize,
        (Some(Supplied::FramebufferHeight), _) => ResourceKind::FramebufferHeight,
        (Some(Supplied::ViewportSize), _) => ResourceKind::ViewportSize,
        (Some(Supplied::HalfPixel), _) => ResourceKind::HalfPixel,
        (None, Declared::AccelerationStructure) => ResourceKind::AccelerationStructure,
        (None, Declared::ShaderRecord) => ResourceKind::ShaderRecord,
        (None, Declared::Tensor) => ResourceKind::Tensor,
        (None, Declared::PlainUniform | Declared::AtomicCounter) | (Some(Supplied::Zero), _) => {
            ResourceKind::PlainUniform
        }
    }
}

pub(crate) fn register_class(resource: &spvx_lower::interface::Resource, target: Target) -> Option<char> {
    resource.class.filter(|_| target.is_hlsl()).and_then(register_letter)
}

pub(crate) fn register_letter(class: spvx_lower::target::SlotClass) -> Option<char> {
    SlotClass::from_lowered(class).map(|class| match class {
        SlotClass::Uniform => 'b',
        SlotClass::Texture => 't',
        SlotClass::Sampler => 's',
        SlotClass::Storage | SlotClass::Image => 'u',
    })
}
