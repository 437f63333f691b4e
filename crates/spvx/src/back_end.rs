//! Hands a module to the back end of its target: lowering, then slots, then printing.

use std::sync::Arc;

use spvx_emit::Buffers;
use spvx_ir::{Binary, EntryPoint, Module};
use spvx_lower::interface::Program;
use spvx_lower::slots::SlotError;

use crate::target::Language;
use crate::{Error, ErrorKind, Options, Target, Translation, advice};

/// Gives the error of a failed [`run`] its advice. `module` is as it was before that run.
#[cold]
pub(crate) fn advise(error: Error, module: &Module, entry: &EntryPoint, options: &Options) -> Error {
    advice::complete(error, options, |other| run(&mut module.copy(), entry.clone(), other, &mut Default::default()))
}

pub(crate) fn run(
    module: &mut Module,
    entry: EntryPoint,
    options: &Options,
    buffers: &mut Buffers,
) -> Result<Translation, Error> {
    let mut program = lower(module, entry, options.target, &options.source, None)?;
    let unused = spvx_lower::slots::assign(&mut [&mut program], &options.bindings.slots)
        .map_err(|error| slot_error(error, options, |_| (0, &module.binary)))?;
    let mut translation = print(module, program, options.target, &options.source, buffers)?;
    check_approximations(std::slice::from_ref(&translation), options)?;
    translation.record.of_options = crate::options::unused::warnings(std::slice::from_ref(&translation), options);
    translation.record.of_options.extend(options.bindings.unused_note(&unused));
    Ok(translation)
}

pub(crate) fn lower(
    module: &mut Module,
    entry: EntryPoint,
    target: Target,
    options: &spvx_lower::target::Options,
    observer: Option<&mut spvx_lower::rewrite::Observer<'_>>,
) -> Result<Program, Error> {
    let result: spvx_ir::Result<Program> = match target.0 {
        #[cfg(feature = "glsl")]
        Language::Glsl(version) => spvx_glsl::lower(module, entry, version, options, observer),
        #[cfg(feature = "hlsl")]
        Language::Hlsl(model) => spvx_hlsl::lower(module, entry, model, options, observer),
    };
    // Printing takes the most memory, and adds nothing to the module.
    module.release_spare_memory();
    result.map_err(|error| Error::from_ir(&error, Some(&module.binary)))
}

pub(crate) fn print(
    module: &Module,
    program: Program,
    target: Target,
    options: &spvx_lower::target::Options,
    buffers: &mut Buffers,
) -> Result<Translation, Error> {
    let result: spvx_ir::Result<spvx_emit::Output> = match target.0 {
        #[cfg(feature = "glsl")]
        Language::Glsl(version) => spvx_glsl::print(module, program, version, options, buffers),
        #[cfg(feature = "hlsl")]
        Language::Hlsl(model) => spvx_hlsl::print(module, program, model, options, buffers),
    };
    match result {
        Ok(output) => Ok(Translation::new(module, output, target, options)),
        Err(error) => Err(Error::from_ir(&error, Some(&module.binary))),
    }
}

/// Refuses the first approximation that is not allowed. The help names all of them, so that one more run is enough.
pub(crate) fn check_approximations(stages: &[Translation], options: &Options) -> Result<(), Error> {
    let remarks = stages.iter().flat_map(|stage| stage.record.remarks.iter().map(|remark| (&stage.record, remark)));
    let mut refused = remarks.filter(|(_, remark)| options.refuses(remark));
    let Some((record, first)) = refused.next() else { return Ok(()) };
    let mut codes = vec![first.code];
    for (_, other) in refused {
        codes.extend((!codes.contains(&other.code)).then_some(other.code));
    }
    Err(Error::approximation(first, codes, &record.binary).of(record.linked_as.unwrap_or(0)))
}

#[cold]
pub(crate) fn slot_error<'a>(
    error: SlotError,
    options: &Options,
    origin: impl Fn(spvx_ir::Stage) -> (usize, &'a Arc<Binary>),
) -> Error {
    let kind = if error.items.is_empty() { ErrorKind::Unsupported } else { ErrorKind::BindingMap };
    Error::new(kind, &error.message, |diagnostic| {
        let resources = error.resources.iter().map(|&(stage, offset)| (offset, origin(stage)));
        diagnostic.in_map(options.bindings.positions(&error.items)).in_stages(resources)
    })
}
