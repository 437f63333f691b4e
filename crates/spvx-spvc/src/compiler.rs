//! Compilers: making one, compiling, and what GLSL and HLSL share.

use std::cell::RefCell;
use std::ffi::{c_char, c_uint};
use std::mem::MaybeUninit;
use std::ptr::null;

use rustc_hash::FxHashMap;
use spirv::BuiltIn;
use spvx::CrossOption;
use spvx_cross::{Compiler, Error, Group, Result, Source};

use self::spvc_backend::*;
use crate::arguments::{number, required, text};
use crate::context::{ALLOWING_OPTION, spvc_context, spvc_context_s, spvc_parsed_ir, spvc_result, status};
use crate::types::spvc_type_s;
use crate::{SpvBuiltIn, SpvCapability, spvc_bool, spvc_variable_id};

/// What a compiler writes. Each of them also reflects.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub enum spvc_backend {
    /// Only reflects.
    SPVC_BACKEND_NONE = 0,
    SPVC_BACKEND_GLSL = 1,
    SPVC_BACKEND_HLSL = 2,
    /// An error: spvx writes no Metal.
    SPVC_BACKEND_MSL = 3,
    /// An error: spvx writes no C++.
    SPVC_BACKEND_CPP = 4,
    SPVC_BACKEND_JSON = 5,
    SPVC_BACKEND_INT_MAX = 0x7FFF_FFFF,
}

/// Both do the same here: compilers share the parsed module, which stays usable.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum spvc_capture_mode {
    SPVC_CAPTURE_MODE_COPY = 0,
    SPVC_CAPTURE_MODE_TAKE_OWNERSHIP = 1,
    SPVC_CAPTURE_MODE_INT_MAX = 0x7FFF_FFFF,
}

pub type spvc_compiler = Option<&'static spvc_compiler_s>;

pub struct spvc_compiler_s {
    pub(crate) context: &'static spvc_context_s,
    pub(crate) backend: spvc_backend,
    state: RefCell<Compiler>,
    /// The result of the latest compilation.
    pub(crate) source: RefCell<Option<Source>>,
    pub(crate) types: RefCell<FxHashMap<u32, &'static spvc_type_s>>,
}

/// Runs the body of a function that gives a status.
pub(crate) fn run(
    compiler: spvc_compiler,
    body: impl FnOnce(&'static spvc_compiler_s, &mut Compiler) -> Result<()>,
) -> spvc_result {
    status(compiler.map(|own| own.context), |_| {
        required(compiler).and_then(|own| body(own, &mut own.state.borrow_mut()))
    })
}

/// Runs the body of a function that gives a value, or after an error 0 or NULL.
pub(crate) fn ask<T: Default>(
    compiler: spvc_compiler,
    body: impl FnOnce(&'static spvc_compiler_s, &mut Compiler) -> Result<T>,
) -> T {
    compiler.and_then(|own| own.context.attempt(|| body(own, &mut own.state.borrow_mut())).ok()).unwrap_or_default()
}

/// Runs the body of a function that cannot fail and gives nothing.
pub(crate) fn change(compiler: spvc_compiler, body: impl FnOnce(&mut Compiler)) {
    run(compiler, |_, state| {
        body(state);
        Ok(())
    });
}

/// Runs the body of a function that gives a text. Without a compiler, the text is empty.
pub(crate) fn ask_text(
    compiler: spvc_compiler,
    body: impl FnOnce(&Compiler, Option<&Source>) -> String,
) -> *const c_char {
    ask(compiler, |own, state| Ok(Some(own.context.text(&body(state, own.source.borrow().as_ref())))))
        .unwrap_or(c"".as_ptr())
}

/// Runs the body of a function that only a compiler for GLSL or HLSL has.
fn run_for_source(compiler: spvc_compiler, body: impl FnOnce(&mut Compiler) -> Result<()>) -> spvc_result {
    run(compiler, |own, state| match own.backend {
        SPVC_BACKEND_NONE => Err("this compiler only reflects".into()),
        _ => body(state),
    })
}

/// Makes a compiler, with the module's first entry point chosen.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_context_create_compiler(
    context: spvc_context,
    backend: MaybeUninit<spvc_backend>,
    parsed_ir: spvc_parsed_ir,
    mode: MaybeUninit<spvc_capture_mode>,
    compiler: Option<&mut spvc_compiler>,
) -> spvc_result {
    status(context, |context| {
        let (out, mut state, wanted) = (required(compiler)?, Compiler::new(&required(parsed_ir)?.0), number(backend));
        let known = [SPVC_BACKEND_NONE, SPVC_BACKEND_GLSL, SPVC_BACKEND_HLSL, SPVC_BACKEND_JSON];
        let backend = known.into_iter().find(|&own| own as u32 == wanted);
        let backend = backend.ok_or("this library is spvx, which writes GLSL, HLSL and JSON, and no Metal or C++")?;
        if number(mode) > spvc_capture_mode::SPVC_CAPTURE_MODE_TAKE_OWNERSHIP as u32 {
            return Err("there is no such capture mode".into());
        }
        state.settings.is_hlsl = backend == SPVC_BACKEND_HLSL;
        let (source, types) = Default::default();
        *out = Some(context.keep(spvc_compiler_s { context, backend, state: state.into(), source, types }));
        Ok(())
    })
}

/// One more than the highest id, including those of the variables that the compiler has added.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_get_current_id_bound(compiler: spvc_compiler) -> c_uint {
    ask(compiler, |_, state| Ok(state.declarations.bound()))
}

