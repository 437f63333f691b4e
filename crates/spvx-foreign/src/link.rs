//! Links modules that have names, so that a diagnostic can say which one it means.

use spvx::{Module, Options, Program, Stage};

use crate::Failure;

/// One entry point of a module or, with neither `entry` nor `stage`, all of them.
pub struct LinkInput<'a> {
    /// The module.
    pub module: &'a Module,
    /// What diagnostics call it.
    pub name: &'a str,
    /// The name of the entry point.
    pub entry: Option<&'a str>,
    /// The stage of the entry point.
    pub stage: Option<Stage>,
}

/// The program, and the names for its [reports](crate::Report::new).
///
/// # Errors
///
/// If an input has no such entry point, or as [`spvx::link`].
pub fn link(inputs: &[LinkInput<'_>], options: &Options) -> Result<(Program, Vec<String>), Failure> {
    if inputs.is_empty() {
        return Err(Failure::argument("there is no module to link"));
    }
    let (mut stages, mut names) = (Vec::new(), Vec::new());
    for &LinkInput { module, name, entry, stage } in inputs {
        if entry.is_none() && stage.is_none() && module.entry_points().len() > 1 {
            stages.extend(module.entry_points());
        } else {
            stages.push(module.entry_point(entry, stage).map_err(Failure::in_module(name))?);
        }
        names.resize(stages.len(), name.to_owned());
    }
    let program = spvx::link(stages, options).map_err(|error| Failure::refused(&error, &names))?;
    Ok((program, names))
}
