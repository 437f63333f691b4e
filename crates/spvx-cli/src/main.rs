//! The `spvx` command.

mod arguments;
mod edit_flags;
mod entry_flags;
mod failure;
mod input;
mod inspect;
mod link;
mod output;
mod plan;
mod port_flags;
mod reflect;
mod repair;
mod selector;
mod tables;
mod target_flags;
mod translate;

use std::process::ExitCode;

use crate::arguments::Command;

fn main() -> ExitCode {
    let outcome = match arguments::parse() {
        Command::Translate(arguments) => translate::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Repair(arguments) => repair::run(&arguments),
    };
    outcome.map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}
