//! `spvx link`: translates the stages of each pipeline together.

mod programs;
mod stages;

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::prelude::*;
use spvx::{Module, Options, Stage, Target};

use self::programs::Program;
use crate::input::Input;
use crate::job_flags::JobFlags;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, Message, MessageFlags, Reporter, WarningFlags, guarded};
use crate::output::{self, Claims, Output, Seal};
use crate::search::Search;
use crate::target_list::TargetList;
use crate::translation_flags::TranslationFlags;
use crate::watch::Watch;

#[derive(clap::Args)]
pub struct Arguments {
    /// The modules of one program, in any order; or folders, in which each NAME.STAGE.spv joins the program NAME
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    targets: TargetList,

    /// Write NAME.STAGE, or NAME.STAGE.hlsl, and the manifest NAME.json there; for several targets, in DIR/TARGET
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,

    /// By default the first input's file name, without .spv and its stage
    #[arg(long)]
    name: Option<String>,

    /// Link this stage, and if several entry points have it, the one of that name. By default all are linked
    #[arg(short, long, value_name = "STAGE[=NAME]", value_delimiter = ',', value_parser = stages::choice)]
    entry: Vec<stages::Choice>,

    /// Keep running, and link each program again when one of its modules changes
    #[arg(short, long)]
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

/// What has become of one program on one target.
struct Linked<'a> {
    /// `None` if the program failed before it came to any target.
    target: Option<Target>,
    messages: Vec<Message>,
    /// It is empty if one of the messages is an error.
    files: Vec<File<'a>>,
}

struct File<'a> {
    output: Output,
    text: String,
    /// For the source of a stage: its module, and the name of its entry point.
    origin: Option<(&'a Input, String)>,
}

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    if arguments.watch {
        arguments.jobs.start_threads(arguments.inputs.iter().all(|path| !path.is_dir()).then_some(1))?;
        return watch(arguments, reporter);
    }
    let search = Search::new(&arguments.inputs);
    let programs = programs::find(&search, arguments.name.as_deref())?;
    arguments.jobs.start_threads(Some(programs.len()))?;
    link_all(arguments, &search, programs, reporter)
}

fn watch(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let manifests = |search: &Search| {
        let programs = programs::find(search, arguments.name.as_deref()).unwrap_or_default();
        let folders = arguments.targets.iter().map(|target| arguments.targets.folder(&arguments.out_dir, target));
        folders.flat_map(|folder| programs.iter().map(move |program| folder.join(program.manifest_name()))).collect()
    };
    let watch = Watch {
        inputs: &arguments.inputs,
        binding_map: arguments.translation.port.binding_map(),
        manifests: &manifests,
    };
    // A program that has lost a stage has to be linked again, though none of its other modules has changed.
    let mut sizes = HashMap::new();
    watch.run(reporter, |search, is_due, reporter| {
        let mut programs = programs::find(search, arguments.name.as_deref())?;
        let size = |program: &Program<'_>| (program.manifest_name(), program.inputs.len());
        let before = std::mem::replace(&mut sizes, programs.iter().map(size).collect());
        programs.retain(|program| {
            before.get(&program.manifest_name()) != Some(&program.inputs.len())
                || program.inputs.iter().any(|input| is_due(input))
        });
        link_all(arguments, search, programs, reporter)
    })
}

/// Links every program before it writes any. So an error here means that nothing was written: others go to `reporter`.
fn link_all(
    arguments: &Arguments,
    search: &Search,
    programs: Vec<Program<'_>>,
    reporter: &mut Reporter,
) -> Result<(), Failure> {
    search.failures.iter().for_each(|failure| reporter.report(failure));
    if programs.is_empty() {
        return Ok(());
    }
    let targets: Vec<_> = arguments.translation.options(&arguments.targets)?;
    let is_plural = search.has_folder || arguments.targets.is_plural();
    if is_plural {
        reporter.start_progress(programs.iter().map(|program| program.inputs.len()).sum());
    }
    let link_one = |program| {
        let linked = link(arguments, program, &targets);
        program.inputs.iter().for_each(|_| reporter.advance());
        linked.unwrap_or_else(|failure| vec![Linked { target: None, messages: vec![*failure], files: Vec::new() }])
    };
    let results: Vec<_> = programs.par_iter().map(link_one).collect();
    let files: Vec<_> = results.iter().flatten().flat_map(|linked| &linked.files).collect();
    spare_files(arguments, search, &files).inspect_err(|_| reporter.end_progress())?;
    for (program, results) in programs.iter().zip(results) {
        results.into_iter().for_each(|linked| finish(arguments, program, linked, reporter));
    }
    if is_plural || arguments.watch {
        reporter.summarise();
    }
    Ok(())
}

