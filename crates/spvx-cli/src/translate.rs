//! `spvx INPUT...`: translates each input.

use std::fs;
use std::path::PathBuf;

use crate::edit_flags::EditFlags;
use crate::entry_flags::EntryFlags;
use crate::failure::{Failure, cannot, guarded, refused, report};
use crate::plan::{self, Job};
use crate::port_flags::PortFlags;
use crate::target_flags::TargetFlags;
use crate::{arguments, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// SPIR-V modules; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,

    /// Write the source to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    pub output: Option<PathBuf>,

    /// Write each NAME.spv to DIR/NAME.glsl or DIR/NAME.hlsl
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,

    /// Write where each resource is bound to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,

    #[command(flatten)]
    entry: EntryFlags,

    #[command(flatten)]
    pub flags: TargetFlags,

    #[command(flatten)]
    pub port: PortFlags,

    #[command(flatten)]
    edits: EditFlags,
}

/// One bad input does not stop the others. The worst outcome is the result.
pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let jobs = plan::plan(arguments).unwrap_or_else(|problem| arguments::conflict(problem));
    let options = arguments.port.apply(arguments.flags.options())?;
    if let Some(folder) = &arguments.out_dir {
        fs::create_dir_all(folder).map_err(cannot("create", folder.display()))?;
    }
    let outcomes = jobs.iter().map(|job| guarded(&job.input, || translate(job, arguments, &options)));
    outcomes.filter_map(Result::err).max().map_or(Ok(()), Err)
}

fn translate(job: &Job, Arguments { entry, edits, .. }: &Arguments, options: &spvx::Options) -> Result<(), Failure> {
    // With nothing to edit, the module need not be kept, which saves a copy.
    let translation = if edits.is_empty() {
        spvx::translate(&job.input.read()?, &entry.apply(options.clone()))
    } else {
        let (module, entry) = edits.load(&job.input, entry)?;
        module.translate(&entry.apply(options.clone()))
    };
    let translation = translation.map_err(refused(&job.input))?;
    for diagnostic in translation.diagnostics() {
        report(&diagnostic.render(&job.input.to_string()));
    }

    let json;
    let mut contents = vec![(&job.source, translation.source().as_bytes())];
    if let Some(output) = &job.manifest {
        json = output::json(translation.manifest());
        contents.push((output, json.as_bytes()));
    }
    output::write_all(&contents)
}
