//! The translation of one entry point.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use spvx::Translation;
use spvx_foreign::Failure;

use crate::arena::Lazy;
use crate::arguments::required;
use crate::constants::{self, spvx_constant_value};
use crate::diagnostics::{self, guard, spvx_diagnostics, spvx_error};
use crate::manifest::{self, spvx_manifest};
use crate::module::{self, spvx_module};
use crate::options::spvx_options;

/// Source for one entry point and one target.
pub struct spvx_translation {
    translation: Translation,
    /// What its diagnostics call the module, or the stages that it was linked with.
    names: Vec<String>,
    source: Lazy<c_char>,
    diagnostics: Lazy<spvx_diagnostics>,
    manifest: Lazy<spvx_manifest>,
    json: Lazy<c_char>,
}

impl spvx_translation {
    pub(crate) fn new(translation: Translation, names: Vec<String>) -> Self {
        let (source, diagnostics, manifest, json) = Default::default();
        Self { translation, names, source, diagnostics, manifest, json }
    }
}

/// Translates `size` bytes of SPIR-V, like spvx_module_parse and then spvx_module_translate, but faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_translate(
    spirv: *const c_void,
    size: usize,
    name: *const c_char,
    options: Option<&spvx_options>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_translation>> {
    guard(error, || {
        // SAFETY: the crate's contract.
        let (bytes, name) = unsafe { module::input(spirv, size, name) }?;
        let result = spvx::Translator::new().translate(bytes, &required(options, "options")?.options);
        Ok(Box::new(spvx_translation::new(result.map_err(Failure::in_module(&name))?, vec![name])))
    })
}

/// Translates one entry point. If there are several, the options "entry" and "stage" choose it.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_module_translate(
    module: Option<&spvx_module>,
    options: Option<&spvx_options>,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_translation>> {
    // SAFETY: no value is read.
    unsafe { spvx_module_translate_variant(module, options, null(), 0, error) }
}

/// The same with some specialisation constants fixed. That is faster than an edit for each variant. A SpecId that the
/// module lacks is passed over, as in Vulkan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvx_module_translate_variant(
    module: Option<&spvx_module>,
    options: Option<&spvx_options>,
    values: *const spvx_constant_value,
    count: usize,
    error: Option<&mut MaybeUninit<Box<spvx_error>>>,
) -> Option<Box<spvx_translation>> {
    guard(error, || {
        let spvx_module { module, name } = required(module, "module")?;
        // SAFETY: the crate's contract.
        let values = unsafe { constants::read(values, count) }?;
        let result = module.translate_variant(&required(options, "options")?.options, &values);
        Ok(Box::new(spvx_translation::new(result.map_err(Failure::in_module(name))?, vec![name.clone()])))
    })
}

/// The source.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_translation_get_source(translation: Option<&spvx_translation>) -> *const c_char {
    translation.map_or(null(), |own| own.source.get(|arena| arena.text(own.translation.source())))
}

/// What the target only approximates, and what the host has to know.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_translation_get_diagnostics(translation: Option<&spvx_translation>) -> *const spvx_diagnostics {
    translation.map_or(null(), |own| {
        own.diagnostics.get(|arena| diagnostics::list(arena, own.translation.diagnostics(), &own.names))
    })
}

/// Where the host binds each resource, and what else the source expects of it.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_translation_get_manifest(translation: Option<&spvx_translation>) -> *const spvx_manifest {
    translation
        .map_or(null(), |own| own.manifest.get(|arena| arena.value(manifest::stage(arena, own.translation.manifest()))))
}

/// The same in the format of docs/manifest.schema.json.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_translation_get_manifest_json(translation: Option<&spvx_translation>) -> *const c_char {
    translation.map_or(null(), |own| own.json.json(|| own.translation.manifest()))
}

/// Not for the stages of a program, which belong to it.
#[unsafe(no_mangle)]
pub extern "C" fn spvx_translation_destroy(translation: Option<Box<spvx_translation>>) {
    drop(translation);
}
