//! Gives each resource of a module memory and a sampler of its own.

use anyhow::{Result, bail, ensure};
use rspirv::spirv::Dim;
use spvx_tests::{Descriptor, Directives};

use super::inputs::words;
use super::{Region, Scene, SceneResource};
use crate::job::{Address, Element, Format, Image, Kind, Sampler, Shape, View, Wrap};
use crate::reflect::{Contents, ImageType, Number, Reflection, Resource};

const BUFFER_SIZE: usize = 8192;
const PUSH_CONSTANT_SIZE: usize = 128;
const BUFFER_TEXELS: usize = 64;
const ARRAY_LAYERS: u32 = 3;
const HEAP_SIZE: usize = 4096;
const HEAP_STRIDE: usize = 256;

impl Scene {
    pub(super) fn add_resources(&mut self, reflection: &Reflection, directives: &Directives) -> Result<()> {
        for resource in reflection.resources()? {
            let Resource { kind, descriptor, .. } = resource;
            // Variables that share a descriptor share its memory.
            if self.resource(descriptor).is_err() {
                let shadow = descriptor.is_some_and(|descriptor| directives.shadows.contains(&descriptor))
                    || matches!(resource.contents, Contents::Image(image) if image.depth);
                let elements = (0..resource.count)
                    .map(|index| self.add_element(reflection, &resource, index, shadow))
                    .collect::<Result<_>>()?;
                self.resources.push(SceneResource { kind, descriptor, elements });
            }
        }
        self.add_heap();
        Ok(())
    }

    /// Gives every buffer reference a part of one heap to point at.
    fn add_heap(&mut self) {
        let target = self.regions.len();
        for (memory, region) in self.regions.iter().enumerate() {
            for cell in region.cells.iter().filter(|cell| cell.number == Number::Address) {
                let target_offset = (self.addresses.len() * HEAP_STRIDE % HEAP_SIZE) as u64;
                self.addresses.push(Address { memory, offset: cell.offset, target, target_offset });
            }
        }
        if !self.addresses.is_empty() {
            // Its types are unknown, so it holds floats, which serve as integers too, and is compared bit for bit.
            let cells = |number| words(HEAP_SIZE / 4, |_| number);
            let heap = Region::random("the heap".into(), View::Buffer, HEAP_SIZE, cells(Number::Float));
            self.add(Region { cells: cells(Number::Integer), ..heap });
        }
    }

    pub(super) fn set_inputs(&mut self, directives: &Directives) -> Result<()> {
        for input in &directives.inputs {
            let region = self.region_at(input.buffer)?;
            let bytes: Vec<u8> = input.words.iter().flat_map(|word| word.to_le_bytes()).collect();
            self.regions[region].memory.bytes[input.offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(())
    }

    fn add_element(
        &mut self,
        reflection: &Reflection,
        resource: &Resource,
        index: u32,
        shadow: bool,
    ) -> Result<Element> {
        let label = match resource.descriptor {
            Some(descriptor) if resource.count > 1 => format!("resource {descriptor}[{index}]"),
            Some(descriptor) => format!("resource {descriptor}"),
            None => "push constants".into(),
        };
        let region = match resource.contents {
            Contents::Block(block) => {
                let size = if resource.kind == Kind::PushConstants { PUSH_CONSTANT_SIZE } else { BUFFER_SIZE };
                Some(Region::random(label, View::Buffer, size, reflection.cells(block, size)?))
            }
            Contents::Image(image) => Some(image_region(label, image, resource, shadow)?),
            Contents::Nothing => None,
        };
        let sampler = resource
            .descriptor
            .filter(|_| matches!(resource.kind, Kind::Sampler | Kind::CombinedSampler))
            .map(|descriptor| Sampler { wrap: wrap(descriptor, index), compares: shadow });
        Ok(Element { memory: region.map(|region| self.add_input(region)), sampler })
    }
}

/// Neighbouring samplers differ, so that using the wrong one shows.
fn wrap(descriptor: Descriptor, index: u32) -> Wrap {
    [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][(descriptor.set + descriptor.binding + index) as usize % 3]
}

fn image_region(label: String, declared: ImageType, resource: &Resource, shadow: bool) -> Result<Region> {
    ensure!(!declared.multisampled, "the harness cannot fill a multisampled image");
    let format = if shadow { Format::Depth32 } else { declared.format()? };
    // The lengths differ, so that a swapped pair of coordinates shows.
    let (shape, extent, faces) = match declared.dim {
        Dim::Dim1D => (Shape::Line, [16, 1, 1], 1),
        Dim::Dim2D | Dim::DimSubpassData => (Shape::Plane, [16, 8, 1], 1),
        Dim::Dim3D => (Shape::Volume, [16, 8, 4], 1),
        Dim::DimCube => (Shape::Cube, [8, 8, 1], 6),
        Dim::DimBuffer => {
            let size = BUFFER_TEXELS * format.texel_size();
            return Ok(Region::random_texels(label, View::TexelBuffer(format), size, format));
        }
        other => bail!("the harness has no {other:?} images"),
    };
    let image = Image {
        shape,
        arrayed: declared.arrayed,
        format,
        extent,
        layers: faces * if declared.arrayed { ARRAY_LAYERS } else { 1 },
        // Down to one texel, as WebGL 1 demands.
        levels: if matches!(resource.kind, Kind::StorageImage | Kind::SubpassInput) {
            1
        } else {
            extent[0].ilog2() + 1
        },
        writable: resource.kind == Kind::StorageImage && !resource.read_only,
    };
    Ok(Region::random_texels(label, View::Image(image), image.mip_levels().map(|level| level.size).sum(), format))
}
