//! `spvx repair`: writes the repaired module, and says what it changed.

use std::path::PathBuf;

use spvx::RepairOptions;

use crate::input::Input;
use crate::limit_flags::LimitFlags;
use crate::messages::{Failure, Message, MessageFlags, Reporter, guarded, refused};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A SPIR-V module; `-` is standard input
    input: PathBuf,

    /// Write the repaired module to FILE, which may be the input; `-` is standard output
    #[arg(short, long, value_name = "FILE", required_unless_present = "check")]
    output: Option<PathBuf>,

    /// Only report, and exit with 1 if there is something to repair
    #[arg(long, conflicts_with = "output")]
    check: bool,

    /// Put the blocks of every function in structured order, even where their order is valid
    #[arg(long)]
    reorder: bool,

    #[command(flatten)]
    limits: LimitFlags,

    #[command(flatten)]
    pub messages: MessageFlags,
}

pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let input = &Input::new(&arguments.input);
    guarded(input, || {
        let options = RepairOptions::new().with_reorder(arguments.reorder).with_limits(arguments.limits.get());
        let repair = spvx::repair(&input.read(arguments.limits.get())?, &options).map_err(refused(input))?;
        if let Some(path) = &arguments.output {
            Output::new(path).write(repair.bytes())?;
        }
        for change in repair.changes() {
            reporter.report(&Message::of_change(change, input, !arguments.check));
        }
        if repair.changes().is_empty() {
            reporter.remark(&format!("{input}: nothing to repair"));
        }
        Ok(())
    })
}
