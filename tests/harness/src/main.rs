//! Compiles the translations of the test shaders with real compilers, runs them on Mesa, and compares what they
//! write with what the original modules write. `cargo xtask test` installs the tools and starts this.
//!
//! It takes the arguments of a Rust test binary. With `bless` before them, it rebuilds the `.spv` files instead.

mod bind;
mod compare;
mod compilers;
mod drivers;
mod job;
mod modules;
mod reflect;
mod sabotage;
mod scene;
mod subject;

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};
use spvx_tests::{REFERENCE, Shader, trial};

use subject::Subject;

fn main() -> Result<ExitCode> {
    let mut arguments: Vec<String> = env::args().collect();
    let trials = match &arguments[1..] {
        [command, folder] if command == drivers::SERVE => {
            return drivers::serve(Path::new(folder)).map(|()| ExitCode::SUCCESS);
        }
        [command, ..] if command == "bless" => {
            arguments.remove(1);
            Shader::all()?.into_iter().map(|shader| trial(shader.title(), move || modules::rebuild(&shader))).collect()
        }
        _ => Shader::all()?.iter().flat_map(shader_trials).collect(),
    };
    Ok(libtest_mimic::run(&Arguments::from_iter(arguments), trials).exit_code())
}

fn shader_trials(shader: &Shader) -> Vec<Trial> {
    let written = Arc::new(Subject::new(shader.clone(), false));
    let optimized = shader.directives.optimize.then(|| Arc::new(Subject::new(shader.clone(), true)));
    let mut trials = vec![
        subject_trial(&written, "module", |subject| modules::check_current(&subject.shader)),
        run_trial(&written, REFERENCE, Subject::check_reference),
    ];
    for target in &shader.directives.targets {
        for subject in [&written].into_iter().chain(&optimized) {
            let (to_compile, to_run) = (target.clone(), target.clone());
            trials.push(subject_trial(subject, &format!("{target}::compile"), move |subject| {
                subject.check_compiles(&to_compile)
            }));
            if !shader.directives.refusals.contains_key(target) {
                trials.push(run_trial(subject, target, move |subject| subject.check_runs(&to_run)));
            }
        }
        if shader.name.starts_with(sabotage::CANARY) {
            trials.extend(sabotage::trials(&written, target));
        }
    }
    trials
}

fn subject_trial(
    subject: &Arc<Subject>,
    name: &str,
    check: impl FnOnce(&Subject) -> Result<()> + Send + 'static,
) -> Trial {
    let subject = Arc::clone(subject);
    trial(format!("{}::{name}", subject.title()), move || check(&subject))
}

/// A run that a directive skips is listed as ignored, with the reason.
fn run_trial(
    subject: &Arc<Subject>,
    target: &str,
    check: impl FnOnce(&Subject) -> Result<()> + Send + 'static,
) -> Trial {
    match subject.shader.directives.skips.get(target) {
        Some(reason) => subject_trial(subject, &format!("{target}::run ({reason})"), check).with_ignored_flag(true),
        None => subject_trial(subject, &format!("{target}::run"), check),
    }
}
