//! The `spvx` command.

mod arguments;
mod check;
mod cross;
mod edit_flags;
mod entry_flags;
mod explain;
mod input;
mod inspect;
mod job_flags;
mod limit_flags;
mod link;
mod manual;
mod messages;
mod output;
mod port_flags;
mod reflect;
mod repair;
mod search;
mod selector;
mod tables;
mod target_flags;
mod target_list;
mod target_parser;
mod translate;
mod translation_flags;
mod watch;

use std::process::ExitCode;

use crate::arguments::Command;
use crate::messages::MessageFlags;

fn main() -> ExitCode {
    #[cfg(unix)]
    output::survive_size_limit();
    let plain = MessageFlags::default();
    let command = match arguments::parse() {
        Ok(command) => command,
        Err(error) => return arguments::reject(&error),
    };
    match &command {
        Command::Translate(arguments) => arguments.messages.run(|reporter| translate::run(arguments, reporter)),
        Command::Check(arguments) => arguments.messages.run(|reporter| check::run(arguments, reporter)),
        Command::Link(arguments) => arguments.messages.run(|reporter| link::run(arguments, reporter)),
        Command::Reflect(arguments) => arguments.messages.run(|_| reflect::run(arguments)),
        Command::Inspect(arguments) => arguments.messages.run(|_| inspect::run(arguments)),
        Command::Repair(arguments) => arguments.messages.run(|reporter| repair::run(arguments, reporter)),
        Command::Cross(arguments) => plain.run(|reporter| cross::run(arguments, reporter)),
        Command::Explain(arguments) => plain.run(|_| explain::run(arguments)),
        Command::Completions(arguments) => plain.run(|_| manual::completions(arguments)),
        Command::Man(arguments) => plain.run(|_| manual::man(arguments)),
    }
}
