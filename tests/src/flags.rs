//! Reads the flags of a directive with the command's own parser.

#[path = "../../crates/spvx-cli/src/target_flags.rs"]
mod target_flags;

use anyhow::Result;
use clap::Parser;
use spvx_foreign::Topic;

use self::target_flags::{OptionFlags, TargetFlags, Topics};

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Command {
    #[command(flatten)]
    flags: TargetFlags,
    #[command(flatten)]
    others: OptionFlags<Others>,
}

/// A test may also give the options that the command has no flag for.
struct Others;

impl Topics for Others {
    const ALL: &[Topic] = &[Topic::Coordinates, Topic::Cross];
}

pub fn options(target: &str, flags: &[String]) -> Result<spvx::Options> {
    let arguments = ["--target", target].into_iter().chain(flags.iter().map(String::as_str));
    let Command { flags, others } = Command::try_parse_from(arguments)?;
    Ok(others.apply(flags.options()))
}
