//! Makes what a manifest asks for in place of a resource that the target lacks.

use anyhow::{Context, Result, bail};
use spvx::{Resource, ResourceForm};

use super::Binder;
use crate::job::{Element, Format, Image, Memory, Numeric, Sampler, Shape, View, Wrap};

/// It divides no buffer, so that the last row is never full.
const ROW_TEXELS: u32 = 7;
/// How many buffers are bound for addresses, where the source takes any number.
const ADDRESSED_BUFFERS: u32 = 4;
const WORDS: Format = Format::Rgba32(Numeric::Unsigned);

impl Binder<'_> {
    /// Writes the scene's addresses as the manifest forms them, if the source has no addresses of its own. They lead into
    /// the last of the buffers, so that taking another shows.
    pub(super) fn form_addresses(mut self, manifest: &[Resource]) -> Self {
        let Some((step, count)) = manifest.iter().find_map(|own| Some((own.address_step()?, own.count()))) else {
            return self;
        };
        for address in std::mem::take(&mut self.addresses) {
            let value = u64::from(count.unwrap_or(ADDRESSED_BUFFERS)) * step + address.target_offset;
            self.memories[address.memory].bytes[address.offset..][..8].copy_from_slice(&value.to_le_bytes());
        }
        self
    }

    pub(super) fn addressed_memory(&mut self, resource: &Resource) -> Result<Vec<Element>> {
        let heap = self.scene.addresses.first().context("the scene has no addresses")?.target;
        let others = 1..resource.count().unwrap_or(ADDRESSED_BUFFERS);
        let mut memories: Vec<_> =
            others.map(|_| self.add(Memory { bytes: vec![0; 16], view: View::Buffer })).collect();
        memories.push(heap);
        let element = |memory| Ok(Element { memory: Some(self.in_form(resource, memory)?), sampler: None });
        memories.into_iter().map(element).collect()
    }

    /// The buffers of a descriptor heap, or its plain data. Each word holds its own offset, plus a thousand times the
    /// offset of the buffer's descriptor in the heap.
    pub(super) fn heap_buffers(&mut self, resource: &Resource) -> Result<Vec<Element>> {
        let element = |index: u32| {
            let start = 1000 * index * resource.heap_stride().unwrap_or(1);
            let bytes = (start..start + 1000).step_by(4).flat_map(u32::to_le_bytes).collect();
            let memory = self.add(Memory { bytes, view: View::Buffer });
            Ok(Element { memory: Some(self.in_form(resource, memory)?), sampler: None })
        };
        (0..resource.count().context("the heap needs a length")?).map(element).collect()
    }

    /// The scene's elements at `descriptor`, in the number and the form that `resource` has.
    pub(super) fn as_listed(&mut self, resource: &Resource, descriptor: (u32, u32)) -> Result<Vec<Element>> {
        let own = &self.scene.resource(Some(descriptor.into()))?.elements;
        let clamped = |sampler| match resource.form() {
            Some(ResourceForm::CubeFaces) => Sampler { wrap: Wrap::Clamp, ..sampler },
            _ => sampler,
        };
        let listed = |&Element { memory, sampler }| {
            let memory = memory.map(|memory| self.in_form(resource, memory)).transpose()?;
            Ok(Element { memory, sampler: sampler.map(clamped) })
        };
        own.iter().cycle().take(resource.length().map_or(own.len(), |length| length as usize)).map(listed).collect()
    }

    /// vkd3d turns a byte-address buffer that is only read into a texel buffer of words.
    pub(super) fn as_texels(&mut self, element: Element) -> Element {
        let buffer = element.memory.filter(|&memory| matches!(self.memories[memory].view, View::Buffer));
        let view = View::TexelBuffer(Format::R32(Numeric::Unsigned));
        let copy = buffer.map(|memory| self.add(Memory { bytes: self.memories[memory].bytes.clone(), view }));
        Element { memory: copy.or(element.memory), ..element }
    }

    fn in_form(&mut self, resource: &Resource, memory: usize) -> Result<usize> {
        let (bytes, view) = (
            self.memories[memory].bytes.clone(),
            self.scene.regions.get(memory).map_or(View::Buffer, |own| own.memory.view),
        );
        let stand_in = match (resource.form(), view) {
            (Some(ResourceForm::BufferTexture), View::Buffer) => Memory { bytes, view: View::TexelBuffer(WORDS) },
            (Some(ResourceForm::Texture2d), View::Buffer) => in_rows(bytes, WORDS),
            (Some(ResourceForm::Texture2d), View::TexelBuffer(format)) => in_rows(bytes, format),
            (Some(ResourceForm::CubeFaces), View::Image(image)) => {
                Memory { bytes, view: View::Image(Image { shape: Shape::Plane, ..image }) }
            }
            (_, View::Image(image)) if image.format == Format::Rg32Float && resource.format() == Some("rgba32f") => {
                // The further channels hold what a shader must not see.
                let bytes = bytes.chunks(8).flat_map(|texel| [texel, texel].concat()).collect();
                let view = View::Image(Image { format: Format::Rgba32(Numeric::Float), ..image });
                self.memories[memory] = Memory { bytes, view };
                self.widened.push(memory);
                return Ok(memory);
            }
            (None | Some(ResourceForm::Handles | ResourceForm::UniformBlock), _) => return Ok(memory),
            (Some(form), _) => bail!("the harness cannot make `{}` a {form:?}", resource.name()),
        };
        // The driver may not be able to make the original.
        self.memories[memory].view = View::Buffer;
        Ok(self.add(stand_in))
    }
}

fn in_rows(mut bytes: Vec<u8>, format: Format) -> Memory {
    let row = ROW_TEXELS as usize * format.texel_size();
    bytes.resize(bytes.len().next_multiple_of(row), 0);
    let extent = [ROW_TEXELS, (bytes.len() / row) as u32, 1];
    let image = Image { shape: Shape::Plane, arrayed: false, format, extent, layers: 1, levels: 1, writable: false };
    Memory { bytes, view: View::Image(image) }
}

/// The first two channels of each texel of four.
pub(super) fn narrowed(bytes: &[u8]) -> Vec<u8> {
    bytes.chunks(16).flat_map(|texel| &texel[..8]).copied().collect()
}
