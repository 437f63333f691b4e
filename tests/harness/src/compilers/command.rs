//! Calls a command-line tool that turns one file into another.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs `tool` in a folder that holds `input` as the file `in`, and returns the file `out` if it writes one.
pub fn run_on_file(tool: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("in"), input)?;
    let output = Command::new(tool).args(arguments).current_dir(&folder).output();
    let output = output.with_context(|| format!("cannot start {tool}"))?;
    ensure!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    let result = folder.path().join("out");
    Ok(if result.exists() { fs::read(result)? } else { Vec::new() })
}
