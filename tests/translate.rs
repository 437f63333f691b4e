//! Translates every test shader for each of its targets, and holds it to its snapshot.

use std::collections::HashSet;
use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Arguments;
use spvx_tests::{Shader, Verdict, repository_root, split_variant, trial};

fn main() -> Result<ExitCode> {
    let shaders = Shader::all()?;
    let titles = shaders.iter().map(Shader::title).collect();
    let mut names = HashSet::new();
    for shader in &shaders {
        ensure!(names.insert(&shader.name), "two shaders are called {}", shader.name);
    }
    let mut trials: Vec<_> = shaders.into_iter().map(|shader| trial(shader.title(), move || check(&shader))).collect();
    trials.push(trial("every_snapshot_has_a_shader".into(), move || reject_orphans(&titles)));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(shader: &Shader) -> Result<()> {
    let module = shader.module()?;
    let mut sections = Vec::new();
    if let Some(pass) = shader.pass() {
        sections.extend(around_pass(shader, &module, pass)?);
    }
    for target in &shader.directives.targets {
        let verdict = shader.translate(&module, target).with_context(|| format!("on {target}"))?;
        if is_shown(shader, target) {
            let title = [vec![target.clone()], shader.flags(target)].concat().join(" ");
            sections.push(format!("==== {title} ====\n{}", transcript(shader, &verdict)));
        }
    }
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository_root().join("snapshots").join(&shader.topic));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(shader.name.as_str(), sections.join("\n")));
    Ok(())
}

/// A snapshot has each refusal, each variant, and the oldest target of each language, since that needs most lowering.
fn is_shown(shader: &Shader, target: &str) -> bool {
    let directives = &shader.directives;
    let is_special = |target: &str| directives.refusals.contains_key(target) || split_variant(target).1.is_some();
    let is_rival = |other: &&String| !is_special(other) && other.starts_with("hlsl") == target.starts_with("hlsl");
    let version = |target: &&String| target.trim_start_matches(char::is_alphabetic).parse().unwrap_or(u32::MAX);
    let oldest = directives.targets.iter().filter(is_rival).min_by_key(version);
    directives.shows_all || is_special(target) || oldest.is_some_and(|oldest| oldest == target)
}

/// The IR before and after the pass, on the shader's first target.
fn around_pass(shader: &Shader, module: &[u8], pass: &str) -> Result<[String; 2]> {
    let trace = spvx::Module::parse(module)?.trace(&shader.options(&shader.directives.targets[0])?)?;
    let after = trace.after(pass).with_context(|| format!("no pass is called `{pass}`"))?;
    let previous = trace.steps().take_while(|&step| step != pass).last();
    let before = previous.and_then(|step| trace.after(step)).unwrap_or("Basic blocks, as in the module.\n");
    ensure!(before != after, "`{pass}` leaves this shader as it is:\n{after}");
    Ok([format!("==== before {pass} ====\n{before}"), format!("==== after {pass} ====\n{after}")])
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

fn reject_orphans(titles: &HashSet<String>) -> Result<()> {
    for topic in fs::read_dir(repository_root().join("snapshots"))? {
        let topic = topic?;
        for entry in fs::read_dir(topic.path())? {
            let path = format!("{}/{}", topic.file_name().display(), entry?.file_name().display());
            let is_orphan = path.strip_suffix(".snap").is_some_and(|title| !titles.contains(title));
            ensure!(!is_orphan, "no shader makes {path}; `cargo xtask bless` removes it");
        }
    }
    Ok(())
}
