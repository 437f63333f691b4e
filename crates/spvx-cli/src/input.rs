//! Where a module comes from.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::messages::{Failure, cannot, refused};

pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    pub fn new(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.into()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdin => None,
            Self::File(path) => Some(path),
        }
    }

    fn read_up_to(&self, count: u64) -> Result<Vec<u8>, Failure> {
        // With no room at all, even a small module would take eight reads.
        let mut bytes = Vec::with_capacity(1 << 14);
        let outcome = match self {
            Self::Stdin => io::stdin().take(count).read_to_end(&mut bytes),
            Self::File(path) => File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes)),
        };
        outcome.map(|_| bytes).map_err(cannot("read", self))
    }

    /// The module's bytes. Of a module that is too large, it reads only enough for the library to refuse it.
    pub fn read(&self, limits: spvx::Limits) -> Result<Vec<u8>, Failure> {
        self.read_up_to(u64::from(limits.get(spvx::Limit::ModuleSize)) + 4)
    }

    pub fn read_module(&self, limits: spvx::Limits) -> Result<spvx::Module, Failure> {
        spvx::Module::parse_with_limits(&self.read(limits)?, limits).map_err(refused(self))
    }

    /// The input as text. It is read as UTF-8, unless a byte-order mark says otherwise.
    pub fn read_text(&self) -> Result<String, Failure> {
        Ok(encoding_rs::UTF_8.decode(&self.read_up_to(u64::MAX)?).0.into_owned())
    }
}

pub fn is_spv(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("spv"))
}

pub fn without_spv(path: &Path) -> Option<&OsStr> {
    if is_spv(path) { path.file_stem() } else { path.file_name() }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("<stdin>"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
