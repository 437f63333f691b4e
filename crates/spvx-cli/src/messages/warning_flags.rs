//! The flag that says whether a translation with warnings is good enough.

use spvx::Diagnostic;

use super::Message;
use crate::input::Input;

#[derive(clap::Args)]
pub struct WarningFlags {
    /// Treat warnings as errors: write no translation that has one, and exit with 1
    #[arg(long, help_heading = "Messages")]
    deny_warnings: bool,
}

impl WarningFlags {
    pub fn messages<'a>(&self, all: impl IntoIterator<Item = &'a Diagnostic>, inputs: &[&Input]) -> Vec<Message> {
        let messages = all.into_iter().map(|diagnostic| Message::of(diagnostic, inputs));
        messages.map(|message| if self.deny_warnings { message.denied() } else { message }).collect()
    }
}
