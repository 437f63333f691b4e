//! The flags that fit the source to a host: its slots and its coordinates.

use std::path::{Path, PathBuf};

use spvx::{Binding, BindingMap, Options};
use spvx_foreign::Topic;

use crate::input::Input;
use crate::messages::{Failure, refused};
use crate::target_flags::{OptionFlags, Topics, heading};

#[derive(clap::Args)]
#[command(next_help_heading = heading(Topic::Coordinates))]
pub struct PortFlags {
    /// Take slots from this binding map or earlier manifest: TOML if its name ends in .toml, and otherwise JSON
    #[arg(long, value_name = "FILE")]
    bindings: Option<PathBuf>,

    /// Put the push constants at this binding or `b` register, such as that of a root signature's root constants
    #[arg(long, value_name = "REGISTER:SPACE", value_parser = register_and_space)]
    root_constants: Option<(u32, u32)>,

    #[command(flatten)]
    coordinates: OptionFlags<OfCoordinates>,
}

pub struct OfCoordinates;

impl Topics for OfCoordinates {
    const ALL: &[Topic] = &[Topic::Coordinates];
}

fn register_and_space(text: &str) -> Result<(u32, u32), String> {
    let (register, space) = text.split_once(':').ok_or("a colon is missing")?;
    let number = |text: &str| text.parse::<u32>().map_err(|error| error.to_string());
    Ok((number(register)?, number(space)?))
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

    pub fn apply(&self, options: Options, map: BindingMap) -> Options {
        let options = self.coordinates.apply(options);
        let root = self.root_constants.map(|(register, space)| Binding::push_constants(register).in_space(space));
        options.with_binding_map(root.into_iter().fold(map, BindingMap::with_binding))
    }
}
