//! Gives a program the scene's data, going by the manifest alone.

use anyhow::{Context as _, Error, Result, bail};
use glow::HasContext;
use spvx::{HostState, ProgramManifest, Resource, ResourceKind};

use crate::{Context, Descriptor, Scene};

pub unsafe fn resource(gl: &glow::Context, program: glow::Program, resource: &Resource, scene: &Scene) -> Result<()> {
    let find = |descriptor: Option<(u32, u32)>| descriptor.and_then(|key| scene.descriptors.get(&key));
    let set_integer = |value: u32| {
        gl.uniform_1_i32(gl.get_uniform_location(program, resource.name()).as_ref(), value.cast_signed());
    };
    match (resource.kind(), find(resource.descriptor()), find(resource.sampler_descriptor())) {
        (ResourceKind::PushConstants, ..) => block(gl, program, resource, &scene.push_constants)?,
        (ResourceKind::UniformBuffer, Some(Descriptor::Buffer(bytes)), _) => block(gl, program, resource, bytes)?,
        (
            ResourceKind::CombinedSampler,
            Some(Descriptor::Texture { side, texels }),
            Some(Descriptor::NearestSampler),
        ) => {
            let unit = resource.slot().context("the sampler has no unit")?;
            texture(gl, unit, side.cast_signed(), texels)?;
            set_integer(unit);
        }
        (ResourceKind::FramebufferHeight, ..) => set_integer(scene.height),
        (ResourceKind::BaseInstance, ..) => set_integer(0),
        (kind, ..) => bail!("the scene has no {kind:?} for `{}`", resource.name()),
    }
    Ok(())
}

unsafe fn block(gl: &glow::Context, program: glow::Program, resource: &Resource, bytes: &[u8]) -> Result<()> {
    let (slot, size) = resource.slot().zip(resource.size()).context("the target has no uniform blocks")?;
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().max(size as usize), 0);
    gl.bind_buffer_base(glow::UNIFORM_BUFFER, slot, Some(gl.create_buffer().map_err(Error::msg)?));
    gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, &padded, glow::STATIC_DRAW);
    // The driver may have found that nothing depends on the block.
    if let Some(index) = gl.get_uniform_block_index(program, resource.name()) {
        gl.uniform_block_binding(program, index, slot);
    }
    Ok(())
}

unsafe fn texture(gl: &glow::Context, unit: u32, side: i32, texels: &[[u8; 4]]) -> Result<()> {
    gl.active_texture(glow::TEXTURE0 + unit);
    gl.bind_texture(glow::TEXTURE_2D, Some(gl.create_texture().map_err(Error::msg)?));
    let (format, data) = (glow::RGBA8.cast_signed(), glow::PixelUnpackData::Slice(Some(texels.as_flattened())));
    gl.tex_image_2d(glow::TEXTURE_2D, 0, format, side, side, 0, glow::RGBA, glow::UNSIGNED_BYTE, data);
    for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
        gl.tex_parameter_i32(glow::TEXTURE_2D, filter, glow::NEAREST.cast_signed());
    }
    Ok(())
}

pub unsafe fn attributes(gl: &glow::Context, manifest: &ProgramManifest, scene: &Scene) -> Result<()> {
    gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
    for attribute in manifest.attributes() {
        let location = attribute.location();
        let values = scene.attributes.get(location as usize).context("the scene lacks an attribute")?;
        let mut values = values.clone();
        if manifest.host_state().contains(&HostState::FirstProvokingVertex) {
            // OpenGL ES always takes the last vertex, so each triangle starts one vertex later.
            values.chunks_exact_mut(3).for_each(|triangle| triangle.rotate_left(1));
        }
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer().map_err(Error::msg)?));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(&values), glow::STATIC_DRAW);
        gl.enable_vertex_attrib_array(location);
        gl.vertex_attrib_pointer_f32(location, 4, glow::FLOAT, false, 0, 0);
    }
    Ok(())
}

pub unsafe fn state(context: &Context, manifest: &ProgramManifest) -> Result<()> {
    let gl = &context.gl;
    // What the scene's pipeline has on Vulkan.
    gl.enable(glow::DEPTH_TEST);
    gl.front_face(glow::CCW);
    for state in manifest.host_state() {
        match state {
            HostState::OppositeFrontFace => gl.front_face(glow::CW),
            HostState::ZeroToOneDepth => context.clip_depth_at_zero()?,
            HostState::ProgramPointSize => gl.enable(glow::PROGRAM_POINT_SIZE),
            HostState::SeamlessCubeMaps => gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS),
            // These are seen to where pixels are read and where vertices are uploaded.
            HostState::MirroredRows | HostState::FirstProvokingVertex => {}
            other => bail!("the renderer cannot set {other:?}"),
        }
    }
    Ok(())
}