/// A host of this API gets no note, so a resource that is not in the slot which the host expects is an error.
fn compile(state: &Compiler) -> Result<Source> {
    let source = state.compile(|options| options)?;
    let surprise = source.translation.diagnostics().iter().find_map(|note| match note.code() {
        "assigned-slots" => {
            Some(format!("bindings overlap, or the target lacks them, so spvx has {}; change them", note.message()))
        }
        "large-uniform-block" => Some(format!("{}; make it smaller", note.message())),
        _ => None,
    });
    match surprise.filter(|_| !state.settings.switches.allows_approximations) {
        Some(message) => Err(Error::Argument(format!("{message}, or accept that with {ALLOWING_OPTION}"))),
        None => Ok(source),
    }
}

/// Writes the source, or the JSON, with all the changes so far. It may be called again.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_compile(compiler: spvc_compiler, source: Option<&mut *const c_char>) -> spvc_result {
    run(compiler, |own, state| {
        let out = required(source)?;
        *out = match own.backend {
            SPVC_BACKEND_NONE => return Err("this compiler only reflects".into()),
            SPVC_BACKEND_JSON => own.context.text(&state.json()?),
            _ => own.context.text(own.source.borrow_mut().insert(compile(state)?).text()),
        };
        Ok(())
    })
}

/// Adds a line after `#version` and the extensions, or at the top of HLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvc_compiler_add_header_line(compiler: spvc_compiler, line: *const c_char) -> spvc_result {
    // SAFETY: the crate's contract.
    let line = unsafe { text(line) };
    run_for_source(compiler, |state| line.map(|line| state.settings.header_lines.push(line.into())))
}

/// Makes GLSL require an extension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvc_compiler_require_extension(
    compiler: spvc_compiler,
    extension: *const c_char,
) -> spvc_result {
    // SAFETY: the crate's contract.
    let name = unsafe { text(extension) };
    run_for_source(compiler, |state| {
        let (name, all) = (name?.into_owned(), &mut state.settings.extensions);
        all.extend((!all.contains(&name)).then_some(name));
        Ok(())
    })
}

/// The extensions that the host has required, and then those that the latest compilation has added.
fn required_extensions(compiler: &spvc_compiler_s, state: &Compiler) -> Vec<String> {
    let (source, given) = (compiler.source.borrow(), &state.settings.extensions);
    let added =
        source.iter().flat_map(|source| source.translation.manifest().extensions()).map(|&name| name.to_owned());
    given.iter().cloned().chain(added.filter(|name| !given.contains(name))).collect()
}

/// How many extensions were required, or have turned out to be needed in compiling.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_get_num_required_extensions(compiler: spvc_compiler) -> usize {
    ask(compiler, |own, state| Ok(required_extensions(own, state).len()))
}

/// One of them, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_get_required_extension(compiler: spvc_compiler, index: usize) -> *const c_char {
    ask(compiler, |own, state| {
        Ok(required_extensions(own, state).get(index).map_or(null(), |name| own.context.text(name)))
    })
}

/// Declares a uniform buffer, or the push constants, as one array of vectors.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_flatten_buffer_block(compiler: spvc_compiler, id: spvc_variable_id) -> spvc_result {
    run_for_source(compiler, |state| {
        let mut all = state.declarations.resources(None);
        if !all.any(|(group, own)| own.id == id && matches!(group, Group::Ubos | Group::PushConstants)) {
            return Err(Error::Argument(format!("%{id} is no uniform buffer")));
        }
        drop(all);
        state.settings.flat_blocks.push(id);
        Ok(())
    })
}

/// Whether a variable is a depth image, or an image or a sampler that is used to compare.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_variable_is_depth_or_compare(
    compiler: spvc_compiler,
    id: spvc_variable_id,
) -> spvc_bool {
    ask(compiler, |_, state| state.is_depth_or_compared(id)).into()
}

/// Makes the output at this place a private variable.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_mask_stage_output_by_location(
    compiler: spvc_compiler,
    location: c_uint,
    component: c_uint,
) -> spvc_result {
    run_for_source(compiler, |state| {
        state.settings.masked_outputs.push([location, component]);
        Ok(())
    })
}

/// Makes the position, the point size, or the clip or cull distances private.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_mask_stage_output_by_builtin(
    compiler: spvc_compiler,
    builtin: SpvBuiltIn,
) -> spvc_result {
    run_for_source(compiler, |state| {
        state.settings.cross_options.push(match BuiltIn::from_u32(builtin) {
            Some(BuiltIn::Position) => CrossOption::NoPosition,
            Some(BuiltIn::PointSize) => CrossOption::NoPointSize,
            Some(BuiltIn::ClipDistance) => CrossOption::NoClipDistance,
            Some(BuiltIn::CullDistance) => CrossOption::NoCullDistance,
            _ => return Err("only Position, PointSize, ClipDistance and CullDistance can be masked".into()),
        });
        Ok(())
    })
}

/// The capabilities that the module declares.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_get_declared_capabilities(
    compiler: spvc_compiler,
    capabilities: Option<&mut *const SpvCapability>,
    count: Option<&mut usize>,
) -> spvc_result {
    run(compiler, |own, state| {
        own.context.list(&Vec::from_iter(state.declarations.capabilities()), capabilities, count)
    })
}

/// The extensions that the module declares.
#[unsafe(no_mangle)]
pub extern "C" fn spvc_compiler_get_declared_extensions(
    compiler: spvc_compiler,
    extensions: Option<&mut *mut *const c_char>,
    count: Option<&mut usize>,
) -> spvc_result {
    run(compiler, |own, state| {
        let names: Vec<_> = state.declarations.extensions().map(|name| own.context.text(&name)).collect();
        let (out, mut first) = (required(extensions)?, null());
        own.context.list(&names, Some(&mut first), count).map(|()| *out = first.cast_mut())
    })
}
