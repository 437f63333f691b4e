//! Installs the compilers, drivers and linters that the tasks need, unless they are there already.
//!
//! Debian's packages go where apt puts them. Everything else but npm's and Cargo's goes under `target/tools`.

mod apt;
mod conda;
mod direct3d;
mod direct3d11;
mod javascript;
mod mesa;
mod wasm;

use std::ffi::OsString;

use anyhow::Result;
use xshell::{Shell, cmd};

pub use direct3d::HOST_SOURCE;
pub use direct3d11::DIRECT3D11_EXAMPLE;
pub use javascript::{NPM, PAGE_FOLDER};
pub use wasm::WASM_TARGET;

/// The variables through which the harness finds its tools.
pub type Environment = Vec<(&'static str, OsString)>;

pub fn install_spirv_tools(shell: &Shell) -> Result<()> {
    apt::install(shell, &["spirv-tools"])
}

pub fn install_linters(shell: &Shell) -> Result<()> {
    apt::install(shell, &["shellcheck", "cppcheck"])?;
    javascript::install(shell, PAGE_FOLDER)?;
    javascript::install(shell, crate::web::FOLDER)
}

pub fn install_for_c(shell: &Shell) -> Result<()> {
    apt::install(shell, &["spirv-headers"])?;
    ["cmake", "make", "g++", "pkg-config", "valgrind"]
        .into_iter()
        .try_for_each(|name| apt::install_program(shell, name))
}

pub fn install_for_web(shell: &Shell) -> Result<Environment> {
    javascript::install(shell, crate::web::FOLDER)?;
    wasm::install(shell, &shell.current_dir().join("target/tools/wasm"))
}

/// Says whether there is a `wasm-opt`. It saves little, so a system without apt may do without.
pub fn install_wasm_opt(shell: &Shell) -> Result<bool> {
    let is_present = || cmd!(shell, "wasm-opt --version").ignore_stderr().read().is_ok();
    if !is_present() {
        apt::install(shell, &["binaryen"])?;
    }
    Ok(is_present())
}

pub fn install_fuzzer(shell: &Shell) -> Result<()> {
    apt::install_program(shell, "g++")?;
    if cmd!(shell, "cargo fuzz --version").ignore_stderr().read().is_err() {
        cmd!(shell, "cargo install --locked cargo-fuzz").run()?;
    }
    Ok(())
}

pub fn install_browser(shell: &Shell) -> Result<()> {
    apt::install_program(shell, "chromium")
}

pub fn install_firefox(shell: &Shell) -> Result<()> {
    apt::install_program(shell, "firefox-esr")?;
    // Unlike Chromium, Firefox has no software driver of its own for WebGL.
    apt::install(shell, &["libegl1", "libgl1", "libgles2", "libgl1-mesa-dri"])
}

pub fn install_for_tests(shell: &Shell) -> Result<Environment> {
    install_spirv_tools(shell)?;
    if cfg!(windows) {
        return Ok(Environment::new());
    }
    install_browser(shell)?;
    let folder = |name| shell.create_dir(format!("target/tools/{name}"));
    let mut environment = mesa::install(shell, &folder("mesa")?)?;
    environment.extend(direct3d::install(shell, &folder("direct3d")?)?);
    environment.extend(direct3d11::install(shell, &folder("direct3d")?)?);
    Ok(environment)
}
