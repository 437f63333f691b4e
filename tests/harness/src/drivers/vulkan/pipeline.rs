//! Pipelines, and the commands that run them.

use std::ffi::CString;

use anyhow::Result;
use ash::ext::{mesh_shader, transform_feedback};
use ash::vk;

use super::Gpu;
use super::memory::{LAYOUT, Object, format};
use crate::job::{Draw, Format, Framebuffer, PATCH_VERTICES, Spirv, Topology, View};
use crate::stage::Stage;

static NO_FRAMEBUFFER: &Framebuffer = &Framebuffer::new(Vec::new());

fn area(&Framebuffer { width, height, .. }: &Framebuffer) -> vk::Rect2D {
    vk::Extent2D { width, height }.into()
}

impl Gpu {
    pub(super) unsafe fn dispatch(
        &self,
        shaders: &[Spirv],
        layout: vk::PipelineLayout,
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let description =
            vk::ComputePipelineCreateInfo::default().stage(self.create_stage(&shaders[0])?).layout(layout);
        let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[description], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];
        self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        self.device.cmd_dispatch(self.commands, x, y, z);
        Ok(())
    }

    pub(super) unsafe fn draw(
        &self,
        shaders: &[Spirv],
        layout: vk::PipelineLayout,
        draw: &Draw,
        objects: &[Object],
    ) -> Result<()> {
        let (device, commands) = (&self.device, self.commands);
        let framebuffer = draw.framebuffer.as_ref();
        self.begin_rendering(framebuffer, self.create_pipeline(shaders, layout, Some(draw), framebuffer)?, objects)?;
        device.cmd_bind_index_buffer(commands, objects[draw.indices].buffer, 0, vk::IndexType::UINT32);
        for attribute in &draw.attributes {
            device.cmd_bind_vertex_buffers(commands, attribute.location, &[objects[attribute.memory].buffer], &[0]);
        }
        let capture = transform_feedback::Device::new(&self.instance, device);
        let (capture, no_counters) = (capture.fp(), std::ptr::null());
        if let Some(feedback) = &draw.feedback {
            for (index, &memory) in (0..).zip(&feedback.buffers) {
                (capture.cmd_bind_transform_feedback_buffers_ext)(
                    commands,
                    index,
                    1,
                    &objects[memory].buffer,
                    &0,
                    &vk::WHOLE_SIZE,
                );
            }
            (capture.cmd_begin_transform_feedback_ext)(commands, 0, 0, no_counters, std::ptr::null());
        }
        device.cmd_draw_indexed(commands, draw.vertices, draw.instances, 0, draw.base_vertex, draw.base_instance);
        if draw.feedback.is_some() {
            (capture.cmd_end_transform_feedback_ext)(commands, 0, 0, no_counters, std::ptr::null());
        }
        device.cmd_end_rendering(commands);
        Ok(())
    }

    pub(super) unsafe fn draw_meshes(
        &self,
        shaders: &[Spirv],
        layout: vk::PipelineLayout,
        [x, y, z]: [u32; 3],
        framebuffer: Option<&Framebuffer>,
        objects: &[Object],
    ) -> Result<()> {
        self.begin_rendering(framebuffer, self.create_pipeline(shaders, layout, None, framebuffer)?, objects)?;
        mesh_shader::Device::new(&self.instance, &self.device).cmd_draw_mesh_tasks(self.commands, x, y, z);
        self.device.cmd_end_rendering(self.commands);
        Ok(())
    }

    pub(super) unsafe fn create_stages(
        &self,
        shaders: &[Spirv],
    ) -> Result<Vec<vk::PipelineShaderStageCreateInfo<'static>>> {
        shaders.iter().map(|shader| self.create_stage(shader)).collect()
    }

    unsafe fn create_stage(&self, shader: &Spirv) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let stage = match shader.stage {
            Stage::Control => vk::ShaderStageFlags::TESSELLATION_CONTROL,
            Stage::Evaluation => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
            Stage::Task => vk::ShaderStageFlags::TASK_EXT,
            Stage::Mesh => vk::ShaderStageFlags::MESH_EXT,
            Stage::RayGeneration => vk::ShaderStageFlags::RAYGEN_KHR,
            Stage::Intersection => vk::ShaderStageFlags::INTERSECTION_KHR,
            Stage::AnyHit => vk::ShaderStageFlags::ANY_HIT_KHR,
            Stage::ClosestHit => vk::ShaderStageFlags::CLOSEST_HIT_KHR,
            Stage::Miss => vk::ShaderStageFlags::MISS_KHR,
            Stage::Callable => vk::ShaderStageFlags::CALLABLE_KHR,
            Stage::Vertex => vk::ShaderStageFlags::VERTEX,
            Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
            Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
            Stage::Compute => vk::ShaderStageFlags::COMPUTE,
        };
        let module =
            self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&shader.words), None)?;
        let name = Box::leak(CString::new(shader.entry.as_str())?.into_boxed_c_str());
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name))
    }

    unsafe fn begin_rendering(
        &self,
        framebuffer: Option<&Framebuffer>,
        pipeline: vk::Pipeline,
        objects: &[Object],
    ) -> Result<()> {
        let framebuffer = framebuffer.unwrap_or(NO_FRAMEBUFFER);
        let attach = |view| vk::RenderingAttachmentInfo::default().image_view(view).image_layout(LAYOUT);
        let mut colors = Vec::new();
        for object in framebuffer.colors.iter().map(|color| &objects[color.memory]) {
            colors.push(match object.view {
                View::Image(image) if framebuffer.samples > 1 => {
                    attach(self.create_image(image, framebuffer.samples)?.1)
                        .load_op(vk::AttachmentLoadOp::CLEAR)
                        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                        .resolve_image_view(object.image_view)
                        .resolve_image_layout(LAYOUT)
                }
                _ => attach(object.image_view),
            });
        }
        let depth = attach(framebuffer.depth.map(|memory| objects[memory].image_view).unwrap_or_default());
        let rendering = vk::RenderingInfo::default()
            .render_area(area(framebuffer))
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        self.device.cmd_begin_rendering(self.commands, &rendering);
        self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        Ok(())
    }

    unsafe fn create_pipeline(
        &self,
        shaders: &[Spirv],
        layout: vk::PipelineLayout,
        draw: Option<&Draw>,
        framebuffer: Option<&Framebuffer>,
    ) -> Result<vk::Pipeline> {
        let rasterizes = framebuffer.is_some();
        let framebuffer = framebuffer.unwrap_or(NO_FRAMEBUFFER);
        let stages = self.create_stages(shaders)?;

        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        for attribute in draw.iter().flat_map(|draw| &draw.attributes) {
            let (location, format) = (attribute.location, format(Format::Rgba32(attribute.numeric)));
            buffers.push(vk::VertexInputBindingDescription::default().binding(location).stride(16));
            attributes.push(vk::VertexInputAttributeDescription { location, binding: location, format, offset: 0 });
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let topology = draw.map(|draw| topology(draw.topology)).unwrap_or_default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let corner = match framebuffer.has_upper_left_domain {
            true => vk::TessellationDomainOrigin::UPPER_LEFT,
            false => vk::TessellationDomainOrigin::LOWER_LEFT,
        };
        let mut origin = vk::PipelineTessellationDomainOriginStateCreateInfo::default().domain_origin(corner);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(PATCH_VERTICES)
            .push_next(&mut origin);

        let (width, rows) = (framebuffer.width as f32, framebuffer.height as f32);
        let (top, height) = if framebuffer.is_y_up { (rows, -rows) } else { (0.0, rows) };
        let viewports = [vk::Viewport::default().y(top).width(width).height(height).max_depth(1.0)];
        let scissors = [area(framebuffer)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().rasterizer_discard_enable(!rasterizes).line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(framebuffer.samples));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);

        let blend = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(framebuffer.dual_source)
            .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .src_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA);
        let blends = vec![blend; framebuffer.colors.len()];
        let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let formats: Vec<_> = framebuffer.colors.iter().map(|color| format(Format::Rgba32(color.numeric))).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(framebuffer.depth.map(|_| format(Format::Depth32)).unwrap_or_default());

        let description = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blending)
            .layout(layout)
            .push_next(&mut rendering);
        let pipelines = self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[description], None);
        Ok(pipelines.map_err(|(_, error)| error)?[0])
    }
}

fn topology(topology: Topology) -> vk::PrimitiveTopology {
    match topology {
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::LinesAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::TrianglesAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
        Topology::Patches => vk::PrimitiveTopology::PATCH_LIST,
    }
}
