//! Hands a module to the back end of its target.

use crate::target::Language;
use crate::{Error, Options, Translation};

pub(crate) fn run(
    module: &mut spvx_ir::Module,
    entry: spvx_ir::EntryPoint,
    options: &Options,
) -> Result<Translation, Error> {
    let result = match options.target.0 {
        Language::Glsl(version) => spvx_glsl::translate(module, entry, version, &options.source),
        Language::Hlsl(model) => spvx_hlsl::translate(module, entry, model, &options.source),
    };
    match result {
        Ok(output) => Ok(Translation::new(module, output, options.target)),
        Err(error) => Err(Error::from_ir(&error, Some(&module.binary))),
    }
}
