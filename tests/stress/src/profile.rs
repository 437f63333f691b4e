//! Counts the processor's instructions in each function of a translation, with Valgrind's Callgrind.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use spvx::{Module, Options, Target};
use spvx_stress::read_modules;

use crate::growth::read;

const PROFILE: &str = "target/callgrind.out";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value = "glsl450")]
    target: Target,
    /// Translates the modules, and does not start Callgrind
    #[arg(long, hide = true)]
    bare: bool,
    #[arg(required = true)]
    folders: Vec<PathBuf>,
}

pub fn run(Arguments { target, bare, folders }: &Arguments) -> Result<()> {
    if *bare {
        return translate_all(*target, folders);
    }
    let mut valgrind = callgrind(Path::new(PROFILE))?;
    valgrind.args(env::args_os().skip(1)).arg("--bare");
    ensure!(valgrind.status().context("cannot start valgrind")?.success(), "the translations have failed");
    let listing = Command::new("callgrind_annotate").args(["--auto=no", "--threshold=80", PROFILE]).status()?;
    ensure!(listing.success(), "{PROFILE} cannot be listed");
    Ok(())
}

/// Runs this program, and writes to `profile` what it does inside any function called `counted_work`.
pub fn callgrind(profile: &Path) -> Result<Command> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--tool=callgrind", "--toggle-collect=*::counted_work"]);
    valgrind.arg(format!("--callgrind-out-file={}", profile.display())).arg(env::current_exe()?);
    Ok(valgrind)
}

fn translate_all(target: Target, folders: &[PathBuf]) -> Result<()> {
    let mut count = 0;
    for folder in folders {
        for (_, bytes) in read_modules(folder)? {
            let Ok(module) = Module::parse(&bytes) else { continue };
            let Some(entry) = module.entry_points().next() else { continue };
            let options = Options::new(target).with_entry_point(entry.name()).with_stage(entry.stage());
            // The first call leaves out what is refused, and warms the thread's memory.
            if spvx::translate(&bytes, &options).is_ok() {
                counted_work(&bytes, &options)?;
                count += 1;
            }
        }
    }
    println!("{count} modules on {target}");
    Ok(())
}

#[inline(never)]
fn counted_work(bytes: &[u8], options: &Options) -> Result<(), spvx::Error> {
    spvx::translate(bytes, options).map(read)
}
