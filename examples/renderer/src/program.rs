//! Compiles and links the translated stages.

use anyhow::{Error, Result, bail, ensure};
use glow::HasContext;
use spvx::Stage;

use crate::Context;

impl Context {
    /// Fails with the driver's log.
    pub fn link(&self, translated: &spvx::Program) -> Result<glow::Program> {
        let gl = &self.gl;
        // SAFETY: the context is current, and each object is one that it has just made.
        unsafe {
            let program = gl.create_program().map_err(Error::msg)?;
            for stage in translated.stages() {
                let shader = gl.create_shader(shader_type(stage.stage())?).map_err(Error::msg)?;
                gl.shader_source(shader, stage.source());
                gl.compile_shader(shader);
                ensure!(gl.get_shader_compile_status(shader), "{}: {}", stage.stage(), gl.get_shader_info_log(shader));
                gl.attach_shader(program, shader);
            }
            for attribute in translated.manifest().attributes() {
                gl.bind_attrib_location(program, attribute.location(), attribute.name());
            }
            gl.link_program(program);
            ensure!(gl.get_program_link_status(program), "cannot link: {}", gl.get_program_info_log(program));
            Ok(program)
        }
    }
}

fn shader_type(stage: Stage) -> Result<u32> {
    Ok(match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessellationControl => glow::TESS_CONTROL_SHADER,
        Stage::TessellationEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        other => bail!("a {other} shader draws nothing on OpenGL"),
    })
}
