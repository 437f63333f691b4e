//! Buffers, textures and samplers.

use std::mem::transmute;

use gl::types::{GLenum, GLint, GLuint};

use super::context::Context;
use super::generate;
use crate::job::{Binding, Element, Format, Image, Kind, Memory, Numeric, Sampler, Shape, View, Wrap};

pub struct Object<'job> {
    pub buffer: GLuint,
    pub texture: GLuint,
    target: GLenum,
    memory: &'job Memory,
}

impl<'job> Object<'job> {
    pub unsafe fn upload(memory: &'job Memory, es: bool) -> Self {
        let (buffer, texture) = (generate(gl::GenBuffers), generate(gl::GenTextures));
        gl::BindBuffer(gl::COPY_READ_BUFFER, buffer);
        gl::BufferData(
            gl::COPY_READ_BUFFER,
            memory.bytes.len() as isize,
            memory.bytes.as_ptr().cast(),
            gl::DYNAMIC_READ,
        );
        let target = if let View::Image(image) = memory.view { target(image, es) } else { gl::TEXTURE_BUFFER };
        if !matches!(memory.view, View::Buffer) {
            gl::BindTexture(target, texture);
        }
        match memory.view {
            View::Buffer => {}
            View::TexelBuffer(format) => gl::TexBuffer(target, formats(format).0, buffer),
            View::Image(image) => fill_texture(target, image, &memory.bytes),
        }
        Self { buffer, texture, target, memory }
    }

    pub unsafe fn bind(&self, kind: Kind, slot: u32, sampler: Sampler) {
        match (kind, self.memory.view) {
            (Kind::UniformBuffer, _) => gl::BindBufferBase(gl::UNIFORM_BUFFER, slot, self.buffer),
            (Kind::StorageBuffer, _) => gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, slot, self.buffer),
            (Kind::StorageImage, View::TexelBuffer(format) | View::Image(Image { format, .. })) => {
                gl::BindImageTexture(slot, self.texture, 0, gl::TRUE, 0, gl::READ_WRITE, formats(format).0);
            }
            _ => {
                gl::ActiveTexture(gl::TEXTURE0 + slot);
                gl::BindTexture(self.target, self.texture);
                gl::BindSampler(slot, create_sampler(sampler));
            }
        }
    }

    pub unsafe fn download(&self) -> Vec<u8> {
        let mut bytes = self.memory.bytes.clone();
        match self.memory.view {
            View::Image(image) if image.writable => self.read_pixels(image, &mut bytes),
            View::Image(_) => {}
            View::Buffer | View::TexelBuffer(_) => {
                gl::BindBuffer(gl::COPY_READ_BUFFER, self.buffer);
                let mapped = gl::MapBufferRange(gl::COPY_READ_BUFFER, 0, bytes.len() as isize, gl::MAP_READ_BIT);
                mapped.cast::<u8>().copy_to(bytes.as_mut_ptr(), bytes.len());
            }
        }
        bytes
    }

    /// ES can read a texture only through a framebuffer, a layer at a time.
    unsafe fn read_pixels(&self, image: Image, bytes: &mut [u8]) {
        let [width, height, _] = image.extent;
        let (_, channels, channel_type) = formats(image.format);
        let (framebuffer, texture) = (gl::READ_FRAMEBUFFER, self.texture);
        let point = if image.format == Format::Depth32 { gl::DEPTH_ATTACHMENT } else { gl::COLOR_ATTACHMENT0 };
        gl::BindFramebuffer(framebuffer, generate(gl::GenFramebuffers));
        for (layer, bytes) in (0..).zip(bytes.chunks_mut((width * height) as usize * image.format.texel_size())) {
            match self.target {
                gl::TEXTURE_1D => gl::FramebufferTexture1D(framebuffer, point, self.target, texture, 0),
                gl::TEXTURE_2D => gl::FramebufferTexture2D(framebuffer, point, self.target, texture, 0),
                gl::TEXTURE_CUBE_MAP => gl::FramebufferTexture2D(framebuffer, point, face(layer), texture, 0),
                _ => gl::FramebufferTextureLayer(framebuffer, point, texture, 0, layer as GLint),
            }
            gl::ReadPixels(0, 0, width as GLint, height as GLint, channels, channel_type, bytes.as_mut_ptr().cast());
        }
    }
}

/// Binds a storage buffer that has a resident handle for each of the binding's images.
pub unsafe fn bind_handles(context: &Context, binding: &Binding, objects: &[Object]) {
    let get: unsafe extern "system" fn(GLuint, GLuint) -> u64 =
        transmute(context.function("glGetTextureSamplerHandleARB"));
    let make_resident: unsafe extern "system" fn(u64) = transmute(context.function("glMakeTextureHandleResidentARB"));
    let handle = |element: &Element| Some(get(objects[element.memory?].texture, create_sampler(element.sampler?)));
    let handles: Vec<u64> = binding.elements.iter().filter_map(handle).collect();
    handles.iter().for_each(|&handle| make_resident(handle));
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, binding.slot, generate(gl::GenBuffers));
    gl::BufferData(
        gl::SHADER_STORAGE_BUFFER,
        size_of_val(&handles[..]) as isize,
        handles.as_ptr().cast(),
        gl::STATIC_DRAW,
    );
}

