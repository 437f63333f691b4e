//! Translates the scene's shaders, draws it with OpenGL ES 3.0, and writes a PNG.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use spvx::{Module, Options, Surface};
use spvx_renderer::{Context, SHADERS, Scene};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).map_or("scene.png".into(), PathBuf::from);

    let modules = SHADERS.into_iter().map(Module::parse).collect::<Result<Vec<_>, _>>()?;
    let options = Options::new("essl300".parse()?).with_vulkan_coordinates(Surface::Window);
    let program = spvx::link(modules.iter().flat_map(Module::entry_points), &options)?;

    let picture = Context::new(program.manifest().target())?.draw(&program, &Scene::boxes(640, 360))?;
    std::fs::write(&path, picture.to_png()?).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}
