//! Translates every test shader for each of its targets, and holds those of `shaders/` to their snapshots.

use std::collections::HashSet;
use std::fs;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::Arguments;
use spvx_tests::{Shader, Verdict, repository_root, trial};

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    let mut snapshots = HashSet::new();
    for shader in Shader::all()? {
        for target in shader.directives.targets.clone() {
            if shader.has_snapshots() {
                snapshots.insert(snapshot_name(&shader, &target));
            }
            let shader = shader.clone();
            trials.push(trial(format!("{}::{target}", shader.title()), move || translate(&shader, &target)));
        }
    }
    trials.push(trial("every_snapshot_has_a_shader".into(), move || reject_orphans(&snapshots)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn snapshot_name(shader: &Shader, target: &str) -> String {
    format!("{}.{target}", shader.name)
}

fn translate(shader: &Shader, target: &str) -> Result<()> {
    let verdict = shader.translate(&shader.module()?, target)?;
    if shader.has_snapshots() {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(repository_root().join("snapshots"));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(snapshot_name(shader, target), transcript(shader, &verdict)));
    }
    Ok(())
}

/// What a user would see: the source, if there is any, then the diagnostics.
fn transcript(shader: &Shader, verdict: &Verdict) -> String {
    let render = |diagnostic: &spvx::Diagnostic| diagnostic.render(&shader.module_name());
    match verdict {
        Verdict::Refused(error) => render(error.diagnostic()),
        Verdict::Translated(translation) => {
            let mut parts = vec![translation.source().to_owned()];
            parts.extend(translation.diagnostics().iter().map(render));
            parts.join("\n")
        }
    }
}

fn reject_orphans(snapshots: &HashSet<String>) -> Result<()> {
    for entry in fs::read_dir(repository_root().join("snapshots"))? {
        if let Some(name) = entry?.file_name().to_string_lossy().strip_suffix(".snap") {
            ensure!(snapshots.contains(name), "no test makes {name}.snap; `cargo xtask bless` removes it");
        }
    }
    Ok(())
}
