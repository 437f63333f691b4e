//! Builds, lints and tests the npm package and the playground.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{self, NPM, WASM_TARGET};

pub const FOLDER: &str = "web";
pub const OPTIMISED: &str = "wasm";
const QUICK: &str = "quick";

const PACKAGE: &str = "web/spvx";
const PLAYGROUND: &str = "target/playground";
const SCREENSHOT: &str = "docs/playground.png";

/// Fills the package's `dist` folder.
pub fn build_package(shell: &Shell, profile: &str) -> Result<()> {
    let environment = tools::install_for_web(shell)?;
    shell.remove_path(format!("{PACKAGE}/dist"))?;
    cmd!(shell, "{NPM} run --silent --prefix {FOLDER} compile").run()?;
    // The linker otherwise pads every index to five bytes.
    let shrink = (profile == OPTIMISED).then_some("-Clink-arg=--compress-relocations");
    for (name, features) in [("spvx", None), ("translate", Some("--no-default-features"))] {
        // A target folder of its own, since the compiler may be another.
        let place = ["--target", WASM_TARGET, "--target-dir", "target/wasm"];
        cmd!(shell, "cargo rustc --package spvx-wasm --profile {profile} {place...} {features...} -- {shrink...}")
            .envs(environment.clone())
            .run()?;
        let built = format!("target/wasm/{WASM_TARGET}/{profile}/spvx_wasm.wasm");
        shell.copy_file(built, format!("{PACKAGE}/dist/{name}.wasm"))?;
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(licence, PACKAGE)?;
    }
    Ok(())
}

pub fn playground(shell: &Shell, takes_screenshot: bool) -> Result<()> {
    let site = shell.current_dir().join(PLAYGROUND);
    build_playground(shell, OPTIMISED, &site)?;
    if takes_screenshot {
        let _picture = shell.push_env("SPVX_SCREENSHOT", shell.current_dir().join(SCREENSHOT));
        run_tests(shell, &site)?;
    }
    eprintln!("Serve it, for instance with `python3 -m http.server --directory {}`", site.display());
    Ok(())
}

pub fn lint(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo clippy --package spvx-wasm --no-default-features --target-dir target/lint -- --deny warnings")
        .run()?;
    Ok(cmd!(shell, "{NPM} run --silent --prefix {FOLDER} lint").run()?)
}

pub fn test(shell: &Shell) -> Result<()> {
    let site = shell.create_temp_dir()?;
    build_playground(shell, QUICK, site.path())?;
    run_tests(shell, site.path())
}

fn build_playground(shell: &Shell, profile: &str, site: &Path) -> Result<()> {
    build_package(shell, profile)?;
    cmd!(shell, "{NPM} run --silent --prefix {FOLDER} playground -- {site}").run()?;
    Ok(shell.copy_file(format!("{FOLDER}/node_modules/prismjs/LICENSE"), site.join("LICENSE-prism"))?)
}

fn run_tests(shell: &Shell, site: &Path) -> Result<()> {
    tools::install_browser(shell)?;
    Ok(cmd!(shell, "{NPM} run --silent --prefix {FOLDER} test").env("SPVX_PLAYGROUND", site).run()?)
}
