//! What a translation has to tell its user.

use std::borrow::Cow;

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub code: &'static str,
    /// The word offset of the instruction that the remark is about.
    pub offset: u32,
    pub message: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// The source is exact, and the host has something to know.
    Note,
    /// The source is exact, but using it may give an error, such as stages that do not link.
    Warning,
    /// The source may give other results than the module, so it is refused unless the user allows the code. That is
    /// decided after printing, so that `--allow` is never offered for a shader that would fail anyway.
    Approximation { remedy: &'static str },
}
