//! The project's development tasks. `docs/testing.md` describes them.

mod api;
mod c;
mod function_order;
mod fuzz;
mod lint;
mod notices;
mod package;
mod spvc;
mod tools;
mod web;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = None)]
enum Task {
    /// Runs every test, after installing the tools that are missing
    Test {
        /// Runs only the shader tests whose names contain this
        filter: Option<String>,
    },
    /// Compares random programs with their translations for every kind of target
    Random {
        /// The first seed
        first: u64,
        /// The seed after the last
        end: u64,
        /// Runs only the tests whose names contain this
        filter: Option<String>,
    },
    /// Checks that random options and edits never give source that does not compile
    Variations {
        /// The first seed
        first: u64,
        /// The seed after the last
        end: u64,
    },
    /// Runs only the C programs: the tests of both C libraries, and the examples
    TestC,
    /// Builds the drop-in for SPIRV-Cross's C library, and installs it in target/spvc
    Spvc,
    /// Runs only the tests of the npm package and the playground
    TestWeb,
    /// Installs the command outside the repository, from its packages and from a git URL, and runs it
    TestInstall,
    /// Rebuilds the test shaders' .spv files and rewrites their snapshots, docs/targets.md, the C headers and the TypeScript options
    Bless {
        /// Only the shaders whose names contain this
        filter: Option<String>,
    },
    /// Checks formatting and lints, in all the project's languages, and that the public API is as recorded
    Lint,
    /// Records the library's public API in crates/spvx/api.txt
    Api,
    /// Packages the crates in target/package, and builds each from its package
    Package,
    /// Builds the npm package in web/spvx, as `npm pack` does there
    Npm,
    /// Builds the playground, a static site, in target/playground
    Playground {
        /// Also tests it, and rewrites docs/playground.png
        #[arg(long)]
        screenshot: bool,
    },
    /// Times spvx beside SPIRV-Cross and naga
    Bench {
        /// Lists each module's times
        #[arg(long)]
        modules: bool,
        /// Folders to search for .spv files [default: tests/shaders]
        folders: Vec<PathBuf>,
    },
    /// Fuzzes the library, starting from the test shaders
    Fuzz {
        /// One of the targets in fuzz/ [default: each in turn]
        target: Option<String>,
        /// How long each target runs; 0 is until it fails
        #[arg(long, value_name = "N", default_value_t = 60)]
        seconds: u32,
    },
    /// Runs damaged and huge modules through the library, or profiles it; `stress --help` says how
    #[command(disable_help_flag = true)]
    Stress {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let shell = Shell::new()?;
    shell
        .change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is a folder of the repository"));
    match task {
        Task::Test { filter } => test(&shell, filter.as_deref()),
        Task::Random { first, end, filter } => run_seeds(&shell, "random", [first, end], filter.as_deref()),
        Task::Variations { first, end } => run_seeds(&shell, "variations", [first, end], None),
        Task::TestC => c::test(&shell).and_then(|()| spvc::test(&shell, false)),
        Task::Spvc => spvc::install(&shell, "release", &shell.current_dir().join("target/spvc")),
        Task::TestWeb => web::test(&shell),
        Task::TestInstall => package::test_install(&shell),
        Task::Bless { filter } => bless(&shell, filter.as_deref()),
        Task::Lint => lint::run(&shell),
        Task::Api => api::record(&shell),
        Task::Package => package::build_each(&shell),
        Task::Npm => web::build_package(&shell, web::OPTIMISED),
        Task::Playground { screenshot } => web::playground(&shell, screenshot),
        Task::Bench { modules, folders } => bench(&shell, modules, &folders),
        Task::Fuzz { target, seconds } => fuzz::run(&shell, target.as_deref(), seconds),
        Task::Stress { arguments } => Ok(cmd!(shell, "cargo run --release -p spvx-stress -- {arguments...}").run()?),
    }
}

/// The profile is that of `cargo test`, so that the two share what they build.
const RUN_HARNESS: [&str; 4] = ["run", "--profile=test", "--package=spvx-harness", "--"];

fn run_seeds(shell: &Shell, kind: &str, seeds: [u64; 2], filter: Option<&str>) -> Result<()> {
    let (seeds, environment) = (seeds.map(|seed| seed.to_string()), tools::install_for_tests(shell)?);
    Ok(cmd!(shell, "cargo {RUN_HARNESS...} {kind} {seeds...} {filter...}").envs(environment).run()?)
}

fn test(shell: &Shell, filter: Option<&str>) -> Result<()> {
    let environment = tools::install_for_tests(shell)?;
    // A filter is for quick iteration, so a wrong snapshot does not stop the run that tells whether it matters.
    let translated = match filter {
        Some(filter) => cmd!(shell, "cargo test --package spvx-tests --test translate -- {filter}").run(),
        None => {
            cmd!(shell, "cargo test --workspace --exclude spvx-harness --no-fail-fast").run()?;
            // Plain `cargo test` leaves these out, since they need spirv-val.
            cmd!(shell, "cargo test --package spvx --all-features --test validated -- --ignored").run()?;
            if cfg!(target_os = "linux") {
                c::test(shell)?;
                spvc::test(shell, false)?;
                web::test(shell)?;
            } else {
                eprintln!("note: the C programs and the web package are tested only on Linux");
            }
            // Apart, since features that other packages turn on would make Cargo build glslang a second time.
            cmd!(shell, "cargo test --package spvx-harness").run()
        }
    };
    cmd!(shell, "cargo {RUN_HARNESS...} {filter...}").envs(environment).run()?;
    Ok(translated?)
}

fn bless(shell: &Shell, filter: Option<&str>) -> Result<()> {
    tools::install_spirv_tools(shell)?;
    cmd!(shell, "cargo {RUN_HARNESS...} bless --quiet {filter...}").run()?;
    if filter.is_none() {
        c::bless_headers(shell)?;
        if cfg!(target_os = "linux") {
            spvc::test(shell, true)?;
        }
        shell.remove_path("snapshots")?;
        shell.create_dir("snapshots")?;
    }
    // The doc tests have copies, since a packaged crate cannot reach outside its folder.
    for sample in shell.read_dir("crates/spvx/samples")? {
        shell.copy_file(Path::new("tests/shaders/samples").join(sample.file_name().unwrap_or_default()), &sample)?;
    }
    cmd!(shell, "cargo test --quiet --package spvx-tests --test generated").env("SPVX_BLESS", "1").run()?;
    let translate =
        cmd!(shell, "cargo test --package spvx-tests --test translate --test lowering -- --quiet {filter...}");
    translate.envs([("INSTA_UPDATE", "always"), ("INSTA_OUTPUT", "none")]).run()?;
    // A filter would leave out the checks that each pass and workaround has its shader.
    Ok(cmd!(shell, "cargo test --package spvx-tests --test lowering -- --quiet every_").run()?)
}

fn bench(shell: &Shell, modules: bool, folders: &[PathBuf]) -> Result<()> {
    let modules = modules.then_some("--modules");
    let mut folders = folders.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    if folders.is_empty() {
        folders.push("tests/shaders".into());
    }
    cmd!(shell, "cargo build --release --package spvx-cli").run()?;
    let command = format!("--command=target/release/spvx{}", std::env::consts::EXE_SUFFIX);
    Ok(cmd!(shell, "cargo run --release --manifest-path bench/Cargo.toml -- {command} {modules...} {folders...}")
        .run()?)
}
