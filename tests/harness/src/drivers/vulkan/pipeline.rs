//! Pipelines, and the commands that run them.

use std::ffi::CString;

use anyhow::Result;
use ash::vk;

use super::Gpu;
use super::memory::{LAYOUT, Object, format};
use crate::job::{Draw, Format, Framebuffer, Spirv, Stage, TARGET_SIZE, View};

const AREA: vk::Rect2D = vk::Rect2D {
    offset: vk::Offset2D { x: 0, y: 0 },
    extent: vk::Extent2D { width: TARGET_SIZE, height: TARGET_SIZE },
};
const NO_FRAMEBUFFER: &Framebuffer = &Framebuffer { colors: Vec::new(), depth: None, samples: 1, dual_source: false };

impl Gpu {
    pub(super) unsafe fn dispatch(
        &self,
        shader: &Spirv,
        layout: vk::PipelineLayout,
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let description = vk::ComputePipelineCreateInfo::default().stage(self.create_stage(shader)?).layout(layout);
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
        self.begin_rendering(draw.framebuffer.as_ref().unwrap_or(NO_FRAMEBUFFER), objects)?;
        device.cmd_bind_pipeline(
            commands,
            vk::PipelineBindPoint::GRAPHICS,
            self.create_pipeline(shaders, layout, draw)?,
        );
        device.cmd_bind_index_buffer(commands, objects[draw.indices].buffer, 0, vk::IndexType::UINT32);
        for attribute in &draw.attributes {
            device.cmd_bind_vertex_buffers(commands, attribute.location, &[objects[attribute.memory].buffer], &[0]);
        }
        device.cmd_draw_indexed(commands, draw.vertices, draw.instances, 0, draw.base_vertex, draw.base_instance);
        device.cmd_end_rendering(commands);
        Ok(())
    }

    unsafe fn create_stage(&self, shader: &Spirv) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let stage = match shader.stage {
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

    unsafe fn begin_rendering(&self, framebuffer: &Framebuffer, objects: &[Object]) -> Result<()> {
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
            .render_area(AREA)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        self.device.cmd_begin_rendering(self.commands, &rendering);
        Ok(())
    }

    unsafe fn create_pipeline(
        &self,
        shaders: &[Spirv],
        layout: vk::PipelineLayout,
        draw: &Draw,
    ) -> Result<vk::Pipeline> {
        let rasterizes = draw.framebuffer.is_some();
        let framebuffer = draw.framebuffer.as_ref().unwrap_or(NO_FRAMEBUFFER);
        let stages = shaders.iter().map(|shader| self.create_stage(shader)).collect::<Result<Vec<_>>>()?;

        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        for attribute in &draw.attributes {
            let (location, format) = (attribute.location, format(Format::Rgba32(attribute.numeric)));
            buffers.push(vk::VertexInputBindingDescription::default().binding(location).stride(16));
            attributes.push(vk::VertexInputAttributeDescription { location, binding: location, format, offset: 0 });
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let topology =
            if rasterizes { vk::PrimitiveTopology::TRIANGLE_LIST } else { vk::PrimitiveTopology::POINT_LIST };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);

        let viewports = [vk::Viewport::default().width(TARGET_SIZE as f32).height(TARGET_SIZE as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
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
