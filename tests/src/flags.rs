//! Reads the flags of a `@with` directive with the command's own parser.

#[path = "../../crates/spvx-cli/src/target_flags/mod.rs"]
mod target_flags;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Command {
    #[command(flatten)]
    flags: target_flags::TargetFlags,
    #[arg(long, value_delimiter = ',')]
    fixup: Vec<spvx::Fixup>,
}

pub fn options(target: &str, flags: &[String]) -> Result<spvx::Options> {
    let arguments = ["--target", target].into_iter().chain(flags.iter().map(String::as_str));
    let Command { flags, fixup } = Command::try_parse_from(arguments)?;
    Ok(fixup.into_iter().fold(flags.options(), spvx::Options::with_fixup))
}
