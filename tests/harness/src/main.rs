//! Compiles the translations of the test shaders with real compilers, runs them on Mesa and in Chromium, and compares
//! what they write with what the original modules write. `cargo xtask test` installs the tools and starts this.
//!
//! It takes the arguments of a Rust test binary. With `bless` before them, it rebuilds the `.spv` files instead, and with
//! `random FIRST END` or `variations FIRST END` it tests only the random programs, or the random options and edits, of
//! those seeds.

mod bind;
mod compare;
mod compilers;
mod drivers;
mod glsl_type;
mod job;
mod modules;
mod partners;
mod programs;
mod random;
mod reflect;
mod round_trip;
mod sabotage;
mod scene;
mod stage;
mod subject;
mod variations;
mod version;

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};
use spvx_tests::{REFERENCE, Shader, VALIDATION, split_variant, trial};

use compilers::{Language, spirv_tools};
use drivers::Driver;
use subject::Subject;

fn main() -> Result<ExitCode> {
    let mut arguments: Vec<String> = env::args().collect();
    let trials = match &arguments[1..] {
        [command, folder] if command == drivers::SERVE => {
            return drivers::serve(Path::new(folder)).map(|()| ExitCode::SUCCESS);
        }
        [command, ..] if command == "bless" => {
            arguments.remove(1);
            let rebuild = |shader: Shader| trial(shader.title(), move || modules::rebuild(&shader));
            Shader::all()?.into_iter().map(rebuild).chain([programs::bless()]).collect()
        }
        [command, first, end, ..] if command == "random" => {
            let shaders = random::shaders(first.parse()?..end.parse()?)?;
            arguments.drain(1..4);
            shaders.iter().flat_map(shader_trials).collect()
        }
        [command, first, end, ..] if command == "variations" => {
            let trials = variations::trials(first.parse()?..end.parse()?)?;
            arguments.drain(1..4);
            trials
        }
        _ => {
            let shaders = [Shader::all()?, random::shaders(random::USUAL_SEEDS)?].concat();
            shaders.iter().flat_map(shader_trials).chain(programs::trials()?).collect()
        }
    };
    let conclusion = libtest_mimic::run(&Arguments::from_iter(arguments), trials);
    drivers::browser::close();
    Ok(conclusion.exit_code())
}

fn shader_trials(shader: &Shader) -> Vec<Trial> {
    let written = Arc::new(Subject::new(shader.clone(), false));
    let optimized = shader.directives.optimize.then(|| Arc::new(Subject::new(shader.clone(), true)));
    let mut trials = vec![
        subject_trial(&written, "module", |subject| modules::check_current(&subject.shader)),
        skippable_trial(&written, VALIDATION, shader.directives.skip_reason(VALIDATION), |subject| {
            spirv_tools::validate(&subject.shader.module()?)
        }),
        run_trial(&written, REFERENCE, Subject::check_reference),
    ];
    for target in &shader.directives.targets {
        for subject in [&written].into_iter().chain(&optimized) {
            trials.extend(target_trials(subject, target));
        }
        if shader.name.starts_with(sabotage::CANARY) {
            trials.extend(sabotage::trials(&written, target));
        }
    }
    trials
}

fn target_trials(subject: &Arc<Subject>, target: &str) -> Vec<Trial> {
    let directives = &subject.shader.directives;
    let on = |check: fn(&Subject, &str) -> Result<()>| {
        let target = target.to_owned();
        move |subject: &Subject| check(subject, &target)
    };
    let uncompiled = directives.uncompiled.get(target).map(String::as_str);
    let mut trials =
        vec![skippable_trial(subject, &format!("{target}::compile"), uncompiled, on(Subject::check_compiles))];
    if directives.refusals.contains_key(target) {
        return trials;
    }
    if !target.starts_with("webgl") {
        trials.push(run_trial(subject, target, on(|subject, target| subject.check_runs(target, Driver::Mesa))));
    }
    if let Some(browser) = Language::of(target).ok().and_then(Language::browser_name) {
        let name = target.replacen(split_variant(target).0, browser, 1);
        trials.push(run_trial(subject, &name.clone(), move |subject| subject.check_runs(&name, Driver::Chromium)));
    }
    if target == "vulkan" && directives.skip_reason(target).is_some() {
        trials.push(subject_trial(subject, "vulkan::round_trip", on(Subject::check_round_trip)));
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

fn run_trial(
    subject: &Arc<Subject>,
    target: &str,
    check: impl FnOnce(&Subject) -> Result<()> + Send + 'static,
) -> Trial {
    skippable_trial(subject, &format!("{target}::run"), subject.shader.directives.skip_reason(target), check)
}

/// With a reason to skip it, a trial is listed as ignored.
fn skippable_trial(
    subject: &Arc<Subject>,
    name: &str,
    reason: Option<&str>,
    check: impl FnOnce(&Subject) -> Result<()> + Send + 'static,
) -> Trial {
    match reason {
        Some(reason) => subject_trial(subject, &format!("{name} ({reason})"), check).with_ignored_flag(true),
        None => subject_trial(subject, name, check),
    }
}
