//! The `spvx` binary, run as a user would. Exact output is left to the snapshot tests.

mod bindings;
mod edit;
mod inspect;
mod link;
mod reflect;
mod repair;
mod schema;
mod translate;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const SHADERS: [&str; 9] = [
    "textured.vert",
    "textured.frag",
    "specialization.comp",
    "separate-samplers.frag",
    "skinning.vert",
    "lighting.frag",
    "descriptor-sets.frag",
    "two-entry-points.frag",
    "double.comp",
];

/// A working directory with a few modules, `bad.spv` and `old.txt`.
struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let shaders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders");
        for name in SHADERS.map(|name| format!("{name}.spv")) {
            fs::copy(shaders.join(&name), folder.path(&name)).unwrap();
        }
        fs::write(folder.path("bad.spv"), "not a module").unwrap();
        fs::write(folder.path("old.txt"), "old").unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn run(&self, line: &str) -> Run {
        self.run_with(line, |command| command)
    }

    fn run_with(&self, line: &str, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spvx"));
        let output = adjust(command.args(line.split_whitespace()).current_dir(self.0.path())).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// What the library makes of a module.
    fn expected(&self, name: &str, target: &str) -> String {
        let options = spvx::Options::new(target.parse().unwrap());
        spvx::translate(&fs::read(self.path(name)).unwrap(), &options).unwrap().into_source()
    }
}
