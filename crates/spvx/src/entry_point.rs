//! A module's entry points, and the choice among them.

use std::fmt;

use crate::text::{list, printable};
use crate::{Error, Options, Stage};

const MAX_LISTED: usize = 64;

/// One of the shaders in a [`Module`](crate::Module). It displays as `` `main` (frag) ``.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint<'module> {
    name: &'module str,
    stage: Stage,
}

impl<'module> EntryPoint<'module> {
    pub(crate) fn new(module: &'module spvx_ir::Module, entry: &spvx_ir::EntryPoint) -> Self {
        Self { name: module.text(entry.name), stage: Stage::from_ir(entry.stage) }
    }

    /// Its name in the module. Entry points of different stages may share one.
    pub fn name(&self) -> &'module str {
        self.name
    }

    /// Its stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    fn matches(self, options: &Options) -> bool {
        options.entry_point.as_deref().is_none_or(|name| name == self.name)
            && options.stage.is_none_or(|stage| stage == self.stage)
    }
}

impl fmt::Display for EntryPoint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({})", printable(self.name), self.stage)
    }
}

/// The only entry point that `options` match.
pub(crate) fn select(module: &spvx_ir::Module, options: &Options) -> Result<spvx_ir::EntryPoint, Error> {
    let mut matching = module.entry_points.iter().filter(|entry| EntryPoint::new(module, entry).matches(options));
    match (matching.next(), matching.next()) {
        (Some(entry), None) => Ok(entry.clone()),
        _ => Err(no_single_match(module, options)),
    }
}

#[cold]
fn no_single_match(module: &spvx_ir::Module, options: &Options) -> Error {
    let all: Vec<_> = module.entry_points.iter().map(|entry| EntryPoint::new(module, entry)).collect();
    if all.is_empty() {
        return Error::entry_point("the module has no entry point", "link it into a shader first, with spirv-link");
    }
    let matching: Vec<_> = all.iter().copied().filter(|entry| entry.matches(options)).collect();
    let (amount, choices) = if matching.is_empty() { ("no", all) } else { ("more than one", matching) };
    let stage = options.stage.map(|stage| format!(" {stage}")).unwrap_or_default();
    let name = options.entry_point.as_ref().map(|name| format!(" named `{name}`")).unwrap_or_default();
    Error::entry_point(
        &format!("the module has {amount}{stage} entry point{name}"),
        &format!(
            "choose by name (--entry) or by stage (--stage) from: {}",
            list(choices.iter().map(ToString::to_string), MAX_LISTED)
        ),
    )
}
