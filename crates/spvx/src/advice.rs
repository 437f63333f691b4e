//! Completes the help of a refusal with a target that would do. A target is named only after it has been tried.

use crate::{Error, ErrorKind, Options, Target};

/// Gives `error` its advice. `attempt` repeats the work that failed, with other options.
#[cold]
pub(crate) fn complete<T>(
    error: Error,
    options: &Options,
    mut attempt: impl FnMut(&Options) -> Result<T, Error>,
) -> Error {
    Trials::new(options, &mut |other| attempt(other).map(drop)).complete(error)
}

/// The approximations that a target would need to have allowed, or `None` if it refuses whatever is allowed.
type Needs = Option<Vec<&'static str>>;

/// Tries one piece of work on other targets, once on each.
pub(crate) struct Trials<'a> {
    options: &'a Options,
    attempt: &'a mut dyn FnMut(&Options) -> Result<(), Error>,
    known: Vec<(Target, Needs)>,
}

impl<'a> Trials<'a> {
    pub fn new(options: &'a Options, attempt: &'a mut dyn FnMut(&Options) -> Result<(), Error>) -> Self {
        Self { options, attempt, known: Vec::new() }
    }

    pub fn complete(&mut self, error: Error) -> Error {
        if error.kind() != ErrorKind::Unsupported {
            return error;
        }
        let (own, code) = (self.options.target, error.diagnostic().code());
        let newer = self.choose(own.versions().skip_while(|&version| version != own).skip(1), code);
        // Another API is seldom a choice that the user has, so it is named only where nothing else helps.
        let help = match (newer, error.diagnostic().help()) {
            (Some(target), Some(remedy)) => format!("use {target}; or {remedy}"),
            (Some(target), None) => format!("use {target}"),
            (None, Some(_)) => return error,
            (None, None) => match own.broader().find_map(|family| self.choose(family.versions(), code)) {
                Some(target) => format!("change the shader, or use {target}"),
                None if own.is_webgl() => "no version of WebGL takes it: change the shader or the options".into(),
                None => "no newer target takes it: change the shader or the options".into(),
            },
        };
        error.with_help(&help)
    }

    /// The oldest version of the target's family that takes the work as it is.
    pub fn oldest(&mut self) -> Option<Target> {
        self.options.target.versions().find(|&version| self.needs(version).is_some_and(|codes| codes.is_empty()))
    }

    /// The oldest of `versions` that does as well as the newest, with the flag that it needs. None that still has the
    /// obstacle `code` will do.
    fn choose(&mut self, versions: impl Iterator<Item = Target> + Clone, code: &str) -> Option<String> {
        let least = self.needs(versions.clone().last()?).filter(|codes| !codes.contains(&code))?;
        versions.into_iter().find_map(|version| match &self.needs(version)?[..] {
            [] => Some(version.to_string()),
            codes if codes.iter().all(|code| least.contains(code)) => {
                Some(format!("{version} with `--allow {}`", codes.join(",")))
            }
            _ => None,
        })
    }

    fn needs(&mut self, target: Target) -> Needs {
        if let Some((_, needs)) = self.known.iter().find(|(known, _)| *known == target) {
            return needs.clone();
        }
        let mut options = self.options.clone();
        options.target = target;
        let needs = match (self.attempt)(&options) {
            Ok(()) => Some(Vec::new()),
            Err(error) => Some(error.approximations).filter(|codes| !codes.is_empty()),
        };
        self.known.push((target, needs.clone()));
        needs
    }
}
