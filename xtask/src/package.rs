//! Packages the crates that are published.

use anyhow::Result;
use xshell::{Shell, cmd};

/// `cargo package --workspace` would also take the others, and fail.
pub fn run(shell: &Shell, flags: &[&str]) -> Result<()> {
    let mut packages = Vec::new();
    for folder in shell.read_dir("crates")? {
        if !shell.read_file(folder.join("Cargo.toml"))?.contains("\npublish = false") {
            packages.extend(["--package".into(), folder.file_name().unwrap_or_default().to_owned()]);
        }
    }
    Ok(cmd!(shell, "cargo package --locked {flags...} {packages...}").run()?)
}
