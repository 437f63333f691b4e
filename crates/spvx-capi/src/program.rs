//! Linked programs.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use spvx::Program;
use spvx_foreign::LinkInput;

use crate::arena::Lazy;
use crate::arguments::{self, optional_text, required};
use crate::diagnostics::{self, guard, spvx_diagnostics, spvx_error};
use crate::enums::spvx_stage;
use crate::manifest::{self, spvx_program_manifest};
use crate::module::spvx_module;
use crate::options::spvx_options;
use crate::translation::spvx_translation;

/// The translations of a pipeline's stages, which link with each other and share their slots.
pub struct spvx_program {
    program: Program,
    names: Vec<String>,
    stages: Vec<spvx_translation>,
    diagnostics: Lazy<spvx_diagnostics>,
    manifest: Lazy<spvx_program_manifest>,
    json: Lazy<c_char>,
}

/// One entry point of a module or, with neither a name nor a stage, all of them. Fixed.
#[repr(C)]
pub struct spvx_link_input {
    module: *const spvx_module,
    /// Its name, or NULL.
    entry_point: *const c_char,
    /// Its stage, or SPVX_STAGE_NONE.
    stage: MaybeUninit<spvx_stage>,
}

/// Translates the stages of one pipeline, given in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_link(
    inputs: *const spvx_link_input,
    count: usize,
    options: Option<&spvx_options>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_program>> {
    guard(error, || {
        let mut chosen = Vec::new();
        // SAFETY: the crate's contract.
        unsafe {
            for input in arguments::slice(inputs, count, "inputs")? {
                let spvx_module { module, name } = required(input.module.as_ref(), "module")?;
                let entry = optional_text(input.entry_point, "entry_point")?;
                chosen.push(LinkInput { module, name, entry, stage: spvx_stage::read(input.stage)? });
            }
        }
        let (program, names) = spvx_foreign::link(&chosen, &required(options, "options")?.options)?;
        let stages = program.stages().iter().map(|stage| spvx_translation::new(stage.clone(), names.clone())).collect();
        let (diagnostics, manifest, json) = Default::default();
        Ok(Box::new(spvx_program { program, names, stages, diagnostics, manifest, json }))
    })
}

/// How many stages it has.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_get_stage_count(program: Option<&spvx_program>) -> usize {
    program.map_or(0, |own| own.stages.len())
}

/// A stage, in the order in which they run, or NULL after the last.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_get_stage(program: Option<&spvx_program>, index: usize) -> Option<&spvx_translation> {
    program?.stages.get(index)
}

/// Those of every stage, and those of the binding map.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_get_diagnostics(program: Option<&spvx_program>) -> *const spvx_diagnostics {
    program.map_or(null(), |own| {
        own.diagnostics.get(|arena| diagnostics::list(arena, own.program.diagnostics(), &own.names))
    })
}

/// What the host binds for all stages together.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_get_manifest(program: Option<&spvx_program>) -> *const spvx_program_manifest {
    program
        .map_or(null(), |own| own.manifest.get(|arena| arena.value(manifest::program(arena, own.program.manifest()))))
}

/// The same, with the manifest of each stage, in the format of docs/manifest.schema.json.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_get_manifest_json(program: Option<&spvx_program>) -> *const c_char {
    program.map_or(null(), |own| own.json.json(|| own.program.manifest()))
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_program_destroy(program: Option<Box<spvx_program>>) {
    drop(program);
}
