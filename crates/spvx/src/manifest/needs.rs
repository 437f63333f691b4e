//! What the source needs of the device and of the pipeline.

use spirv::BuiltIn;
use spvx_ir::Sorting;

use crate::target::Target;
use crate::{Resource, SlotClass, StageVariable};

/// How many slots of each class the device has to have: one more than the highest that is used. Arrays with no length
/// count as one element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct SlotCounts {
    uniform: u32,
    texture: u32,
    sampler: u32,
    storage: u32,
    image: u32,
}

impl SlotCounts {
    pub fn of(resources: &[Resource]) -> Self {
        let mut counts = Self::default();
        for resource in resources {
            let halves = [(resource.class(), resource.slot()), (Some(SlotClass::Sampler), resource.sampler_slot())];
            for (class, first) in halves.into_iter().filter_map(|(class, slot)| class.zip(slot)) {
                let count = counts.of_class(class);
                let taken = resource.count().filter(|_| resource.form() != Some(crate::ResourceForm::Handles));
                *count = first.saturating_add(taken.unwrap_or(1)).max(*count);
            }
        }
        counts
    }

    pub fn of_class(&mut self, class: SlotClass) -> &mut u32 {
        match class {
            SlotClass::Uniform => &mut self.uniform,
            SlotClass::Texture => &mut self.texture,
            SlotClass::Sampler => &mut self.sampler,
            SlotClass::Storage => &mut self.storage,
            SlotClass::Image => &mut self.image,
        }
    }
}

/// An output that the host has to capture, where the source cannot declare transform feedback.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct CapturedOutput {
    stream: u32,
    semantic: String,
    first_component: u32,
    components: u32,
    buffer: u32,
    offset: u32,
    stride: u32,
}

impl CapturedOutput {
    /// The entries for `captures`, ordered by buffer and offset. A built-in that Direct3D cannot capture is left out.
    pub(crate) fn list(
        captures: &[spvx_lower::interface::Capture],
        outputs: &[StageVariable],
        target: Target,
    ) -> Vec<Self> {
        let describe = |&spvx_lower::interface::Capture { attributes, components }| {
            let semantic = match attributes.builtin {
                Some(builtin) if !target.is_hlsl() => format!("gl_{builtin:?}"),
                Some(BuiltIn::Position) => "SV_Position".into(),
                Some(builtin @ (BuiltIn::ClipDistance | BuiltIn::CullDistance)) => {
                    format!("SV_{builtin:?}{}", attributes.index)
                }
                Some(BuiltIn::Layer) => "SV_RenderTargetArrayIndex".into(),
                Some(BuiltIn::ViewportIndex) => "SV_ViewportArrayIndex".into(),
                Some(BuiltIn::PrimitiveId) => "SV_PrimitiveID".into(),
                _ => {
                    let output = outputs.iter().find(|output| Some(output.location()) == attributes.location)?;
                    output.semantic().unwrap_or(output.name()).into()
                }
            };
            Some(Self {
                stream: attributes.stream.into(),
                semantic,
                first_component: attributes.component,
                components,
                buffer: attributes.capture_buffer.unwrap_or(0).into(),
                offset: attributes.offset?,
                stride: attributes.capture_stride.into(),
            })
        };
        let mut all: Vec<_> = captures.iter().filter_map(describe).collect();
        all.order_by(|output| (output.buffer, output.offset));
        all
    }

    /// The geometry shader's stream, or 0.
    pub fn stream(&self) -> u32 {
        self.stream
    }

    /// The output's semantic, with its index. On OpenGL, its name.
    pub fn semantic(&self) -> &str {
        &self.semantic
    }

    /// The first of the output's 32-bit components that is captured.
    pub fn first_component(&self) -> u32 {
        self.first_component
    }

    /// How many are.
    pub fn components(&self) -> u32 {
        self.components
    }

    /// The slot of the buffer.
    pub fn buffer(&self) -> u32 {
        self.buffer
    }

    /// Where it lies among a vertex's bytes. For a gap before it, Direct3D wants an entry with no semantic.
    pub fn offset(&self) -> u32 {
        self.offset
    }

    /// The bytes of one vertex in the buffer.
    pub fn stride(&self) -> u32 {
        self.stride
    }
}
