//! Runs the targets in `fuzz/`.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

const SEEDS: &str = "tests/shaders";

/// Runs one target, or each in turn. What it learns stays in `fuzz/corpus` for the next run.
pub fn run(shell: &Shell, only: Option<&str>, seconds: u32) -> Result<()> {
    tools::install_fuzzer(shell)?;
    let known = cmd!(shell, "cargo fuzz list").read()?;
    let targets: Vec<_> = known.lines().filter(|&target| only.is_none_or(|only| only == target)).collect();
    ensure!(!targets.is_empty(), "the fuzz targets are {}", known.replace('\n', ", "));
    let topics = shell.read_dir(SEEDS)?.into_iter().map(|topic| shell.read_dir(topic));
    let mut seeds = topics.collect::<Result<Vec<_>, _>>()?.concat();
    seeds.retain(|path| path.extension().is_some_and(|found| found == "spv"));
    let seconds = seconds.to_string();
    for target in targets {
        let corpus = shell.create_dir(format!("fuzz/corpus/{target}"))?;
        seeds.iter().try_for_each(|seed| shell.copy_file(seed, &corpus))?;
        // Sanitizers need a nightly compiler, and have nothing to find in safe Rust.
        cmd!(shell, "cargo fuzz run -s none {target} -- -max_total_time={seconds}").run()?;
    }
    Ok(())
}
