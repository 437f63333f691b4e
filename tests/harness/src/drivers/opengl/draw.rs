//! Draws with the state that gives the same picture as Vulkan.

use std::ptr;

use gl::types::{GLenum, GLint, GLuint};

use super::generate;
use super::memory::{Object, formats};
use crate::job::{Draw, Format, Framebuffer, Numeric, PATCH_VERTICES, TARGET_SIZE, Topology};

const SIZE: GLint = TARGET_SIZE as GLint;

pub unsafe fn draw(draw: &Draw, objects: &[Object]) {
    set_vertices(draw, objects);
    if draw.topology == Topology::Patches {
        gl::PatchParameteri(gl::PATCH_VERTICES, PATCH_VERTICES.cast_signed());
    }
    let submit = || {
        let (vertices, instances) = (draw.vertices.cast_signed(), draw.instances.cast_signed());
        let &Draw { base_vertex, base_instance, .. } = draw;
        let (ty, first) = (gl::UNSIGNED_INT, ptr::null());
        gl::DrawElementsInstancedBaseVertexBaseInstance(
            mode(draw.topology),
            vertices,
            ty,
            first,
            instances,
            base_vertex,
            base_instance,
        );
    };
    let Some(framebuffer) = &draw.framebuffer else {
        create_framebuffer(0);
        gl::Enable(gl::RASTERIZER_DISCARD);
        let Some(feedback) = &draw.feedback else { return submit() };
        for (index, &memory) in (0..).zip(&feedback.buffers) {
            gl::BindBufferBase(gl::TRANSFORM_FEEDBACK_BUFFER, index, objects[memory].buffer);
        }
        gl::BeginTransformFeedback(mode(feedback.topology));
        submit();
        return gl::EndTransformFeedback();
    };
    set_rasterization(framebuffer);
    let resolved = attach_textures(framebuffer, objects);
    let multisampled = (framebuffer.samples > 1).then(|| attach_multisampled(framebuffer));
    submit();
    if let Some(multisampled) = multisampled {
        resolve(multisampled, resolved, framebuffer.colors.len());
    }
}

fn mode(topology: Topology) -> GLenum {
    match topology {
        Topology::Points => gl::POINTS,
        Topology::Lines => gl::LINES,
        Topology::LinesAdjacency => gl::LINES_ADJACENCY,
        Topology::Triangles => gl::TRIANGLES,
        Topology::TrianglesAdjacency => gl::TRIANGLES_ADJACENCY,
        Topology::Patches => gl::PATCHES,
    }
}

unsafe fn set_vertices(draw: &Draw, objects: &[Object]) {
    gl::BindVertexArray(generate(gl::GenVertexArrays));
    gl::BindBuffer(gl::ELEMENT_ARRAY_BUFFER, objects[draw.indices].buffer);
    for attribute in &draw.attributes {
        let (_, _, ty) = formats(Format::Rgba32(attribute.numeric));
        gl::BindBuffer(gl::ARRAY_BUFFER, objects[attribute.memory].buffer);
        gl::EnableVertexAttribArray(attribute.location);
        gl::VertexAttribDivisor(attribute.location, attribute.per_instance.into());
        match attribute.numeric {
            Numeric::Float => gl::VertexAttribPointer(attribute.location, 4, ty, gl::FALSE, 0, ptr::null()),
            Numeric::Signed | Numeric::Unsigned => gl::VertexAttribIPointer(attribute.location, 4, ty, 0, ptr::null()),
        }
    }
}

unsafe fn set_rasterization(framebuffer: &Framebuffer) {
    gl::Viewport(0, 0, framebuffer.width.cast_signed(), SIZE);
    // The rows lie in memory as they do on Vulkan, but OpenGL takes the first for the bottom one.
    gl::FrontFace(gl::CW);
    gl::Enable(gl::DEPTH_TEST);
    if framebuffer.dual_source {
        gl::Enable(gl::BLEND);
        gl::BlendFuncSeparate(gl::SRC1_COLOR, gl::ZERO, gl::SRC1_ALPHA, gl::ZERO);
    }
}

unsafe fn create_framebuffer(colors: usize) -> GLuint {
    let name = generate(gl::GenFramebuffers);
    gl::BindFramebuffer(gl::FRAMEBUFFER, name);
    if colors == 0 {
        gl::FramebufferParameteri(gl::FRAMEBUFFER, gl::FRAMEBUFFER_DEFAULT_WIDTH, SIZE);
        gl::FramebufferParameteri(gl::FRAMEBUFFER, gl::FRAMEBUFFER_DEFAULT_HEIGHT, SIZE);
    }
    let points: Vec<_> = (gl::COLOR_ATTACHMENT0..).take(colors).collect();
    gl::DrawBuffers(colors as GLint, points.as_ptr());
    name
}

unsafe fn attach_textures(framebuffer: &Framebuffer, objects: &[Object]) -> GLuint {
    let name = create_framebuffer(framebuffer.colors.len());
    let colors = framebuffer.colors.iter().map(|color| (gl::COLOR_ATTACHMENT0 + color.location, color.memory));
    for (point, memory) in colors.chain(framebuffer.depth.map(|memory| (gl::DEPTH_ATTACHMENT, memory))) {
        gl::FramebufferTexture2D(gl::FRAMEBUFFER, point, gl::TEXTURE_2D, objects[memory].texture, 0);
    }
    name
}

unsafe fn attach_multisampled(framebuffer: &Framebuffer) -> GLuint {
    let name = create_framebuffer(framebuffer.colors.len());
    if framebuffer.colors.is_empty() {
        gl::FramebufferParameteri(gl::FRAMEBUFFER, gl::FRAMEBUFFER_DEFAULT_SAMPLES, framebuffer.samples.cast_signed());
    }
    for color in &framebuffer.colors {
        let (buffer, (internal, ..)) = (generate(gl::GenRenderbuffers), formats(Format::Rgba32(color.numeric)));
        gl::BindRenderbuffer(gl::RENDERBUFFER, buffer);
        gl::RenderbufferStorageMultisample(gl::RENDERBUFFER, framebuffer.samples.cast_signed(), internal, SIZE, SIZE);
        gl::FramebufferRenderbuffer(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0 + color.location, gl::RENDERBUFFER, buffer);
    }
    gl::Clear(gl::COLOR_BUFFER_BIT);
    name
}

unsafe fn resolve(from: GLuint, to: GLuint, colors: usize) {
    gl::BindFramebuffer(gl::READ_FRAMEBUFFER, from);
    gl::BindFramebuffer(gl::DRAW_FRAMEBUFFER, to);
    for (index, point) in (0..colors).zip(gl::COLOR_ATTACHMENT0..) {
        let mut points = vec![gl::NONE; colors];
        points[index] = point;
        gl::ReadBuffer(point);
        gl::DrawBuffers(colors as GLint, points.as_ptr());
        gl::BlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, gl::COLOR_BUFFER_BIT, gl::NEAREST);
    }
}
