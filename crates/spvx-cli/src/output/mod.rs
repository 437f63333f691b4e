//! Where results go. Writing has two steps, so that a failure leaves every existing file as it was.

mod claims;
mod place;
mod seal;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub use self::claims::Claims;
use self::place::Place;
pub use self::seal::Seal;
use crate::input::Input;
use crate::messages::{Failure, Message, cannot};

pub struct Output {
    /// The path as it was typed.
    path: PathBuf,
    place: Place,
    /// How the file is sealed. Only a file whose name spvx picked is, so that spvx can know it as its own later.
    seal: Option<Seal>,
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

pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    Output::or_stdout(None).write(bytes)
}

/// Makes a write beyond the limit on file sizes an error. By default it kills the process, leaving a temporary file.
#[cfg(unix)]
pub fn survive_size_limit() {
    let was_raised = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, was_raised).expect("the signal can be handled");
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
        Self { path: path.into(), place: Place::of(path), seal: None }
    }

    /// A file whose name the user did not type. Call [`Self::spare`] before writing it.
    pub fn picked(path: &Path, seal: Seal) -> Self {
        Self { seal: Some(seal), ..Self::new(path) }
    }

    /// Refuses to replace a file that spvx did not write, if spvx picked the name. A file with no seal may still be
    /// replaced by the same text, so `replacement` gives the new text to compare, or `None` if it cannot.
    pub fn spare(&self, replacement: impl FnOnce() -> Option<String>, remedy: &str) -> Result<(), Failure> {
        let (Some(seal), Place::File(path)) = (self.seal, &self.place) else { return Ok(()) };
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            result => result.map_err(cannot("read", self))?,
        };
        let is_own = |old: &str| seal.is_intact(old) || replacement().is_some_and(|new| new.lines().eq(old.lines()));
        if bytes.is_empty() || str::from_utf8(&bytes).is_ok_and(is_own) {
            return Ok(());
        }
        let problem = format!("{self} would be replaced, but spvx did not write it, or it has been edited since");
        let help = format!("{remedy}, or delete the file if you do not need it; nothing was written");
        Err(Message::error("usage", &problem).about(self).with_help(&help).into())
    }

    pub fn or_stdout(path: Option<&Path>) -> Self {
        Self::new(path.unwrap_or(Path::new("-")))
    }

    /// The output at `path`, or standard output, for a command that has one input. It refuses to overwrite that input.
    pub fn apart_from(input: &Input, path: Option<&Path>) -> Result<Self, Failure> {
        let output = Self::or_stdout(path);
        Claims::new([input]).claim(&output, "the output").map(|()| output)
    }

    pub fn create_folder(&self) -> Result<(), Failure> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(cannot("create", folder.display()))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        write_all(&[(self, bytes)])
    }

    fn stage<'a>(&'a self, bytes: &'a [u8]) -> io::Result<Staged<'a>> {
        Ok(match &self.place {
            Place::Stdout => Staged::Stdout(bytes),
            Place::Stream => Staged::Stream(File::options().append(true).open(&self.path)?, bytes),
            Place::File(path) => {
                let mut file = temporary_beside(path)?;
                let sealed = self.seal.map(|seal| seal.apply(&String::from_utf8_lossy(bytes)));
                file.as_file_mut().write_all(sealed.as_ref().map_or(bytes, String::as_bytes))?;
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
        // A broken pipe is no error: a reader such as `head` has seen all that it wants.
        result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

/// A temporary file in the folder of `path`. It has the permissions of `path`, or those of any new file if there is
/// none.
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
        match self.place {
            Place::Stdout => f.write_str("standard output"),
            Place::Stream | Place::File(_) => self.path.display().fmt(f),
        }
    }
}
