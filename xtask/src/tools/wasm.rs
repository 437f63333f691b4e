//! A Rust compiler that has the WebAssembly target.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::Environment;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

const CONDA_VERSION: &str = "1.96.0";

/// The user's own compiler if it has the target. Otherwise conda-forge's, which leaves the user's toolchain alone and
/// works where rustup cannot download, or else rustup adds the target.
pub fn install(shell: &Shell, folder: &Path) -> Result<Environment> {
    if shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?) {
        return Ok(Environment::new());
    }
    if cmd!(shell, "micromamba --version").ignore_stderr().read().is_err() {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
        return Ok(Environment::new());
    }
    // Written last, so that it also marks a finished installation.
    let mark = folder.join(format!("installed-{CONDA_VERSION}"));
    if !mark.exists() {
        shell.remove_path(folder)?;
        let packages = [format!("rust={CONDA_VERSION}"), format!("rust-std-{WASM_TARGET}={CONDA_VERSION}")];
        cmd!(shell, "micromamba create --quiet --yes --prefix {folder} --channel conda-forge {packages...}").run()?;
        shell.write_file(mark, "")?;
    }
    Ok(vec![("RUSTC", folder.join("bin/rustc").into())])
}
