//! What a translation has to tell its user.

use std::borrow::Cow;

use crate::builder::Builder;

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub code: &'static str,
    /// The word offset of the instruction that it is about.
    pub offset: u32,
    pub message: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// The source is exact, and the host has something to know.
    Note,
    /// The source is exact, but something else may fail loudly.
    Warning,
    /// The source may give other results than the module, so it is refused unless the user allows the code. That is
    /// decided after printing, so that `--allow` is never offered for a shader that would fail anyway.
    Approximation { remedy: &'static str },
}

impl Builder<'_> {
    fn remark(&mut self, kind: RemarkKind, code: &'static str, message: Cow<'static, str>) {
        self.remarks.push(Remark { kind, code, offset: self.origin, message });
    }

    pub fn note(&mut self, code: &'static str, message: impl Into<Cow<'static, str>>) {
        self.remark(RemarkKind::Note, code, message.into());
    }

    pub fn warn(&mut self, code: &'static str, message: &'static str) {
        self.remark(RemarkKind::Warning, code, message.into());
    }

    /// Records that the instruction in hand is approximated. Only the first instance of a code is kept. `code` is the
    /// name of an `spvx::Approximation`, and `remedy` says how to get an exact translation.
    pub fn approximate(&mut self, code: &'static str, message: impl Into<Cow<'static, str>>, remedy: &'static str) {
        if self.remarks.iter().all(|remark| remark.code != code) {
            self.remark(RemarkKind::Approximation { remedy }, code, message.into());
        }
    }

    /// The remedy for what only the oldest targets of each language approximate.
    pub fn newer_target(&self) -> &'static str {
        if self.is_direct3d() { "use hlsl40 or later" } else { "use glsl130, essl300 or later" }
    }
}
