//! The flags that choose among a module's entry points.

use spvx::{Options, Stage};

#[derive(clap::Args)]
pub struct EntryFlags {
    /// The entry point, if the module has several
    #[arg(short, long, value_name = "NAME")]
    entry: Option<String>,

    /// Its stage: vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall
    #[arg(short, long)]
    stage: Option<Stage>,
}

impl EntryFlags {
    pub fn apply(&self, mut options: Options) -> Options {
        if let Some(name) = &self.entry {
            options = options.with_entry_point(name);
        }
        if let Some(stage) = self.stage {
            options = options.with_stage(stage);
        }
        options
    }
}
