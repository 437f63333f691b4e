//! The flags that fit the source to a host: its slots and its coordinates.

use std::path::{Path, PathBuf};

use spvx::{Binding, BindingMap, Fixup, Options, Surface};

use crate::failure::{Failure, refused};
use crate::input::Input;
use crate::target_flags::pair;

#[derive(clap::Args)]
#[command(next_help_heading = "Slots and coordinates")]
pub struct PortFlags {
    /// Take slots from this binding map or earlier manifest: TOML if its name ends in .toml, and otherwise JSON
    #[arg(long, value_name = "FILE")]
    pub bindings: Option<PathBuf>,

    /// Put the push constants at this `b` register, where the root signature has its root constants
    #[arg(long, value_name = "REGISTER:SPACE", value_parser = pair::<u32, u32>)]
    root_constants: Option<(u32, u32)>,

    /// Draw what Vulkan draws: upright in a `window`, or with the same rows in a `texture`
    #[arg(long, value_name = "SURFACE", num_args = 0..=1, require_equals = true, default_missing_value = "window")]
    match_vulkan: Option<Surface>,

    /// Change coordinates: flip-y, signed-depth, unsigned-depth, flip-fragment-y, flip-point-coord, flip-facing or
    /// flip-tessellation
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    fixup: Vec<Fixup>,
}

impl PortFlags {
    pub fn apply(&self, mut options: Options) -> Result<Options, Failure> {
        options = self.match_vulkan.into_iter().fold(options, Options::with_vulkan_coordinates);
        options = self.fixup.iter().copied().fold(options, Options::with_fixup);
        let map = self.bindings.as_deref().map_or(Ok(BindingMap::new()), read_map)?;
        let root = self.root_constants.map(|(register, space)| Binding::push_constants(register).in_space(space));
        Ok(options.with_binding_map(root.into_iter().fold(map, BindingMap::with_binding)))
    }
}

fn read_map(path: &Path) -> Result<BindingMap, Failure> {
    let input = Input::new(path);
    let bytes = input.read()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let read = if is_toml { BindingMap::from_toml } else { BindingMap::from_json };
    read(&text, &input.to_string()).map_err(refused(&input))
}
