//! What the caller chooses about a translation.

use crate::{Stage, Target};

/// How to translate. Naming a target is enough, unless the module has several entry points.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) entry_point: Option<String>,
    pub(crate) stage: Option<Stage>,
}

impl Options {
    /// The defaults for `target`.
    pub fn new(target: Target) -> Self {
        Self { target, entry_point: None, stage: None }
    }

    /// Translates the entry point of this name. In the output it is always called `main`.
    pub fn with_entry_point(mut self, name: impl Into<String>) -> Self {
        self.entry_point = Some(name.into());
        self
    }

    /// Translates the entry point of this stage.
    pub fn with_stage(mut self, stage: Stage) -> Self {
        self.stage = Some(stage);
        self
    }
}