/// ES has no 1D textures; a 2D one with a single row stands in.
fn target(image: Image, es: bool) -> GLenum {
    match (image.shape, image.arrayed) {
        (Shape::Line, false) if !es => gl::TEXTURE_1D,
        (Shape::Line, true) if !es => gl::TEXTURE_1D_ARRAY,
        (Shape::Line | Shape::Plane, false) => gl::TEXTURE_2D,
        (Shape::Line | Shape::Plane, true) => gl::TEXTURE_2D_ARRAY,
        (Shape::Cube, false) => gl::TEXTURE_CUBE_MAP,
        (Shape::Cube, true) => gl::TEXTURE_CUBE_MAP_ARRAY,
        (Shape::Volume, _) => gl::TEXTURE_3D,
    }
}

fn face(index: u32) -> GLenum {
    gl::TEXTURE_CUBE_MAP_POSITIVE_X + index
}

unsafe fn fill_texture(target: GLenum, image: Image, bytes: &[u8]) {
    let (internal, channels, channel_type) = formats(image.format);
    // OpenGL counts layers along the first axis that the texture leaves free.
    let with_layers = |[width, height, depth]: [u32; 3]| match target {
        gl::TEXTURE_1D_ARRAY => [width, image.layers, 1].map(u32::cast_signed),
        _ => [width, height, depth * image.layers].map(u32::cast_signed),
    };
    let ([width, height, depth], levels) = (with_layers(image.extent), image.levels.cast_signed());
    match target {
        gl::TEXTURE_1D => gl::TexStorage1D(target, levels, internal, width),
        gl::TEXTURE_1D_ARRAY | gl::TEXTURE_2D | gl::TEXTURE_CUBE_MAP => {
            gl::TexStorage2D(target, levels, internal, width, height);
        }
        _ => gl::TexStorage3D(target, levels, internal, width, height, depth),
    }
    // The default filter is linear, with which an integer texture is incomplete even as a storage image.
    gl::TexParameteri(target, gl::TEXTURE_MIN_FILTER, gl::NEAREST_MIPMAP_NEAREST as GLint);
    gl::TexParameteri(target, gl::TEXTURE_MAG_FILTER, gl::NEAREST as GLint);
    for level in image.mip_levels() {
        let ([width, height, depth], index) = (with_layers(level.extent), level.index.cast_signed());
        let bytes = &bytes[level.offset..][..level.size];
        let fill_plane = |target, bytes: &[u8]| {
            gl::TexSubImage2D(target, index, 0, 0, width, height, channels, channel_type, bytes.as_ptr().cast());
        };
        match target {
            gl::TEXTURE_1D => gl::TexSubImage1D(target, index, 0, width, channels, channel_type, bytes.as_ptr().cast()),
            gl::TEXTURE_1D_ARRAY | gl::TEXTURE_2D => fill_plane(target, bytes),
            gl::TEXTURE_CUBE_MAP => {
                (0..).zip(bytes.chunks(level.size / 6)).for_each(|(at, bytes)| fill_plane(face(at), bytes))
            }
            _ => gl::TexSubImage3D(
                target,
                index,
                0,
                0,
                0,
                width,
                height,
                depth,
                channels,
                channel_type,
                bytes.as_ptr().cast(),
            ),
        }
    }
}

unsafe fn create_sampler(sampler: Sampler) -> GLuint {
    let wrap = match sampler.wrap {
        Wrap::Repeat => gl::REPEAT,
        Wrap::Mirror => gl::MIRRORED_REPEAT,
        Wrap::Clamp => gl::CLAMP_TO_EDGE,
    };
    let name = generate(gl::GenSamplers);
    for (parameter, value) in [
        (gl::TEXTURE_MIN_FILTER, gl::NEAREST_MIPMAP_NEAREST),
        (gl::TEXTURE_MAG_FILTER, gl::NEAREST),
        (gl::TEXTURE_WRAP_S, wrap),
        (gl::TEXTURE_WRAP_T, wrap),
        (gl::TEXTURE_WRAP_R, wrap),
        (gl::TEXTURE_COMPARE_MODE, if sampler.compares { gl::COMPARE_REF_TO_TEXTURE } else { gl::NONE }),
        (gl::TEXTURE_COMPARE_FUNC, gl::LEQUAL),
    ] {
        gl::SamplerParameteri(name, parameter, value as GLint);
    }
    name
}

/// The internal format, the channels and the channel type.
pub fn formats(format: Format) -> (GLenum, GLenum, GLenum) {
    match format {
        Format::Rgba32(Numeric::Float) => (gl::RGBA32F, gl::RGBA, gl::FLOAT),
        Format::Rgba32(Numeric::Signed) => (gl::RGBA32I, gl::RGBA_INTEGER, gl::INT),
        Format::Rgba32(Numeric::Unsigned) => (gl::RGBA32UI, gl::RGBA_INTEGER, gl::UNSIGNED_INT),
        Format::R32(Numeric::Float) => (gl::R32F, gl::RED, gl::FLOAT),
        Format::R32(Numeric::Signed) => (gl::R32I, gl::RED_INTEGER, gl::INT),
        Format::R32(Numeric::Unsigned) => (gl::R32UI, gl::RED_INTEGER, gl::UNSIGNED_INT),
        Format::Rg32Float => (gl::RG32F, gl::RG, gl::FLOAT),
        Format::Rgba8Unorm => (gl::RGBA8, gl::RGBA, gl::UNSIGNED_BYTE),
        Format::Rgba8Snorm => (gl::RGBA8_SNORM, gl::RGBA, gl::BYTE),
        Format::Depth32 => (gl::DEPTH_COMPONENT32F, gl::DEPTH_COMPONENT, gl::FLOAT),
    }
}
