//! `spvx inspect`: shows what the analyses make of a module.

use std::path::PathBuf;

use crate::edit_flags::EditFlags;
use crate::entry_flags::EntryFlags;
use crate::input::Input;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, MessageFlags, guarded, refused};
use crate::output::Output;
use crate::target_flags::TargetFlags;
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
        let inspection = module.inspect(&entry.apply(arguments.flags.options())).map_err(refused(input))?;
        let text = match format {
            Format::Text => inspection.to_text(),
            Format::Dot => inspection.to_dot(),
            Format::Html => inspection.to_html(&input.to_string()),
        };
        output.write(text.as_bytes())
    })
}
