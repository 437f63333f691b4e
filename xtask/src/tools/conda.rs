//! conda-forge's packages, for the tools that a system lacks or has too old.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

/// Installs `packages` in `folder`, unless they are there already. Gives false if there is no `micromamba` to do it.
pub fn install(shell: &Shell, folder: &Path, packages: &[&str]) -> Result<bool> {
    // Written last, so that it also marks a finished installation.
    let (mark, listed) = (folder.join("installed"), packages.join(" "));
    if shell.read_file(&mark).is_ok_and(|installed| installed == listed) {
        return Ok(true);
    }
    if cmd!(shell, "micromamba --version").ignore_stderr().read().is_err() {
        return Ok(false);
    }
    shell.remove_path(folder)?;
    cmd!(shell, "micromamba create --quiet --yes --prefix {folder} --channel conda-forge {packages...}").run()?;
    shell.write_file(mark, listed)?;
    Ok(true)
}
