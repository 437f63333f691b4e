//! Debian's packages.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Where there is no apt, says what is needed and leaves it to the user.
pub fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    if !Path::new("/usr/bin/apt-get").exists() {
        eprintln!("note: this task needs what Debian calls {}", packages.join(", "));
        return Ok(());
    }
    let missing: Vec<_> = packages.iter().filter(|package| !is_installed(shell, package)).collect();
    if !missing.is_empty() {
        let as_root = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
        cmd!(shell, "{as_root} apt-get -qq update").run()?;
        cmd!(
            shell,
            "{as_root} DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends {missing...}"
        )
        .ignore_stdout()
        .run()?;
    }
    Ok(())
}

/// Installs the package of a program's name, unless the `PATH` has that program from anywhere.
pub fn install_program(shell: &Shell, name: &str) -> Result<()> {
    if cmd!(shell, "{name} --version").ignore_stderr().read().is_ok() { Ok(()) } else { install(shell, &[name]) }
}

fn is_installed(shell: &Shell, package: &str) -> bool {
    let format = "--showformat=${db:Status-Status}";
    cmd!(shell, "dpkg-query --show {format} {package}")
        .ignore_stderr()
        .read()
        .is_ok_and(|status| status.starts_with("installed"))
}

/// Unpacks `packages` from `suite` into `root`, with those of their dependencies that the system lacks.
/// The system's packages, sources and lists stay as they are.
pub fn unpack(shell: &Shell, suite: &str, packages: &[&str], root: &Path) -> Result<()> {
    let work = shell.create_temp_dir()?;
    let _inside = shell.push_dir(work.path());
    let (lists, archives) = (shell.create_dir("lists")?, shell.create_dir("archives")?);
    shell.create_dir("lists/partial")?;
    shell.create_dir("archives/partial")?;
    let (release, _) = suite.split_once('-').unwrap_or((suite, ""));
    let mirror = mirror(shell)?;
    let source =
        |suite| format!("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} {suite} main\n");
    shell.write_file("sources.list", source(release) + &source(suite))?;
    let options = &[
        format!("-oDir::Etc::SourceList={}", work.path().join("sources.list").display()),
        format!("-oDir::Etc::SourceParts={}", shell.create_dir("no-sources")?.display()),
        format!("-oDir::State::Lists={}", lists.display()),
        format!("-oDir::Cache={}", work.path().display()),
        format!("-oAPT::Sandbox::User={}", cmd!(shell, "id -un").read()?),
        "-oDebug::NoLocking=1".into(),
    ];
    cmd!(shell, "apt-get -qq {options...} update").run()?;
    let download = ["install", "--download-only", "--reinstall", "--no-install-recommends"];
    cmd!(shell, "apt-get -qq {options...} {download...} --target-release {suite} {packages...}").run()?;
    for archive in shell.read_dir(archives)?.iter().filter(|path| path.extension().is_some_and(|end| end == "deb")) {
        cmd!(shell, "dpkg --extract {archive} {root}").quiet().run()?;
    }
    Ok(())
}

/// The address that the system gets Debian's packages from.
fn mirror(shell: &Shell) -> Result<String> {
    let format = "$(REPO_URI)";
    let known = cmd!(shell, "apt-get indextargets --format {format} 'Label: Debian'").read()?;
    known.lines().next().map(str::to_owned).context("apt knows no Debian mirror; run `apt-get update`")
}
