//! The `spvx` command.

mod arguments;
mod entry_flags;
mod failure;
mod input;
mod output;
mod plan;
mod repair;
mod target_flags;
mod translate;

use std::process::ExitCode;

use crate::arguments::Command;

fn main() -> ExitCode {
    let outcome = match arguments::parse() {
        Command::Translate(arguments) => translate::run(&arguments),
        Command::Repair(arguments) => repair::run(&arguments),
    };
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
