//! Damaged, huge and hostile modules, and a way to put any bytes through the whole library.

pub mod damage;
pub mod exercise;
pub mod fast_paths;
pub mod repeat;
pub mod shapes;

use std::path::Path;
use std::{fs, io, thread};

use walkdir::WalkDir;

/// The least stack that the library promises to work on.
pub const STACK_BYTES: usize = 512 << 10;

pub fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> thread::Result<T> {
    on_stack(STACK_BYTES, work)
}

/// For deeply nested types in an unoptimised build.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> thread::Result<T> {
    on_stack(16 * STACK_BYTES, work)
}

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> thread::Result<T> {
    let builder = thread::Builder::new().stack_size(bytes);
    thread::scope(|scope| builder.spawn_scoped(scope, work).expect("a thread can be started").join())
}

/// The most memory that a translation of a module of this size may take.
pub fn memory_allowance(bytes: usize) -> usize {
    20 * bytes + 8_000_000
}

/// The path and the bytes of each `.spv` file at or below `folder`.
pub fn read_modules(folder: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut modules = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "spv") {
            modules.push((path.display().to_string(), fs::read(path)?));
        }
    }
    Ok(modules)
}
