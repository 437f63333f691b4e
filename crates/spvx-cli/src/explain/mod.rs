//! `spvx explain`: what a diagnostic's code means, and what to do about it.

use crate::messages::{Failure, misuse};
use crate::output;

/// The explanations, in Markdown. Each section is a heading with the code, a line that sums it up, and the rest.
const CODES: &str = include_str!("codes.md");

#[derive(clap::Args)]
pub struct Arguments {
    /// What a message has in brackets, such as `assigned-slots`. Without it, all codes are listed
    code: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let text = match &arguments.code {
        Some(typed) => explanation(typed)?,
        None => sections().map(|(code, text)| format!("{code:22}{}\n", text.lines().next().unwrap_or(""))).collect(),
    };
    output::print(text.as_bytes())
}

fn explanation(typed: &str) -> Result<String, Failure> {
    // A code is often pasted with its surroundings, as in `warning[point-size]:`.
    let wanted = typed.split(['[', ']']).nth(1).unwrap_or(typed).trim().to_ascii_lowercase().replace('_', "-");
    if let Some((code, text)) = sections().find(|(code, _)| *code == wanted) {
        return Ok(format!("{code}: {text}\n"));
    }
    let distances = sections().map(|(code, _)| (strsim::damerau_levenshtein(code, &wanted), code));
    let help = match distances.filter(|&(distance, code)| distance <= 3 || code.contains(&wanted)).min() {
        Some((_, nearest)) => &format!("did you mean `{nearest}`?"),
        None => "`spvx explain` lists them all",
    };
    Err(misuse(&format!("there is no code `{typed}`")).with_help(help).into())
}

fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = CODES.split("\n## ").skip(1).filter_map(|section| section.split_once('\n'));
    sections.map(|(code, text)| (code.trim(), text.trim()))
}
