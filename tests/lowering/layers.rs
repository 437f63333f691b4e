//! Who may import whom in `spvx-lower`.

use std::fs;
use std::path::{Path, PathBuf};

use spvx_tests::repository_root;

/// The shared folders, lowest first. Each may import those before it, and any other folder may import only these.
const SHARED: [&str; 3] = ["target", "interface", "rewrite"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn a_phase_imports_no_other_phase() {
    let root = repository_root().join("crates/spvx-lower/src");
    for path in sources(&root).into_iter().filter(|path| !path.ends_with("lib.rs")) {
        let folder = path.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let allowed: Vec<_> = SHARED.into_iter().take_while(|&shared| shared != folder).chain([folder]).collect();
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for imported in code.flat_map(|line| line.split("crate::").skip(1)) {
            assert!(allowed.iter().any(|name| imported.starts_with(name)), "{} uses crate::{imported}", path.display());
        }
    }
}
