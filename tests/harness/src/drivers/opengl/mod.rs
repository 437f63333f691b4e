//! Runs a job on llvmpipe, in an OpenGL or an OpenGL ES context, with the calls that the two share.
#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is a call to the driver")]

mod context;
mod draw;
mod memory;

use std::ffi::CString;
use std::ptr;

use anyhow::{Result, ensure};
use gl::types::{GLsizei, GLuint};

use crate::job::{Job, Outcome, Stage, Work};
use memory::Object;

pub unsafe fn run(job: &Job, es: bool, sources: &[(Stage, String)], uniforms: &[(String, i32)]) -> Result<Outcome> {
    // ES wants the same types on both sides of a varying, but a partner stage goes by location alone.
    let checks_errors = !es || sources.len() == 1;
    context::make_current(es, checks_errors)?;
    let pipeline = generate(gl::GenProgramPipelines);
    gl::BindProgramPipeline(pipeline);
    for (stage, source) in sources {
        add_stage(pipeline, *stage, source, uniforms)?;
    }
    let objects: Vec<_> = job.memories.iter().map(|memory| Object::upload(memory, es)).collect();
    for binding in &job.bindings {
        for (slot, element) in (binding.slot..).zip(&binding.elements) {
            if let Some(memory) = element.memory {
                objects[memory].bind(binding.kind, slot, element.sampler.unwrap_or_default());
            }
        }
    }
    check("binding")?;
    match &job.work {
        &Work::Dispatch([x, y, z]) => gl::DispatchCompute(x, y, z),
        Work::Draw(draw) => draw::draw(draw, &objects),
    }
    gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
    check("running")?;
    let outcome = objects.iter().map(|object| object.download()).collect();
    check("reading back")?;
    Ok(outcome)
}

unsafe fn generate(function: unsafe fn(GLsizei, *mut GLuint)) -> GLuint {
    let mut name = 0;
    function(1, &mut name);
    name
}

unsafe fn check(activity: &str) -> Result<()> {
    let error = gl::GetError();
    ensure!(error == gl::NO_ERROR, "OpenGL error {error:#x} while {activity}");
    Ok(())
}

/// Each stage is a program of its own, so that stages meet by location and nothing is optimised across them.
unsafe fn add_stage(pipeline: GLuint, stage: Stage, source: &str, uniforms: &[(String, i32)]) -> Result<()> {
    let (shader_type, stage_bit) = match stage {
        Stage::Vertex => (gl::VERTEX_SHADER, gl::VERTEX_SHADER_BIT),
        Stage::Geometry => (gl::GEOMETRY_SHADER, gl::GEOMETRY_SHADER_BIT),
        Stage::Fragment => (gl::FRAGMENT_SHADER, gl::FRAGMENT_SHADER_BIT),
        Stage::Compute => (gl::COMPUTE_SHADER, gl::COMPUTE_SHADER_BIT),
    };
    let source = CString::new(source)?;
    let program = gl::CreateShaderProgramv(shader_type, 1, &source.as_ptr());
    let mut linked = 0;
    gl::GetProgramiv(program, gl::LINK_STATUS, &mut linked);
    let mut log = [0; 4096];
    gl::GetProgramInfoLog(program, log.len() as GLsizei, ptr::null_mut(), log.as_mut_ptr().cast());
    ensure!(linked != 0, "Mesa rejects the {stage:?} shader: {}", String::from_utf8_lossy(&log).trim_end_matches('\0'));
    for (name, value) in uniforms {
        // A stage that lacks the uniform gives location -1, which is ignored.
        gl::ProgramUniform1i(program, gl::GetUniformLocation(program, CString::new(name.as_str())?.as_ptr()), *value);
    }
    gl::UseProgramStages(pipeline, stage_bit, program);
    Ok(())
}
