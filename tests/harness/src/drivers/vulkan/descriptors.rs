//! Descriptor sets and push constants.

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::memory::{LAYOUT, Object};
use crate::job::{Binding, Kind, Sampler, View, Wrap};

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;

impl Gpu {
    /// Binds everything, and returns the layout that it was bound with.
    pub(super) unsafe fn bind(
        &self,
        bindings: &[Binding],
        objects: &[Object],
        point: vk::PipelineBindPoint,
    ) -> Result<vk::PipelineLayout> {
        let (push, descriptors): (Vec<_>, Vec<_>) =
            bindings.iter().partition(|binding| binding.kind == Kind::PushConstants);
        let push = push.first().and_then(|binding| binding.elements[0].memory).map(|memory| objects[memory].bytes());

        let (mut set_layouts, mut sets) = (Vec::new(), Vec::new());
        for index in 0..=descriptors.iter().map(|binding| binding.set).max().unwrap_or(0) {
            let members: Vec<_> = descriptors.iter().copied().filter(|binding| binding.set == index).collect();
            let (layout, set) = self.create_set(&members, objects)?;
            set_layouts.push(layout);
            sets.push(set);
        }
        let range = push.map(|bytes| vk::PushConstantRange::default().stage_flags(STAGES).size(bytes.len() as u32));
        let description =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(range.as_slice());
        let layout = self.device.create_pipeline_layout(&description, None)?;
        self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]);
        if let Some(bytes) = push {
            self.device.cmd_push_constants(self.commands, layout, STAGES, 0, bytes);
        }
        Ok(layout)
    }

    unsafe fn create_set(
        &self,
        bindings: &[&Binding],
        objects: &[Object],
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let (mut slots, mut sizes) = (Vec::new(), Vec::new());
        for binding in bindings {
            let (ty, descriptor_count) = (descriptor_type(binding, objects), binding.elements.len() as u32);
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.slot).stage_flags(STAGES);
            slots.push(slot.descriptor_type(ty).descriptor_count(descriptor_count));
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
        }
        let layouts = [self
            .device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots), None)?];
        let pool = self
            .device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let one_set = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let set = self.device.allocate_descriptor_sets(&one_set)?[0];
        for binding in bindings {
            self.write(set, binding, objects)?;
        }
        Ok((layouts[0], set))
    }

    /// Fills in all three kinds of description; the driver reads the one that the descriptor type calls for.
    unsafe fn write(&self, set: vk::DescriptorSet, binding: &Binding, objects: &[Object]) -> Result<()> {
        let (mut buffers, mut images, mut texels) = (Vec::new(), Vec::new(), Vec::new());
        for element in &binding.elements {
            let object = element.memory.map(|memory| &objects[memory]);
            let (buffer, image_view, view) =
                object.map(|object| (object.buffer, object.image_view, object.texels)).unwrap_or_default();
            let sampler = self.create_sampler(element.sampler.unwrap_or_default())?;
            buffers.push(vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE });
            images.push(vk::DescriptorImageInfo { sampler, image_view, image_layout: LAYOUT });
            texels.push(view);
        }
        let mut write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding.slot)
            .descriptor_type(descriptor_type(binding, objects))
            .buffer_info(&buffers)
            .image_info(&images)
            .texel_buffer_view(&texels);
        let (scenes, mut structures);
        if binding.kind == Kind::AccelerationStructure {
            scenes = vec![self.build_scene()?; binding.elements.len()];
            structures = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
            write = write.push_next(&mut structures);
        }
        self.device.update_descriptor_sets(&[write], &[]);
        Ok(())
    }

    unsafe fn create_sampler(&self, sampler: Sampler) -> Result<vk::Sampler> {
        let mode = match sampler.wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        };
        let description = vk::SamplerCreateInfo::default()
            .address_mode_u(mode)
            .address_mode_v(mode)
            .address_mode_w(mode)
            .compare_enable(sampler.compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(self.device.create_sampler(&description, None)?)
    }
}

fn descriptor_type(binding: &Binding, objects: &[Object]) -> vk::DescriptorType {
    use vk::DescriptorType as Type;
    let of_texels =
        binding.elements[0].memory.is_some_and(|memory| matches!(objects[memory].view, View::TexelBuffer(_)));
    match binding.kind {
        Kind::UniformBuffer | Kind::PushConstants => Type::UNIFORM_BUFFER,
        Kind::StorageBuffer => Type::STORAGE_BUFFER,
        Kind::Sampler => Type::SAMPLER,
        Kind::AccelerationStructure => Type::ACCELERATION_STRUCTURE_KHR,
        Kind::Texture | Kind::CombinedSampler if of_texels => Type::UNIFORM_TEXEL_BUFFER,
        Kind::Texture => Type::SAMPLED_IMAGE,
        Kind::CombinedSampler | Kind::Handles => Type::COMBINED_IMAGE_SAMPLER,
        Kind::StorageImage if of_texels => Type::STORAGE_TEXEL_BUFFER,
        Kind::StorageImage => Type::STORAGE_IMAGE,
        // lavapipe reads an input attachment through its descriptor alone, so it needs no subpass.
        Kind::SubpassInput => Type::INPUT_ATTACHMENT,
    }
}