fn link<'a>(
    arguments: &Arguments,
    program: &Program<'a>,
    targets: &[(Target, Options)],
) -> Result<Vec<Linked<'a>>, Failure> {
    guarded(program.inputs[0], || {
        let read = |input: &&Input| input.read_module(arguments.limits.get());
        let modules = program.inputs.iter().map(read).collect::<Result<Vec<Module>, _>>()?;
        let chosen = stages::choose(&arguments.entry, &program.inputs, &modules)?;
        let edited = arguments.translation.edits.apply_to_program(&chosen)?;
        let entries = chosen.iter().zip(&edited).filter_map(|(own, module)| {
            module.entry_points().find(|entry| entry.id() == own.entry.id()).map(|entry| (own.input, entry))
        });
        let stages: Vec<_> = entries.collect();
        Ok(targets.iter().map(|(target, options)| link_for(arguments, program, &stages, *target, options)).collect())
    })
}

fn link_for<'a>(
    arguments: &Arguments,
    program: &Program<'a>,
    stages: &[(&'a Input, spvx::EntryPoint<'_>)],
    target: Target,
    options: &Options,
) -> Linked<'a> {
    let origins: Vec<_> = stages.iter().map(|&(input, _)| input).collect();
    let failed = |messages| Linked { target: Some(target), messages, files: Vec::new() };
    let linked = match spvx::link(stages.iter().map(|&(_, entry)| entry), options) {
        Ok(linked) => linked,
        Err(error) => return failed(vec![Message::of(error.diagnostic(), &origins)]),
    };
    let messages =
        arguments.warnings.messages(linked.diagnostics().filter(|own| arguments.targets.heeds(own)), &origins);
    if messages.iter().any(Message::is_error) {
        return failed(messages);
    }

    let folder = arguments.targets.folder(&arguments.out_dir, target);
    let language = if target.file_extension() == "hlsl" { ".hlsl" } else { "" };
    let source = |translation: &spvx::Translation| {
        let path = folder.join(&program.name).with_added_extension(format!("{}{language}", translation.stage()));
        // A geometry shader that linking has added comes from the vertex shader's points.
        let find = |stage| stages.iter().find(|(_, entry)| entry.stage() == stage);
        let (input, entry) = find(translation.stage()).or_else(|| find(Stage::Vertex)).unwrap_or(&stages[0]);
        let origin = Some((*input, entry.name().into()));
        File { output: Output::picked(&path, Seal::Source), text: translation.source().into(), origin }
    };
    let mut files: Vec<_> = linked.stages().iter().map(source).collect();
    let output = Output::picked(&folder.join(program.manifest_name()), Seal::Json);
    files.push(File { output, text: output::json(linked.manifest()), origin: None });
    Linked { target: Some(target), messages, files }
}

/// Refuses the whole run if it would lose a file.
fn spare_files(arguments: &Arguments, search: &Search, files: &[&File<'_>]) -> Result<(), Failure> {
    let inputs = search.modules.iter().map(|module| &module.input);
    let mut claims = Claims::new(inputs).with_binding_map(arguments.translation.port.binding_map());
    files.iter().try_for_each(|File { output, .. }| claims.claim(output, &format!("the output {output}")))?;
    // An output may replace the binding map without a seal. The claims allow that only if the map is a manifest, whose
    // slots the new manifest keeps.
    let map = arguments.translation.port.binding_map();
    let is_map = |output| map.as_ref().is_some_and(|map| Claims::is_same_file(map, output));
    let remedy = if search.has_folder { "choose another --out-dir" } else { "choose another --out-dir or --name" };
    let mut others = files.iter().filter(|file| !is_map(&file.output));
    others.try_for_each(|file| file.output.spare(|| Some(file.text.clone()), remedy))
}

/// Writes the files of one program for one target, and reports on it.
fn finish(arguments: &Arguments, program: &Program<'_>, linked: Linked<'_>, reporter: &mut Reporter) {
    let Linked { target, mut messages, files } = linked;
    if let Some(first) = files.first() {
        let contents: Vec<_> = files.iter().map(|file| (&file.output, file.text.as_bytes())).collect();
        let written = first.output.create_folder().and_then(|()| output::write_all(&contents));
        messages.extend(written.err().map(|failure| *failure));
    }
    let has_failed = messages.iter().any(Message::is_error);
    let Some(target) = target else {
        messages.iter().for_each(|message| reporter.report(message));
        return reporter.failed(program.inputs.len() * arguments.targets.iter().count());
    };
    for mut message in messages {
        if arguments.targets.is_plural() {
            message = message.with_line(&format!("linking for {target}"));
        }
        reporter.report(&message.of_translation(target, None));
    }
    if has_failed {
        return reporter.failed(program.inputs.len());
    }
    for File { output, origin, .. } in &files {
        origin.iter().for_each(|(input, entry)| reporter.translated(input, target, Some(entry), output));
    }
}
