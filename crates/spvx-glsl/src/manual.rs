//! The feature table as Markdown, for `docs/targets.md`.

use std::fmt::Write;

use crate::features::{Feature, Support, TABLE, in_browsers};

const OPENING: &str = "\
## GLSL

A number is the first version that has the feature in core. An extension, shown without its `GL_`, gives it earlier.
One that is *on request* is used only if `--extensions` lists it, and so is every extension on `glsl410`.

| Feature | `vulkan` | `glsl` | `essl` | `webgl` | Without it |
|---|---|---|---|---|---|
";

pub fn manual_section() -> String {
    let mut text = String::from(OPENING);
    for (row, &feature) in TABLE.iter().zip(Feature::ALL) {
        let [vulkan, desktop, es] = row.support.map(cell);
        let own = in_browsers(feature, row.support[2]);
        let web = cell(Support { core: own.core.filter(|&version| version <= 300), ..own });
        let without = if row.emulation.is_empty() { "Refused" } else { row.emulation };
        let description = row
            .description
            .strip_prefix("this ")
            .map_or(row.description.into(), |rest| format!("some kinds of {rest}"));
        writeln!(text, "| {description} | {vulkan} | {desktop} | {es} | {web} | {without} |")
            .expect("a string takes any text");
    }
    text
}

fn cell(support: Support) -> String {
    let core = support.core.map(|version| if version == 0 { "all".into() } else { version.to_string() });
    let extension = support.extension.map(|name| {
        let from =
            if support.extension_from == 0 { String::new() } else { format!(" from {}", support.extension_from) };
        format!("`{}`{from}{}", name.trim_start_matches("GL_"), if support.is_opt_in { ", on request" } else { "" })
    });
    let choices: Vec<_> = core.into_iter().chain(extension).collect();
    if choices.is_empty() { "no".into() } else { choices.join("; ") }
}
