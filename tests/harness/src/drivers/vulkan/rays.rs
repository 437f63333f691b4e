//! The acceleration structure that every ray meets, and the ray-tracing pipeline.

use anyhow::{Context, Result};
use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk;

use super::Gpu;
use crate::compilers::to_bytes;
use crate::job::{Memory, Spirv, TARGET_SIZE, View};
use crate::stage::Stage;

/// Two triangles, one partly behind the other. Neither is opaque.
const TRIANGLES: [f32; 18] = [-2., -2., 1., 1., -2., 1.5, -2., 1., 2., -1., -1., 3., -1., 2., 3., 1., -1., 3.];
const BOX: [f32; 6] = [0., -1., 3., 1.5, 1., 5.];
/// What follows the handle in each shader record.
const RECORD: [f32; 4] = [0.5, 1.5, 2.5, 3.5];
/// lavapipe's size of a handle, and an alignment that suits its tables.
const HANDLE_SIZE: usize = 32;
const RECORD_SIZE: usize = 64;

fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

impl Gpu {
    unsafe fn address_of(&self, bytes: Vec<u8>) -> Result<vk::DeviceAddress> {
        Ok(self.upload(&Memory { bytes, view: View::Buffer })?.address)
    }

    /// The triangles are instance 0 and use hit group 0; the box is instance 1 and uses hit group 1.
    pub(super) unsafe fn build_scene(&self) -> Result<vk::AccelerationStructureKHR> {
        use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Type};
        let data =
            |bytes| self.address_of(bytes).map(|device_address| vk::DeviceOrHostAddressConstKHR { device_address });
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(data(float_bytes(&TRIANGLES))?)
            .vertex_stride(12)
            .max_vertex(5)
            .index_type(vk::IndexType::NONE_KHR);
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data(float_bytes(&BOX))?).stride(24);
        let parts = [self.build(Type::TRIANGLES, Data { triangles }, 2)?, self.build(Type::AABBS, Data { aabbs }, 1)?];

        let mut records = Vec::new();
        for (index, (_, address)) in (0..).zip(parts) {
            records.extend(float_bytes(&[1., 0., 0., 0.125, 0., 1., 0., 0.25 * index as f32, 0., 0., 1., 0.]));
            let (custom_index, mask) = (7 + index, 1 << index);
            records.extend(to_bytes(&[mask << 24 | custom_index, index]));
            records.extend(address.to_le_bytes());
        }
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data(records)?);
        Ok(self.build(Type::INSTANCES, Data { instances }, 2)?.0)
    }

    unsafe fn build(
        &self,
        ty: vk::GeometryTypeKHR,
        data: vk::AccelerationStructureGeometryDataKHR,
        count: u32,
    ) -> Result<(vk::AccelerationStructureKHR, vk::DeviceAddress)> {
        use vk::AccelerationStructureTypeKHR as Level;
        let extension = acceleration_structure::Device::new(&self.instance, &self.device);
        let level = if ty == vk::GeometryTypeKHR::INSTANCES { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL };
        let once = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
        let geometries = [vk::AccelerationStructureGeometryKHR::default().geometry_type(ty).geometry(data).flags(once)];
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .flags(vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS)
            .geometries(&geometries);
        let (mut sizes, on_device) = (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        extension.get_acceleration_structure_build_sizes(on_device, &build, &[count], &mut sizes);
        let size = sizes.acceleration_structure_size;
        let buffer = self.upload(&Memory { bytes: vec![0; size as usize], view: View::Buffer })?.buffer;
        let description = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer).size(size).ty(level);
        let structure = extension.create_acceleration_structure(&description, None)?;
        let device_address = self.address_of(vec![0; sizes.build_scratch_size.max(1) as usize])?;
        let build =
            build.dst_acceleration_structure(structure).scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        extension.cmd_build_acceleration_structures(self.commands, &[build], &[&[range]]);
        self.barrier();
        let which = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        Ok((structure, extension.get_acceleration_structure_device_address(&which)))
    }

    pub(super) unsafe fn trace_rays(&self, shaders: &[Spirv], layout: vk::PipelineLayout) -> Result<()> {
        use vk::RayTracingShaderGroupTypeKHR as Type;
        let extension = ray_tracing_pipeline::Device::new(&self.instance, &self.device);
        let index = |stage| shaders.iter().position(|shader| shader.stage == stage).map(|index| index as u32);
        let index = |stage| index(stage).with_context(|| format!("the pipeline has no {stage:?} shader"));
        let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .general_shader(vk::SHADER_UNUSED_KHR)
            .closest_hit_shader(vk::SHADER_UNUSED_KHR)
            .any_hit_shader(vk::SHADER_UNUSED_KHR)
            .intersection_shader(vk::SHADER_UNUSED_KHR);
        let hit = empty.closest_hit_shader(index(Stage::ClosestHit)?).any_hit_shader(index(Stage::AnyHit)?);
        let groups = [
            empty.general_shader(index(Stage::RayGeneration)?),
            empty.general_shader(index(Stage::Miss)?),
            empty.general_shader(index(Stage::Callable)?),
            hit.ty(Type::TRIANGLES_HIT_GROUP),
            hit.ty(Type::PROCEDURAL_HIT_GROUP).intersection_shader(index(Stage::Intersection)?),
        ];
        let stages = self.create_stages(shaders)?;
        let description = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(2)
            .layout(layout);
        let (at_once, no_cache) = (vk::DeferredOperationKHR::null(), vk::PipelineCache::null());
        let pipelines = extension.create_ray_tracing_pipelines(at_once, no_cache, &[description], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];

        let handles = extension.get_ray_tracing_shader_group_handles(
            pipeline,
            0,
            groups.len() as u32,
            groups.len() * HANDLE_SIZE,
        )?;
        let mut data = float_bytes(&RECORD);
        data.resize(RECORD_SIZE - HANDLE_SIZE, 0);
        let table =
            self.address_of(handles.chunks(HANDLE_SIZE).flat_map(|handle| [handle, &data].concat()).collect())?;
        let stride = RECORD_SIZE as u64;
        let [generation, miss, callable, hits] = [(0, 1), (1, 1), (2, 1), (3, 2)].map(|(first, count)| {
            vk::StridedDeviceAddressRegionKHR { device_address: table + first * stride, stride, size: count * stride }
        });
        self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
        extension.cmd_trace_rays(self.commands, &generation, &miss, &hits, &callable, TARGET_SIZE, TARGET_SIZE, 1);
        Ok(())
    }
}
