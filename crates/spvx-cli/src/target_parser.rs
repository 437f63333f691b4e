//! Reads the name of a target, and suggests one for a name that is mistyped.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use spvx::Target;

/// How other tools and people spell the families, and how spvx does.
const FAMILIES: [(&str, &str); 8] = [
    ("es", "essl"),
    ("gles", "essl"),
    ("glsles", "essl"),
    ("gl", "glsl"),
    ("core", "glsl"),
    ("", "glsl"),
    ("sm", "hlsl"),
    ("vk", "vulkan"),
];

#[derive(Clone)]
pub struct TargetParser;

impl TargetParser {
    /// Makes `flag` use this parser, for a command that takes one target.
    pub fn attach(flag: clap::Arg) -> clap::Arg {
        flag.value_parser(Self).hide_possible_values(true)
    }
}

impl TypedValueParser for TargetParser {
    type Value = Target;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        name: &OsStr,
    ) -> Result<Target, clap::Error> {
        let parse = |name: String| {
            name.trim().parse::<Target>().map_err(|error| match nearest(&name) {
                Some(nearest) => format!("{error}\n\n  tip: did you mean `{nearest}`?"),
                None => error.to_string(),
            })
        };
        StringValueParser::new().try_map(parse).parse_ref(command, flag, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().map(PossibleValue::new)))
    }
}

/// The name of every target that the library accepts.
fn names() -> impl Iterator<Item = String> {
    let versions = |family| (0..10).chain(30..100).chain((100..500).step_by(10)).map(move |n| format!("{family}{n}"));
    let numbered = ["glsl", "essl", "webgl", "hlsl"].into_iter().flat_map(versions);
    std::iter::once("vulkan".into()).chain(numbered).filter(|name| name.parse::<Target>().is_ok())
}

fn nearest(typed: &str) -> Option<String> {
    let (letters, digits) = split(&typed.to_ascii_lowercase());
    let family = FAMILIES.iter().find(|(other, _)| *other == letters).map_or(&*letters, |(_, own)| own);
    let distance = |name: &String| {
        let (own_family, own_digits) = split(name);
        let spelling = strsim::damerau_levenshtein(family, &own_family);
        // Versions compare as decimals, so that 4.5 is 450 and 5 is 50. With none, the newest is nearest.
        let value = |digits: &str| format!("{digits:0<3.3}").parse::<u32>().unwrap_or(0);
        let gap = value(if digits.is_empty() { "999" } else { &digits }).abs_diff(value(&own_digits));
        // The families differ by only a letter or two, so the first letter has to match. But `glsl300` suggests
        // `essl300`, since ES calls itself GLSL.
        let is_near = spelling <= 2 && family.get(..1) == own_family.get(..1);
        (is_near || (family, own_family.as_str(), gap) == ("glsl", "essl", 0)).then_some((gap > 0, spelling, gap))
    };
    names().filter_map(|name| Some((distance(&name)?, name))).min().map(|(_, name)| name)
}

fn split(name: &str) -> (String, String) {
    name.chars().filter(char::is_ascii_alphanumeric).partition(char::is_ascii_alphabetic)
}
