//! Compiles and links the sources, and makes the settings that go by name.

use std::ffi::CString;
use std::{mem, ptr};

use anyhow::{Result, bail, ensure};
use gl::types::{GLboolean, GLchar, GLint, GLsizei, GLuint};

use super::context::Context;
use super::generate;
use crate::job::{Kind, Program, Uniform};
use crate::stage::Stage;

/// Where stages meet by location, each is a program of its own, so that nothing is optimised across them.
pub unsafe fn install(context: &Context, program: &Program) -> Result<()> {
    if !program.version.locates_varyings() {
        return link(context, program, &program.sources).map(drop);
    }
    let pipeline = generate(gl::GenProgramPipelines);
    gl::BindProgramPipeline(pipeline);
    for source in program.sources.chunks(1) {
        gl::UseProgramStages(pipeline, stage_enums(source[0].0)?.1, link(context, program, source)?);
    }
    gl::UseProgram(0);
    Ok(())
}

/// The shader type and the stage's bit.
fn stage_enums(stage: Stage) -> Result<(GLuint, GLuint)> {
    Ok(match stage {
        Stage::Vertex => (gl::VERTEX_SHADER, gl::VERTEX_SHADER_BIT),
        Stage::Control => (gl::TESS_CONTROL_SHADER, gl::TESS_CONTROL_SHADER_BIT),
        Stage::Evaluation => (gl::TESS_EVALUATION_SHADER, gl::TESS_EVALUATION_SHADER_BIT),
        Stage::Geometry => (gl::GEOMETRY_SHADER, gl::GEOMETRY_SHADER_BIT),
        Stage::Fragment => (gl::FRAGMENT_SHADER, gl::FRAGMENT_SHADER_BIT),
        Stage::Compute => (gl::COMPUTE_SHADER, gl::COMPUTE_SHADER_BIT),
        other => bail!("llvmpipe has no {other:?} shaders"),
    })
}

/// Leaves the new program in use.
unsafe fn link(context: &Context, program: &Program, sources: &[(Stage, String)]) -> Result<GLuint> {
    let name = gl::CreateProgram();
    for (stage, source) in sources {
        let shader = gl::CreateShader(stage_enums(*stage)?.0);
        gl::ShaderSource(shader, 1, &text(source).as_ptr(), ptr::null());
        gl::CompileShader(shader);
        let mut compiled = 0;
        gl::GetShaderiv(shader, gl::COMPILE_STATUS, &mut compiled);
        ensure!(compiled != 0, "Mesa rejects the {stage:?} shader: {}", log(gl::GetShaderInfoLog, shader));
        gl::AttachShader(name, shader);
    }
    for (attribute, location) in &program.attributes {
        gl::BindAttribLocation(name, *location, text(attribute).as_ptr());
    }
    for (output, location, index) in &program.fragment_outputs {
        gl::BindFragDataLocationIndexed(name, *location, *index, text(output).as_ptr());
    }
    if program.version.locates_varyings() {
        gl::ProgramParameteri(name, gl::PROGRAM_SEPARABLE, gl::TRUE.into());
    }
    gl::LinkProgram(name);
    let mut linked = 0;
    gl::GetProgramiv(name, gl::LINK_STATUS, &mut linked);
    ensure!(linked != 0, "Mesa cannot link the program: {}", log(gl::GetProgramInfoLog, name));
    gl::UseProgram(name);
    program.uniforms.iter().for_each(|uniform| set_uniform(context, name, uniform));
    program.blocks.iter().for_each(|(kind, block, slot)| bind_block(name, *kind, block, *slot));
    Ok(name)
}

/// A program that lacks the uniform gives location -1, which is ignored.
unsafe fn set_uniform(context: &Context, program: GLuint, uniform: &Uniform) {
    type SetVectors = unsafe extern "system" fn(GLint, GLsizei, *const u32);
    type SetMatrices = unsafe extern "system" fn(GLint, GLsizei, GLboolean, *const u32);
    let location = gl::GetUniformLocation(program, text(&uniform.name).as_ptr());
    let setter = context.function(&format!("glUniform{}", uniform.setter));
    let (count, words) = (uniform.count.cast_signed(), uniform.words.as_ptr());
    if uniform.setter.starts_with("Matrix") {
        mem::transmute::<*const (), SetMatrices>(setter)(location, count, gl::FALSE, words);
    } else {
        mem::transmute::<*const (), SetVectors>(setter)(location, count, words);
    }
}

unsafe fn bind_block(program: GLuint, kind: Kind, block: &str, slot: u32) {
    let block = text(block);
    let (index, bind): (_, unsafe fn(GLuint, GLuint, GLuint)) = if kind == Kind::UniformBuffer {
        (gl::GetUniformBlockIndex(program, block.as_ptr()), gl::UniformBlockBinding)
    } else {
        (gl::GetProgramResourceIndex(program, gl::SHADER_STORAGE_BLOCK, block.as_ptr()), gl::ShaderStorageBlockBinding)
    };
    if index != gl::INVALID_INDEX {
        bind(program, index, slot);
    }
}

fn text(string: &str) -> CString {
    CString::new(string).expect("GLSL has no null characters")
}

unsafe fn log(read: unsafe fn(GLuint, GLsizei, *mut GLsizei, *mut GLchar), object: GLuint) -> String {
    let (mut bytes, mut length) = ([0; 4096], 0);
    read(object, bytes.len() as GLsizei, &mut length, bytes.as_mut_ptr().cast());
    String::from_utf8_lossy(&bytes[..length as usize]).into()
}
