//! The type checker and the linter for the page that runs WebGL.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::apt;

pub const PAGE_FOLDER: &str = "tests/harness/webgl";

pub fn install(shell: &Shell) -> Result<()> {
    apt::install_program(shell, "npm")?;
    Ok(cmd!(shell, "npm ci --silent --prefer-offline --no-audit --prefix {PAGE_FOLDER}").run()?)
}
