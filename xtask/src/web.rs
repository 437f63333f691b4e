//! Builds, lints and tests the npm package and the playground.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::package::LICENCES;
use crate::tools::{self, NPM, WASM_TARGET};
use crate::{function_order, notices};

pub const FOLDER: &str = "web";
pub const OPTIMISED: &str = "wasm";
const QUICK: &str = "quick";

const PACKAGE: &str = "web/spvx";
const PLAYGROUND: &str = "target/playground";
const SCREENSHOT: &str = "docs/playground.png";

/// The name of each WebAssembly module in the package, and the features of `spvx-wasm` that it has.
const MODULES: [(&str, &str); 3] = [("spvx", "hlsl,tools"), ("translate", "hlsl"), ("glsl", "")];

/// LLVM inlines any function that has one caller, and large functions compress badly. No flag turns that off, but the
/// bonus for it is fixed. So these multiply every other figure by 200, which leaves it worth 15 instructions.
const LESS_INLINING: &str = r#"target.wasm32-unknown-unknown.rustflags = [
    "-Cllvm-args=-inline-instr-cost=1000",
    "-Cllvm-args=-inline-call-penalty=5000",
    "-Cllvm-args=-inline-threshold=1000",
]"#;

const WASM_OPT_FLAGS: &[&str] = &[
    "-Oz",
    // Inlining makes the file smaller, but the gzipped file larger.
    "--one-caller-inline-max-function-size=0",
    "--flexible-inline-max-function-size=0",
    // The lowest addresses are the far end of the stack, so a small offset can go into a load or a store.
    "--low-memory-unused",
    // Rust uses these features, and a stripped module no longer says so.
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

/// Fills the package's `dist` folder.
pub fn build_package(shell: &Shell, profile: &str) -> Result<()> {
    let environment = tools::install_for_web(shell)?;
    shell.remove_path(format!("{PACKAGE}/dist"))?;
    cmd!(shell, "{NPM} run --silent --prefix {FOLDER} compile").run()?;
    // The linker otherwise pads every index to five bytes.
    let shrink = (profile == OPTIMISED).then_some("-Clink-arg=--compress-relocations");
    let config = if profile == OPTIMISED { &["--config", LESS_INLINING][..] } else { &[] };
    let optimises = profile == OPTIMISED && tools::install_wasm_opt(shell)?;
    for (name, features) in MODULES {
        let features = ["--no-default-features", "--features", features];
        // A target folder of its own, since the compiler may be another.
        let place = ["--target", WASM_TARGET, "--target-dir", "target/wasm"];
        let package = ["--package", "spvx-wasm", "--profile", profile];
        cmd!(shell, "cargo rustc {config...} {package...} {place...} {features...} -- {shrink...}")
            .envs(environment.clone())
            .run()?;
        let built = format!("target/wasm/{WASM_TARGET}/{profile}/spvx_wasm.wasm");
        let packed = format!("{PACKAGE}/dist/{name}.wasm");
        if optimises {
            cmd!(shell, "wasm-opt {WASM_OPT_FLAGS...} {built} --output {packed}").run()?;
        } else {
            shell.copy_file(built, &packed)?;
        }
        if profile == OPTIMISED {
            shell.write_file(&packed, function_order::improve(&shell.read_binary_file(&packed)?)?)?;
        }
    }
    for licence in LICENCES {
        shell.copy_file(licence, PACKAGE)?;
    }
    let notices = notices::third_party(shell, "spvx-wasm", WASM_TARGET)?;
    Ok(shell.write_file(format!("{PACKAGE}/LICENSE-THIRD-PARTY"), notices)?)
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
    Ok(cmd!(shell, "{NPM} run --silent --prefix {FOLDER} playground -- {site}").run()?)
}

fn run_tests(shell: &Shell, site: &Path) -> Result<()> {
    tools::install_browser(shell)?;
    tools::install_firefox(shell)?;
    Ok(cmd!(shell, "{NPM} run --silent --prefix {FOLDER} test").env("SPVX_PLAYGROUND", site).run()?)
}
