//! Packages the crates that are published.

use anyhow::Result;
use xshell::{Shell, cmd};

/// Leaves the packages in `target/package`.
pub fn build_each(shell: &Shell) -> Result<()> {
    // Cargo unpacks each version once for a target folder, so a second run there would build the first one's sources.
    let fresh = shell.create_temp_dir()?;
    run(shell, &[&format!("--target-dir={}", fresh.path().display())])?;
    let kept = shell.create_dir("target/package")?;
    for file in shell.read_dir(fresh.path().join("package"))? {
        if file.extension().is_some_and(|extension| extension == "crate") {
            shell.copy_file(file, &kept)?;
        }
    }
    Ok(())
}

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
