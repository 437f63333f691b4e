//! Links two Vulkan shaders for WebGL 2, and writes their source and their slots where the crate includes them.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use spvx::{Module, Options, Surface};

const SHADERS: [&str; 2] = ["../renderer/shaders/scene.vert.spv", "../renderer/shaders/scene.frag.spv"];

fn main() {
    if let Err(error) = translate() {
        report("error", &error.to_string());
    }
}

fn translate() -> Result<(), Box<dyn Error>> {
    let mut modules = Vec::new();
    for path in SHADERS {
        println!("cargo::rerun-if-changed={path}");
        let bytes = fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        modules.push(Module::parse(&bytes).map_err(|error| error.diagnostic().render(path))?);
    }
    let options = Options::new("webgl2".parse()?).with_vulkan_coordinates(Surface::Window);
    let program = spvx::link(modules.iter().flat_map(Module::entry_points), &options)
        .map_err(|error| error.diagnostic().render_linked(&SHADERS))?;
    program.diagnostics().for_each(|diagnostic| report("warning", &diagnostic.render_linked(&SHADERS)));

    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    for stage in program.stages() {
        fs::write(folder.join(format!("scene.{}", stage.stage())), stage.source())?;
    }
    let mut slots = String::new();
    for resource in program.manifest().resources() {
        if let Some(slot) = resource.slot() {
            write!(slots, "({:?}, {slot}), ", resource.name())?;
        }
    }
    Ok(fs::write(folder.join("slots.rs"), format!("&[{slots}]"))?)
}

/// Cargo takes a message line by line. An error fails the build.
fn report(level: &str, text: &str) {
    text.lines().for_each(|line| println!("cargo::{level}={line}"));
}
