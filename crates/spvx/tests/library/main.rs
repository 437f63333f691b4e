//! The public API, used as a caller would. Exact output is left to the snapshot tests.

mod approximations;
mod binding_map;
mod coordinates;
mod diagnostics;
mod direct3d;
mod edit;
mod host;
mod input;
mod inspect;
mod link;
mod manifest;
mod names;
mod reflect;
mod repair;
mod translation;

use std::path::{Path, PathBuf};

use spvx::reflect::{Reflection, Variable};
use spvx::{Module, Options, Translation};

/// One target of each family.
const TARGETS: [&str; 5] = ["vulkan", "glsl450", "essl310", "hlsl50", "hlsl60"];

fn shader_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders")
}

fn shader(name: &str) -> Vec<u8> {
    std::fs::read(shader_folder().join(format!("{name}.spv"))).unwrap()
}

/// The name and the bytes of each.
fn shaders() -> impl Iterator<Item = (String, Vec<u8>)> {
    let names = std::fs::read_dir(shader_folder()).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter_map(|name| name.to_str()?.strip_suffix(".spv").map(|name| (name.to_owned(), shader(name))))
}

fn parsed(name: &str) -> Module {
    Module::parse(&shader(name)).unwrap()
}

#[track_caller]
fn variable<'a>(all: &'a Reflection, name: &str) -> &'a Variable {
    all.variables().iter().find(|found| found.name() == name).expect("a variable has that name")
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in\n{text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "`{part}` is in\n{text}"));
}

fn options(target: &str) -> Options {
    Options::new(target.parse().unwrap())
}

fn translated(name: &str, target: &str) -> Translation {
    spvx::translate(&shader(name), &options(target)).unwrap()
}
