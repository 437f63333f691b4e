//! Where a module comes from.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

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

    pub fn read(&self) -> Result<Vec<u8>, Failure> {
        let bytes = match self {
            Self::Stdin => {
                let mut bytes = Vec::new();
                io::stdin().read_to_end(&mut bytes).map(|_| bytes)
            }
            Self::File(path) => fs::read(path),
        };
        bytes.map_err(cannot("read", self))
    }

    pub fn read_module(&self, limits: spvx::Limits) -> Result<spvx::Module, Failure> {
        spvx::Module::parse_with_limits(&self.read()?, limits).map_err(refused(self))
    }

    /// UTF-8, or what a byte-order mark says.
    pub fn read_text(&self) -> Result<String, Failure> {
        Ok(encoding_rs::UTF_8.decode(&self.read()?).0.into_owned())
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
