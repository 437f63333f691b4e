//! The flags of `spirv-cross`, spelled as it spells them.

use std::path::PathBuf;

pub const PROGRAM: &str = "spirv-cross";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReflectionFormat {
    Json,
}

/// Takes the command line of spirv-cross
// As there, the last of a repeated flag holds.
#[derive(clap::Parser)]
#[command(name = PROGRAM, args_override_self = true, arg_required_else_help = true)]
pub struct Arguments {
    /// A SPIR-V module; `-` is standard input
    #[arg(value_name = "FILE")]
    pub input: PathBuf,

    /// Write to FILE instead of standard output
    #[arg(long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write the module's reflection, in the JSON format of spirv-cross
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "json")]
    pub reflect: Option<ReflectionFormat>,
}
