//! `spvx INPUT...`: translates each module for each target.

mod batch;
mod plan;

use std::fs;
use std::path::PathBuf;

use self::batch::Batch;
use crate::entry_flags::EntryFlags;
use crate::input::Input;
use crate::job_flags::JobFlags;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, MessageFlags, Reporter, WarningFlags, cannot};
use crate::search::Search;
use crate::target_list::TargetList;
use crate::translation_flags::TranslationFlags;
use crate::watch::Watch;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").args(["output", "out_dir"]))]
pub struct Arguments {
    /// SPIR-V modules, or folders to search for .spv files; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    targets: TargetList,

    /// Write the source to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write each NAME.spv to DIR/NAME.glsl or DIR/NAME.hlsl, keeping the structure of folders; for several targets, in DIR/TARGET
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,

    /// Write where each resource is bound to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    #[command(flatten)]
    entry: EntryFlags,

    /// Translate every entry point: of a module that has several, to NAME.ENTRY.STAGE.glsl or .hlsl
    #[arg(long)]
    all_entry_points: bool,

    /// Keep running, and translate each module again when it changes
    #[arg(short, long, requires = "destination")]
    watch: bool,

    #[command(flatten)]
    jobs: JobFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    pub messages: MessageFlags,

    #[command(flatten)]
    warnings: WarningFlags,

    #[command(flatten)]
    translation: TranslationFlags,
}

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    if arguments.watch {
        arguments.jobs.start_threads(arguments.out_dir.is_none().then_some(1))?;
        let manifests = &|_: &Search| Vec::from_iter(arguments.manifest.clone());
        let watch =
            Watch { inputs: &arguments.inputs, binding_map: arguments.translation.port.binding_map(), manifests };
        return watch.run(reporter, |search, is_due, reporter| translate(arguments, search, is_due, reporter));
    }
    let search = Search::new(&arguments.inputs);
    // The threads themselves find out how many entry points there are.
    let pieces = (!arguments.all_entry_points).then(|| search.modules.len() * arguments.targets.iter().count());
    arguments.jobs.start_threads(pieces)?;
    translate(arguments, &search, |_| true, reporter)
}

/// Translates the modules that are due. An error here means that nothing was written: later ones go to `reporter`.
fn translate(
    arguments: &Arguments,
    search: &Search,
    is_due: impl Fn(&Input) -> bool,
    reporter: &mut Reporter,
) -> Result<(), Failure> {
    let mut jobs = plan::plan(arguments, search)?;
    jobs.retain(|job| is_due(job.input));
    search.failures.iter().for_each(|failure| reporter.report(failure));
    if jobs.is_empty() {
        return Ok(());
    }
    let batch = Batch { arguments, options: arguments.translation.options(&arguments.targets)? };
    if let Some(folder) = &arguments.out_dir {
        batch.spare_files(&jobs)?;
        fs::create_dir_all(folder).map_err(cannot("create", folder.display()))?;
        reporter.start_progress(jobs.len());
    }
    batch.run(&jobs, reporter);
    if arguments.out_dir.is_some() || arguments.watch {
        reporter.summarise();
    }
    Ok(())
}
