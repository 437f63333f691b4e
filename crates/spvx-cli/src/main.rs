//! The `spvx` command: translates each input, and turns the worst outcome into the exit status.

mod arguments;
mod input;
mod output;
mod plan;
mod target_flags;

use std::io::{self, Write};
use std::process::ExitCode;
use std::{fmt, fs, panic};

use clap::{CommandFactory, Parser};
use spvx::{ErrorKind, Options};

use crate::arguments::Arguments;
use crate::plan::Job;

/// Something that has been reported, as its exit status. Usage errors exit with 2, through `clap`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Failure {
    File = 1,
    Internal = 70,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let jobs = plan::plan(&arguments)
        .unwrap_or_else(|problem| Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, problem).exit());
    run_all(&arguments, &jobs).map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}

fn run_all(arguments: &Arguments, jobs: &[Job]) -> Result<(), Failure> {
    if let Some(folder) = &arguments.out_dir {
        fs::create_dir_all(folder).map_err(cannot("create", folder.display()))?;
    }
    let options = arguments.options();
    let outcomes = jobs.iter().map(|job| {
        panic::catch_unwind(|| run(job, &options)).unwrap_or_else(|_| {
            report(&format!(
                "error[internal]: a fault in spvx stopped {}: please report it, with the module\n",
                job.input
            ));
            Err(Failure::Internal)
        })
    });
    outcomes.filter_map(Result::err).max().map_or(Ok(()), Err)
}

fn run(job: &Job, options: &Options) -> Result<(), Failure> {
    let name = job.input.to_string();
    let bytes = job.input.read().map_err(cannot("read", &name))?;
    let translation = spvx::translate(&bytes, options).map_err(|error| {
        report(&error.diagnostic().render(&name));
        if error.kind() == ErrorKind::Internal { Failure::Internal } else { Failure::File }
    })?;
    for diagnostic in translation.diagnostics() {
        report(&diagnostic.render(&name));
    }

    let json;
    let mut texts = vec![(&job.source, translation.source())];
    if let Some(output) = &job.manifest {
        json = serde_json::to_string_pretty(translation.manifest()).expect("a manifest is plain data") + "\n";
        texts.push((output, &json));
    }
    let mut staged = Vec::new();
    for (output, text) in texts {
        staged.push((output, output.stage(text).map_err(cannot("write", output))?));
    }
    // Streams go first, since writing to one can still fail and a replaced file cannot be brought back.
    staged.sort_by_key(|(_, text)| matches!(text, output::Staged::File(..)));
    staged.into_iter().try_for_each(|(output, text)| text.commit().map_err(cannot("write", output)))
}

fn cannot(verb: &str, what: impl fmt::Display) -> impl FnOnce(io::Error) -> Failure {
    move |error| {
        report(&format!("error: cannot {verb} {what}: {error}\n"));
        Failure::File
    }
}

/// Unlike `eprint!`, this does not panic if nobody is reading.
fn report(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
