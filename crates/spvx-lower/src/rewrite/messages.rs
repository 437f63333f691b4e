//! Refusals and remarks. Each points at the instruction in hand.

use std::borrow::Cow;

use spvx_ir::Error;

use super::Cursor;
use crate::interface::{Remark, RemarkKind};

impl Cursor<'_> {
    pub fn unsupported(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.origin, message)
    }

    /// A refusal of what only the oldest targets of each language lack.
    pub fn too_old(&self, message: &str) -> Error {
        self.unsupported(message).with_help(self.target.profile.newer_targets.refusal)
    }

    /// The remedy for what only the oldest targets of each language approximate.
    pub fn newer_target(&self) -> &'static str {
        self.target.profile.newer_targets.remedy
    }

    pub fn not_a_resource(&self) -> Error {
        self.unsupported("an image or a sampler must come straight from a resource variable")
            .with_help("`spirv-opt --legalize-hlsl` removes copies of them")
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
        if self.interface.remarks.iter().all(|remark| remark.code != code) {
            self.remark(RemarkKind::Approximation { remedy }, code, message.into());
        }
    }

    fn remark(&mut self, kind: RemarkKind, code: &'static str, message: Cow<'static, str>) {
        self.interface.remarks.push(Remark { kind, code, offset: self.origin, message });
    }
}
