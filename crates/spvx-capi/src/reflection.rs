//! Reflections.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use spvx::reflect::{Reflection, Type};
use spvx_foreign::Failure;

use crate::arena::Lazy;
use crate::arguments::{optional_text, required};
use crate::contents::{contents, spvx_contents, spvx_variable};
use crate::diagnostics::{guard, spvx_error};
use crate::enums::spvx_stage;
use crate::module::spvx_module;
use crate::types::spvx_type;

/// What a module declares, and what its entry points do with it.
pub struct spvx_reflection {
    reflection: Reflection,
    first_entry: u32,
    contents: Lazy<spvx_contents>,
    json: Lazy<c_char>,
}

fn handle(reflection: Reflection, first_entry: u32) -> Box<spvx_reflection> {
    Box::new(spvx_reflection { reflection, first_entry, contents: Lazy::default(), json: Lazy::default() })
}

/// Everything that the module declares.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_module_reflect(
    module: Option<&spvx_module>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_reflection>> {
    guard(error, || {
        let spvx_module { module, name } = required(module, "module")?;
        Ok(handle(module.reflect().map_err(Failure::in_module(name))?, 0))
    })
}

/// One entry point, with only the variables that it uses. NULL matches any name, and SPVX_STAGE_NONE any stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_module_reflect_entry_point(
    module: Option<&spvx_module>,
    entry_point: *const c_char,
    stage: MaybeUninit<spvx_stage>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_reflection>> {
    guard(error, || {
        let spvx_module { module, name } = required(module, "module")?;
        // SAFETY: the crate's contract.
        let (wanted, stage) = unsafe { (optional_text(entry_point, "entry_point")?, spvx_stage::read(stage)?) };
        let entry = module.entry_point(wanted, stage).map_err(Failure::in_module(name))?;
        let index = module.entry_points().take_while(|&other| other != entry).count() as u32;
        Ok(handle(module.reflect_entry_point(entry.id()).map_err(Failure::in_module(name))?, index))
    })
}

/// Its entry points, variables, constants and types.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_reflection_get_contents(reflection: Option<&spvx_reflection>) -> *const spvx_contents {
    reflection
        .map_or(null(), |own| own.contents.get(|arena| arena.value(contents(arena, &own.reflection, own.first_entry))))
}

/// The variable with this result id, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_reflection_find_variable(reflection: Option<&spvx_reflection>, id: u32) -> *const spvx_variable {
    let find = || {
        let index = reflection?.reflection.variables().binary_search_by_key(&id, |found| found.id().number()).ok()?;
        // SAFETY: the contents are null or this reflection's.
        unsafe { Some(spvx_reflection_get_contents(reflection).as_ref()?.variable(index)) }
    };
    find().unwrap_or(null())
}

/// The type with this result id, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_reflection_find_type(reflection: Option<&spvx_reflection>, id: u32) -> *const spvx_type {
    let find = || {
        let all = &reflection?.reflection;
        let search = |types: &[Type]| types.binary_search_by_key(&id, |found| found.id().number()).ok();
        let index = search(all.types()).or_else(|| Some(all.types().len() + search(all.other_types())?))?;
        // SAFETY: the contents are null or this reflection's.
        unsafe { Some(spvx_reflection_get_contents(reflection).as_ref()?.ty(index)) }
    };
    find().unwrap_or(null())
}

/// The contents as `spvx reflect --json` writes them.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_reflection_get_json(reflection: Option<&spvx_reflection>) -> *const c_char {
    reflection.map_or(null(), |own| own.json.json(|| &own.reflection))
}

#[unsafe(no_mangle)]
pub extern "C" fn spvx_reflection_destroy(reflection: Option<Box<spvx_reflection>>) {
    drop(reflection);
}
