//! Finds the project's test shaders, which lie in `tests/shaders/TOPIC`. No two have the same name.

use std::fs;
use std::path::{Path, PathBuf};

/// The sources and the modules, in order of topic and name.
pub fn files() -> impl Iterator<Item = PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders")).flat_map(|topic| entries(&topic))
}

fn entries(folder: &Path) -> std::vec::IntoIter<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter()
}

pub fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "spv")
}

/// The module of the shader `NAME.STAGE`.
pub fn module(name: &str) -> Vec<u8> {
    let path = files().find(|path| path.ends_with(format!("{name}.spv")));
    fs::read(path.unwrap_or_else(|| panic!("no test shader is called {name}"))).unwrap()
}

/// The name and the module of every shader.
pub fn modules() -> impl Iterator<Item = (String, Vec<u8>)> {
    let read = |path: PathBuf| (path.file_stem().unwrap().to_string_lossy().into(), fs::read(path).unwrap());
    files().filter(|path| is_module(path)).map(read)
}
