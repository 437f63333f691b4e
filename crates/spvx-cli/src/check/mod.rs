//! `spvx check`: says which entry point translates where, and what stands in the way of the rest.

mod report;
mod text;

use std::path::PathBuf;

use rayon::prelude::*;
use spvx::{EntryPoint, Module, Options, Target};

use self::report::{Finding, Report, Subject};
use crate::entry_flags::EntryFlags;
use crate::input::Input;
use crate::job_flags::JobFlags;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, Message, MessageFlags, Reporter, guarded, refused};
use crate::output::{self, Claims, Output};
use crate::search::Search;
use crate::target_list::TargetList;
use crate::translation_flags::TranslationFlags;

#[derive(clap::Args)]
pub struct Arguments {
    /// SPIR-V modules, or folders to search for .spv files; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    targets: TargetList,

    /// Write JSON for a program instead of text
    #[arg(long)]
    json: bool,

    /// Write the report to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    entry: EntryFlags,

    #[command(flatten)]
    jobs: JobFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    pub messages: MessageFlags,

    #[command(flatten)]
    translation: TranslationFlags,
}

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let search = Search::new(&arguments.inputs);
    let output = Output::or_stdout(arguments.output.as_deref());
    let claims = Claims::new(search.modules.iter().map(|module| &module.input));
    claims.with_read_only_map(arguments.translation.port.binding_map()).claim(&output, "the report")?;
    search.failures.iter().for_each(|failure| reporter.report(failure));
    if search.modules.is_empty() {
        return Ok(());
    }
    let targets: Vec<_> = arguments.translation.options(&arguments.targets)?;

    arguments.jobs.start_threads(Some(search.modules.len()))?;
    reporter.start_progress(search.modules.len());
    let modules = search.modules.par_iter().map(|module| check_module(arguments, &module.input, &targets));
    let subjects: Vec<_> = modules.inspect(|_| reporter.advance()).flatten_iter().collect();
    reporter.end_progress();
    if subjects.is_empty() {
        return Err(Message::error("entry-point", "no module has an entry point that --entry and --stage match").into());
    }
    let findings = subjects.iter().flat_map(|subject| &subject.findings);
    findings.flat_map(|finding| &finding.obstacles).for_each(|obstacle| reporter.set_status(obstacle));
    let report = Report::new(arguments.targets.iter().collect(), subjects);
    output.write(if arguments.json { output::json(&report) } else { text::render(&report) }.as_bytes())
}

/// One subject for each entry point that the flags admit. A library is one subject, and so is an unreadable module.
fn check_module(arguments: &Arguments, input: &Input, targets: &[(Target, Options)]) -> Vec<Subject> {
    let module = guarded(input, || input.read_module(arguments.limits.get()));
    let subject = |entry: Option<EntryPoint<'_>>| {
        let flags = entry.as_ref().map_or_else(|| arguments.entry.clone(), EntryFlags::choosing);
        let module = module.as_ref().map_err(Clone::clone);
        let edited =
            module.and_then(|module| guarded(input, || arguments.translation.edits.apply(module, input, &flags)));
        let finding = |(target, options): &(Target, Options)| {
            let checked = edited.as_ref().map_err(Clone::clone).and_then(|(module, flags)| {
                guarded(input, || check(module, input, *target, &flags.apply(options.clone())))
            });
            checked.unwrap_or_else(|failure| Finding::of_failure(*target, *failure))
        };
        Subject {
            file: input.to_string(),
            name: entry.map(|entry| entry.name().into()),
            stage: entry.map(|entry| entry.stage().name()),
            findings: targets.iter().map(finding).collect(),
        }
    };
    match &module {
        Ok(module) if module.entry_points().len() > 0 => {
            module.entry_points().filter(|entry| arguments.entry.admits(entry)).map(Some).map(subject).collect()
        }
        _ => vec![subject(None)],
    }
}

fn check(module: &Module, input: &Input, target: Target, options: &Options) -> Result<Finding, Failure> {
    let check = module.check(options).map_err(refused(input))?;
    let obstacles = check.obstacles().iter().map(|obstacle| Message::of(obstacle, &[input])).collect();
    Ok(Finding { target, obstacles, is_complete: check.is_complete(), oldest_version: check.oldest_version() })
}
