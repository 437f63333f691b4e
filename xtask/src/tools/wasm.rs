//! A Rust compiler that has the WebAssembly target.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{Environment, conda};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The user's own compiler if it has the target. Otherwise conda-forge's, which leaves the user's toolchain alone and
/// works where rustup cannot download, or else rustup adds the target.
pub fn install(shell: &Shell, folder: &Path) -> Result<Environment> {
    if shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?) {
        return Ok(Environment::new());
    }
    if !conda::install(shell, folder, &["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"])? {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
        return Ok(Environment::new());
    }
    Ok(vec![("RUSTC", folder.join("bin/rustc").into())])
}
