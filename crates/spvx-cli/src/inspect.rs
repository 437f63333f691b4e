//! `spvx inspect`: shows what the analyses make of a module.

use std::path::PathBuf;

use crate::edit_flags::EditFlags;
use crate::entry_flags::EntryFlags;
use crate::input::Input;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, MessageFlags, guarded, misuse, refused};
use crate::output::Output;
use crate::port_flags::OfCoordinates;
use crate::target_flags::{OptionFlags, TargetFlags};
use crate::target_parser::TargetParser;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For Graphviz
    Dot,
    /// One page, with the graphs beside the translated source
    Html,
}

#[derive(clap::Args)]
#[command(mut_arg("target", |target| TargetParser::attach(target).required(false).default_value("vulkan")))]
pub struct Arguments {
    /// A SPIR-V module; `-` is standard input
    input: PathBuf,

    /// By default, what the output's extension says, and otherwise text
    #[arg(short, long)]
    format: Option<Format>,

    /// Show the IR after this phase or pass of lowering, or with `all` after each one that changes it
    #[arg(long, value_name = "STEP", conflicts_with = "format")]
    after: Option<String>,

    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    entry: EntryFlags,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    flags: TargetFlags,
    #[command(flatten)]
    coordinates: OptionFlags<OfCoordinates>,

    #[command(flatten)]
    edits: EditFlags,

    #[command(flatten)]
    pub messages: MessageFlags,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let input = &Input::new(&arguments.input);
    let output = Output::apart_from(input, arguments.output.as_deref())?;
    let format = arguments.format.unwrap_or_else(|| {
        match arguments.output.as_ref().and_then(|path| path.extension()?.to_str()) {
            Some("dot" | "gv") => Format::Dot,
            Some("html" | "htm") => Format::Html,
            _ => Format::Text,
        }
    });
    guarded(input, || {
        let module = input.read_module(arguments.limits.get())?;
        let (module, entry) = arguments.edits.apply(&module, input, &arguments.entry)?;
        let options = entry.apply(arguments.coordinates.apply(arguments.flags.options()));
        if let Some(step) = &arguments.after {
            let trace = module.trace(&options).map_err(refused(input))?;
            return output.write(ir_after(step, &trace, input)?.as_bytes());
        }
        let inspection = module.inspect(&options).map_err(refused(input))?;
        let text = match format {
            Format::Text => inspection.to_text(),
            Format::Dot => inspection.to_dot(),
            Format::Html => inspection.to_html(&input.to_string()),
        };
        output.write(text.as_bytes())
    })
}

fn ir_after(step: &str, trace: &spvx::Trace, input: &Input) -> Result<String, Failure> {
    if step == "all" {
        let changes = trace.changes().map(|(step, ir)| format!("==== after {step} ====\n{ir}"));
        let refusal = trace.refusal().map(|error| error.diagnostic().render(&input.to_string()));
        return Ok(changes.chain(refusal).collect::<Vec<_>>().join("\n"));
    }
    let stopped_early = trace.refusal().filter(|_| trace.after("workarounds").is_none());
    // A phase may be given by the name of its folder.
    match (trace.after(&step.replace('_', "-")), stopped_early) {
        (Some(ir), _) => Ok(ir.into()),
        (None, Some(error)) => Err(refused(input)(error.clone())),
        (None, None) => {
            let steps = trace.steps().collect::<Vec<_>>().join(", ");
            Err(misuse(&format!("lowering has no step `{step}`: expected `all` or one of {steps}")))
        }
    }
}
