//! The flags that fit the source to a host: its slots and its coordinates.

use std::path::{Path, PathBuf};

use spvx::{Binding, BindingMap, Fixup, Options, Surface};

use crate::input::Input;
use crate::messages::{Failure, refused};
use crate::target_flags::pair;

#[derive(clap::Args)]
#[command(next_help_heading = "Slots and coordinates")]
pub struct PortFlags {
    /// Take slots from this binding map or earlier manifest: TOML if its name ends in .toml, and otherwise JSON
    #[arg(long, value_name = "FILE")]
    bindings: Option<PathBuf>,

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
    pub fn binding_map(&self) -> Option<Input> {
        self.bindings.as_deref().map(Input::new)
    }

    pub fn read_binding_map(&self) -> Result<BindingMap, Failure> {
        let Some(input) = self.binding_map() else { return Ok(BindingMap::new()) };
        let extension = input.path().and_then(Path::extension);
        let is_toml = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let read = if is_toml { BindingMap::from_toml } else { BindingMap::from_json };
        read(&input.read_text()?, &input.to_string()).map_err(refused(&input))
    }

    pub fn apply(&self, mut options: Options, map: BindingMap) -> Options {
        options = self.match_vulkan.into_iter().fold(options, Options::with_vulkan_coordinates);
        options = self.fixup.iter().copied().fold(options, Options::with_fixup);
        let root = self.root_constants.map(|(register, space)| Binding::push_constants(register).in_space(space));
        options.with_binding_map(root.into_iter().fold(map, BindingMap::with_binding))
    }
}
