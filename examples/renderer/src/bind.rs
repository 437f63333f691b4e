//! Gives a program the scene's data, going by the manifest alone.

use std::ops::Range;

use anyhow::{Context as _, Error, Result, bail};
use glow::HasContext;
use spvx::{HostState, Manifest, ProgramManifest, Resource, ResourceForm, ResourceKind};

use crate::{Context, Descriptor, Scene};

/// How many texels of 16 bytes a row has, where a 2D texture stands for a storage buffer. Any width will do.
const ROW_TEXELS: usize = 64;

/// An internal format, its channels and their type.
const RGBA8: [u32; 3] = [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE];
const RGBA32UI: [u32; 3] = [glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT];

pub unsafe fn resources(
    gl: &glow::Context,
    program: glow::Program,
    manifest: &ProgramManifest,
    scene: &Scene,
) -> Result<()> {
    let find = |descriptor: Option<(u32, u32)>| descriptor.and_then(|key| scene.descriptors.get(&key));
    for resource in manifest.resources() {
        match (resource.kind(), find(resource.descriptor()), find(resource.sampler_descriptor())) {
            (ResourceKind::PushConstants, ..) => block(gl, program, resource, &scene.push_constants_for(manifest))?,
            (ResourceKind::UniformBuffer, Some(Descriptor::Buffer(bytes)), _) => block(gl, program, resource, bytes)?,
            (ResourceKind::StorageBuffer, Some(Descriptor::Storage(bytes)), _) => {
                storage(gl, program, resource, bytes)?
            }
            (ResourceKind::AddressedMemory, ..) if let Some(addressed) = &scene.addressed => {
                storage(gl, program, resource, &addressed.bytes)?
            }
            (
                ResourceKind::CombinedSampler,
                Some(Descriptor::Textures { side, each }),
                Some(Descriptor::NearestSampler),
            ) => {
                for (unit, texels) in units(gl, program, resource)?.zip(each) {
                    texture(gl, unit, [*side; 2], RGBA8, texels.as_flattened())?;
                }
            }
            (ResourceKind::FramebufferHeight, ..) => set_integers(gl, program, resource, [scene.height]),
            (ResourceKind::BaseInstance, ..) => set_integers(gl, program, resource, [0]),
            (kind, ..) => bail!("the scene has no {kind:?} for `{}`", resource.name()),
        }
    }
    Ok(())
}

unsafe fn set_integers(
    gl: &glow::Context,
    program: glow::Program,
    uniform: &Resource,
    values: impl IntoIterator<Item = u32>,
) {
    let values: Vec<i32> = values.into_iter().map(u32::cast_signed).collect();
    gl.uniform_1_i32_slice(gl.get_uniform_location(program, uniform.name()).as_ref(), &values);
}

/// Points a sampler, or each of an array, at its texture unit, and gives those units.
unsafe fn units(gl: &glow::Context, program: glow::Program, sampler: &Resource) -> Result<Range<u32>> {
    let (first, count) = sampler.slot().zip(sampler.count()).context("the sampler has no units")?;
    set_integers(gl, program, sampler, first..first + count);
    Ok(first..first + count)
}

/// Binds a buffer that the shaders only read, in the form that the manifest has for it.
unsafe fn storage(gl: &glow::Context, program: glow::Program, resource: &Resource, bytes: &[u8]) -> Result<()> {
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().next_multiple_of(16 * ROW_TEXELS), 0);
    match resource.form() {
        None => {
            let (slot, buffer) =
                (resource.slot().context("the buffer has no slot")?, gl.create_buffer().map_err(Error::msg)?);
            gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, slot, Some(buffer));
            gl.buffer_data_u8_slice(glow::SHADER_STORAGE_BUFFER, bytes, glow::STATIC_DRAW);
            Ok(())
        }
        Some(ResourceForm::Texture2d) => {
            let size = [ROW_TEXELS, padded.len() / (16 * ROW_TEXELS)].map(|length| length as u32);
            texture(gl, units(gl, program, resource)?.start, size, RGBA32UI, &padded)
        }
        Some(form) => bail!("the renderer cannot bind `{}` as a {form:?}", resource.name()),
    }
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

unsafe fn texture(gl: &glow::Context, unit: u32, size: [u32; 2], format: [u32; 3], bytes: &[u8]) -> Result<()> {
    gl.active_texture(glow::TEXTURE0 + unit);
    gl.bind_texture(glow::TEXTURE_2D, Some(gl.create_texture().map_err(Error::msg)?));
    let ([width, height], [internal, channels, ty]) = (size.map(u32::cast_signed), format);
    let data = glow::PixelUnpackData::Slice(Some(bytes));
    gl.tex_image_2d(glow::TEXTURE_2D, 0, internal.cast_signed(), width, height, 0, channels, ty, data);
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
            HostState::ClipDistances => {
                let count = manifest.stages().iter().map(Manifest::clip_distances).max().unwrap_or(0);
                (0..count).for_each(|index| gl.enable(glow::CLIP_DISTANCE0 + index));
            }
            // These are seen to where pixels are read and where vertices are uploaded.
            HostState::MirroredRows | HostState::FirstProvokingVertex => {}
            other => bail!("the renderer cannot set {other:?}"),
        }
    }
    Ok(())
}
