//! Shows that the harness can fail: a translation with one wrong digit is caught on every target and stage.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use libtest_mimic::Trial;
use spvx::Translation;
use spvx_tests::{Verdict, trial};

use crate::compilers::Language;
use crate::drivers::Driver;
use crate::subject::Subject;

/// The shaders to sabotage. The output of each depends on the literal [`RIGHT`].
pub const CANARY: &str = "canary";
const RIGHT: &str = "1234";
const WRONG: &str = "1235";

type Check = fn(&Subject, &str, &Translation) -> Result<()>;

pub fn trials(subject: &Arc<Subject>, target: &str) -> Vec<Trial> {
    let mut checks: Vec<(&str, Check)> = vec![
        ("catches_bad_source", catches_bad_source),
        ("catches_wrong_value", |subject, target, translation| {
            catches_wrong_value(subject, target, translation, Driver::Mesa)
        }),
    ];
    if Language::of(target).is_ok_and(|language| language.browser_name().is_some()) {
        checks.push(("browser_catches_bad_source", browser_catches_bad_source));
        checks.push(("browser_catches_wrong_value", |subject, target, translation| {
            catches_wrong_value(subject, target, translation, Driver::Chromium)
        }));
    }
    let trials = checks.into_iter().map(|(name, check)| {
        let (subject, target) = (Arc::clone(subject), target.to_owned());
        trial(format!("{}::{target}::{name}", subject.title()), move || match subject.translate(&target)? {
            Verdict::Translated(translation) => check(&subject, &target, &translation),
            Verdict::Refused(error) => Err(error.into()),
        })
    });
    trials.collect()
}

fn catches_bad_source(subject: &Subject, target: &str, translation: &Translation) -> Result<()> {
    let source = translation.source().replace(RIGHT, &format!("misspelt + {RIGHT}"));
    expect_failure(subject.compile(target, &source, translation), "misspelt")
}

/// Only WebGL reserves this prefix.
fn browser_catches_bad_source(subject: &Subject, target: &str, translation: &Translation) -> Result<()> {
    let source = format!("{}\nconst int webgl_own = 1;\n", translation.source());
    subject.compile(target, &source, translation)?;
    expect_failure(subject.check_source(target, &source, translation, Driver::Chromium), "reserved")
}

fn catches_wrong_value(subject: &Subject, target: &str, translation: &Translation, driver: Driver) -> Result<()> {
    let source = translation.source().replace(RIGHT, WRONG);
    expect_failure(subject.check_source(target, &source, translation, driver), "differs from the reference")
}

fn expect_failure(result: Result<()>, complaint: &str) -> Result<()> {
    let Err(error) = result else { bail!("the sabotaged translation passed") };
    ensure!(format!("{error:#}").contains(complaint), "it failed for another reason: {error:#}");
    Ok(())
}
