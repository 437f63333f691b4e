//! Where text goes. Writing has two steps, so that a failure leaves every existing file as it was.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

const MAX_LINKS: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Output {
    Stdout,
    /// A device, a pipe or an inherited descriptor, which cannot be replaced.
    Stream(PathBuf),
    /// A regular file, existing or not, under the one name that all its spellings and symbolic links lead to.
    File(PathBuf),
}

/// Text that is ready to appear. Dropping it leaves no trace.
pub enum Staged<'a> {
    Stdout(&'a str),
    Stream(File, &'a str),
    File(NamedTempFile, &'a Path),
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

    pub fn stage<'a>(&'a self, text: &'a str) -> io::Result<Staged<'a>> {
        Ok(match self {
            Self::Stdout => Staged::Stdout(text),
            Self::Stream(path) => Staged::Stream(File::options().append(true).open(path)?, text),
            Self::File(path) => {
                let mut file = temporary_beside(path)?;
                file.as_file_mut().write_all(text.as_bytes())?;
                Staged::File(file, path)
            }
        })
    }
}

impl Staged<'_> {
    pub fn commit(self) -> io::Result<()> {
        let result = match self {
            Self::Stdout(text) => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
            Self::Stream(mut file, text) => file.write_all(text.as_bytes()),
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
