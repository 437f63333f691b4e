//! The command line: a subcommand, or else the inputs of a translation.

use clap::{Args, FromArgMatches, Subcommand};

use crate::{inspect, link, reflect, repair, translate};

const AFTER_HELP: &str = "\
Exit status:
  0   done
  1   a file is invalid, unreadable or unwritable, has no such entry point, or cannot be expressed in the target
  2   usage
  70  a fault in spvx";

#[derive(Subcommand)]
pub enum Command {
    #[command(skip)]
    Translate(translate::Arguments),
    /// Translate the stages of one pipeline so that they link, and write their manifest
    Link(link::Arguments),
    /// List a module's entry points, resources, inputs, outputs, constants and types
    Reflect(reflect::Arguments),
    /// Show the disassembly, and each function's control flow as the translation sees it
    Inspect(inspect::Arguments),
    /// Repair interface lists, the order of blocks, and shared unreachable blocks
    Repair(repair::Arguments),
}

fn definition() -> clap::Command {
    Command::augment_subcommands(translate::Arguments::augment_args(clap::Command::new("spvx")))
        .about("Translates SPIR-V to GLSL, ESSL or HLSL")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(AFTER_HELP)
        .arg_required_else_help(true)
        .args_conflicts_with_subcommands(true)
        .subcommand_negates_reqs(true)
}

pub fn parse() -> Command {
    let matches = definition().get_matches();
    let command = match matches.subcommand() {
        Some(_) => Command::from_arg_matches(&matches),
        None => translate::Arguments::from_arg_matches(&matches).map(Command::Translate),
    };
    command.unwrap_or_else(|error| error.exit())
}

/// Exits as for any other wrong usage.
pub fn conflict(problem: String) -> ! {
    definition().error(clap::error::ErrorKind::ArgumentConflict, problem).exit()
}
