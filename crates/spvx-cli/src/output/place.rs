//! Finds what a path really names, whatever its spelling and its links.

use std::path::{self, Component, Path, PathBuf};
use std::{fs, io};

const MAX_LINKS: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Stdout,
    /// A device, a pipe or an inherited descriptor, which cannot be replaced. A path that cannot be a file counts as a
    /// stream too, since opening it gives the error that says why.
    Stream,
    /// A regular file, existing or not, under the one name that all its spellings and symbolic links lead to.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> Self {
        if path == Path::new("-") || path == Path::new(STDOUT) {
            return Self::Stdout;
        }
        let can_be_file = match fs::metadata(path) {
            Ok(metadata) => metadata.is_file(),
            Err(error) => {
                error.kind() == io::ErrorKind::NotFound && !path.to_string_lossy().ends_with(path::is_separator)
            }
        };
        let Some(mut resolved) = path::absolute(path).ok().filter(|_| can_be_file) else { return Self::Stream };
        // `canonicalize` alone fails on a link to a file that does not exist yet.
        for _ in 0..MAX_LINKS {
            if resolved.starts_with("/dev/fd") || resolved.starts_with("/proc") {
                return Self::Stream;
            }
            let Ok(target) = fs::read_link(&resolved) else { break };
            resolved = resolved.with_file_name(target);
        }
        Self::File(canonical(&resolved))
    }
}

/// The path of standard output on Unix. On other systems it names no file, which does no harm.
pub const STDOUT: &str = "/dev/stdout";

/// What `canonicalize` will give once the missing folders have been made.
fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut resolved = path.parent().map(canonical).unwrap_or_default();
        match path.components().next_back() {
            Some(Component::ParentDir) => drop(resolved.pop()),
            last => resolved.extend(last),
        }
        resolved.canonicalize().unwrap_or(resolved)
    })
}
