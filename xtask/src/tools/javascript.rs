//! npm's packages: type checkers, linters, and what builds and drives the playground.

use std::env;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{apt, conda};

pub const PAGE_FOLDER: &str = "tests/harness/webgl";
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn install(shell: &Shell, folder: &str) -> Result<()> {
    install_node(shell)?;
    Ok(cmd!(shell, "{NPM} ci --silent --prefer-offline --no-audit --prefix {folder}").run()?)
}

/// Vite fails on a Node that cannot `require` a module, such as Debian 12's, without saying why.
fn install_node(shell: &Shell) -> Result<()> {
    let feature = || cmd!(shell, "node --print process.features.require_module").ignore_stderr().read();
    let is_recent = || feature().is_ok_and(|answer| answer == "true");
    let folder = shell.current_dir().join("target/tools/node");
    if !is_recent() && conda::install(shell, &folder, &["nodejs=22"])? {
        let inherited = shell.var_os("PATH").unwrap_or_default();
        shell.set_var("PATH", env::join_paths([folder.join("bin")].into_iter().chain(env::split_paths(&inherited)))?);
    }
    apt::install_program(shell, "npm")?;
    ensure!(
        is_recent(),
        "this needs Node 20.19, 22.12 or later: install that, or `micromamba`, with which it is fetched"
    );
    Ok(())
}
