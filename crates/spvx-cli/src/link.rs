//! `spvx link`: translates the stages of one pipeline together.

use std::fs;
use std::path::{Path, PathBuf};

use spvx::{EntryPoint, Module, Stage};

use crate::input::{Input, without_spv};
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, Message, MessageFlags, Reporter, WarningFlags, cannot, guarded, misuse, refused};
use crate::output::{self, Claims, Output, Seal};
use crate::port_flags::PortFlags;
use crate::target_flags::TargetFlags;
use crate::target_parser::TargetParser;

#[derive(clap::Args)]
#[command(mut_args(refuse_unneeded), mut_arg("target", TargetParser::attach))]
pub struct Arguments {
    /// SPIR-V modules, in any order; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// Write NAME.STAGE, or NAME.STAGE.hlsl, and the manifest NAME.json there
    #[arg(long, value_name = "DIR", default_value = ".")]
    out_dir: PathBuf,

    /// By default the first input's file name, without .spv and its stage
    #[arg(long)]
    name: Option<String>,

    /// Link this stage, and if several entry points have it, the one of that name. By default all are linked
    #[arg(short, long, value_name = "STAGE[=NAME]", value_delimiter = ',', value_parser = choice)]
    entry: Vec<(Stage, Option<String>)>,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    flags: TargetFlags,

    #[command(flatten)]
    port: PortFlags,

    #[command(flatten)]
    pub messages: MessageFlags,

    #[command(flatten)]
    warnings: WarningFlags,
}

/// Hides the flags that say how stages meet, and makes them usage errors, since linking decides that itself.
fn refuse_unneeded(flag: clap::Arg) -> clap::Arg {
    let is_unneeded = ["next_stage", "io_blocks"].contains(&flag.get_id().as_str());
    if is_unneeded { flag.hide(true).conflicts_with("inputs") } else { flag }
}

fn choice(text: &str) -> Result<(Stage, Option<String>), spvx::ParseError> {
    let (stage, name) = text.split_once('=').map_or((text, None), |(stage, name)| (stage, Some(name.into())));
    Ok((stage.parse()?, name))
}

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let inputs: Vec<_> = arguments.inputs.iter().map(|path| Input::new(path)).collect();
    let name = arguments.name.clone().or_else(|| default_name(inputs[0].path()?));
    let Some(name) = name.filter(|name| Path::new(name).file_name().is_some_and(|own| own == name.as_str())) else {
        return Err(misuse("the program needs a --name that is a plain file name"));
    };
    guarded(&inputs[0], || link(arguments, &inputs, &name, reporter))
}

fn default_name(input: &Path) -> Option<String> {
    let name = without_spv(input)?.to_str()?;
    let is_stage = |suffix: &str| suffix.to_ascii_lowercase().parse::<Stage>().is_ok();
    let stem = name.rsplit_once('.').filter(|&(stem, suffix)| !stem.is_empty() && is_stage(suffix));
    Some(stem.map_or(name, |(stem, _)| stem).into())
}

fn link(arguments: &Arguments, inputs: &[Input], name: &str, reporter: &mut Reporter) -> Result<(), Failure> {
    let options = arguments.port.apply(arguments.flags.options(), arguments.port.read_binding_map()?);
    let modules =
        inputs.iter().map(|input| input.read_module(arguments.limits.get())).collect::<Result<Vec<_>, _>>()?;
    let (origins, stages): (Vec<_>, Vec<_>) = choose(&arguments.entry, inputs, &modules)?.into_iter().unzip();
    let program = spvx::link(stages, &options).map_err(|error| Message::of(error.diagnostic(), &origins))?;
    let messages = arguments.warnings.messages(program.diagnostics(), &origins);
    messages.iter().for_each(|message| reporter.report(message));
    if messages.iter().any(Message::is_error) {
        return Ok(());
    }

    let file = |suffix: &str, seal| Output::picked(&arguments.out_dir.join(format!("{name}.{suffix}")), seal);
    let language = if arguments.flags.target.file_extension() == "hlsl" { ".hlsl" } else { "" };
    let source_file = |stage: Stage| file(&format!("{stage}{language}"), Seal::Source);
    let sources = program.stages().iter().map(|stage| (source_file(stage.stage()), stage.source()));
    let json = output::json(program.manifest());
    let files: Vec<_> = sources.chain([(file("json", Seal::Json), json.as_str())]).collect();
    let map = arguments.port.binding_map();
    // An output may replace the binding map without a seal. The claims allow that only if the map is a manifest, whose
    // slots the new manifest keeps.
    let is_map = |output| map.as_ref().is_some_and(|map| Claims::is_same_file(map, output));
    let mut claims = Claims::new(inputs).with_binding_map(arguments.port.binding_map());
    files.iter().try_for_each(|(output, _)| claims.claim(output, &format!("the output {output}")))?;
    for (output, text) in files.iter().filter(|(output, _)| !is_map(output)) {
        output.spare(|| Some((*text).into()), "choose another --out-dir or --name")?;
    }
    fs::create_dir_all(&arguments.out_dir).map_err(cannot("create", arguments.out_dir.display()))?;
    output::write_all(&files.iter().map(|(output, text)| (output, text.as_bytes())).collect::<Vec<_>>())
}

fn choose<'a>(
    choices: &[(Stage, Option<String>)],
    inputs: &'a [Input],
    modules: &'a [Module],
) -> Result<Vec<(&'a Input, EntryPoint<'a>)>, Failure> {
    let all =
        inputs.iter().zip(modules).flat_map(|(input, module)| module.entry_points().map(move |entry| (input, entry)));
    let matches = |(stage, name): &(Stage, Option<String>), entry: &EntryPoint<'_>| {
        entry.stage() == *stage && name.as_ref().is_none_or(|name| name == entry.name())
    };
    let chosen: Vec<_> =
        all.filter(|(_, entry)| choices.is_empty() || choices.iter().any(|choice| matches(choice, entry))).collect();
    // If a choice matches nothing, asking a module for it gives an error that lists the module's entry points.
    for choice in choices.iter().filter(|choice| !chosen.iter().any(|(_, entry)| matches(choice, entry))) {
        let nearest = modules.iter().position(|module| module.entry_points().any(|entry| entry.stage() == choice.0));
        let index = nearest.unwrap_or(0);
        modules[index].entry_point(choice.1.as_deref(), Some(choice.0)).map_err(refused(&inputs[index]))?;
    }
    for (input, module) in inputs.iter().zip(modules) {
        if module.entry_points().len() == 0 {
            module.entry_point(None, None).map_err(refused(input))?;
        }
        if !chosen.iter().any(|&(own, _)| std::ptr::eq(own, input)) {
            let problem = format!("--entry chooses no entry point of {input}");
            return Err(Message::error("entry-point", &problem).about(input).into());
        }
    }
    Ok(chosen)
}
