//! `--watch`: translates again whatever changes.
//!
//! It repeats the search rather than subscribing to events, which end when a build replaces the folder, and which
//! links, network drives and a container's mounts do not send.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::search::Search;
use super::{Arguments, translate};
use crate::input::Input;
use crate::messages::{Failure, Reporter, misuse};

const INTERVAL: Duration = Duration::from_millis(200);

/// A file's time of modification and its size, or `None` if the file is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(PartialEq)]
struct Snapshot {
    modules: HashMap<PathBuf, Stamp>,
    binding_map: Stamp,
}

impl Snapshot {
    /// Whether `input` or the binding map differs between the two snapshots, so that `input` has to be translated
    /// again.
    fn differs(&self, other: &Self, input: &Input) -> bool {
        let has_changed = |path: &Path| self.modules.get(path) != other.modules.get(path);
        self.binding_map != other.binding_map || input.path().is_some_and(has_changed)
    }
}

/// Translates, and then again after each change. It returns only if the command line is wrong.
pub fn run(arguments: &Arguments, reporter: &mut Reporter) -> Result<(), Failure> {
    let mut inputs = arguments.inputs.iter().map(|path| Input::new(path)).chain(arguments.port.binding_map());
    if inputs.any(|input| input.path().is_none()) {
        return Err(misuse("--watch cannot watch standard input"));
    }
    let (mut search, mut now) = look(arguments);
    // The snapshot that the outputs were made from. After a round that could not start there is none, so all is due.
    let mut done = None::<Snapshot>;
    let mut is_first = true;
    loop {
        let is_due = |input: &Input| done.as_ref().is_none_or(|done| done.differs(&now, input));
        let outcome = match translate(arguments, &search, is_due, reporter) {
            // Misuse ends the first round only. Later it comes from changed files, which another change may mend.
            Err(failure) if is_first && failure.is_misuse() => return Err(failure),
            outcome => outcome.map_err(|failure| reporter.report(&failure)),
        };
        is_first = false;
        reporter.remark("watching for changes; Ctrl-C stops");
        let seen = now;
        (search, now) = wait_for_change(arguments, &seen);
        done = outcome.is_ok().then_some(seen);
    }
}

/// Waits until the files differ from `known` and have stopped changing, so that none is read half written.
fn wait_for_change(arguments: &Arguments, known: &Snapshot) -> (Search, Snapshot) {
    let mut previous = None;
    loop {
        thread::sleep(INTERVAL);
        let (search, now) = look(arguments);
        if now != *known && previous.as_ref() == Some(&now) {
            return (search, now);
        }
        previous = Some(now);
    }
}

fn look(arguments: &Arguments) -> (Search, Snapshot) {
    let search = Search::new(&arguments.inputs);
    let paths = search.modules.iter().filter_map(|module| module.input.path());
    let modules = paths.map(|path| (path.into(), stamp(path))).collect();
    // A manifest that is also the binding map is not watched, since every round rewrites it.
    let map = arguments.port.binding_map().filter(|map| !is_own_manifest(arguments, map));
    (search, Snapshot { modules, binding_map: map.and_then(|map| stamp(map.path()?)) })
}

fn is_own_manifest(arguments: &Arguments, map: &Input) -> bool {
    let file = |path: Option<&Path>| file_id::get_file_id(path?).ok();
    file(map.path()) == file(arguments.manifest.as_deref())
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
