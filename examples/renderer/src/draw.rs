//! Draws one frame off screen, and reads it back.

use anyhow::{Error, Result, ensure};
use glow::HasContext;
use spvx::{HostState, Stage};

use crate::{Context, Picture, Scene, bind};

impl Context {
    pub fn draw(&self, translated: &spvx::Program, scene: &Scene) -> Result<Picture> {
        let (gl, program, manifest) = (&self.gl, self.link(translated)?, translated.manifest());
        let (width, height) = (scene.width.cast_signed(), scene.height.cast_signed());
        let mut pixels = vec![[0; 4]; (scene.width * scene.height) as usize];
        // SAFETY: the context is current, and every slice is as long as the sizes that go with it.
        unsafe {
            bind_framebuffer(gl, width, height)?;
            let [red, green, blue, alpha] = scene.background;
            gl.clear_color(red, green, blue, alpha);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);

            gl.use_program(Some(program));
            bind::resources(gl, program, manifest, scene)?;
            bind::attributes(gl, manifest, scene)?;
            bind::state(self, manifest)?;
            let mode = translated.stage(Stage::TessellationControl).map_or(glow::TRIANGLES, |_| glow::PATCHES);
            gl.draw_arrays_instanced(mode, 0, scene.vertex_count().cast_signed(), scene.instances.cast_signed());

            let target = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, target);
            let error = gl.get_error();
            ensure!(error == glow::NO_ERROR, "OpenGL error {error:#x}");
        }
        if manifest.host_state().contains(&HostState::MirroredRows) {
            pixels = pixels.rchunks(scene.width as usize).flatten().copied().collect();
        }
        Ok(Picture { width: scene.width, height: scene.height, pixels })
    }
}

unsafe fn bind_framebuffer(gl: &glow::Context, width: i32, height: i32) -> Result<()> {
    gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(Error::msg)?));
    for (point, format) in [(glow::COLOR_ATTACHMENT0, glow::RGBA8), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F)]
    {
        let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
        gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
        gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, point, glow::RENDERBUFFER, buffer);
    }
    gl.viewport(0, 0, width, height);
    Ok(())
}
