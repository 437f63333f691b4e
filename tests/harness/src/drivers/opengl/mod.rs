//! Runs a job on llvmpipe, in an OpenGL or an OpenGL ES context, with the calls that the two share.
#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is a call to the driver")]

mod context;
mod draw;
mod memory;
mod program;

use anyhow::{Result, bail, ensure};
use gl::types::{GLsizei, GLuint};

use crate::job::{Job, Kind, Outcome, Program, Work};
use context::Context;
pub use context::environment;
use memory::Object;

pub unsafe fn run(job: &Job, program: &Program) -> Result<Outcome> {
    let version = program.version;
    // ES wants the same types on both sides of a varying, but a partner stage may go by location alone.
    let checks_errors = !(version.es && version.locates_varyings() && program.sources.len() > 1);
    let context = Context::make_current(version, checks_errors)?;
    program::install(&context, program)?;
    check("setting uniforms")?;
    let objects: Vec<_> = job.memories.iter().map(|memory| Object::upload(memory, version.es)).collect();
    for binding in &job.bindings {
        if binding.kind == Kind::Handles {
            memory::bind_handles(&context, binding, &objects);
            continue;
        }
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
        Work::DrawMeshes(..) | Work::TraceRays => bail!("llvmpipe has no mesh shaders and no ray tracing"),
    }
    if job.bindings.iter().any(|binding| matches!(binding.kind, Kind::StorageBuffer | Kind::StorageImage)) {
        gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
    }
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
