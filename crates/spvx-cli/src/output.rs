//! Where results go. Writing has two steps, so that a failure leaves every existing file as it was.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, cannot};

const MAX_LINKS: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Output {
    Stdout,
    /// A device, a pipe or an inherited descriptor, which cannot be replaced.
    Stream(PathBuf),
    /// A regular file, existing or not, under the one name that all its spellings and symbolic links lead to.
    File(PathBuf),
}

/// Bytes that are ready to appear. Dropping them leaves no trace.
enum Staged<'a> {
    Stdout(&'a [u8]),
    Stream(File, &'a [u8]),
    File(NamedTempFile, &'a Path),
}

pub fn json(data: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(data).expect("plain data can be serialised") + "\n"
}

pub fn write_all(contents: &[(&Output, &[u8])]) -> Result<(), Failure> {
    let mut staged = Vec::new();
    for &(output, bytes) in contents {
        staged.push((output, output.stage(bytes).map_err(cannot("write", output))?));
    }
    // Streams go first, since writing to one can still fail and a replaced file cannot be brought back.
    staged.sort_by_key(|(_, bytes)| matches!(bytes, Staged::File(..)));
    staged.into_iter().try_for_each(|(output, bytes)| bytes.commit().map_err(cannot("write", output)))
}

impl Output {
    pub fn new(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self::Stdout;
        }
        let mut resolved = path::absolute(path).unwrap_or_else(|_| path.into());
        // `canonicalize` alone fails on a link to a file that does not exist yet.
        for _ in 0..MAX_LINKS {
            if resolved.starts_with("/dev/fd") || resolved.starts_with("/proc") {
                return Self::Stream(path.into());
            }
            let Ok(target) = fs::read_link(&resolved) else { break };
            resolved = resolved.with_file_name(target);
        }
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Self::Stream(path.into());
        }
        let in_real_folder = || Some(resolved.parent()?.canonicalize().ok()?.join(resolved.file_name()?));
        Self::File(resolved.canonicalize().ok().or_else(in_real_folder).unwrap_or(resolved))
    }

    fn stage<'a>(&'a self, bytes: &'a [u8]) -> io::Result<Staged<'a>> {
        Ok(match self {
            Self::Stdout => Staged::Stdout(bytes),
            Self::Stream(path) => Staged::Stream(File::options().append(true).open(path)?, bytes),
            Self::File(path) => {
                let mut file = temporary_beside(path)?;
                file.as_file_mut().write_all(bytes)?;
                Staged::File(file, path)
            }
        })
    }
}

impl Staged<'_> {
    fn commit(self) -> io::Result<()> {
        let result = match self {
            Self::Stdout(bytes) => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Stream(mut file, bytes) => file.write_all(bytes),
            Self::File(file, path) => file.persist(path).map(drop).map_err(|failure| failure.error),
        };
        // A reader such as `head` has seen all that it wants.
        result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

/// A file with the permissions that `path` has, or that it would get if it were created in the ordinary way.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(path).ok().map(|metadata| metadata.permissions());
    if existing.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().prefix(".spvx").make_in(folder, |name| File::create_new(name))?;
    if let Some(permissions) = existing {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(file)
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Stream(path) | Self::File(path) => path.display().fmt(f),
        }
    }
}
