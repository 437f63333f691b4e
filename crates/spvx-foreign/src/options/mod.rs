//! Options by name, with their values as text. The table is in `spvx-options`.

mod values;

use spvx::*;

pub use self::values::Shape;
use self::values::{Text, Texts, Value, in_range, list};
use crate::report::Failure;

/// What the flag of an option takes. Each variant has the placeholder that help shows for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Nothing. By name, the value is `true` or `false`.
    Switch,
    /// One value.
    One(&'static str),
    /// One value after an equals sign, and the value that the flag alone stands for.
    Optional(&'static str, &'static str),
    /// One value each time, and may be repeated.
    Many(&'static str),
    /// Values between commas. The method is called for each.
    List(&'static str),
    /// Values between commas. The method gets them all, even if there are none.
    Set(&'static str),
}

/// Says which subcommands have an option's flag, and under which heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// Chooses the entry point. The command declares these flags itself, as `reflect` needs them too.
    Entry,
    /// Gives a fact that the module leaves open, or accepts an approximation. `spvx cross` has these too.
    Facts,
    /// Changes the source in either language.
    Source,
    /// Changes coordinates.
    Coordinates,
    /// Is mainly for GLSL.
    Glsl,
    /// Is mainly for HLSL.
    Hlsl,
    /// Has no flag of its own, since `spvx cross` sets it from those of SPIRV-Cross.
    Cross,
}

/// The targets whose source an option can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targets {
    /// Every target.
    All,
    /// Vulkan GLSL, OpenGL and OpenGL ES.
    Glsl,
    /// Every shader model.
    Hlsl,
}

/// One part of an option's value. The parts stand between colons.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its name in the method.
    pub name: &'static str,
    /// The values that it takes.
    pub shape: fn() -> Shape,
}

/// A row of the table of options.
#[derive(Debug)]
pub struct NamedOption {
    /// The flag without its dashes, and the name in C.
    pub name: &'static str,
    /// What the flag takes.
    pub takes: Takes,
    /// Where the flag belongs.
    pub topic: Topic,
    /// The targets that it applies to.
    pub targets: Targets,
    /// A line for `--help` and for the TypeScript declarations.
    pub help: &'static str,
    /// The parts of one value.
    pub parameters: &'static [Parameter],
    /// Calls the method with one text for each parameter.
    call: fn(Options, &[&str]) -> Result<Options, String>,
}

macro_rules! named_options {
    ($(
        $(#[$doc:meta])* $method:ident($($parameter:ident: $ty:ident $(where $range:expr)?),*) {
            named: ($name:literal, $takes:expr, $topic:expr, $targets:expr), help: $help:literal,
            $(field: $field:ident: $field_ty:ty,)? set: $set:expr,
        }
    )*) => {
        /// Every option but the target and the binding map.
        pub static OPTIONS: &[NamedOption] = &[$(NamedOption {
            name: $name,
            takes: { use Takes::*; $takes },
            topic: $topic,
            targets: $targets,
            help: $help,
            parameters: &[$(Parameter { name: stringify!($parameter), shape: <$ty as Value>::shape }),*],
            call: |options, parts| {
                let [$($parameter),*] = parts else { return Err("a part of the value is missing".into()) };
                $($(in_range($parameter, $range)?;)?)*
                Ok(options.$method($(<$ty as Value>::read($parameter)?),*))
            },
        }),*];
    };
}

spvx_options::each_option!(named_options);

impl NamedOption {
    /// Reads a value into the options.
    ///
    /// # Errors
    ///
    /// With what is wrong with the value.
    pub fn set(&self, options: Options, value: &str) -> Result<Options, String> {
        match self.takes {
            Takes::List(_) => list(value).try_fold(options, |options, item| (self.call)(options, &[item])),
            Takes::One(form) | Takes::Many(form) if self.parameters.len() > 1 => {
                let parts: Vec<_> = value.splitn(self.parameters.len(), ':').map(str::trim).collect();
                if parts.len() < self.parameters.len() {
                    return Err(format!("expected {form}, not `{value}`"));
                }
                (self.call)(options, &parts)
            }
            _ => (self.call)(options, &[value]),
        }
    }
}

/// Sets one of [`OPTIONS`]. `spell` gives an option's name as the caller's language has it.
///
/// # Errors
///
/// If the name or the value is unknown. The options then stay as they were.
pub fn set_option(options: &mut Options, name: &str, value: &str, spell: fn(&str) -> String) -> Result<(), Failure> {
    let Some(option) = OPTIONS.iter().find(|option| spell(option.name) == name) else {
        let known: Vec<_> = OPTIONS.iter().map(|option| spell(option.name)).collect();
        return Err(Failure::argument(format!("unknown option `{name}`: expected one of {}", known.join(", "))));
    };
    let changed = option.set(options.clone(), value);
    *options = changed.map_err(|fault| Failure::argument(format!("option `{name}`: {fault}")))?;
    Ok(())
}

/// The name of an option in JavaScript.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
