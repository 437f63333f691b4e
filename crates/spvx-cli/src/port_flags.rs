//! The flags that fit the source to a host: its slots and its coordinates.

use std::path::PathBuf;

use spvx::{BindingMap, Fixup, Options, Surface};

use crate::failure::{Failure, refused};
use crate::input::Input;

#[derive(clap::Args)]
#[command(next_help_heading = "Slots and coordinates")]
pub struct PortFlags {
    /// Take slots from this binding map or earlier manifest: TOML if its name ends in .toml, and otherwise JSON
    #[arg(long, value_name = "FILE")]
    pub bindings: Option<PathBuf>,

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
        let Some(path) = &self.bindings else { return Ok(options) };
        let input = Input::new(path);
        let bytes = input.read()?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let read = if is_toml { BindingMap::from_toml } else { BindingMap::from_json };
        Ok(options.with_binding_map(read(&text, &input.to_string()).map_err(refused(&input))?))
    }
}
