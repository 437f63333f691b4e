//! The flags that decide what a module becomes, in each command that takes several targets.

use spvx::{Options, Target};

use crate::edit_flags::EditFlags;
use crate::messages::Failure;
use crate::port_flags::PortFlags;
use crate::target_flags::SourceFlags;
use crate::target_list::TargetList;

#[derive(clap::Args)]
pub struct TranslationFlags {
    #[command(flatten)]
    source: SourceFlags,

    #[command(flatten)]
    pub port: PortFlags,

    #[command(flatten)]
    pub edits: EditFlags,
}

impl TranslationFlags {
    /// Reads the binding map, and gives the options of each target.
    pub fn options<T: FromIterator<(Target, Options)>>(&self, targets: &TargetList) -> Result<T, Failure> {
        let map = self.port.read_binding_map()?;
        Ok(targets.iter().map(|target| (target, self.port.apply(self.source.options(target), map.clone()))).collect())
    }
}
