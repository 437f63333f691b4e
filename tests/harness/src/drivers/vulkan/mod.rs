//! Runs a job on lavapipe.
#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is a call to the driver")]

mod descriptors;
mod memory;
mod pipeline;
mod rays;

use anyhow::{Context, Result};
use ash::{ext, khr, vk};

use crate::job::{Job, Outcome, Spirv, Work};

/// A device, and the one command buffer that a job is recorded into.
struct Gpu {
    instance: ash::Instance,
    device: ash::Device,
    commands: vk::CommandBuffer,
    /// Keeps the loader in memory.
    _library: ash::Entry,
}

pub unsafe fn run(job: &Job, stages: &[Spirv]) -> Result<Outcome> {
    let gpu = Gpu::new()?;
    let objects = job.memories.iter().map(|memory| gpu.upload(memory)).collect::<Result<Vec<_>>>()?;
    for address in &job.addresses {
        let value = objects[address.target].address + address.target_offset;
        objects[address.memory].write(address.offset, &value.to_le_bytes());
    }
    gpu.barrier();
    let bind = |point| gpu.bind(&job.bindings, &objects, point);
    match &job.work {
        &Work::Dispatch(workgroups) => gpu.dispatch(stages, bind(vk::PipelineBindPoint::COMPUTE)?, workgroups)?,
        Work::Draw(draw) => gpu.draw(stages, bind(vk::PipelineBindPoint::GRAPHICS)?, draw, &objects)?,
        Work::DrawMeshes(workgroups, framebuffer) => {
            gpu.draw_meshes(
                stages,
                bind(vk::PipelineBindPoint::GRAPHICS)?,
                *workgroups,
                framebuffer.as_ref(),
                &objects,
            )?;
        }
        Work::TraceRays => gpu.trace_rays(stages, bind(vk::PipelineBindPoint::RAY_TRACING_KHR)?)?,
    }
    gpu.barrier();
    for object in &objects {
        gpu.download(object);
    }
    gpu.barrier();
    gpu.submit()?;
    Ok(objects.iter().map(|object| object.bytes().to_vec()).collect())
}

impl Gpu {
    /// Opens the software device with every core feature that it has, and the extensions whose commands jobs need.
    unsafe fn new() -> Result<Self> {
        let library = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = (instance.enumerate_physical_devices()?.into_iter())
            .find(|&device| instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU)
            .context("Vulkan has no software device")?;

        let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut feedback = vk::PhysicalDeviceTransformFeedbackFeaturesEXT::default();
        let mut meshes = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut features_1_1)
            .push_next(&mut features_1_2)
            .push_next(&mut features_1_3)
            .push_next(&mut feedback)
            .push_next(&mut meshes)
            .push_next(&mut structures)
            .push_next(&mut rays)
            .push_next(&mut queries);
        instance.get_physical_device_features2(physical, &mut features);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [
            ext::transform_feedback::NAME,
            ext::mesh_shader::NAME,
            khr::deferred_host_operations::NAME,
            khr::acceleration_structure::NAME,
            khr::ray_tracing_pipeline::NAME,
            khr::ray_query::NAME,
        ]
        .map(|name| name.as_ptr());
        let description = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut features);
        let device = instance.create_device(physical, &description, None)?;

        let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
        let one_buffer = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&one_buffer)?[0];
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        Ok(Self { instance, device, commands, _library: library })
    }

    /// Makes everything so far visible to everything after.
    unsafe fn barrier(&self) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        self.device.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
    }

    unsafe fn submit(&self) -> Result<()> {
        self.device.end_command_buffer(self.commands)?;
        let (queue, buffers) = (self.device.get_device_queue(0, 0), [self.commands]);
        self.device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())?;
        Ok(self.device.queue_wait_idle(queue)?)
    }
}
