//! npm's packages: type checkers, linters, and what builds and drives the playground.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::apt;

pub const PAGE_FOLDER: &str = "tests/harness/webgl";
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn install(shell: &Shell, folder: &str) -> Result<()> {
    apt::install_program(shell, "npm")?;
    Ok(cmd!(shell, "{NPM} ci --silent --prefer-offline --no-audit --prefix {folder}").run()?)
}
