//! Buffers and images. Every memory has a mapped buffer; an image is copied from it and back to it.

use anyhow::Result;
use ash::vk;

use super::Gpu;
use crate::job::{Format, Image, Memory, Numeric, Shape, View};

pub struct Object {
    pub buffer: vk::Buffer,
    pub address: vk::DeviceAddress,
    pub view: View,
    pub texels: vk::BufferView,
    pub image_view: vk::ImageView,
    image: vk::Image,
    mapped: *mut [u8],
}

impl Object {
    pub unsafe fn bytes(&self) -> &[u8] {
        &*self.mapped
    }

    pub unsafe fn write(&self, offset: usize, bytes: &[u8]) {
        (&mut *self.mapped)[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

impl Gpu {
    pub(super) unsafe fn upload(&self, memory: &Memory) -> Result<Object> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::TRANSFORM_FEEDBACK_BUFFER_EXT
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::SHADER_BINDING_TABLE_KHR;
        let size = memory.bytes.len();
        let buffer =
            self.device.create_buffer(&vk::BufferCreateInfo::default().size(size as u64).usage(usage), None)?;
        let allocation = self.allocate(self.device.get_buffer_memory_requirements(buffer))?;
        self.device.bind_buffer_memory(buffer, allocation, 0)?;
        let start = self.device.map_memory(allocation, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
        let mapped = std::slice::from_raw_parts_mut(start.cast(), size);
        mapped.copy_from_slice(&memory.bytes);

        let (texels, image, image_view) = Default::default();
        let address = self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
        let mut object = Object { buffer, address, view: memory.view, texels, image, image_view, mapped };
        match memory.view {
            View::Buffer => {}
            View::TexelBuffer(texel) => {
                let whole =
                    vk::BufferViewCreateInfo::default().buffer(buffer).format(format(texel)).range(vk::WHOLE_SIZE);
                object.texels = self.device.create_buffer_view(&whole, None)?;
            }
            View::Image(image) => {
                (object.image, object.image_view) = self.create_image(image, 1)?;
                self.device.cmd_copy_buffer_to_image(self.commands, buffer, object.image, LAYOUT, &copies(image));
            }
        }
        Ok(object)
    }

    pub(super) unsafe fn download(&self, object: &Object) {
        if let View::Image(image @ Image { writable: true, .. }) = object.view {
            self.device.cmd_copy_image_to_buffer(self.commands, object.image, LAYOUT, object.buffer, &copies(image));
        }
    }

    /// lavapipe has a single memory type, which the host can see.
    unsafe fn allocate(&self, requirements: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        Ok(self.device.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(requirements.size), None)?)
    }

    pub(super) unsafe fn create_image(&self, image: Image, samples: u32) -> Result<(vk::Image, vk::ImageView)> {
        use vk::{ImageType, ImageUsageFlags as Usage, ImageViewType as ViewType};
        let (image_type, view_type) = match (image.shape, image.arrayed) {
            (Shape::Line, false) => (ImageType::TYPE_1D, ViewType::TYPE_1D),
            (Shape::Line, true) => (ImageType::TYPE_1D, ViewType::TYPE_1D_ARRAY),
            (Shape::Plane, false) => (ImageType::TYPE_2D, ViewType::TYPE_2D),
            (Shape::Plane, true) => (ImageType::TYPE_2D, ViewType::TYPE_2D_ARRAY),
            (Shape::Cube, false) => (ImageType::TYPE_2D, ViewType::CUBE),
            (Shape::Cube, true) => (ImageType::TYPE_2D, ViewType::CUBE_ARRAY),
            (Shape::Volume, _) => (ImageType::TYPE_3D, ViewType::TYPE_3D),
        };
        let usage = match image.format {
            Format::Depth32 => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT,
        };
        let mut description = vk::ImageCreateInfo::default()
            .image_type(image_type)
            .format(format(image.format))
            .extent(extent(image.extent))
            .mip_levels(image.levels)
            .array_layers(image.layers)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        if image.shape == Shape::Cube {
            description.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        let handle = self.device.create_image(&description, None)?;
        self.device.bind_image_memory(handle, self.allocate(self.device.get_image_memory_requirements(handle))?, 0)?;

        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect(image))
            .level_count(image.levels)
            .layer_count(image.layers);
        let transition = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .new_layout(LAYOUT)
            .image(handle)
            .subresource_range(whole)];
        self.device
            .cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().image_memory_barriers(&transition));
        let view = vk::ImageViewCreateInfo::default()
            .image(handle)
            .view_type(view_type)
            .format(description.format)
            .subresource_range(whole);
        Ok((handle, self.device.create_image_view(&view, None)?))
    }
}

/// The layout that every image stays in.
pub const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub fn format(format: Format) -> vk::Format {
    match format {
        Format::Rgba32(Numeric::Float) => vk::Format::R32G32B32A32_SFLOAT,
        Format::Rgba32(Numeric::Signed) => vk::Format::R32G32B32A32_SINT,
        Format::Rgba32(Numeric::Unsigned) => vk::Format::R32G32B32A32_UINT,
        Format::R32(Numeric::Float) => vk::Format::R32_SFLOAT,
        Format::R32(Numeric::Signed) => vk::Format::R32_SINT,
        Format::R32(Numeric::Unsigned) => vk::Format::R32_UINT,
        Format::Rg32Float => vk::Format::R32G32_SFLOAT,
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8Snorm => vk::Format::R8G8B8A8_SNORM,
        Format::Depth32 => vk::Format::D32_SFLOAT,
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

fn aspect(image: Image) -> vk::ImageAspectFlags {
    if image.format == Format::Depth32 { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

fn copies(image: Image) -> Vec<vk::BufferImageCopy> {
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect(image)).layer_count(image.layers);
    (image.mip_levels())
        .map(|level| {
            vk::BufferImageCopy::default()
                .buffer_offset(level.offset as u64)
                .image_subresource(layers.mip_level(level.index))
                .image_extent(extent(level.extent))
        })
        .collect()
}
