//! Finds all that keeps a target from taking an entry point.

use spvx_emit::Buffers;
use spvx_ir::{EntryPoint, Module};
use spvx_lower::interface::Obstacles;
use spvx_lower::rewrite::Cursor;

use crate::advice::Trials;
use crate::{Diagnostic, Error, ErrorKind, Options, Target, back_end};

/// What stands between one entry point and one target.
///
/// ```
/// # let bytes = std::fs::read("samples/specialization.comp.spv")?;
/// let check = spvx::Module::parse(&bytes)?.check(&spvx::Options::new("essl300".parse()?))?;
/// assert_eq!(check.obstacles()[0].message(), "the target lacks compute shaders");
/// assert_eq!(check.oldest_version(), Some("essl310".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check {
    obstacles: Vec<Diagnostic>,
    is_complete: bool,
    oldest_version: Option<Target>,
}

impl Check {
    /// An error for each cause, at the first instruction that has it, with its remedy as the help. There is none if the
    /// entry point translates.
    pub fn obstacles(&self) -> &[Diagnostic] {
        &self.obstacles
    }

    /// Whether the whole shader was examined. An obstacle that spvx cannot see past, such as a stage that the target
    /// lacks, may hide others.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The oldest version of the target's family that takes the entry point with the same options. The families are
    /// `glsl`, `essl`, `webgl`, `hlsl` and `vulkan`.
    pub fn oldest_version(&self) -> Option<Target> {
        self.oldest_version
    }
}

/// `prepare` gives a new copy of the module for a back end to rewrite, and its entry point.
pub(crate) fn check(
    prepare: &dyn Fn() -> Result<(Module, EntryPoint), Error>,
    options: &Options,
) -> Result<Check, Error> {
    let (mut errors, is_complete) = prepare().map(|(mut module, entry)| survey(&mut module, entry, options))?;
    if let Some(fault) = errors.iter().find(|error| error.kind() != ErrorKind::Unsupported) {
        return Err(fault.clone());
    }
    let mut seen = std::collections::HashSet::new();
    errors.retain(|error| seen.insert(error.diagnostic().message().to_owned()));
    let mut attempt = |other: &Options| {
        let (mut module, entry) = prepare()?;
        back_end::run(&mut module, entry, other, &mut Default::default()).map(drop)
    };
    let mut trials = Trials::new(options, &mut attempt);
    let obstacles = errors.into_iter().map(|error| trials.complete(error).diagnostic().clone()).collect();
    Ok(Check { obstacles, is_complete, oldest_version: trials.oldest() })
}

/// Takes the steps of a translation, but goes on after an error wherever it can. Gives the errors, and whether it got
/// to the end.
fn survey(module: &mut Module, entry: EntryPoint, options: &Options) -> (Vec<Error>, bool) {
    let (mut found, mut errors) = (Obstacles::default(), Vec::new());
    // A pass that fails takes the cursor with it, so what the earlier passes found is copied out as they end.
    let mut copy = |_, c: &mut Cursor<'_>| {
        found.refusals.clone_from(&c.interface.refusals);
        found.remarks.clone_from(&c.interface.remarks);
    };
    let lowered = back_end::lower(module, entry, options.target, &options.source, Some(&mut copy));
    let is_complete = lowered.is_ok();
    match lowered {
        Err(error) => errors.push(error),
        Ok(mut program) => {
            let assigned = spvx_lower::slots::assign(&mut [&mut program], &options.bindings.slots);
            errors.extend(assigned.err().map(|error| back_end::slot_error(error, options, |_| (0, &module.binary))));
            let mut buffers = Buffers::default();
            match back_end::print(module, program, options.target, &options.source, &mut buffers) {
                Ok(translation) => found.remarks = translation.record.remarks,
                Err(error) if buffers.obstacles.refusals.is_empty() => errors.push(error),
                Err(_) => found = buffers.obstacles,
            }
        }
    }
    errors.extend(found.refusals.iter().map(|error| Error::from_ir(error, Some(&module.binary))));
    let approximations = found.remarks.iter().filter(|remark| options.refuses(remark));
    errors.extend(approximations.map(|remark| Error::approximation(remark, vec![remark.code], &module.binary)));
    (errors, is_complete)
}
