//! The flags that say what source to write. They come from the table of options.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Command};
use spvx::{Options, Target};
use spvx_foreign::{NamedOption, OPTIONS, Takes, Topic};

#[derive(clap::Args)]
pub struct TargetFlags {
    /// vulkan, glsl110 to glsl460, essl100 to essl320, webgl1, webgl2, or hlsl30 to hlsl68
    #[arg(short, long)]
    pub target: Target,

    #[command(flatten)]
    source: SourceFlags,
}

/// All but the target itself.
#[derive(clap::Args)]
pub struct SourceFlags {
    #[command(flatten)]
    options: OptionFlags<OfSource>,

    /// Use no extension
    #[arg(long, conflicts_with = "extensions", help_heading = heading(Topic::Glsl))]
    no_extensions: bool,
}

impl TargetFlags {
    pub fn options(&self) -> Options {
        self.source.options(self.target)
    }
}

impl SourceFlags {
    pub fn options(&self, target: Target) -> Options {
        let options = self.options.apply(Options::new(target));
        if self.no_extensions { options.with_allowed_extensions([""; 0]) } else { options }
    }
}

/// Selects rows of the table.
pub trait Topics {
    const ALL: &[Topic];
}

struct OfSource;

impl Topics for OfSource {
    const ALL: &[Topic] = &[Topic::Facts, Topic::Source, Topic::Glsl, Topic::Hlsl];
}

/// A flag for each option of these topics.
pub struct OptionFlags<T> {
    /// Each option that was given, with its value, which the parser has already checked.
    given: Vec<(&'static NamedOption, String)>,
    topics: PhantomData<T>,
}

impl<T: Topics> OptionFlags<T> {
    fn rows() -> impl Iterator<Item = &'static NamedOption> {
        OPTIONS.iter().filter(|option| T::ALL.contains(&option.topic))
    }

    pub fn apply(&self, options: Options) -> Options {
        let set = |options, (option, value): &(&NamedOption, String)| option.set(options, value);
        self.given.iter().try_fold(options, set).expect("the parser has tried each value")
    }
}

pub fn heading(topic: Topic) -> Option<&'static str> {
    match topic {
        Topic::Facts => Some("Facts and approximations"),
        Topic::Source => Some("Options of the source"),
        Topic::Coordinates => Some("Slots and coordinates"),
        Topic::Glsl => Some("Options of GLSL"),
        Topic::Hlsl => Some("Options of HLSL"),
        Topic::Entry | Topic::Cross => None,
    }
}

fn flag(option: &'static NamedOption) -> Arg {
    let check = |value: &str| {
        // An empty item is most likely a shell variable that is not set.
        if matches!(option.takes, Takes::List(_)) && value.split(',').any(|item| item.trim().is_empty()) {
            return Err("an item of the list is empty".to_owned());
        }
        let any_target = "vulkan".parse().map_err(|error: spvx::ParseError| error.to_string())?;
        option.set(Options::new(any_target), value).map(|_| value.to_owned())
    };
    let flag = Arg::new(option.name)
        .long(option.name)
        .help(option.help)
        .help_heading(heading(option.topic))
        .value_parser(check);
    match option.takes {
        Takes::Switch => flag.num_args(0).default_missing_value("true"),
        Takes::One(form) => flag.value_name(form),
        Takes::Optional(form, alone) => {
            flag.value_name(form).num_args(0..=1).require_equals(true).default_missing_value(alone)
        }
        Takes::Many(form) | Takes::List(form) | Takes::Set(form) => flag.value_name(form).action(ArgAction::Append),
    }
}

impl<T: Topics> clap::Args for OptionFlags<T> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::rows().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Topics> clap::FromArgMatches for OptionFlags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for option in Self::rows() {
            let Some(values) = matches.get_many::<String>(option.name) else { continue };
            match option.takes {
                Takes::Set(_) => given.push((option, values.cloned().collect::<Vec<_>>().join(","))),
                _ => given.extend(values.map(|value| (option, value.clone()))),
            }
        }
        Ok(Self { given, topics: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|later| self.given.extend(later.given))
    }
}
