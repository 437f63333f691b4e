//! The command line.

use std::path::PathBuf;

use spvx::{Options, Stage};

use crate::target_flags::TargetFlags;

const AFTER_HELP: &str = "\
Exit status:
  0   done
  1   a file is invalid, unreadable or unwritable, has no such entry point, or cannot be expressed in the target
  2   usage
  70  a fault in spvx";

/// Translates SPIR-V to GLSL, ESSL or HLSL.
#[derive(clap::Parser)]
#[command(name = "spvx", version, arg_required_else_help = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// SPIR-V modules; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub flags: TargetFlags,

    /// Write the source to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir")]
    pub output: Option<PathBuf>,

    /// Write each NAME.spv to DIR/NAME.glsl or DIR/NAME.hlsl
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,

    /// The entry point to translate, if the module has several
    #[arg(short, long, value_name = "NAME")]
    entry: Option<String>,

    /// Its stage: vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall
    #[arg(short, long)]
    stage: Option<Stage>,

    /// Write where each resource is bound to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
}

impl Arguments {
    pub fn options(&self) -> Options {
        let mut options = self.flags.options();
        if let Some(name) = &self.entry {
            options = options.with_entry_point(name);
        }
        if let Some(stage) = self.stage {
            options = options.with_stage(stage);
        }
        options
    }
}
