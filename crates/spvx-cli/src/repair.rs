//! `spvx repair`: writes the repaired module, and says what it changed.

use std::path::PathBuf;

use spvx::RepairOptions;

use crate::failure::{Failure, guarded, refused, report};
use crate::input::Input;
use crate::output::{self, Output};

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
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let input = &Input::new(&arguments.input);
    guarded(input, || {
        let options = RepairOptions::new().with_reorder(arguments.reorder);
        let repair = spvx::repair(&input.read()?, &options).map_err(refused(input))?;
        if let Some(path) = &arguments.output {
            output::write_all(&[(&Output::new(path), repair.bytes())])?;
        }
        for change in repair.changes() {
            let (verb, text) =
                if arguments.check { ("fault", change.fault().into()) } else { ("repaired", change.to_string()) };
            report(&format!("{verb}[{}]: {input}, word {}: {text}\n", change.code(), change.word_offset()));
        }
        match repair.changes() {
            [] => report(&format!("{input}: nothing to repair\n")),
            _ if arguments.check => return Err(Failure::File),
            _ => {}
        }
        Ok(())
    })
}
